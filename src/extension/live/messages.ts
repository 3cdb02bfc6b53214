// What the status bar and the notification say.
import { forecastWords } from "../../analysis/forecast";
import type { LiveAlert } from "../../analysis/live-summary";
import { exactTokens } from "../../analysis/wording";
import { fillText, type LiveState } from "../../view/live-protocol";
import { plainLabel } from "../plain-text";

export interface FillStatus {
  text: string;
  tooltip: string;
  isPastBudget: boolean;
}

/** Null unless an active or pinned run has a turn. */
export function fillStatus(state: LiveState | null): FillStatus | null {
  if (state?.reading.status !== "ready" || !(state.run.active || state.run.pinned)) return null;
  const { turns, forecast, contextBudget } = state.reading.summary;
  const turn = turns.at(-1);
  if (!turn) return null;

  const { index, total, window } = turn;
  const estimated = turn.reportedInputTokens === null;
  const isPastBudget = forecast.kind === "past";
  const ofWindow = window === null ? "tokens (window unknown)" : `of ${exactTokens(window)} tokens`;
  const { outlook, grounds } = forecastWords(forecast);
  return {
    text: `$(${isPastBudget ? "warning" : "pulse"}) Context ${fillText({ total, window, estimated })}`,
    tooltip: [
      plainLabel(state.run.title),
      `Turn ${exactTokens(index)}: ${exactTokens(total, estimated)} ${ofWindow}`,
      ...(contextBudget === null ? [] : [`Context budget: ${exactTokens(contextBudget)} tokens`]),
      `${outlook}. ${grounds}`,
      ...(state.others ?? []).map((run) => `Also live: ${plainLabel(run.title)}, ${fillText(run)}`),
    ].join("\n"),
    isPastBudget,
  };
}

export function alertMessage(title: string, alert: LiveAlert): string {
  const run = `"${plainLabel(title)}"`;
  if (alert.kind === "context") {
    const size = exactTokens(alert.tokens, alert.estimated);
    return `${run} reached ${size} tokens, past its context budget of ${exactTokens(alert.budget)}.`;
  }
  const { tool, tokens, basis, budget } = alert.result;
  const size = exactTokens(tokens, basis === "estimated");
  return `In ${run}, ${plainLabel(tool)} returned ${size} tokens, over its budget of ${exactTokens(budget)}.`;
}
