// Talks to a server as a client would, through the protocol's own SDK.
import {
  Client,
  ProtocolError,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type JSONRPCMessage,
  type Transport,
} from "@modelcontextprotocol/client";
import * as z from "zod";
import { version } from "../../package.json";
import { InputError } from "../model/input-error";
import { parsedJson } from "../runtime/json-source";
import { isFields, type Fields } from "../runtime/kinds";
import type { Launch } from "./launch";
import { linesOf } from "./lines";
import { ServerProcess, type Command } from "./server-process";

export interface Connection {
  /** As the server calls itself. */
  name: string | undefined;
  instructions: string;
  hasTools: boolean;
  /** The result as the server gave it: the SDK's own calls drop fields, and refuse a list over one odd tool. */
  request(method: string, params: Fields): Promise<unknown>;
}

const KEPT_ERROR_OUTPUT = 4000;

/** Ends the server, however `use` ends. Each step gets `timeoutMs`. */
export async function withConnection<Result>(
  launch: Launch,
  timeoutMs: number,
  use: (connection: Connection) => Promise<Result>,
): Promise<Result> {
  let transport: Transport | undefined;
  async function step<Value>(name: string, running: Promise<Value>): Promise<Value> {
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<never>((_, reject) => {
      const message = `It did not answer ${name} within ${timeoutMs / 1000} s.`;
      timer = setTimeout(() => reject(new InputError(message)), timeoutMs);
    });
    return Promise.race([running, late]).finally(() => clearTimeout(timer));
  }
  // The SDK's own limit would not cover opening a stream.
  const noLimit = { timeout: 2 * timeoutMs };

  async function connect(): Promise<Client> {
    let refusal: unknown;
    for (const [open, mode] of waysTo(launch)) {
      await transport?.close();
      transport = open();
      const client = new Client({ name: "context-budget", version }, { versionNegotiation: { mode } });
      try {
        await step("the greeting", client.connect(transport, noLimit));
        return client;
      } catch (error) {
        refusal ??= error;
        if (!isRefusal(error)) break;
      }
    }
    throw refusal;
  }

  try {
    const client = await connect();
    return await use({
      name: client.getServerVersion()?.name,
      instructions: client.getInstructions() ?? "",
      hasTools: client.getServerCapabilities()?.tools !== undefined,
      request: (method, params) => {
        const name = typeof params["name"] === "string" ? `the call of ${params["name"]}` : method;
        return step(name, client.request({ method, params }, z.unknown(), noLimit));
      },
    });
  } catch (error) {
    const words = transport instanceof ProcessTransport ? transport.explain(error) : explainHttp(error);
    throw new InputError(words);
  } finally {
    await transport?.close();
  }
}

/** The older greeting goes first. Nearly every server takes it, and some crash on the newer one. */
function waysTo(launch: Launch): Array<[() => Transport, "legacy" | "auto"]> {
  if ("command" in launch) {
    const open = (): Transport => new ProcessTransport(launch);
    return [
      [open, "legacy"],
      [open, "auto"],
    ];
  }
  const options = { requestInit: { headers: launch.headers } };
  const open = (): Transport => new StreamableHTTPClientTransport(launch.url, options);
  return [
    [open, "legacy"],
    [open, "auto"],
    // eslint-disable-next-line @typescript-eslint/no-deprecated -- Configuration files still list such servers.
    [() => new SSEClientTransport(launch.url, options), "legacy"],
  ];
}

const statusOf = (error: unknown): unknown => isFields(error) && (error["status"] ?? error["code"]);

/** The server is there, and may want to be greeted in another way. */
const isRefusal = (error: unknown): boolean =>
  error instanceof ProtocolError || [400, 404, 405].some((status) => status === statusOf(error));

function messageOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  if (error instanceof ProtocolError) return `It answered with an error: ${error.message}`;
  return error.cause instanceof Error ? `${error.message}: ${messageOf(error.cause)}` : error.message;
}

function explainHttp(error: unknown): string {
  const status = statusOf(error);
  if (status === 401 || status === 403)
    return `It wants a login (status ${status}). Give its headers in a configuration file, or inspect a stdio bridge to it.`;
  return typeof status === "number" && status >= 300
    ? `It answered with status ${status}.`
    : messageOf(error);
}

/** The SDK's own would leave a hung server's children running. */
class ProcessTransport implements Transport {
  onmessage: Transport["onmessage"];
  onclose: Transport["onclose"];
  private server: ServerProcess | undefined;
  private ending: string | undefined;
  private errorOutput = "";
  private strayLine: string | undefined;

  constructor(private readonly command: Command) {}

  async start(): Promise<void> {
    this.server = await ServerProcess.start(this.command, "pipe");
    this.server.child.stderr?.setEncoding("utf8").on("data", (text: string) => {
      this.errorOutput = (this.errorOutput + text).slice(-KEPT_ERROR_OUTPUT);
    });
    void this.read(this.server);
  }

  send(message: JSONRPCMessage): Promise<void> {
    this.server?.child.stdin.write(`${JSON.stringify(message)}\n`);
    return Promise.resolve();
  }

  async close(): Promise<void> {
    await this.server?.stop(500);
  }

  explain(error: unknown): string {
    const isOwnWords = error instanceof InputError || error instanceof ProtocolError;
    const lines = this.errorOutput.split("\n").map((line) => line.trim());
    const lastWords =
      lines.findLast((line) => /^[\w.]*(error|exception)\b/i.test(line)) ?? lines.findLast(Boolean);
    return [
      (isOwnWords ? undefined : this.ending) ?? messageOf(error),
      this.strayLine && `It printed a line that is no JSON: ${this.strayLine}`,
      lastWords && `On standard error: ${lastWords}`,
    ]
      .filter(Boolean)
      .join(" ");
  }

  private async read(server: ServerProcess): Promise<void> {
    for await (const line of linesOf(server.output)) {
      const message = parsedJson(line.toString());
      if (message) this.onmessage?.(message as JSONRPCMessage);
      else this.strayLine ||= line.toString("utf8", 0, KEPT_ERROR_OUTPUT).trim();
    }
    const { code, signal } = await server.stop(500);
    this.ending = signal ? `It was ended by ${signal}.` : `It exited with status ${code ?? 1}.`;
    this.onclose?.();
  }
}
