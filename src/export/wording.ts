// What the user is told beside an exported request, so that the editor and the terminal agree.
import { dollars, exactTokens, PART_NAMES, plural } from "../analysis/wording";
import { fileSize, groupList } from "../count/wording";
import { asObjects, type JsonObject } from "../importers/json";
import type { Api } from "../model/piece";
import type { ExportFacts, SummaryPreview, SummaryUsage } from "./types";

const API_NAMES: Record<Api, string> = {
  anthropic: "Anthropic Messages",
  "openai-chat": "OpenAI Chat Completions",
  "openai-responses": "OpenAI Responses",
  gemini: "Gemini generateContent",
};

export function summaryPreviewText({
  model,
  origin,
  bytes,
  estimatedTokens,
  estimatedCost,
}: SummaryPreview): string {
  return (
    `A real summary sends the opening message and the history that it replaces, with tool results, images and documents ` +
    `(${fileSize(bytes)}, ${exactTokens(estimatedTokens, true)} tokens), to ${model} at ${origin}. This call is billed to your key` +
    (estimatedCost === null ? ", at an unknown price." : `: ${dollars(estimatedCost, true)} at list prices.`)
  );
}

/** The most important first. */
export function exportNotes(facts: ExportFacts, body: JsonObject): string[] {
  const { turn, api, model, replayedTokens, writtenTokens, summary, notInFile, leftOut, incomplete } = facts;
  const changes = [
    facts.pagedResults > 0 && `${plural(facts.pagedResults, "result")} paged`,
    facts.clearedResults > 0 && `${plural(facts.clearedResults, "result")} cleared`,
    facts.clearedInputs > 0 && `${plural(facts.clearedInputs, "input")} cleared`,
  ].filter(Boolean);
  const isSigned = asObjects(body.contents).some(({ parts }) =>
    asObjects(parts).some((part) => part.thoughtSignature),
  );
  return [
    `Turn ${turn} as a request for ${API_NAMES[api]} (${model})${changes.length > 0 ? `: ${changes.join(", ")}` : ""}.`,
    !facts.isChanged && "Nothing was trimmed: no strategy is chosen, or it leaves this turn as it was.",
    `It holds ${exactTokens(writtenTokens, true)} of the replayed prompt's ${exactTokens(replayedTokens, true)} tokens.`,
    summary === "placeholder"
      ? "The summary is a placeholder: replace it before you send this."
      : summary && usageText(summary),
    notInFile.length > 0 &&
      `Not in the file, so not in the request: ${notInFile.map((part) => PART_NAMES[part].toLowerCase()).join(", ")}.`,
    leftOut.length > 0 && `Could not be written: ${groupList(leftOut)}.`,
    incomplete.length > 0 && `Written only in part: ${groupList(incomplete)}.`,
    facts.movedSystemMessages > 0 &&
      `Moved to the top: ${plural(facts.movedSystemMessages, "system message")} from later in the conversation.`,
    facts.pagedResults > 0 &&
      "Each page_ref only shows the form. No further page is stored, and the tools' definitions are unchanged.",
    facts.modelIsStandIn && `The file names no model, so ${model} stands in.`,
    facts.standIns > 0 &&
      `It has ${plural(facts.standIns, "empty stand-in")} for a missing call, result or message.`,
    facts.wrappedInputs > 0 &&
      `The free text of ${plural(facts.wrappedInputs, "call")} is written as {"input": text}.`,
    isSigned && "Calls carry Google's stand-in for a thought signature.",
    api === "anthropic"
      ? `Set max_tokens${body.thinking ? " and thinking" : ""} as you need: the run's own settings are not carried over.`
      : "The run's settings, such as its temperature, are not carried over.",
  ].filter((note) => typeof note === "string");
}

function usageText({ model, inputTokens, outputTokens, cost, wasCut }: SummaryUsage): string {
  const figure = (tokens: number | null): string => (tokens ? exactTokens(tokens) : "unknown");
  return (
    `${model} wrote the summary${wasCut ? ", which was cut off at its limit" : ""}. ` +
    `Tokens: ${figure(inputTokens)} in, ${figure(outputTokens)} out. Cost at list prices: ${dollars(cost)}.`
  );
}
