// What one of OpenCode's messages puts into the context.
import type { Usage } from "../../model/draft";
import type { Piece } from "../../model/piece";
import type { TurnReport } from "../builder/thread-builder";
import {
  callPiece,
  contentPieces,
  imageContent,
  joinContents,
  thinkingPiece,
  unknownContent,
  unsizedContent,
  type Content,
} from "../dialects/content";
import { asCount, asStatedCost, asTime } from "../figures";
import { asArray, asObject, asObjects, asString, asText, type JsonObject } from "../json";

export interface StepPiece extends Piece {
  /** On the stub of a result: when it took the result's place. */
  clearedAt?: number;
}

/** A prompt, or one model call with its results. Early versions put all the calls for a prompt in one message. */
export interface Step {
  /** Null unless a model was called. */
  call: TurnReport | null;
  pieces: StepPiece[];
}

/** Parts for the interface and for undoing changes. */
const UNSENT_PARTS = ["step-start", "step-finish", "snapshot", "patch", "agent", "retry"];

export function stepsOf(message: JsonObject): Step[] {
  const [info, parts] = [asObject(message.info), asObjects(message.parts)];
  if (info.role !== "assistant") return [{ call: null, pieces: parts.flatMap(promptPieces) }];
  const groups: JsonObject[][] = [[]];
  for (const part of parts) {
    if (part.type === "step-start" && groups.at(-1)?.some(({ type }) => type === "step-finish"))
      groups.push([]);
    groups.at(-1)?.push(part);
  }
  return groups.map((group) => ({
    call: readCall(info, group, groups.length === 1),
    pieces: [...group.flatMap((part) => replyPieces(part, info)), ...group.flatMap(resultPieces)],
  }));
}

/** Early versions log the system prompt on every reply. */
export function systemPieces(messages: JsonObject[]): Piece[] {
  const texts = messages.map(({ info }) => asArray(asObject(info).system)).find(({ length }) => length > 0);
  return (texts ?? []).flatMap((text) => contentPieces("system", { text: asText(text) }));
}

/** A failed message is left out of later prompts, unless the user stopped it after it had said something. */
export function isSentAgain({ info, parts }: JsonObject): boolean {
  const { error } = asObject(info);
  const hasSpoken = asObjects(parts).some(({ type }) => type !== "step-start" && type !== "reasoning");
  return !error || (asObject(error).name === "MessageAbortedError" && hasSpoken);
}

function promptPieces(part: JsonObject): Piece[] {
  switch (part.type) {
    case "text": {
      if (part.ignored === true) return [];
      const text = asText(part.text);
      if (part.synthetic !== true) return contentPieces("user", { text });
      return [
        { kind: "injected", label: text.includes("<system-reminder>") ? "reminder" : "added text", text },
      ];
    }
    case "file":
      // Text files and folders are sent as the text parts beside this one.
      return ["text/plain", "application/x-directory"].includes(asText(part.mime))
        ? []
        : contentPieces("user", fileContent(part));
    case "compaction":
      return [{ kind: "injected", label: "compaction request", text: "What did we do so far?" }];
    case "subtask":
      return [{ kind: "injected", label: "subtask", text: "The following tool was executed by the user" }];
    default:
      return UNSENT_PARTS.includes(asText(part.type)) ? [] : [{ kind: "user", ...unknownContent(part) }];
  }
}

function replyPieces(part: JsonObject, info: JsonObject): Piece[] {
  switch (part.type) {
    case "text":
      return contentPieces(info.summary === true ? "summary" : "assistant", { text: asText(part.text) });
    case "reasoning":
      return [thinkingPiece(asText(part.text))];
    case "tool":
      return [callPiece(part.callID, part.tool, asObject(part.state).input)];
    default:
      return [...UNSENT_PARTS, "file"].includes(asText(part.type))
        ? []
        : [{ kind: "assistant", ...unknownContent(part) }];
  }
}

/** `state.metadata` is a copy for display, except that it holds what an interrupted tool had written. */
function resultPieces(part: JsonObject): StepPiece[] {
  if (part.type !== "tool") return [];
  const state = asObject(part.state);
  const result = { kind: "toolResults", callId: asText(part.callID), label: asText(part.tool) } as const;
  if (state.status === "error") {
    const { interrupted, output } = asObject(state.metadata);
    const text = (interrupted === true ? asString(output) : undefined) ?? asText(state.error);
    return [{ ...result, text, isError: true }];
  }
  if (state.status !== "completed") return [];
  const content = joinContents([
    { text: asText(state.output) },
    ...asObjects(state.attachments).map(fileContent),
  ]);
  const clearedAt = asTime(asObject(state.time).compacted);
  return [
    { ...result, ...content },
    ...(clearedAt ? [{ ...result, text: "[Old tool result content cleared]", clearedAt }] : []),
  ];
}

export function fileContent({ mime, url }: JsonObject): Content {
  if (asText(mime).startsWith("image/")) return imageContent(url);
  return unsizedContent({ type: asText(mime).startsWith("audio/") ? "audio" : "document" });
}

function readCall(info: JsonObject, parts: JsonObject[], isWholeMessage: boolean): TurnReport | null {
  const finish = parts.findLast(({ type }) => type === "step-finish");
  const model = asString(info.modelID) ?? null;
  const usage = readUsage(asObject(finish?.tokens ?? (isWholeMessage ? info.tokens : null)), model);
  // It failed or is still running, or it holds a command that the user ran.
  if (usage.input === null && (!finish || info.error)) return null;
  const time = asObject(isWholeMessage ? info.time : null);
  return {
    model,
    usage: { ...usage, statedCost: asStatedCost(finish?.cost ?? (isWholeMessage ? info.cost : null)) },
    outputIsFinal: !info.error,
    outputWasCut: (finish?.reason ?? info.finish) === "length",
    startedAt: asTime(time.created),
    // A message is complete only once its tools have run.
    endedAt: parts.some(({ type }) => type === "tool") ? null : asTime(time.completed),
  };
}

export function readUsage(tokens: JsonObject, model: string | null): Usage {
  const cache = asObject(tokens.cache);
  const [cacheRead, cacheWrite] = [asCount(cache.read), asCount(cache.write)];
  const input = (asCount(tokens.input) ?? 0) + (cacheRead ?? 0) + (cacheWrite ?? 0);
  const [output, thinking] = [asCount(tokens.output), asCount(tokens.reasoning) ?? 0];
  // Earlier versions pass on the provider's output count, which holds the reasoning unless it is Gemini's.
  const total = asCount(tokens.total);
  const holdsThinking =
    thinking <= (output ?? 0) &&
    (total ? total !== input + (output ?? 0) + thinking : !model?.includes("gemini"));
  return {
    input: input || null,
    output: output === null || holdsThinking ? output : output + thinking,
    // Zero is also what a provider that does not count thinking apart gets.
    thinking: thinking || null,
    cacheRead,
    cacheWrite,
  };
}
