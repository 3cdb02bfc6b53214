// Whether each tool of a file can be fixed, in time that grows with the file and not with its square.
import { resolve } from "node:path";
import { diagnose } from "../handlers/diagnose";
import { Excerpts } from "../handlers/excerpts";
import { findHandlers, handlerAt } from "../handlers/find";
import { codeFileOf, type Handler } from "../handlers/handler";
import type { Texts } from "../handlers/syntax/tree";
import type { HandlerInfo } from "../handlers/types";
import type { Source } from "../sources/sources";
import { chooseFix, service } from "./handler-fixes";

/** With fewer tools, the whole file is as quick to try. */
const MANY_TOOLS = 6;

/** Gives the reason why a tool has no fix, or undefined if it has one. */
type Obstacle = (tool: HandlerInfo, pageTokens: number) => Promise<string | undefined>;

export async function obstaclesIn(source: Source, toolCount: number): Promise<Obstacle> {
  const inWhole: Obstacle = (info, pageTokens) => reasonIn(source, info, pageTokens);
  if (toolCount < MANY_TOOLS) return inWhole;
  const path = resolve(source.path);
  const file = await service.project.open(path, source.text);
  // Without another tool, the parser might recover from an error in another way.
  if (file.errors.length > 0) return inWhole;
  const handlers = findHandlers(file);
  const excerpts = new Excerpts(file, handlers);
  // A dispatch in another file grows with the tools too.
  const dispatches = new Map(
    [...new Set(handlers.map(codeFileOf))]
      .filter((other) => other.path !== path && other.errors.length === 0)
      .map((other) => [
        other,
        new Excerpts(
          other,
          handlers.filter((it) => codeFileOf(it) === other),
        ),
      ]),
  );
  const traits = new Map(handlers.map((handler) => [handler, traitsOf(handler)]));

  return async (info, pageTokens) => {
    const handler = handlers.find(
      ({ tool, anchor }) => tool === info.tool && anchor.start === info.anchor.start,
    );
    if (!handler || info.isPaged) return inWhole(info, pageTokens);
    const inExcerpt = async (keepsLines: boolean): Promise<string | undefined> => {
      const { text, offset } = excerpts.of(handler, keepsLines);
      const home = codeFileOf(handler);
      const dispatch = dispatches.get(home)?.of(handler, keepsLines);
      const unsaved = new Map(dispatch ? [[home.path, dispatch.text]] : []);
      const excerpt = await service.project.open(path, text, unsaved);
      const same = excerpt.errors.length === 0 && handlerAt(excerpt, offset, info.tool);
      if (!same || traitsOf(same) !== traits.get(handler)) return inWhole(info, pageTokens);
      return reasonIn(
        { ...source, text },
        { ...info, anchor: { start: offset, end: offset } },
        pageTokens,
        unsaved,
      );
    };
    const reason = await inExcerpt(false);
    return reason !== undefined && /\d/.test(reason) ? inExcerpt(true) : reason;
  };
}

async function reasonIn(
  source: Source,
  info: HandlerInfo,
  pageTokens: number,
  unsaved?: Texts,
): Promise<string | undefined> {
  const fix = await chooseFix(source, info, pageTokens, undefined, unsaved);
  return "reason" in fix ? fix.reason : undefined;
}

/** An excerpt stands in for its file only where the tool reads the same in both. */
function traitsOf(handler: Handler): string {
  const { tool, framework, shape, hasOutputSchema, isGated, body } = handler;
  const { verdict, faults } = diagnose(handler);
  const code = body.kind === "own" ? [body.obstacle, body.results.length] : [];
  const rules = faults.map(({ rule }) => rule);
  return JSON.stringify([tool, framework, shape, hasOutputSchema, isGated, code, verdict, rules]);
}
