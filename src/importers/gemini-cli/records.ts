// What the records of a Gemini CLI session hold.
import type { Usage } from "../../model/draft";
import type { Piece } from "../../model/piece";
import { callPiece, joinContents, thinkingPiece } from "../dialects/content";
import { gemini } from "../dialects/gemini";
import type { RunFacts } from "../format";
import { asCount } from "../figures";
import { asObject, asObjects, asString, asText, isObject, type JsonObject } from "../json";

/** How the parts that the CLI adds to a user's message begin. */
const ADDED_TEXTS: Array<[RegExp, Pick<Piece, "kind" | "label">]> = [
  [/^\s*<state_snapshot>/, { kind: "summary" }],
  [/^\s*This is the Gemini CLI\./, { kind: "injected", label: "environment" }],
  [/^Here is (the|a summary of changes in the) user's editor/, { kind: "injected", label: "editor state" }],
  [/^System: /, { kind: "injected", label: "reminder" }],
];
const FILES_START = /^\s*--- Content from referenced files ---/;
const FILES_END = /^\s*--- End of content ---/;

/** The messages that a record gives whole, or in a `$patch` the changed fields of. */
export function messagesOf(record: JsonObject): JsonObject[] {
  if (isObject(record.$patch)) return [record.$patch, ...asObjects(record.$patch.updates)];
  if ("type" in record) return [record];
  return asObjects(asObject(record.$set ?? record).messages);
}

/** Notices for the user have none. Of a patch, which has no type, only the results are read. */
export function piecesOf(message: JsonObject): Piece[] {
  const { type, content } = message;
  const calls = asObjects(message.toolCalls);
  if (type === "user") return userPieces(content);
  if (type === undefined) return [...userPieces(content).filter(isResult), ...calls.flatMap(resultOf)];
  if (type !== "gemini") return [];

  const ids = new Set(calls.map(({ id }) => asText(id)));
  const said = readParts("model", content).filter(({ callId }) => callId === undefined || !ids.has(callId));
  return [
    ...(said.some(({ kind }) => kind === "thinking") ? [] : thoughtsOf(message)),
    ...said,
    ...calls.map(({ id, name, args }) => callPiece(id, name, args)),
    ...calls.flatMap(resultOf),
  ];
}

export const isResult = ({ kind }: Piece): boolean => kind === "toolResults";

function readParts(role: string, content: unknown): Piece[] {
  return gemini.readMessage({ role, parts: [content ?? []].flat() })?.pieces ?? [];
}

function userPieces(content: unknown): Piece[] {
  let isInFiles = false;
  return withWholeResults(readParts("user", content)).map((piece) => {
    if (piece.kind !== "user") return piece;
    const isFile = isInFiles || FILES_START.test(piece.text);
    isInFiles = isFile && !FILES_END.test(piece.text);
    if (isFile) return { ...piece, kind: "injected", label: "referenced files" };
    return { ...piece, ...ADDED_TEXTS.find(([start]) => start.test(piece.text))?.[1] };
  });
}

function thoughtsOf({ thoughts, tokens }: JsonObject): Piece[] {
  const text = asObjects(thoughts)
    .map(({ subject, description }) => `${asText(subject)}\n${asText(description)}`.trim())
    .join("\n\n");
  return text || asCount(asObject(tokens).thoughts) ? [thinkingPiece(text)] : [];
}

/** The parts that follow a response, such as an image that the tool read, are of that result. */
function withWholeResults(parts: Piece[]): Piece[] {
  const groups: Array<[Piece, ...Piece[]]> = [];
  for (const part of parts) {
    const open = groups.at(-1);
    if (open && isResult(open[0]) && !isResult(part)) open.push(part);
    else groups.push([part]);
  }
  return groups.map((group) => ({ ...group[0], ...joinContents(group) }));
}

/** Some versions put the responses to a message's other calls in `result` too. */
function resultOf({ id, name, result, status }: JsonObject): Piece[] {
  const parts = withWholeResults(readParts("user", result));
  const callId = asText(id);
  const named = parts.find((part) => callId && part.callId === callId);
  const own = named ? [named] : parts;
  if (own.length === 0) return [];
  const isError = status === "error" || own.some((part) => part.isError);
  return [{ kind: "toolResults", callId, label: asText(name), isError, ...joinContents(own) }];
}

export function usageOf(tokens: JsonObject): Usage {
  const [visible, thinking] = [asCount(tokens.output), asCount(tokens.thoughts)];
  return {
    input: asCount(tokens.input),
    output: visible === null ? thinking : visible + (thinking ?? 0),
    thinking,
    cacheRead: asCount(tokens.cached),
    cacheWrite: null,
  };
}

export function runFacts(record: JsonObject): RunFacts {
  const sessionId = asString(record.sessionId);
  // A subagent's file that lies beside its parent's has the parent's id.
  const ids = record.kind === "subagent" ? { parentId: sessionId } : { id: sessionId };
  for (const { type, content, displayContent } of messagesOf(record)) {
    const prompt =
      type === "user" && userPieces(displayContent ?? content).find(({ kind }) => kind === "user");
    if (prompt && prompt.text) return { ...ids, title: prompt.text };
  }
  return ids;
}
