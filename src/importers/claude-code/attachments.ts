// What Claude Code attaches to a prompt: instruction files, skills, hook output and reminders.
import type { Piece } from "../../model/piece";
import { readAnthropicMessage } from "../dialects/anthropic";
import { asObject, asObjects, asString, asText, type JsonObject } from "../json";

/** Attachments that describe what the harness did, and are not sent. */
const UNSENT = [
  "hook_system_message",
  "command_permissions",
  "hook_cancelled",
  "edited_image_file",
  "model_call",
];
/** A hook's output reaches the model only for these events. */
const SPEAKING_HOOKS = ["SessionStart", "UserPromptSubmit"];

export function attachmentPieces(record: JsonObject): Piece[] {
  const attachment = asObject(record.attachment);
  const label = labelOf(attachment);
  // The newest logs hold the text that was sent.
  const rendered = asObjects(record.rendered).flatMap(
    ({ content }) => readAnthropicMessage({ role: "user", content }).pieces,
  );
  if (rendered.length > 0) {
    return rendered.map((piece) => ({
      ...piece,
      kind: "injected",
      label: piece.label && !/^(reminder|hook)\b/.test(piece.label) ? piece.label : label,
    }));
  }
  if (!isSent(attachment)) return [];
  // The others hold the data that the text was built from, so this is only close.
  const named = namedParts(attachment);
  const { content, prompt, addedLines, addedBlocks, snippet, text } = attachment;
  const whole = { label, content: content ?? prompt ?? addedLines ?? addedBlocks ?? snippet ?? text };
  return (named.length > 0 ? named : [whole]).map((part) => ({
    kind: "injected",
    label: part.label,
    text: stringsIn(part.content).join("\n"),
    visibility: "partial",
  }));
}

function isSent({ type, content, hookEvent }: JsonObject): boolean {
  if (type === "hook_success") return Boolean(content) && SPEAKING_HOOKS.includes(asText(hookEvent));
  return !UNSENT.includes(asText(type));
}

function labelOf({ type, hookName, filename }: JsonObject): string {
  if (asString(hookName)) return `hook: ${asText(hookName)}`;
  return asString(filename) ? `${asText(type)}: ${asText(filename)}` : asText(type);
}

function namedParts(attachment: JsonObject): Array<{ label: string; content: unknown }> {
  const files = (list: unknown): ReturnType<typeof namedParts> =>
    asObjects(list).map(({ path, content }) => ({ label: asText(path ?? attachment.path), content }));
  switch (attachment.type) {
    case "instructions":
      return files(attachment.files);
    case "nested_memory":
      return files([attachment.content]);
    case "relevant_memories":
      return files(attachment.memories);
    case "invoked_skills":
      return asObjects(attachment.skills).map(({ name, content }) => ({
        label: `skill: ${asText(name)}`,
        content,
      }));
    default:
      return [];
  }
}

function stringsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  if (Array.isArray(value)) return value.flatMap(stringsIn);
  return Object.entries(asObject(value)).flatMap(([key, inner]) =>
    ["type", "data", "base64"].includes(key) ? [] : stringsIn(inner),
  );
}
