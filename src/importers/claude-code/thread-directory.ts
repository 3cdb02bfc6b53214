import type { DraftThread } from "../../model/draft";
import { previewOf, type Piece } from "../../model/piece";
import type { Reply } from "../dialects/dialect";
import type { SideFile } from "../format";
import { asObject, asString, asText, parseJson, type JsonObject } from "../json";
import { piecesOf } from "./records";
import { SessionThread } from "./session-thread";

const MAIN = "main";
/** A provider's ids are longer than this. A gateway may number its responses anew for each thread. */
const UNIQUE_ID_LENGTH = 16;
/** Each fork copies its parent's window. Past this many blocks in one run, what it inherits is left unlogged. */
const MAX_INHERITED_BLOCKS = 200_000;

interface Response {
  thread: SessionThread;
  input: number | null;
  uuid: string | undefined;
  time: number | null;
}

interface Launch {
  parentId: string;
  title: string | null;
  order: number;
}

/** Says which thread a record belongs to. Every version of Claude Code marks subagents differently. */
export class ThreadDirectory {
  readonly main = new SessionThread(MAIN);
  private readonly subagents = new Map<string, SessionThread>();
  /** Subagents as their parent echoes them. One counts only if its own records are missing. */
  private readonly echoes = new Map<string, SessionThread>();
  /** The threads of inline records, by uuid. Nothing but the chain tells these subagents apart. */
  private readonly inline = new Map<string, SessionThread>();
  /** The calls that start subagents, by call id and by the start of their prompt. */
  private readonly launches = new Map<string, Launch>();
  private readonly order = new Map<string, number>();
  /** The first record of each response, by its id. */
  private readonly responses = new Map<string, Response>();
  private readonly echoThreads = new Set<SessionThread>();
  /** From side files. */
  private readonly ownTitles = new Map<SessionThread, string>();
  private inheritedBlocks = 0;

  threadOf(record: JsonObject, sideFile: SideFile | null): SessionThread {
    const callId = asString(record.parent_tool_use_id);
    if (callId) return this.subagents.get(callId) ?? this.start(this.subagents, callId, callId);
    if (record.isSidechain !== true && record.type !== "fork-context-ref" && !sideFile) {
      // A record that is not in the chain names only its agent.
      const owner = "isSidechain" in record ? undefined : this.subagents.get(asText(record.agentId));
      return owner ?? this.main;
    }

    const agentId = asString(record.agentId) ?? sideFile?.id;
    const key = agentId ?? asText(record.uuid);
    let thread =
      this.subagents.get(key) ?? this.inline.get(asText(record.parentUuid ?? record.logicalParentUuid));
    if (!thread) {
      const prompt = piecesOf(record).find(({ kind }) => kind === "user");
      thread = this.start(this.subagents, key, prompt && previewOf(prompt.text), sideFile?.title);
    }
    if (agentId === undefined) this.inline.set(key, thread);
    return thread;
  }

  /** The thread of the record that this `progress` record echoes. */
  echoThreadOf(progress: JsonObject): SessionThread {
    const callId = asText(progress.parentToolUseID);
    const key = asString(asObject(progress.data).agentId) ?? callId;
    const thread = this.echoes.get(key) ?? this.start(this.echoes, key, callId);
    this.echoThreads.add(thread);
    return thread;
  }

  /** A fork's file may only point to the record of its parent that it goes on from. */
  fork(thread: SessionThread, uuid: string, parentAgentId: string | undefined): void {
    const parent = this.subagents.get(parentAgentId ?? "") ?? this.main;
    const point = parent.chain.points.get(uuid);
    if (thread.chain.head.depth > 0) return;
    thread.awaitsTask = true;
    if (point && this.inheritedBlocks < MAX_INHERITED_BLOCKS)
      this.inheritedBlocks += thread.inherit(parent, point);
  }

  /** Whether a fork repeats this response from its parent. If so, and it starts subagents, it started the fork. */
  isInherited(thread: SessionThread, record: JsonObject, reply: Reply): boolean {
    if (this.echoThreads.has(thread)) return false;
    const response = { thread, input: reply.usage.input, uuid: thread.chain.uuid, time: thread.now };
    const first = reply.id ? this.responses.get(reply.id) : undefined;
    if (reply.id && !first) this.responses.set(reply.id, response);
    if (thread.builder.turns.length > 0) return false;

    const { forkedFrom, sessionId, requestSessionId = sessionId } = record;
    const isMarked = thread.awaitsTask || Boolean(forkedFrom) || requestSessionId !== sessionId;
    const isKnown = reply.id && first && (thread.hasReply(reply.id) || isCopy(reply.id, response, first));
    if (!isMarked && !isKnown) return false;
    if (thread !== this.main) for (const { callId } of reply.pieces) this.link(thread, callId);
    return true;
  }

  noteLaunches(parent: SessionThread, reply: Piece[]): void {
    for (const { label, callId, text } of reply) {
      if (!callId || (label !== "Task" && label !== "Agent")) continue;
      const { description, prompt } = asObject(parseJson(text));
      const title = previewOf(asText(description)) || null;
      const launch = { parentId: parent.builder.id, title, order: this.launches.size };
      this.launches.set(callId, launch).set(previewOf(asText(prompt)), launch);
    }
  }

  drafts(): DraftThread[] {
    const position = ({ id }: DraftThread): number => this.order.get(id) ?? this.launches.size;
    const subagents = [...new Map([...this.echoes, ...this.subagents]).values()]
      .map(({ builder }) => builder.draft())
      .sort((a, b) => position(a) - position(b));
    const own = this.main.builder.draft();
    // A subagent's file that is opened alone has no other main thread.
    const [main = own, ...others] = [own, ...subagents].filter(
      ({ turns, blocks }) => turns.length + blocks.length > 0,
    );
    return [
      { ...main, parentId: null },
      ...others.map((draft) => ({ ...draft, parentId: draft.parentId ?? main.id })),
    ];
  }

  private start(
    threads: Map<string, SessionThread>,
    key: string,
    launchKey: string | undefined,
    title?: string | null,
  ): SessionThread {
    const thread = new SessionThread(`agent-${key}`);
    if (title) this.ownTitles.set(thread, (thread.builder.title = title));
    this.link(thread, launchKey);
    threads.set(key, thread);
    return thread;
  }

  private link(thread: SessionThread, launchKey: string | undefined): void {
    const launch = launchKey === undefined ? undefined : this.launches.get(launchKey);
    if (!launch || launch.parentId === thread.builder.id) return;
    thread.builder.parentId = launch.parentId;
    thread.builder.title = this.ownTitles.get(thread) ?? launch.title;
    this.order.set(thread.builder.id, launch.order);
  }
}

function isCopy(id: string, copy: Response, first: Response): boolean {
  if (copy.thread === first.thread || copy.input !== first.input) return false;
  const isSame = (key: "uuid" | "time"): boolean => Boolean(copy[key]) && copy[key] === first[key];
  return id.length > UNIQUE_ID_LENGTH || isSame("uuid") || isSame("time");
}
