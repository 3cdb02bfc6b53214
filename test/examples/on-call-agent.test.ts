import { execFileSync } from "node:child_process";
import { cpSync, symlinkSync } from "node:fs";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { cli } from "../support/cli";
import { scratchFolder } from "../support/transcripts";

const SAVE_TRANSCRIPT = pathToFileURL(resolve("test/examples/save-transcript.mjs")).href;

test("once fixed, the agent finds each of its three answers in one further call, and saves what was expected", () => {
  const folder = scratchFolder();
  cpSync("examples", folder, { recursive: true });
  symlinkSync(resolve("node_modules"), join(folder, "node_modules"), "junction");
  function run() {
    const output = execFileSync(
      process.execPath,
      ["--import", "tsx", "--import", SAVE_TRANSCRIPT, "on-call-agent/main.ts"],
      {
        cwd: folder,
        env: { HOME: folder, USERPROFILE: folder, TMPDIR: folder, TEMP: folder },
        encoding: "utf8",
      },
    );
    const [, answer, turns, sent] = /^(.*)\n(\d+) turns, (\d+) tokens sent/.exec(output);
    return { answer, turns: Number(turns), sent: Number(sent) };
  }

  const before = run();
  const { expected } = JSON.parse(
    cli(folder, "simulate", "transcript.json", "--page-tokens", "2000", "--json").stdout,
  );
  expect(cli(folder, "fix", "on-call-agent/tools.ts", "--tool", "read", "--write").status).toBe(0);
  const after = run();

  const answer = "Order 77001 was refused by checkDailyLimit, which requires order.total <= 900.";
  expect(before).toMatchObject({ answer, turns: 4 });
  expect(after).toMatchObject({ answer, turns: 4 + 3 });
  expect(after.sent).toBeLessThan(before.sent / 10);
  const saved = before.sent - after.sent;
  expect(Math.abs(before.sent - expected.sentTokens - saved)).toBeLessThan(0.1 * saved);
});
