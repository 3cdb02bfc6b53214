// fastmcp has no middleware and makes a private server for each session, so its tools are wrapped one by one.
import { READ_PAGE, READER, UNKNOWN_REF } from "../constants";
import { isFields, isReaderName, type Fields } from "../kinds";
import { isOurReader, readerNameBeside, readerSchema, readOwnPage, type BoundOptions } from "./bounds";
import { boundToolResult, READER_HINTS, staysWhole } from "./mcp-messages";

interface FastMcpTool extends Fields {
  name: string;
  execute(args: unknown, context: unknown): unknown;
  outputSchema?: { "~standard": { validate(value: unknown): unknown } } | undefined;
}

interface FastMcpSession {
  toolsListChanged(tools: FastMcpTool[]): void;
  close(): Promise<void>;
}

interface FastMcp {
  addTool: (tool: FastMcpTool) => void;
  addTools: (tools: FastMcpTool[]) => void;
  removeTools: (names: string[]) => void;
  start: (...args: unknown[]) => Promise<unknown>;
  connect: (...args: unknown[]) => Promise<FastMcpSession>;
  emit: () => boolean;
  sessions: FastMcpSession[];
  serverState: string;
}

export const isFastMcp = (server: object): server is FastMcp =>
  ["addTools", "removeTools", "connect", "sessions"].every((key) => key in server);

export function boundFastMcp(server: FastMcp, options: BoundOptions<unknown>): void {
  const [addTools, connect] = [server.addTools.bind(server), server.connect.bind(server)];
  let reader = READER;

  const readerTool = (earlier?: FastMcpTool): FastMcpTool => ({
    name: reader,
    description: READ_PAGE,
    parameters: readerSchema(),
    annotations: READER_HINTS,
    execute: async (args, context) =>
      (await readOwnPage(args, context, options)) ?? earlier?.execute(args, context) ?? UNKNOWN_REF,
  });
  const boundTool = (tool: FastMcpTool): FastMcpTool => ({
    ...tool,
    outputSchema: undefined,
    async execute(args, context) {
      const result = await fastMcpResult(await tool.execute(args, context), tool);
      return boundToolResult(result, { tool: tool.name, context, reader: () => reader }, options);
    },
  });
  function addBounded(tools: FastMcpTool[], needsReader: boolean): void {
    const before = reader;
    const namesake = tools.find(({ name }) => name === READER);
    if (namesake) reader = readerNameBeside(namesake);
    const earlier = tools.find((tool) => isReaderName(tool.name) && isOurReader(tool));
    const others = tools.filter((tool) => tool !== earlier);
    addTools([
      ...others.map((tool) => (staysWhole(tool, options) ? tool : boundTool(tool))),
      ...(needsReader || earlier || reader !== before ? [readerTool(earlier)] : []),
    ]);
  }

  function takeOver(): void {
    addBounded(toolsOfRunning(server), true);
    server.addTools = (tools) => addBounded(tools, false);
    server.addTool = (tool) => addBounded([tool], false);
  }
  if (server.serverState === "running") return takeOver();
  let ready: Promise<void> | undefined;
  const afterTakeOver =
    <Result>(method: (...args: unknown[]) => Promise<Result>) =>
    async (...args: unknown[]): Promise<Result> => {
      await (ready ??= visitUnseen(server, connect).then(takeOver));
      return method(...args);
    };
  server.start = afterTakeOver(server.start.bind(server));
  server.connect = afterTakeOver(connect);
}

/** Its tools are private, but a running server shows them to each session after a removal, even of none. */
function toolsOfRunning(server: FastMcp): FastMcpTool[] {
  const tools: FastMcpTool[] = [];
  const listener = { toolsListChanged: (all: FastMcpTool[]) => tools.push(...all), close: async () => {} };
  const sessions = server.sessions.splice(0, Infinity, listener);
  server.removeTools([]);
  server.sessions.splice(0, 1, ...sessions);
  return tools;
}

/** One session in memory, which no listener hears of, leaves the server running before any client comes. */
async function visitUnseen(server: FastMcp, connect: FastMcp["connect"]): Promise<void> {
  const params = {
    protocolVersion: "2025-06-18",
    capabilities: {},
    clientInfo: { name: READER, version: "1" },
  };
  const transport: Record<string, ((message?: unknown) => unknown) | undefined> = {
    start: () =>
      new Promise((answered) => {
        transport["send"] = answered;
        transport["onmessage"]?.({ jsonrpc: "2.0", id: 0, method: "initialize", params });
      }),
    close: () => transport["onclose"]?.(),
  };
  const { emit } = server;
  server.emit = () => false;
  try {
    await (await connect(transport)).close();
  } finally {
    server.emit = emit;
  }
}

/** The result that fastmcp would make of an output. It no longer sees the schema, so that is applied here. */
async function fastMcpResult(output: unknown, { outputSchema }: FastMcpTool): Promise<unknown> {
  if (typeof output === "string") return { content: [{ type: "text", text: output }] };
  if (!isFields(output)) return output;
  const { content, structuredContent } = output;
  if (!outputSchema) return !Array.isArray(content) && "type" in output ? { content: [output] } : output;

  const isResult =
    Array.isArray(content) &&
    content.every(
      (block) => isFields(block) && /^(text|image|audio|resource(_link)?)$/.test(String(block["type"])),
    ) &&
    Object.keys(output).every((key) => ["content", "structuredContent", "isError", "_meta"].includes(key));
  if (isResult && structuredContent === undefined) return output;
  const { value, issues } = (await outputSchema["~standard"].validate(
    isResult ? structuredContent : output,
  )) as Fields;
  if (issues) throw new Error(`Structured output validation failed: ${JSON.stringify(issues)}`);
  return {
    ...(isResult ? output : { content: [{ type: "text", text: JSON.stringify(value) }] }),
    structuredContent: value,
  };
}
