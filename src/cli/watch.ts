import { existsSync } from "node:fs";
import type { Command } from "commander";
import type { Budgets } from "../analysis/budgets";
import { overBudgetSize } from "../analysis/findings";
import { withModelSettings } from "../analysis/model-settings";
import { profileResults } from "../analysis/results";
import { TurnChanges, type TurnChange } from "../analysis/turn-changes";
import { dollars, EVENT_NAMES, exactTokens, percent, shortTokens } from "../analysis/wording";
import { followTranscript } from "../reading/follow";
import { UnfinishedInputError } from "../model/input-error";
import type { Transcript } from "../model/transcript";
import { budgetsFor } from "./options";
import { newestRun } from "./runs";
import { inert, printError, printJson, styled } from "./terminal";

export function addWatchCommand(program: Command): void {
  program
    .command("watch")
    .description("follow a transcript as it grows")
    .argument("[file]", "a transcript; the newest run if not given")
    .option("--json", "print one line of JSON for each new or changed turn")
    .action(watch);
}

async function watch(given: string | undefined, { json }: { json?: boolean }): Promise<void> {
  const file = given ?? (await newestRun());
  const budgets = await budgetsFor(file, {});
  const lines = json ? undefined : new TurnLines(budgets);
  const turns = new TurnChanges();
  console.error(inert(`${existsSync(file) ? "Watching" : "Waiting for"} ${file}. Press Ctrl+C to stop.`));

  await new Promise<void>((resolve, reject) => {
    let hasBegun = false;
    const follower = followTranscript(file, {
      onUpdate(loaded, wasReset) {
        const threads = loaded.transcript.threads.map((thread) => withModelSettings(thread, budgets.models));
        const transcript = { ...loaded.transcript, threads };
        hasBegun = true;
        const { reset, changes } = turns.since(transcript, wasReset);
        if (lines) lines.print(transcript, changes, reset);
        else for (const line of reset ? [{ reset }, ...changes] : changes) printJson(line);
      },
      onError(error) {
        if (error instanceof UnfinishedInputError) return;
        if (hasBegun) printError(error.message);
        else if (existsSync(file)) {
          follower.stop();
          reject(error);
        }
      },
    });
    const stop = (): void => {
      follower.stop();
      resolve();
    };
    process.once("SIGINT", stop).once("SIGTERM", stop);
    process.stdout.once("error", stop);
  });
}

/** One line for each turn, and one for each result over budget. */
class TurnLines {
  private readonly printed = new Set<string>();

  constructor(private readonly budgets: Budgets) {}

  print(transcript: Transcript, changes: TurnChange[], reset: boolean): void {
    if (reset) {
      console.log(styled("dim", "The file was rewritten. Starting over."));
      this.printed.clear();
    }
    const isMain = (thread: string): boolean => thread === transcript.threads[0]?.id;
    const prefix = (thread: string): string => (isMain(thread) ? "" : `${thread}  `);
    const turnLines = changes.map(({ thread, turn }) => {
      const text = prefix(thread) + describe(turn);
      return { turn: turn.index, key: text, text: inert(text) };
    });
    const faultLines = transcript.threads.flatMap((thread) =>
      profileResults(thread, this.budgets)
        .filter(({ overBudget }) => overBudget)
        .map((result) => ({
          // After the turn that asked for it.
          turn: result.turn + 0.5,
          key: result.key,
          text: styled("yellow", inert(`  ▼ ${prefix(thread.id)}${overBudgetSize(result)}`)),
        })),
    );
    for (const { key, text } of [...turnLines, ...faultLines].sort((a, b) => a.turn - b.turn)) {
      if (!this.printed.has(key)) console.log(text);
      this.printed.add(key);
    }
  }
}

function describe(turn: TurnChange["turn"]): string {
  const { index, total, reportedInputTokens, window, cost, costIsEstimate, events } = turn;
  const estimated = reportedInputTokens === null;
  const fill = window === null ? [] : [`${percent(total, window, estimated)} of ${shortTokens(window)}`];
  return [
    `Turn ${index}: ${exactTokens(total, estimated)} tokens`,
    ...fill,
    ...(cost === null ? [] : [dollars(cost, costIsEstimate)]),
    ...events.map((event) => EVENT_NAMES[event]),
  ].join(" · ");
}
