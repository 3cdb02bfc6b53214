import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, linkSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { text as readAll } from "node:stream/consumers";
import { afterEach, beforeEach, expect, test } from "vitest";
import { CLI } from "../support/cli";
import { KEY } from "../support/count-server";
import { checkExport } from "../support/export-rules";
import { startSummarizer, SUMMARY } from "../support/summary-server";
import { scratchFolder } from "../support/transcripts";
import { reading, REQUESTS, roundsOf, TASK } from "./requests";

const RUN = JSON.stringify(REQUESTS.anthropic(roundsOf(4, 200, { thinks: true })));
const SUMMARIZE = ["--summarize-at", "3000", "--export", "out"];
const REAL = [...SUMMARIZE, "--real-summary"];

let server, folder;
beforeEach(async () => {
  server = await startSummarizer();
  folder = scratchFolder({ run: RUN, old: "mine" });
});
afterEach(() => server.stop());
const read = (name) => readFileSync(join(folder, name), "utf8");

function simulate(args, key = KEY) {
  const child = spawn(process.execPath, [CLI, "simulate", "run", ...args], {
    cwd: folder,
    env: { HOME: folder, USERPROFILE: folder, ANTHROPIC_API_KEY: key, ANTHROPIC_BASE_URL: server.url },
  });
  const done = Promise.all([readAll(child.stdout), readAll(child.stderr), once(child, "close")]);
  return Object.assign(
    done.then(([stdout, stderr, [status]]) => ({ stdout, stderr, status })),
    { child },
  );
}

test("a real summary is announced, streamed into the request, and priced", async () => {
  const { stdout, stderr } = await simulate([...REAL, "--json"]);
  expect(stderr).toContain(`at ${server.url}. This call is billed`);
  // 20,000 at $3 a million, and 300 at $15.
  expect(JSON.parse(stdout).export.summary).toMatchObject({
    inputTokens: 20_000,
    outputTokens: 300,
    cost: expect.closeTo(0.0645, 6),
  });
  expect(checkExport("anthropic", read("out")).texts[2]).toContain(SUMMARY.join(""));

  expect(server.bodies).toHaveLength(1);
  const { pairs, texts } = checkExport("anthropic", JSON.stringify(server.bodies[0]));
  expect(pairs.map(({ output }) => output)).toEqual([0, 1, 2].map((gauge) => reading(gauge, 200)));
  expect(texts).toContain(TASK);
  expect(texts.join()).not.toContain("OUTPUT");
});

test.each([
  [SUMMARIZE, KEY],
  [REAL, ""],
])("without the flag or a key, nothing is sent: %j", async (args, key) => {
  expect((await simulate(args, key)).stdout).toContain("The summary is a placeholder");
  expect(read("out")).toContain("[PLACEHOLDER");
  expect(server.bodies).toEqual([]);
});

test.each([
  ["answered 500", { status: 500 }],
  ["ended early", { interrupt: (response) => response.end() }],
  [
    "broke off its answer: Overloaded",
    { interrupt: (_, send) => send("error", { error: { message: "Overloaded" } }) },
  ],
])("a call that %s is not repeated, and writes nothing", async (words, fault) => {
  Object.assign(server, fault);
  const { status, stderr } = await simulate(REAL);
  expect(stderr).toContain(words);
  expect(stderr).not.toContain(KEY);
  expect([status, server.bodies.length, existsSync(join(folder, "out"))]).toEqual([2, 1, false]);
});

test.skipIf(process.platform === "win32")("Ctrl+C ends the stream", async () => {
  const running = simulate(REAL);
  server.interrupt = () => running.child.kill("SIGINT");
  expect(await running).toMatchObject({ status: 130, stderr: expect.stringContaining("cancelled") });
  expect(existsSync(join(folder, "out"))).toBe(false);
});

test("a file is replaced only when asked, the transcript never, and a refusal costs nothing", async () => {
  linkSync(join(folder, "run"), join(folder, "link"));
  for (const [words, ...args] of [
    ["old exists", "old"],
    ["is the transcript", "link", "--force"],
    ["Cannot write", "absent/out"],
    ["no turn 9", "out", "--turn", "9"],
  ]) {
    expect(await simulate([...REAL, "--export", ...args])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(words),
    });
  }
  expect([read("old"), read("run"), server.bodies]).toEqual(["mine", RUN, []]);
  await simulate(["--export", "old", "--force", "--turn", "2"]);
  expect(checkExport("anthropic", read("old")).pairs).toHaveLength(1);
});
