import { expect, test } from "vitest";
import { mergeBudgets } from "../../src/analysis/budgets";
import { evidenceSummary, gatherEvidence, overBudgetFinding } from "../../src/analysis/evidence";
import { handlerBudget, handlersNamed, namesTool } from "../../src/analysis/tool-names";
import { call, open, prose, result, Session, text } from "../support/transcripts";

/** Prompts of 1,000, 31,070 and 33,140 tokens. The first result is carried twice, the second once. */
async function twoCalls() {
  const { transcript } = await open(
    new Session()
      .user("Go")
      .reply([call("a", "mcp__web__fetch")], { input: 1000 })
      .user([result("a", prose(30_000))])
      .reply([call("b", "mcp__web__fetch")], { input: 31_070 })
      .user([result("b", prose(2000))])
      .reply([text("Done")], { input: 33_140 }).records,
  );
  return transcript;
}

test("sums up a tool's calls: 62,000 carried of 65,210 sent", async () => {
  expect(gatherEvidence(await twoCalls()).map(evidenceSummary)).toEqual([
    "2 calls · up to 30k tokens · 95% of the run",
  ]);
});

test("marks estimates", async () => {
  const { transcript } = await open({
    model: "claude-sonnet-4-5",
    messages: [
      { role: "user", content: "Go" },
      { role: "assistant", content: [call("a", "fetch")] },
      { role: "user", content: [result("a", prose(300))] },
    ],
  });
  expect(evidenceSummary(gatherEvidence(transcript)[0])).toMatch(
    /^1 call · ~3\d\d tokens · ~\d+% of the run$/,
  );
});

test("adds up threads, and counts a result that a fork inherited as one call", async () => {
  const transcript = await twoCalls();
  const [main] = transcript.threads;
  const blocks = main.blocks.map((block) =>
    block.result ? { ...block, result: { ...block.result, turn: 0 } } : block,
  );
  expect(gatherEvidence({ ...transcript, threads: [main, { ...main, id: "fork", blocks }] })).toMatchObject([
    { sizes: [30_000, 2000], carriedTokens: 124_000, sentTokens: 130_420 },
  ]);
});

test("judges by the budgets in force, not those when the run was read", async () => {
  const [evidence] = gatherEvidence(await twoCalls());
  const judge = (layer) => overBudgetFinding(evidence, mergeBudgets(layer), "run.jsonl");
  expect(judge({})).toMatchObject({
    severity: "error",
    message:
      "In run.jsonl, 1 of 2 results went over this tool's budget of 2,000 tokens. The largest had 30,000.",
  });
  expect(judge({ toolResult: 1999 }).message).toContain("2 of 2 results");
  expect(judge({ perTool: { fetch: 30_000 } })).toBeNull();
});

test.for([
  ["read", "read", true],
  ["mcp__my_docs__read", "read", true],
  ["mcp__docs__files_read", "files.read", true],
  ["files_read", "files.read", false],
  ["Read", "read", false],
  ["mcp__docs__read_all", "read", false],
])("%s names %s: %s", ([recorded, declared, expected]) => {
  expect(namesTool(recorded, declared)).toBe(expected);
});

test("a whole name wins over a bare one, and the strictest budget applies", () => {
  const handlers = [{ tool: "read" }, { tool: "mcp__a__read" }];
  expect(handlersNamed("mcp__a__read", handlers)).toEqual([handlers[1]]);
  expect(handlersNamed("mcp__b__read", handlers)).toEqual([handlers[0]]);
  const budgets = mergeBudgets({ perTool: { read: 5000, mcp__a__read: 4000 } });
  expect([handlerBudget(budgets, "read"), handlerBudget(budgets, "constructor")]).toEqual([4000, 2000]);
});
