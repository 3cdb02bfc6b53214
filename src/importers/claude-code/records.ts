// What one record of a Claude Code log or of its stream-json output puts into the context.
import type { Piece } from "../../model/piece";
import { readAnthropicMessage, readAnthropicReply } from "../dialects/anthropic";
import type { Reply } from "../dialects/dialect";
import type { RunFacts } from "../format";
import { asObject, asString, asText, isObject, type JsonObject } from "../json";

/** Some versions repeat a subagent's records inside `progress` records of the thread that started it. */
export function echoedRecord(record: JsonObject): JsonObject | undefined {
  const data = asObject(record.data);
  return record.type === "progress" && data.type === "agent_progress" && isObject(data.message)
    ? data.message
    : undefined;
}

export function readAssistant(record: JsonObject): Reply {
  return readAnthropicReply(asObject(record.message));
}

export function piecesOf(record: JsonObject): Piece[] {
  switch (record.type) {
    case "assistant":
      return readAssistant(record).pieces;
    case "user":
      return userPieces(record);
    case "attachment":
      return attachmentPieces(asObject(record.attachment));
    default:
      return [];
  }
}

/** Slash commands, and what an editor says about its open files. */
const NO_TITLE = /^\s*<(command-|local-command-|ide_)/;

export function runFacts(record: JsonObject): RunFacts {
  const pieces = record.type === "user" ? userPieces(record) : [];
  const sessionId = asString(record.sessionId);
  return {
    title: pieces.find(({ kind, text }) => kind === "user" && !NO_TITLE.test(text))?.text,
    cwd: asString(record.cwd),
    ...(record.isSidechain === true && "agentId" in record ? { parentId: sessionId } : { id: sessionId }),
  };
}

const COMMAND_OUTPUT = /^<(local-command-std(out|err)|task-notification)>/;

/** `toolUseResult` is a copy for display, so only `message.content` is read. */
function userPieces(record: JsonObject): Piece[] {
  const { pieces } = readAnthropicMessage({ role: "user", content: asObject(record.message).content });
  return pieces.flatMap((piece): Piece[] => {
    if (piece.kind !== "user") return [piece, ...(piece.loadsTools ?? []).map(loadedDefinition)];
    if (record.isCompactSummary === true) return [{ ...piece, kind: "summary" }];
    const fromHarness =
      record.isMeta === true || record.isSynthetic === true || COMMAND_OUTPUT.test(piece.text);
    return [fromHarness ? { ...piece, kind: "injected" } : piece];
  });
}

/** A `tool_reference` is a bare name, and brings a whole definition that the log leaves out. */
function loadedDefinition(tool: string): Piece {
  return { kind: "tools", label: tool, text: "", visibility: "hidden" };
}

/** Attachments that describe what the harness did, and are not sent. */
const UNSENT_ATTACHMENTS = [
  "hook_system_message",
  "command_permissions",
  "hook_cancelled",
  "edited_image_file",
];
/** A hook's output reaches the model only for these events. */
const SPEAKING_HOOKS = ["SessionStart", "UserPromptSubmit"];

/** An attachment is logged as data. The text that was sent is built from it, so this is only close. */
function attachmentPieces(attachment: JsonObject): Piece[] {
  const label = asText(attachment.type);
  if (UNSENT_ATTACHMENTS.includes(label)) return [];
  if (
    label === "hook_success" &&
    !(attachment.content && SPEAKING_HOOKS.includes(asText(attachment.hookEvent)))
  ) {
    return [];
  }
  const { content, prompt, addedLines, addedBlocks, snippet } = attachment;
  const text = stringsIn(content ?? prompt ?? addedLines ?? addedBlocks ?? snippet).join("\n");
  return [{ kind: "injected", label, text, visibility: "partial" }];
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (Array.isArray(value)) return value.flatMap(stringsIn);
  return Object.entries(asObject(value)).flatMap(([key, inner]) =>
    ["type", "data", "base64"].includes(key) ? [] : stringsIn(inner),
  );
}
