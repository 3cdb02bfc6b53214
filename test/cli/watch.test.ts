import { spawn } from "node:child_process";
import { once } from "node:events";
import { appendFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { cli, CLI } from "../support/cli";
import * as codex from "../support/codex";
import { call, jsonl, prose, result, scratchFolder, Session, text } from "../support/transcripts";

const { records } = new Session()
  .user("Go")
  .reply([{ ...call("a"), input: { file_path: "src/tides.ts" } }], { input: 1000 })
  .user([result("a", prose(3000))])
  .reply([text("Done")], { input: 4070, output: 4 });

function start(folder, ...args) {
  const child = spawn(process.execPath, [CLI, "watch", ...args], {
    cwd: folder,
    env: { HOME: folder, USERPROFILE: folder },
  });
  onTestFinished(() => void child.kill());
  const reader = (input) => {
    const lines = createInterface({ input })[Symbol.asyncIterator]();
    return async () => (await lines.next()).value;
  };
  return {
    child,
    path: join(folder, "run.jsonl"),
    next: reader(child.stdout),
    nextNote: reader(child.stderr),
  };
}

const watch = (content, ...flags) => start(scratchFolder({ "run.jsonl": content }), "run.jsonl", ...flags);
const oneTurn = (input) =>
  jsonl(new Session().user("Go").reply([text("Done")], { input, output: 4 }).records);

test("--json prints each new turn once, and a reset before starting over", async () => {
  const { child, path, next } = watch(jsonl(records.slice(0, 2)), "--json");
  expect(JSON.parse(await next())).toMatchObject({ thread: "main", turn: { index: 1, total: 1000 } });
  appendFileSync(path, jsonl(records.slice(2)));
  expect(JSON.parse(await next()).turn).toMatchObject({
    index: 2,
    total: 4070,
    composition: { toolResults: 3000 },
  });
  writeFileSync(path, jsonl(records.slice(0, 2)));
  expect([await next(), JSON.parse(await next()).turn.index]).toEqual(['{"reset":true}', 1]);
  child.kill("SIGINT");
  // Windows has no signals, so there the process is ended by force.
  expect((await once(child, "exit"))[0]).toBe(process.platform === "win32" ? null : 0);
});

test("the text has a line for each turn and each result over budget", async () => {
  const { path, next } = watch("");
  appendFileSync(path, jsonl(records));
  expect([await next(), await next(), await next()]).toEqual([
    "Turn 1: 1,000 tokens · <1% of 200k · $0.0041",
    "  ▼ Read returned 3,000 tokens, over its budget of 2,000. Call: src/tides.ts",
    "Turn 2: 4,070 tokens · 2% of 200k · $0.012",
  ]);
});

test("a file that is touched, or saved whole with one more turn, goes on", async () => {
  const { path, next } = watch(jsonl(records.slice(0, 2)));
  expect(await next()).toMatch(/^Turn 1/);
  utimesSync(path, new Date(), new Date(Date.now() + 5000));
  await setTimeout(1500);
  writeFileSync(path, jsonl(records));
  expect([await next(), await next()]).toEqual([
    expect.stringContaining("▼"),
    expect.stringMatching(/^Turn 2/),
  ]);
  writeFileSync(path, jsonl(records).replace("1000", "1001"));
  expect([await next(), await next()]).toEqual([
    "The file was rewritten. Starting over.",
    expect.stringMatching(/^Turn 1: 1,001/),
  ]);
});

test("a Codex turn is printed once, when its count has come", async () => {
  const { path, next, child } = watch(
    jsonl([codex.meta(), codex.user("Go"), codex.calls("a"), codex.count(1000, 1010)]),
  );
  expect(await next()).toMatch(/^Turn 1: 1,000 tokens/);
  for (const record of [
    codex.output("a"),
    codex.calls("b"),
    codex.output("b"),
    codex.count(1100, 2120),
    codex.says("Done"),
  ]) {
    appendFileSync(path, jsonl([record]));
    await setTimeout(300);
  }
  expect(await next()).toMatch(/^Turn 2: 1,100 tokens/);
  if (process.platform === "win32") return;
  // What still waits for its count is printed at the end.
  await setTimeout(1500);
  child.kill("SIGINT");
  expect([await next(), await next()]).toEqual([expect.stringMatching(/^Turn 3: ~/), undefined]);
});

test("with no file it waits for a run, moves to a new one, and back to one that grows", async () => {
  const folder = scratchFolder({});
  const { path, next, nextNote } = start(folder);
  expect(await nextNote()).toContain("Waiting for a run");
  writeFileSync(path, jsonl(records.slice(0, 2)));
  expect(await next()).toMatch(/^Turn 1: 1,000/);
  writeFileSync(join(folder, "new.jsonl"), oneTurn(7000));
  expect(await next()).toMatch(/^Turn 1: 7,000/);
  appendFileSync(path, jsonl(records.slice(2)));
  expect([await next(), await next()]).toEqual([
    expect.stringContaining("▼"),
    expect.stringMatching(/^Turn 2: 4,070/),
  ]);
}, 60_000);

test("--json names the run that it moves to", async () => {
  const folder = scratchFolder({ "run.jsonl": oneTurn(1000) });
  const { next } = start(folder, "--json");
  expect(JSON.parse(await next()).turn.total).toBe(1000);
  writeFileSync(join(folder, "new.jsonl"), oneTurn(7000));
  expect(JSON.parse(await next())).toEqual({ reset: true, file: expect.stringMatching(/new\.jsonl$/) });
  expect(JSON.parse(await next()).turn.total).toBe(7000);
});

test("a file that is no transcript exits with 2", () => {
  const run = cli(scratchFolder({ notes: "Hello\n" }), "watch", "notes");
  expect([run.status, run.stderr]).toEqual([2, expect.stringContaining("Supported formats")]);
});
