// npm run bench: how long 1,000 synthetic logs take to list, the first time and again.
import assert from "node:assert/strict";
import { hash } from "node:crypto";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { decompress } from "fzstd";
import { listRuns } from "../../src/runs/list";
import { cline, copilot, gemini, piLog } from "../support/agent-logs";

const LOGS = 1000;
const ROUNDS = 5;
const TARGET_MS = 1000;

// As in a real log, 50 kB of instructions come before the first prompt.
const compressed = readFileSync(join(__dirname, "../runs/fixtures/synthetic-codex.jsonl.zst"));
const claudeRecord = (content: string) =>
  `${JSON.stringify({ parentUuid: null, cwd: "/synthetic", sessionId: "synthetic", type: "user", message: { role: "user", content } })}\n`;

const reply = "word ".repeat(200_000);
const json = (value: unknown) => JSON.stringify(value, null, 2);
const STORE = ".config/Code/User/workspaceStorage/#";

/** The files of one log. "#" stands for its number. */
const CASES: Record<string, Record<string, string | Uint8Array>> = {
  "Claude Code": { ".claude/projects/-synthetic/#.jsonl": claudeRecord("word ".repeat(300)).repeat(100) },
  Codex: { ".codex/sessions/2026/01/01/#.jsonl": decompress(compressed) },
  "Codex, compressed": { ".codex/sessions/2026/01/01/#.jsonl.zst": compressed },
  "Copilot Chat, 1 MB each": {
    [`${STORE}/workspace.json`]: json({ folder: "file:///synthetic" }),
    [`${STORE}/chatSessions/a.json`]: json(
      copilot.chat([copilot.request("Go", [copilot.round("r", reply)])]),
    ),
  },
  "Gemini CLI, 1 MB each": {
    [`.gemini/tmp/${hash("sha256", "/synthetic")}/chats/#.json`]: json(
      gemini.header({ messages: [gemini.user("u", "Go"), gemini.reply("g", 1, { content: reply })] }),
    ),
  },
  "Cline, 1 MB each": {
    ".cline/data/sessions/#/#.json": json({ cwd: "/synthetic" }),
    ".cline/data/sessions/#/#.messages.json": json(cline.session("s", "Go", "/synthetic", reply)),
  },
  pi: {
    ".pi/agent/sessions/--synthetic--/#.jsonl": piLog("Go", "/synthetic")
      .map((entry) => JSON.stringify(entry))
      .join("\n"),
  },
};

function writeLogs(home: string, files: Record<string, string | Uint8Array>): void {
  for (let n = 0; n < LOGS; n++) {
    for (const [name, content] of Object.entries(files)) {
      const path = join(home, name.replaceAll("#", String(n)));
      mkdirSync(dirname(path), { recursive: true });
      writeFileSync(path, content);
    }
  }
}

async function timeListing(home: string, expected: number): Promise<number> {
  const started = performance.now();
  const { runs } = await listRuns({ folders: ["/synthetic"], env: {}, home, platform: "linux" });
  const took = performance.now() - started;
  assert.equal(runs.filter(({ title }) => title).length, expected);
  return took;
}

const median = (times: number[]) => Math.round(times.sort((a, b) => a - b)[times.length >> 1]);

async function main(): Promise<void> {
  for (const [name, files] of Object.entries(CASES)) {
    const home = mkdtempSync(join(tmpdir(), "context-budget-"));
    try {
      writeLogs(home, files);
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
