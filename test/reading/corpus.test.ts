import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openFile } from "../support/transcripts";

const CORPUS = join(import.meta.dirname, "../../../shared/corpus");
/** These lists stop at a user message or a result, and that unanswered request is a turn. */
const OPEN_ENDED = /^messages\/(?!openai-github-research)/;

const expected = existsSync(CORPUS)
  ? ["expected-agents.json", "expected-api.json"].flatMap((name) =>
      Object.entries(JSON.parse(readFileSync(join(CORPUS, name), "utf8"))),
    )
  : [];

describe.skipIf(expected.length === 0)("real transcripts", () => {
  test.each(expected)("%s", async (file, figures) => {
    const { format, threads, turns, toolResults, transcript, payload } = await openFile(join(CORPUS, file));
    const reported = turns.flatMap((turn) => turn.reportedInputTokens ?? []);
    const known = Object.fromEntries(Object.entries(figures).filter(([, value]) => value !== null));
    expect({
      format,
      calls: turns.length - (OPEN_ENDED.test(file) ? 1 : 0),
      lastInputTokens: reported.at(-1),
      peakInputTokens: Math.max(...reported),
      toolResults: toolResults.length,
    }).toMatchObject(known);

    for (const turn of threads.flatMap((thread) => thread.turns)) {
      const parts = Object.values(turn.composition);
      expect(parts.filter((tokens) => !Number.isInteger(tokens) || tokens < 0)).toEqual([]);
      expect(parts.reduce((a, b) => a + b)).toBe(turn.reportedInputTokens ?? turn.total);
    }
    for (const thread of transcript.threads) {
      for (const block of thread.blocks) {
        expect((await payload(thread.id, block.id)).replace(/\s+/g, " ")).toContain(block.preview.trim());
      }
    }
  });

  test("subagents in side files are threads of the session", async () => {
    const file = "claude-code/with-subagents/ef958aa1-0e93-49f0-bb71-150f63befcd1.jsonl";
    const { threads } = await openFile(join(CORPUS, file));
    expect(threads.map((thread) => thread.parentId)).toEqual([null, ...Array(6).fill("main")]);
  });

  test("hidden reasoning is sized by its count, not blamed on the result", async () => {
    const { turns, toolResults } = await openFile(join(CORPUS, "exchanges/openai-responses-reasoning.jsonl"));
    expect(turns[1].composition.thinking).toBe(1792);
    // "plan updated" is two tokens. The rest of the growth, 2087 − 124 − 1926 − 13, is not the result's.
    expect(toolResults[0]).toMatchObject({ tokens: 2 + 11, basis: "counted" });
  });

  test("a sum over a server tool's rounds is not reported as a prompt", async () => {
    const { turns } = await openFile(join(CORPUS, "exchanges/anthropic-web-search.jsonl"));
    expect(turns.map((turn) => turn.reportedInputTokens)).toEqual([null, null]);
  });
});
