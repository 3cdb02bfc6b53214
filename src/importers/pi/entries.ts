// What one entry of a pi session puts into the context.
import type { Usage } from "../../model/draft";
import type { Piece } from "../../model/piece";
import type { TurnReport } from "../builder/thread-builder";
import {
  blocksOf,
  callPiece,
  contentPieces,
  readBlock,
  readContent,
  thinkingPiece,
  unknownContent,
} from "../dialects/content";
import type { RunFacts } from "../format";
import { asCount, asStatedCost, asTime } from "../figures";
import { asObject, asString, asText, type JsonObject } from "../json";
import { systemMessageOf, systemParts } from "./system-message";

/** `pi --mode json` prints each message as a `message_end` event. */
export function holdsMessage({ type }: JsonObject): boolean {
  return type === "message" || type === "message_end";
}

export function piecesOf(entry: JsonObject): Piece[] {
  const setup = systemParts(systemMessageOf(entry) ?? {}).flatMap(([, pieces]) => pieces);
  return setup.concat(historyPieces(entry));
}

export function historyPieces(entry: JsonObject): Piece[] {
  if (holdsMessage(entry)) return messagePieces(asObject(entry.message));
  switch (entry.type) {
    case "compaction":
      return messagePieces({ ...entry, role: "compactionSummary" });
    case "branch_summary":
      return messagePieces({ ...entry, role: "branchSummary" });
    case "custom_message":
      return messagePieces({ ...entry, role: "custom" });
    case "context_edit":
      // It takes the kind of the message that it replaces.
      return entry.replacement
        ? [{ kind: "injected", ...readContent(asObject(entry.replacement).content) }]
        : [];
    default:
      return [];
  }
}

function messagePieces(message: JsonObject): Piece[] {
  switch (message.role) {
    case undefined:
    case "system":
      return [];
    case "user":
      return blocksOf(message.content).flatMap((block) => contentPieces("user", readBlock(block)));
    case "assistant":
      return isNotice(message) ? [] : blocksOf(message.content).flatMap(replyPieces);
    case "toolResult": {
      const link = { callId: asText(message.toolCallId), label: asText(message.toolName) };
      return [
        { kind: "toolResults", ...link, isError: message.isError === true, ...readContent(message.content) },
      ];
    }
    case "bashExecution": {
      const text = `${asText(message.command)}\n${asText(message.output)}`;
      return message.excludeFromContext === true ? [] : [{ kind: "injected", label: "shell command", text }];
    }
    case "custom":
    case "hookMessage":
      return [
        {
          kind: "injected",
          label: asText(message.customType) || "extension",
          ...readContent(message.content),
        },
      ];
    case "compactionSummary":
    case "branchSummary":
      return contentPieces("summary", { text: asText(message.summary) });
    default: {
      const label = asText(message.role);
      return [{ kind: "injected", label, ...unknownContent(message), unknownTypes: [label] }];
    }
  }
}

function replyPieces(block: JsonObject): Piece[] {
  if (block.type === "thinking") return [thinkingPiece(block.redacted ? "" : asText(block.thinking))];
  if (block.type === "toolCall") return [callPiece(block.id, block.name, block.arguments)];
  return contentPieces("assistant", readBlock(block));
}

/** OpenClaw logs what it delivers or says itself as a reply. No model wrote that, and none is sent it. */
export function isNotice({ provider, model, usage }: JsonObject): boolean {
  const isOwn =
    ["openclaw", "moltbot", "clawdbot"].includes(asText(provider)) ||
    ["delivery-mirror", "gateway-injected"].includes(asText(model));
  return isOwn && readUsage(usage).input === null;
}

export function readUsage(value: unknown): Usage {
  const usage = asObject(value);
  const [cacheRead, cacheWrite] = [asCount(usage.cacheRead), asCount(usage.cacheWrite)];
  return {
    input: (asCount(usage.input) ?? 0) + (cacheRead ?? 0) + (cacheWrite ?? 0) || null,
    output: asCount(usage.output),
    thinking: asCount(usage.reasoning),
    cacheRead,
    cacheWrite,
    cacheWriteHour: asCount(usage.cacheWrite1h),
    statedCost: asStatedCost(asObject(usage.cost).total),
  };
}

export function hasFailed({ stopReason }: JsonObject): boolean {
  return stopReason === "aborted" || stopReason === "error";
}

/** Null for a response that failed before the provider counted anything. */
export function readCall(entry: JsonObject): TurnReport | null {
  const message = asObject(entry.message);
  const usage = readUsage(message.usage);
  if (usage.input === null && hasFailed(message)) return null;
  return {
    model: asString(message.responseModel ?? message.model) ?? null,
    usage,
    outputIsFinal: !hasFailed(message),
    outputWasCut: message.stopReason === "length",
    // The message is stamped when its request is made, and the entry when the reply is saved.
    startedAt: asTime(message.timestamp),
    endedAt: asTime(entry.timestamp),
  };
}

export function runFacts(entry: JsonObject): RunFacts {
  if (entry.type === "session") return { cwd: asString(entry.cwd), id: asString(entry.id) };
  return { title: piecesOf(entry).find(({ kind, text }) => kind === "user" && text)?.text };
}
