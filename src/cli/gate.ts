// What `check` reads, and what makes it fail.
import { join, resolve } from "node:path";
import { contextBudget, type BudgetLayer, type Budgets } from "../analysis/budgets";
import { findFaults, type Finding } from "../analysis/findings";
import { withModelSettings } from "../analysis/model-settings";
import { languageOf } from "../handlers/syntax/parser";
import type { FileNote } from "../live/many-runs";
import { filesUnder, isFolder, readEach } from "../load/folders";
import { readSource, sourcesUnder } from "../load/sources";
import type { Transcript } from "../model/transcript";
import { handlersIn, HelperFindings } from "./handler-fixes";
import { loadInput } from "./input";
import { budgetsFor } from "./options";

const BROKEN_BUDGETS = new Set([
  "over-budget",
  "context-over-budget",
  "system-over-budget",
  "definitions-over-budget",
  "unbounded-result",
  "lossy-truncation",
]);

const UNKNOWN_WINDOW =
  'Turns whose window is unknown are not held to the context budget. Give "context" in tokens, or the window under "models".';

export interface GateFinding extends Finding {
  place: Finding["place"] & { file: string };
  tool?: string;
  fails: boolean;
}

export interface Verdict {
  passed: boolean;
  checked: { transcripts: number; sourceFiles: number; handlers: number };
  /** Those that fail come first. */
  findings: GateFinding[];
  /** What could not be checked, or only in part. */
  warnings: FileNote[];
}

/** Throws an InputError if a file that is named cannot be read. */
export async function checkPaths(paths: string[], flags: BudgetLayer): Promise<Verdict> {
  const gate = new Gate();
  for (const path of new Set(paths)) {
    if (path !== "-" && (await isFolder(path))) await gate.checkFolder(path, flags);
    else if (languageOf(path)) await gate.checkSource(path);
    else gate.checkTranscript((await loadInput(path)).transcript, await budgetsFor(path, flags));
  }
  const { checked, warnings } = gate;
  const findings = gate.findings.toSorted((a, b) => Number(b.fails) - Number(a.fails));
  return { passed: !findings.some(({ fails }) => fails), checked, findings, warnings };
}

class Gate {
  readonly checked = { transcripts: 0, sourceFiles: 0, handlers: 0 };
  readonly findings: GateFinding[] = [];
  readonly warnings: FileNote[] = [];
  /** Paths may overlap. */
  private readonly done = new Set<string>();
  private readonly helpers = new HelperFindings();

  async checkFolder(folder: string, flags: BudgetLayer): Promise<void> {
    // A broken budget file is an error even where there is only code.
    await budgetsFor(join(folder, "*"), flags);
    let found = 0;
    for await (const outcome of readEach(filesUnder(folder))) {
      if (outcome.kind === "broken") this.skip(outcome.path, outcome.message);
      if (outcome.kind !== "run") continue;
      this.checkTranscript(outcome.transcript, await budgetsFor(outcome.path, flags));
      found += 1;
    }
    for (const file of (await sourcesUnder(folder)) ?? []) {
      try {
        found += await this.checkSource(file);
      } catch (error) {
        this.skip(file, error instanceof Error ? error.message : String(error));
      }
    }
    if (found === 0) this.warnings.push({ file: folder, message: "It holds no transcript and no handler." });
  }

  checkTranscript(transcript: Transcript, budgets: Budgets): void {
    const [own = ""] = transcript.files;
    if (this.done.has(resolve(own))) return;
    for (const finding of findFaults(transcript, budgets)) this.add(finding, finding.place.file ?? own);
    for (const { message, line } of transcript.warnings)
      this.warnings.push({ file: own, message: (line ? `Line ${line}: ` : "") + message });
    const turns = transcript.threads.flatMap((thread) => withModelSettings(thread, budgets.models).turns);
    if (turns.some(({ window }) => contextBudget(budgets, window) === null))
      this.warnings.push({ file: own, message: UNKNOWN_WINDOW });
    for (const file of transcript.files) this.done.add(resolve(file));
    this.checked.transcripts += 1;
  }

  /** Returns how many handlers it has. */
  async checkSource(file: string): Promise<number> {
    const source = await readSource(file);
    const handlers = await handlersIn(source);
    if (this.done.has(resolve(file))) return handlers.length;
    for (const finding of await this.helpers.newIn(source)) this.add(finding, file);
    for (const { tool, faults } of handlers) {
      for (const { rule, message, remedy, line } of faults)
        this.add({ rule, severity: "warning", message, remedy, place: { line }, tool }, file);
    }
    this.done.add(resolve(file));
    this.checked.sourceFiles += 1;
    this.checked.handlers += handlers.length;
    return handlers.length;
  }

  private add(finding: Finding & { tool?: string }, file: string): void {
    if (this.done.has(resolve(file))) return;
    // Field by field, so that no quoted payload that a rule may add reaches a CI log.
    const { rule, severity, message, remedy, place, tool } = finding;
    const fails = BROKEN_BUDGETS.has(rule);
    this.findings.push({ rule, severity, message, remedy, place: { ...place, file }, tool, fails });
  }

  private skip(file: string, cause: string): void {
    this.warnings.push({ file, message: `Not checked. ${cause}` });
  }
}
