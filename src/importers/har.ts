// An HTTP archive from a browser or a proxy. Its headers, cookies and URL queries hold keys, and are never read.
import { gunzipSync } from "node:zlib";
import { NO_USAGE, type DraftThread } from "../model/draft";
import type { Piece } from "../model/piece";
import { Conversations, sentPiece } from "./exchanges/conversations";
import { mapPieces, piecesOf, readExchange, type Exchange } from "./exchanges/exchange";
import type { SentPiece } from "./exchanges/tracked-list";
import { skipForeign, type Format, type Importer, type RecordContext } from "./format";
import { asTime } from "./figures";
import { asArray, asObject, asObjects, asString, asText, parseJson, type JsonObject } from "./json";
import { MAX_RECORD_BYTES } from "./limits";
import { PiecePool } from "./piece-pool";

export const har: Format = {
  id: "har",
  description: "an HTTP archive (.har) that holds calls to Anthropic, OpenAI or Gemini",
  recognises: isArchive,
  longList: { key: "entries", isIn: ({ log }) => "entries" in asObject(log) },
  pieces: (record) => callsOf(record).flatMap(({ exchange }) => (exchange ? piecesOf(exchange) : [])),
  createImporter: () => new HarImporter(),
};

function isArchive({ log }: JsonObject): boolean {
  const { entries } = asObject(log);
  return (
    Array.isArray(entries) &&
    ("creator" in asObject(log) || asObjects(entries).some((entry) => "request" in entry))
  );
}

const MODEL_PATH =
  /(\/v1\/messages|\/chat\/completions|\/v1\/responses|\/converse|:(stream)?generateContent)\/?$/i;
const API_PATH = /(\/messages|\/responses|:(stream)?rawPredict)\/?$/i;

interface Call<P extends Piece = Piece> {
  /** Its place among the archive's entries, from 1. */
  entry: number;
  startedAt: number | null;
  exchange?: Exchange<P> | undefined;
  problem?: string;
}

class HarImporter implements Importer {
  private readonly conversations = new Conversations();
  /** An archive that comes in parts. Its calls wait for the last, to be sorted. */
  private open: { calls: Call<SentPiece>[]; entries: number; pool: PiecePool | undefined } | undefined;

  read(record: JsonObject, context: RecordContext): void {
    if (!this.open && !isArchive(record))
      return skipForeign(record, context, "The record is not an HTTP archive.");
    const archive = this.open ?? {
      calls: [],
      entries: 0,
      pool: context.goesOn ? new PiecePool() : undefined,
    };
    const place = (piece: Piece): SentPiece =>
      archive.pool?.place(piece, context) ?? sentPiece(piece, context);
    for (const { exchange, entry, ...call } of callsOf(record))
      archive.calls.push({
        ...call,
        entry: archive.entries + entry,
        exchange: exchange && mapPieces(exchange, place),
      });
    archive.entries += asObjects(asObject(record.log).entries).length;
    this.open = context.goesOn ? archive : undefined;

    for (const { entry, exchange, problem } of this.open ? [] : inOrderSent(archive.calls)) {
      if (problem) context.warn(`Entry ${entry}: ${problem}`);
      if (exchange) this.conversations.add(exchange, this.conversations.find(exchange, context));
    }
  }

  threads(): DraftThread[] {
    return this.conversations.threads();
  }
}

function callsOf({ log }: JsonObject): Call[] {
  return asObjects(asObject(log).entries).flatMap((entry, position): Call[] => {
    const startedAt = asTime(entry.startedDateTime);
    const call = readCall(entry, startedAt);
    return call ? [{ entry: position + 1, startedAt, ...call }] : [];
  });
}

/** An archive need not keep that order. */
function inOrderSent(calls: Call<SentPiece>[]): Call<SentPiece>[] {
  const areTimed = calls.every(({ startedAt }) => startedAt !== null);
  return areTimed ? calls.sort((a, b) => (a.startedAt ?? 0) - (b.startedAt ?? 0)) : calls;
}

/** Undefined for other traffic. */
function readCall(
  entry: JsonObject,
  startedAt: number | null,
): Pick<Call, "exchange" | "problem"> | undefined {
  const [request, response] = [asObject(entry.request), asObject(entry.response)];
  const path = asText(request.url)
    .replace(/[?#].*/s, "")
    .replace(/^\w+:\/\/[^/]*/, "");
  const body = asObject(parseJson(bodyOf(asObject(request.postData))));
  const responseText = bodyOf(asObject(response.content));
  const read = readExchange({ url: path, request: body, response: responseText });
  if (!read) {
    const isLost = request.method === "POST" && MODEL_PATH.test(path) && Object.keys(body).length === 0;
    return isLost
      ? { problem: "The request's body is missing or unreadable, so it is not counted." }
      : undefined;
  }
  // Other services also post `messages`, `input` or `data`.
  const hasUsage = typeof read.reply === "object" && read.reply.usage.input !== null;
  const namesModel = read.model !== null && API_PATH.test(path);
  if (!hasUsage && !namesModel && !MODEL_PATH.test(path)) return undefined;

  const time = Number(asText(entry.time) || NaN);
  const endedAt = startedAt && time >= 0 ? asTime(Math.round(startedAt + time)) : null;
  const exchange = { ...read, startedAt, endedAt };
  const status = Number(asText(response.status ?? 200));
  const succeeded = status >= 200 && status < 300;
  if (succeeded && responseText === "") {
    // Browsers often keep no body for a stream.
    const reply = { id: null, model: null, pieces: [], usage: NO_USAGE, outputIsFinal: true };
    return {
      exchange: { ...exchange, reply },
      problem: "The response was not saved, so the turn is estimated.",
    };
  }
  if (typeof exchange.reply === "object") return { exchange };
  return {
    exchange,
    problem: "The call failed, or its response cannot be read. It is not counted as a turn.",
  };
}

function bodyOf({ text, encoding }: JsonObject): string {
  const saved = asString(text) ?? "";
  if (encoding !== "base64") return saved;
  // Polly.js saves a list of chunks as they came, still compressed.
  const chunks = saved.startsWith("[") ? asArray(parseJson(saved)) : [saved];
  const bytes = Buffer.concat(chunks.map((chunk) => Buffer.from(asText(chunk), "base64")));
  if (bytes[0] !== 0x1f) return bytes.toString();
  try {
    return gunzipSync(bytes, { maxOutputLength: MAX_RECORD_BYTES }).toString();
  } catch {
    return saved;
  }
}
