import { join } from "node:path";
import type { Command } from "commander";
import { Adviser, type Advice } from "../advice/advise";
import { noActionText, SAVINGS_NOTE, savingText } from "../advice/wording";
import { InputError } from "../model/input-error";
import { loadTranscript } from "../reading/transcript";
import { withUse } from "../reading/with-use";
import { withCopies } from "../runs/ranking";
import { filesUnder, isFolder } from "../runs/read-each";
import { loadInput } from "./input";
import { budgetsFor } from "./options";
import { inert, printJson, styled, wrapped } from "./terminal";

export function addAdviseCommand(program: Command): void {
  program
    .command("advise")
    .description("say what to change first, and what it would have saved")
    .argument(
      "[path]",
      "a transcript, a folder of them, or - for standard input; without one, this folder's newest run",
    )
    .option("--json", "print the advice as JSON")
    .action(advise);
}

async function advise(named: string | undefined, { json }: { json?: boolean }): Promise<void> {
  const path = named ?? (await (await import("./runs")).newestRun());
  if (named === undefined) console.error(`Reading the newest run: ${inert(path)}`);
  const advice =
    path !== "-" && (await isFolder(path)) ? await adviceOnFolder(path) : await adviceOnRun(path);
  if (json) printJson({ version: 1, ...advice });
  else
    console.log(
      [...actionLines(advice), ...(advice.actions.length > 0 ? ["", styled("dim", SAVINGS_NOTE)] : [])].join(
        "\n",
      ),
    );
}

async function adviceOnRun(path: string): Promise<Advice> {
  const adviser = new Adviser(await budgetsFor(path, {}));
  const transcript = await withUse(await loadInput(path));
  for (const { message } of transcript.warnings) console.error(inert(`Warning: ${message}`));
  return adviser.add(transcript).advice();
}

async function adviceOnFolder(folder: string): Promise<Advice> {
  const adviser = new Adviser(await budgetsFor(join(folder, "*"), {}));
  let runs = 0;
  for await (const [outcome, copies] of withCopies(filesUnder(folder))) {
    if (outcome.kind === "broken") console.error(inert(`Skipped ${outcome.path}: ${outcome.message}`));
    if (outcome.kind !== "run") continue;
    // The index has no text, and so no evidence of use.
    adviser.add(await withUse(await loadTranscript(outcome.path)), copies);
    runs++;
  }
  if (runs === 0) throw new InputError(`No transcript could be read in ${folder}.`);
  return adviser.advice();
}

export function actionLines(advice: Advice): string[] {
  const { actions, total } = advice;
  if (actions.length === 0) return [noActionText(advice)];
  return actions.flatMap(({ title, how, copy = [], saves }, at) => [
    ...(at > 0 ? [""] : []),
    `${at + 1}. ${styled("bold", inert(title))}`,
    `   Would have saved ${savingText(saves, total)}.`,
    ...wrapped(how, "   "),
    // A line to copy stays on one line.
    ...copy.map(({ where, text }) => `   ${styled("dim", inert(`In ${where}:`))} ${inert(text)}`),
  ]);
}
