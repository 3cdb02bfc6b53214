// What following costs while nothing is written.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { followTranscript } from "../../src/reading/follow";
import { writeClaudeLog } from "./claude-log";

const IDLE_MS = 10_000;

async function measure(path: string, megabytes: number) {
  const log = writeClaudeLog(path, { megabytes });

  const follower = followTranscript(path, { onUpdate() {}, onError: console.error });
  await follower.check();

  await setTimeout(2000);
  const before = process.cpuUsage();
  await setTimeout(IDLE_MS);
  const { user, system } = process.cpuUsage(before);
  follower.stop();
  console.log(
    `${megabytes} MB, ${log.turns} turns: idle ${((user + system) / 10 / IDLE_MS).toFixed(2)}% of a core`,
  );
}

async function main() {
  const folder = mkdtempSync(join(tmpdir(), "context-budget-bench-"));
  for (const megabytes of [1, 100]) await measure(join(folder, `${megabytes}.jsonl`), megabytes);
  rmSync(folder, { recursive: true });
}

void main();
