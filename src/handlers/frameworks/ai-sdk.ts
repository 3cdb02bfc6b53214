// Vercel's AI SDK.
import { importsOf } from "../syntax/bindings";
import { importOf, resolve } from "../syntax/constants";
import { type Call, entryValue, outermost } from "../syntax/expressions";
import type { Node, SourceFile } from "../syntax/tree";
import { bodyFor } from "./body";
import { callsOf, type Declaration, declared, option } from "./declared/declaration";
import { acceptWithSchema, listedReader } from "./declared/javascript";
import { KeyedNames } from "./declared/keyed-names";

const MODULES = /^(npm:)?(ai(@.*|\/.*)?|@ai-sdk\/.*)$/;

export const aiSdk = declared({
  id: "ai-sdk",
  hint: /["'](npm:)?(ai["'@/]|@ai-sdk\/)/,
  shape: "json",
  javascript,
});

function javascript(file: SourceFile): Declaration[] {
  if (!importsOf(file).some(({ module }) => MODULES.test(module))) return [];
  const calls = callsOf(file, MODULES, "tool", "dynamicTool");
  const passed = new Set(calls.flatMap(({ args: [options] }) => (options ? resolve(options) : [])));
  const bare = file
    .nodesOfType("object")
    .filter((node) => entryValue(node, "inputSchema", "parameters"))
    .filter((node) => !passed.has(node) && !outermost(node).parent?.is("arguments", "array"));
  const names = new KeyedNames(file);
  return [
    ...calls.flatMap((call) => declaration(names, call.node, call.args[0], call)),
    ...bare.flatMap((node) => declaration(names, node, node)),
  ];
}

function declaration(names: KeyedNames, node: Node, options: Node | undefined, call?: Call): Declaration[] {
  const code = option(options, "execute");
  const name = code && (names.keyOf(node) ?? names.guessFor(node));
  if (!name) return [];
  // Up to version 4 the schema was called `parameters`.
  const key = option(options, "parameters") ? "parameters" : "inputSchema";
  const maker = call && importOf(call.callee)?.name === "tool" ? call.callee.text : undefined;
  return [
    {
      node,
      name,
      options,
      body: bodyFor(code, true),
      // `dynamicTool` passes its arguments as unknown, like an object that nothing gives a type.
      accept: (fn, writer) =>
        acceptWithSchema(fn, writer, {
          node: maker ? node : (options ?? node),
          schema: option(options, key),
        }),
      addReader: listedReader(
        node,
        (parts) => {
          const execute = parts.handler(maker !== undefined);
          const object = parts.object({ description: parts.description, [key]: parts.zodObject(), execute });
          return maker ? `${maker}(${object})` : object;
        },
        true,
      ),
    },
  ];
}
