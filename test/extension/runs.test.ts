import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import manifest from "../../package.json";
import { FigureCache } from "../../src/extension/runs/figure-cache";
import { nodeToRecordOn } from "../../src/extension/runs/record-node";
import { rowDescription, rowTitle, sharingATitle } from "../../src/extension/runs/run-text";
import { shellCommand, withoutUpstream } from "../../src/extension/runs/shell-command";
import { DEFAULT_RUN_GLOB } from "../../src/runs/list";
import { scratchFolder } from "../support/transcripts";

const NOW = 1_000_000_000;
const run = (path, secondsAgo = 0, rest = {}) => ({
  path,
  agent: "Codex",
  title: null,
  modified: NOW - secondsAgo * 1000,
  subagents: [],
  ...rest,
});

describe("figures", () => {
  afterEach(() => vi.useRealTimers());

  test("are read in order, once per change, and a growing run waits its turn", async () => {
    vi.useFakeTimers();
    const reads = [];
    const cache = new FigureCache(async (path) => ({ turns: reads.push(path), peak: null }), vi.fn());
    cache.want([run("a", 9), run("b", 20)]);
    await vi.advanceTimersByTimeAsync(0);
    for (const secondsAgo of [8, 7, 6]) cache.want([run("a", secondsAgo), run("b", 20)]);
    await vi.advanceTimersByTimeAsync(1000);
    expect(reads).toEqual(["a", "b"]);
    await vi.advanceTimersByTimeAsync(60_000);
    expect(reads).toEqual(["a", "b", "a"]);
    expect(cache.get("a")).toEqual({ turns: 3, peak: null });
  });

  test("of an unreadable run do not hold up the rest", async () => {
    const read = async (path) =>
      path === "bad" ? Promise.reject(new Error("no")) : { turns: 1, peak: null };
    const cache = new FigureCache(read, vi.fn());
    cache.want([run("bad"), run("good")]);
    await expect.poll(() => rowDescription(run("good"), cache.get("good"))).toBe("Codex · 1 turn");
    expect(rowDescription(run("bad"), cache.get("bad"))).toBe("Codex · unreadable");
  });
});

test("a row marks an estimate, and keeps a title to one inert line", () => {
  const peak = { tokens: 52_310, estimated: true };
  expect(rowDescription(run("a"), { turns: 12, peak })).toBe("Codex · ~52.3k · 12 turns");
  expect(rowTitle(run("a", 0, { title: "$(bug)\nfix the failing build" }))).toBe("$ (bug) fix the…");
  expect(rowTitle(run("logs/run.json", 0, { agent: "Transcript" }))).toBe("run.json");
  expect(rowTitle(run("logs/1f3a.jsonl"))).toBe("Untitled");
});

test("plain words run directly, and any other line reaches the shell as it was typed", () => {
  expect(shellCommand("/bin/zsh", " node  src/agent.js -v").argv).toEqual(["node", "src/agent.js", "-v"]);
  const line = 'node "my agent.js" && echo done';
  expect(shellCommand("/bin/zsh", line)).toEqual({ argv: ["/bin/zsh", "-c", line], env: {} });
  expect(shellCommand("C:\\Windows\\System32\\CMD.EXE", line)).toEqual({
    argv: ["C:\\Windows\\System32\\CMD.EXE", "/d", "/c", "%CONTEXT_BUDGET_COMMAND%"],
    env: { CONTEXT_BUDGET_COMMAND: line },
  });
});

test.each([
  ['codex exec "Fix  it; now"', ["codex", "exec", "Fix  it; now"]],
  ["npx @openai/codex@1 -c a=b 'costs $5'", ["npx", "@openai/codex@1", "-c", "a=b", "costs $5"]],
  ['codex "$TASK"', undefined],
  ['codex a"b c"', undefined],
  ["KEY=1 codex", undefined],
])("%s needs a shell only for what a shell would change", (line, argv = ["sh", "-c", line]) => {
  expect(shellCommand("sh", line).argv).toEqual(argv);
});

test.each(["--upstream http://a/v1 ", "--upstream=http://a/v1 -- ", ' --upstream "http://a/v1"  '])(
  "%j names the upstream",
  (start) => {
    expect(withoutUpstream(`${start}pi --upstream b`)).toEqual({
      flags: ["--upstream", "http://a/v1"],
      line: "pi --upstream b",
    });
  },
);

test.skipIf(process.platform === "win32").each([
  ["22.1.0", { path: "/opt/my node", env: {} }],
  ["20.9.0", { path: process.execPath, env: { ELECTRON_RUN_AS_NODE: "1" } }],
  [undefined, { path: process.execPath, env: { ELECTRON_RUN_AS_NODE: "1" } }],
])("the recorder runs on the PATH's node if its version, %s, will do", async (version, expected) => {
  const folder = scratchFolder();
  if (version)
    writeFileSync(join(folder, "node"), `#!/bin/sh\necho ${version} /opt/my node`, { mode: 0o755 });
  vi.stubEnv("PATH", folder);
  onTestFinished(() => void vi.unstubAllEnvs());

  expect(await nodeToRecordOn(folder)).toEqual(expected);
});

test("the editor and the terminal look for the same files by default", () => {
  expect(manifest.contributes.configuration.properties["contextBudget.runs.glob"].default).toBe(
    DEFAULT_RUN_GLOB,
  );
});

test("saved runs of one task go by their files' names", () => {
  const runs = [
    { path: "/w/before.json", agent: "Transcript", title: "Task" },
    { path: "/w/after.json", agent: "Transcript", title: "Task" },
    { path: "/w/other.json", agent: "Transcript", title: "Other" },
    { path: "/logs/1f3a.jsonl", agent: "Codex", title: "Task" },
  ];
  const shared = sharingATitle(runs);
  expect(runs.map((run) => rowTitle(run, shared.has(run.path)))).toEqual([
    "before.json",
    "after.json",
    "Other",
    "Task",
  ]);
});

test("recordings of one command are told apart by their times", () => {
  const recording = (path, title, ...time) => ({
    path,
    title,
    agent: "Recording",
    modified: +new Date(2026, 2, ...time),
  });
  const runs = [
    recording("a", "npx tsx src/agent.ts one", 4, 14, 5, 9),
    recording("b", "npx tsx src/agent.ts two", 3, 9, 30, 0),
    recording("c", "node other.js", 3, 8, 0, 0),
  ];
  const shared = sharingATitle(runs);
  const now = new Date(2026, 2, 4, 15);
  expect(runs.map((run) => rowDescription(run, undefined, shared.has(run.path), now))).toEqual([
    "14:05:09 · Recording",
    "Mar 3 09:30 · Recording",
    "Recording",
  ]);
});
