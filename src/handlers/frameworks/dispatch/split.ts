// A list of definitions in one file, and its dispatch or table in another. The list's file reports the tool.
import { basename } from "node:path";
import { Refusal } from "../../handler";
import { areJoined } from "../../routes/far-uses";
import type { Node, SourceFile } from "../../syntax/tree";
import { variableOf } from "../declared/tool-uses";
import { toolsInBranches } from "./by-branch";
import { toolsInTables } from "./by-function";
import { definitionsIn, type ToolDefinition } from "./definitions";
import type { Dispatched } from "./dispatched";

// No import need join the two files, so they are looked for by the names in their text.
const DEFINES = /\bname["']?[ \t]*[:=]\s*["'`]?([\w.:/-]+)/g;
const DISPATCHES =
  /(?:\bcase |== ?|\| |\bin [([])["'`]?([\w./-]+)|[{,[]\s*(?:async )?\[?["']?([\w./-]+)(?=["']?\]?(?:: *(?:async\b|lambda\b|function\b|\(|[a-z_][\w.]*\s*[,}(])|\(|, *(?:async\b|\(|\w+\])|,\r?\n| \}))/g;
/** `tools.read.name` is `read.name`. */
const withoutModule = (word: string): string => word.replace(/^\w+\.(?=\w+\.name$)/, "");
const capturesOf =
  (pattern: RegExp) =>
  (text: string): string[] => [
    ...new Set(Array.from(text.matchAll(pattern), (match) => withoutModule(match.slice(1).join("")))),
  ];
const [definedNames, dispatchedNames] = [capturesOf(DEFINES), capturesOf(DISPATCHES)];
/** A common name such as `search` is in many files, and each has to be parsed. */
const MAX_DISPATCH_FILES = 8;

const spellingsOf = (tool: string, name: Node): string[] => {
  const constant = name.text.replace(/\.value$/, "");
  return [tool, constant, `${constant}.value`];
};

export function definedElsewhere(file: SourceFile, tools: Dispatched[]): string[] {
  if (tools.length === 0) return [];
  const words = new Set(tools.flatMap(({ tool, anchor }) => spellingsOf(tool, anchor)));
  const others = file.project.naming(file, definedNames, words);
  const defined = new Set(others.flatMap(definitionsIn).map(({ tool }) => tool));
  return tools.map(({ tool }) => tool).filter((tool) => defined.has(tool));
}

/** A function that is only named like a tool is not its code where a dispatch says what is. */
export function notDispatchedElsewhere(
  file: SourceFile,
  namesakes: Dispatched[],
  definitions: ToolDefinition[],
): Dispatched[] {
  const named = definitions.filter(({ tool }) => namesakes.some((it) => it.tool === tool));
  const dispatched = new Set(dispatchedElsewhere(file, named).map(({ tool }) => tool));
  return namesakes.filter(({ tool }) => !dispatched.has(tool));
}

/** A name joins the two well enough for a verdict. To edit them, the dispatch must serve this definition and no other. */
export function requireOnePair({ tool, nameNode }: ToolDefinition, { anchor }: Dispatched): void {
  const [list, dispatch] = [nameNode.file, anchor.file];
  if (!areJoined(list, dispatch))
    throw new Refusal(
      `no import joins its definition to the dispatch in ${basename(dispatch.path)}. Try --as server`,
    );
  const rival = list.project
    .naming(list, definedNames, new Set([...spellingsOf(tool, nameNode), ...spellingsOf(tool, anchor)]))
    .find((other) => definitionsIn(other).some((it) => it.tool === tool) && areJoined(other, dispatch));
  if (rival) throw new Refusal(`${basename(rival.path)} defines it too, for the same dispatch`);
}

export function dispatchedElsewhere(file: SourceFile, definitions: ToolDefinition[]): Dispatched[] {
  if (definitions.length === 0) return [];
  const words = definitions.flatMap(({ tool, nameNode, node }) => [
    ...spellingsOf(tool, nameNode),
    `${(variableOf(node) ?? variableOf(node.parent?.parent ?? node))?.text ?? tool}.name`,
  ]);
  const wanted = new Set(definitions.map(({ tool }) => tool));
  const found: Dispatched[] = [];
  for (const other of file.project.naming(file, dispatchedNames, new Set(words), MAX_DISPATCH_FILES)) {
    if (/\.[jt]sx$/.test(other.path)) continue;
    const own = new Set(definitionsIn(other).map(({ tool }) => tool));
    for (const tool of [...toolsInBranches(other, definitions), ...toolsInTables(other, definitions)])
      if (!own.has(tool.tool) && wanted.delete(tool.tool)) found.push(tool);
    if (wanted.size === 0) break;
  }
  return found;
}
