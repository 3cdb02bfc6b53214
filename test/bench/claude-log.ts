// Writes a synthetic Claude Code log with the proportions of real ones: about 10 kB and four records a turn.
import { createHash } from "node:crypto";
import { closeSync, openSync, writeSync } from "node:fs";

const WORDS =
  "const value = await fetch(input, 42); // the résumé of “step” → if (x) { return null } user_id".split(" ");
/** Result sizes in characters. Most are small, and a few are large. */
const SIZES = [60, 120, 200, 300, 450, 700, 1100, 1800, 3000, 5000, 9000, 400, 150, 900, 250, 22_000];
const TOOLS = ["Read", "Bash", "Edit", "Grep", "mcp__docs__search"];

function textOf(length: number, seed: number): string {
  // Most real records are all ASCII.
  const words = seed % 4 === 0 ? WORDS : WORDS.filter((word) => /^[ -~]+$/.test(word));
  let text = `${seed}`;
  for (let n = seed; text.length < length; n = (n * 31 + 7) % 1_000_003)
    text += (n % 9 ? " " : "\n  ") + words[n % words.length];
  return text;
}

const uuidOf = (name: string) =>
  createHash("md5")
    .update(name)
    .digest("hex")
    .replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");

export class ClaudeLog {
  turns = 0;
  private parent: string | null = null;
  private records = 0;
  private prompt = 0;
  private cached = 0;

  /** One model call with its results. The window is compacted when it fills. */
  nextTurn({ results = 1, scale = 1 } = {}): string {
    const n = this.turns++;
    let lines = "";
    if (this.prompt > 150_000) {
      this.parent = null;
      lines += this.record({ type: "system", subtype: "compact_boundary" });
      lines += this.record({
        type: "user",
        isCompactSummary: true,
        message: { role: "user", content: textOf(6000, n) },
      });
      this.prompt = 0;
    }
    if (this.prompt === 0) [this.prompt, this.cached] = [22_000, 0];
    if (n % 12 === 0)
      lines += this.record({ type: "user", message: { role: "user", content: textOf(200, n) } });

    const usage = {
      input_tokens: 3,
      cache_creation_input_tokens: this.prompt - this.cached,
      cache_read_input_tokens: this.cached,
      cache_creation: { ephemeral_5m_input_tokens: this.prompt - this.cached, ephemeral_1h_input_tokens: 0 },
      output_tokens: 80 + 130 * results,
      service_tier: "standard",
    };
    const reply = (block: object) =>
      this.record({
        type: "assistant",
        requestId: `req_${n}`,
        message: {
          id: `msg_${n}`,
          type: "message",
          role: "assistant",
          model: "claude-sonnet-4-5-20250929",
          content: [block],
          stop_reason: "tool_use",
          usage,
        },
      });
    this.cached = this.prompt;
    this.prompt += usage.output_tokens;
    if (n % 3 === 0)
      lines += reply({ type: "thinking", thinking: "", signature: uuidOf(`s${n}`).repeat(20) });
    lines += reply({ type: "text", text: textOf(150, n + 1) });
    const calls = Array.from({ length: results }, (_, at) => results * n + at);
    for (const call of calls) {
      const input = { file_path: `/synthetic/src/file${call % 700}.ts`, description: textOf(160, call) };
      lines += reply({ type: "tool_use", id: `toolu_${call}`, name: TOOLS[call % TOOLS.length], input });
    }
    for (const call of calls) {
      const content = textOf(scale * SIZES[call % SIZES.length], call);
      this.prompt += 12 + Math.round(content.length / 2.9);
      lines += this.record({
        type: "user",
        message: { role: "user", content: [{ tool_use_id: `toolu_${call}`, type: "tool_result", content }] },
        toolUseResult: { stdout: content, stderr: "", interrupted: false },
      });
    }
    return lines;
  }

  private record(fields: object): string {
    const [parentUuid, uuid] = [this.parent, uuidOf(String(this.records++))];
    const timestamp = new Date(Date.UTC(2026, 0, 1) + 2000 * this.records).toISOString();
    this.parent = uuid;
    const common = {
      isSidechain: false,
      userType: "external",
      cwd: "/synthetic/project",
      sessionId: uuidOf("synthetic"),
      version: "2.1.150",
      gitBranch: "main",
    };
    return `${JSON.stringify({ parentUuid, ...common, ...fields, uuid, timestamp })}\n`;
  }
}

/** Stops at the first of the two limits. Returns the log, from which more turns can be taken. */
export function writeClaudeLog(path: string, { megabytes = Infinity, turns = Infinity, ...shape }) {
  const log = new ClaudeLog();
  const file = openSync(path, "w");
  for (let bytes = 0; bytes < megabytes * 1e6 && log.turns < turns;)
    bytes += writeSync(file, log.nextTurn(shape));
  closeSync(file);
  return log;
}

export const MODEL = "claude-sonnet-4-5";
export const said = (text: string) => [{ type: "text", text }];
export const reply = (id: string, content: object[], input_tokens: number) => ({
  id,
  role: "assistant",
  model: MODEL,
  content,
  usage: { input_tokens, output_tokens: 80 },
});
