// Tells apart the values that tools return: text, media, errors, ids and content blocks.
import { READER, SPARE_READER } from "./constants";

export type Fields = Record<string, unknown>;

export const isFields = (value: unknown): value is Fields => typeof value === "object" && value !== null;

export const isReaderName = (tool: unknown): boolean => tool === READER || tool === SPARE_READER;

/** A URL, or a field that is named as an id. */
export const isId = (key: string, value: unknown): boolean =>
  !isFields(value) &&
  (/(^|_)(id|uuid|url|uri)$|[a-z](Id|ID|Url|URL)$/.test(key) ||
    (typeof value === "string" && /^https?:\/\/\S{1,2000}$/.test(value)));

export const isFailure = (value: Fields): boolean =>
  ["isError", "is_error", "error"].some((key) => value[key]) ||
  (isToolMessage(value) && value["status"] === "error");

/** Ids, and an error's own message. */
export const isKept = (holder: Fields, key: string): boolean =>
  isId(key, holder[key]) || (["error", "message", "content"].includes(key) && isFailure(holder));

/** LangChain's ToolMessage. The model sees its content, and never its artifact. */
export const isToolMessage = (value: Fields): boolean => "tool_call_id" in value && "content" in value;

const MEDIA_KIND = /^(?:input_)?(?:(image|audio|video)|media|document|file|resource|base64|application\/pdf)/;
const KIND_KEYS = ["type", "mimeType", "mediaType", "mime_type", "media_type"];
const PAYLOAD_KEYS = [
  "data",
  "base64",
  "blob",
  "image",
  "image_url",
  "file",
  "file_data",
  "resource",
  "source",
];
const PLACE_KEYS = ["url", "file_id"];

const isBinary = (value: unknown): boolean =>
  isFields(value)
    ? ArrayBuffer.isView(value) || value["type"] === "Buffer"
    : typeof value === "string" && /^data:[\w/+.-]+;base64,/.test(value);

/** Bytes, or a block that carries or points to them. A search hit whose type is "file" does neither. */
export function isMedia(value: unknown): boolean {
  if (!isFields(value) || isBinary(value)) return isBinary(value);
  const kind = KIND_KEYS.map((key) => value[key])
    .map((name) => typeof name === "string" && MEDIA_KIND.exec(name))
    .find(Boolean);
  if (!kind) return false;
  const carries = (holder: Fields): boolean =>
    PAYLOAD_KEYS.some((key) => {
      const payload = holder[key];
      if (typeof payload !== "string" || isBinary(payload)) return isBinary(payload);
      if (kind[1] && /^https?:/.test(payload)) return true;
      // A short word is base64 too, so it counts only where the block says that it is encoded.
      const isDeclared = /blob|base64/.test(key) || KIND_KEYS.slice(1).some((name) => holder[name]);
      return (isDeclared || payload.length >= 64) && /^[\w+/=\r\n-]*$/.test(payload.slice(0, 400));
    });
  const inner = PAYLOAD_KEYS.map((key) => value[key]).filter(isFields);
  return carries(value) || inner.some((it) => carries(it) || PLACE_KEYS.some((key) => it[key]));
}

/** The keys that lead to a content block's text: its own, an embedded resource's or a plain document's. */
export function textKeysOf(block: unknown): string[] | undefined {
  if (!isFields(block)) return undefined;
  const { type, text, resource, source } = block;
  if (type === "text" && typeof text === "string") return ["text"];
  if (type === "resource" && isFields(resource) && typeof resource["text"] === "string")
    return ["resource", "text"];
  const isPlain = isFields(source) && source["type"] === "text" && typeof source["data"] === "string";
  return type === "document" && isPlain ? ["source", "data"] : undefined;
}

export const valueAt = (value: unknown, keys: string[]): unknown =>
  keys.reduce((holder, key) => (holder as Fields)[key], value);

export function blockText(block: unknown): string | undefined {
  const keys = textKeysOf(block);
  return keys && (valueAt(block, keys) as string);
}

export const isBlocks = (value: unknown): value is Fields[] =>
  Array.isArray(value) &&
  value.every((it) => isFields(it) && (textKeysOf(it) ?? (isMedia(it) || it["type"] === "resource_link")));
