// What `check` reads, and what makes it fail.
import { join, relative, resolve } from "node:path";
import { contextBudget, mergeBudgets, type BudgetLayer, type Budgets } from "../analysis/budgets";
import { findFaults, type Finding } from "../analysis/findings";
import { withModelSettings } from "../analysis/model-settings";
import { languageOf } from "../handlers/syntax/parser";
import type { FileNote } from "../runs/ranking";
import { filesUnder, isFolder, readEach, readWhole } from "../runs/read-each";
import { readSource } from "../sources/sources";
import { toolSourcesUnder } from "../sources/tool-sources";
import { InputError } from "../model/input-error";
import type { Transcript } from "../model/transcript";
import { exceptionsFor, findingOf, handlersIn, HelperFindings, service } from "./handler-fixes";
import { loadInput } from "./input";
import { budgetFileIn, budgetsFor } from "./options";
import { NOT_MEASURED, serverFindings } from "./server-gate";

const NOT_READ = "transcript-not-read";

const BROKEN_BUDGETS = new Set([
  "over-budget",
  "context-over-budget",
  "system-over-budget",
  "definitions-over-budget",
  "unbounded-result",
  "lossy-truncation",
  NOT_MEASURED,
  NOT_READ,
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
  checked: { transcripts: number; sourceFiles: number; handlers: number; servers?: number };
  /** The handlers whose result could not be traced. They do not fail. */
  unknown: Array<{ tool: string; file: string; line: number; grounds: string }>;
  /** Those that fail come first. */
  findings: GateFinding[];
  /** What could not be checked, or only in part. */
  warnings: FileNote[];
}

/** Throws an InputError if a file that is named cannot be read. */
export async function checkPaths(
  paths: string[],
  flags: BudgetLayer,
  startsServers: boolean,
): Promise<Verdict> {
  service.project.keepLayout();
  const gate = new Gate();
  for (const path of new Set(paths)) {
    if (path !== "-" && (await isFolder(path))) await gate.checkFolder(path, flags);
    else if (languageOf(path)) await gate.checkSource(path);
    else await gate.checkTranscript((await loadInput(path)).transcript, await budgetsFor(path, flags));
  }
  await gate.checkServers(paths[0] ?? ".", flags, startsServers);
  const { checked, unknown, warnings } = gate;
  const findings = gate.findings.toSorted((a, b) => Number(b.fails) - Number(a.fails));
  return { passed: !findings.some(({ fails }) => fails), checked, unknown, findings, warnings };
}

class Gate {
  readonly checked: Verdict["checked"] = { transcripts: 0, sourceFiles: 0, handlers: 0 };
  readonly findings: GateFinding[] = [];
  readonly unknown: Verdict["unknown"] = [];
  readonly warnings: FileNote[] = [];
  /** Paths may overlap. */
  private readonly done = new Set<string>();
  private readonly helpers = new HelperFindings();

  async checkFolder(folder: string, flags: BudgetLayer): Promise<void> {
    // A broken budget file is an error even where there is only code.
    await budgetsFor(join(folder, "*"), flags);
    let found = 0;
    for await (const outcome of readEach(filesUnder(folder), readWhole)) {
      if ((await exceptionsFor(outcome.path)).excludes(outcome.path)) continue;
      if (outcome.kind === "broken") this.skip(outcome.path, outcome.message);
      if (outcome.kind !== "run") continue;
      await this.checkTranscript(outcome.transcript, await budgetsFor(outcome.path, flags));
      found += 1;
    }
    for (const file of (await toolSourcesUnder(folder)) ?? []) {
      try {
        found += await this.checkSource(file);
      } catch (error) {
        this.skip(file, error instanceof Error ? error.message : String(error));
      }
    }
    if (found === 0) this.warnings.push({ file: folder, message: "It holds no transcript and no handler." });
  }

  async checkTranscript(transcript: Transcript, budgets: Budgets): Promise<void> {
    const [own = ""] = transcript.files;
    if (this.done.has(resolve(own))) return;
    const exceptions = await exceptionsFor(own);
    for (const finding of findFaults(transcript, budgets)) {
      const file = finding.place.file ?? own;
      if (!this.done.has(resolve(file)) && !exceptions.ignores(finding.rule, finding.tool, file, own))
        this.add(finding, file);
    }
    for (const { message, line, isMostlyUnread } of transcript.warnings) {
      if (isMostlyUnread && !exceptions.ignores(NOT_READ, undefined, own)) {
        const remedy = "Save the transcript again, or exclude the file if it is none.";
        this.add({ rule: NOT_READ, severity: "error", message, remedy, place: {} }, own);
      } else this.warnings.push({ file: own, message: (line ? `Line ${line}: ` : "") + message });
    }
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
    for (const { tool, line, faults, verdict, grounds } of handlers) {
      for (const fault of faults) this.add({ ...findingOf(fault, file), tool }, file);
      if (verdict === "unknown") this.unknown.push({ tool, file, line, grounds });
    }
    this.done.add(resolve(file));
    this.checked.sourceFiles += 1;
    this.checked.handlers += handlers.length;
    return handlers.length;
  }

  /** A budget file comes with a checkout, so its commands run only when the user says so. */
  async checkServers(near: string, flags: BudgetLayer, mayStart: boolean): Promise<void> {
    const file = await budgetFileIn(near);
    const servers = Object.keys(file?.mcp?.servers ?? {}).length;
    if (!file || servers === 0) {
      if (mayStart) throw new InputError('No budget file lists a server under "mcp" and "servers".');
      return;
    }
    const path = relative(".", file.path);
    if (!mayStart) {
      this.warnings.push({ file: path, message: "Its servers are checked only with --start-servers." });
      return;
    }
    const exceptions = await exceptionsFor(path);
    for (const finding of await serverFindings(path, file, mergeBudgets(file, flags)))
      if (!exceptions.ignores(finding.rule, finding.tool, path)) this.add(finding, path);
    this.checked.servers = servers;
  }

  private add(finding: Finding & { tool?: string }, file: string): void {
    // Field by field, so that no quoted payload that a rule may add reaches a CI log.
    const { rule, severity, message, remedy, place, tool } = finding;
    const fails = BROKEN_BUDGETS.has(rule);
    this.findings.push({
      rule,
      severity,
      message,
      remedy,
      place: { ...place, file: place.file ?? file },
      tool,
      fails,
    });
  }

  private skip(file: string, cause: string): void {
    this.warnings.push({ file, message: `Not checked. ${cause}` });
  }
}
