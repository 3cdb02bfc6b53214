import type { Writer } from "../handler";
import { nameFrom } from "../routes/library-import";
import { resolveFunction } from "../syntax/constants";
import { nameNodeOf } from "../syntax/functions";
import type { SourceFile } from "../syntax/tree";
import { bodyFor } from "./body";
import { callsOf, type Declaration, declared, nameIn, option, refuse } from "./declared/declaration";
import { acceptWithSchema, listedReader } from "./declared/javascript";
import { readerFunction, readerOptions } from "./declared/python";
import { listBeside, type ListedReader } from "./declared/readers";
import type { Library } from "./python/library";

const PYTHON_MODULES = /^agents\b/;

export const openAiAgents = declared({
  id: "openai-agents",
  hint: /@openai\/agents/,
  shape: "json",
  javascript,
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

export const openAiAgentsPython: Library = {
  id: "openai-agents",
  modules: PYTHON_MODULES,
  makers: ["function_tool"],
  readyMade: ({ node, name }) => (name === "as_tool" ? option(node, "tool_name") : undefined),
  others: (file) =>
    callsOf(file, PYTHON_MODULES, "FunctionTool").flatMap(({ node }): Declaration[] => {
      const name = nameIn(option(node, "name"));
      const code = option(node, "on_invoke_tool");
      const accept = (): never => refuse("it parses its own arguments");
      const addReader: Declaration["addReader"] = (writer, readers) =>
        listBeside(node, readers, () => pythonReader(file, writer));
      return name && code ? [{ node, name, options: node, body: bodyFor(code), accept, addReader }] : [];
    }),
  nameOption: "name_override",
  reader: pythonReader,
};

function pythonReader(file: SourceFile, writer: Writer): ListedReader {
  const { name, edits } = nameFrom(file, PYTHON_MODULES, "agents", "function_tool");
  const options = readerOptions(file, writer, "name_override", "description_override");
  return { code: readerFunction(file, writer, `${name}(${options})`), edits };
}
