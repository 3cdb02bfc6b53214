// npm run bench: ranking a folder. Its memory as the folder grows, and what the index saves.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { syntheticLog } from "../editor/synthetic-log";
import { writeClaudeLog } from "./claude-log";
import { median, report } from "./figures";

const CLI = join(__dirname, "../../dist/cli.js");
const CALLS = 40;
const ROUNDS = 3;

const home = mkdtempSync(join(tmpdir(), "context-budget-bench-"));
const probe = join(home, "probe.cjs");
writeFileSync(probe, 'process.on("exit", () => console.error(JSON.stringify(process.resourceUsage())));');
for (const folder of ["small", "large"]) mkdirSync(join(home, folder));

function smallLog(run: number): string {
  const calls = Array.from({ length: CALLS }, (_, call) => {
    const tokens = 20 + ((run * 31 + call * 97) % 1000);
    return { tool: `tool_${call % 8}`, tokens, text: "word ".repeat(tokens) };
  });
  return syntheticLog(calls).replaceAll("toolu_", `toolu_synthetic_run_${run}_`);
}

function analyze(folder: string, flag: string) {
  const options = { cwd: home, env: { HOME: home }, encoding: "utf8", maxBuffer: 2 ** 28 } as const;
  const { status, stdout, stderr } = spawnSync(
    process.execPath,
    ["-r", probe, CLI, "analyze", folder, flag],
    options,
  );
  assert.equal(status, 0, stderr);
  const { maxRSS, userCPUTime, systemCPUTime } = JSON.parse(stderr);
  return { stdout, megabytes: Math.round(maxRSS / 1024), cpu: (userCPUTime + systemCPUTime) / 1000 };
}

function analyzeAfresh(folder: string, flag: string) {
  rmSync(join(home, ".cache"), { recursive: true, force: true });
  return analyze(folder, flag);
}

function timeIndex(folder: string, what: string): void {
  const rounds = Array.from({ length: ROUNDS }, () => [
    analyzeAfresh(folder, "--json"),
    analyze(folder, "--json"),
  ]);
  for (const [first, again] of rounds) assert.equal(again.stdout, first.stdout);
  const [first, again] = [0, 1].map((reading) => median(rounds.map((round) => round[reading].cpu)));
  report(`${what} again, of ${Math.round(first)} ms at first`, (100 * again) / first, 20, {
    unit: "%",
    cpu: again,
  });
}

try {
  for (let run = 0; run < 200; run++) writeClaudeLog(join(home, "large", `${run}.jsonl`), { megabytes: 1 });
  timeIndex("large", "200 logs of 1 MB");

  let written = 0;
  for (const files of [100, 2000]) {
    for (; written < files; written++)
      writeFileSync(join(home, "small", `${written}.jsonl`), smallLog(written));
    for (const flag of ["--json", "--rows"]) {
      const { stdout, megabytes } = analyzeAfresh("small", flag);
      if (flag === "--rows") assert.equal(stdout.split("\n").length - 1, files * CALLS);
      else assert.equal(JSON.parse(stdout).tools[0].calls, (files * CALLS) / 8);
      console.log(`analyze ${flag}, ${files} files: ${megabytes} MB at the peak`);
    }
  }
} finally {
  rmSync(home, { recursive: true, force: true });
}
