// The manual's queries, in the real engines.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { canRun, requireDuckDb } from "../editor/harness/programs";
import { requireClickHouse } from "../frameworks/python-environments";
import { cli } from "../support/cli";
import { toolLog } from "../support/tool-runs";
import { scratchFolder } from "../support/transcripts";

const MANUAL = readFileSync(join(import.meta.dirname, "../../docs/many-runs.md"), "utf8");
const queryUnder = (heading) => /```sql\n([^`]+)```/.exec(MANUAL.split(`### ${heading}\n`)[1])[1];

const inFolder = (cwd) => ({ cwd, env: { HOME: cwd, USERPROFILE: cwd }, encoding: "utf8" });
// DuckDB's shell writes a boolean as a string.
const booleans = (_key, value) => (value === "true" || value === "false" ? value === "true" : value);
const duckDb = (folder, query) =>
  JSON.parse(execFileSync(requireDuckDb(), ["-json", "-c", query], inFolder(folder)) || "[]", booleans);
const clickHouse = (folder, query) => {
  const script = "import chdb, sys; print(chdb.query(sys.argv[1], 'JSON'))";
  return JSON.parse(execFileSync(requireClickHouse(), ["-c", script, query], inFolder(folder))).data;
};
const hasDuckDb = canRun("DuckDB", requireDuckDb);

function withRows(logs) {
  const folder = scratchFolder(Object.fromEntries(logs.map((log, run) => [`runs/${run + 10}.jsonl`, log])));
  writeFileSync(join(folder, "results.jsonl"), cli(folder, "analyze", "runs", "--rows").stdout);
  writeFileSync(join(folder, "turns.jsonl"), cli(folder, "analyze", "runs", "--rows", "--turns").stdout);
  return folder;
}

for (const [engine, ask, isThere] of [
  ["DuckDB", duckDb, hasDuckDb],
  ["ClickHouse", clickHouse, canRun("ClickHouse", requireClickHouse)],
]) {
  test.runIf(isThere)(`${engine} ranks tools as analyze does`, () => {
    const folder = withRows([
      ...Array.from({ length: 21 }, (_, run) =>
        toolLog(`run${run}`, [
          ["read", 100 * (run + 1)],
          ["grep", 50],
        ]),
      ),
      toolLog("resumed", [
        ["read", 2100, "run20"],
        ["grep", 50, "run20"],
        ["2026-01-01", 400],
      ]),
      ...["tie_z", "tie_a", "tie_m"].map((tool) => toolLog(tool, [[tool, 200]])),
      toolLog("unpriced", [
        ["grep", 70],
        ["rare", 90],
      ]).replace(/claude-[\w-]+/g, "claude-synthetic"),
    ]);
    const answer = ask(folder, queryUnder(`Tools, in ${engine}`));
    // 100 to 2,100 tokens, each in two prompts, and the last in one more of the resumed log.
    expect(answer[0]).toMatchObject({
      tool: "read",
      calls: 21,
      overBudget: 1,
      carriedTokens: 48_300,
      median: 1100,
      p95: 2000,
    });
    expect(answer.at(-1)).toMatchObject({ tool: "rare", cost: null, costIsPartial: true });
    const { tools } = JSON.parse(cli(folder, "analyze", "runs", "--json").stdout);
    expect(answer).toEqual(
      tools.map((tool) => ({ ...tool, largest: undefined, cost: tool.cost && expect.closeTo(tool.cost, 9) })),
    );
  });
}

test.runIf(hasDuckDb)("turns add up by project and day, each once", () => {
  const log = toolLog("a", [["read", 1000]], { cwd: "/synthetic", timestamp: "2026-01-02T23:59:00Z" });
  const dollars = expect.closeTo(((1000 + 2070) * 3 + 140 * 15) / 1e6, 9);
  expect(duckDb(withRows([log, log]), queryUnder("Projects, by day"))).toEqual([
    {
      project: "/synthetic",
      agent: "Claude Code",
      day: "2026-01-02",
      turns: 2,
      peak: 2070,
      dollars,
      unpriced: 0,
    },
  ]);
});

test.runIf(hasDuckDb)("no name becomes a formula in a spreadsheet", () => {
  const tools = ["=1+1", "+1", "-1", "@SUM(1)", "\t=1", "a-b"];
  const folder = withRows([
    toolLog(
      "a",
      tools.map((tool) => [tool, 50]),
      { cwd: "=2+2" },
    ),
  ]);
  duckDb(folder, queryUnder("For a spreadsheet"));
  expect(duckDb(folder, "SELECT tool, project, tokens FROM read_csv('results.csv', quote = '\"')")).toEqual(
    ["'=1+1", "'+1", "'-1", "'@SUM(1)", "'\t=1", "a-b"].map((tool) => ({
      tool,
      project: "'=2+2",
      tokens: 50,
    })),
  );
});
