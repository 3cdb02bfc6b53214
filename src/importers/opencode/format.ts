// The output of `opencode export`: one document that holds a session.
import type { DraftThread } from "../../model/draft";
import type { Piece } from "../../model/piece";
import { skipForeign, type Format, type Importer, type RecordContext, type RunFacts } from "../format";
import { asObject, asObjects, asString, asText, isObject, type JsonObject } from "../json";
import { SessionReader } from "./session";
import { stepsOf, systemPieces } from "./steps";
import { messagePieces, Session2Reader } from "./version-2";

export const opencode: Format = {
  id: "opencode",
  description: "the output of `opencode export`",
  recognises: isExport,
  longList: { key: "messages", isIn: isExport },
  pieces: piecesOf,
  createImporter: () => new OpenCodeImporter(),
  listing: { agent: "OpenCode", facts: runFacts },
};

function isExport({ info, messages }: JsonObject): boolean {
  if (!isObject(info) || !Array.isArray(messages)) return false;
  return (
    asText(info.id).startsWith("ses_") ||
    asObjects(messages).some((one) => isObject(one.info) && "parts" in one)
  );
}

function isVersion2({ messages }: JsonObject): boolean {
  return asObjects(messages).some((message) => typeof message.type === "string" && !("info" in message));
}

function piecesOf(record: JsonObject): Piece[] {
  const messages = asObjects(record.messages);
  if (isVersion2(record)) return messages.flatMap(messagePieces);
  return [...systemPieces(messages), ...messages.flatMap(stepsOf).flatMap(({ pieces }) => pieces)];
}

function runFacts(record: JsonObject): RunFacts {
  const { title, location, directory = asObject(location).directory, id, parentID } = asObject(record.info);
  return { title: asString(title), cwd: asString(directory), id: asString(id), parentId: asString(parentID) };
}

/** Several exports in one file are a thread each. Of one session's, the last holds. */
class OpenCodeImporter implements Importer {
  private readonly sessions = new Map<
    string | undefined,
    { draft: DraftThread; parent: string | undefined }
  >();
  /** An export that comes in parts. */
  private open: SessionReader | Session2Reader | undefined;

  read(record: JsonObject, context: RecordContext): void {
    if (!isExport(record)) return skipForeign(record, context, "The record is not an exported session.");
    const { id, parentId } = runFacts(record);
    const threadId =
      this.sessions.get(id)?.draft.id ?? (this.sessions.size === 0 ? "main" : (id ?? "session"));
    const reader =
      this.open ?? (isVersion2(record) ? new Session2Reader(threadId) : new SessionReader(threadId));
    this.open = context.goesOn ? reader : undefined;
    this.sessions.set(id, { draft: reader.readPart(record, context), parent: parentId });
  }

  threads(): DraftThread[] {
    return [...this.sessions.values()]
      .filter(({ draft }) => draft.turns.length + draft.blocks.length > 0)
      .map(({ draft, parent }, index) => ({
        ...draft,
        parentId: (index > 0 && parent && this.sessions.get(parent)?.draft.id) || null,
      }));
  }
}
