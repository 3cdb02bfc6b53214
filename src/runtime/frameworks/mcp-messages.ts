// Bounds an MCP server's tools. It knows JSON-RPC params and results, and no SDK.
import { READ_PAGE, READER, UNKNOWN_REF } from "../constants";
import { changed } from "../copies";
import { isFields, isReaderName, type Fields } from "../kinds";
import {
  boundTextBlocks,
  boundValue,
  isExemptTool,
  isOurReader,
  readerNameBeside,
  readerParameters,
  readOwnPage,
  toolNamed,
  type BoundCall,
  type BoundOptions,
} from "./bounds";

/** One request, and the server behind it. */
export interface McpExchange<Context> {
  params: Fields;
  context: Context;
  /** The server's own result. */
  forward: () => Promise<unknown>;
  /** The server's own result of `tools/list`. A stateless server never sees the list that its caller got. */
  list: (params: Fields) => Promise<unknown>;
}

export const READER_HINTS = { readOnlyHint: true, openWorldHint: false };

/** Besides those that the user names, a tool whose result an interface draws. */
export function staysWhole(tool: Fields, options: BoundOptions<never>): boolean {
  const meta = isFields(tool["_meta"]) ? tool["_meta"] : {};
  const views = [
    isFields(meta["ui"]) && meta["ui"]["resourceUri"],
    meta["ui/resourceUri"],
    meta["openai/outputTemplate"],
  ];
  return isExemptTool(tool["name"], options) || views.some(Boolean);
}

const toolsIn = (result: unknown): Fields[] =>
  isFields(result) && Array.isArray(result["tools"]) ? result["tools"].filter(isFields) : [];

/** The tools of one page of the list, and of all that follow it. */
async function toolsFrom(first: unknown, list: McpExchange<never>["list"]): Promise<Fields[]> {
  const pages = [first];
  const followed = new Set<string>();
  for (const page of pages) {
    const cursor = isFields(page) && page["nextCursor"];
    if (typeof cursor !== "string" || followed.has(cursor)) break;
    followed.add(cursor);
    pages.push(await list({ cursor }));
  }
  return pages.flatMap(toolsIn);
}

/** Adds the reader to the first page. A bounded tool loses its output schema, which a page could not match. */
export async function boundToolList<Context>(
  { params, forward, list }: McpExchange<Context>,
  options: BoundOptions<Context>,
): Promise<unknown> {
  const result = await forward();
  if (!isFields(result) || !Array.isArray(result["tools"])) return result;
  const tools = toolsIn(result).map((tool) => {
    if (isReaderName(tool["name"]) && isOurReader(tool)) return { ...tool, description: READ_PAGE };
    if (staysWhole(tool, options)) return tool;
    return Object.fromEntries(Object.entries(tool).filter(([key]) => key !== "outputSchema"));
  });
  const all = params["cursor"] === undefined ? await toolsFrom(result, list) : [];
  const name = readerNameBeside(toolNamed(all, READER));
  if (all.length > 0 && !toolNamed(all, name))
    tools.push({ name, description: READ_PAGE, inputSchema: readerParameters(), annotations: READER_HINTS });
  return { ...result, tools };
}

/** Answers the reader, or bounds another tool's result. */
export async function boundToolCall<Context>(
  { params, context, forward, list }: McpExchange<Context>,
  options: BoundOptions<Context>,
): Promise<unknown> {
  const tool = String(params["name"]);
  const allTools = async (): Promise<Fields[]> => toolsFrom(await list({}), list);
  if (isReaderName(tool)) {
    const tools = await allTools();
    if (tool === readerNameBeside(toolNamed(tools, READER))) {
      const text = await readOwnPage(params["arguments"], context, options);
      if (text === undefined && toolNamed(tools, tool)) return forward();
      return { content: [{ type: "text", text: text ?? UNKNOWN_REF }] };
    }
  }
  async function reader(): Promise<string | undefined> {
    const tools = await allTools();
    const isLeft = staysWhole(toolNamed(tools, tool) ?? {}, options);
    return isLeft ? undefined : readerNameBeside(toolNamed(tools, READER));
  }
  return boundToolResult(await forward(), { tool, context, reader }, options);
}

/** A task handle and a request for input have no content, and pass like errors. */
export async function boundToolResult<Context>(
  result: unknown,
  call: BoundCall<Context>,
  options: BoundOptions<Context>,
): Promise<unknown> {
  if (!isFields(result) || result["isError"]) return result;
  const whole = result["structuredContent"];
  const blocks = result["content"] ?? (whole === undefined ? undefined : []);
  if (!Array.isArray(blocks)) return result;
  // Only an object has room for a page beside what it holds.
  const holder = isFields(whole) && !Array.isArray(whole) ? whole : { result: whole };
  let pageField = options.pageField ?? "page";
  while (pageField in holder) pageField = `_${pageField}`;

  const changes: Fields = {};
  const content = await boundTextBlocks(blocks, async (texts) => {
    const copies = { content: texts, structuredContent: whole === undefined ? undefined : holder };
    const bounded = await boundValue(copies, { ...call, settings: { pageField } }, options);
    if (bounded.structuredContent !== copies.structuredContent)
      changes["structuredContent"] = bounded.structuredContent;
    return bounded.content;
  });
  return changed(result, content === blocks ? changes : { ...changes, content });
}
