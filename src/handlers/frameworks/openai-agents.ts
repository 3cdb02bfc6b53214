import type { SourceFile } from "../syntax/tree";
import { bodyFor } from "./body";
import { callsOf, type Declaration, declared, isFrom, nameIn, option } from "./declared/declaration";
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
import { resolveFunction } from "../syntax/constants";
import { nameNodeOf } from "../syntax/functions";

export const openAiAgents = declared({
  id: "openai-agents",
  hint: /@openai\/agents|\bfunction_tool\b/,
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
  return sitesOf(file, (callee) => isFrom(callee, /^agents\b/, "function_tool")).flatMap(
    (site): Declaration[] => {
      const { node, maker } = site;
      const name = nameOf(site, "name_override");
      if (!name) return [];
      return [
        {
          node,
          name,
          options: site.options?.node,
          body: bodyOfSite(site, "name_override"),
          accept: (fn, writer) => acceptParameter(fn, writer),
          addReader: (writer, readers) =>
            listBeside(node, readers, () => {
              const options = readerOptions(file, writer, "name_override", "description_override");
              return { code: readerFunction(file, writer, `${maker.text}(${options})`) };
            }),
        },
      ];
    },
  );
}
