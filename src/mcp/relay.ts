// Passes JSON-RPC lines between a client and a server. Only tool lists and large tool results are changed.
import { randomUUID } from "node:crypto";
import { setImmediate as nextTurn } from "node:timers/promises";
import { changed } from "../runtime/copies";
import type { BoundOptions } from "../runtime/frameworks/bounds";
import { boundToolCall, boundToolList } from "../runtime/frameworks/mcp-messages";
import { jsonAt, parsedJson, partsOf, rootOf, sourceOf } from "../runtime/json-source";
import { isFields, isReaderName, type Fields } from "../runtime/kinds";
import { hasLongNumbers, rewritten } from "./lines";

type Send = (line: Buffer | string) => void;

/** A message, and the JSON that it came as. */
interface Message {
  fields: Fields;
  json: string;
}

/** Gives the JSON to pass on. Undefined passes nothing. */
type Handling = Promise<string | undefined>;

/** A large result waits this long for the server's list of tools, if the client has not asked for it. */
const LIST_WAIT_MS = 2000;
const PROTOCOL_VERSION = "io.modelcontextprotocol/protocolVersion";
const ENVELOPE = /^io\.modelcontextprotocol\/(protocolVersion|clientInfo|clientCapabilities)$/;
const CHANGED_METHODS = new Set<unknown>(["tools/list", "tools/call", "tasks/result", "tasks/get"]);

const fieldsIn = (holder: Fields, key: string): Fields => (isFields(holder[key]) ? holder[key] : {});
const keyOf = (id: unknown): string => JSON.stringify([id]);

export class Relay {
  /** The client's requests whose answers may need a change, by id. */
  private readonly awaited = new Map<string, Fields>();
  /** Our own requests for a page of the list. One that has timed out stays, so that its answer is still dropped. */
  private readonly asked = new Map<string, (page: unknown) => void>();
  private readonly listPages = new Map<string, Promise<unknown>>();
  private readonly toolOfTask = new Map<unknown, unknown>();
  private readonly unfinished = new Set<Promise<void>>();
  /** The protocol of 2026 wants this with every request. */
  private envelope: Fields | undefined;

  constructor(
    private readonly toClient: Send,
    private readonly toServer: Send,
    private readonly optionsFor: (tool: string) => BoundOptions<undefined>,
  ) {}

  get isAwaitingAnswers(): boolean {
    return this.awaited.size > 0;
  }

  fromClient(line: Buffer): Promise<void> {
    return this.pass(line, this.toServer, (message) => this.onClientMessage(message));
  }

  fromServer(line: Buffer): Promise<void> {
    return this.pass(line, this.toClient, (message) => this.onServerMessage(message));
  }

  /** Once all that has come in has gone out. */
  async flushed(): Promise<void> {
    await Promise.all(this.unfinished);
  }

  serverEnded(): void {
    for (const settle of this.asked.values()) settle(undefined);
  }

  private async pass(line: Buffer, send: Send, handle: (message: Message) => Handling): Promise<void> {
    const text = line.toString();
    const value = parsedJson(text);
    const messages = messagesIn(text, value);
    const handled = messages.map((message) => handle(message).catch(() => message.json));
    const sent = Promise.all(handled).then((jsons) => {
      const kept = jsons.filter((json) => json !== undefined);
      if (jsons.every((json, index) => json === messages[index]?.json)) send(line);
      else if (kept.length > 0) send(Array.isArray(value) ? `[${kept.join(",")}]\n` : `${kept.join("")}\n`);
      this.unfinished.delete(sent);
    });
    this.unfinished.add(sent);
    // Lines keep their order, but for one that waits for the server, whose answer is further down this stream.
    await nextTurn();
  }

  private async onClientMessage(request: Message): Handling {
    const { method, id } = request.fields;
    const params = fieldsIn(request.fields, "params");
    if (method === "notifications/cancelled") this.awaited.delete(keyOf(params["requestId"]));
    if (id === undefined || !CHANGED_METHODS.has(method)) return request.json;
    const meta = Object.entries(fieldsIn(params, "_meta")).filter(([key]) => ENVELOPE.test(key));
    this.envelope = meta.some(([key]) => key === PROTOCOL_VERSION) ? Object.fromEntries(meta) : undefined;
    if (method === "tools/call" && isReaderName(params["name"]) && (await this.answerAsReader(request)))
      return undefined;
    this.awaited.set(keyOf(id), request.fields);
    return request.json;
  }

  /** False if the call is for a tool of the server's that has this name. */
  private async answerAsReader({ fields, json }: Message): Promise<boolean> {
    const kind = this.envelope && { resultType: "complete" };
    const page = await this.bound(boundToolCall, fieldsIn(fields, "params"), undefined);
    if (!isFields(page)) return false;
    const answer = { jsonrpc: "2.0", id: fields["id"], result: { ...page, ...kind } };
    this.toClient(`${rewritten(json, rootOf(json), fields, answer)}\n`);
    return true;
  }

  private async onServerMessage({ fields, json }: Message): Handling {
    const { id, method, result } = fields;
    if (method === "notifications/tools/list_changed") this.listPages.clear();
    // The server numbers its own requests, so their ids may be the client's too.
    if (method !== undefined) return json;
    const settle = this.asked.get(keyOf(id));
    if (settle) {
      this.asked.delete(keyOf(id));
      settle(result);
      return undefined;
    }
    const request = this.awaited.get(keyOf(id));
    this.awaited.delete(keyOf(id));
    if (!request || !isFields(result)) return json;
    const bounded = await this.boundAnswer(request, result, json);
    return bounded === result ? json : rewritten(json, rootOf(json), fields, { ...fields, result: bounded });
  }

  private async boundAnswer(request: Fields, result: Fields, json: string): Promise<unknown> {
    const params = fieldsIn(request, "params");
    const toolOfTask = this.toolOfTask.get(params["taskId"]);
    switch (request["method"]) {
      case "tools/list":
        if (params["cursor"] === undefined) this.listPages.clear();
        this.listPages.set(keyOf(params["cursor"]), Promise.resolve(result));
        return this.bound(boundToolList, params, result);
      case "tasks/result":
        return this.boundResult(toolOfTask, result, json, ["result"]);
      case "tasks/get":
        return changed(result, {
          result: await this.boundResult(toolOfTask, result["result"], json, ["result", "result"]),
        });
      default: {
        const taskId = result["taskId"] ?? fieldsIn(result, "task")["taskId"];
        if (taskId !== undefined) this.toolOfTask.set(taskId, params["name"]);
        return this.boundResult(params["name"], result, json, ["result"]);
      }
    }
  }

  /** `path` leads to the result in `json`. */
  private async boundResult(name: unknown, result: unknown, json: string, path: string[]): Promise<unknown> {
    if (!isFields(result)) return result;
    const structure = "structuredContent" in result && jsonAt(json, [...path, "structuredContent"]);
    if (!structure || !hasLongNumbers(structure)) return this.bound(boundToolCall, { name }, result);
    // As text, it is stored digit for digit.
    const structuredContent = { page: structure };
    const bounded = (await this.bound(boundToolCall, { name }, { ...result, structuredContent })) as Fields;
    const isWhole = bounded["structuredContent"] === structuredContent;
    return isWhole ? changed(result, { content: bounded["content"] }) : bounded;
  }

  private bound(bind: typeof boundToolCall, params: Fields, result: unknown): Promise<unknown> {
    const list = ({ cursor }: Fields): Promise<unknown> => this.listPage(cursor);
    const exchange = { params, context: undefined, list, forward: () => Promise.resolve(result) };
    return bind(exchange, this.optionsFor(String(params["name"])));
  }

  /** The server's own. It is asked only for a page that has not passed through. */
  private listPage(cursor: unknown): Promise<unknown> {
    const page =
      this.listPages.get(keyOf(cursor)) ??
      new Promise<unknown>((resolve) => {
        const id = `context-budget-${randomUUID()}`;
        const timer = setTimeout(resolve, LIST_WAIT_MS);
        this.asked.set(keyOf(id), (answer) => {
          clearTimeout(timer);
          resolve(answer);
        });
        const params = { cursor, _meta: this.envelope };
        this.toServer(`${JSON.stringify({ jsonrpc: "2.0", id, method: "tools/list", params })}\n`);
      });
    this.listPages.set(keyOf(cursor), page);
    return page;
  }
}

/** One revision of the protocol allows several messages on a line. */
function messagesIn(text: string, value: unknown): Message[] {
  if (!Array.isArray(value)) return isFields(value) ? [{ fields: value, json: text }] : [];
  return partsOf(text, rootOf(text)).map((part, index) => {
    const fields: unknown = value[index];
    return { fields: isFields(fields) ? fields : {}, json: sourceOf(text, part) };
  });
}
