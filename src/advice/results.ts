// Getting less from tools: paging one, reading a file once, and keeping a command's output out of the window.
import { codingAgent, instructionFor } from "../analysis/agents";
import { bareToolName } from "../analysis/budgets";
import { promptCount } from "../analysis/composition";
import type { ResultProfile } from "../analysis/results";
import { groupBy } from "../analysis/rules/group-by";
import { READING_HABIT, safeName, SHELL_HABIT, sourceOf } from "../analysis/rules/remedies";
import { mcpServerOf } from "../analysis/tool-names";
import { exactTokens, plural } from "../analysis/wording";
import type { Block } from "../model/transcript";
import { AROUND_A_PLACE, readOn, whatWasUsed } from "../simulate/further-reads";
import { pageWhere } from "../simulate/page";
import { reprice } from "../simulate/reprice";
import { runOf } from "../simulate/simulate";
import type { AdvisedThread, Candidate, Lever, Saving, Words } from "./lever";

const PAGE_SIZES = [8000, 4000, 2000];
/** Results that weigh less are not worth a replay. */
const LEAST_SHARE = 0.02;
const LEAST_REPEATS = 3;
const SEARCHING_HABIT = "Search for the names of matching files first, then search only the few that matter.";

/** The results that are over budget, in the groups that weigh enough. */
function heavyGroups(
  { results, sentTokens }: AdvisedThread,
  groupOf: (result: ResultProfile) => string | undefined,
): Array<[string, ResultProfile[]]> {
  const large = results.filter(({ overBudget, isError }) => overBudget && !isError);
  return [...groupBy(large, groupOf)].filter(
    (group): group is [string, ResultProfile[]] =>
      group[0] !== undefined &&
      group[1].reduce((sum, { carriedTokens }) => sum + carriedTokens, 0) >= LEAST_SHARE * sentTokens,
  );
}

/** With one further call wherever the agent used text beyond a first page. */
function savedByPaging(advised: AdvisedThread, results: ResultProfile[], tokens: number): Saving[] {
  const { thread } = advised;
  const ids = new Set(results.map(({ block }) => block.id));
  const expansion = readOn(
    thread,
    reprice(
      thread,
      pageWhere(thread, tokens, ({ id }) => ids.has(id)),
    ),
    whatWasUsed,
  );
  return expansion ? [advised.savedBy({ ...runOf(expansion.thread), realTurns: expansion.realTurns })] : [];
}

const targetOf = ({ thread }: AdvisedThread, { callBlockId }: ResultProfile): string | undefined =>
  thread.blocks[callBlockId ?? -1]?.facts?.target;

/** A coding agent's own tools are its maker's to change. */
export const canBePaged = (agent: string, tool: string): boolean =>
  !codingAgent(agent) || sourceOf(tool) === "mcp";

const page: Lever = (advised) =>
  heavyGroups(advised, ({ tool }) => (canBePaged(advised.agent, tool) ? tool : undefined)).flatMap(
    ([tool, results]) => {
      const budget = results[0]?.budget ?? 0;
      const counts = { results: results.length };
      return [...new Set([...PAGE_SIZES.filter((size) => size > budget), budget])].flatMap((tokens) =>
        savedByPaging(advised, results, tokens).map((saves): Candidate => {
          const words = ({ results: count = 0 }): Words => ({
            ...pagingWords(tool, tokens, count),
            strategy: { page: { tokens, tools: [tool] } },
          });
          return { kind: "page", target: tool, form: tokens, saves, counts, words };
        }),
      );
    },
  );

function pagingWords(tool: string, tokens: number, count: number): Words {
  const title = `Page ${tool} at ${exactTokens(tokens)} tokens`;
  const why = `It went over budget ${count === 1 ? "once" : plural(count, "time")}. The agent gets a first page, and can search the rest.`;
  if (sourceOf(tool) === "mcp") {
    const text = `context-budget mcp wrap --page-tokens ${tokens} --`;
    const how = `${why} Put mcp wrap before the server's command, or use the light bulb on its entry in the editor.`;
    return {
      title,
      how,
      copy: [{ where: `the command of ${mcpServerOf(tool) ?? "the server"}, at its start`, text }],
    };
  }
  const text = `context-budget fix FILE --tool ${safeName(bareToolName(tool), "TOOL")} --page-tokens ${tokens} --write`;
  return {
    title,
    how: `${why} Use the light bulb on its handler, or the fix command.`,
    copy: [{ where: "a terminal", text }],
  };
}

/** Output in a file is a first page and a search, like a paged result. */
const command: Lever = (advised) =>
  heavyGroups(advised, (result) =>
    codingAgent(advised.agent) && sourceOf(result.tool) === "shell" ? targetOf(advised, result) : undefined,
  ).flatMap(([target, results]) =>
    savedByPaging(advised, results, results[0]?.budget ?? 0).map((saves): Candidate => {
      const words = ({ results: count = 0 }): Words | null =>
        count < LEAST_REPEATS ? null : commandWords(advised.agent, target, count);
      return { kind: "command", isHabit: true, target, saves, counts: { results: results.length }, words };
    }),
  );

function commandWords(agent: string, target: string, count: number): Words {
  const [title, step, line] = /^(cat|nl|sed|head|tail|bat)\b/.test(target)
    ? [
        `Read less of each file with ${target}`,
        "search first, and read only the lines that it needs",
        READING_HABIT,
      ]
    : /^(rg|grep|git grep|find|fd)\b/.test(target)
      ? [`Narrow the searches with ${target}`, "list the matching files first", SEARCHING_HABIT]
      : [`Keep the output of ${target} out of the window`, "save it to a file, and search that", SHELL_HABIT];
  return {
    title,
    how: `It went over budget ${plural(count, "time")}. Have the agent ${step}.`,
    copy: instructionFor(agent, line),
  };
}

/** Of a read that repeats one still in the window, only the places that were then used had to come again. */
const reread: Lever = (advised) => {
  const reads = advised.results.filter(({ tool, isError }) => sourceOf(tool) === "file" && !isError);
  return [...groupBy(reads, (read) => targetOf(advised, read))].flatMap(([target, ofFile]): Candidate[] => {
    const repeats = ofFile.filter(({ block }, at) => isRepeat(block, ofFile[at - 1]?.block));
    if (target === undefined || repeats.length === 0) return [];
    const needed = ({ use, tokens }: Block): number =>
      (AROUND_A_PLACE * (use?.usedLines.length || 1)) / tokens;
    const saves = advised.savedWithout(repeats.map(({ block }) => [block, Math.max(0, 1 - needed(block))]));
    const words = ({ times = 0 }): Words | null =>
      times < LEAST_REPEATS
        ? null
        : {
            title: `Stop reading ${target} again and again`,
            how: `It was read again ${plural(times, "time")} while the window still held it, with up to ${exactTokens(
              repeats.reduce((most, { tokens }) => Math.max(most, tokens), 0),
              true,
            )} tokens a time. Split the file, or have the agent read only what it needs.`,
            copy: instructionFor(
              advised.agent,
              "Do not read a whole file again. Search it, and read only the lines that you need.",
            ),
          };
    return [{ kind: "reread", isHabit: true, target, saves, counts: { times: repeats.length }, words }];
  });
};

/** Another range of a file starts with other text. */
const isRepeat = (read: Block, before: Block | undefined): boolean =>
  before !== undefined &&
  before.lastTurn >= read.firstTurn &&
  before.preview === read.preview &&
  promptCount(read) > 0;

export const resultLevers = [page, command, reread];
