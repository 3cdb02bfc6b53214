// The time from an append to the follower's update, and what following costs while nothing is written.
import { appendFileSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { followTranscript } from "../../src/reading/follow";
import { writeClaudeLog } from "./claude-log";

const APPENDS = 21;
const IDLE_MS = 10_000;

async function measure(path: string, megabytes: number) {
  const log = writeClaudeLog(path, { megabytes });

  let onUpdate = () => {};
  const follower = followTranscript(path, { onUpdate: () => onUpdate(), onError: console.error });
  await follower.check();
  const times: number[] = [];
  for (let i = 0; i < APPENDS; i++) {
    const started = performance.now();
    appendFileSync(path, log.nextTurn());
    await new Promise<void>((resolve) => (onUpdate = resolve));
    times.push(performance.now() - started);
    await setTimeout(50);
  }
  times.sort((a, b) => a - b);

  await setTimeout(2000);
  const before = process.cpuUsage();
  await setTimeout(IDLE_MS);
  const { user, system } = process.cpuUsage(before);
  follower.stop();
  console.log(
    `${megabytes} MB, ${log.turns} turns: append to update ${times[APPENDS >> 1].toFixed(0)} ms at the median, ` +
      `${times[APPENDS - 1].toFixed(0)} ms at worst; idle ${((user + system) / 10 / IDLE_MS).toFixed(2)}% of a core`,
  );
}

async function main() {
  const folder = mkdtempSync(join(tmpdir(), "context-budget-bench-"));
  for (const megabytes of [1, 100]) await measure(join(folder, `${megabytes}.jsonl`), megabytes);
  rmSync(folder, { recursive: true });
}

void main();
