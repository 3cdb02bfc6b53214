// Lists of tool names that say which tools the model may use.
import { READER_TOOL } from "../../handler";
import { stringValue } from "../../syntax/constants";
import { addItem, type Edit, styleOf } from "../../syntax/edits";
import type { Node, SourceFile } from "../../syntax/tree";

const ALLOWS = /allow|active|enabled|include/i;
const DENIES = /disallow|inactive|den(y|ied)|block|exclude/i;

/** Names the reader wherever this tool is allowed by name, with the same MCP prefix. */
export function extendAllowLists(file: SourceFile, tool: string): Edit[] {
  return file.nodesOfType("array", "list").flatMap((list) => {
    const names = list.children.map((item) => stringValue(item));
    const own = names.find(
      (name) => name === tool || (name?.startsWith("mcp__") && name.endsWith(`__${tool}`)),
    );
    if (own === undefined) return [];
    const reader = own.slice(0, -tool.length) + READER_TOOL;
    const label = labelOf(list);
    if (names.includes(reader) || DENIES.test(label) || (own === tool && !ALLOWS.test(label))) return [];
    return addItem(list, styleOf(file).quote(reader));
  });
}

function labelOf(list: Node): string {
  const holder = list.closest((node) =>
    node.is("pair", "keyword_argument", "variable_declarator", "assignment"),
  );
  return holder?.children[0]?.text ?? "";
}
