import { expect, test, vi } from "vitest";
import { soon, useView } from "./harness";
import { pageData, ThreadSketch } from "./synthetic";

vi.setConfig({ testTimeout: 60_000 });
const { openPage, openInEditor } = useView();

/** Three reads over budget, of which two are of one file, and an answer that was cut off. */
function faultyRun() {
  const sketch = new ThreadSketch("main", 5);
  ["<b>a.ts</b>", "b.ts", "<b>a.ts</b>"].forEach((target, position) => {
    sketch.call(position + 1, "Read", 3000, target, { text: "payload" });
    sketch.thread.blocks.findLast(({ kind }) => kind === "toolCalls").facts = { target };
  });
  const data = pageData(sketch);
  data.document.transcript.format = "claude-code";
  data.document.transcript.threads[0].turns[1].outputWasCut = true;
  return data;
}

async function openLoaded() {
  const view = await openInEditor();
  const { document, budgets } = faultyRun();
  await view.tell({ type: "document", document, budgets });
  await view.page.locator("[data-drawn]").waitFor();
  return view;
}

const rowOf = (view, rule) => view.page.locator(`[data-rule="${rule}"] > button`);

test("a rule and tool are one row, which opens to its files, its remedy and a line to copy", async () => {
  const view = await openLoaded();
  await view.page.getByRole("tab", { name: "Findings 2" }).click();
  // 3,000 tokens in 4, 3 and 2 prompts.
  expect(await rowOf(view, "over-budget").innerText()).toMatch(/Read ×3\s+27k/);
  await rowOf(view, "over-budget").click();
  expect(await view.text("finding-places")).toBe("<b>a.ts</b> 1 of 2 18k – b.ts turn 2 9k –");
  expect(await view.title()).toContain("Read");

  await view.part("finding-places").getByRole("button").first().click();
  await soon(() => view.text("finding-detail")).toMatch(/^Turn 3: .*Ignore it when/);
  await view.part("copy-line").last().click();
  expect(await view.sent("copy")).toEqual([
    {
      type: "copy",
      text: "Search a file before you read it, and read only the range of lines that you need.",
    },
  ]);
});

test("the editor can lead to a finding about a turn", async () => {
  const view = await openLoaded();
  await view.tell({ type: "revealFinding", threadId: "main", turn: 2 });
  await soon(() => rowOf(view, "output-cut").getAttribute("aria-current")).toBe("true");
  expect(await view.title()).toContain("Turn 2");
});

test("a page without text shows the findings and no file", async () => {
  const view = await openPage({ ...faultyRun(), payloads: null });
  await view.page.getByRole("tab", { name: "Findings" }).click();
  await rowOf(view, "over-budget").click();
  expect(await view.text("finding-places")).toBe("turn 1 12k – turn 2 9k – turn 3 6k –");
});
