// What a store keeps of a result.
import { parsedJson } from "./json-source";
import { isFields, type Fields } from "./kinds";
import type { Family } from "./weights";

/** Stored format 2. It is plain JSON, and the same in both languages. */
export interface StoredResult {
  version: 2;
  /** The tool that a header tells the model to call. */
  tool: string;
  tokens: number;
  /** The original. */
  text: string;
  /** Where each page ends: in UTF-16 units, or for a list in items. */
  ends: number[];
  /** Its pages show items: five to a page, or as many as fit. */
  list?: "five" | "full" | undefined;
  family?: Family | undefined;
  /** Its pages must also fit inside JSON. */
  escaped?: boolean | undefined;
  untrusted?: boolean | undefined;
  /** The keys under which the text stood in the tool's result. */
  keys?: string[] | undefined;
  /** For a long answer, the id of the result that it was read from. */
  source?: string | undefined;
  scope?: string | undefined;
}

/** Format 1 kept no original of a list, only its pages and items. */
export type LoadedResult = StoredResult & { listed?: { pages: string[]; items: string[] } };

const isListOf = (type: string, value: unknown): boolean =>
  Array.isArray(value) && value.every((item) => typeof item === type);

/** Undefined for what is damaged, or of a later format. */
export function loadedResult(value: unknown): LoadedResult | undefined {
  if (!isFields(value) || typeof value["tool"] !== "string" || typeof value["tokens"] !== "number")
    return undefined;
  if (value["version"] === 1) return fromFormat1(value);
  const isWhole =
    value["version"] === 2 &&
    typeof value["text"] === "string" &&
    isListOf("number", value["ends"]) &&
    isListOf("string", value["keys"] ?? []) &&
    /^[0-9a-f]{32}$|^$/.test((value["source"] ?? "") as string);
  return isWhole ? (value as unknown as StoredResult) : undefined;
}

function fromFormat1(value: Fields): LoadedResult | undefined {
  if (!isListOf("string", value["pages"]) || !isListOf("string", value["items"])) return undefined;
  const { tool, tokens, pages, items } = value as {
    tool: string;
    tokens: number;
  } & Required<LoadedResult>["listed"];
  let end = 0;
  const ends = pages.map((page) => (end += page.length));
  const result: StoredResult = { version: 2, tool, tokens, text: pages.join(""), ends, escaped: true };
  if (items.length === 0) return result;
  const sources = items.map((item) => (parsedJson(item) === undefined ? JSON.stringify(item) : item));
  return { ...result, text: `[${sources.join(",\n")}]`, listed: { pages, items } };
}
