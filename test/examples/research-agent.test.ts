import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { promisify } from "node:util";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { startStandIn } from "../../examples/research-agent/stand-in/server";

const COMMITTED = resolve("examples/research-agent/transcript.json");
const committedText = readFileSync(COMMITTED, "utf8");
const committed = JSON.parse(committedText);

const scratch = mkdtempSync(join(tmpdir(), "context-budget-test-"));
afterAll(() => rmSync(scratch, { recursive: true, force: true }));

async function node(args, env = {}) {
  const options = { env: { HOME: scratch, USERPROFILE: scratch, TMPDIR: scratch, TEMP: scratch, ...env } };
  return (await promisify(execFile)(process.execPath, args, options)).stdout;
}
const runAgent = (args, env?) => node(["--import", "tsx", "examples/research-agent/main.ts", ...args], env);
const fileNamed = (label, output) => readFileSync(new RegExp(`^${label}: (.*)`, "m").exec(output)[1], "utf8");
const usageIn = (transcript) => transcript.messages.flatMap((message) => message.usage ?? []);

describe("the example agent", () => {
  test("without a key, finishes its report and saves a transcript equal to the committed one", async () => {
    const output = await runAgent([]);

    expect(output).toContain(`Transcript: ${scratch}`);
    expect(fileNamed("Transcript", output) === committedText, "renew transcript.json: see its README").toBe(
      true,
    );
    expect(fileNamed("Report", output).match(/^## /gm)).toHaveLength(5);
    expect(committed.synthetic).toMatch(/synthetic/);
    expect(committed.messages.at(-1).stop_reason).toBe("end_turn");
    expect(committedText).not.toContain("is_error");
  });

  test("--out replaces a run of the stand-in, and no other file", async () => {
    const out = join(scratch, "taken.json");
    writeFileSync(out, "mine");
    await expect(runAgent(["--out", out])).rejects.toMatchObject({ code: 2 });
    expect(readFileSync(out, "utf8")).toBe("mine");
    writeFileSync(out, committedText.slice(0, 300));
    await runAgent(["--out", out]);
    expect(JSON.parse(readFileSync(out, "utf8")).messages).toHaveLength(committed.messages.length);
  });

  test("with a key, calls the base URL in the environment and saves its usage, but not the key", async () => {
    const standIn = await startStandIn();
    onTestFinished(() => standIn.close());
    const out = join(scratch, "with-key.json");

    await runAgent(["--out", out], { ANTHROPIC_API_KEY: "dummy-key", ANTHROPIC_BASE_URL: standIn.url });

    const saved = readFileSync(out, "utf8");
    expect(standIn.reported).toHaveLength(20);
    expect(usageIn(JSON.parse(saved))).toEqual(standIn.reported);
    expect(JSON.parse(saved)).not.toHaveProperty("synthetic");
    expect(saved).not.toContain("dummy-key");
  });
});

describe("analyze --json on the example", () => {
  const analyze = async () =>
    JSON.parse(await node(["dist/cli.js", "analyze", COMMITTED, "--json", "--budget", "2000"]));

  test("gives each turn the stand-in's counts", async () => {
    const { threads, warnings } = await analyze();

    expect(warnings).toEqual([]);
    expect(threads).toHaveLength(1);
    expect(threads[0].turns.map((turn) => [turn.reportedInputTokens, turn.total, turn.outputTokens])).toEqual(
      usageIn(committed).map((usage) => [usage.input_tokens, usage.input_tokens, usage.output_tokens]),
    );
  });

  test("sizes each result as the stand-in did, and marks those over budget", async () => {
    const { toolResults } = (await analyze()).threads[0];
    const sent = committed.messages
      .flatMap(({ content }) => content)
      .filter(({ type }) => type === "tool_result");

    expect(toolResults.map(({ id }) => id)).toEqual(sent.map((block) => block.tool_use_id));
    for (const [index, result] of toolResults.entries()) {
      const tokens = countTokens(sent[index].content);
      // Parallel results share one measurement, and framing may be counted with a result or beside it.
      expect(Math.abs(result.tokens - tokens), result.id).toBeLessThanOrEqual(0.05 * tokens + 20);
      expect(result.overBudget, result.id).toBe(tokens > 2000);
      expect(result.carriedTokens, result.id).toBe(result.tokens * (20 - result.turn));
    }
  });
});
