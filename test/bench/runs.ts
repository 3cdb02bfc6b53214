// npm run bench: how long 1,000 synthetic logs take to list, the first time and again.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { decompress } from "fzstd";
import { listRuns } from "../../src/live/runs";

const LOGS = 1000;
const ROUNDS = 5;
const TARGET_MS = 1000;

// As in a real log, 50 kB of instructions come before the first prompt.
const compressed = readFileSync(join(__dirname, "../live/fixtures/synthetic-codex.jsonl.zst"));
const claudeRecord = (content: string) =>
  `${JSON.stringify({ parentUuid: null, cwd: "/synthetic", sessionId: "synthetic", type: "user", message: { role: "user", content } })}\n`;

const CASES: Array<[string, string, string, string | Uint8Array]> = [
  ["Claude Code", ".claude/projects/-synthetic", "jsonl", claudeRecord("word ".repeat(300)).repeat(100)],
  ["Codex", ".codex/sessions/2026/01/01", "jsonl", decompress(compressed)],
  ["Codex, compressed", ".codex/sessions/2026/01/01", "jsonl.zst", compressed],
];

async function timeListing(home: string, expected: number): Promise<number> {
  const started = performance.now();
  const { runs } = await listRuns({ folders: ["/synthetic"], env: {}, home });
  const took = performance.now() - started;
  assert.equal(runs.filter(({ title }) => title).length, expected);
  return took;
}

const median = (times: number[]) => Math.round(times.sort((a, b) => a - b)[times.length >> 1]);

async function main(): Promise<void> {
  for (const [name, folder, extension, content] of CASES) {
    const home = mkdtempSync(join(tmpdir(), "context-budget-"));
    try {
      mkdirSync(join(home, folder), { recursive: true });
      for (let n = 0; n < LOGS; n++) writeFileSync(join(home, folder, `${n}.${extension}`), content);
      const [first, processor, again]: number[][] = [[], [], []];
      for (let round = 0; round < ROUNDS; round++) {
        // Only the files of the latest call are remembered.
        await timeListing(join(home, "empty"), 0);
        const before = process.cpuUsage();
        first.push(await timeListing(home, LOGS));
        const { user, system } = process.cpuUsage(before);
        processor.push((user + system) / 1000);
        again.push(await timeListing(home, LOGS));
      }
      const verdict = median(first) < TARGET_MS ? "under" : "OVER";
      console.log(
        `${LOGS} logs, ${name}: ${median(first)} ms (${median(processor)} ms of CPU), ${verdict} the target of ${TARGET_MS} ms; ${median(again)} ms again`,
      );
    } finally {
      rmSync(home, { recursive: true });
    }
  }
}

void main();
