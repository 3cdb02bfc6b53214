import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { DEFAULT_BUDGETS } from "../../src/analysis/budgets";
import { LiveSummarizer } from "../../src/analysis/live-summary";
import { soon, useView } from "./harness";
import { cachedRun, fiveTurns, longRun, pageData, ThreadSketch } from "./synthetic";

vi.setConfig({ testTimeout: 60_000 });
const { openInEditor } = useView("live/main.tsx");
const THEME = readFileSync(join(__dirname, "../../webview/styles/standalone.css"), "utf8");
const RUN = { title: "Otters", agent: "Recording", active: true, pinned: false };

function stateOf(sketch, budgets = {}, run = {}) {
  const { transcript } = pageData(sketch).document;
  const summary = new LiveSummarizer().summarize(transcript, { ...DEFAULT_BUDGETS, ...budgets });
  return { run: { ...RUN, ...run }, reading: { status: "ready", summary }, toolHomes: [["read", "handler"]] };
}

async function open(state) {
  const view = await openInEditor(250);
  await view.page.evaluate((css) => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(css);
    document.adoptedStyleSheets = [sheet];
    document.documentElement.className = "standalone";
    document.body.className = "vscode-light";
  }, THEME);
  await soon(() => view.sent("ready")).toHaveLength(1);
  await view.tell({ type: "state", state });
  await view.page.locator("main > *").first().waitFor();
  return view;
}

/** 1,000; 21,020; 21,540; 50,000. */
function fourTurns(window = 200_000) {
  const sketch = new ThreadSketch("main", 4, () => ({ window }));
  sketch.call(1, "read", 20_000, '{"id":"doc-1"}');
  sketch.call(2, "search", 500, '{"query":"kelp"}', { basis: "estimated" });
  sketch.call(3, "read", 28_440, '{"id":"doc-2"}');
  return sketch;
}

test("shows the fill, the outlook, the marks and the feed", async () => {
  const view = await open(stateOf(fourTurns()));
  expect(await view.part("live").getAttribute("data-turns")).toBe("4");
  expect(await view.text("run-state")).toBe("Live · Recording · 4 turns");
  expect(await view.text("gauge")).toBe("50k of 200k tokens 25% Context budget 120k");
  // 48,940 of 50,000, of which 500 are estimated: too few to mark the sum.
  expect(await view.text("parts")).toBe("Parts Tool results 98%");
  // 49,000 in 3 steps, and 70,000 to go.
  expect(await view.text("forecast")).toMatch(/^~4 turns left in the budget Estimated at \+16.3k /);
  expect(await view.part("turn-mark").count()).toBe(2);
  const rows = await view
    .part("feed-row")
    .evaluateAll((all) =>
      all.map((row) => [row.innerText.replace(/\s+/g, " "), row.hasAttribute("data-over-budget")]),
    );
  expect(rows).toEqual([
    ["read 28.4k doc-2 turn 3 Over its budget of 2k Open handler", true],
    ["search ~500 kelp turn 2", false],
    ["read 20k doc-1 turn 1 Over its budget of 2k Open handler", true],
  ]);

  const painted = () =>
    view.page
      .locator(".gauge canvas")
      .evaluate((canvas) =>
        [0.24, 0.26].map(
          (share) => canvas.getContext("2d").getImageData(share * canvas.width, 5, 1, 1).data[3],
        ),
      );
  await soon(painted).toEqual([255, 0]);
  const [gauge, tick] = await Promise.all(
    [".gauge canvas", ".budget-tick"].map((part) => view.page.locator(part).boundingBox()),
  );
  expect((tick.x + tick.width / 2 - gauge.x) / gauge.width).toBeCloseTo(0.6, 2);
});

test("says when the window is unknown, and when the budget is passed", async () => {
  const view = await open(stateOf(fourTurns(null)));
  expect(await view.text("gauge")).toBe("50k tokens (window unknown)");
  expect(await view.text("forecast")).toContain("Context budget unknown");
  await view.tell({ type: "state", state: stateOf(fourTurns(null), { context: 40_000 }) });
  await soon(() => view.text("forecast")).toContain("Past the context budget By 10k tokens.");
});

test("the keyboard reaches every link, and keeps its place when a result comes", async () => {
  const sketch = fourTurns();
  const view = await open(stateOf(sketch, {}, { pinned: true }));
  const press = async (...keys) => {
    for (const key of keys) await view.page.keyboard.press(key);
  };
  await press("Tab", "Enter", "Tab", "Enter");
  await press("Tab", "Tab", "Tab", "Enter", "Tab", "Tab", "Enter", "Tab", "Tab", "Enter");
  sketch.call(4, "write", 10, "{}");
  await view.tell({ type: "state", state: stateOf(sketch, {}, { pinned: true }) });
  await soon(() => view.part("feed-row").count()).toBe(4);
  await press("Tab", "Enter");
  expect(await view.page.evaluate(() => window.sent.slice(1))).toEqual([
    { type: "unpin" },
    { type: "openModelSetting" },
    { type: "openResult", threadId: "main", blockId: 1 },
    { type: "openChart" },
    { type: "openResult", threadId: "main", blockId: 5 },
    { type: "openHandler", tool: "read" },
  ]);
});

test("shows what the run, its last turn and each result cost, or why that is unknown", async () => {
  const view = await open(stateOf(cachedRun()));
  expect(await view.text("spend")).toBe(
    "Cost $1.44 last turn $0.60 At list prices. Window listed for the model. Change",
  );
  // 4,980 tokens written twice at $20 a million.
  expect(await view.part("feed-row").first().innerText()).toContain("turn 2 · ~$0.20");
  await view.tell({ type: "state", state: stateOf(cachedRun(null)) });
  await soon(() => view.text("spend")).toMatch(/^Cost unknown No price is known for synthetic-model\./);
  expect(await view.text("live")).not.toContain("$");
});

test.each([
  [0, "No model call has succeeded."],
  [2, "2 turns"],
])("a failed call is told beside %i turns", async (turns, text) => {
  const { transcript } = pageData(new ThreadSketch("main", turns)).document;
  const failedCalls = { count: 1, cause: 401 };
  const summary = new LiveSummarizer().summarize({ ...transcript, failedCalls }, DEFAULT_BUDGETS);
  const shown = await (await open({ run: RUN, reading: { status: "ready", summary } })).text("live");
  expect(shown).toContain(text);
  expect(shown).toContain("1 model call failed with status 401");
});

test.each([
  [null, "No run to follow yet."],
  [{ run: RUN, reading: { status: "loading" } }, "Reading the run"],
  [{ run: RUN, reading: { status: "waiting", message: "It is empty." } }, "It is empty."],
  [{ run: RUN, reading: { status: "failed", message: "Out of memory." } }, "Out of memory."],
  [stateOf(new ThreadSketch("main", 0)), "Waiting for the first model call."],
])("says why there is nothing to show: %#", async (state, text) => {
  const view = await open(state);
  expect(await view.text("live-status")).toContain(text);
  expect(await view.part("live").getAttribute("data-turns")).toBe("0");
});

const HOSTILE = `<img src=x onerror="document.title='run'">${"w".repeat(300)}`;

test("hostile text stays text, and nothing overflows at 250 px", async () => {
  const sketch = fiveTurns();
  sketch.call(5, HOSTILE, 9_999_999, JSON.stringify({ path: HOSTILE }));
  const view = await open(stateOf(sketch, {}, { title: HOSTILE, agent: HOSTILE, pinned: true }));
  expect(await view.page.locator("h1").textContent()).toBe(HOSTILE);
  expect(await view.part("feed-row").first().textContent()).toContain(HOSTILE);
  expect(await view.page.locator("img").count()).toBe(0);

  const width = () => view.page.evaluate(() => document.documentElement.scrollWidth);
  expect(await width()).toBe(250);
  for (const [state, turns] of [
    [stateOf(longRun(1000), { context: 1 }), "1000"],
    [stateOf(fourTurns(), { context: 5_000_000 }), "4"],
    [{ run: RUN, reading: { status: "waiting", message: HOSTILE } }, "0"],
  ]) {
    await view.tell({ type: "state", state });
    await soon(() => view.part("live").getAttribute("data-turns")).toBe(turns);
    expect(await width()).toBe(250);
  }
});
