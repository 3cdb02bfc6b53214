import { nameFrom } from "../routes/library-import";
import { resolveFunction } from "../syntax/constants";
import { nameNodeOf } from "../syntax/functions";
import type { Node, SourceFile } from "../syntax/tree";
import { bodyFor } from "./body";
import { callsOf, type Declaration, declared, isFrom, nameIn, option, refuse } from "./declared/declaration";
import { acceptWithSchema, listedReader } from "./declared/javascript";
import {
  acceptParameter,
  bodyOfSite,
  nameOf,
  readerFunction,
  readerOptions,
  sitesOf,
} from "./declared/python";
import { listBeside } from "./declared/readers";

const PYTHON_MODULES = /^agents\b/;

export const openAiAgents = declared({
  id: "openai-agents",
  hint: /@openai\/agents|\bfunction_tool\b|\bon_invoke_tool\b/,
  shape: "json",
  javascript,
  python,
});

function javascript(file: SourceFile): Declaration[] {
  return callsOf(file, /@openai\/agents/, "tool").flatMap(
    ({ node, callee, args: [options] }): Declaration[] => {
      const code = option(options, "execute");
      if (!code) return [];
      // With no name of its own, the tool has its function's.
      const fn = resolveFunction(code);
      const own = fn && nameNodeOf(fn);
      const given = option(options, "name");
      const name = given ? nameIn(given) : own && { text: own.text, anchor: own };
      if (!name) return [];
      const isStrict = option(options, "strict")?.text !== "false";
      return [
        {
          node,
          name,
          options,
          body: bodyFor(code, true),
          accept: (own, writer) =>
            acceptWithSchema(own, writer, { node, schema: option(options, "parameters"), isStrict }),
          addReader: listedReader(node, (parts) => {
            const reader = {
              name: parts.name,
              description: parts.description,
              parameters: parts.zodObject(),
            };
            return `${callee.text}(${parts.object({ ...reader, execute: parts.handler() })})`;
          }),
        },
      ];
    },
  );
}

function python(file: SourceFile): Declaration[] {
  const functions = sitesOf(file, (callee) => isFrom(callee, PYTHON_MODULES, "function_tool"));
  return [
    ...functions.flatMap((site): Declaration[] => {
      const name = nameOf(site, "name_override");
      if (!name) return [];
      const { node, options } = site;
      const body = bodyOfSite(site, "name_override");
      return [
        { node, name, options: options?.node, body, accept: acceptParameter, addReader: pythonReader(node) },
      ];
    }),
    ...callsOf(file, PYTHON_MODULES, "FunctionTool").flatMap(({ node }): Declaration[] => {
      const name = nameIn(option(node, "name"));
      const code = option(node, "on_invoke_tool");
      const accept = (): never => refuse("it parses its own arguments");
      return name && code
        ? [{ node, name, options: node, body: bodyFor(code), accept, addReader: pythonReader(node) }]
        : [];
    }),
  ];
}

function pythonReader(node: Node): Declaration["addReader"] {
  const { file } = node;
  return (writer, readers) =>
    listBeside(node, readers, () => {
      const { name, edits } = nameFrom(file, PYTHON_MODULES, "agents", "function_tool");
      const options = readerOptions(file, writer, "name_override", "description_override");
      return { code: readerFunction(file, writer, `${name}(${options})`), edits };
    });
}
