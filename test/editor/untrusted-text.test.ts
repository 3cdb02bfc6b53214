import { appendFile, mkdir, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import type { FrameLocator, Locator, Page } from "playwright-core";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { cli } from "../support/cli";
import { startCounter } from "../support/count-server";
import { CONTROLS, UNRULY_SIDE_FILES, unrulyLog } from "../support/unruly-log";
import { marksOf } from "./harness/chart";
import { Editor } from "./harness/editor";
import { canRunCodeServer } from "./harness/programs";

const SERVER = `// Synthetic.
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
const server = new McpServer({ name: "library", version: "1" });
server.registerTool("read", { inputSchema: {} }, async () => ({ content: [{ type: "text", text: "" }] }));
`;
/** The last results come while the run is followed. */
const LINES = unrulyLog().split(/(?<=\n)/);
const [START, REST] = [LINES.slice(0, -2).join(""), LINES.slice(-2).join("")];
const COME_ALIVE = 'img[src="x"], .codicon-bug, a[href^="command:x"], a[data-href^="command:x"]';

/** Waits until the place shows the transcript's text, so that an empty place cannot pass. */
async function expectInert(place: Locator, shows = "[2J") {
  const shown = () =>
    place.evaluate((root: HTMLElement) =>
      [
        root.innerText,
        ...[...root.querySelectorAll<HTMLElement>("[title]")].map(({ title }) => title),
      ].join(),
    );
  await expect.poll(shown).toContain(shows);
  expect.soft(await shown(), String(place)).not.toMatch(CONTROLS);
  expect.soft(await place.locator(COME_ALIVE).count(), String(place)).toBe(0);
}

async function walkThroughChart(view: FrameLocator | Page) {
  const [page, chart] = [view.locator("main"), view.getByTestId("chart")];
  await expectInert(view.getByTestId("thread"));
  const [{ x, y }] = await marksOf(chart);
  await chart.hover({ position: { x, y } });
  await expectInert(view.locator(".tooltip"));
  await chart.click({ position: { x, y } });
  await expectInert(view.getByTestId("payload"), "<img src=x>");
  for (const tab of await view.getByRole("tab").all()) {
    await tab.click();
    for (const row of (await view.locator("tr[aria-selected]").all()).slice(0, 1)) await row.click();
    await expectInert(page);
  }
  await chart.press("Home");
  await expectInert(view.getByTestId("detail"), "note: ");
  await view.getByTestId("toggle-what-if").click();
  await view.getByRole("checkbox", { name: "Page large results" }).check();
  await view.getByRole("checkbox", { name: "Clear old tool results" }).check();
  await expectInert(page);
}

describe.runIf(canRunCodeServer())("a transcript's text stays text, in Restricted Mode,", () => {
  let editor: Editor;
  const at = (selector: string) => editor.page.locator(selector);
  const pane = (name: string) => at(`.pane:has(.pane-header[aria-label^="${name}"])`);

  beforeAll(async () => {
    const texts = { "short.jsonl": unrulyLog(1), "run.jsonl": START, "server.ts": SERVER };
    editor = await Editor.start({ trusted: false, texts, viewport: { width: 1800, height: 1100 } });
    for (const [name, text] of Object.entries(UNRULY_SIDE_FILES)) {
      await mkdir(dirname(editor.path(name)), { recursive: true });
      await writeFile(editor.path(name), text);
    }
  });
  afterAll(() => editor?.stop());

  test("in the chart, a quick pick and Problems", async () => {
    await editor.openTranscript(editor.path("run.jsonl"));
    await walkThroughChart(editor.view);
    await editor.view.getByTestId("apply-strategy").click();
    await expectInert(at(".quick-input-widget"));
    await editor.page.keyboard.press("Escape");
    await editor.runCommand("Problems: Focus on Problems View");
    await expectInert(at(".markers-panel"), "$(bug)");
    if (process.env.SCREENSHOTS) await editor.screenshot(`${process.env.SCREENSHOTS}/untrusted-text.png`);
  });

  test("in the exported page", async () => {
    cli(editor.folder, "analyze", "run.jsonl", "--html", "page.html", "--include-text");
    const page = await editor.page.context().browser().newPage();
    onTestFinished(() => page.close());
    await page.goto(pathToFileURL(editor.path("page.html")).href);
    await walkThroughChart(page);
  });

  test("in the trees, the live view, a notification and hovers", async () => {
    await at('.activitybar .action-label[aria-label^="Context Budget"]').click();
    await expectInert(pane("Runs"));
    const live = editor.page.frameLocator('iframe.webview[src*="purpose=webviewView"]');
    await expectInert(live.frameLocator("#active-frame").locator("body"));
    await appendFile(editor.path("run.jsonl"), REST);
    await editor.runCommand("Notifications: Show Notifications");
    await expectInert(at(".notifications-center"));
    await editor.runCommand("Notifications: Clear All Notifications");
    await editor.runCommand("Context Budget: Rank Tools Across Runs");
    await expectInert(pane("Tools Across Runs"));

    await editor.configure({ "workbench.hover.delay": 100 });
    onTestFinished(() => editor.configure({}));
    const rows = ["Runs", "Tools Across Runs"].map((name) => pane(name).getByText("[2J").first());
    for (const target of [...rows, at('.statusbar-item[id$="contextBudget.fill"]')]) {
      const hover = at(".monaco-hover:visible");
      await expect
        .poll(async () => {
          await editor.page.mouse.move(900, 5);
          await hover.waitFor({ state: "hidden" });
          await target.hover();
          return hover.innerText({ timeout: 3000 });
        })
        .toContain("[2J");
      await expectInert(hover);
    }
    await editor.page.mouse.move(900, 5);
  });

  test("in a lens", async () => {
    await editor.openFile(editor.path("server.ts"));
    // An editor that loses the focus as it opens asks for no lenses until it has the focus again.
    await expect
      .poll(async () => {
        await at(".view-line:visible").first().click();
        return editor.lenses.count();
      })
      .toBeGreaterThan(0);
    await expectInert(at(".codelens-decoration:visible"));
  });

  test("in the comparison", async () => {
    await editor.closeAllEditors();
    await editor.runCommand("Context Budget: Compare Two Runs");
    for (const name of ["short.jsonl", "run.jsonl"]) {
      await expectInert(at(".quick-input-widget"));
      await at(".quick-input-list .monaco-list-row").filter({ hasText: name }).click();
    }
    await expectInert(editor.view.locator("body"));
    await editor.closeAllEditors();
  });

  test("and in the question before a count, whose endpoint the workspace cannot choose", async () => {
    const [counter, decoy] = [await startCounter(), await startCounter()];
    onTestFinished(() => Promise.all([counter.stop(), decoy.stop()]));
    const setting = "contextBudget.count.baseUrl";
    await editor.configure({ [setting]: counter.url, "workbench.colorTheme": "Default High Contrast" });
    await at(".monaco-workbench.hc-black").waitFor();
    await editor.openTranscript(editor.path("short.jsonl"));
    // The budget shows when the editor has read the workspace's settings.
    await mkdir(editor.path(".vscode"));
    const settings = { [setting]: decoy.url, "contextBudget.toolResult": 777 };
    await writeFile(editor.path(".vscode/settings.json"), JSON.stringify(settings));
    await expect.poll(() => editor.view.getByTestId("budget").inputValue()).toBe("777");

    await editor.runCommand("Context Budget: Count Exactly");
    const dialog = at(".monaco-dialog-box");
    await expectInert(dialog, `to ${new URL(counter.url).host}?`);
    await dialog.getByRole("button", { name: "Cancel", exact: true }).click();
    expect([counter.bodies, decoy.bodies]).toEqual([[], []]);
  });
});
