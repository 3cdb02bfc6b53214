// The type that a handler says it returns.
import { follow } from "../project/follow";
import { returnTypeOf } from "../syntax/functions";
import type { Node } from "../syntax/tree";

/** Its text, or for an alias in Python the text of what that stands for. */
export function declaredType(fn: Node): string | undefined {
  const type = returnTypeOf(fn);
  const name = fn.file.isPython ? type?.descendants().findLast(({ text }) => text === type.text) : undefined;
  const meaning = name && follow(name);
  return meaning?.is("subscript", "generic_type", "binary_operator", "identifier")
    ? meaning.text
    : type?.text;
}

/** A list of MCP's content blocks, of which a text block may be one. */
export function isBlockList(type: string): boolean {
  const items = /^(?:[lL]ist|Sequence)\[(?:Union\[)?(.*?)\]+$/.exec(type.replace(/\s|\w+\./g, ""))?.[1] ?? "";
  const members = items.split(/[|,]/);
  return (
    members.some((it) => /^(TextContent|ContentBlock)$/.test(it)) &&
    members.every((it) => /^(\w*Content|ContentBlock|EmbeddedResource|ResourceLink|)$/.test(it))
  );
}
