// The other files that a move to the beta namespace could break.
import { basename } from "node:path";
import { Refusal } from "../handler";
import { importedModules } from "../syntax/bindings";
import type { SourceFile } from "../syntax/tree";
import { REPLY_TYPE } from "./beta-names";

export interface Shared {
  /** A reply can leave the file. */
  replies: boolean;
  /** A type that moves is part of what the file exports. */
  types: boolean;
}

const STABLE_CALL = /(?<!beta\s*\.\s*)\bmessages\s*\.\s*(create|stream|parse|countTokens)\(/;
const STAND_IN =
  /(?<!beta\.)\bmessages\.(create|stream)\b(?!\()|\bmessages["']?\s*[:=]\s*(\{|\w+\()\s*(async )?(create|stream)\b/;
const OWN_STOP_REASONS = /["']end_turn["']\s*\|(?!\|)|[^|]\|\s*["']end_turn["']/;

export function refuseIfOthersBreak(file: SourceFile, shared: Shared, isInWorkspace: boolean): void {
  if (!isInWorkspace) {
    if (shared.replies || shared.types)
      throw new Refusal(
        "Other files may use this one's replies. Open its folder, so that they can be checked.",
      );
    return;
  }
  for (const other of linkedTo(file)) {
    const name = basename(other.path);
    if (STAND_IN.test(other.text) && imports(other, file))
      throw new Refusal(
        `${name} seems to mock client.messages, and would miss a call to client.beta.messages.`,
      );
    if (breaks(other, shared, imports(file, other))) {
      throw new Refusal(
        `${name} uses the SDK outside its beta namespace, and may share messages with this file. Move both by hand first.`,
      );
    }
  }
}

export function hasOwnStopReasons(text: string): boolean {
  return OWN_STOP_REASONS.test(text);
}

function breaks({ language, text }: SourceFile, { replies, types }: Shared, isImported: boolean): boolean {
  if (language === "python") {
    // Python's type checkers do not take a stable parameter for its twin, and `isinstance` fails without a word.
    return (
      (replies || isImported) && /anthropic\.types\b(?!\.beta)|from anthropic import .*\btypes\b/.test(text)
    );
  }
  if (language === "javascript" || !(replies || types)) return false;
  const used = text.match(
    /\bAnthropic\.(?!Beta|\w*Error\b)[A-Z][\w.]*|\{[^{}]*\}\s*from\s*["']@anthropic-ai\/sdk\/(?!\S*[Bb]eta)(resources|lib)/g,
  );
  return (
    STABLE_CALL.test(text) ||
    hasOwnStopReasons(text) ||
    (used ?? []).some((use) => types || REPLY_TYPE.test(use))
  );
}

/** What imports the file, however far up, and all that any of those import: a caller can hand a reply to any of them. */
function linkedTo(file: SourceFile): SourceFile[] {
  const linked = new Map([[file.path, file]]);
  for (const next of [(it: SourceFile) => file.project.importersOf(it), importedBy])
    for (const known of linked.values())
      for (const other of next(known)) if (!linked.has(other.path)) linked.set(other.path, other);
  return [...linked.values()].slice(1);
}

function importedBy(file: SourceFile): SourceFile[] {
  return importedModules(file).flatMap((module) => file.project.imported(file, module) ?? []);
}

function imports(file: SourceFile, other: SourceFile): boolean {
  return importedBy(file).some(({ path }) => path === other.path);
}
