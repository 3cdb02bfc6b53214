import { FRAMEWORKS } from "./frameworks";
import { pickedByHand } from "./frameworks/dispatch/picked";
import type { Handler } from "./handler";
import { bodyOf, FUNCTION_TYPES, nameNodeOf } from "./syntax/functions";
import type { Node, SourceFile, Span } from "./syntax/tree";

export function mayHoldTools(text: string): boolean {
  return FRAMEWORKS.some(({ hint }) => hint.test(text));
}

/** In the order of the text. */
export function findHandlers(file: SourceFile): Handler[] {
  const handlers: Handler[] = [];
  for (const framework of FRAMEWORKS.filter(({ hint }) => hint.test(file.text))) {
    const taken = new Set(handlers.map(({ tool }) => tool));
    handlers.push(...framework.find(file).filter(({ tool }) => !taken.has(tool)));
  }
  return handlers.sort((a, b) => a.anchor.start - b.anchor.start);
}

/** The tool at a position, else the named function there. `tool` narrows it to one name, wherever that is. */
export function handlerAt(file: SourceFile, offset: number, tool?: string): Handler | undefined {
  const distance = ({ start, end }: Span): number => Math.max(0, start - offset, offset - end);
  const [nearest] = findHandlers(file)
    .filter((handler) => tool === undefined || handler.tool === tool)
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

/** A dispatched tool's function may stand far from its entry. */
export function placesOf({ extent, anchor, body }: Handler): Node[] {
  if (body.kind !== "own") return [extent, anchor];
  const isWholeFunction = body.fn !== undefined && bodyOf(body.fn)[0] === body.code[0];
  return [extent, anchor, ...(isWholeFunction && body.fn ? [body.fn] : body.code)];
}
