// `fix --as server`, and the advice to use it.
import { relative, resolve } from "node:path";
import type { Budgets } from "../analysis/budgets";
import type { Finding } from "../analysis/findings";
import { MANY_TOOLS, wouldHelp } from "../handlers/server-fix/coverage";
import type { CreationPlace, HandlerInfo, Rewrite } from "../handlers/types";
import { sourcesUnder, type Source } from "../sources/sources";
import { InputError } from "../model/input-error";
import { handlersIn, NOT_UTF8, service } from "./handler-fixes";

const MAX_NAMED = 3;

export async function serverRewrite(source: Source, budgets: Budgets): Promise<Rewrite> {
  const { path, text, isUtf8 } = source;
  const [handler] = await handlersIn(source);
  if (!isUtf8) throw new InputError(`${path}: ${NOT_UTF8}`);
  const fix = await service.serverFix(resolve(path), text, { budgets });
  if (fix && "rewrite" in fix) return fix.rewrite;
  if (fix) throw new InputError(`${path}: ${fix.reason}`);

  const [bound] = await service.creations(resolve(path), text);
  if (bound) throw new InputError(`${path}: Its ${bound.subject} pages every tool already.`);
  const elsewhere = advice(await placesFor(path, handler));
  throw new InputError(
    `${path} creates no MCP server, and no agent with tools of the AI SDK, LangChain, OpenAI Agents or Pydantic AI. ${elsewhere ?? ""}`.trim(),
  );
}

/** What follows the reason why a tool's own fix was declined. It may be empty. */
export async function adviceAfterDecline(file: string, handler: HandlerInfo): Promise<string> {
  const instead = wouldHelp(handler) ? advice(await placesFor(file, handler)) : undefined;
  return instead ? ` ${instead}` : "";
}

interface ListedTool {
  file: string;
  framework: string;
  findings: Array<Pick<Finding, "rule">>;
  fixable: boolean;
}

/** The last line of a list in which many tools are unbounded, or one that is cannot be rewritten. */
export async function adviceAfterList(listed: ListedTool[]): Promise<string | undefined> {
  const unbounded = listed.filter(({ findings }) => findings.some(({ rule }) => rule === "unbounded-result"));
  const tools = unbounded.filter(({ fixable }) => !fixable || unbounded.length >= MANY_TOOLS);
  const places: CreationPlace[] = [];
  const oneForEachKind = new Map(
    tools.map((tool) => [`${resolve(tool.file, "..")} ${tool.framework}`, tool]),
  );
  for (const tool of oneForEachKind.values()) {
    if (new Set(places.map(({ path }) => path)).size > MAX_NAMED) break;
    places.push(...(await placesFor(tool.file, tool)));
  }
  return advice(places);
}

async function placesFor(file: string, tool?: Pick<HandlerInfo, "framework">): Promise<CreationPlace[]> {
  const places = await service.creationsNear(resolve(file), sourcesUnder, tool?.framework);
  const own = places.filter(({ path }) => path === resolve(file));
  return own.length > 0 ? own : places;
}

function advice(places: CreationPlace[]): string | undefined {
  const [first] = places;
  if (!first) return undefined;
  const open = [...new Set(places.filter(({ isBound }) => !isBound).map(({ path }) => relative(".", path)))];
  if (open.length === 0)
    return `The ${first.subject} in ${relative(".", first.path)} pages every tool already.`;
  const [only = ""] = open;
  if (open.length === 1)
    return `One line pages every tool: context-budget fix ${asArgument(only)} --as server`;
  const named = open.slice(0, MAX_NAMED).join(", ") + (open.length > MAX_NAMED ? " or another" : "");
  return `One line pages every tool: context-budget fix FILE --as server, where FILE is ${named}`;
}

/** A route such as `app/(chat)` has characters that a shell would act on. */
export const asArgument = (path: string): string =>
  /^[\w./\\@-]+$/.test(path) ? path : `'${path.replaceAll("'", "'\\''")}'`;
