// A task's history has no usage in most versions. The files beside it have that, the truncations and the model.
import { basename, join } from "node:path";
import type { Usage } from "../../model/draft";
import { blocksOf } from "../dialects/content";
import type { SideFile } from "../format";
import { asCount, asStatedCost, asTime } from "../figures";
import { asArray, asIndex, asObject, asObjects, asString, asText, parseJson } from "../json";
import type { JsonObject } from "../json";
import type { OwnFolder } from "../own-folder";

const HISTORY = "api_conversation_history";
const DISPLAY = "ui_messages.json";
const METADATA = "task_metadata.json";
/** A session's history stays whole. What its latest compaction sends in place of the start is in this file. */
export const COMPACTION = "compaction";
/** The task is the panel's first message. */
const TASK_BYTES = 16 * 1024 * 1024;

export async function findSideFiles(path: string, first: JsonObject, folder: OwnFolder): Promise<SideFile[]> {
  if (first.role !== "user") {
    const compaction = path.replace(/\.messages\.json$/, ".compaction.json");
    const isThere = compaction !== path && (await folder.holds(compaction));
    return isThere ? [{ id: COMPACTION, path: compaction, title: null }] : [];
  }
  const files = [DISPLAY, METADATA].map((id) => ({ id, path: join(folder.path, id), title: null }));
  const belong = basename(path).startsWith(`${HISTORY}.`) || (await showsTask(folder, first));
  const held: SideFile[] = [];
  for (const file of belong ? files : []) if (await folder.holds(file.path)) held.push(file);
  return held;
}

/** A history under another name may lie beside the files of some other task. */
async function showsTask(folder: OwnFolder, first: JsonObject): Promise<boolean> {
  const task = /^<task>([^]*)<\/task>/.exec(asText(blocksOf(first.content)[0]?.text))?.[1];
  if (!task) return false;
  const display = await folder.startOf(join(folder.path, DISPLAY), TASK_BYTES);
  return display.includes(JSON.stringify(task.trim()));
}

export function explainSideFile({ ts, type, ...rest }: JsonObject): string | undefined {
  return typeof ts === "number" && (type === "say" || type === "ask") && type in rest
    ? `what Cline shows in its panel, not what it sends. Open ${HISTORY}.json in the same folder; the usage is then read from this file.`
    : undefined;
}

export interface Request {
  usage: Usage | null;
  model: string | undefined;
  startedAt: number | null;
  wasCancelled: boolean;
  /** The first and last message of the history that the prompt left out. */
  deleted: Array<number | null>;
}

/** Panel messages that can come between the start of a request and the truncation that is made for it. */
const BEFORE_REPLY = /^(api_req_|checkpoint_|error|info|hook|task_progress)/;

export class RequestLog {
  private readonly inOrder: Request[] = [];
  /** By the index of the history's last message when the request began. */
  private readonly byIndex = new Map<unknown, Request>();
  private awaitingReply: Request | undefined;
  private models: Array<{ since: number; id: string | undefined }> = [];

  read(record: JsonObject, { id }: SideFile): void {
    if (id === METADATA) {
      this.models = asObjects(record.model_usage).map(({ ts, model_id: model }) => ({
        since: asTime(ts) ?? 0,
        id: asString(model),
      }));
    } else if (record.say === "api_req_started") {
      const request = (this.awaitingReply = readRequest(record));
      this.inOrder.push(request);
      if ("conversationHistoryIndex" in record) this.byIndex.set(record.conversationHistoryIndex, request);
    } else if (this.awaitingReply && !BEFORE_REPLY.test(asText(record.say ?? record.ask))) {
      this.awaitingReply.deleted = deletedRange(record);
      this.awaitingReply = undefined;
    }
  }

  /** The request of each reply, given the replies' indexes in the history. */
  requestsOf(replies: number[]): Array<Request | undefined> {
    let current = 0;
    return this.match(replies).map((request) => {
      while ((this.models[current + 1]?.since ?? Infinity) <= (request?.startedAt ?? 0)) current++;
      return request && { ...request, model: request.model ?? this.models[current]?.id };
    });
  }

  private match(replies: number[]): Array<Request | undefined> {
    // A request is logged before its prompt joins the history.
    if (this.byIndex.size > 0) return replies.map((index) => this.byIndex.get(index - 2));
    // Early versions have no index, so order is all there is. The last request may still be running.
    const fits = ({ length }: Request[]): boolean => [0, 1].includes(length - replies.length);
    return [this.inOrder.filter(({ usage }) => usage), this.inOrder].find(fits) ?? [];
  }
}

function deletedRange(record: JsonObject): Array<number | null> {
  return asArray(record.conversationHistoryDeletedRange).map(asIndex);
}

function readRequest(record: JsonObject): Request {
  const info = asObject(parseJson(asText(record.text)));
  const [cacheRead, cacheWrite] = [asCount(info.cacheReads), asCount(info.cacheWrites)];
  const [tokensIn, cached] = [asCount(info.tokensIn) ?? 0, (cacheRead ?? 0) + (cacheWrite ?? 0)];
  // Roo Code, a fork that writes the same files, names a protocol and counts the cached part in `tokensIn`.
  const input = "apiProtocol" in info && tokensIn >= cached ? tokensIn : tokensIn + cached;
  const [output, statedCost] = [asCount(info.tokensOut), asStatedCost(info.cost)];
  return {
    usage: input ? { input, output, thinking: null, cacheRead, cacheWrite, statedCost } : null,
    model: asString(asObject(record.modelInfo).modelId),
    startedAt: asTime(record.ts),
    wasCancelled: "cancelReason" in info,
    deleted: deletedRange(record),
  };
}
