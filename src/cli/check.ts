import { Option, type Command } from "commander";
import { plural } from "../analysis/wording";
import { OUTDATED_HELPER } from "../handlers/types";
import { InputError } from "../model/input-error";
import type { Verdict } from "./gate";
import { parseTokens } from "./options";
import { sarifLog } from "./sarif";
import { inert, printJson, styled } from "./terminal";

const FORMATS = ["text", "json", "sarif"] as const;
const CHECK_FAILED = 1;

interface CheckOptions {
  budget?: number;
  startServers?: boolean;
  format: (typeof FORMATS)[number];
}

export function addCheckCommand(program: Command): void {
  program
    .command("check")
    .description("fail if a transcript or a handler breaks a budget")
    .argument("[paths...]", "transcripts, source files, or folders of both")
    .option("--start-servers", "also start the MCP servers that the budget file lists, and make its calls")
    .addOption(new Option("--budget <tokens>", "the budget for one tool result").argParser(parseTokens))
    .addOption(new Option("--format <format>", "how to print the findings").choices(FORMATS).default("text"))
    .addOption(new Option("--json", "the same as --format json").implies({ format: "json" }))
    .action(check);
}

async function check(paths: string[], { budget, format, startServers = false }: CheckOptions): Promise<void> {
  if (paths.length === 0 && !startServers)
    throw new InputError("Name the paths to check, or give --start-servers.");
  // Imported on use, so that other commands do not load the parser.
  const { checkPaths } = await import("./gate");
  const verdict = await checkPaths(paths, { toolResult: budget }, startServers);
  for (const { file, message } of verdict.warnings) console.error(inert(`Warning: ${file}: ${message}`));
  if (verdict.checked.transcripts + verdict.checked.handlers === 0 && !startServers)
    throw new InputError("Nothing was checked: no transcript and no tool handler was found.");

  if (format === "sarif") printJson(sarifLog(verdict.findings));
  else if (format === "json") printJson({ version: 1, ...verdict });
  else console.log(verdictText(verdict));
  if (!verdict.passed) process.exitCode = CHECK_FAILED;
}

function verdictText({ passed, findings, checked, unknown }: Verdict): string {
  const lines = findings.map(({ place, rule, message, remedy, fails }) => {
    const where = inert(place.file) + (place.line ? `:${place.line}` : "");
    return `${where}  ${fails ? styled("red", "fail") : styled("dim", "note")}  ${rule}  ${inert(rule === OUTDATED_HELPER ? `${message} ${remedy}` : message)}`;
  });
  const failures = findings.filter(({ fails }) => fails).length;
  const others = findings.length - failures;
  const summary = [
    passed
      ? "Passed: no broken budget"
      : `Failed: ${plural(failures, checked.servers || findings.some(({ rule }) => rule === "transcript-not-read") ? "fault" : "broken budget")}`,
    ` in ${checked.servers ? `${plural(checked.servers, "server")}, ` : ""}`,
    `${plural(checked.transcripts, "transcript")} and ${plural(checked.handlers, "handler")}`,
    others > 0 ? `, with ${plural(others, "other finding")}.` : ".",
    unknown.length > 0
      ? ` The result of ${plural(unknown.length, "handler")} is of unknown size: context-budget handlers says why.`
      : "",
  ].join("");
  return [...lines, ...(lines.length > 0 ? [""] : []), styled("bold", summary)].join("\n");
}
