import { realpathSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli } from "../support/cli";
import { jsonl, scratchFolder, Session, text } from "../support/transcripts";

const log = (prompt, input) => jsonl(new Session().user(prompt).reply([text("Done")], { input }).records);

function twoRuns() {
  const folder = realpathSync(
    scratchFolder({ "old.jsonl": log("Old", 1000), "new.jsonl": log("New \u001b[2J", 42_000) }),
  );
  utimesSync(join(folder, "old.jsonl"), 60, 60);
  return folder;
}

test("runs lists the newest first, with figures, and says where it looked", () => {
  const folder = twoRuns();
  const list = JSON.parse(cli(folder, "runs", "--json").stdout);
  expect(list).toMatchObject({
    version: 1,
    runs: [
      {
        path: join(folder, "new.jsonl"),
        agent: "Claude Code",
        live: true,
        turns: 1,
        peak: { tokens: 42_000, estimated: false },
      },
      { title: "Old", live: false, modified: "1970-01-01T00:01:00.000Z", subagents: [] },
    ],
  });
  expect(list.places).toContain(join(folder, ".codex", "sessions"));

  const { stdout } = cli(folder, "runs");
  expect(stdout).toMatch(/● live +Claude Code +1 +42(\.0)?k +New \ufffd\[2J\n.*new\.jsonl\n.*Old/);
  expect(stdout).toContain(join(folder, ".context-budget", "runs"));
});

test("analyze with no file takes the newest run and names it", () => {
  const folder = twoRuns();
  const { stdout, stderr } = cli(folder, "analyze", "--json");
  expect(JSON.parse(stdout).threads[0].turns[0].total).toBe(42_000);
  expect(stderr).toBe(`Reading the newest run: ${join(folder, "new.jsonl")}\n`);
});

test("with no run, runs succeeds and analyze fails, and both say where they looked", () => {
  const folder = scratchFolder();
  const message = expect.stringMatching(/^No run was found.*Looked in:.*archived_sessions/s);
  expect(cli(folder, "runs")).toMatchObject({ status: 0, stdout: message });
  expect(cli(folder, "analyze")).toMatchObject({ status: 2, stdout: "", stderr: message });
});
