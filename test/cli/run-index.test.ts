import { execFile, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { gunzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { gemini } from "../support/agent-logs";
import { cli, CLI, cliWithFileLimit } from "../support/cli";
import { toolLog } from "../support/tool-runs";
import { call, jsonl, result, scratchFolder, Session, text } from "../support/transcripts";

const indexIn = (home) => join(home, ".cache", "context-budget", "run-index.v1");
const entriesIn = (home) => fs.readdirSync(indexIn(home)).map((name) => join(indexIn(home), name));
const writeTimes = (home) => entriesIn(home).map((path) => fs.statSync(path).mtimeMs);
const ranked = (home) => JSON.parse(cli(home, "analyze", ".", "--json").stdout);
const tokensByTool = (home) =>
  Object.fromEntries(ranked(home).tools.map(({ tool, tokens }) => [tool, tokens]));
const withEnv = (home, env, ...args) =>
  spawnSync(process.execPath, [CLI, ...args], {
    cwd: home,
    env: { HOME: home, USERPROFILE: home, ...env },
    encoding: "utf8",
  });

function write(home, name, content) {
  fs.mkdirSync(dirname(join(home, name)), { recursive: true });
  fs.writeFileSync(join(home, name), content);
}

const someRuns = () =>
  scratchFolder({
    "a.jsonl": toolLog("a", [["read", 1000]]),
    "b.jsonl": `${toolLog("b", [
      ["read", 1000, "a"],
      ["grep", 300],
    ])}\nnot JSON\n`,
    "c.json": '{"other": true}',
  });

test.each([["analyze . --json"], ["analyze . --rows"], ["analyze . --rows --turns"], ["runs --json"]])(
  "%s prints the same without the index, as it is filled, and from it",
  (command) => {
    const home = someRuns();
    const print = (setting) => {
      const { stdout, stderr, status } = withEnv(
        home,
        { CONTEXT_BUDGET_INDEX: setting },
        ...command.split(" "),
      );
      return { stdout, stderr, status };
    };
    const without = print("off");
    expect(without).toMatchObject({ status: 0, stdout: expect.stringContaining("b.jsonl") });
    expect(fs.existsSync(join(home, ".cache"))).toBe(false);
    expect(print("")).toEqual(without);
    const written = writeTimes(home);
    expect(print("")).toEqual(without);
    // A run that was read again would have been written again.
    expect(writeTimes(home)).toEqual(written);
  },
);

test("prices, budgets and copies apply when it is read", () => {
  const home = someRuns();
  expect(ranked(home)).toMatchObject({ copiedResults: 1, tools: [{ overBudget: 0 }, {}] });
  fs.rmSync(join(home, "a.jsonl"));
  const models = { "claude-*": { prices: { input: 100, output: 0 } } };
  write(home, ".context-budget.json", JSON.stringify({ toolResult: 500, models }));
  expect(ranked(home)).toMatchObject({
    copiedResults: 0,
    tools: [{ calls: 1, overBudget: 1, cost: expect.closeTo(0.2, 9) }, {}],
  });
});

test("a call keeps the price of the service that it was made in", () => {
  const log = toolLog("a", [["read", 1000]]).replaceAll(
    '"input_tokens"',
    '"service_tier":"batch","input_tokens"',
  );
  const home = scratchFolder({ "a.jsonl": log });
  // Half of $3 for a million tokens.
  for (const { tools } of [ranked(home), ranked(home)]) expect(tools[0].cost).toBeCloseTo(0.0015, 9);
});

test("a change that keeps the file's size and time is seen", () => {
  const home = scratchFolder({});
  for (const tool of ["read", "grep"]) {
    write(home, "a.jsonl", toolLog("a", [[tool, 500]]));
    fs.utimesSync(join(home, "a.jsonl"), 1000, 1000);
    expect(tokensByTool(home)).toEqual({ [tool]: 500 });
  }
});

test.each(["agent-x.jsonl", "main/subagents/deep/agent-x.jsonl", "id/subagents/agent-x.jsonl"])(
  "a side file that appears, changes or goes is seen: %s",
  (side) => {
    const home = scratchFolder({ "main.jsonl": toolLog("id", [["read", 500]]) });
    expect(tokensByTool(home)).toEqual({ read: 500 });
    for (const tokens of [300, 400]) {
      write(
        home,
        side,
        toolLog("x", [["grep", tokens]], { sessionId: "id", isSidechain: true, agentId: "x" }),
      );
      expect(ranked(home)).toMatchObject({ files: { runs: 1, sideFiles: 1 }, tools: [{}, { tokens }] });
    }
    const written = writeTimes(home);
    expect(ranked(home).files).toMatchObject({ runs: 1, sideFiles: 1 });
    expect(writeTimes(home)).toEqual(written);
    fs.rmSync(join(home, side));
    expect(tokensByTool(home)).toEqual({ read: 500 });
  },
);

test("so is a subagent of Gemini CLI, and the usage beside a Cline task", () => {
  const chat = (sessionId) =>
    JSON.stringify(
      gemini.header({
        sessionId,
        messages: [gemini.user("u", "Go"), gemini.reply("g", 100, { content: "Done" })],
      }),
    );
  const task = [
    { type: "text", text: "<task>\nGo\n</task>" },
    { type: "text", text: "<environment_details>\n</environment_details>" },
  ];
  const home = scratchFolder({
    "chats/a.json": chat("parent"),
    "task/renamed.json": JSON.stringify([
      { role: "user", content: task },
      { role: "assistant", content: "Done" },
    ]),
  });
  expect(ranked(home).files).toMatchObject({ runs: 2, sideFiles: 0 });
  write(home, "chats/parent/b.json", chat("child"));
  write(home, "task/ui_messages.json", JSON.stringify([{ ts: 1, type: "say", say: "text", text: "Go" }]));
  expect(ranked(home).files).toMatchObject({ runs: 2, sideFiles: 2, skipped: 0 });
});

test("it holds no text, and only its owner can read it", () => {
  const session = new Session({ sessionId: "a" })
    .user("SECRET prompt")
    .reply([text("SECRET reply"), call("toolu_1", "Bash", { command: "SECRET command" })], { input: 1000 })
    .user([result("toolu_1", "SECRET result")])
    .reply([text("SECRET end")], { input: 1100 });
  const home = scratchFolder({ "a.jsonl": `{"broken": SECRET}\n${jsonl(session.records)}` });
  ranked(home);
  const [entry] = entriesIn(home);
  const stored = gunzipSync(fs.readFileSync(entry)).toString();
  expect(stored).toContain("Bash");
  expect(stored).not.toContain("SECRET");
  if (process.platform !== "win32")
    expect([indexIn(home), entry].map((path) => fs.statSync(path).mode & 0o777)).toEqual([0o700, 0o600]);
});

test("a damaged or unwritable index changes nothing, and a damaged one is mended", () => {
  const home = someRuns();
  const { stdout } = cli(home, "analyze", ".", "--json");
  const same = { stdout, stderr: "", status: 0 };
  const [cut, flipped, folder] = entriesIn(home);
  fs.truncateSync(cut, 40);
  fs.writeFileSync(
    flipped,
    fs.readFileSync(flipped).map((byte, at) => (at === 60 ? ~byte : byte)),
  );
  fs.rmSync(folder);
  fs.mkdirSync(folder);
  expect(cli(home, "analyze", ".", "--json")).toMatchObject(same);
  for (const path of [cut, flipped, folder]) expect(() => gunzipSync(fs.readFileSync(path))).not.toThrow();

  fs.rmSync(indexIn(home), { recursive: true });
  expect(withEnv(home, { XDG_CACHE_HOME: join(home, "a.jsonl") }, "analyze", ".", "--json")).toMatchObject(
    same,
  );
  expect(cliWithFileLimit(0, home, "analyze", ".", "--json")).toMatchObject(same);
  expect(entriesIn(home)).toEqual([]);
});

test("processes that fill it at once agree", async () => {
  const home = scratchFolder(
    Object.fromEntries(
      Array.from({ length: 30 }, (_, run) => [`${run}.jsonl`, toolLog(`r${run}_`, [["read", 100]])]),
    ),
  );
  const options = { cwd: home, env: { HOME: home, USERPROFILE: home } };
  const start = () => promisify(execFile)(process.execPath, [CLI, "analyze", ".", "--json"], options);
  for (const { stdout } of [...(await Promise.all([start(), start()])), await start()])
    expect(JSON.parse(stdout)).toMatchObject({ tools: [{ calls: 30, tokens: 3000 }], files: { skipped: 0 } });
  expect(entriesIn(home)).toHaveLength(30);
});
