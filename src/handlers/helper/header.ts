// A helper's first line says which version it is, and whether it is still as it was written.
import { createHash } from "node:crypto";

export const HELPER_VERSION = 2;
export const UPDATE_COMMAND = "context-budget fix PATH --update-helper";

export type Template = "paging.ts" | "paging.mjs" | "paging.cjs" | "paging.py";

export interface Header {
  version: number;
  /** That of its text as it was written. Version 1 has none. */
  checksum: string | undefined;
}

const HEADER =
  /^\ufeff?(?:\/\/|#) Context Budget paging helper, version (\d+)(?:, checksum ([\da-f]{16}))?\./m;
/** Leaves room for a licence that a project puts at the top of every file. */
const HEADER_REACH = 2000;

/** The checksums of version 1, in each language. */
const RELEASED = ["c290a07438e8ee7f", "64d35f97571eecd4", "a2f1b314b837103d", "9ca5ce38eb794faa"];

export function headerOf(text: string): Header | undefined {
  const [, version, checksum] = HEADER.exec(text.slice(0, HEADER_REACH)) ?? [];
  return version === undefined ? undefined : { version: Number(version), checksum };
}

/** The first line for `body`. `sign` starts a comment. */
export function headerFor(sign: string, body: string): string {
  const line = (checksum: string): string =>
    `${sign} Context Budget paging helper, version ${HELPER_VERSION}${checksum}. MIT licence.\n`;
  return line(`, checksum ${checksumOf(line("") + body)}`);
}

/**
 * Leaves out all that a formatter may change: spacing, separators, parentheses, quotes, the bar before a union
 * and the case of hex digits. Helpers in users' projects hold its results, so it can never change.
 */
export function checksumOf(text: string): string {
  const essence = text
    .replace(/, checksum [\da-f]{16}/, "")
    .replace(/(?:\b0x|\\[xu])[\da-f]+/gi, (digits) => digits.toLowerCase())
    .replace(/(?<![\w\\])f(?=["'])|\\?["']|[\s,;()]/g, "")
    .replace(/(?<=[=:<])\|/g, "");
  return createHash("sha256").update(essence).digest("hex").slice(0, 16);
}

export function isEdited(text: string): boolean {
  const checksum = checksumOf(text);
  return checksum !== headerOf(text)?.checksum && !RELEASED.includes(checksum);
}

/** Which of the four a helper is. */
export function templateOf(path: string, text: string): Template {
  if (/\.py$/i.test(path)) return "paging.py";
  if (/\.[cm]?ts$/i.test(path)) return "paging.ts";
  return /^module\.exports\b/m.test(text) ? "paging.cjs" : "paging.mjs";
}
