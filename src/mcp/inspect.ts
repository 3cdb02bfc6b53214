// Sizes what a server would put into a prompt, with no agent and no model.
import { Readable } from "node:stream";
import * as z from "zod";
import type { Budgets } from "../analysis/budgets";
import { handlerBudget } from "../analysis/tool-names";
import { shapeOf } from "../importers/builder/shape";
import { InputError } from "../model/input-error";
import { blockText, type Fields } from "../runtime/kinds";
import type { Family } from "../runtime/weights";
import { estimateText } from "../tokens/estimate";
import { countO200k } from "../tokens/o200k";
import type { Connection } from "./connection";
import { withoutSecrets, type Launch } from "./launch";

export interface ToolCall {
  tool: string;
  arguments?: Fields | undefined;
}

export interface ServerToInspect {
  /** Without one, the server is asked for its own. */
  name?: string;
  /** May throw an InputError, which becomes the server's error. */
  launch: () => Launch;
  /** Whether the client would offer this tool to the model. */
  offers?: (tool: string) => boolean;
  /** Each is made only if the server has the tool. */
  calls?: ToolCall[] | undefined;
}

export interface InspectOptions {
  budgets: Budgets;
  family?: Family | undefined;
  timeoutSeconds?: number | undefined;
}

export interface ResultSize {
  tokens: number;
  budget: number;
  overBudget: boolean;
  /** The tool said that it failed, so this is the size of its complaint. */
  isError: boolean;
  /** Images, sound and other bytes, which `tokens` leaves out. */
  mediaBlocks: number;
}

export interface ToolSize {
  name: string;
  tokens: number;
  nameTokens: number;
  descriptionTokens: number;
  schemaTokens: number;
  /** Of several calls, one that failed, or else the largest. */
  result?: ResultSize;
}

export interface ServerSizes {
  name: string;
  /** What was measured before it went wrong is still given. */
  error?: string;
  instructionsTokens: number;
  definitionsTokens: number;
  /** The largest first. */
  tools: ToolSize[];
}

const DEFAULT_TIMEOUT_SECONDS = 20;
const AT_ONCE = 8;
const MAX_LIST_PAGES = 1000;
const MAX_ERROR_LENGTH = 600;
/** The tokenizer takes about a second for this many characters. */
const MAX_COUNTED_LENGTH = 2_000_000;

const listPage = z.object({
  tools: z.array(
    z.object({ name: z.string(), description: z.string().nullish(), inputSchema: z.unknown().optional() }),
  ),
  nextCursor: z.string().nullish(),
});
const callResult = z.object({
  content: z.array(z.looseObject({})).default([]),
  structuredContent: z.unknown().optional(),
  isError: z.boolean().nullish(),
});

/** A few at a time, in their order. */
export async function inspectServers(
  servers: ServerToInspect[],
  options: InspectOptions,
): Promise<ServerSizes[]> {
  const sizes = Readable.from(servers).map((server: ServerToInspect) => inspectServer(server, options), {
    concurrency: AT_ONCE,
  });
  return (await sizes.toArray()) as ServerSizes[];
}

/** Never throws: a failure is the server's `error`. */
export async function inspectServer(server: ServerToInspect, options: InspectOptions): Promise<ServerSizes> {
  const { timeoutSeconds = DEFAULT_TIMEOUT_SECONDS, family = "o200k", budgets } = options;
  const count = async (text: string): Promise<number> =>
    family === "o200k" && text.length <= MAX_COUNTED_LENGTH
      ? countO200k(text)
      : Math.round(estimateText(shapeOf(text), family));
  const sizes: ServerSizes = {
    name: server.name ?? "",
    instructionsTokens: 0,
    definitionsTokens: 0,
    tools: [],
  };

  async function measure(connection: Connection): Promise<void> {
    sizes.name = server.name ?? connection.name ?? sizes.name;
    sizes.instructionsTokens = await count(connection.instructions);
    for (const { name, description, inputSchema } of await listTools(connection)) {
      if (server.offers?.(name) === false) continue;
      const texts = [name, description ?? "", inputSchema === undefined ? "" : JSON.stringify(inputSchema)];
      const [nameTokens = 0, descriptionTokens = 0, schemaTokens = 0] = await Promise.all(texts.map(count));
      const tokens = nameTokens + descriptionTokens + schemaTokens;
      sizes.tools.push({ name, tokens, nameTokens, descriptionTokens, schemaTokens });
      sizes.definitionsTokens += tokens;
    }
    sizes.tools.sort((a, b) => b.tokens - a.tokens);
    for (const call of server.calls ?? []) {
      const tool = sizes.tools.find(({ name }) => name === call.tool);
      if (!tool) continue;
      const answer = await connection.request("tools/call", {
        name: tool.name,
        arguments: call.arguments ?? {},
      });
      const result = await sizeResult(answer, handlerBudget(budgets, tool.name), count);
      if (!tool.result?.isError && (result.isError || result.tokens >= (tool.result?.tokens ?? 0)))
        tool.result = result;
    }
  }

  let launch: Launch | undefined;
  try {
    launch = server.launch();
    sizes.name ||= "url" in launch ? launch.url.host : launch.command.replace(/=.*/s, "=…");
    const { withConnection } = await import("./connection");
    await withConnection(launch, timeoutSeconds * 1000, measure);
  } catch (error) {
    const message = error instanceof Error ? error.message : String(error);
    sizes.error = (launch ? withoutSecrets(message, launch) : message).slice(0, MAX_ERROR_LENGTH);
  }
  return sizes;
}

async function listTools(connection: Connection): Promise<z.infer<typeof listPage>["tools"]> {
  const tools: z.infer<typeof listPage>["tools"] = [];
  const followed = new Set<string | undefined>();
  for (let cursor: string | undefined; connection.hasTools;) {
    if (followed.has(cursor) || followed.size >= MAX_LIST_PAGES)
      throw new InputError("Its list of tools does not end.");
    followed.add(cursor);
    const page = parsed(listPage, await connection.request("tools/list", { cursor }), "list of tools");
    for (const tool of page.tools) tools.push(tool);
    // An empty cursor is a cursor.
    if (typeof page.nextCursor !== "string") break;
    cursor = page.nextCursor;
  }
  return tools;
}

/** A client shows the model the text or the structure, so the larger counts. */
async function sizeResult(
  answer: unknown,
  budget: number,
  count: (text: string) => Promise<number>,
): Promise<ResultSize> {
  const { content, structuredContent, isError } = parsed(callResult, answer, "result");
  const texts = content.flatMap(
    (block) => blockText(block) ?? (block["type"] === "resource_link" ? JSON.stringify(block) : []),
  );
  const copies = [texts.join("\n"), structuredContent === undefined ? "" : JSON.stringify(structuredContent)];
  const tokens = Math.max(...(await Promise.all(copies.map(count))));
  const mediaBlocks = content.length - texts.length;
  return { tokens, budget, overBudget: tokens > budget, isError: isError === true, mediaBlocks };
}

function parsed<Value>(schema: z.ZodType<Value>, answer: unknown, what: string): Value {
  const { data, error } = schema.safeParse(answer);
  if (!error) return data;
  throw new InputError(`Its ${what} is not valid, at ${error.issues[0]?.path.join(".") || "its top"}.`);
}
