// Finds the text that a harness put into a message or a result, and names it.
import { detached, type Piece } from "../../model/piece";

const REMINDER_START = "<system-reminder>";
const REMINDER_END = "</system-reminder>";

/** What Codex, Claude Code and Gemini CLI send in the user's name, at the start of a text. */
const HARNESS_TAG =
  /^\s*<(environment_context|user_instructions|turn_aborted|subagent_notification|skill|user_shell_command|ide_opened_file|ide_selection|local-command-(?:stdout|stderr|caveat)|task-notification|session_context|hook_context)>/;
const TAG_LABELS: Partial<Record<string, string>> = { session_context: "environment", hook_context: "hook" };
const AGENTS_FILE = /^\s*# AGENTS\.md instructions(?: for (.+))?/;
const SKILL_FOLDER = /^Base directory for this skill: (.+)/;
/** Codex puts this between the user's own AGENTS.md and the project's. */
const PROJECT_PART = "\n--- project-doc ---\n";

/** The lines that open one file, skill or other part of a reminder. */
const HEADING =
  /^(?:(?:Contents of|Memory(?: \(saved [^)\n]{1,40}\))?:) (?<path>(?:[/~]|[A-Z]:\\)[^\n]{1,500}?)(?: \([^()\n]{1,100}\))?:(?=\r?\n\r?\n)|### Skill: (?<skill>.+)(?=\r?\nPath: )|# (?<topic>currentDate|userEmail|gitStatus|important-instruction-reminders)$)/gm;

/** By how a reminder begins. */
const REMINDER_TOPICS: Array<[RegExp, string]> = [
  [/malware|malicious/, "file safety"],
  [/todo list|TodoWrite|task tools/, "to-do list"],
  [/plan mode/i, "plan mode"],
  [/was modified, either by/, "changed file"],
  [/skills are available/, "skill list"],
  [/deferred tools/, "deferred tools"],
  [/MCP Server Instructions/, "MCP instructions"],
  [/new-diagnostics/, "diagnostics"],
  [/The user (opened|selected)/, "editor"],
  [/Called the \w+ tool|Result of calling/, "attached file"],
  [/you can use the following context|instructions are shown below/, "context"],
];
const NAMING_LENGTH = 200;

/** A user's text as what the user wrote and what the harness added, in order. Some pieces may be blank. */
export function splitUserText(text: string): Piece[] {
  const pieces: Piece[] = [];
  let position = 0;
  for (;;) {
    const start = text.indexOf(REMINDER_START, position);
    const end = start < 0 ? -1 : text.indexOf(REMINDER_END, start);
    if (end < 0) return [...pieces, ...splitOpening(text.slice(position))];
    const before = splitOpening(text.slice(position, start));
    position = end + REMINDER_END.length;
    for (const piece of [...before, ...splitReminder(text.slice(start, position))]) pieces.push(piece);
  }
}

/** A text that holds what the user typed, from `from` on, between what the harness added. */
export function splitAround(sent: string, typed: string, from = 0): Piece[] {
  const start = typed ? sent.indexOf(typed, from) : -1;
  if (start < 0) return sent.trim() ? [{ kind: "user", text: sent }] : [];
  const added = (text: string): Piece[] =>
    text.trim() ? [injected(openingTag(text) ?? "context", text)] : [];
  return [
    ...added(sent.slice(0, start)),
    { kind: "user", text: typed },
    ...added(sent.slice(start + typed.length)),
  ];
}

/**
 * A result, then the reminders that the harness appended to it. One that the result only quotes, or that is the
 * tool's whole answer on one line, stays with the tool.
 */
export function splitResult(result: Piece): Piece[] {
  const reminders: Piece[][] = [];
  let { text } = result;
  while (text.trimEnd().endsWith(`\n${REMINDER_END}`)) {
    const start = text.lastIndexOf(`${REMINDER_START}\n`);
    if (start < 0 || (start > 0 && text[start - 1] !== "\n")) break;
    reminders.push(splitReminder(text.slice(start).trimEnd()));
    text = text.slice(0, start).trimEnd();
  }
  const appended = reminders
    .reverse()
    .flatMap((parts) => parts.map((part) => ({ ...part, endsResult: true })));
  return appended.length > 0 ? [{ ...result, text }, ...appended] : [result];
}

/** The tag that a text opens with, such as `permissions instructions`. */
export function openingTag(text: string): string | undefined {
  return /^\s*<([a-z][\w -]{0,40})>/i.exec(text)?.[1];
}

function splitOpening(text: string): Piece[] {
  const pieces: Piece[] = [];
  let rest = text;
  for (;;) {
    const skill = SKILL_FOLDER.exec(rest)?.[1]?.trim().split(/[/\\]/).at(-1);
    if (skill) return [...pieces, injected(`skill: ${skill}`, rest)];
    const agents = AGENTS_FILE.exec(rest);
    const tag = HARNESS_TAG.exec(rest)?.[1];
    if (!agents && !tag) return [...pieces, { kind: "user", text: rest }];

    const closing = `</${tag ?? "INSTRUCTIONS"}>`;
    const own = rest.includes(closing) ? rest.slice(0, rest.indexOf(closing) + closing.length) : rest;
    if (tag && tag !== "user_instructions") pieces.push(injected(tagLabel(tag, own), own));
    else pieces.push(...agentsPieces(own, agents?.[1]));
    rest = rest.slice(own.length);
  }
}

function tagLabel(tag: string, text: string): string {
  const skill = tag === "skill" ? /<name>([^<]{1,200})<\/name>/.exec(text)?.[1] : undefined;
  return skill ? `skill: ${skill}` : (TAG_LABELS[tag] ?? tag);
}

function agentsPieces(text: string, folder: string | undefined): Piece[] {
  const label = folder ? `${folder.trim()}${folder.includes("\\") ? "\\" : "/"}AGENTS.md` : "AGENTS.md";
  const project = text.indexOf(PROJECT_PART);
  if (project < 0) return [injected(label, text)];
  return [injected("AGENTS.md (global)", text.slice(0, project)), injected(label, text.slice(project))];
}

function splitReminder(text: string): Piece[] {
  const parts = [{ label: reminderLabel(text.slice(0, NAMING_LENGTH)), start: 0 }];
  for (const { index, groups: { path, skill, topic = "" } = {} } of text.matchAll(HEADING)) {
    // The opening tag alone is no part of its own.
    const isFirst = parts.length === 1 && text.slice(0, index).trim() === REMINDER_START;
    if (isFirst) parts.pop();
    parts.push({
      label: path ?? (skill ? `skill: ${skill}` : `reminder: ${topic}`),
      start: isFirst ? 0 : index,
    });
  }
  return parts.map(({ label, start }, position) =>
    injected(label, text.slice(start, parts[position + 1]?.start)),
  );
}

function reminderLabel(opening: string): string {
  const hook = /^<system-reminder>\s*(\S+) hook (?:success|additional context|blocking error|stopped)/.exec(
    opening,
  );
  if (hook) return `hook: ${hook[1] ?? ""}`;
  const topic = REMINDER_TOPICS.find(([pattern]) => pattern.test(opening))?.[1];
  return topic ? `reminder: ${topic}` : "reminder";
}

function injected(label: string, text: string): Piece {
  return { kind: "injected", label: detached(label), text };
}
