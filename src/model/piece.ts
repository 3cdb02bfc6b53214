import type { Cut } from "./text-facts";
import type { BlockKind } from "./transcript";

/** Content as an importer read it. It lives only while its record is being read; a block is what stays. */
export interface Piece {
  kind: BlockKind;
  text: string;
  label?: string;
  media?: Media[];
  visibility?: Visibility;
  /** Stands for content that is encrypted, to tell one such piece from another. */
  ciphertext?: string;
  /** Set on the calls and results of client tools. Empty where the format has no ids. */
  callId?: string;
  isError?: boolean;
  /** Set where the file holds a whole result, and `text` is the part of it that the agent sent. */
  cut?: Cut;
  /** A definition that stays out of the prompt until something loads it. */
  deferred?: boolean;
  /** The deferred tools that this piece brings into the prompt. */
  loadsTools?: string[];
  /** Block types that no dialect knows. They are in `text` as JSON. */
  unknownTypes?: string[];
  /** The provider's block that it was read from, where `text` is not enough to send it again. */
  native?: Record<string, unknown>;
  /** Set where its shape belongs to one API alone. */
  api?: Api;
  /** Injected text that was sent as the end of the result before it. */
  endsResult?: boolean;
}

export type Api = "anthropic" | "openai-chat" | "openai-responses" | "gemini";

/** How much of what was sent the file shows: all of it, a summary or another form of it, or none. */
export type Visibility = "whole" | "partial" | "hidden";

export type Media =
  | { type: "image"; size: ImageSize | null; detail?: Detail }
  /** `data` is the file in base64. A block does not keep it. */
  | { type: "document" | "audio"; data?: string };

/** The resolution that a request asks for. */
export type Detail = "low" | "medium" | "high" | "original";

export interface ImageSize {
  width: number;
  height: number;
}

/** The text a person is shown for a piece. Media are named, never spelled out in base64. */
export function payloadOf({ text, media = [] }: Piece): string {
  if (media.length === 0) return text;
  const notes = media.map((item) =>
    item.type === "image" && item.size ? `[image ${item.size.width}×${item.size.height}]` : `[${item.type}]`,
  );
  return (text ? [text, ...notes] : notes).join("\n");
}

const PREVIEW_LENGTH = 120;

export function previewOf(text: string): string {
  const oneLine = (length: number): string =>
    text
      .slice(0, length)
      .replace(/\s{2,}|[^\S ]/g, " ")
      .trim();
  let start = oneLine(PREVIEW_LENGTH + 40);
  if (start.length <= PREVIEW_LENGTH && text.length > PREVIEW_LENGTH + 40)
    start = oneLine(4 * PREVIEW_LENGTH);
  const endsInHalfAPair = (start.charCodeAt(PREVIEW_LENGTH - 1) & 0xfc00) === 0xd800;
  return detached(start.slice(0, PREVIEW_LENGTH - Number(endsInHalfAPair)));
}

/** A slice keeps its whole parent string alive. This copy does not. */
export function detached(text: string): string {
  return JSON.parse(JSON.stringify(text)) as string;
}
