import { NO_USAGE, type DraftBlock, type DraftThread, type DraftTurn } from "../../model/draft";
import { payloadOf, previewOf } from "../../model/piece";
import { ThreadBuilder, type PlacedPiece, type TurnReport } from "../builder/thread-builder";
import { asCount, asStatedCost, asTime } from "../figures";
import { asObject, asString, type JsonObject } from "../json";
import type { Request, RequestLog } from "./side-files";

const SUMMARISING_TOOLS = ["summarize_task", "condense"];

/** Cline's messages, in order. Each of the model's is one turn. */
export class HistoryThread {
  readonly builder = new ThreadBuilder("main");
  /** The blocks of each message. */
  private readonly messages: DraftBlock[][] = [];
  /** Each turn's index among the messages. */
  private readonly replies: number[] = [];
  /** The calls of the latest reply that have no result yet, the last first. */
  private unanswered: PlacedPiece[] = [];
  /** Which of the replies since the user's last prompt have figures. */
  private figures: "no reply" | "none" | "some" = "no reply";

  add(message: JsonObject, pieces: PlacedPiece[]): void {
    const isReply = message.role === "assistant";
    if (isReply) {
      this.builder.addTurn(readCall(message, this.figures === "none"));
      this.figures = message.metrics || this.figures === "some" ? "some" : "none";
      this.replies.push(this.messages.length);
      this.unanswered = pieces.filter(({ kind }) => kind === "toolCalls").reverse();
    } else if (!pieces.some(({ kind }) => kind === "toolResults")) this.figures = "no reply";
    this.messages.push(pieces.map((piece) => this.builder.add(this.linked(piece), { isReply })));
  }

  /** From the first reply after `count` messages, those give way to `pieces`. Mostly that is a summary and the last few. */
  compact(count: number, pieces: PlacedPiece[]): void {
    const position = this.replies.findIndex((index) => index >= count);
    const turn = this.builder.turns[position];
    if (!turn) return;
    const keyOf = (kind: string, length: number, preview: string): string => `${kind} ${length} ${preview}`;
    const leaving = new Map<string, DraftBlock[]>();
    for (const block of this.messages.slice(0, count).flat()) {
      const key = keyOf(block.kind, block.shape.length, block.preview);
      if (!leaving.get(key)?.push(block)) leaving.set(key, [block]);
    }
    for (const piece of pieces) {
      if (leaving.get(keyOf(piece.kind, piece.text.length, previewOf(payloadOf(piece))))?.pop()) continue;
      // A call or a result that was shortened is no new one.
      const call = piece.kind === "toolResults" && this.builder.resultOf(piece.callId ?? "")?.result?.call;
      const block = call
        ? this.builder.addResult(piece, call)
        : this.builder.add({ ...piece, callId: undefined });
      block.firstTurn = position + 1;
    }
    for (const block of [...leaving.values()].flat()) block.lastTurn = position;
    this.builder.turns[position] = { ...turn, events: ["compaction"] };
  }

  /** A task's side files are read after the history, so what they say is laid over it each time. */
  draft(log: RequestLog): DraftThread {
    const draft = this.builder.draft();
    const requests = log.requestsOf(this.replies);
    if (requests.length === 0) return draft;
    for (const block of draft.blocks) block.lastTurn = null;
    let firstKept = 0;
    const turns = draft.turns.map((logged, position) => {
      const request = requests[position];
      if (!request) return logged;
      const turn = withRequest(logged, request);
      const [from, to] = request.deleted;
      const end = Math.min((to ?? -1) + 1, this.replies[position] ?? 0);
      const leaving = this.messages.slice(Math.max(from ?? 0, firstKept), end).flat();
      firstKept = Math.max(firstKept, end);
      for (const block of leaving) block.lastTurn = position;
      if (leaving.length > 0) turn.events = [this.followsSummary(position) ? "compaction" : "trimming"];
      return turn;
    });
    return { ...draft, turns };
  }

  /** A result in text has no id, and its header may name the tool otherwise than the call did. */
  private linked(piece: PlacedPiece): PlacedPiece {
    if (piece.kind !== "toolResults") return piece;
    const call = this.unanswered.pop();
    if (piece.callId || !call) return piece;
    const hasOwnCall = call.label !== piece.label && this.unanswered.at(-1)?.label === piece.label;
    const { callId, label } = (hasOwnCall && this.unanswered.pop()) || call;
    return { ...piece, callId, label };
  }

  private followsSummary(position: number): boolean {
    const lastReply = this.messages[this.replies[position - 1] ?? -1] ?? [];
    return lastReply.some(({ label }) => SUMMARISING_TOOLS.includes(label));
  }
}

function withRequest(turn: DraftTurn, { usage, model, startedAt, wasCancelled }: Request): DraftTurn {
  return {
    ...turn,
    model: turn.model ?? model ?? null,
    usage: usage ?? turn.usage,
    outputIsFinal: !wasCancelled,
    startedAt,
  };
}

/** When a session's replies to one prompt have no figures, the last of them gets the sum of all. */
function readCall(message: JsonObject, isSum: boolean): TurnReport {
  const { id, modelId } = asObject(message.modelInfo);
  const model = asString(modelId ?? id) ?? null;
  const metrics = asObject(message.metrics);
  if ("inputTokens" in metrics) {
    const usage = {
      input: asCount(metrics.inputTokens) || null,
      output: asCount(metrics.outputTokens),
      thinking: asCount(metrics.reasoningTokenCount),
      cacheRead: asCount(metrics.cacheReadTokens),
      cacheWrite: asCount(metrics.cacheWriteTokens),
    };
    const statedCost = asStatedCost(metrics.cost);
    if (isSum) return { model, usage: { ...NO_USAGE, billed: [{ ...usage, isSum }], statedCost } };
    return { model, usage: { ...usage, statedCost }, endedAt: asTime(message.ts) };
  }
  // `cached` adds up reads and writes, so neither is known from it.
  const { prompt, cached, completion } = asObject(metrics.tokens);
  const input = (asCount(prompt) ?? 0) + (asCount(cached) ?? 0) || null;
  return {
    model,
    usage: { ...NO_USAGE, input, output: asCount(completion), statedCost: asStatedCost(metrics.cost) },
  };
}
