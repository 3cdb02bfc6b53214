// An HTTP archive from a browser or a proxy. Its headers, cookies and URL queries hold keys, and are never read.
import { gunzipSync } from "node:zlib";
import { NO_USAGE, type DraftThread } from "../model/draft";
import { Conversations, sentPiece } from "./exchanges/conversations";
import { mapPieces, piecesOf, readExchange, type Exchange } from "./exchanges/exchange";
import { skipForeign, type Format, type Importer, type RecordContext } from "./format";
import { asTime } from "./figures";
import { asArray, asObject, asObjects, asString, asText, parseJson, type JsonObject } from "./json";
import { MAX_RECORD_BYTES } from "./record-splitter";

export const har: Format = {
  id: "har",
  description: "an HTTP archive (.har) that holds calls to Anthropic, OpenAI or Gemini",
  recognises: ({ log }) =>
    Array.isArray(asObject(log).entries) &&
    ("creator" in asObject(log) || asObjects(asObject(log).entries).some((entry) => "request" in entry)),
  pieces: (record) => callsOf(record).flatMap(({ exchange }) => (exchange ? piecesOf(exchange) : [])),
  createImporter: () => new HarImporter(),
};

const MODEL_PATH =
  /(\/v1\/messages|\/chat\/completions|\/v1\/responses|\/converse|:(stream)?generateContent)\/?$/i;
const API_PATH = /(\/messages|\/responses|:(stream)?rawPredict)\/?$/i;

interface Call {
  /** Its place among the archive's entries, from 1. */
  entry: number;
  startedAt: number | null;
  exchange?: Exchange;
  problem?: string;
}

class HarImporter implements Importer {
  private readonly conversations = new Conversations();

  read(record: JsonObject, context: RecordContext): void {
    if (!har.recognises(record)) return skipForeign(record, context, "The record is not an HTTP archive.");
    for (const { entry, exchange, problem } of callsOf(record)) {
      if (problem) context.warn(`Entry ${entry}: ${problem}`);
      if (!exchange) continue;
      const sent = mapPieces(exchange, (piece) => sentPiece(piece, context));
      this.conversations.add(sent, this.conversations.find(sent, context));
    }
  }

  threads(): DraftThread[] {
    return this.conversations.threads();
  }
}

/** In the order sent, which an archive need not keep. */
function callsOf({ log }: JsonObject): Call[] {
  const calls = asObjects(asObject(log).entries).flatMap((entry, position): Call[] => {
    const startedAt = asTime(entry.startedDateTime);
    const call = readCall(entry, startedAt);
    return call ? [{ entry: position + 1, startedAt, ...call }] : [];
  });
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
