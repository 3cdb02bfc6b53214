// What one record of a Claude Code log or of its stream-json output puts into the context.
import type { Piece } from "../../model/piece";
import { readAnthropicMessage, readAnthropicReply } from "../dialects/anthropic";
import type { Reply } from "../dialects/dialect";
import { openingTag } from "../dialects/injected";
import type { RunFacts } from "../format";
import { asObject, asObjects, asString, asText, isObject, type JsonObject } from "../json";
import { attachmentPieces } from "./attachments";
import { setupParts } from "./setup-parts";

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
    case "api-request-shape": {
      const parts = setupParts(record);
      return parts.length > 0 ? parts.flatMap(([, pieces]) => pieces) : attachmentPieces(record);
    }
    case "content-replacement":
      return asObjects(record.replacements)
        .filter(({ replacement }) => typeof replacement === "string")
        .map(({ toolUseId, replacement }) => ({
          kind: "toolResults",
          callId: asText(toolUseId),
          text: asText(replacement),
        }));
    default:
      return [];
  }
}

/** Slash commands, and what an editor says about its open files. */
const NO_TITLE = /^\s*<(command-|local-command-|ide_)/;

export function runFacts(record: JsonObject): RunFacts {
  const typed = (record.type === "user" ? userPieces(record) : []).filter(({ kind }) => kind === "user");
  const opening = typed[0]?.text ?? "";
  const command = slashCommand(opening);
  // One that only sets the program up, such as /model, is logged with its name first.
  const isPrompt = openingTag(opening) === "command-message";
  const sessionId = asString(record.sessionId);
  return {
    title: typed.find(({ text }) => !NO_TITLE.test(text))?.text ?? (isPrompt ? command : undefined),
    lesserTitle: command === "/clear" ? undefined : command,
    cwd: asString(record.cwd),
    ...(record.isSidechain === true && "agentId" in record ? { parentId: sessionId } : { id: sessionId }),
  };
}

/** As it was typed. */
function slashCommand(text: string): string | undefined {
  const [name, args = ""] = [/<command-name>\/?([^<]+)/, /<command-args>([^<]*)/].map(
    (tag) => tag.exec(text)?.[1],
  );
  return name && `/${name} ${args}`.trim();
}

/** `toolUseResult` is a copy for display, so only `message.content` is read. */
function userPieces(record: JsonObject): Piece[] {
  const { pieces } = readAnthropicMessage({ role: "user", content: asObject(record.message).content });
  return pieces.flatMap((piece): Piece[] => {
    if (piece.loadsTools?.length) return [piece, ...piece.loadsTools.map(loadedDefinition)];
    if (piece.kind !== "user") return [piece];
    if (record.isCompactSummary === true) return [{ ...piece, kind: "summary" }];
    const fromHarness = record.isMeta === true || record.isSynthetic === true;
    return [fromHarness ? { ...piece, kind: "injected", label: harnessLabel(piece) } : piece];
  });
}

/** Such a message is mostly the text of a slash command, or a file that a tool opened. */
function harnessLabel({ text, media }: Piece): string {
  return media?.[0]?.type ?? openingTag(text) ?? (text.startsWith("Caveat:") ? "local-command-caveat" : "");
}

/** A `tool_reference` is a bare name, and brings a whole definition, which only newer logs hold. */
function loadedDefinition(tool: string): Piece {
  return { kind: "tools", label: tool, text: "", visibility: "hidden" };
}
