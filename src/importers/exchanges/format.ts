// A log of requests and responses: one {url, request, response} or {url, request, sse} for each call.
import type { DraftThread } from "../../model/draft";
import { fingerprintOf } from "../fingerprint";
import type { Format, Importer, RecordContext } from "../format";
import type { JsonObject } from "../json";
import { Conversation } from "./conversation";
import { isExchange, mapPieces, piecesOf, readExchange, type Exchange } from "./exchange";
import { SPOKEN, type SentPiece } from "./tracked-list";

export const exchanges: Format = {
  id: "exchanges",
  description: "a log of {url, request, response} or {url, request, sse} records (Anthropic, OpenAI, Gemini)",
  recognises: isExchange,
  pieces: (record) => {
    const exchange = readExchange(record);
    return exchange ? piecesOf(exchange) : [];
  },
  createImporter: () => new ExchangesImporter(),
};

class ExchangesImporter implements Importer {
  private readonly conversations: Conversation[] = [];
  /** The latest conversation to hold each message, which keeps the search for a request's thread short. */
  private readonly holders = new Map<string, Conversation>();
  private readonly responses = new Map<string, { conversation: Conversation; length: number }>();

  read(record: JsonObject, context: RecordContext): void {
    const read = readExchange(record);
    if (!read) {
      if (!("url" in record || "request" in record)) context.warn("The record holds no request.");
      return;
    }
    const exchange = mapPieces(read, (piece) => ({
      ...context.place(piece),
      fingerprint: fingerprintOf(piece),
    }));
    const { previousResponseId, reply } = exchange;
    if (reply === "failed")
      context.warn("The call failed, or its response cannot be read. It is not counted as a turn.");

    const previous = this.responses.get(previousResponseId ?? "");
    if (previousResponseId && !previous) {
      context.warn(
        "The request continues a response that is not in this file. That history counts as unlogged.",
      );
    }
    const conversation = previous?.conversation ?? this.conversationFor(exchange);
    conversation.add(exchange, previous?.length ?? null);

    const replyPieces = typeof reply === "object" ? reply.pieces : [];
    for (const { kind, fingerprint } of [...exchange.history, ...replyPieces]) {
      if (SPOKEN.includes(kind)) this.holders.set(fingerprint, conversation);
    }
    if (typeof reply === "object" && reply.id)
      this.responses.set(reply.id, { conversation, length: conversation.length });
  }

  threads(): DraftThread[] {
    const drafts = this.conversations.map((conversation) => conversation.draft());
    const called = drafts.filter(({ turns }) => turns.length > 0);
    // Agents often open with a one-off call, such as for a title.
    const main = called.find(({ turns }) => turns.length > 1) ?? called[0] ?? drafts[0];
    return main ? [{ ...main, id: "main" }, ...called.filter((draft) => draft !== main)] : [];
  }

  private conversationFor(exchange: Exchange<SentPiece>): Conversation {
    const candidates = new Set(
      exchange.history.flatMap(({ fingerprint }) => this.holders.get(fingerprint) ?? []),
    );
    const [best] = [...candidates]
      .map((conversation) => ({ conversation, kinship: conversation.kinship(exchange) }))
      .sort((a, b) => b.kinship - a.kinship);
    if (best?.kinship) return best.conversation;
    const conversation = new Conversation(`conversation-${this.conversations.length + 1}`);
    this.conversations.push(conversation);
    return conversation;
  }
}
