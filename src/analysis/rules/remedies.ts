// Page or clear what can be read again; summarise only what cannot; never cut ids, write receipts or errors.
import { codingAgent, instructionFor } from "../agents";
import { bareToolName, resultBudget } from "../budgets";
import type { ResultProfile } from "../results";
import { canBeReadAgain, isNamedForWriting } from "../tool-effects";
import type { CopyLine, Remedy, Run } from "./rule";

type Source = "shell" | "file" | "mcp" | "other";

export function sourceOf(tool: string): Source {
  if (/^mcp_/.test(tool)) return "mcp";
  if (/bash|shell|terminal|command|stdin|^(exec|run)$/i.test(tool)) return "shell";
  return /^(read|read_?files?|view|open)$/i.test(tool) ? "file" : "other";
}

export const instruction = ({ format }: Run, text: string): CopyLine[] => instructionFor(format, text);

/** A name goes into a line to copy only if it cannot carry instructions of its own. */
export function safeName(name: string, otherwise = "a tool"): string {
  return /^[\w.-]{1,80}$/.test(name) ? name : otherwise;
}

/** A run may have thousands of findings about a few tools. */
const given = new WeakMap<Run, Map<string, Remedy>>();

/** How to get less from a tool without losing anything. */
export function smallerResults(run: Run, tool: string, isError = false): Remedy {
  const remedies = given.get(run) ?? new Map<string, Remedy>();
  const key = `${isError} ${tool}`;
  const remedy = remedies.get(key) ?? chooseRemedy(run, tool, isError);
  given.set(run, remedies.set(key, remedy));
  return remedy;
}

function chooseRemedy(run: Run, tool: string, isError: boolean): Remedy {
  const isOwnAgent = !codingAgent(run.format);
  const source = sourceOf(tool);
  const advise = (remedy: string, line: string): Remedy => ({ remedy, copy: instruction(run, line) });

  if (source === "shell")
    return advise(
      "Have long output saved to a file and searched there. A command may not be safe to run twice, so do not just cut it.",
      SHELL_HABIT,
    );
  if (isError)
    return {
      remedy:
        "Keep the error whole. Have the tool leave out what surrounds it, such as an echo of its input.",
    };
  if (isNamedForWriting(bareToolName(tool)))
    return {
      remedy:
        "Have the tool answer with a receipt: the ids and what changed, without the content. Do not cut it.",
    };
  // An editor that also shows files is long only when it does that.
  if (source === "file" || /editor/i.test(tool))
    return isOwnAgent
      ? PAGE
      : advise("Have the agent search first, and read only the lines that it needs.", READING_HABIT);
  if (!canBeReadAgain(tool))
    return {
      remedy:
        "This cannot be read again for free. Have it stored whole, and a summary returned that keeps every id and error.",
      copy: instruction(
        run,
        `Have ${safeName(tool)} write long output to a file, and return its path and a short summary.`,
      ),
    };
  if (isOwnAgent) return PAGE;
  const line = `Call ${safeName(tool)} with a narrow query, a filter or a limit, and ask for more only when you need it.`;
  if (source !== "mcp") return advise("Have the agent ask for less, and ask again when it needs more.", line);
  const remedy =
    "If the server is yours, have the tool return one page and a reference to the rest. Otherwise start it behind context-budget mcp wrap, or have the agent ask for less.";
  const cap = mcpCap(run, resultBudget(run.budgets, tool));
  return cap
    ? { remedy: `${remedy} ${MCP_CAP_EFFECT}`, copy: [...instruction(run, line), cap] }
    : advise(remedy, line);
}

const MCP_CAP_EFFECT =
  "The setting moves any MCP tool's long text to a file. Leave it out if you use one that returns images: their text would be cut.";

/** Offered only where it would have lost nothing. docs/rules.md says what was seen of the settings that we leave out. */
function mcpCap({ format, results }: Run, tokens: number): CopyLine | undefined {
  // The cap holds for every server. Only a result that is all text has `cautiousTokens`.
  const isHarmed = ({ tool, block, budget }: ResultProfile): boolean =>
    sourceOf(tool) === "mcp" && (block.cautiousTokens === undefined || budget > tokens);
  if (format !== "claude-code" || results.some(isHarmed)) return undefined;
  const env = { MAX_MCP_OUTPUT_TOKENS: String(tokens) };
  return { where: ".claude/settings.json", text: JSON.stringify({ env }) };
}

const PAGE: Remedy = {
  remedy: "Have the tool return one page and a reference to the rest, or ask it for less.",
};

export const SMALLER_CONTEXT =
  "Page or clear the results that can be read again, and summarise only what cannot. Start a new conversation for a new task.";

export const READING_HABIT =
  "Search a file before you read it, and read only the range of lines that you need.";

export const SHELL_HABIT =
  "Send long command output and its errors to a file, and print the exit status. Then search that file for failures and read its end. Read files and diffs in parts.";

export const SHORTER_INSTRUCTIONS =
  "Keep in it what every task needs. Move the rest to files that it names, which the agent can read when a task calls for them.";
