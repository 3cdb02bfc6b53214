import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { copilot, gemini } from "../support/agent-logs";
import { cli, CLI } from "../support/cli";
import * as codex from "../support/codex";
import { toolLog } from "../support/tool-runs";
import { jsonl, scratchFolder } from "../support/transcripts";

const ranked = (files) => JSON.parse(cli(scratchFolder(files), "analyze", ".", "--json").stdout);
const rowsOf = ({ stdout }) =>
  stdout
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

/** 20 runs that read 100, 200 … 2,000 tokens and then grep 50. */
const twentyRuns = () =>
  Object.fromEntries(
    Array.from({ length: 20 }, (_, run) => [
      `runs/${run % 3}/${run}.jsonl`,
      toolLog(`run${run}`, [
        ["read", 100 * (run + 1)],
        ["grep", 50],
      ]),
    ]),
  );

test("ranks tools over a folder, with exact percentiles", () => {
  const folder = scratchFolder(twentyRuns());
  const { tools } = JSON.parse(cli(folder, "analyze", "runs", "--json", "--budget", "1500").stdout);
  expect(tools).toMatchObject([
    {
      tool: "read",
      calls: 20,
      overBudget: 5,
      tokens: 21_000,
      carriedTokens: 42_000,
      median: 1000,
      p95: 1900,
      largest: { tokens: 2000, file: join("runs", "1", "19.jsonl"), turn: 1 },
      estimated: false,
    },
    { tool: "grep", calls: 20, carriedTokens: 1000, median: 50 },
  ]);
  expect(tools[0].cost).toBeCloseTo((42_000 * 3) / 1e6, 9);
  expect(cli(folder, "analyze", "runs").stdout).toMatch(/read +20 +0 +42k +\$0\.13 +1,000 +1,900 +2,000/);
});

test("reads side files once, counts other files, and names damaged transcripts", () => {
  const subagent = (agentId) =>
    toolLog(agentId, [["grep", 300]], { sessionId: "main", isSidechain: true, agentId });
  const example = readFileSync(join(import.meta.dirname, "../../examples/research-agent/transcript.json"));
  const folder = scratchFolder({
    "main.jsonl": toolLog("main", [["read", 500]]),
    "main/subagents/agent-new.jsonl": subagent("new"),
    "agent-old.jsonl": subagent("old"),
    "other.name": `\ufeff${toolLog("other", [["read", 500]])}`,
    "cut.json": example.subarray(0, example.length / 2),
    "tsconfig.json": '{ // a comment\n"compilerOptions": {} }',
    "empty.jsonl": "",
    "picture.png": Buffer.from("89504e47", "hex"),
  });
  const { stdout, stderr } = cli(folder, "analyze", ".", "--json");
  expect(JSON.parse(stdout)).toMatchObject({
    tools: [
      { tool: "read", calls: 2 },
      { tool: "grep", calls: 2 },
    ],
    files: { runs: 2, sideFiles: 2, skipped: 3, broken: 1 },
    copiedResults: 0,
    broken: [{ file: "cut.json" }],
  });
  expect(stderr).toMatch(/^Skipped cut\.json: .*\n$/);
});

test.each([
  ["a", "b"],
  ["b", "a"],
])("a resumed log adds only its own calls and turns (%s, %s)", (first, second) => {
  const { tools, copiedResults } = ranked({
    [`${first}.jsonl`]: toolLog("first", [["read", 1000]]),
    [`${second}.jsonl`]: toolLog("second", [
      ["read", 1000, "first"],
      ["read", 300],
    ]),
  });
  // 1,000 tokens in turns 2 and 3, and 300 in turn 3.
  expect(tools).toMatchObject([{ calls: 2, tokens: 1300, carriedTokens: 2300 }]);
  expect(tools[0].cost).toBeCloseTo((2300 * 3) / 1e6, 9);
  expect(copiedResults).toBe(1);
});

test.each([
  ["a", "b"],
  ["b", "a"],
])("what a Codex fork inherits is one call (%s, %s)", (parent, fork) => {
  const id = "call_synthetic0123456789abcd";
  const work = [codex.user("Go"), codex.calls(id), codex.count(1000, 1010), codex.output(id)];
  const later = [codex.says("Done"), codex.count(1100, 2120)];
  const own = later.map((record) => ({ ...record, timestamp: "2026-01-01T00:01:00.000Z" }));
  const files = { [`${fork}.jsonl`]: jsonl([codex.meta({ forked_from_id: "p" }), ...work, ...own]) };
  expect(ranked(files)).toMatchObject({ tools: [{ calls: 1 }], copiedResults: 0 });
  files[`${parent}.jsonl`] = jsonl([codex.meta(), ...work, ...later]);
  expect(ranked(files)).toMatchObject({ tools: [{ calls: 1 }], copiedResults: 1 });
});

test("runs that reuse short ids are no copies", () => {
  const log = toolLog("a", [["read", 500]]).replace(/toolu_\w+/g, "call_1");
  expect(ranked({ "a.jsonl": log, "b.jsonl": log })).toMatchObject({
    tools: [{ calls: 2 }],
    copiedResults: 0,
  });
});

test("runs with the same ids and times, and other results, are no copies", () => {
  const log = (tokens) => toolLog("a", [["read", tokens]], { timestamp: "2026-01-01T00:00:00Z" });
  expect(ranked({ "a.jsonl": log(500), "b.jsonl": log(700) }).tools).toMatchObject([
    { calls: 2, carriedTokens: 1200 },
  ]);
});

test("a folder without a run, or with a flag for one run, is refused", () => {
  const folder = scratchFolder({ "none/a.json": "{}", "runs/a.jsonl": toolLog("a", []) });
  for (const args of [["none"], ["none", "--rows"], ["runs", "--html", "x"], ["runs", "--count"]])
    expect(cli(folder, "analyze", ...args)).toMatchObject({ status: 2, stdout: "" });
});

test("--rows gives one flat line for each result", () => {
  const folder = scratchFolder({
    a: toolLog("a", [
      ["read", 3000],
      ["grep", 50],
    ]),
  });
  const rows = rowsOf(cli(folder, "analyze", "a", "--rows"));
  expect(rows).toMatchObject([
    {
      version: 1,
      file: "a",
      turn: 1,
      tool: "read",
      tokens: 3000,
      overBudget: true,
      prompts: 2,
      carriedTokens: 6000,
    },
    {
      version: 1,
      file: "a",
      turn: 2,
      tool: "grep",
      tokens: 50,
      overBudget: false,
      prompts: 1,
      carriedTokens: 50,
    },
  ]);
  expect(rows.flatMap(Object.values).filter((value) => value instanceof Object)).toEqual([]);
});

test("--rows --turns gives each turn, and marks those that a resumed log repeats", () => {
  const common = { cwd: "/synthetic/shop", timestamp: "2026-01-02T03:04:05Z" };
  const folder = scratchFolder({
    "a.jsonl": toolLog("a", [["read", 1000]], common),
    "b.jsonl": toolLog(
      "b",
      [
        ["read", 1000, "a"],
        ["read", 300],
      ],
      common,
    ),
  });
  const run = { agent: "Claude Code", project: "/synthetic/shop", started: "2026-01-02T03:04:05.000Z" };
  expect(rowsOf(cli(folder, "analyze", ".", "--rows", "--turns"))).toMatchObject([
    { ...run, file: "a.jsonl", turn: 1, tokens: 1000, toolResultTokens: 0, copied: false, sequence: 1 },
    { ...run, file: "a.jsonl", turn: 2, tokens: 2070, toolResultTokens: 1000, copied: false },
    { file: "b.jsonl", turn: 1, copied: true },
    { file: "b.jsonl", turn: 2, copied: true },
    {
      turn: 3,
      tokens: 2440,
      toolResultTokens: 1300,
      copied: false,
      cost: expect.closeTo((2440 * 3 + 70 * 15) / 1e6, 9),
    },
  ]);
  expect(rowsOf(cli(folder, "analyze", "a.jsonl", "--rows"))).toMatchObject([run]);
  expect(cli(folder, "analyze", "a.jsonl", "--turns")).toMatchObject({ status: 2, stdout: "" });
});

test("a log that names no folder has the project of the place where it is kept", () => {
  const folder = scratchFolder({
    "gemini/shop/.project_root": "/synthetic/shop\n",
    "gemini/shop/chats/a.json": JSON.stringify(
      gemini.header({ messages: [gemini.user("u", "Go"), gemini.reply("g", 100, { content: "Done" })] }),
    ),
    "store/workspace.json": JSON.stringify({ folder: "file:///synthetic/site" }),
    "store/chatSessions/a.json": JSON.stringify(
      copilot.chat([copilot.request("Go", [copilot.round("r", "Done")])]),
    ),
  });
  expect(rowsOf(cli(folder, "analyze", ".", "--rows", "--turns"))).toMatchObject([
    { agent: "Gemini CLI", project: "/synthetic/shop" },
    { agent: "Copilot Chat", project: "/synthetic/site" },
  ]);
});

test("--rows stops reading when its reader goes away", async () => {
  const calls = Array.from({ length: 3000 }, () => ["read", 10]);
  const folder = scratchFolder({
    "a.jsonl": toolLog("a", calls),
    "z.jsonl.gz": Buffer.from("1f8bffffffffffffffffffff", "hex"),
  });
  const child = spawn(process.execPath, [CLI, "analyze", ".", "--rows"], {
    cwd: folder,
    env: { HOME: folder, USERPROFILE: folder },
  });
  let errors = "";
  child.stderr.on("data", (chunk) => (errors += chunk));
  child.stdout.once("data", () => child.stdout.destroy());
  expect(await once(child, "close")).toEqual([0, null]);
  // The damaged file would have been named.
  expect(errors).toBe("");
});
