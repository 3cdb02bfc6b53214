import type { FailedCalls } from "../model/transcript";
import { plural } from "./wording";

const MEANINGS: Partial<Record<number, string>> = {
  401: "the key or login was refused",
  403: "access was denied",
  404: "no such model or path",
  429: "a rate limit or quota was reached",
};

/** One sentence, the same in the terminal, in Live and in the chart. */
export function failedCallsText({ count, cause }: FailedCalls): string {
  return `${plural(count, "model call")} failed${count > 1 ? ", the last" : ""} with ${causeText(cause)}.`;
}

export function withoutTurnsText(failed?: FailedCalls): string {
  return failed ? "No model call has succeeded." : "No model call has been logged yet.";
}

function causeText(cause: FailedCalls["cause"]): string {
  if (cause === "dropped") return "a lost connection";
  if (cause === "error") return "an error in its reply";
  const meaning = MEANINGS[cause];
  return meaning ? `status ${cause}: ${meaning}` : `status ${cause}`;
}
