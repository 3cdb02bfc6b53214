import { expect, test } from "vitest";
import { parseViewMessage } from "../../src/view/view-messages";
import { DEFAULT_TOOL_CLEARING } from "../../src/simulate/strategy";

const choose = (strategy: unknown) => ({ type: "chooseStrategy", strategy });

test("a strategy from the view arrives whole", () => {
  const message = choose({
    page: { tokens: 2000, tools: null },
    keepLast: { messages: 12 },
    summarize: { threshold: 50_000, summaryTokens: 400 },
    clearThinking: { keep: 1 },
    clearTools: { ...DEFAULT_TOOL_CLEARING, keep: 0, clearInputs: ["read"] },
  });
  expect(parseViewMessage(message)).toEqual(message);
});

test.each([
  null,
  { keepLast: { messages: "12); run(" } },
  { page: { tokens: 1.5, tools: null } },
  { clearThinking: { keep: 0 } },
  { clearTools: { ...DEFAULT_TOOL_CLEARING, trigger: { type: "turns", value: 3 } } },
])("refuses the strategy %j", (strategy) => {
  expect(parseViewMessage(choose(strategy))).toBeUndefined();
});
