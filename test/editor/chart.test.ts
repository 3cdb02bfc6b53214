import { existsSync } from "node:fs";
import { appendFile, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Locator } from "playwright-core";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { clickMark, marksOf, type Mark } from "./harness/chart";
import { Editor } from "./harness/editor";
import { canRunCodeServer } from "./harness/programs";
import { EXAMPLE_TRANSCRIPT, PROJECT_ROOT } from "./harness/vsix";
import { CALLS, progressMessage, resultLine, syntheticLog } from "./synthetic-log";

const CORPUS = join(PROJECT_ROOT, "../shared/corpus");
/** A CSP violation, or a stack trace through the extension. */
const OUR_ERRORS = /Content.Security.Policy|context-budget\.context-budget/i;

/** The share of the canvas, or of the square around a mark, that has a colour: axes and text are grey. */
function colouredShare(chart: Locator, around?: Mark) {
  return chart.evaluate((canvas: HTMLCanvasElement, mark) => {
    const area = mark ? [mark.x - 2, mark.y - 2, 5, 5] : [0, 0, canvas.width, canvas.height];
    const { data } = canvas.getContext("2d").getImageData(...area);
    let coloured = 0;
    for (let at = 0; at < data.length; at += 4) {
      const [red, green, blue, alpha] = data.subarray(at, at + 4);
      if (alpha > 0 && Math.max(red, green, blue) - Math.min(red, green, blue) > 40) coloured++;
    }
    return coloured / (data.length / 4);
  }, around);
}

describe.runIf(canRunCodeServer())("the installed extension", () => {
  let editor: Editor;
  const detailTitle = () => editor.view.getByTestId("detail").locator("h2").first().innerText();
  const markCount = async () => (await marksOf(await editor.drawnChart())).length;
  const openLog = () => editor.openTranscript(editor.path("run.jsonl"));

  /** Has the installed worker run other code, for as long as `act` takes. */
  async function withWorker(code: string, act: () => Promise<unknown>) {
    const script = await editor.server.installedFile("dist/node/worker.mjs");
    const original = await readFile(script);
    await writeFile(script, code);
    await act().finally(() => writeFile(script, original));
  }

  beforeAll(async () => {
    editor = await Editor.start({
      files: { "example.json": EXAMPLE_TRANSCRIPT },
      texts: {
        "run.jsonl": syntheticLog(),
        "run.associated.jsonl": syntheticLog(),
        "no-extension": syntheticLog(),
        "growing.jsonl": "",
        "idle.jsonl": syntheticLog(),
        "recipe.json": '{ "flour": 500 }',
      },
      // Viewing needs no trust, so all of this runs in Restricted Mode.
      trusted: false,
      settings: {
        "workbench.editorAssociations": { "*.associated.jsonl": "contextBudget.transcript" },
        // Keeps Live from reading it, so that its chart starts a worker.
        "search.exclude": { "idle.jsonl": true },
      },
    });
  });
  afterEach(async () => {
    await editor.closeAllEditors();
    expect(editor.consoleErrors.splice(0).filter((text) => OUR_ERRORS.test(text))).toEqual([]);
  });
  afterAll(() => editor?.stop());

  test("follows a file that grows, and keeps its selection and zoom", async () => {
    const lines = syntheticLog([...CALLS, ...CALLS]).split(/(?<=\n)/);
    await writeFile(editor.path("growing.jsonl"), lines.slice(0, 12).join(""));
    const chart = await editor.openTranscript(editor.path("growing.jsonl"));
    await clickMark(chart, (await marksOf(chart))[0].turn);
    await expect.poll(detailTitle).toBe("fetch_report");
    await chart.press("+");
    const zoom = () => editor.view.getByTestId("reset-zoom").innerText();
    const [range] = /\d+–\d+/.exec(await zoom());

    await appendFile(editor.path("growing.jsonl"), lines.slice(12).join(""));
    await expect.poll(() => chart.getAttribute("data-turns")).toBe("11");
    expect([await detailTitle(), await zoom()]).toEqual(["fetch_report", expect.stringContaining(range)]);
  });

  test("says when its log is renamed, emptied or deleted, and takes it up again", async () => {
    const path = editor.path("growing.jsonl");
    await writeFile(path, syntheticLog());
    const chart = await editor.openTranscript(path);
    const notice = editor.view.getByTestId("out-of-date");
    const mishaps = [() => rename(path, `${path}.old`), () => writeFile(path, ""), () => rm(path)];
    for (const [step, mishap] of mishaps.entries()) {
      await mishap();
      await expect.poll(() => notice.innerText()).toMatch(/These figures are out of date\..*growing\.jsonl/);
      await writeFile(path, syntheticLog(CALLS.slice(0, step + 1)));
      await expect.poll(() => chart.getAttribute("data-turns")).toBe(String(step + 2));
      expect(await notice.count()).toBe(0);
    }
  });

  test("draws the chart, marks the results over budget, and selects one on a click", async () => {
    const chart = await openLog();
    expect(await chart.getAttribute("data-turns")).toBe("6");
    expect(await colouredShare(chart)).toBeGreaterThan(0.05);
    expect(await editor.view.getByTestId("headline").innerText()).toMatch(/read_archive|fetch_report/);

    const marks = await marksOf(chart);
    expect(marks).toHaveLength(2);
    for (const mark of marks) expect(await colouredShare(chart, mark)).toBeGreaterThan(0.3);

    await clickMark(chart, marks[0].turn);
    await expect.poll(detailTitle).toBe("fetch_report");
    await clickMark(chart, marks[1].turn);
    await expect.poll(detailTitle).toBe("read_archive");
    expect(await editor.view.getByTestId("results").locator('[aria-selected="true"]').innerText()).toContain(
      "read_archive",
    );
    await expect.poll(() => editor.view.getByTestId("payload").innerText()).toContain("<img src=x onerror=");
  });

  test("leaves .json files to the text editor, and is offered by Reopen With", async () => {
    await editor.openFile(editor.path("example.json"));
    await editor.page.locator(".editor-instance .view-line").first().waitFor();
    expect(await editor.page.locator("iframe.webview:visible").count()).toBe(0);

    await editor.runCommand("View: Reopen Editor With...");
    await editor.pick("Context Budget");
    await expect.poll(markCount).toBeGreaterThan(0);
  });

  test("opens a transcript from the Explorer's menu", async () => {
    await editor.runExplorerMenuItem("run.jsonl", "Open Transcript");
    await expect.poll(markCount).toBe(2);
  });

  test("asks for a file when the active one is no transcript, and takes any name", async () => {
    await editor.openFile(editor.path("recipe.json"));
    await editor.runCommand("Context Budget: Open Transcript");
    await editor.page.locator(".quick-input-title", { hasText: "Open Transcript" }).waitFor();
    await editor.pick("no-extension");
    await expect.poll(markCount).toBe(2);
  });

  test("says what is supported when a file is no transcript", async () => {
    await editor.runExplorerMenuItem("recipe.json", "Open Transcript");
    await expect.poll(() => editor.view.locator("body").innerText()).toContain("Claude Code");
    expect(await editor.view.getByTestId("chart").count()).toBe(0);
  });

  test("cancels a parse that would never end, and reads the file again on request", async () => {
    const progress = `(await import("node:worker_threads")).parentPort.postMessage(${progressMessage(0.25)});`;
    await withWorker(`${progress} for (;;);`, async () => {
      await editor.runExplorerMenuItem("idle.jsonl", "Open Transcript");
      await editor.view.getByText("25%").waitFor();
      await editor.view.getByText("Cancel", { exact: true }).click();
    });
    await editor.view.getByText("Reload", { exact: true }).click();
    await expect.poll(markCount).toBe(2);
  });

  test("reports a worker that crashed, and opens the next file", async () => {
    await withWorker("process.exit(9);", async () => {
      await editor.runExplorerMenuItem("idle.jsonl", "Open Transcript");
      await editor.view.getByText("exited with status 9").waitFor();
    });
    await editor.runExplorerMenuItem("example.json", "Open Transcript");
    await expect.poll(markCount).toBeGreaterThan(0);
  });

  test("opens the example that it ships", async () => {
    await editor.runCommand("Context Budget: Open Example Transcript");
    await expect.poll(markCount).toBeGreaterThan(0);
  });

  test("opens a payload in a read-only editor, as JSON when it is JSON", async () => {
    const chart = await openLog();
    await clickMark(chart, (await marksOf(chart))[0].turn);
    await editor.view.getByTestId("open-payload").click();

    await expect.poll(() => editor.activeTab.innerText()).toContain("fetch_report (result of turn 2).json");
    const text = editor.page.locator(".editor-group-container.active .view-lines");
    await expect.poll(() => text.innerText()).toContain('{"station":"north"');
    expect(await editor.page.locator('[id="status.editor.mode"]').innerText()).toContain("JSON");
    await text.click({ position: { x: 20, y: 5 } });
    await editor.page.keyboard.type("x");
    await editor.page.getByText("Cannot edit in read-only editor").first().waitFor();
  });

  test.for([
    { name: "run.jsonl", open: openLog },
    { name: "run.associated.jsonl", open: () => editor.openFile(editor.path("run.associated.jsonl")) },
  ])("leads from a row in Problems to its result in $name", async ({ name, open }) => {
    await open();
    await editor.drawnChart();
    await editor.runCommand("Problems: Focus on Problems View");
    await expect.poll(() => editor.problems.count()).toBe(2);
    expect(await editor.page.locator(".markers-panel .label-name").allInnerTexts()).toEqual([name]);

    // Heaviest first: 12,000 tokens carried twice, then 5,000 carried four times.
    for (const [position, turn] of [4, 2].entries()) {
      const { tool } = CALLS[turn - 1];
      const row = editor.problems.nth(position);
      expect(await row.innerText()).toContain(`Ln ${resultLine(turn)},`);
      await row.click();
      await expect.poll(detailTitle).toBe(tool);
    }
    expect(await editor.page.locator(".tabs-container .tab.active").count()).toBe(1);

    await editor.closeAllEditors();
    await expect.poll(() => editor.problems.count()).toBe(0);
  });

  test("re-marks when a budget changes: the view beats the file, which beats the settings", async () => {
    const expectOverBudget = async (count: number) => {
      await expect.poll(markCount).toBe(count);
      await expect.poll(() => editor.problems.count()).toBe(count);
    };
    const budgetFile = editor.path(".context-budget.json");
    await openLog();
    await editor.runCommand("Problems: Focus on Problems View");
    await expectOverBudget(2);

    await editor.configure({ "contextBudget.toolResult": 400, "contextBudget.perTool": { save_draft: 1 } });
    await expectOverBudget(4);
    await writeFile(budgetFile, '// Comments are allowed.\n{ "toolResult": 8000 }');
    await expectOverBudget(2);
    await editor.configure({});
    await expectOverBudget(1);

    await editor.view.getByTestId("budget").fill("400");
    await expectOverBudget(3);
    await rm(budgetFile);
  });

  test("lists more problems than one batch holds, and takes away those that a new budget allows", async () => {
    const calls = Array.from({ length: 120 }, (_, at) => {
      const call = at < 3 ? CALLS[2] : CALLS[0];
      return { ...call, tool: `tool_${at}`, text: `${at} ${call.text}` };
    });
    await writeFile(editor.path("many.jsonl"), syntheticLog(calls));
    await editor.openTranscript(editor.path("many.jsonl"));
    const counts = async () =>
      (await editor.page.locator('[id="status.problems"]').innerText()).match(/\d+/g);
    await editor.view.getByTestId("budget").fill("10");
    await expect.poll(counts).toEqual(["0", "120"]);
    await editor.view.getByTestId("budget").fill("400");
    await expect.poll(counts).toEqual(["0", "3"]);
  });

  test("reports a broken budget file once, and opens all the same", async () => {
    const budgetFile = editor.path(".context-budget.json");
    const complaints = async () =>
      (await editor.notifications()).filter((text) => text.includes("budget.json"));
    await writeFile(budgetFile, '{ "toolResult": "lots" }');
    await openLog();
    await expect
      .poll(complaints)
      .toEqual([expect.stringContaining('.context-budget.json: "toolResult" must be')]);
    await expect.poll(markCount).toBe(2);

    await editor.runCommand("Notifications: Clear All Notifications");
    await editor.closeAllEditors();
    await openLog();
    expect(await complaints()).toEqual([]);

    await writeFile(budgetFile, '{ "toolResult": 8000 }');
    await expect.poll(markCount).toBe(1);
    await rm(budgetFile);
    await expect.poll(markCount).toBe(2);
  });

  test.runIf(existsSync(CORPUS))("charts a real Claude Code log and marks its large results", async () => {
    const name = "claude-code/big-results.jsonl";
    const expected = JSON.parse(await readFile(join(CORPUS, "expected-agents.json"), "utf8"));
    const chart = await editor.openTranscript(join(CORPUS, name));
    expect(await chart.getAttribute("data-turns")).toBe(String(expected[name].calls));
    expect(await colouredShare(chart)).toBeGreaterThan(0.05);

    const marks = await marksOf(chart);
    expect(marks.length).toBeGreaterThan(0);
    await clickMark(chart, marks[0].turn);
    await editor.view.getByTestId("results").locator('[aria-selected="true"][data-over-budget]').waitFor();
  });
});
