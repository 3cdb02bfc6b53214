import type { Usage } from "../../model/draft";
import type { Piece } from "../../model/piece";
import type { TurnReport } from "../builder/thread-builder";
import { attachmentContent, returnedContent } from "../dialects/attachments";
import {
  callPiece,
  contentPieces,
  serverResultPiece,
  thinkingPiece,
  unknownContent,
  type Content,
} from "../dialects/content";
import { isOutputLimit, usageOfReply, wholeUsage } from "../dialects/framework-usage";
import { asCount } from "../figures";
import { asObject, asObjects, asString, asText, isObject, type JsonObject } from "../json";

/** The label of the piece that every request repeats and that is sent once. */
export const INSTRUCTIONS = "instructions";

export function isMessage({ kind, parts }: JsonObject): boolean {
  return (kind === "request" || kind === "response") && Array.isArray(parts);
}

export function messagePieces(message: JsonObject): Piece[] {
  if (!isMessage(message)) return [];
  return [
    ...contentPieces("system", { text: asText(message.instructions) }).map((piece) => ({
      ...piece,
      label: INSTRUCTIONS,
    })),
    ...asObjects(message.parts).flatMap((part) => readPart(part, message.kind === "response")),
  ];
}

function readPart(part: JsonObject, fromModel: boolean): Piece[] {
  const { content } = part;
  const label = asText(part.tool_name);
  const result = { kind: "toolResults", callId: asText(part.tool_call_id), label } as const;
  switch (part.part_kind) {
    case "system-prompt":
      return contentPieces("system", { text: asText(content) });
    case "user-prompt":
      return [content].flat().flatMap((item) => contentPieces("user", readItem(item)));
    case "text":
    case "file":
      return contentPieces("assistant", readItem(content));
    case "thinking":
      return [thinkingPiece(asText(content))];
    case "tool-call":
      return [callPiece(part.tool_call_id, label, part.args)];
    case "tool-return":
      return [{ ...result, ...returnedContent(content), isError: (part.outcome ?? "success") !== "success" }];
    case "retry-prompt":
      return [
        label
          ? { ...result, text: asText(content), isError: true }
          : { kind: "injected", label: "retry", text: asText(content) },
      ];
    case "builtin-tool-call":
      return [{ kind: "toolCalls", label, text: asText(part.args) }];
    case "builtin-tool-return":
      return [serverResultPiece(label, content)];
    case "compaction":
      if (content) return [{ kind: "summary", text: asText(content) }];
      // Without content it is encrypted, or it failed and changes nothing.
      return asObject(part.provider_details).encrypted_content
        ? [{ kind: "summary", text: "", visibility: "hidden" }]
        : [];
    default:
      return [
        { kind: fromModel ? "assistant" : "injected", ...unknownContent({ ...part, type: part.part_kind }) },
      ];
  }
}

function readItem(item: unknown): Content {
  if (!isObject(item)) return { text: asText(item) };
  if (item.kind === "cache-point") return { text: "" };
  if (item.kind === "text-content") return { text: asText(item.content) };
  return /^(binary|uploaded-file|\w+-url)$/.test(asText(item.kind))
    ? attachmentContent(item, item.kind)
    : unknownContent({ ...item, type: item.kind });
}

export function reportOf(response: JsonObject, pieces: Piece[]): TurnReport {
  const model = asString(response.model_name) ?? null;
  const { finish_reason: providerReason } = asObject(response.provider_details ?? response.vendor_details);
  return {
    model,
    usage: usageOfReply(readUsage(asObject(response.usage)), model, pieces),
    outputWasCut: isOutputLimit(response.finish_reason ?? providerReason),
  };
}

/** The second names are those of early versions. */
function readUsage(usage: JsonObject): Usage {
  const details = asObject(usage.details);
  const oldCacheRead =
    details.cached_tokens ?? details.cache_read_input_tokens ?? details.cached_content_tokens;
  return wholeUsage(
    {
      input: asCount(usage.input_tokens ?? usage.request_tokens),
      output: asCount(usage.output_tokens ?? usage.response_tokens),
      thinking: asCount(details.reasoning_tokens ?? details.thoughts_tokens ?? details.thinking_tokens),
      cacheRead: asCount(usage.cache_read_tokens ?? oldCacheRead),
      cacheWrite: asCount(usage.cache_write_tokens ?? details.cache_creation_input_tokens),
    },
    asCount(usage.total_tokens),
  );
}
