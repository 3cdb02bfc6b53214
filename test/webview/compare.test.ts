import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { DEFAULT_BUDGETS } from "../../src/analysis/budgets";
import { compareRuns } from "../../src/analysis/comparison";
import { profileThread } from "../../src/analysis/profile";
import { soon, useView } from "./harness";
import { fiveTurns, longRun, ThreadSketch } from "./synthetic";

vi.setConfig({ testTimeout: 60_000 });
const { openInEditor, openComparison } = useView("compare/main.tsx");
const THEME = readFileSync(join(__dirname, "../../webview/styles/standalone.css"), "utf8");
const file = (name) => ({ name, path: `/runs/${name}` });
const FILES = { before: file("old.jsonl"), after: file("new.jsonl") };

function ready(before, after, { budgets = [30_000, 30_000], ...context } = {}) {
  const profiles = [before, after].map((sketch) => profileThread(sketch.reported(), DEFAULT_BUDGETS));
  const [first, second] = profiles.map(({ turns }, side) => ({
    budgets: turns.map(() => budgets[side]),
    warnings: 0,
  }));
  const contexts = { before: { ...first, ...context }, after: second };
  return { status: "ready", comparison: compareRuns(...profiles.map((main) => [main])), contexts };
}

async function open(reading, width = 1280, files = FILES) {
  const view = await openInEditor(width);
  await view.page.evaluate((css) => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    document.adoptedStyleSheets = [sheet];
    document.documentElement.className = "standalone";
    document.body.className = "vscode-light";
  }, THEME);
  await soon(() => view.sent("ready")).toHaveLength(1);
  await view.tell({ type: "state", state: { files, reading } });
  await view.page.locator("[data-drawn], .status").waitFor();
  return view;
}

/** 1,000; 21,020; 21,540: 43,560 in all. At $10 a million and $0.005 a reply: $0.4506. */
function whole(tool = "read") {
  const sketch = new ThreadSketch("main", 3);
  sketch.call(1, tool, 20_000, "{}");
  sketch.call(2, "search", 500, "{}");
  return sketch.billed();
}

/** 1,000; 3,020; 3,540; 4,560: 12,120 in all, and $0.1412. */
function paged() {
  const sketch = new ThreadSketch("main", 4);
  sketch.call(1, "read", 2000, "{}");
  sketch.call(2, "search", 500, "{}");
  sketch.call(3, "read_page", 1000, "{}");
  return sketch.billed();
}

/** How many pixels have the colour of a CSS variable. */
const pixelsOf = (view, variable) =>
  view.part("curves").evaluate((canvas, name) => {
    const probe = new OffscreenCanvas(1, 1).getContext("2d");
    probe.fillStyle = getComputedStyle(document.body).getPropertyValue(name);
    probe.fillRect(0, 0, 1, 1);
    const wanted = probe.getImageData(0, 0, 1, 1).data.slice(0, 3);
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    let count = 0;
    for (let at = 0; at < data.length; at += 4)
      if (data[at + 3] > 60 && wanted.every((value, channel) => Math.abs(data[at + channel] - value) < 8))
        count++;
    return count;
  }, variable);

test("gives the outcome, the figures, both curves and the change per tool", async () => {
  const view = await open(ready(whole(), paged()));
  expect(await view.text("outcome")).toBe("The peak fell 79%, tokens sent fell 72% and the cost fell 69%.");
  expect(await view.text("changes")).toBe(
    "Peak down 79% 21.5k → 4.56k Tokens sent down 72% 43.6k → 12.1k Cost down 69% $0.45 → $0.14 Results over budget down 1 1 → 0",
  );
  expect(await view.text("notes")).toContain("3 turns before, 4 turns after");
  expect(await view.text("legend")).toBe("Before, 3 turns After, 4 turns Context budget 30k");
  expect(await view.cells("tools")).toEqual([
    ["read", "1 → 1", "20k → 2k", "40k", "6k", "down 34k (85%)", "$0.40 → $0.060"],
    ["read_page", "none → 1", "none → 1k", "none", "1k", "up 1k (new)", "none → $0.010"],
    ["search", "1 → 1", "500 → 500", "500", "1k", "up 500 (100%)", "$0.0050 → $0.010"],
  ]);
  for (const line of ["--lit", "--muted", "--warning"])
    expect(await pixelsOf(view, line)).toBeGreaterThan(300);
});

test("marks estimates, and shows an unknown cost as unknown", async () => {
  // 24,820 sent, with an estimated last turn and no prices.
  const view = await open(ready(whole(), fiveTurns(), { warnings: 1 }));
  expect(await view.text("outcome")).toBe(
    "The peak fell 55% and tokens sent fell ~43%; the change in cost is unknown.",
  );
  expect(await view.text("changes")).toContain("Tokens sent down ~43% 43.6k → ~24.8k Cost $0.45 → unknown");
  expect(await view.text("legend")).toContain("Estimated");
  expect(await view.text("notes")).toMatch(/before run gave 1 warning/);
  expect((await view.cells("tools")).find(([tool]) => tool === "search").slice(2)).toEqual([
    "500 → ~500",
    "500",
    "~1k",
    "up ~500 (~100%)",
    "$0.0050 → unknown",
  ]);
});

test("a cost that the file gives only in part is a lower bound", async () => {
  const partial = paged();
  partial.thread.turns[0].outputIsLowerBound = true;
  const view = await open(ready(whole(), partial));
  expect(await view.text("outcome")).toContain("the known cost fell ~69%.");
  expect(await view.text("changes")).toContain("$0.45 → at least $0.14");
});

test("names budgets that differ, are unknown or would squash the curves", async () => {
  const view = await open(ready(whole(), whole(), { budgets: [600_000, null] }));
  expect(await view.text("legend")).toContain("Context budget 600k (off the scale) before, unknown after");
  expect(await pixelsOf(view, "--warning")).toBe(0);
  expect(await view.text("outcome")).toMatch(/^The peak stayed the same, /);
});

test("the keys walk the turns, and the Turns tab holds the chart's data", async () => {
  const view = await open(ready(whole(), paged()));
  const chart = view.part("curves");
  await chart.press("End");
  await soon(() => view.text("readout")).toBe("Turn 4: the before run had ended, 4,560 tokens after");
  await chart.press("ArrowLeft");
  await soon(() => view.text("readout")).toBe("Turn 3: 21,540 tokens before, 3,540 tokens after");
  await chart.press("Tab");
  await view.page.keyboard.press("ArrowRight");
  await soon(() => view.cells("turns")).toEqual([
    ["1", "1,000", "1,000", "no change"],
    ["2", "21,020", "3,020", "down 18,000"],
    ["3", "21,540", "3,540", "down 18,000"],
    ["4", "ended", "4,560", ""],
  ]);
  await view.part("turns").press("ArrowUp");
  await soon(() => view.text("readout")).toMatch(/^Turn 2: /);
  await chart.hover({ position: { x: 100, y: 50 } });
  await soon(() => view.text("readout")).toMatch(/^Turn 1: /);
});

test("asks the editor to swap and to open a chart, and follows its answer", async () => {
  const view = await open(ready(whole(), paged()));
  await view.part("after").getByRole("button").press("Enter");
  await view.part("swap").click();
  expect(await view.sent("openChart")).toEqual([{ type: "openChart", side: "after" }]);
  expect(await view.sent("swap")).toHaveLength(1);
  await view.tell({ type: "state", state: { files: FILES, reading: ready(paged(), whole()) } });
  await soon(() => view.text("outcome")).toBe(
    "The peak rose 372%, tokens sent rose 259% and the cost rose 219%.",
  );
});

test("text from a file stays text, and a narrow page does not scroll sideways", async () => {
  const markup = `<img src=x onerror=alert(1)>${"x".repeat(200)}`;
  const view = await open(ready(whole(markup), longRun(3000)), 320, { ...FILES, before: file(markup) });
  expect(await view.column("tools", 0)).toContain(markup);
  expect(await view.page.evaluate(() => document.documentElement.scrollWidth)).toBe(320);
  await view.page.getByRole("tab", { name: "Turns" }).click();
  await view.part("turns").waitFor();
  expect(await view.rows("turns").count()).toBeLessThan(50);

  await view.tell({ type: "state", state: { files: FILES, reading: { status: "failed", message: markup } } });
  await soon(() => view.text("failed")).toBe(`These runs could not be compared ${markup}`);
  expect(await view.page.locator("img").count()).toBe(0);
});

test("a self-contained page swaps by itself, and offers nothing that needs the editor", async () => {
  const orders = { given: ready(whole(), paged()), swapped: ready(paged(), whole()) };
  const view = await openComparison({ names: { before: "</script>old", after: "new" }, orders });
  await view.page.locator("[data-drawn]").waitFor();
  // From 21,540 to 4,560, and back.
  expect(await view.text("outcome")).toContain("peak fell 79%");
  await view.part("swap").click();
  await soon(() => view.text("outcome")).toContain("peak rose 372%");
  expect(await view.text("after")).toBe("After </script>old");
  expect(await view.page.locator("header").getByRole("button").count()).toBe(1);
});
