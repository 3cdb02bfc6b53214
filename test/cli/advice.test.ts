// advise, overview, statusline and compare --max-increase, on synthetic logs.
import { spawnSync } from "node:child_process";
import { utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI, cli } from "../support/cli";
import { call, jsonl, prose, result, scratchFolder, Session, text } from "../support/transcripts";

/** One result of 30,000 tokens, then nine turns more: 1,000 + 9 × 31,070 = 280,630 tokens sent. */
function log(id, more = {}) {
  const session = new Session({ sessionId: id, ...more }).user(`Task ${id}`);
  session
    .reply([call("a", "mcp__db__query")], { input: 1000 })
    .user([result("a", `${prose(30_000)}\nrow_key_1`)]);
  for (let turn = 2; turn <= 10; turn++)
    session.reply([text(turn === 4 ? "See row_key_1." : "So.")], { input: 31_070, output: 3 }).user("On");
  return jsonl(session.records);
}
const json = (folder, ...args) => JSON.parse(cli(folder, ...args, "--json").stdout);

test("advise names the action, for a file and for a folder, and analyze --use the lines", () => {
  const folder = scratchFolder({ "a.jsonl": log("a"), "b.jsonl": log("b") });
  const [one, both] = [json(folder, "advise", "a.jsonl"), json(folder, "advise", ".")];
  expect(one).toMatchObject({ version: 1, actions: [{ kind: "page", target: "mcp__db__query" }] });
  expect(both.actions[0].saves.sentTokens).toBe(2 * one.actions[0].saves.sentTokens);
  expect(cli(folder, "advise", "a.jsonl").stdout).toMatch(
    /^1\. Page mcp__db__query at [\d,]+ tokens\n +Would have saved ~/,
  );
  expect(json(folder, "analyze", "a.jsonl", "--use").threads[0].toolResults[0].use).toEqual({
    lines: 2,
    usedLines: [[2, 2]],
    lastUsedTurn: 4,
  });
  expect(json(folder, "simulate", "a.jsonl", "--page-tokens", "2000").expected.turns).toHaveLength(11);
});

test("with no arguments it sums up this folder's runs, and can be widened", () => {
  const elsewhere = ".claude/projects/-other/c.jsonl";
  const folder = scratchFolder({
    "a.jsonl": log("a"),
    "b.jsonl": log("b"),
    [elsewhere]: log("c", { cwd: "/other" }),
  });
  utimesSync(join(folder, "b.jsonl"), new Date(2020, 0), new Date(2020, 0));
  expect(cli(folder)).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^2 runs: 20 turns, 561k tokens sent[^]*1\. Page/),
  });
  expect(json(folder, "overview", "--since", "7d")).toMatchObject({
    runs: [
      {
        title: "Task a",
        agent: "Claude Code",
        peak: { tokens: 31_070 },
        compactions: 0,
        sentTokens: 280_630,
      },
    ],
  });
  expect(json(folder, "--all-projects").projects).toContainEqual(
    expect.objectContaining({ project: "/other", turns: 10 }),
  );
  expect(cli(scratchFolder())).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("No run was found"),
  });
});

test("statusline gives the window, the last large result and when the cache goes cold", () => {
  const folder = scratchFolder({ "a.jsonl": log("a") });
  const line = (status) =>
    spawnSync(process.execPath, [CLI, "statusline"], {
      cwd: folder,
      env: { HOME: folder, TZ: "UTC" },
      input: JSON.stringify(status),
      encoding: "utf8",
    }).stdout;
  const context_window = {
    context_window_size: 200_000,
    current_usage: { input_tokens: 1000, cache_read_input_tokens: 49_000 },
  };
  const prompt_cache = { warm: true, expires_at: Date.UTC(2100, 0, 1, 14, 5) / 1000 };
  expect(line({ transcript_path: "a.jsonl", context_window, prompt_cache })).toMatch(
    /^Context 50k of 200k \(25%\) · last large result: mcp__db__query ~[\d.]+k · cache cold at 14:05\n$/,
  );
  expect(line({ transcript_path: "absent", prompt_cache: { expires_at: 1 } })).toBe(
    "Context not counted yet · cache cold\n",
  );
});

test("compare takes in subagents, and fails on an increase", () => {
  const subagent = log("b", { isSidechain: true, agentId: "x" });
  const folder = scratchFolder({
    "a.jsonl": log("a"),
    "b.jsonl": log("b"),
    "b/subagents/agent-x.jsonl": subagent,
  });
  const { sentTokens, run } = json(folder, "compare", "a.jsonl", "b.jsonl");
  expect([sentTokens.after.value, run.sentTokens.after.value]).toEqual([280_630, 2 * 280_630]);
  const status = (limit, ...files) => cli(folder, "compare", ...files, "--max-increase", limit).status;
  expect([
    status("99%", "a.jsonl", "b.jsonl"),
    status("100%", "a.jsonl", "b.jsonl"),
    status("0", "b.jsonl", "a.jsonl"),
  ]).toEqual([1, 0, 0]);
});
