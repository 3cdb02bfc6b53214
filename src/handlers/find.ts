import { FRAMEWORKS } from "./frameworks";
import { toolsWithoutCode } from "./frameworks/dispatch";
import { pickedByHand } from "./frameworks/dispatch/picked";
import type { Framework, Handler } from "./handler";
import { follow } from "./project/follow";
import { asMember } from "./syntax/expressions";
import { bodyOf, FUNCTION_TYPES, nameNodeOf } from "./syntax/functions";
import { perQuestion, type Node, type Source, type SourceFile, type Span } from "./syntax/tree";

const isHinted = (framework: Framework, source: Source): boolean =>
  framework.hint.test(source.text) || framework.isHintedElsewhere?.(source) === true;

export function mayHoldTools(source: Source): boolean {
  return FRAMEWORKS.some((framework) => isHinted(framework, source));
}

/** The tools whose name this file declares, in the order of the text. `tool` narrows it to one name. */
export function findHandlers(file: SourceFile, tool?: string): Handler[] {
  const namesByPath = new Map<string, Set<string>>();
  // `register(read.name, …)` only passes on a tool that is listed where `read` is written.
  const isListedElsewhere = ({ anchor, tool }: Handler): boolean => {
    const member = asMember(anchor);
    const home = member && /^(tool_?)?name$/i.test(member.name ?? "") ? follow(member.object).file : file;
    if (home.path === file.path) return false;
    const names = namesByPath.get(home.path) ?? new Set(foundIn(home).map((it) => it.tool));
    namesByPath.set(home.path, names);
    return names.has(tool);
  };
  const found = foundIn(file, tool);
  const isSettled = tool !== undefined && found.length > 0;
  const left = isSettled ? [] : leftOver(file).filter((it) => it.tool === (tool ?? it.tool));
  return [...found.filter((handler) => !isListedElsewhere(handler)), ...left].sort(
    (a, b) => a.anchor.start - b.anchor.start,
  );
}

/** The definitions that neither this file makes a tool of, nor one that imports them, also through an index. */
function leftOver(file: SourceFile): Handler[] {
  const namesIn = (it: SourceFile): string[] => foundIn(it).map(({ tool }) => tool);
  const left = toolsWithoutCode(file, new Set(namesIn(file)));
  if (left.length === 0) return [];
  const importersOf = (it: SourceFile): SourceFile[] => it.project.importersOf(it);
  const near = importersOf(file);
  const indexes = near.filter(({ path }) => /\b(index|__init__)\.\w+$/.test(path));
  const listed = new Set([...near, ...indexes.flatMap(importersOf)].flatMap(namesIn));
  return left.filter(({ tool }) => !listed.has(tool));
}

/** The first framework to find a name has it, so the search for one tool ends there. */
function foundIn(file: SourceFile, wanted?: string): Handler[] {
  const rounds = searchIn(file);
  let handlers: Handler[] = [];
  for (const [at, framework] of FRAMEWORKS.entries()) {
    handlers = rounds[at] ??= withFinds(handlers, framework, file);
    if (handlers.some(({ tool }) => tool === wanted)) break;
  }
  return handlers.filter(({ tool }) => tool === (wanted ?? tool));
}

/** What has been found after each framework, as far as the search has got. */
const searchIn = perQuestion(
  (file: SourceFile) => file,
  (): Handler[][] => [],
);

function withFinds(handlers: Handler[], framework: Framework, file: SourceFile): Handler[] {
  if (!isHinted(framework, file)) return handlers;
  const taken = new Set(handlers.map(({ tool }) => tool));
  const claimed = new Set(handlers.map(({ extent }) => extent));
  const found = framework.find(file, taken);
  return [...handlers, ...found.filter(({ tool, extent }) => !taken.has(tool) && !claimed.has(extent))];
}

/** The tool at a position, else the named function there. `tool` narrows it to one name, wherever that is. */
export function handlerAt(file: SourceFile, offset: number, tool?: string): Handler | undefined {
  const distance = ({ start, end }: Span): number => Math.max(0, start - offset, offset - end);
  const [nearest] = findHandlers(file, tool)
    .map((handler) => ({ handler, gap: Math.min(...placesOf(handler).map(distance)) }))
    .filter(({ gap }) => gap === 0 || tool !== undefined)
    .sort((a, b) => a.gap - b.gap || b.handler.extent.start - a.handler.extent.start);
  if (nearest) return nearest.handler;
  const fn = file.nodesOfType(...FUNCTION_TYPES).findLast((node) => {
    const name = nameNodeOf(node);
    return name && distance({ start: Math.min(name.start, node.start), end: node.end }) === 0;
  });
  return fn && pickedByHand(fn);
}

/** The parts of a tool that are in its anchor's file. */
export function placesOf(handler: Handler): Node[] {
  return everyPlaceOf(handler).filter(({ file }) => file === handler.anchor.file);
}

/** A dispatched tool's function may stand far from its entry. */
export function everyPlaceOf({ extent, anchor, body }: Handler): Node[] {
  if (body.kind !== "own") return [extent, anchor];
  const isWholeFunction = body.fn !== undefined && bodyOf(body.fn)[0] === body.code[0];
  return [extent, anchor, ...(isWholeFunction && body.fn ? [body.fn] : body.code)];
}
