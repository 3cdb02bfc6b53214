// A session of Google's Agent Development Kit. Each agent in it has a window of its own over the shared events.
import type { DraftBlock, Usage } from "../model/draft";
import { previewOf, type Piece } from "../model/piece";
import type { ContextEvent } from "../model/transcript";
import { ThreadBuilder } from "./builder/thread-builder";
import { field, gemini, readGeminiUsage } from "./dialects/gemini";
import { asTime } from "./figures";
import type { RecordContext } from "./format";
import { asObject, asObjects, asString, asText, isObject, type JsonObject } from "./json";
import { WalkLimit } from "./limits";
import { wholeRunFormat } from "./whole-runs";

export const googleAdk = wholeRunFormat({
  id: "google-adk",
  description: "a Google ADK session",
  recognises: (record) =>
    asObjects(record.events).some(
      (event) =>
        "author" in event && (field(event, "invocationId") ?? field(record, "appName")) !== undefined,
    ),
  readRun: (record, threadId, context) => {
    const session = new Session(threadId, context);
    for (const event of asObjects(record.events)) if (event.partial !== true) session.read(event);
    return session.builders();
  },
});

/** ADK's own calls for a confirmation or a credential, which no model makes or sees. */
const FRAMEWORK_CALL = /^adk_(request_|framework)/;

interface Item {
  pieces: Piece[];
  author: string;
  branch: string;
  time: number;
  invocation: unknown;
  hasLeft: boolean;
  copies: Array<[ThreadBuilder, DraftBlock]>;
}

interface Agent {
  builder: ThreadBuilder;
  name: string;
  branch: string;
  /** How many of the session's items it has been shown. */
  seen: number;
}

class Session {
  private readonly items: Item[] = [];
  private readonly agents = new Map<string, Agent>();
  private readonly walks = new WalkLimit();
  /** The items that have not left. */
  private kept: Item[] = [];

  constructor(
    private readonly threadId: string,
    private readonly context: RecordContext,
  ) {}

  read(event: JsonObject): void {
    const actions = asObject(event.actions);
    const rewoundTo = field(actions, "rewindBeforeInvocationId");
    if (rewoundTo) {
      const first = this.kept.findIndex(({ invocation }) => invocation === rewoundTo);
      return this.drop("rewind", (_item, position) => first >= 0 && position >= first);
    }
    if (isObject(actions.compaction)) return this.compact(event, actions.compaction);

    const content = asObject(event.content);
    const pieces = piecesOf(content);
    const usage = readGeminiUsage(asObject(field(event, "usageMetadata")));
    const author = asText(event.author);
    if (pieces.length === 0 && !usage.input) return;
    if (author === "user") return this.keep(event, pieces);
    const agent = this.agent(author, asText(event.branch));
    this.show(agent);
    const isReply = content.role === "model" || Boolean(usage.input);
    if (isReply) addTurn(agent.builder, event, usage);
    this.keep(event, pieces);
    this.show(agent, isReply);
  }

  builders(): ThreadBuilder[] {
    if (this.agents.size === 0) this.show(this.agent("", ""));
    return Array.from(this.agents.values(), ({ builder }) => builder);
  }

  private keep(event: JsonObject, pieces: Piece[]): void {
    const item: Item = {
      pieces,
      author: asText(event.author),
      branch: asText(event.branch),
      time: asTime(event.timestamp) ?? 0,
      invocation: field(event, "invocationId"),
      hasLeft: false,
      copies: [],
    };
    this.walks.earn(1 + pieces.length);
    this.items.push(item);
    this.kept.push(item);
  }

  private agent(name: string, branch: string): Agent {
    let agent = this.agents.get(name);
    if (!agent) {
      const isFirst = this.agents.size === 0;
      const builder = new ThreadBuilder(isFirst ? this.threadId : `${this.threadId}/${name}`);
      if (!isFirst) Object.assign(builder, { parentId: this.threadId, title: previewOf(name) });
      this.agents.set(name, (agent = { builder, name, branch, seen: 0 }));
    }
    agent.branch = branch;
    return agent;
  }

  /** An agent is told what the others on its branch said and did, as text. */
  private show(agent: Agent, isReply = false): void {
    const { builder, name, branch } = agent;
    for (const item of this.items.slice(agent.seen)) {
      this.walks.spend(1 + item.pieces.length);
      if (item.hasLeft || (branch && item.branch && !`${branch}.`.startsWith(`${item.branch}.`))) continue;
      const isOwn = item.author === name || item.author === "user";
      for (const piece of item.pieces) {
        if (!isOwn && piece.kind === "thinking") continue;
        const { text, media } = piece;
        const shown: Piece = isOwn ? piece : { kind: "injected", label: `from ${item.author}`, text, media };
        item.copies.push([builder, builder.add(this.context.place(shown), { isReply })]);
      }
    }
    agent.seen = this.items.length;
  }

  private compact(event: JsonObject, compaction: JsonObject): void {
    const start = asTime(field(compaction, "startTimestamp")) ?? 0;
    const end = asTime(field(compaction, "endTimestamp")) ?? 0;
    this.drop("compaction", ({ time }) => time >= start && time <= end);
    const summary = piecesOf(asObject(field(compaction, "compactedContent")));
    // Dated by its range's start, so that only a summary of all that range replaces it.
    this.keep(
      { ...event, author: "user", timestamp: start },
      summary.map((piece) => ({ ...piece, kind: "summary", callId: undefined })),
    );
  }

  private drop(reason: ContextEvent, leaves: (item: Item, position: number) => boolean): void {
    this.walks.spend(this.kept.length);
    for (const item of this.kept.filter(leaves)) {
      item.hasLeft = true;
      for (const [builder, block] of item.copies) {
        builder.end(block);
        builder.note(reason);
      }
    }
    this.kept = this.kept.filter(({ hasLeft }) => !hasLeft);
  }
}

function piecesOf(content: JsonObject): Piece[] {
  return (gemini.readMessage(content)?.pieces ?? []).filter(({ label = "" }) => !FRAMEWORK_CALL.test(label));
}

function addTurn(builder: ThreadBuilder, event: JsonObject, usage: Usage): void {
  const last = builder.turns.at(-1);
  // A streamed reply is saved as its text and then its calls, each with the call's usage.
  if (last && usage.input && last.usage.input === usage.input && builder.draft().blocks.at(-1)?.isReply) {
    last.usage = usage;
    return;
  }
  builder.addTurn({
    model: asString(field(event, "modelVersion")) ?? null,
    usage,
    outputWasCut: field(event, "finishReason") === "MAX_TOKENS",
    startedAt: asTime(event.timestamp),
  });
}
