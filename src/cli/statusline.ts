import { json } from "node:stream/consumers";
import type { Command } from "commander";
import { resultBudget } from "../analysis/budgets";
import { percent, shortTokens } from "../analysis/wording";
import { InputError } from "../model/input-error";
import { lastLargeResult } from "../reading/last-large-result";
import { isFields, type Fields } from "../runtime/kinds";
import { budgetsFor } from "./options";
import { clip } from "./terminal";

const USAGE =
  'It takes Claude Code\'s status on standard input. In its settings: {"statusLine":{"type":"command","command":"context-budget statusline"}}';
const PROMPT_PARTS = ["input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens"];

export function addStatuslineCommand(program: Command): void {
  program
    .command("statusline")
    .description("print one line for Claude Code's status bar")
    .action(async () => {
      const status = process.stdin.isTTY ? undefined : await json(process.stdin).catch(() => undefined);
      if (!isFields(status)) throw new InputError(USAGE);
      const parts = [windowPart(status), await resultPart(status), cachePart(status)];
      console.log(parts.filter(Boolean).join(" · "));
    });
}

const fieldsOf = (value: unknown): Fields => (isFields(value) ? value : {});
const numberOf = (value: unknown): number => (typeof value === "number" && value > 0 ? value : 0);

function windowPart(status: Fields): string {
  const { context_window_size, current_usage, used_percentage } = fieldsOf(status["context_window"]);
  const used = PROMPT_PARTS.reduce((sum, part) => sum + numberOf(fieldsOf(current_usage)[part]), 0);
  const window = numberOf(context_window_size);
  if (!used)
    return numberOf(used_percentage)
      ? `Context ${percent(numberOf(used_percentage), 100)}`
      : "Context not counted yet";
  return `Context ${shortTokens(used)}${window ? ` of ${shortTokens(window)} (${percent(used, window)})` : ""}`;
}

/** A log that is not there yet, or a broken budget file, must not blank the line. */
async function resultPart({ transcript_path: path }: Fields): Promise<string | undefined> {
  if (typeof path !== "string") return undefined;
  try {
    const budgets = await budgetsFor("./*", {});
    const result = await lastLargeResult(path, (tool) => resultBudget(budgets, tool));
    return result && `last large result: ${clip(result.tool, 32)} ${shortTokens(result.tokens, true)}`;
  } catch {
    return undefined;
  }
}

/** A time of day, since the line is not drawn again while nothing happens. */
function cachePart(status: Fields): string | undefined {
  const { expires_at: expiry, warm } = fieldsOf(status["prompt_cache"]);
  const cold = new Date(typeof expiry === "string" ? expiry : 1000 * numberOf(expiry));
  if (warm !== false && cold.getTime() > Date.now())
    return `cache cold at ${cold.toTimeString().slice(0, 5)}`;
  return warm === false || cold.getTime() > 0 ? "cache cold" : undefined;
}
