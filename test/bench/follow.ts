// The time from an append to the follower's update, and what following costs while nothing is written.
import { appendFileSync, mkdtempSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { followTranscript } from "../../src/live/follow";

const APPENDS = 21;
const IDLE_MS = 10_000;
const PAYLOAD = "export const value = compute(input, 42); // a synthetic line of code\n".repeat(100);

/** About 15 kB, as in real logs, which keep a second copy of each result. The window is emptied now and then. */
function turn(n: number): string {
  const record = (name: string, parentUuid: string | null, more: object) =>
    `${JSON.stringify({ parentUuid, sessionId: "synthetic", uuid: `${name}${n}`, ...more })}\n`;
  const usage = { input_tokens: 20_000 + 2000 * (n % 80), output_tokens: 70 };
  const call = { type: "tool_use", id: `t${n}`, name: "Read", input: { n } };
  const result = { type: "tool_result", tool_use_id: `t${n}`, content: PAYLOAD };
  return (
    (n % 80 === 0 ? record("c", null, { type: "system", subtype: "compact_boundary" }) : "") +
    record("a", `r${n - 1}`, {
      type: "assistant",
      message: { id: `m${n}`, model: "claude-sonnet-4-5", content: [call], usage },
    }) +
    record("r", `a${n}`, { type: "user", message: { content: [result] }, toolUseResult: PAYLOAD })
  );
}

async function measure(path: string, megabytes: number) {
  let turns = 0;
  do appendFileSync(path, turn(turns++));
  while (statSync(path).size < megabytes * 1e6);

  let onUpdate = () => {};
  const follower = followTranscript(path, { onUpdate: () => onUpdate(), onError: console.error });
  await follower.check();
  const times: number[] = [];
  for (let i = 0; i < APPENDS; i++) {
    const started = performance.now();
    appendFileSync(path, turn(turns++));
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
    `${megabytes} MB, ${turns} turns: append to update ${times[APPENDS >> 1].toFixed(0)} ms at the median, ` +
      `${times[APPENDS - 1].toFixed(0)} ms at worst; idle ${((user + system) / 10 / IDLE_MS).toFixed(2)}% of a core`,
  );
}

async function main() {
  const folder = mkdtempSync(join(tmpdir(), "context-budget-bench-"));
  for (const megabytes of [1, 100]) await measure(join(folder, `${megabytes}.jsonl`), megabytes);
  rmSync(folder, { recursive: true });
}

void main();
