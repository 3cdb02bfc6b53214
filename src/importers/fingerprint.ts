import { hash } from "node:crypto";
import { payloadOf, type Piece } from "../model/piece";
import { isObject, parseJson } from "./json";

/** Equal for the same content. Clients rename ids and rewrite arguments when they send a reply back. */
export function fingerprintOf(piece: Piece): string {
  const content = piece.kind === "toolCalls" ? canonicalJson(piece.text) : payloadOf(piece).trim();
  // Only some dialects name the tool on a result.
  const label = piece.kind === "toolResults" ? "" : (piece.label ?? "");
  return hash("sha1", `${piece.kind}\n${label}\n${piece.ciphertext ?? content}`, "base64");
}

function canonicalJson(text: string): string {
  return JSON.stringify(parseJson(text || "{}") ?? text, (_key, value: unknown) =>
    isObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value,
  );
}
