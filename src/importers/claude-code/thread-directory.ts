import type { DraftThread } from "../../model/draft";
import { previewOf, type Piece } from "../../model/piece";
import type { SideFile } from "../format";
import { asObject, asString, asText, parseJson, type JsonObject } from "../json";
import { piecesOf } from "./records";
import { SessionThread } from "./session-thread";

const MAIN = "main";

interface Launch {
  parentId: string;
  title: string | null;
  order: number;
}

/** Says which thread a record belongs to. Every version of Claude Code marks subagents differently. */
export class ThreadDirectory {
  private readonly main = new SessionThread(MAIN);
  private readonly subagents = new Map<string, SessionThread>();
  /** Subagents as their parent echoes them. One counts only if its own records are missing. */
  private readonly echoes = new Map<string, SessionThread>();
  /** The threads of inline records, by uuid. Nothing but the chain tells these subagents apart. */
  private readonly inline = new Map<string, SessionThread>();
  /** The calls that start subagents, by call id and by the start of their prompt. */
  private readonly launches = new Map<string, Launch>();
  private readonly order = new Map<string, number>();

  threadOf(record: JsonObject, sideFile: SideFile | null): SessionThread {
    const callId = asString(record.parent_tool_use_id);
    if (callId) return this.subagents.get(callId) ?? this.start(this.subagents, callId, callId);
    if (record.isSidechain !== true && !sideFile) return this.main;

    const agentId = asString(record.agentId) ?? sideFile?.id;
    const key = agentId ?? asText(record.uuid);
    let thread =
      this.subagents.get(key) ?? this.inline.get(asText(record.parentUuid ?? record.logicalParentUuid));
    if (!thread) {
      const prompt = piecesOf(record).find(({ kind }) => kind === "user");
      thread = this.start(this.subagents, key, previewOf(prompt?.text ?? ""));
      thread.builder.title = sideFile?.title ?? thread.builder.title;
    }
    if (agentId === undefined) this.inline.set(key, thread);
    return thread;
  }

  /** The thread of the record that this `progress` record echoes. */
  echoThreadOf(progress: JsonObject): SessionThread {
    const callId = asText(progress.parentToolUseID);
    const key = asString(asObject(progress.data).agentId) ?? callId;
    return this.echoes.get(key) ?? this.start(this.echoes, key, callId);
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

  private start(threads: Map<string, SessionThread>, key: string, launchKey: string): SessionThread {
    const thread = new SessionThread(`agent-${key}`);
    const launch = this.launches.get(launchKey);
    if (launch) {
      thread.builder.parentId = launch.parentId;
      thread.builder.title = launch.title;
      this.order.set(thread.builder.id, launch.order);
    }
    threads.set(key, thread);
    return thread;
  }
}
