import { expect, test } from "vitest";
import { contextBudget, mergeBudgets, resultBudget } from "../../src/analysis/budgets";
import { turnContents } from "../../src/analysis/composition";
import { headline } from "../../src/analysis/headline";
import { profileThread } from "../../src/analysis/profile";
import { percent, shortTokens } from "../../src/analysis/wording";
import { call, open, prose, result, Session, text } from "../support/transcripts";

/** `fetch` returns 30,000 tokens, carried twice, and `grep` 2,000, carried once. */
function run(firstPrompt) {
  return open(
    new Session()
      .user("Go")
      .reply([call("a", "fetch")], { input: firstPrompt })
      .user([result("a", prose(30_000))])
      .reply([call("b", "grep")], { input: firstPrompt + 30_070 })
      .user([result("b", prose(2000))])
      .reply([text("Done")], { input: firstPrompt + 32_140 }).records,
  );
}
const profileOf = ({ transcript }, layer = {}) => profileThread(transcript.threads[0], mergeBudgets(layer));

test("tools are ranked by carried tokens, and a result at its budget is not over it", async () => {
  const profile = profileOf(await run(1000));
  expect(profile.tools).toMatchObject([
    { tool: "fetch", carriedTokens: 60_000, overBudgetCount: 1 },
    { tool: "grep", carriedTokens: 2000, overBudgetCount: 0 },
  ]);
  expect(profile).toMatchObject({ sentTokens: 1000 + 31_070 + 33_140, peak: { index: 3 } });
});

test("the headline names the tool, or first whatever is larger", async () => {
  // 60,000 of 65,210.
  expect(headline(profileOf(await run(1000)), "run").text).toBe(
    "fetch returned 92% of everything this run sent.",
  );
  // 3 × 49,996 and 60,000, of 212,210.
  expect(headline(profileOf(await run(50_000)), "thread").text).toMatch(
    /does not show made up 71% of everything this thread sent.* fetch, returned 28%/,
  );
});

test("a turn lists what it holds and what just entered", async () => {
  const { held, entered } = turnContents((await run(1000)).transcript.threads[0], 3);
  expect([held.length, entered.map((block) => block.label)]).toEqual([5, ["grep", "grep"]]);
});

test("a result past 25,000 tokens is an error, with its place", async () => {
  const { findings, toolResults } = await run(1000);
  expect(findings.filter(({ severity }) => severity !== "info")).toMatchObject([
    {
      rule: "over-budget",
      severity: "error",
      place: { thread: "main", turn: 1, line: 3, resultKey: toolResults[0].key },
    },
  ]);
});

test("a tool's budget matches through an MCP prefix, and never through Object's own names", () => {
  const budgets = mergeBudgets({ toolResult: 9, perTool: { read: 1, mcp__a__read: 2 } }, { toolResult: 5 });
  const tools = ["read", "mcp__b__read", "mcp__a__read", "constructor", "__proto__"];
  expect(tools.map((tool) => resultBudget(budgets, tool))).toEqual([1, 1, 2, 5, 5]);
});

test("a share of an unknown window is unknown", () => {
  expect([200_000, null].map((window) => contextBudget(mergeBudgets(), window))).toEqual([120_000, null]);
});

test("figures are never rounded to nothing or to everything, and estimates are marked", () => {
  expect([percent(1, 1000), percent(999, 1000), shortTokens(4210, true)]).toEqual(["<1%", ">99%", "~4.21k"]);
});
