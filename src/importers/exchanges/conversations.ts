import type { DraftThread } from "../../model/draft";
import type { Piece } from "../../model/piece";
import { fingerprintOf } from "../fingerprint";
import type { RecordContext } from "../format";
import { Conversation, fromLastSummary } from "./conversation";
import type { Exchange } from "./exchange";
import { isSpoken, type SentPiece } from "./tracked-list";

/** Each is compared with the whole request. Those that hold its latest messages are the likeliest. */
const MAX_CANDIDATES = 50;

export function sentPiece(piece: Piece, context: RecordContext): SentPiece {
  return Object.assign(context.place(piece), { native: undefined, fingerprint: fingerprintOf(piece) });
}

/** Sorts interleaved exchanges into threads. */
export class Conversations {
  private readonly all: Conversation[] = [];
  /** The latest conversation to hold each message, which keeps the search for a request's thread short. */
  private readonly holders = new Map<string, Conversation>();
  private readonly byTip = new Map<string | undefined, Set<Conversation>>();
  private readonly responses = new Map<string, { conversation: Conversation; length: number }>();
  private latest: { conversation: Conversation; history: SentPiece[] } | undefined;

  /** The conversation that the request goes on with, or a new one. */
  find(exchange: Exchange<SentPiece>, context: RecordContext): Conversation {
    const previous = this.responses.get(exchange.previousResponseId ?? "");
    if (previous) return previous.conversation;
    if (exchange.previousResponseId) {
      context.warn(
        "The request continues a response that is not in this file. That history counts as unlogged.",
      );
    }
    const said = fromLastSummary(exchange.history).findLast(
      ({ kind }) => kind === "assistant" || kind === "toolCalls",
    )?.fingerprint;
    const branch = said !== undefined && this.holders.has(said) ? said : undefined;
    const closest = (candidates: Iterable<Conversation>): Conversation | undefined => {
      const [best] = [...candidates]
        .slice(-MAX_CANDIDATES)
        .map((conversation) => ({ conversation, kinship: conversation.kinship(exchange, branch) }))
        .sort((a, b) => b.kinship - a.kinship);
      return best?.kinship ? best.conversation : undefined;
    };
    // One that ends in the very reply goes first: attempts may be alike for some turns.
    const known =
      closest(this.byTip.get(branch) ?? []) ??
      closest(new Set(exchange.history.flatMap(({ fingerprint }) => this.holders.get(fingerprint) ?? [])));
    if (known) return known;
    const conversation = new Conversation(`conversation-${this.all.length + 1}`);
    this.all.push(conversation);
    return conversation;
  }

  /** An exchange whose reply was awaited may be added again once it has one. */
  add(exchange: Exchange<SentPiece>, conversation: Conversation): void {
    const { previousResponseId, reply } = exchange;
    this.byTip.get(conversation.tip)?.delete(conversation);
    conversation.add(exchange, this.responses.get(previousResponseId ?? "")?.length ?? null);
    const { tip } = conversation;
    if (tip !== undefined)
      this.byTip.set(tip, (this.byTip.get(tip) ?? new Set<Conversation>()).add(conversation));

    const replyPieces = typeof reply === "object" ? reply.pieces : [];
    const known = conversation === this.latest?.conversation ? this.knownStart(exchange.history) : 0;
    for (const piece of [...exchange.history.slice(known), ...replyPieces])
      if (isSpoken(piece)) this.holders.set(piece.fingerprint, conversation);
    this.latest = { conversation, history: exchange.history };
    if (typeof reply === "object" && reply.id)
      this.responses.set(reply.id, { conversation, length: conversation.length });
  }

  threads(): DraftThread[] {
    const drafts = this.all.map((conversation) => conversation.draft());
    const called = drafts.filter(({ turns }) => turns.length > 0);
    // Agents often open with a one-off call, such as for a title.
    const main = called.find(({ turns }) => turns.length > 1) ?? called[0] ?? drafts[0];
    return main ? [{ ...main, id: "main" }, ...called.filter((draft) => draft !== main)] : [];
  }

  /** How many pieces at the start are those of the latest request, so that their holder is known. */
  private knownStart(history: SentPiece[]): number {
    const position = history.findIndex((piece, at) => piece !== this.latest?.history[at]);
    return position < 0 ? history.length : position;
  }
}
