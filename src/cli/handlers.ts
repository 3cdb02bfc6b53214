import { dirname, join, resolve } from "node:path";
import type { Budgets } from "../analysis/budgets";
import type { Finding } from "../analysis/findings";
import { handlerBudget } from "../analysis/tool-names";
import { plural } from "../analysis/wording";
import { perKey } from "../handlers/project/layout";
import type { Verdict } from "../handlers/types";
import { readSource, type Source } from "../sources/sources";
import { toolSourcesUnder } from "../sources/tool-sources";
import { InputError } from "../model/input-error";
import { obstaclesIn } from "./fixability";
import { findingOf, handlersIn, HelperFindings, service } from "./handler-fixes";
import { budgetsFor } from "./options";
import { describeRunTime, type RunTimeReport, runTimeToolsIn } from "./run-time-tools";
import { adviceAfterList } from "./server-fix";
import { inert, printJson, styled } from "./terminal";

interface HandlerReport {
  tool: string;
  file: string;
  line: number;
  framework: string;
  verdict: Verdict;
  grounds: string;
  findings: Finding[];
  paged: boolean;
  fixable: boolean;
  reason?: string;
}

export async function listHandlers(paths: string[], asJson: boolean): Promise<void> {
  service.project.keepLayout();
  const byFile = new Map<string, HandlerReport[]>();
  const runTime: RunTimeReport[] = [];
  const helperFindings = new HelperFindings();
  const findings: Finding[] = [];
  async function read(file: string, budgets: Budgets): Promise<HandlerReport[]> {
    const source = await readSource(file);
    const reports = await reportOn(source, budgets, runTime, asJson);
    findings.push(...(await helperFindings.newIn(source)));
    return reports;
  }
  for (const path of paths) {
    const walked = await toolSourcesUnder(path);
    const budgetsIn = perKey((folder) => budgetsFor(join(folder, "*"), {}));
    for (const file of walked ?? [path]) {
      if (byFile.has(resolve(file))) continue;
      const reports = await read(file, await budgetsIn(dirname(file))).catch((error: unknown) => {
        if (!walked) throw error;
        // One file that nobody asked for by name must not hide the rest of its folder.
        const cause = error instanceof InputError ? error.message : `${file}: ${String(error)}`;
        console.error(inert(`Skipped: ${cause}`));
        return [];
      });
      byFile.set(resolve(file), reports);
    }
  }
  const handlers = [...byFile.values()].flat();
  if (asJson) printJson({ version: 1, handlers, runTime, findings });
  else {
    console.log(
      [
        ...handlers.flatMap(describe),
        ...findings.map(describeFinding),
        summary(handlers, byFile.size),
        ...describeRunTime(runTime),
      ].join("\n"),
    );
    const advice = await adviceAfterList(handlers);
    if (advice) console.log(inert(advice));
  }
}

async function reportOn(
  source: Source,
  budgets: Budgets,
  runTime: RunTimeReport[],
  asJson: boolean,
): Promise<HandlerReport[]> {
  const file = source.path;
  const reports: HandlerReport[] = [];
  const handlers = await handlersIn(source);
  runTime.push(...(await runTimeToolsIn(source)));
  // The text says whether a tool can be fixed only where it is flagged.
  const tried = new Set(handlers.filter(({ faults }) => asJson || faults.length > 0));
  const obstacleTo = await obstaclesIn(source, tried.size);
  for (const handler of handlers) {
    const { tool, line, framework, faults, isPaged, verdict, grounds } = handler;
    const reason = tried.has(handler) ? await obstacleTo(handler, handlerBudget(budgets, tool)) : undefined;
    reports.push({
      tool,
      file,
      line,
      framework,
      verdict,
      grounds,
      findings: faults.map((fault) => findingOf(fault, file)),
      paged: isPaged,
      fixable: tried.has(handler) && reason === undefined,
      reason,
    });
  }
  return reports;
}

function describe(handler: HandlerReport): string[] {
  const { tool, file, line, framework, verdict, grounds, findings, reason } = handler;
  const facts = styled("dim", `${framework}, ${verdict}${isIgnored(handler) ? ", ignored" : ""}`);
  const where = (place: Finding["place"]): string =>
    `${place.file === file ? "line " : `${inert(place.file ?? "")}:`}${place.line ?? line}`;
  return [
    `${inert(file)}:${line}  ${styled("bold", inert(tool))}  ${facts}`,
    ...findings.map(
      ({ rule, message, place }) => `  ${styled("yellow", rule)} (${where(place)}): ${inert(message)}`,
    ),
    ...(verdict === "unknown" ? [`  ${inert(grounds)}`] : []),
    ...(findings.length > 0 && reason ? [`  No automatic fix: ${inert(reason)}`] : []),
  ];
}

function isIgnored({ verdict, findings }: HandlerReport): boolean {
  return (verdict === "unbounded" || verdict === "lossy") && findings.length === 0;
}

function describeFinding({ rule, message, remedy, place }: Finding): string {
  return `${inert(place.file ?? "")}:${place.line}  ${styled("yellow", rule)}: ${inert(`${message} ${remedy}`)}`;
}

function summary(handlers: HandlerReport[], fileCount: number): string {
  const files = plural(fileCount, "source file");
  if (handlers.length === 0) return `No tool handlers found in ${files}.`;
  const flagged = handlers.filter(({ findings }) => findings.length > 0);
  const fixable = flagged.filter((handler) => handler.fixable).length;
  const others = Object.entries({
    ignored: handlers.filter(isIgnored).length,
    unknown: handlers.filter(({ verdict }) => verdict === "unknown").length,
  }).map(([word, count]) => (count > 0 ? `, ${count} ${word}` : ""));
  const counts = `\n${plural(handlers.length, "handler")} in ${files}, ${flagged.length} with findings${others.join("")}.`;
  return fixable > 0
    ? `${counts} Fix ${fixable} with: context-budget fix FILE --tool NAME, or PATH --all`
    : counts;
}
