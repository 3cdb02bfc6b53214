// Newer sessions log the system prompt and the tools as messages, each of which changes some named parts.
import { detached, type Piece } from "../../model/piece";
import { contentPieces, readContent } from "../dialects/content";
import { definitionPieces } from "../dialects/definitions";
import { fingerprintOf } from "../fingerprint";
import { asArray, asObject, asObjects, asText, isObject, type JsonObject } from "../json";

const FILE_START = /(?=<project_instructions path=")/;
const FILE_PATH = /^<project_instructions path="([^"\n]+)">/;

/** A compaction holds the whole state as one such message. */
export function systemMessageOf(entry: JsonObject): JsonObject | undefined {
  const message = entry.type === "compaction" ? entry.systemMessage : entry.message;
  return isObject(message) && message.role === "system" ? message : undefined;
}

/** What the message sets, by the name of each part. A part that it removes has no pieces. */
export function systemParts(message: JsonObject): Array<[name: string, pieces: Piece[]]> {
  const content = contentPieces("system", readContent(message.content));
  const toolPart = (tool: unknown): string => `tool ${asText(isObject(tool) ? tool.name : tool)}`;
  const parts = new Map<string, Piece[]>();
  // Plain content adds to what came before.
  if (content[0]) parts.set(`content ${fingerprintOf(content[0])}`, content);
  for (const [name, text] of Object.entries(asObject(message.sections)))
    parts.set(`section ${name}`, sectionPieces(name, asText(text)));
  for (const tool of asArray(message.toolsRemoved)) parts.set(toolPart(tool), []);
  for (const tool of asObjects(message.toolsAdded)) parts.set(toolPart(tool), definitionPieces(tool));
  return [...parts];
}

function sectionPieces(name: string, text: string): Piece[] {
  return text.split(FILE_START).flatMap((part): Piece[] => {
    const path = FILE_PATH.exec(part)?.[1];
    if (path) return [{ kind: "injected", label: detached(path), text: part }];
    return /\S/.test(part) ? [{ kind: "system", label: name, text: part }] : [];
  });
}
