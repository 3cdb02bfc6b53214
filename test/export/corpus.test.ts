import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { prepareExport } from "../../src/export/export-turn";
import { loadTranscript } from "../../src/reading/transcript";
import { InputError } from "../../src/model/input-error";
import { DEFAULT_TOOL_CLEARING } from "../../src/simulate/strategy";
import { checkExport } from "../support/export-rules";

const CORPUS = join(import.meta.dirname, "../../../shared/corpus");
const page = { tokens: 500, tools: null };
const clearTools = { ...DEFAULT_TOOL_CLEARING, trigger: { type: "tool_uses", value: 2 }, clearInputs: true };
const summarize = { threshold: 5000, summaryTokens: 200 };
const STRATEGIES = [
  {},
  { page, clearTools },
  { summarize },
  { page, keepLast: { messages: 5 }, clearThinking: { keep: 1 } },
];

test.runIf(existsSync(CORPUS))("real peak turns export as valid requests", { timeout: 300_000 }, async () => {
  const apis = new Set();
  for (const file of readdirSync(CORPUS, { recursive: true })) {
    const loaded = await loadTranscript(join(CORPUS, file)).catch((error) => {
      if (!(error instanceof InputError)) throw error;
    });
    const thread = loaded?.transcript.threads[0];
    if (!thread?.blocks.some(({ firstTurn, lastTurn }) => firstTurn <= lastTurn)) continue;
    for (const strategy of STRATEGIES) {
      const { json, facts } = await (await prepareExport(loaded, { strategy }, "")).run();
      const place = `${file} under ${Object.keys(strategy)}`;
      expect.soft(() => checkExport(facts.api, json), place).not.toThrow();
      apis.add(facts.api);
    }
  }
  expect(apis.size).toBe(4);
});
