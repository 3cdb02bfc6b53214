// Cline's two files: a task's `api_conversation_history.json`, and the newer `*.messages.json` of a session.
import type { DraftThread } from "../../model/draft";
import type { Piece } from "../../model/piece";
import { blocksOf, contentPieces } from "../dialects/content";
import { mayHoldContext, type Format, type Importer, type RecordContext, type RunFacts } from "../format";
import { asIndex, asObjects, asString, asText, type JsonObject } from "../json";
import { HistoryThread } from "./history-thread";
import { ENVIRONMENT_START, messagePieces, sessionPieces } from "./messages";
import { COMPACTION, explainSideFile, findSideFiles, RequestLog } from "./side-files";

export const cline: Format = {
  id: "cline",
  description: "a Cline task (api_conversation_history.json) or session (*.messages.json)",
  recognises: (record) => isSession(record) || opensTask(record),
  pieces: piecesOf,
  createImporter: () => new ClineImporter(),
  sideFiles: findSideFiles,
  explainSideFile,
  listing: { agent: "Cline", facts: runFacts },
};

function isSession(record: JsonObject): boolean {
  return (
    typeof record.sessionId === "string" &&
    typeof record.agent === "string" &&
    Array.isArray(record.messages) &&
    asObjects(record.messages).every((message) => "role" in message)
  );
}

function opensTask({ role, content }: JsonObject): boolean {
  const texts = role === "user" ? blocksOf(content).map(({ text }) => asText(text)) : [];
  return texts.some(
    (text) =>
      text.startsWith(ENVIRONMENT_START) || (text.startsWith("<task>") && text.includes(ENVIRONMENT_START)),
  );
}

function systemPieces(record: JsonObject): Piece[] {
  return contentPieces("system", { text: asText(record.system_prompt) });
}

function messagesOf(record: JsonObject): JsonObject[] {
  return Array.isArray(record.messages) ? asObjects(record.messages) : [record];
}

function piecesByMessage(record: JsonObject): Piece[][] {
  return Array.isArray(record.messages) ? sessionPieces(messagesOf(record)) : [messagePieces(record)];
}

function piecesOf(record: JsonObject): Piece[] {
  return [...systemPieces(record), ...piecesByMessage(record).flat()];
}

const WORKING_DIRECTORY = /^(?:# Current Work\w+ Directory \((.+)\) Files|\d\. Working Directory: (.+))/m;

function withoutTags(prompt: string): string {
  return prompt.replace(/<\/?(task|user_input)\b[^<>]*>/g, "").trim();
}

function runFacts(record: JsonObject): RunFacts {
  const pieces = [...systemPieces(record), ...messagesOf(record).slice(0, 1).flatMap(messagePieces)];
  const prompt = pieces.find(({ kind }) => kind === "user")?.text;
  const setup = pieces.filter(({ kind, label }) => kind === "system" || label === "environment_details");
  const folder = WORKING_DIRECTORY.exec(setup.map(({ text }) => text).join("\n"));
  return {
    title: prompt && withoutTags(prompt),
    cwd: folder?.[1] ?? folder?.[2],
    // A subagent's file has the id of the session that started it.
    [record.agent === "lead" ? "id" : "parentId"]: asString(record.sessionId),
  };
}

class ClineImporter implements Importer {
  private readonly thread = new HistoryThread();
  private readonly log = new RequestLog();

  read(record: JsonObject, context: RecordContext): void {
    if (context.sideFile?.id === COMPACTION) {
      const kept = piecesOf(record)
        .map(context.place)
        .filter(({ kind }) => kind !== "system");
      return this.thread.compact(asIndex(record.source_message_count) ?? Infinity, kept);
    }
    if (context.sideFile) return this.log.read(record, context.sideFile);
    if (typeof record.type === "string" && !["role", "content", "messages"].some((key) => key in record))
      return mayHoldContext(record) ? context.skipUnknown(record.type) : undefined;
    const { builder } = this.thread;
    for (const piece of systemPieces(record)) builder.add(context.place(piece));
    const pieces = piecesByMessage(record);
    for (const [at, message] of messagesOf(record).entries()) {
      if (message.role !== "user" && message.role !== "assistant")
        context.warn("A message is neither the user's nor the model's. It is counted as the user's.");
      this.thread.add(message, (pieces[at] ?? []).map(context.place));
    }
  }

  threads(): DraftThread[] {
    const draft = this.thread.draft(this.log);
    const title = draft.title && withoutTags(draft.title);
    return draft.turns.length + draft.blocks.length > 0 ? [{ ...draft, title }] : [];
  }
}
