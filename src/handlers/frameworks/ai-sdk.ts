// Vercel's AI SDK.
import { basename, extname } from "node:path";
import { readsOf } from "../routes/uses";
import { importsOf } from "../syntax/bindings";
import { importOf, resolve, stringValue } from "../syntax/constants";
import { asCall, asMember, type Call, entriesOf, entryValue, outermost } from "../syntax/expressions";
import { enclosingFunction, nameNodeOf, returnedBy } from "../syntax/functions";

import type { Node, SourceFile } from "../syntax/tree";
import { bodyFor } from "./body";
import { callsOf, type Declaration, declared, option, type ToolName } from "./declared/declaration";
import { acceptWithSchema, listedReader } from "./declared/javascript";
import { isModuleExports } from "./declared/readers";
import { usesOf, variableOf } from "./declared/tool-uses";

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
  return [
    ...calls.flatMap((call) => declaration(call.node, call.args[0], call)),
    ...bare.flatMap((node) => declaration(node, node)),
  ];
}

function declaration(node: Node, options: Node | undefined, call?: Call): Declaration[] {
  const code = option(options, "execute");
  const name = code && nameOf(node);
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

/** Its key in an object of tools, else the name of its variable, of the function that makes it, or of its file. */
function nameOf(node: Node): ToolName | undefined {
  const { uses } = usesOf(node);
  const fn = enclosingFunction(node);
  const factory = fn && returnedBy(fn).some((result) => uses.includes(result)) ? nameNodeOf(fn) : undefined;
  const made = (factory ? readsOf(factory) : []).flatMap(({ parent }) =>
    parent && asCall(parent) ? usesOf(parent).uses : [],
  );
  const own = factory ?? variableOf(node);
  const key = [...uses, ...made].flatMap((use) => keyOf(use) ?? [])[0];
  if (key) return { ...key, anchor: own ?? key.anchor };
  // No tool is known to the model as `createReadTool`.
  if (own)
    return {
      text: own.text,
      anchor: own,
      isUnknown: own === factory && /^(create|make|build|get).*Tool$/.test(own.text),
    };
  const { path } = node.file;
  const isWholeModule = outermost(node).parent?.is("export_statement") ?? false;
  return isWholeModule
    ? { text: basename(path, extname(path)), anchor: node.children[0] ?? node }
    : undefined;
}

function keyOf(use: Node): ToolName | undefined {
  const holder = use.parent;
  const target = holder?.is("assignment_expression", "public_field_definition")
    ? holder.children.find((it) => it.field === "left" || it.field === "name")
    : undefined;
  if (target) return { text: asMember(target)?.name ?? target.text, anchor: target };
  const object = holder?.is("pair") ? holder.parent : holder;
  const entry =
    object && !isModuleExports(object) ? entriesOf(object)?.find(({ value }) => value === use) : undefined;
  if (!entry) return undefined;
  const anchor = entry.node.child("key") ?? use;
  const text = entry.key ?? (entry.computedKey && stringValue(entry.computedKey));
  return text === undefined ? { text: anchor.text, anchor, isUnknown: true } : { text, anchor };
}
