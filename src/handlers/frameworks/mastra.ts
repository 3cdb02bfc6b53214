// Mastra. The model knows a tool by its key in the agent's `tools`, not by its id.
import { PAGE_PARAMETER } from "../handler";
import { guardText, prepend } from "../routes/guard";
import { addPageProperty } from "../routes/schema";
import { readsOf, requireFreeName } from "../routes/uses";
import { resolve, resolveFunction } from "../syntax/constants";
import { asMember } from "../syntax/expressions";
import { parametersOf } from "../syntax/functions";
import type { Node, SourceFile } from "../syntax/tree";
import { bodyFor } from "./body";
import { callsOf, type Declaration, declared, nameIn, option, refuse } from "./declared/declaration";
import { acceptWithSchema, listedReader } from "./declared/javascript";
import { KeyedNames } from "./declared/keyed-names";

const MODULES = /@mastra\/core\b/;
const UNKNOWN_VERSION = "its parameters do not show which version of Mastra calls it";

export const mastra = declared({ id: "mastra", hint: MODULES, shape: "json", javascript });

function javascript(file: SourceFile): Declaration[] {
  const names = new KeyedNames(file);
  return callsOf(file, MODULES, "createTool").flatMap(({ node, callee, args: [options] }): Declaration[] => {
    const code = option(options, "execute");
    const id = nameIn(option(options, "id"));
    const name = code && (names.keyOf(node) ?? (id && { ...id, isUnknown: true }));
    if (!name) return [];
    const schema = option(options, "inputSchema");
    return [
      {
        node,
        name,
        options,
        body: bodyFor(code, true),
        accept(fn, writer) {
          const input = inputBeforeVersionOne(fn, schema);
          if (!input || !schema) return acceptWithSchema(fn, writer, { node, schema });
          if (parametersOf(fn)[0]?.type || !node.contains(fn)) refuse("its arguments are typed by hand");
          requireFreeName(fn);
          return [
            ...addPageProperty(schema, writer),
            ...prepend(fn, guardText(file, writer, `${input}.${PAGE_PARAMETER}`)),
          ];
        },
        addReader: listedReader(
          node,
          (parts) => {
            const isOld = inputBeforeVersionOne(resolveFunction(code), schema) !== undefined;
            const execute = parts.handler().replace(/\{.*?\}/, isOld ? "{ context: $& }" : "$&");
            const { name: id, description } = parts;
            return `${callee.text}(${parts.object({ id, description, inputSchema: parts.zodObject(), execute })})`;
          },
          true,
        ),
      },
    ];
  });
}

/** Before version 1, the arguments came as `context` in the first parameter. Gives the expression for them. */
function inputBeforeVersionOne(fn: Node | undefined, schema: Node | undefined): string | undefined {
  const first = (fn && parametersOf(fn)[0]?.pattern) ?? refuse(UNKNOWN_VERSION);
  const isPattern = first.is("object_pattern");
  const mentions = isPattern
    ? /\b(context|runtimeContext|mastra)\b/.test(first.text)
    : readsOf(first).some(({ parent }) => {
        const taken = parent && (asMember(parent)?.name ?? parent.child("name")?.text);
        return /\bcontext\b/.test(taken ?? "");
      });
  if (!mentions) return undefined;
  if (!schema || /\bcontext\s*:/.test(resolve(schema).text)) refuse(UNKNOWN_VERSION);
  if (!isPattern) return `${first.text}.context`;
  return first.children.some(({ text }) => text === "context")
    ? "context"
    : refuse("it takes its arguments apart in its parameters");
}
