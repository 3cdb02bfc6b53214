// LangChain and LangGraph in JavaScript and TypeScript.
import { nameFrom } from "../routes/library-import";
import { classMember, stringValue } from "../syntax/constants";
import type { Node, SourceFile } from "../syntax/tree";
import { bodyFor } from "./body";
import { callsOf, type Declaration, declared, isFrom, nameIn, option } from "./declared/declaration";
import { acceptWithSchema, listedReader, type ReaderParts } from "./declared/javascript";
import { fieldOf, subclassesOf } from "./declared/subclasses";

const MODULES = /^(npm:)?(@langchain\/|langchain\b)/;

export const langChain = declared({
  id: "langchain",
  hint: /["'](npm:)?@?langchain\b/,
  shape: "json",
  javascript,
});

/** What the model is not meant to read as text. `field` looks up an option under either language's spelling. */
export function langChainObstacle(field: (...keys: string[]) => Node | undefined): string | undefined {
  const format = field("responseFormat", "response_format");
  if (format && stringValue(format) !== "content") return "it returns an artifact beside its content";
  return /^true$/i.test(field("returnDirect", "return_direct")?.text ?? "")
    ? "its result goes straight to the user, who cannot ask for another page"
    : undefined;
}

function javascript(file: SourceFile): Declaration[] {
  return [
    ...callsOf(file, MODULES, "tool").flatMap(({ node, args: [code, options] }) =>
      declaration(node, code, (...keys) => option(options, ...keys)),
    ),
    ...callsOf(file, MODULES, "DynamicStructuredTool", "DynamicTool").flatMap(({ node, args: [options] }) =>
      declaration(node, option(options, "func"), (...keys) => option(options, ...keys)),
    ),
    ...subclassesOf(file, (base) => isFrom(base, MODULES, "Tool", "StructuredTool")).flatMap((node) =>
      declaration(node, classMember(node, "_call"), (key = "") => fieldOf(node, key)),
    ),
  ];
}

function declaration(
  node: Node,
  code: Node | undefined,
  field: (...keys: string[]) => Node | undefined,
): Declaration[] {
  const name = nameIn(field("name"));
  if (!name || !code) return [];
  return [
    {
      node,
      name,
      body: bodyFor(code, true),
      obstacle: langChainObstacle(field),
      accept: (fn, writer) => acceptWithSchema(fn, writer, { node, schema: field("schema") }),
      addReader: listedReader(node, (parts) => reader(parts, node.file)),
    },
  ];
}

function reader(parts: ReaderParts, file: SourceFile): string {
  const options = { name: parts.name, description: parts.description, schema: parts.zodObject() };
  const [structured] = callsOf(file, MODULES, "DynamicStructuredTool");
  if (structured)
    return `new ${structured.callee.text}(${parts.object({ ...options, func: parts.handler(false) })})`;
  const { name, edits } = nameFrom(file, MODULES, "@langchain/core/tools", "tool");
  parts.edits.push(...edits);
  return `${name}(${parts.handler()}, ${parts.object(options)})`;
}
