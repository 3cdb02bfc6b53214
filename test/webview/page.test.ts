import { describe, expect, test } from "vitest";
import { soon, useView } from "./harness";
import { fiveTurns, longRun, pageData, ThreadSketch } from "./synthetic";

const { openPage } = useView();
const openFiveTurns = (width?: number) => openPage(pageData(fiveTurns()), width);
const LIGHT_BLUE = [0x1a, 0x85, 0xff, 255];
const DARK_BLUE = [0x37, 0x94, 0xff, 255];

describe("the first screen", () => {
  test("has the headline, the figures and the peak turn", async () => {
    const view = await openFiveTurns();
    // read is carried 3 × 5,000 + 3,000 = 18,000 of 24,820.
    expect(await view.text("headline")).toBe("read returned ~73% of everything this run sent.");
    expect(await view.text("figures")).toBe(
      "Peak 9.66k of 200k Sent ~24.8k tokens Cost unknown (no usage) 3 of 4 results over budget",
    );
    expect(await view.title()).toBe("Turn 4");
    expect(await view.text("detail")).toContain("9,660 tokens, +3,020");
    expect(await view.text("chart-notes")).toBe("Off the scale: context budget 120k, window 200k");
    expect(await view.markedTurns()).toEqual([2, 4]);
  });

  test("gives the chart's data as a table, with estimates marked", async () => {
    const view = await openFiveTurns();
    await view.page.getByRole("tab", { name: "Turns" }).click();
    expect(await view.column("turns", 1)).toEqual(["1,100", "6,120", "6,640", "9,660", "~1,300"]);
    expect((await view.cells("turns"))[4]).toEqual([
      "5",
      "~1,300",
      "0",
      "0",
      "0",
      "~300",
      "~1,000",
      "Compaction",
    ]);
    await view.rows("turns").nth(1).click();
    expect(await view.text("detail")).toContain("at least 50 tokens");
  });

  test("says when the window is unknown, and why there are no results", async () => {
    const view = await openPage(pageData(new ThreadSketch("main", 1, () => ({ window: null }))));
    expect(await view.text("figures")).toContain("Peak 1k (window unknown)");
    expect(await view.page.getByRole("tabpanel").innerText()).toContain("This thread has no tool results.");
  });

  test("fits a split editor", async () => {
    const view = await openFiveTurns(500);
    expect(await view.page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(500);
    expect((await view.part("chart").boundingBox()).width).toBeGreaterThan(440);
  });

  test("follows the colour scheme while it is open", async () => {
    const view = await openFiveTurns();
    const [{ x, y }] = await view.marks();
    expect(await view.pixel(x, y + 30)).toEqual(LIGHT_BLUE);
    await view.page.emulateMedia({ colorScheme: "dark" });
    await soon(() => view.pixel(x, y + 30)).toEqual(DARK_BLUE);
  });
});

describe("selection", () => {
  test("a mark selects its result everywhere, and lights only its band", async () => {
    const view = await openFiveTurns();
    const [first, second] = await view.marks();
    await view.part("chart").click({ position: first });
    await soon(() => view.text("payload")).toBe("Otters hold hands");
    await soon(() => view.text("arguments")).toBe("id: doc-1");
    expect(await view.text("detail")).toContain("turns 2–4 Carried 15k over 3 prompts");
    expect(await view.part("results").locator('[aria-selected="true"]').innerText()).toContain("doc-1");
    // In turn 4 it lies at the same height as in turn 2, under the later results.
    expect(await view.pixel(second.x, first.y + 30)).toEqual(LIGHT_BLUE);
    expect(await view.pixel(second.x, second.y + 30)).not.toEqual(LIGHT_BLUE);
  });

  test("a bar has a tooltip, and selects its turn", async () => {
    const view = await openFiveTurns();
    const [{ x, y }] = await view.marks();
    await view.part("chart").click({ position: { x, y: y + 40 } });
    expect(await view.title()).toBe("Turn 2");
    expect(await view.page.getByRole("tooltip").innerText()).toContain("6,120 tokens");
  });

  test("keys walk the turns, the marks and the rows", async () => {
    const view = await openFiveTurns();
    const after = async (testId: string, key: string) => {
      await view.part(testId).press(key);
      return view.text("detail");
    };
    expect(await after("chart", "ArrowRight")).toMatch(
      /^Turn 5 ~1,300 tokens.*Compaction.*JUST LEFT read doc-1 5,000/,
    );
    expect(await after("chart", "ArrowRight")).toMatch(/^Turn 5/);
    expect(await after("chart", "Home")).toMatch(/^Turn 1/);
    expect(await after("chart", "n")).toMatch(/^read result 5,000/);
    expect(await after("chart", "n")).toMatch(/^read result 3,000/);
    expect(await after("results", "ArrowDown")).toMatch(/^search result ~500/);
    expect(await after("results", "End")).toMatch(/^write .*no prompt in this file/);
  });

  test("a tool filters the results until the filter is removed", async () => {
    const view = await openFiveTurns();
    await view.part("headline").getByRole("button", { name: "read" }).click();
    expect(await view.text("detail")).toMatch(/^read tool 18k tokens carried/);
    expect(await view.column("results", 0)).toEqual(["read", "read"]);
    await view.part("tool-filter").click();
    expect(await view.rows("results").count()).toBe(4);
  });

  test("a thread is chosen from the picker, even one without turns", async () => {
    const view = await openPage(
      pageData(fiveTurns(), new ThreadSketch("helper", 2), new ThreadSketch("idle", 0)),
    );
    await view.part("thread").selectOption("helper");
    await soon(() => view.part("chart").getAttribute("data-turns")).toBe("2");
    await view.part("thread").selectOption("idle");
    expect(await view.text("headline")).toBe("No model call has been logged yet.");
  });

  test("a run whose calls all failed says so", async () => {
    const data = pageData(new ThreadSketch("main", 0));
    data.document.transcript.failedCalls = { count: 2, cause: 401 };
    const view = await openPage(data);
    expect(await view.text("headline")).toBe("No model call has succeeded.");
    expect(await view.text("failed-calls")).toContain("2 model calls failed, the last with status 401");
  });
});

describe("the tables", () => {
  test("rank by carried tokens, and sort by any column", async () => {
    const view = await openFiveTurns();
    const sortBy = (name: string) => view.part("results").getByRole("button", { name }).click();
    await soon(() => view.column("results", 5)).toEqual(["15k", "3k", "~1k", "0"]);
    await sortBy("Tokens");
    expect(await view.column("results", 3)).toEqual(["5,000", "3,000", "~2,500", "~500"]);
    await sortBy("Tokens");
    expect(await view.column("results", 3)).toEqual(["~500", "~2,500", "3,000", "5,000"]);
    await sortBy("Tool");
    expect(await view.column("results", 0)).toEqual(["read", "read", "search", "write"]);
  });

  test("search names, arguments and payloads", async () => {
    const view = await openFiveTurns();
    for (const [query, found] of Object.entries({
      WRITE: ["end"],
      kelp: ["kelp"],
      urchins: ["doc-2"],
      seals: [],
    })) {
      await view.part("search").fill(query);
      await soon(() => view.column("results", 1)).toEqual(found);
    }
    expect(await view.page.getByRole("tabpanel").innerText()).toContain("No result matches “seals”");
    await view.page.getByRole("button", { name: "Show all" }).click();
    expect(await view.rows("results").count()).toBe(4);
  });
});

test("a new budget re-marks at once, a bad one changes nothing, and none restores the configured one", async () => {
  const view = await openFiveTurns();
  await view.part("budget").fill("4k");
  expect(await view.markedTurns()).toEqual([2]);
  expect(await view.part("results").locator("[data-over-budget]").count()).toBe(1);
  await view.part("budget").fill("lots");
  expect(await view.page.getByRole("alert").innerText()).toContain("Enter a number of tokens");
  expect(await view.markedTurns()).toEqual([2]);
  await view.part("budget").fill("");
  await soon(view.markedTurns).toEqual([2, 4]);
});

test("the legend lists the parts present, and hides one", async () => {
  const view = await openFiveTurns();
  const parts = view.part("legend").getByRole("button");
  expect(await parts.allInnerTexts()).toEqual([
    "Tool results",
    "Tool calls",
    "User messages",
    "Summary",
    "Unlogged",
  ]);
  await parts.first().click();
  const [{ x, y }] = await view.marks();
  expect(await parts.first().getAttribute("aria-pressed")).toBe("false");
  expect(await view.text("chart-notes")).toBe("Some parts are hidden");
  expect(await view.pixel(x, y + 30)).not.toEqual(LIGHT_BLUE);
});

test("a long run zooms by key, drag and wheel, and renders only the rows in sight", async () => {
  const view = await openPage(pageData(longRun(2000)));
  const chart = view.part("chart");
  const shownTurns = async () => {
    const [first, last] = (await view.text("reset-zoom")).replaceAll(",", "").match(/\d+/g).map(Number);
    return last - first + 1;
  };
  expect(await view.text("chart-notes")).toMatch(/Each bar is the largest of \d turns/);
  expect(await view.rows("results").count()).toBeLessThan(60);

  await chart.press("Home");
  await chart.press("+");
  expect(await view.text("reset-zoom")).toBe("turns 1–1,000 of 2,000");
  await chart.press("End");
  expect(await view.text("reset-zoom")).toBe("turns 1,001–2,000 of 2,000");

  await chart.dragTo(chart, { sourcePosition: { x: 200, y: 100 }, targetPosition: { x: 300, y: 100 } });
  const dragged = await shownTurns();
  expect(dragged).toBeGreaterThan(100);
  expect(dragged).toBeLessThan(140);
  await view.page.keyboard.down("Control");
  await view.page.mouse.wheel(0, -100);
  await view.page.keyboard.up("Control");
  await soon(shownTurns).toBeLessThan(dragged);
  await view.part("reset-zoom").click();
  expect(await view.part("reset-zoom").count()).toBe(0);

  await view.part("results").press("End");
  const last = view.part("results").locator('[aria-selected="true"]');
  expect(await last.getAttribute("aria-rowindex")).toBe("4001");
});

describe("transcript text", () => {
  test("stays text", async () => {
    const hostile = '</script><!--<script><img src="x" onerror="document.title=1">';
    const sketch = new ThreadSketch("main", 2, () => ({ model: hostile }));
    sketch.call(1, hostile, 5000, hostile, { text: hostile });
    const data = pageData(sketch);
    data.document.name = hostile;
    data.document.transcript.warnings.push({ message: hostile, line: 7 });
    const view = await openPage(data);
    await view.rows("results").click();
    await view.part("warnings").locator("summary").click();
    await soon(() => view.text("payload")).toBe(hostile);
    expect(await view.title()).toBe(hostile);
    expect(await view.text("warnings")).toContain(`Line 7: ${hostile}`);
    expect(await view.page.locator("img").count()).toBe(0);

    const [tab] = await Promise.all([view.page.waitForEvent("popup"), view.part("open-payload").click()]);
    expect(await tab.locator("pre").innerText()).toBe(hostile);
  });

  test("is said to be missing from a page without it", async () => {
    const view = await openPage({ ...pageData(fiveTurns()), payloads: null });
    await view.rows("results").first().click();
    expect(await view.text("detail")).toContain("--include-text");
    expect(await view.part("open-payload").count()).toBe(0);
    expect(await view.page.content()).not.toMatch(/otters|doc-1/i);
  });
});

test("a typed budget is read to its end, and an unclear one leaves the old", async () => {
  const view = await openFiveTurns();
  for (const [typed, kept] of [
    ["1M", "1,000,000"],
    ["5.000", "5,000"],
    ["3x", "5,000"],
    ["2.5", "5,000"],
  ]) {
    await view.part("budget").selectText();
    await view.page.keyboard.type(`${typed}\n`);
    await soon(() => view.part("budget").inputValue()).toBe(kept);
  }
});

test("amber text has a contrast of 4.5 in the light theme", async () => {
  const view = await openFiveTurns();
  const channels = await view.page
    .locator(".icon-warning")
    .first()
    .evaluate((icon) => {
      const canvas = document.createElement("canvas").getContext("2d");
      canvas.fillStyle = getComputedStyle(icon).color;
      canvas.fillRect(0, 0, 1, 1);
      return [...canvas.getImageData(0, 0, 1, 1).data];
    });
  const [red, green, blue] = channels.map((value) => ((value / 255 + 0.055) / 1.055) ** 2.4);
  expect(1.05 / (0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05)).toBeGreaterThan(4.5);
});
