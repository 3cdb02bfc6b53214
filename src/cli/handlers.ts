import { relative, resolve } from "node:path";
import type { Budgets } from "../analysis/budgets";
import type { Finding } from "../analysis/findings";
import { handlerBudget } from "../analysis/tool-names";
import { plural } from "../analysis/wording";
import type { Verdict } from "../handlers/types";
import { readSource, sourcesUnder, type Source } from "../load/sources";
import { InputError } from "../model/input-error";
import { chooseFix, handlersIn, HelperFindings } from "./handler-fixes";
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
  const byFile = new Map<string, HandlerReport[]>();
  const runTime: RunTimeReport[] = [];
  const helperFindings = new HelperFindings();
  const findings: Finding[] = [];
  async function read(file: string, budgets: Budgets): Promise<HandlerReport[]> {
    const source = await readSource(file);
    const reports = await reportOn(source, budgets, runTime);
    findings.push(...(await helperFindings.newIn(source)));
    return reports;
  }
  for (const path of paths) {
    const walked = await sourcesUnder(path);
    for (const file of walked ?? [path]) {
      if (byFile.has(resolve(file))) continue;
      const reports = await read(file, await budgetsFor(file, {})).catch((error: unknown) => {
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
): Promise<HandlerReport[]> {
  const file = source.path;
  const reports: HandlerReport[] = [];
  for (const handler of await handlersIn(source)) {
    const { tool, line, framework, faults, isPaged, verdict, grounds } = handler;
    const fix = await chooseFix(source, handler, handlerBudget(budgets, tool));
    reports.push({
      tool,
      file,
      line,
      framework,
      verdict,
      grounds,
      findings: faults.map(({ rule, message, remedy, cause, line }) => ({
        rule,
        severity: "warning",
        message,
        remedy,
        place: { file: resolve(cause.path) === resolve(file) ? file : relative(".", cause.path), line },
      })),
      paged: isPaged,
      ...("reason" in fix ? { fixable: false, reason: fix.reason } : { fixable: true }),
    });
  }
  runTime.push(...(await runTimeToolsIn(source)));
  return reports;
}

function describe({ tool, file, line, framework, findings, paged, reason }: HandlerReport): string[] {
  const facts = styled("dim", paged ? `${framework}, paged` : framework);
  return [
    `${inert(file)}:${line}  ${styled("bold", inert(tool))}  ${facts}`,
    ...findings.map(
      ({ rule, message, place }) =>
        `  ${styled("yellow", rule)} (line ${place.line ?? line}): ${inert(message)}`,
    ),
    ...(findings.length > 0 && reason ? [`  No automatic fix: ${inert(reason)}`] : []),
  ];
}

function describeFinding({ rule, message, remedy, place }: Finding): string {
  return `${inert(place.file ?? "")}:${place.line}  ${styled("yellow", rule)}: ${inert(`${message} ${remedy}`)}`;
}

function summary(handlers: HandlerReport[], fileCount: number): string {
  const files = plural(fileCount, "source file");
  if (handlers.length === 0) return `No tool handlers found in ${files}.`;
  const flagged = handlers.filter(({ findings }) => findings.length > 0);
  const fixable = flagged.filter((handler) => handler.fixable).length;
  const counts = `\n${plural(handlers.length, "handler")} in ${files}, ${flagged.length} with findings.`;
  return fixable > 0 ? `${counts} Fix ${fixable} with: context-budget fix FILE --tool NAME` : counts;
}
