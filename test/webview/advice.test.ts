import { expect, test, vi } from "vitest";
import { soon, useView, type View } from "./harness";
import { fiveTurns, pageData, ThreadSketch } from "./synthetic";

vi.setConfig({ testTimeout: 60_000 });
const { openPage, openInEditor } = useView();

/** A result of 40,000 tokens in nine prompts, whose second line turn 4 quoted. */
function oneLargeRead() {
  const sketch = new ThreadSketch("main", 10);
  const use = { lines: 3, usedLines: [[2, 2]], lastUsedTurn: 4, depths: [0.3] };
  sketch.call(1, "read", 40_000, "{}", { cautiousTokens: 40_000, text: "one\n<b>two</b>\nthree", use });
  return sketch;
}

const action = (title: string, rest: object) => ({
  title,
  how: `How to ${title}.`,
  saves: { sentTokens: 5000, cost: null },
  ...rest,
});

async function adviseInEditor(...actions: object[]): Promise<View> {
  const view = await openInEditor();
  const { document, budgets } = pageData(fiveTurns());
  await view.tell({ type: "document", document, budgets });
  await soon(() => view.text("first-action")).toContain("Working out");
  await view.tell({ type: "advice", advice: { actions, total: { sentTokens: 20_000, cost: null } } });
  return view;
}

test("the first action leads to the fix once its handler is found, and to a replay at its size", async () => {
  const strategy = { page: { tokens: 4000, tools: ["read"] } };
  const view = await adviseInEditor(action("Page read", { target: "read", strategy }));
  await soon(() => view.text("first-action")).toContain("Page read. Would have saved ~5k tokens (~25%).");
  await soon(() => view.sent("findHandler")).toMatchObject([{ tool: "read" }]);
  expect(await view.part("take-action").count()).toBe(0);
  const [{ requestId }] = await view.sent("findHandler");
  await view.tell({ type: "handlerFound", requestId, home: "handler" });
  await view.part("take-action").click();
  expect(await view.sent("applyStrategy")).toMatchObject([{ strategy, pagedTools: ["read"] }]);

  await view.part("simulate-paging").click();
  expect(await view.page.getByRole("textbox", { name: "Page size" }).inputValue()).toBe("4,000");
});

test("the other actions are one click away, with their lines to copy", async () => {
  const strategy = { clearThinking: { keep: 1 } };
  const copy = [{ where: "AGENTS.md", text: "Read less." }];
  const view = await adviseInEditor(action("Read less", { copy }), action("Clear", { strategy }));
  await view.page.getByRole("button", { name: "How, and 1 more" }).click();
  expect(await view.text("actions")).toMatch(/How to Read less\..*In AGENTS\.md.*How to Clear\./);
  await view.part("copy-line").click();
  await view.page.getByRole("button", { name: "Add Context Editing" }).click();
  expect(await view.sent("copy")).toMatchObject([{ text: "Read less." }]);
  expect(await view.sent("applyStrategy")).toMatchObject([{ strategy, pagedTools: [] }]);
  await view.page.keyboard.press("Escape");
  await soon(() => view.part("actions").count()).toBe(0);
});

test("the page works out its own advice, and again for a new budget", async () => {
  const view = await openPage(pageData(oneLargeRead()));
  await soon(() => view.text("first-action")).toMatch(/^Page read at \d,000 tokens\. Would have saved/);
  expect(await view.part("take-action").count()).toBe(0);
  await view.part("budget").fill("50k");
  await soon(() => view.text("first-action")).toContain("Nothing is worth changing");
});

test("a result shows its used lines and where its use ends, and its tool a count", async () => {
  const view = await openPage(pageData(oneLargeRead()));
  await view.rows("results").first().click();
  await soon(() => view.part("payload").locator("mark").allInnerTexts()).toEqual(["<b>two</b>"]);
  expect(await view.text("detail")).toContain("Used At least 1 of 3 lines: 2 No sign of use after turn 4");
  expect(await view.text("legend")).toContain("No sign of further use");

  const { width, height } = await view.part("chart").boundingBox();
  const blueness = async (turn: number) => {
    const [red, , blue] = await view.pixel(45 + ((turn - 0.5) * (width - 50)) / 10, height * 0.75);
    return blue - red;
  };
  await soon(() => blueness(5)).toBeLessThan(30);
  expect(await blueness(4)).toBeGreaterThan(100);

  await view.page.getByRole("tab", { name: "Tools" }).click();
  expect((await view.cells("tools"))[0]).toContain("1+");
});

test("a thread's figures are not called the run's, and the list says which has large results", async () => {
  const other = new ThreadSketch("helper", 2);
  const view = await openPage(pageData(oneLargeRead(), other));
  expect(await view.text("headline")).toContain("this thread sent");
  expect(await view.part("thread").locator("option").allTextContents()).toEqual([
    "Main (10 turns, 1 over budget)",
    "helper (2 turns)",
  ]);
});
