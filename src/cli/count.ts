import { prepareCount } from "../count/count-turn";
import type { TurnCount } from "../count/types";
import { countLines, ESTIMATES_KEPT, previewText } from "../count/wording";
import type { LoadedTranscript } from "../reading/transcript";
import { cacheFolder } from "../files/cache-folder";
import { InputError } from "../model/input-error";
import { INTERRUPTED, keyFromEnvironment, withStatus } from "./api-call";
import { clip, inert, styled } from "./terminal";

const MAX_NAME_WIDTH = 70;

export interface CountOptions {
  turn?: number;
  model?: string;
}

/** After a failure the count is null, and the transcript has a warning that says why. */
export async function countForReport(
  loaded: LoadedTranscript,
  { turn, model }: CountOptions,
): Promise<{ loaded: LoadedTranscript; count: TurnCount | null }> {
  const { ANTHROPIC_BASE_URL: baseUrl = "" } = process.env;
  const job = await prepareCount(loaded, { turn, model }, { baseUrl, cacheFolder: cacheFolder() });
  const apiKey = keyFromEnvironment();
  if (!apiKey) throw new InputError("--count needs a key in ANTHROPIC_API_KEY. Nothing was sent.");

  console.error(inert(previewText(job.preview)));
  const { outcome, counted } = await withStatus("Counting", (options) => job.run(apiKey, options));
  if (outcome.status === "counted") return { loaded: counted, count: outcome.count };

  if (outcome.status === "cancelled") process.exitCode = INTERRUPTED;
  const cause =
    outcome.status === "failed" ? `The count failed: ${outcome.message}` : "The count was cancelled.";
  const message = `${cause} ${ESTIMATES_KEPT}`;
  console.error(inert(message));
  const { transcript } = loaded;
  const warnings = [...transcript.warnings, { message }];
  return { loaded: { ...loaded, transcript: { ...transcript, warnings } }, count: null };
}

export function countSection(count: TurnCount): string {
  return countLines(count, (name) => clip(name, MAX_NAME_WIDTH))
    .map((line) => (/^\S/.test(line) ? styled("bold", line) : line))
    .join("\n");
}
