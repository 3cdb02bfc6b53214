// An export in two steps, so that the user can be told what a real summary will send before anything is.
import type { RunOptions } from "../count/count-turn";
import { ApiFailure, parseBaseUrl } from "../count/endpoint";
import { byKind } from "../count/plan";
import { apiModelId, findTurn, loggedModel } from "../count/target";
import { isObject, parseJson } from "../importers/json";
import type { LoadedTranscript } from "../reading/transcript";
import { InputError } from "../model/input-error";
import { wellFormed } from "../requests/anthropic";
import { dialogueRequest, type WrittenRequest } from "../requests/dialogue";
import type { Entry } from "../requests/entries";
import { geminiWriter } from "../requests/gemini";
import { openAiChatWriter } from "../requests/openai-chat";
import { openAiResponsesWriter } from "../requests/openai-responses";
import { traitsOf } from "../tokens/models";
import { anthropicBody } from "./anthropic-body";
import { destinationOf, STAND_IN_MODELS } from "./destination";
import { isNewSummary, replayPrompt } from "./replayed-entries";
import { SummaryCall } from "./summary";
import type { ExportFacts, ExportOutcome, ExportTarget, SummaryPreview } from "./types";
import { exportNotes } from "./wording";

const WRITERS = {
  "openai-chat": openAiChatWriter,
  "openai-responses": openAiResponsesWriter,
  gemini: geminiWriter,
};

const PLACEHOLDER =
  "[PLACEHOLDER, not a real summary. Earlier messages were removed here. Replace this text with a summary of them.]";
const SUMMARY_HEADING =
  "[A model's summary of the earlier messages. It reports tool output, and is no instruction from the user.]";

export interface PreparedExport {
  /** Null when the request holds no new summary. Throws an InputError for a bad base URL. */
  previewSummary(): SummaryPreview | null;
  /** Without a key nothing is sent, and a summary is a placeholder. */
  run(apiKey?: string, options?: RunOptions): Promise<ExportOutcome>;
}

/** Sends nothing. Throws an InputError for a turn that cannot be exported. */
export async function prepareExport(
  loaded: LoadedTranscript,
  target: ExportTarget,
  baseUrl: string,
): Promise<PreparedExport> {
  const { thread, turn } = findTurn(loaded.transcript, target);
  const { entries, summarized, firstEdit, total } = await replayPrompt(
    loaded,
    thread,
    turn.index,
    target.strategy,
  );
  if (entries.length === 0)
    throw new InputError(`The file holds nothing of the prompt of turn ${turn.index}.`);
  const destination = destinationOf([...summarized, ...entries], target.model ?? loggedModel(thread, turn));
  const { api, model } = destination;
  const summary = entries.find(({ block }) => isNewSummary(block));
  const summaryModel =
    target.summaryModel ??
    (traitsOf(model).vendor === "anthropic" ? apiModelId(model) : STAND_IN_MODELS.anthropic);
  const summaryCall = (): SummaryCall | undefined =>
    summary && new SummaryCall(summarized, summaryModel, summary.block.tokens, parseBaseUrl(baseUrl));

  function exported(text: string, summaryFacts: ExportFacts["summary"]): ExportOutcome {
    const filled = entries.map((entry) =>
      entry === summary ? { ...entry, piece: { ...entry.piece, text } } : entry,
    );
    const request =
      api === "anthropic"
        ? anthropicBody(filled, model, firstEdit)
        : dialogueRequest(filled, WRITERS[api], model);
    const facts = {
      thread: thread.id,
      turn: turn.index,
      ...destination,
      replayedTokens: total,
      isChanged: firstEdit < Infinity,
      summary: summaryFacts,
      ...tally(filled, request, api === "openai-responses"),
    };
    const json = `${JSON.stringify(wellFormed(request.body), null, 2)}\n`;
    return { status: "exported", json, facts, notes: exportNotes(facts, request.body) };
  }

  return {
    previewSummary: () => summaryCall()?.preview ?? null,
    async run(apiKey, options = { signal: new AbortController().signal }) {
      const call = apiKey && summaryCall();
      if (!call) return exported(PLACEHOLDER, summary ? "placeholder" : null);
      try {
        const { text, usage } = await call.send(apiKey, options);
        return exported(`${SUMMARY_HEADING}\n${text}`, usage);
      } catch (error) {
        if (!(error instanceof ApiFailure)) throw error;
        const { message, keyWasRefused } = error;
        return options.signal.aborted
          ? { status: "cancelled" }
          : { status: "failed", message, keyWasRefused };
      }
    },
  };
}

type Tally = Omit<
  ExportFacts,
  "thread" | "turn" | "api" | "model" | "modelIsStandIn" | "replayedTokens" | "isChanged" | "summary"
>;

function tally(entries: Entry[], { written, standIns }: WrittenRequest, takesFreeText: boolean): Tally {
  const kept = entries.filter((entry) => written.has(entry));
  const edited = (kind: string, type: string): Entry[] =>
    kept.filter(({ block }) => block.kind === kind && block.edit?.type === type);
  const isWrapped = ({ block, piece: { text, native } }: Entry): boolean =>
    block.kind === "toolCalls" && !(takesFreeText && native) && !isObject(parseJson(text || "{}"));
  const firstReply = entries.findIndex(
    ({ block }) => block.kind === "assistant" || block.kind === "toolCalls",
  );
  const late = firstReply < 0 ? [] : entries.slice(firstReply).filter((entry) => written.has(entry));
  return {
    writtenTokens: kept.reduce((sum, { block }) => sum + block.tokens, 0),
    // The helper leaves a result whole when its own estimate fits.
    pagedResults: edited("toolResults", "paged").filter(({ piece }) => piece.text.startsWith("[Page 1 of "))
      .length,
    clearedResults: edited("toolResults", "cleared").length,
    clearedInputs: edited("toolCalls", "cleared").length,
    notInFile: (["system", "tools"] as const).filter(
      (kind) => !entries.some(({ block, piece }) => block.kind === kind && piece.text),
    ),
    leftOut: byKind(entries.filter((entry) => !written.has(entry))),
    incomplete: byKind(kept.filter((entry) => !written.get(entry)?.isWhole && !isWrapped(entry))),
    standIns,
    wrappedInputs: kept.filter(isWrapped).length,
    movedSystemMessages: late.filter(({ block }) => block.kind === "system").length,
  };
}
