// What `record` writes: a header, then a line for each request and each response.
import { ThreadBuilder } from "../builder/thread-builder";
import type { DraftThread } from "../../model/draft";
import { InputError } from "../../model/input-error";
import type { Piece } from "../../model/piece";
import type { Recorded } from "../../model/transcript";
import { readReply, readRequest } from "../dialects/read";
import type { Conversation } from "../exchanges/conversation";
import { Conversations, sentPiece } from "../exchanges/conversations";
import { readExchange, type Exchange } from "../exchanges/exchange";
import type { SentPiece } from "../exchanges/tracked-list";
import type { Format, Importer, RecordContext } from "../format";
import { asTime } from "../figures";
import { asArray, asIndex, asObject, asObjects, asString, type JsonObject } from "../json";
import { refuseIfTooMany } from "../limits";
import { failedAfter, isErrorStatus, RECORDING_FORMAT, RECORDING_VERSION } from "./lines";

/** Far above any request. Repeats of repeats could otherwise double a list with each line. */
const MAX_ITEMS = 200_000;
const AGENT_ID = /^[a-z][a-z\d-]{0,39}$/;

export const recording: Format = {
  id: "recording",
  description: "a recording made by `context-budget record`",
  recognises: isHeader,
  pieces: (record) =>
    record.type === "request"
      ? asObjects(record.items).flatMap(piecesOfItem)
      : (readReply(record.body)?.pieces ?? []),
  createImporter: () => new RecordingImporter(),
  listing: { agent: "Recording", facts: ({ command }) => ({ title: asString(command) }) },
};

function isHeader(record: JsonObject): boolean {
  return record.format === RECORDING_FORMAT;
}

function piecesOfItem({ tool, system, message }: JsonObject): Piece[] {
  const { setup, history } = readRequest({ tools: [tool], system, messages: [message] });
  return [...setup, ...history.flatMap(({ pieces }) => pieces)];
}

/** Placed once, in the line that holds it, and shared by every call that repeats it. */
interface SentItem {
  isMessage: boolean;
  pieces: SentPiece[];
}

class RecordingImporter implements Importer {
  readonly recorded: Recorded = {};
  private readonly conversations = new Conversations();
  private readonly sent = new Map<unknown, SentItem[]>();
  private readonly inFlight = new Map<
    unknown,
    { exchange: Exchange<SentPiece>; conversation: Conversation }
  >();

  read(record: JsonObject, context: RecordContext): void {
    if (typeof record.agent === "string" && AGENT_ID.test(record.agent)) this.recorded.agent ??= record.agent;
    if (isHeader(record)) this.readHeader(record);
    else if (record.type === "request") this.readRequest(record, context);
    else if (record.type === "response") this.readResponse(record, context);
    else context.skipUnknown(typeof record.type === "string" ? record.type : "(no type)");
  }

  threads(): DraftThread[] {
    const threads = this.conversations.threads();
    return threads.length > 0 ? threads : [new ThreadBuilder("main", true).draft()];
  }

  private readHeader({ version }: JsonObject): void {
    if (version !== RECORDING_VERSION) {
      throw new InputError(
        typeof version === "number" && version > RECORDING_VERSION
          ? `The recording has version ${version}, and this release reads up to version ${RECORDING_VERSION}. Update Context Budget.`
          : "The recording's first line has no valid version.",
      );
    }
    // Recordings may have been joined, and each counts its calls from 1.
    this.sent.clear();
    this.inFlight.clear();
  }

  private readRequest(record: JsonObject, context: RecordContext): void {
    const items = this.itemsOf(record, context);
    this.sent.set(record.call, items);
    for (const call of asArray(record.forget)) this.sent.delete(call);

    const bare = readExchange({ url: record.path, request: { ...asObject(record.settings), messages: [] } });
    if (!bare) return;
    if (items.includes(LOST))
      context.warn("The request repeats part of a line that is missing or damaged. That part is unlogged.");
    const [setup, history]: [SentPiece[], SentPiece[]] = [[], []];
    for (const { isMessage, pieces } of items) {
      refuseIfTooMany(setup.length + history.length + pieces.length, MAX_ITEMS, "blocks in one request");
      for (const piece of pieces) (isMessage ? history : setup).push(piece);
    }
    const exchange: Exchange<SentPiece> = {
      ...bare,
      keepsSetup: bare.keepsSetup && setup.length === 0,
      startedAt: asTime(record.time),
      setup,
      history,
      reply: "awaited",
    };
    const conversation = this.conversations.find(exchange, context);
    this.conversations.add(exchange, conversation);
    this.inFlight.set(record.call, { exchange, conversation });
  }

  private itemsOf(record: JsonObject, context: RecordContext): SentItem[] {
    const items: SentItem[] = [];
    for (const entry of asArray(record.items)) {
      if (!Array.isArray(entry)) {
        const item = asObject(entry);
        const pieces = piecesOfItem(item).map((piece) => sentPiece(piece, context));
        items.push({ isMessage: "message" in item, pieces });
        continue;
      }
      const [call, start, count] = entry.map(asIndex);
      if (items.length + (count ?? 0) > MAX_ITEMS)
        throw new InputError(`A request in the recording holds more than the limit of ${MAX_ITEMS} items.`);
      const earlier = this.sent.get(call);
      for (let offset = 0; offset < (count ?? 0); offset++)
        items.push(earlier?.[(start ?? 0) + offset] ?? LOST);
    }
    return items;
  }

  private readResponse(record: JsonObject, context: RecordContext): void {
    const request = this.inFlight.get(record.call);
    if (!request) return context.warn("The response's request is missing. It is not counted as a turn.");
    this.inFlight.delete(record.call);
    if (record.standIn === true) this.recorded.isSynthetic = true;
    const { exchange, conversation } = request;
    const reply = readReply(record.body);
    this.recorded.failedCalls = failedAfter(this.recorded.failedCalls, record);
    if (!reply) context.warn(`${failureOf(record)} It is not counted as a turn.`);
    this.conversations.add(
      {
        ...exchange,
        model: reply?.model ?? exchange.model,
        endedAt: asTime(record.time),
        reply: reply
          ? { ...reply, pieces: reply.pieces.map((piece) => sentPiece(piece, context)) }
          : "failed",
      },
      conversation,
    );
  }
}

/** Holds the place of an item from a damaged line, so that later positions stay right. */
const LOST: SentItem = { isMessage: true, pieces: [] };

function failureOf({ failure, status }: JsonObject): string {
  if (failure === "aborted") return "The agent gave up on the call.";
  if (failure === "dropped") return "The call's connection was lost.";
  if (failure !== "error") return "The call's response cannot be read.";
  return isErrorStatus(status) ? `The call failed with status ${status}.` : "The call failed.";
}
