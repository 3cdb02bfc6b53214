import { expect, test } from "vitest";
import { soon, useView, type View } from "./harness";
import { cachedRun, fiveTurns, longRun, pageData, ThreadSketch } from "./synthetic";

const { openInEditor, openPage } = useView();
const CLEARING = "Clear old tool results";
const TRIMMING = "Keep only the last messages";

const group = (view: View, name: string) => view.part("what-if").getByRole("group", { name, exact: true });
const field = (view: View, name: string) => view.part("what-if").getByRole("textbox", { name });
const switchOn = (view: View, name: string) => view.page.getByRole("checkbox", { name }).check();
const curves = async (view: View) => JSON.parse(await view.part("chart").getAttribute("data-curves"));
const showCost = (view: View) => view.page.getByTitle("Dollars per turn").click();

async function openPanel(sketch: ThreadSketch, width?: number) {
  const view = await openPage(pageData(sketch), width);
  await view.part("toggle-what-if").click();
  return view;
}

async function openPanelInEditor(sketch: ThreadSketch) {
  const view = await openInEditor();
  const { document, budgets } = pageData(sketch);
  await view.tell({ type: "document", document, budgets });
  await view.part("toggle-what-if").click();
  return view;
}

/** Totals: 1,100; 4,120; 7,140; 10,160; 13,180. Every result has 3,000 tokens. */
function fourCalls(window: number | null = 200_000) {
  const sketch = new ThreadSketch("main", 5, () => ({ window }));
  sketch.add({ kind: "user", tokens: 100, firstTurn: 1 });
  for (const [position, tool] of ["read", "write", "read", "read"].entries())
    sketch.call(position + 1, tool, 3000, "{}", { cautiousTokens: 3000 });
  return sketch;
}

test("clearing starts from the API's defaults, and spares what cannot be read again", async () => {
  const view = await openPanel(fourCalls());
  expect(await curves(view)).toEqual({});
  await switchOn(view, CLEARING);
  const values = await group(view, CLEARING)
    .getByRole("textbox")
    .evaluateAll((inputs) => inputs.map(({ value }) => value));
  expect(values).toEqual(["100,000", "3", "0"]);
  expect(await view.text("what-if")).toContain("Never clear: write Clear inputs too: none");
  expect(await view.text("replay-warnings")).toContain("nothing changes");

  // Each cleared read frees 2,980 tokens.
  await field(view, "Trigger").fill("8k");
  await field(view, "Keep").fill("1");
  expect(await curves(view)).toEqual({ replay: [1100, 4120, 7140, 7180, 7220] });
  expect(await view.text("outcome")).toMatch(
    /Peak 13\.2k ~7\.22k −45% Sent 35\.7k ~26\.8k −25% Cost unknown unknown Turn 5 13,180 ~7,220/,
  );
  expect(await view.text("legend")).toContain("What if");
  expect(await view.text("what-if")).toContain("This is a replay of the same calls.");

  await view.page.getByText("Never clear").click();
  await group(view, "Never clear").getByRole("checkbox", { name: "write" }).uncheck();
  expect(await curves(view)).toEqual({ replay: [1100, 4120, 7140, 4200, 7220] });
  await view.page.getByLabel("Trigger counts").selectOption("tool uses");
  await field(view, "Trigger").fill("3");
  expect(await curves(view)).toEqual({ replay: [1100, 4120, 7140, 10_160, 4240] });
});

test("a slider and its field are one control, and a bad number changes nothing", async () => {
  const view = await openPanel(fourCalls());
  await switchOn(view, TRIMMING);
  const slider = view.page.getByRole("slider", { name: "Keep (messages)" });
  expect(await slider.getAttribute("aria-valuetext")).toBe("12 messages");
  const before = await view.part("chart").evaluate((canvas) => canvas.toDataURL());
  await slider.press("Home");
  expect(await field(view, "Keep").inputValue()).toBe("2");
  const lastRoundOnly = { replay: [1100, 4120, 4120, 4120, 4120] };
  expect(await curves(view)).toEqual(lastRoundOnly);
  expect((await view.part("chart").evaluate((canvas) => canvas.toDataURL())) === before).toBe(false);

  for (const text of ["0", "-4", "many"]) {
    await field(view, "Keep").fill(text);
    expect(await view.part("what-if").getByRole("alert").innerText()).toContain("at least 1");
    expect(await curves(view)).toEqual(lastRoundOnly);
  }
  await slider.press("ArrowRight");
  expect(await field(view, "Keep").inputValue()).toBe("3");
});

test("Simulate paging presets the headline's tool, and shows the expected figure before both ends", async () => {
  const view = await openPage(pageData(fourCalls().billed()));
  await view.part("simulate-paging").click();
  expect(await view.text("what-if")).toContain("Tools to page: read");
  // A first page has (2,000 − 71) × 0.95 + 12 = 1,845 tokens, which saves 1,155. The second has the other
  // 1,200 tokens of text and 57 around them, and its call has 45: 147 more than the whole result in all.
  // With no evidence of use, a further call brings two places of 250 tokens: 602 with the call and the header.
  expect(await curves(view)).toEqual({
    expected: [1100, 3567, 6587, 9054, 11_521],
    replay: [1100, 2965, 5985, 7850, 9715],
    allPages: [1100, 4267, 7287, 10_454, 13_621],
  });
  expect(await view.text("outcome")).toContain("Turns 5 ~8 5 ~8");
  expect(await view.text("outcome")).toMatch(/As it ran Expected First pages All pages/);
  expect(await view.text("replay-warnings")).toContain("Paging is not worth it");
  const { width } = await view.part("chart").boundingBox();
  await view.part("chart").hover({ position: { x: width - 30, y: 150 } });
  expect(await view.page.getByRole("tooltip").innerText()).toMatch(
    /First pages\s+~9,715\s+All pages\s+~13,621/,
  );

  // Turn 2 became two calls: 2,965 tokens in and 45 out, then 4,267 in and 50 out.
  await showCost(view);
  const { replay, allPages } = await curves(view);
  expect(replay[1]).toBeCloseTo(0.02965 + 0.005, 6);
  expect(allPages[1]).toBeCloseTo(0.02965 + 0.0045 + 0.04267 + 0.005, 6);
});

test("a long run's further calls follow once the slider rests", async () => {
  const sketch = longRun(1000);
  for (const block of sketch.thread.blocks) block.cautiousTokens = block.tokens;
  const view = await openPanel(sketch);
  const atOnce = await view.page.getByRole("checkbox", { name: "Page large" }).evaluate(async (box) => {
    box.click();
    await Promise.resolve();
    return document.querySelector('[data-testid="what-if"]').textContent;
  });
  expect(atOnce).toContain("Turns1,000…1,000…");
  expect(atOnce).not.toContain("too many");
  await soon(() => view.text("outcome")).toMatch(/Turns 1,000 ~1,\d{3} 1,000 ~1,\d{3}/);
});

test("says when fewer tokens cost more", async () => {
  const sketch = new ThreadSketch("main", 3, (index) => ({
    cacheReadTokens: [0, 1100, 22_140][index - 1],
    cacheWriteTokens: [1100, 21_040, 100][index - 1],
  }));
  sketch.add({ kind: "user", tokens: 100, firstTurn: 1 });
  sketch.call(1, "read", 1000, "{}");
  sketch.call(1, "read", 20_000, "{}");
  sketch.call(2, "read", 80, "{}");
  const view = await openPanel(sketch.billed());
  await switchOn(view, CLEARING);
  await field(view, "Trigger").fill("1k");
  await field(view, "Keep").fill("2");
  // Turn 3 read 22,140 and wrote 100 ($0.024). Now it reads 1,120 and writes 20,140 ($0.404).
  expect(await view.text("replay-warnings")).toContain("sends fewer tokens and costs ~$0.38 more");
});

test("a curve leaves out hidden parts, and other modes say where it is", async () => {
  const view = await openPanel(fourCalls());
  await switchOn(view, "Summarise older history");
  await field(view, "Threshold").fill("8000");
  await view.part("legend").getByRole("button", { name: "Unlogged" }).click();
  expect(await curves(view)).toEqual({ replay: [100, 3120, 6140, 3520, 6540] });
  await view.page.getByTitle("Seconds per turn").click();
  expect(await curves(view)).toEqual({});
  expect(await view.text("chart-notes")).toContain("The replay is drawn in Context and Cost");
});

test("Recommend may change nothing, or sets the controls", async () => {
  const view = await openPanel(fourCalls());
  expect(await field(view, "Context budget").inputValue()).toBe("120,000");
  await switchOn(view, TRIMMING);
  await view.part("recommend").click();
  await soon(() => view.text("recommendation")).toContain("Change nothing");
  expect(await curves(view)).toEqual({});

  await field(view, "Context budget").fill("9k");
  expect(await view.text("recommendation")).toBe("");
  await view.part("recommend").click();
  await soon(() => view.text("recommendation")).toContain("This removes least");
  expect(await field(view, "Page size").inputValue()).toBe("2,000");
  expect(Math.max(...(await curves(view)).replay)).toBe(13_180 - 4 * 1155);
});

test("Recommend asks for a budget when the window is unknown", async () => {
  const view = await openPanel(fourCalls(null));
  await view.part("recommend").click();
  expect(await view.text("recommendation")).toContain("window is unknown");
  await view.page.keyboard.type("500\n");
  await soon(() => view.text("recommendation")).toContain("No mix keeps every prompt within the budget");
});

test("tells the editor the settled strategy, and hands it to each button", async () => {
  const view = await openPanelInEditor(fourCalls());
  await switchOn(view, "Clear old thinking");
  await switchOn(view, "Page large results");
  const strategy = { page: { tokens: 2000, tools: null }, clearThinking: { keep: 1 } };
  await soon(async () => (await view.sent("chooseStrategy")).at(-1)?.strategy).toEqual(strategy);

  await view.page.getByLabel("Language of the snippet").selectOption("Python");
  await view.part("chart").press("ArrowLeft");
  for (const button of ["copy-snippet", "apply-strategy", "export-request"]) await view.part(button).click();
  expect((await view.sent("copy"))[0].text).toMatch(/context_management=.*clear_thinking_20251015/s);
  expect(await view.sent("applyStrategy")).toMatchObject([{ strategy, pagedTools: ["read", "write"] }]);
  expect(await view.sent("exportRequest")).toMatchObject([{ strategy, threadId: "main", turn: 4 }]);
});

test("the page copies by itself, keeps the strategy on a reload, and has no editor's buttons", async () => {
  const view = await openPanel(fourCalls());
  await view.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await switchOn(view, CLEARING);
  await field(view, "Trigger").fill("7,777");
  await view.page.waitForFunction(() => history.state?.whatIf.triggerTokens === 7777);
  await view.page.reload();
  await view.part("copy-snippet").click();
  await soon(() => view.page.evaluate(() => navigator.clipboard.readText())).toMatch(/value: 7_?777/);
  expect(await view.part("apply-strategy").or(view.part("export-request")).count()).toBe(0);
});

test("the focus follows the panel, and closing it takes the curve away", async () => {
  const view = await openPanel(fiveTurns());
  const focused = () => view.page.evaluate(() => document.activeElement.dataset.testid);
  await soon(focused).toBe("what-if");
  await switchOn(view, TRIMMING);
  await view.page.getByRole("button", { name: "Close What if" }).click();
  await soon(focused).toBe("toggle-what-if");
  expect(await curves(view)).toEqual({});
});

test.each([360, 800, 1280])("nothing runs out of a view %i pixels wide", async (width) => {
  const view = await openPanel(cachedRun(), width);
  for (const name of ["Page large results", CLEARING]) await switchOn(view, name);
  const overflows = await view.page
    .locator("html, .what-if > div")
    .evaluateAll((boxes) => boxes.map((box) => box.scrollWidth - box.clientWidth));
  expect(overflows).toEqual([0, 0, 0]);
});

test("draws what the provider cleared above each bar, and never adds it up", async () => {
  const appliedEdits = { clearedTokens: 5000, toolUses: 2, thinkingTurns: 1 };
  const sketch = new ThreadSketch("main", 3, (index) => ({
    unlogged: 5000,
    ...(index > 1 && { appliedEdits }),
  }));
  const view = await openPage(pageData(sketch));
  const { width, height } = await view.part("chart").boundingBox();
  /** The highest blue pixel over a turn, as a share of the canvas from the top. */
  const blueTop = (turn: number) =>
    view.part("chart").evaluate(
      (canvas, x) => {
        const { data } = canvas.getContext("2d").getImageData(x, 0, 1, canvas.height);
        const first = data.findIndex((red, at) => at % 4 === 0 && data[at + 2] - red > 60);
        return first < 0 ? null : first / data.length;
      },
      45 + ((turn - 0.5) * (width - 50)) / 3,
    );
  expect(await blueTop(1)).toBeNull();
  expect(await blueTop(2)).toBeLessThan(0.2);
  expect(await blueTop(3)).toBeCloseTo(await blueTop(2), 1);
  expect(await view.text("legend")).toContain("Cleared by the provider");

  const words = "5,000 tokens (2 tool uses, 1 thinking turn)";
  await view.part("chart").click({ position: { x: width - 30, y: height / 2 } });
  expect(await view.page.getByRole("tooltip").innerText()).toContain(words);
  expect(await view.text("detail")).toContain(`Cleared ${words}`);
});

test("tells the editor what is on screen, and offers to save a typed budget", async () => {
  const view = await openPanelInEditor(fourCalls());
  const showing = async () => (await view.sent("showing")).at(-1);
  await switchOn(view, TRIMMING);
  await view.part("chart").press("ArrowLeft");
  await soon(showing).toMatchObject({ threadId: "main", turn: 4, strategy: { keepLast: { messages: 12 } } });
  await view.page.getByRole("button", { name: "Close What if" }).click();
  await soon(async () => (await showing()).strategy).toEqual({});

  expect(await view.part("save-budget").count()).toBe(0);
  await view.part("budget").fill("4k");
  await view.part("save-budget").click();
  expect(await view.sent("saveBudget")).toEqual([{ type: "saveBudget", tokens: 4000 }]);
});

test("the context budget can be emptied, and a summary starts where it changes the run", async () => {
  const view = await openPanel(fourCalls());
  await field(view, "Context budget").fill("");
  await switchOn(view, "Summarise older history");
  expect(await field(view, "Context budget").inputValue()).toBe("");
  // Halfway from 1,100 to 13,180.
  expect(await field(view, "Threshold").inputValue()).toBe("7,100");
  expect(Math.max(...(await curves(view)).replay)).toBeLessThan(13_180);
});

test("the selection stays in sight beside the panel, in the editor of a 1440×900 window", async () => {
  const view = await openPanel(fourCalls(), 1090);
  await view.rows("results").first().click();
  const { y, height } = await view.part("detail").boundingBox();
  expect(y + height).toBeLessThanOrEqual(800);
  expect(height).toBeGreaterThan(200);
});
