// Cursor's agent transcripts. They hold what was said and called, and no result, model, time or usage.
import { basename, join, parse, resolve } from "node:path";
import type { DraftThread } from "../model/draft";
import type { Piece } from "../model/piece";
import { ThreadBuilder } from "./builder/thread-builder";
import { readAnthropicMessage } from "./dialects/anthropic";
import { contentPieces, thinkingPiece } from "./dialects/content";
import { splitAround } from "./dialects/injected";
import {
  mayHoldContext,
  skipForeign,
  type Format,
  type Importer,
  type RecordContext,
  type SideFile,
} from "./format";
import { asObject, type JsonObject } from "./json";
import type { OwnFolder } from "./own-folder";

export const cursor: Format = {
  id: "cursor",
  description: "a Cursor agent transcript",
  // Other logs that wrap a message this way also give its type, role or id.
  recognises: (record) =>
    holdsMessage(record) && !("type" in record) && Object.keys(asObject(record.message)).length === 1,
  pieces: piecesOf,
  createImporter: () => new CursorImporter(),
  sideFiles: findSubagentFiles,
  listing: {
    agent: "Cursor",
    facts: (record) => ({ title: piecesOf(record).find(({ kind }) => kind === "user")?.text }),
  },
};

const MAIN = "main";
const [QUERY_START, QUERY_END] = ["<user_query>", "</user_query>"];
/** Stands for thinking, at the end of a text. */
const REDACTED = "[REDACTED]";

function holdsMessage({ role, message }: JsonObject): boolean {
  return (role === "user" || role === "assistant") && "content" in asObject(message);
}

function piecesOf(record: JsonObject): Piece[] {
  if (!holdsMessage(record)) return [];
  const { pieces } = readAnthropicMessage({ role: record.role, content: asObject(record.message).content });
  return pieces.flatMap((piece): Piece[] => {
    const { kind, text } = piece;
    if (kind === "assistant" && text.endsWith(REDACTED))
      return [thinkingPiece(""), ...contentPieces(kind, { text: text.slice(0, -REDACTED.length).trimEnd() })];
    const [start, end] = [text.indexOf(QUERY_START), text.lastIndexOf(QUERY_END)];
    if (kind !== "user" || start < 0 || end < start) return [piece];
    return splitAround(text, text.slice(start + QUERY_START.length, end).trim(), start);
  });
}

/** A transcript with a folder of its own keeps its subagents there. */
async function findSubagentFiles(path: string, _first: JsonObject, own: OwnFolder): Promise<SideFile[]> {
  if (basename(resolve(own.path)) !== parse(path).name) return [];
  const folder = join(own.path, "subagents");
  const entries = (await own.list(folder)).filter((entry) => entry.isFile() && entry.name.endsWith(".jsonl"));
  return entries
    .map(({ name }) => name)
    .sort()
    .map((name) => ({ id: parse(name).name, path: join(folder, name), title: null }));
}

class CursorImporter implements Importer {
  private readonly builders = new Map<string, ThreadBuilder>();
  private hasWarned = false;

  read(record: JsonObject, context: RecordContext): void {
    if (record.type === "turn_ended" || !mayHoldContext(record)) return;
    if (!holdsMessage(record)) return skipForeign(record, context, "The record holds no message.");
    const id = context.sideFile?.id ?? MAIN;
    const builder = this.builders.get(id) ?? new ThreadBuilder(id);
    this.builders.set(id, builder);
    builder.parentId = id === MAIN ? null : MAIN;
    const isReply = record.role === "assistant";
    if (isReply) builder.addTurn({});
    for (const piece of piecesOf(record)) {
      const { needsResult, kind } = builder.add(context.place(piece), { isReply });
      if (kind !== "toolCalls" || needsResult || this.hasWarned) continue;
      context.warn(
        "Cursor's transcripts hold no tool results and no usage. The prompts were larger than these estimates, and no result was checked.",
      );
      this.hasWarned = true;
    }
  }

  threads(): DraftThread[] {
    return Array.from(this.builders.values(), (builder) => builder.draft());
  }
}
