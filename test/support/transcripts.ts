// Builds small synthetic transcripts, and opens them as a user's file would be.
import {
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { mergeBudgets } from "../../src/analysis/budgets";
import { buildReport } from "../../src/analysis/report";
import { loadTranscript } from "../../src/reading/transcript";

export function scratchFolder(files = {}) {
  // As a child process sees it: the temporary folder is a link on macOS, and may be a short name on Windows.
  const folder = realpathSync.native(mkdtempSync(join(tmpdir(), "context-budget-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return folder;
}

export const jsonl = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

export async function openFile(path) {
  const loaded = await loadTranscript(path);
  const report = buildReport(loaded.transcript, mergeBudgets());
  return { ...loaded, ...report, ...report.threads[0], blocks: loaded.transcript.threads[0].blocks };
}

/** Takes text, bytes, a list of records or one document. The name says nothing about the format. */
export function open(content, sideFiles = {}) {
  const isRaw = typeof content === "string" || Buffer.isBuffer(content);
  const saved = isRaw ? content : jsonl([content].flat());
  return openFile(join(scratchFolder({ "run.dat": saved, ...sideFiles }), "run.dat"));
}

/** A text that the estimator for Claude up to 4.6 puts at `tokens`: each "word " is 0.86 + 4 × 0.04 = 1.02. */
export const prose = (tokens) => "word ".repeat(Math.round(tokens / 1.02));

export const text = (value) => ({ type: "text", text: value });
export const call = (id, name = "Read", input = {}) => ({ type: "tool_use", id, name, input });
export const result = (id, content, more = {}) => ({
  type: "tool_result",
  tool_use_id: id,
  content,
  ...more,
});

/** The header of a PNG, padded so that its base64 is long. */
export function png(width, height) {
  const bytes = Buffer.alloc(150_000);
  Buffer.from("89504e470d0a1a0a0000000d49484452", "hex").copy(bytes);
  bytes.writeUInt32BE(width, 16);
  bytes.writeUInt32BE(height, 20);
  return {
    type: "image",
    source: { type: "base64", media_type: "image/png", data: bytes.toString("base64") },
  };
}

/** A Claude Code session log. Each record follows the one before unless it is given a `parentUuid`. */
export class Session {
  records = [];
  private replies = 0;

  constructor(private readonly common = {}) {}

  get last() {
    return this.records.at(-1)?.uuid ?? null;
  }

  add(record) {
    const uuid = `${this.common.agentId ?? "u"}-${this.records.length}`;
    this.records.push({ parentUuid: this.last, sessionId: "synthetic", uuid, ...this.common, ...record });
    return this;
  }

  user(content, more = {}) {
    return this.add({ type: "user", message: { role: "user", content }, ...more });
  }

  /** One response. `input` is the whole prompt, of which `cached` was read from the cache and the rest written to it. */
  reply(content, { input, output = 70, cached, message = {}, ...more }) {
    const usage =
      cached === undefined
        ? { input_tokens: input }
        : { input_tokens: 0, cache_read_input_tokens: cached, cache_creation_input_tokens: input - cached };
    return this.add({
      type: "assistant",
      message: {
        id: `msg_${++this.replies}`,
        model: "claude-sonnet-4-5",
        role: "assistant",
        content,
        stop_reason: "tool_use",
        usage: { ...usage, output_tokens: output },
        ...message,
      },
      ...more,
    });
  }
}

/** Each file's bytes, one character for each, by its name. */
export const filesIn = (folder, names = readdirSync(folder)) =>
  Object.fromEntries(names.map((name) => [name, readFileSync(join(folder, name), "latin1")]));
