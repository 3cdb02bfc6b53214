import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { mergeBudgets } from "../../src/analysis/budgets";
import { buildReport } from "../../src/analysis/report";
import { textReport } from "../../src/cli/text-report";
import { FORMATS } from "../../src/importers/formats";
import { loadTranscript } from "../../src/reading/transcript";
import { InputError } from "../../src/model/input-error";
import { simulate } from "../../src/simulate/simulate";
import { DEFAULT_TOOL_CLEARING } from "../../src/simulate/strategy";
import { jsonl, open, scratchFolder } from "../support/transcripts";
import { caseNames, chooser, mutateBytes, mutateJson, placesIn, TIMEOUT_MS } from "./mutations";
import { corpusSeeds, SYNTHETIC } from "./seeds";

const STRATEGIES = [
  { page: { tokens: 200, tools: null } },
  { keepLast: { messages: 2 }, clearThinking: { keep: 1 } },
  { summarize: { threshold: 1200, summaryTokens: 100 } },
  {
    clearTools: {
      ...DEFAULT_TOOL_CLEARING,
      trigger: { type: "tool_uses", value: 1 },
      keep: 0,
      clearInputs: true,
    },
  },
];

test("there is a synthetic seed for every format", async () => {
  const formats = [];
  for (const records of Object.values(SYNTHETIC)) formats.push((await open(records)).format);
  expect(formats).toEqual(Object.keys(SYNTHETIC).map((name) => name.split(" ")[0]));
  expect(new Set(formats)).toEqual(new Set(FORMATS.map(({ id }) => id)));
});

function checkTurns(turns) {
  for (const { composition, total, reportedInputTokens } of turns) {
    const parts = Object.values(composition);
    assert.ok(
      parts.every((tokens) => Number.isInteger(tokens) && tokens >= 0),
      "a part is no count",
    );
    assert.equal(
      parts.reduce((a, b) => a + b),
      reportedInputTokens ?? total,
      "the parts do not add up",
    );
  }
}

function checkNumbers(value) {
  for (const [holder, key] of placesIn(value))
    if (typeof holder[key] === "number") assert.ok(Number.isFinite(holder[key]), `${key} is not finite`);
}

async function check(path, { pick }) {
  const loaded = await loadTranscript(path).catch((error) => assert.ok(error instanceof InputError, error));
  if (!loaded) return;
  const { transcript } = loaded;
  const report = buildReport(transcript, mergeBudgets({ toolResult: 100 }));
  checkNumbers(report);
  assert.equal(
    new Set(report.threads.map(({ id }) => id)).size,
    report.threads.length,
    "threads share an id",
  );
  for (const { turns } of report.threads) checkTurns(turns);
  assert.doesNotMatch(textReport(transcript, mergeBudgets()).text, /\bNaN/);

  const thread = pick(transcript.threads);
  const { simulated, allPagesRead } = simulate(thread, pick(STRATEGIES));
  for (const run of [simulated, allPagesRead ?? []].flat()) {
    checkTurns(run.turns);
    checkNumbers([run.peak, run.sentTokens, run.cost]);
  }
  if (thread.blocks.length > 0) await loaded.payload(thread.id, pick(thread.blocks).id);
}

test(
  "a damaged transcript is refused with a message, or gives figures that add up",
  { timeout: TIMEOUT_MS },
  async () => {
    const pools = [SYNTHETIC, corpusSeeds(300_000)].map(Object.entries).filter(({ length }) => length > 0);
    const path = join(scratchFolder(), "run");
    const faults = new Map();
    for (const name of caseNames(1000)) {
      const choose = chooser(name);
      const [seed, records] = choose.pick(choose.below(4) ? pools[0] : pools.at(-1));
      const layout = choose.pick([jsonl, jsonl, (all) => JSON.stringify(all, null, 1)]);
      const content = choose.below(4)
        ? layout(mutateJson(records, choose))
        : mutateBytes(Buffer.from(layout(records)), choose);
      writeFileSync(path, content);
      await check(path, choose).catch((error) => {
        const fault = error.stack.split("\n").slice(0, 3).join("\n").slice(0, 400);
        if (!faults.has(fault)) faults.set(fault, `${name} from ${seed}`);
      });
    }
    expect(Object.fromEntries(faults)).toEqual({});
  },
);
