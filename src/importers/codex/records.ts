// What one record of a Codex log puts into the context, and what it says about the run.
import type { Piece } from "../../model/piece";
import { markAsCut } from "../builder/cut-markers";
import { readContent, unknownContent } from "../dialects/content";
import type { Message } from "../dialects/dialect";
import { readMessage, readRequest } from "../dialects/read";
import type { RunFacts } from "../format";
import { asArray, asIndex, asObject, asObjects, asString, asText, type JsonObject } from "../json";
import { cutOutput } from "./sent-output";

const BARE_ITEM = /^(message|reasoning|\w+_call(_output)?)$/;
const EARLY_HEADER = new Set(["id", "timestamp", "instructions", "git", "cwd"]);
/** A snapshot of the working tree that is kept for undo, and settings that hold no text. */
const UNSENT_ITEMS = ["ghost_snapshot", "configuration_update", "compaction_trigger"];

/** The earliest logs have a bare header and bare items. */
export function inEnvelope(record: JsonObject): JsonObject {
  if ("payload" in record) return record;
  if (BARE_ITEM.test(asText(record.type))) return { type: "response_item", payload: record };
  const isHeader =
    ["id", "timestamp", "instructions"].every((key) => key in record) &&
    Object.keys(record).every((key) => EARLY_HEADER.has(key));
  return isHeader ? { type: "session_meta", payload: record, isEarly: true } : record;
}

export function piecesOf(record: JsonObject): Piece[] {
  const payload = asObject(record.payload);
  switch (record.type) {
    case "session_meta": {
      // Later versions repeat `instructions` as an item.
      const system = record.isEarly ? payload.instructions : asObject(payload.base_instructions).text;
      return readRequest({ system, tools: dynamicTools(payload) }).setup;
    }
    case "response_item":
      return readItem(payload, record.metadata).pieces;
    case "inter_agent_communication":
      return [agentMessage(payload)];
    case "compacted":
      return compactedPieces(payload);
    default:
      return [];
  }
}

function dynamicTools({ dynamic_tools }: JsonObject): JsonObject[] {
  const inApiForm = ({ deferLoading, ...tool }: JsonObject): JsonObject => ({
    defer_loading: deferLoading,
    ...tool,
    ...(tool.type === "namespace" && { tools: asObjects(tool.tools).map(inApiForm) }),
  });
  return asObjects(dynamic_tools).map(inApiForm);
}

/** `outputLimit` is in tokens, and holds unless the item's `metadata` has its own. */
export function readItem(item: JsonObject, metadata?: unknown, outputLimit?: number): Message {
  const type = asText(item.type);
  if (UNSENT_ITEMS.includes(type)) return { fromModel: false, pieces: [] };
  if (type === "agent_message") return { fromModel: false, pieces: [agentMessage(item)] };
  if (item.role && item.role !== "assistant" && type !== "additional_tools")
    return { fromModel: false, pieces: inputPieces(item) };
  const isSummary =
    type === "compaction_summary" || (type === "context_compaction" && item.encrypted_content);
  if (type === "context_compaction" && !isSummary) return { fromModel: false, pieces: [] };

  const limit = asIndex(asObject(metadata).fallback_token_limit_override) ?? outputLimit;
  const cut = type.endsWith("_call_output") && limit ? cutOutput(item.output, limit) : undefined;
  const sent = cut ? { ...item, output: cut.output } : item;
  const message = readMessage(isSummary ? { ...item, type: "compaction" } : sent);
  if (!message) return { fromModel: false, pieces: [{ kind: "injected", ...unknownContent(item) }] };
  const [result] = message.pieces;
  if (cut && result) markAsCut(result, cut.size);
  return message;
}

/** Newer logs say of each part of a message what it is, such as `user.text` or `permissions.instructions`. */
function inputPieces(item: JsonObject): Piece[] {
  const kinds = asArray(asObject(item.internal_chat_message_metadata_passthrough).content_item_kinds);
  return [item.content].flat().flatMap((part, position) => {
    const name = asText(kinds[position]);
    const isHarness = !/^(user\b|unknown$|$)/.test(name);
    return (readMessage({ role: item.role, content: [part] })?.pieces ?? []).map((piece): Piece => {
      if (piece.kind !== "system" && !(isHarness && piece.kind === "user")) return piece;
      return { ...piece, kind: "injected", label: piece.label ?? (isHarness ? name : "") };
    });
  });
}

/** What one agent of a run sends to another. Most of it may be encrypted. */
function agentMessage({ author, content, encrypted_content }: JsonObject): Piece {
  const label = `message from ${asText(author) || "an agent"}`;
  return {
    kind: "injected",
    label,
    ...readContent(content),
    ...(!!encrypted_content && { visibility: "partial" }),
  };
}

/** `message` is the summary, unless that is encrypted. A new history repeats it as a user message. */
function compactedPieces(compacted: JsonObject): Piece[] {
  const summary = asText(compacted.message);
  if (!Array.isArray(compacted.replacement_history)) return [{ kind: "summary", text: summary }];
  const metadata = asArray(compacted.replacement_history_metadata);
  return compacted.replacement_history
    .flatMap((item, position) => readItem(asObject(item), metadata[position]).pieces)
    .map((piece) => (summary && piece.text.includes(summary) ? { ...piece, kind: "summary" } : piece));
}

export function parentIdOf({ parent_thread_id, source }: JsonObject): string | undefined {
  const spawn = asObject(asObject(asObject(source).subagent).thread_spawn);
  return asString(parent_thread_id ?? spawn.parent_thread_id);
}

/** The editor extension puts the open files before this line. */
const REQUEST_HEADING = "## My request for Codex:";

export function runFacts(record: JsonObject): RunFacts {
  const payload = asObject(record.payload);
  if (record.type !== "session_meta") {
    const prompt = payload.role === "user" ? piecesOf(record).find(({ kind }) => kind === "user") : undefined;
    return { title: prompt?.text.split(REQUEST_HEADING).at(-1) };
  }
  return {
    id: asString(payload.id),
    parentId: parentIdOf(payload),
    cwd: asString(payload.cwd),
    // A forked subagent's first prompt is its parent's.
    title: [payload.agent_nickname, payload.agent_role].flatMap((name) => asString(name) ?? []).join(", "),
  };
}
