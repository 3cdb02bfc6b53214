// Text and media blocks. Their type names do not collide between Anthropic and OpenAI, so one reader serves both.
import { imageMeta } from "image-meta";
import type { Detail, Media, Piece } from "../../model/piece";
import type { BlockKind } from "../../model/transcript";
import { asObject, asObjects, asString, asText, isObject, type JsonObject } from "../json";
import { openingTag, splitUserText } from "./injected";

export type Content = Pick<Piece, "text" | "media" | "visibility" | "loadsTools" | "unknownTypes">;

export function kindOfRole(role: unknown): BlockKind {
  if (role === "system" || role === "developer") return "system";
  return role === "assistant" || role === "model" ? "assistant" : "user";
}

const DETAILS: readonly Detail[] = ["low", "medium", "high", "original"];

const base64Of = (data: unknown): string => asText(data).replace(/^data:[^,]*,/, "");

/** `data` is base64, a data URL, or absent for an image given by reference. */
export function imageContent(data: unknown, askedDetail?: unknown): Content {
  const detail = DETAILS.find((known) => known === askedDetail);
  const image = { type: "image" as const, ...(detail && { detail }) };
  try {
    const { width, height } = imageMeta(Buffer.from(base64Of(data), "base64"));
    if (width > 0 && height > 0) return { text: "", media: [{ ...image, size: { width, height } }] };
  } catch {
    // Not an image whose header can be read: its size has to come from usage.
  }
  return unsizedContent({ ...image, size: null });
}

/** `data` is as for an image. */
export function documentContent(data: unknown): Content {
  return unsizedContent({ type: "document", data: base64Of(data) });
}

export function unsizedContent(media: Media): Content {
  return { text: "", media: [media], visibility: "partial" };
}

export function unknownContent(block: JsonObject): Content {
  // Long unbroken strings are base64 or ciphertext, whose length says nothing about tokens.
  const text = JSON.stringify(block, (_key, value: unknown) =>
    typeof value === "string" && value.length > 1000 && !/\s/.test(value) ? "…" : value,
  );
  return {
    text,
    visibility: "partial",
    unknownTypes: [asString(block.type) ?? Object.keys(block).join("+")],
  };
}

export function readBlock(block: unknown): Content {
  if (!isObject(block)) return { text: asText(block) };
  switch (block.type) {
    case "text":
    case "input_text":
    case "output_text":
    case "summary_text":
    case "reasoning_text":
      return { text: asText(block.text) };
    case "refusal":
      return { text: asText(block.refusal) };
    case "image":
      return imageContent(asObject(block.source).data ?? block.data);
    case "image_url":
    case "input_image":
    case "computer_screenshot":
      return imageContent(
        asObject(block.image_url).url ?? block.image_url,
        asObject(block.image_url).detail ?? block.detail,
      );
    case "document":
      return readDocument(asObject(block.source));
    case "file":
    case "input_file":
      return documentContent(asObject(block.file).file_data ?? block.file_data);
    case "encrypted_content":
      return { text: "", visibility: "partial" };
    case "input_audio":
      return unsizedContent({ type: "audio" });
    case "search_result":
      return joinContents([readContent(block.title), readContent(block.source), readContent(block.content)]);
    case "tool_reference":
      return { text: asText(block.tool_name), loadsTools: [asText(block.tool_name)] };
    case undefined:
      return { text: asText(block) };
    default:
      return unknownContent(block);
  }
}

function readDocument(source: JsonObject): Content {
  if (source.type === "text") return { text: asText(source.data) };
  return source.type === "content" ? readContent(source.content) : documentContent(source.data);
}

/** A string, or a list of blocks, as one content. */
export function readContent(content: unknown): Content {
  return Array.isArray(content) ? joinContents(content.map(readBlock)) : { text: asText(content) };
}

export function joinContents(contents: Content[]): Content {
  return {
    text: contents.flatMap(({ text }) => text || []).join("\n"),
    media: contents.flatMap(({ media }) => media ?? []),
    visibility: contents.some(({ visibility }) => visibility === "partial") ? "partial" : "whole",
    loadsTools: contents.flatMap(({ loadsTools }) => loadsTools ?? []),
    unknownTypes: contents.flatMap(({ unknownTypes }) => unknownTypes ?? []),
  };
}

/** A message's content as a list of blocks, whichever way it was written. */
export function blocksOf(content: unknown): JsonObject[] {
  const blocks: unknown[] = Array.isArray(content) ? content : [content];
  return asObjects(
    blocks.map((block) => (typeof block === "string" ? { type: "text", text: block } : block)),
  );
}

/** Nothing for empty content. What a harness put in a user's message becomes pieces of its own. */
export function contentPieces(kind: BlockKind, content: Content): Piece[] {
  if (content.media?.length) return [{ kind, ...content }];
  const label = kind === "system" ? openingTag(content.text) : undefined;
  const parts = kind === "user" ? splitUserText(content.text) : [label ? { kind, label } : { kind }];
  return parts.map((part) => Object.assign({}, content, part)).filter(({ text }) => /\S/.test(text));
}

/** A piece names its images and files. Their data stays in the block that it was read from. */
export function withSource(piece: Piece, native: JsonObject): Piece {
  return piece.media?.length ? { ...piece, native } : piece;
}

/** Logs show thinking as a summary at best, and often only as a signature. */
export function thinkingPiece(text: string): Piece {
  return { kind: "thinking", text, visibility: text ? "partial" : "hidden" };
}

export function callPiece(id: unknown, tool: unknown, input: unknown): Piece {
  return { kind: "toolCalls", callId: asText(id), label: asText(tool), text: asText(input) };
}

/** The output of a tool that the provider ran. Its text is often encrypted, and is left out. */
export function serverResultPiece(label: string, output: unknown): Piece {
  const text = JSON.stringify(output ?? "", (key, value: unknown) =>
    key.startsWith("encrypted_") || key === "data" ? undefined : value,
  );
  return { kind: "toolResults", label, text, visibility: "partial" };
}
