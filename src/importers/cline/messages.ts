// What one of Cline's messages puts into the context. Much of its structure is written as plain text.
import type { Piece } from "../../model/piece";
import { markAsCut } from "../builder/cut-markers";
import { readAnthropicMessage } from "../dialects/anthropic";
import { blocksOf, joinContents, readBlock, readContent } from "../dialects/content";
import { asObject, asString, asText, parseJson, type JsonObject } from "../json";
import { cutTexts, MAX_FILE_LENGTH, MAX_RESULT_LENGTH, wasSentWhole } from "./sent-text";

export const ENVIRONMENT_START = "<environment_details>";

/** The pieces of each of a session's messages, as they were sent. */
export function sessionPieces(messages: JsonObject[]): Piece[][] {
  const laterReplies: Array<JsonObject | undefined> = [];
  for (let at = messages.length - 1; at >= 0; at--)
    laterReplies[at] = messages[at]?.role === "assistant" ? messages[at] : laterReplies[at + 1];
  let lastReply: JsonObject | undefined;
  return messages.map((message, at) => {
    const pieces = messagePieces(message);
    if (message.role === "assistant") lastReply = message;
    const whole = lengthOf(pieces);
    if (message.role === "assistant" || whole <= MAX_RESULT_LENGTH) return pieces;
    const cut = blocksOf(message.content).flatMap((block) => cutPieces(message, block));
    const isWhole = wasSentWhole([lastReply, laterReplies[at]], { cut: lengthOf(cut), whole });
    return isWhole || lengthOf(cut) >= whole ? pieces : cut;
  });
}

function lengthOf(pieces: Piece[]): number {
  return pieces.reduce((sum, { text }) => sum + text.length, 0);
}

function cutPieces(message: JsonObject, block: JsonObject): Piece[] {
  const limit = block.type === "tool_result" ? MAX_RESULT_LENGTH : MAX_FILE_LENGTH;
  const { value, omitted } = cutTexts(block.content, limit);
  const pieces = messagePieces({ ...message, content: [{ ...block, content: value }] });
  const [first] = pieces;
  if (omitted > 0 && first) markAsCut(first, { of: "omitted", amount: omitted, unit: "characters" });
  return pieces;
}

export function messagePieces({ role, content, metadata, modelInfo }: JsonObject): Piece[] {
  const blocks = blocksOf(content);
  if (asObject(metadata).kind === "compaction_summary") return [{ kind: "summary", ...readContent(content) }];
  if (role !== "assistant") return inputPieces(blocks.flatMap(splitEnvironment));
  // Where calls are blocks, XML in the text is only text. A session's replies, which name an `id`, are all such.
  const callsAreBlocks = "id" in asObject(modelInfo) || blocks.some(({ type }) => type === "tool_use");
  return blocks.flatMap((block) =>
    block.type === "text" && !callsAreBlocks ? xmlPieces(textOf(block)) : dialectPieces(role, block),
  );
}

function dialectPieces(role: string, block: JsonObject): Piece[] {
  return readAnthropicMessage({ role, content: [block] }).pieces;
}

function textOf(block: JsonObject | undefined): string {
  return block?.type === "text" ? asText(block.text) : "";
}

/** A tool's tag is followed by a parameter's, or by its own end. */
const CALL_START = /<([a-z]+(?:_[a-z]+)+|condense)>(?=\s*<)/g;

function xmlPieces(text: string): Piece[] {
  const pieces: Piece[] = [];
  let done = 0;
  for (const { 1: tool = "", index } of text.matchAll(CALL_START)) {
    if (index < done) continue;
    const endTag = text.indexOf(`</${tool}>`, index);
    const call = text.slice(index, endTag < 0 ? undefined : endTag + `</${tool}>`.length);
    pieces.push(
      { kind: "assistant", text: text.slice(done, index) },
      { kind: "toolCalls", callId: "", label: labelOf(tool, call), text: call },
    );
    done = index + call.length;
  }
  pieces.push({ kind: "assistant", text: text.slice(done) });
  return pieces.filter((piece) => /\S/.test(piece.text));
}

/** Every MCP tool is called through one tag. Its own name is what a budget or a handler goes by. */
function labelOf(tool: string, call: string): string {
  const server = /<server_name>([^<]+)</.exec(call)?.[1]?.trim();
  const name = /<tool_name>([^<]+)</.exec(call)?.[1]?.trim();
  return tool === "use_mcp_tool" && server && name ? `mcp__${server}__${name}` : tool;
}

function splitEnvironment(block: JsonObject): JsonObject[] {
  const text = textOf(block);
  const start = text.trimEnd().endsWith("</environment_details>") ? text.lastIndexOf(ENVIRONMENT_START) : 0;
  if (start <= 0 || text.startsWith(ENVIRONMENT_START)) return [block];
  return [text.slice(0, start), text.slice(start)].map((part) => ({ type: "text", text: part }));
}

const RESULT_HEADER = /^\[([\w-]+)(?: [^]*?)?\] Result:\s*/;
const INJECTED: Array<[label: string, start: RegExp]> = [
  ["environment_details", /^<environment_details>/],
  ["task resumption", /^\[TASK RESUMPTION\]/],
  ["tool use reminder", /^\[ERROR\] You did not use a tool/],
  ["skipped tool", /^(Skipping tool \[|Tool \[\w+\] was not executed|Tool was interrupted)/],
  ["task_progress", /^#+ (task_progress|todo list)/i],
  ["explicit_instructions", /^<explicit_instructions/],
  ["hook_context", /^<hook_context/],
];

function injectedLabel(block: JsonObject | undefined): string | undefined {
  const text = textOf(block).trimStart();
  return INJECTED.find(([, start]) => start.test(text))?.[0];
}

function inputPieces(blocks: JsonObject[]): Piece[] {
  const pieces: Piece[] = [];
  let done = 0;
  for (const [index, block] of blocks.entries()) {
    if (index < done) continue;
    const header = RESULT_HEADER.exec(textOf(block));
    done = header ? endOfResult(blocks, index, header[0] === textOf(block)) : index + 1;
    if (header) {
      const content = joinContents(blocks.slice(index, done).map(readBlock));
      const isError = reportsFailure(content.text);
      pieces.push({ kind: "toolResults", callId: "", label: header[1], isError, ...content });
    } else for (const piece of blockPieces(block)) pieces.push(piece);
  }
  return pieces;
}

/** A bare header has its payload in the next block. Images follow either form. */
function endOfResult(blocks: JsonObject[], header: number, isBare: boolean): number {
  let end = header + 1;
  const next = blocks[end];
  if (isBare && next?.type === "text" && !RESULT_HEADER.test(textOf(next))) {
    if (!textOf(next).startsWith(ENVIRONMENT_START)) end++;
  }
  while (blocks[end]?.type === "image") end++;
  return end;
}

function blockPieces(block: JsonObject): Piece[] {
  const label = injectedLabel(block);
  if (label) return [{ kind: "injected", label, text: textOf(block) }];
  if (block.type === "file" && typeof block.content === "string")
    return [{ kind: "injected", label: "attached file", text: `${asText(block.path)}\n${block.content}` }];
  const pieces = dialectPieces("user", block);
  if (block.type !== "tool_result") return pieces;
  const isError = block.is_error === true || hasOnlyFailures(block.content);
  return pieces.map((piece) => ({ ...piece, label: asString(block.name), isError }));
}

function reportsFailure(result: string): boolean {
  return result.replace(RESULT_HEADER, "").startsWith("The tool execution failed");
}

/** The newer tools answer with one `{query, result, success}` for each thing that they were asked. */
function hasOnlyFailures(content: unknown): boolean {
  const answers = [typeof content === "string" ? parseJson(content) : content].flat();
  const allFailed = answers.length > 0 && answers.every((answer) => asObject(answer).success === false);
  return allFailed || reportsFailure(readContent(content).text);
}
