import { mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { dirname } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { toolLog } from "../support/tool-runs";
import { clickMark, marksOf } from "./harness/chart";
import { Editor } from "./harness/editor";
import { canRunCodeServer } from "./harness/programs";
import { CALLS, syntheticLog } from "./synthetic-log";

const SERVER = `// Synthetic.
import { readFile } from "node:fs/promises";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { z } from "zod";

const server = new McpServer({ name: "tides", version: "1" });

server.registerTool(
  "fetch_report",
  { description: "Read a report.", inputSchema: { station: z.string() } },
  async ({ station }) => {
    const text = await readFile(station, "utf8");
    return { content: [{ type: "text", text }] };
  },
);
`;
const NOTES = `from pathlib import Path


def read_note(name: str) -> str:
    return Path(name).read_text()
`;
const PREFIXED = CALLS.map((call) => ({ ...call, tool: call.tool.replace("fetch", "mcp__tides__fetch") }));
const PAGINATE = "Paginate with a reference";

describe.runIf(canRunCodeServer())("handlers in the editor", () => {
  let editor: Editor;
  const onDisk = (name: string) => readFile(editor.path(name), "utf8");
  const unsavedTabs = () => editor.page.locator(".tabs-container .tab.dirty").count();
  const helpers = async () => (await readdir(editor.folder)).filter((name) => /paging/.test(name));
  const rules = async () =>
    (await editor.problems.allInnerTexts())
      .flatMap((row) => /over-budget|unbounded-result/.exec(row) ?? [])
      .sort();
  const lenses = async () => (await editor.lenses.allInnerTexts()).map((text) => text.replace(/\s/g, " "));

  async function save() {
    await editor.page.keyboard.press("ControlOrMeta+s");
    await expect.poll(unsavedTabs).toBe(0);
  }

  /** Selects the nth result over budget, and presses its button. */
  async function openHandlerOf(position: number) {
    const chart = await editor.openTranscript(editor.path("run.jsonl"));
    await clickMark(chart, (await marksOf(chart))[position].turn);
    await editor.view.getByTestId("detail").getByTestId("open-handler").click();
  }

  beforeAll(async () => {
    editor = await Editor.start({
      texts: {
        "run.jsonl": syntheticLog(PREFIXED),
        "server.ts": SERVER,
        "excluded.ts": SERVER,
        "notes.py": NOTES,
      },
      settings: {
        "search.exclude": { "**/excluded.ts": true },
        "typescript.validate.enable": false,
        "js/ts.validate.enabled": false,
        "problems.showCurrentInStatus": false,
      },
      trusted: false,
    });
    await editor.runCommand("Problems: Focus on Problems View");
  });
  afterEach(async () => {
    await editor.closeAllEditors();
    expect(
      editor.consoleErrors.splice(0).filter((text) => /context-budget\.context-budget/.test(text)),
    ).toEqual([]);
  });
  afterAll(() => editor?.stop());

  test("marks a handler with no transcript open, unless that is turned off", async () => {
    await editor.openFile(editor.path("server.ts"));
    await expect.poll(rules).toEqual(["unbounded-result"]);
    expect(await lenses()).toEqual([]);
    await editor.configure({ "contextBudget.diagnoseHandlers": false });
    await expect.poll(rules).toEqual([]);
    await editor.configure({});
    await expect.poll(rules).toEqual(["unbounded-result"]);
  });

  test("goes from a result over budget to its handler, fixes it from the light bulb, and undoes that", async () => {
    await openHandlerOf(0);
    await editor.activeTab.filter({ hasText: "server.ts" }).waitFor();
    await editor.runCommand("View: Close Other Editors in Group");
    await expect.poll(rules).toEqual(["over-budget", "unbounded-result"]);

    await editor.applyQuickFix(PAGINATE);
    await expect.poll(helpers).toEqual(["paging.ts"]);
    await expect.poll(rules).toEqual([]);
    expect([await unsavedTabs(), await onDisk("server.ts")]).toEqual([1, SERVER]);

    await editor.page.keyboard.press("ControlOrMeta+z");
    await expect.poll(rules).toEqual(["over-budget", "unbounded-result"]);
    await expect.poll(unsavedTabs).toBe(0);
    expect(await editor.tabs.count()).toBe(1);
  });

  test("keeps a lens after the chart is closed, which leads back to the tool, until it is cleared", async () => {
    await editor.openTranscript(editor.path("run.jsonl"));
    await editor.closeAllEditors();
    await editor.openFile(editor.path("server.ts"));
    // 5,000 tokens in 4 prompts, of 3,000 + 3,060 + 8,100 + 9,140 + 21,180 + 21,240.
    await expect.poll(lenses).toEqual(["1 call · 5k tokens · 30% of the run"]);

    await editor.lenses.click();
    await editor.drawnChart();
    await expect
      .poll(() => editor.view.getByTestId("detail").innerText())
      .toMatch(/^mcp__tides__fetch_report\s+tool\s+20k tokens carried/i);

    await editor.closeAllEditors();
    await editor.openFile(editor.path("server.ts"));
    await editor.runCommand("Context Budget: Clear Transcript Figures from Code");
    await expect.poll(lenses).toEqual([]);
    await expect.poll(rules).toEqual(["unbounded-result"]);
  });

  test("drops a run's warning once a newer run is within budget", async () => {
    await editor.openTranscript(editor.path("run.jsonl"));
    await editor.closeAllEditors();
    await editor.openFile(editor.path("server.ts"));
    await expect.poll(rules).toEqual(["over-budget", "unbounded-result"]);
    await writeFile(editor.path("newer.jsonl"), toolLog("newer", [["fetch_report", 100]]));
    await editor.openTranscript(editor.path("newer.jsonl"));
    await editor.closeAllEditors();
    await editor.openFile(editor.path("server.ts"));
    await expect.poll(rules).toEqual(["unbounded-result"]);
    await editor.runCommand("Context Budget: Clear Transcript Figures from Code");
  });

  test("silences a finding by the budget file, or by a comment from the light bulb", async () => {
    await writeFile(editor.path("quiet.ts"), SERVER.replace("fetch_report", "quiet"));
    await editor.openFile(editor.path("quiet.ts"));
    await expect.poll(rules).toEqual(["unbounded-result"]);
    await writeFile(
      editor.path(".context-budget.json"),
      '{"ignore":[{"rule":"unbounded-result","path":"q*"}]}',
    );
    await expect.poll(rules).toEqual([]);
    await writeFile(editor.path(".context-budget.json"), "{}");
    await expect.poll(rules).toEqual(["unbounded-result"]);

    await editor.page.locator(".view-line").getByText("quiet").click();
    await editor.page.keyboard.press("ControlOrMeta+.");
    await editor.chooseAction("Ignore unbounded-result for this tool");
    await expect.poll(rules).toEqual([]);
    await save();
    expect(await onDisk("quiet.ts")).toContain(
      "\n// context-budget-ignore unbounded-result\nserver.registerTool(",
    );
  });

  test("offers no handler for a tool that has none", async () => {
    const chart = await editor.openTranscript(editor.path("run.jsonl"));
    const marks = await marksOf(chart);
    const detail = editor.view.getByTestId("detail");
    await clickMark(chart, marks[0].turn);
    await detail.getByTestId("open-handler").waitFor();
    await clickMark(chart, marks[1].turn);
    await expect.poll(() => detail.innerText()).toMatch(/^read_archive[^]*The tide gauge/);
    expect(await detail.getByTestId("open-handler").count()).toBe(0);
  });

  test("asks when a tool has several handlers", async () => {
    await writeFile(editor.path("second.ts"), `\n${SERVER}`);
    await openHandlerOf(0);
    await editor.pick("second.ts:10");
    await editor.activeTab.filter({ hasText: "second.ts" }).waitFor();
  });

  test("offers the fixes as refactorings in any function, disabled where one cannot be done", async () => {
    await editor.openFile(editor.path("notes.py"));
    await editor.page.locator(".view-line", { hasText: "read_text" }).click();
    await editor.runCommand("Refactor...");
    await editor.chooseAction("Show Disabled");
    const listFix = editor.actions.filter({ hasText: "first items" });
    await expect.poll(() => listFix.getAttribute("class")).toContain("option-disabled");
    await editor.chooseAction(PAGINATE);
    await expect.poll(helpers).toContain("paging.py");
    await save();
    expect(await onDisk("notes.py")).toContain("page_ref");
  });

  describe("two files that share a helper", () => {
    const shown = () => editor.page.locator(".editor-instance .view-lines").innerText();
    async function editAndListFixes(name: string) {
      await mkdir(dirname(editor.path(name)), { recursive: true });
      await writeFile(editor.path(name), SERVER);
      await editor.openFile(editor.path(name));
      await editor.page.locator(".view-line", { hasText: "Synthetic" }).click();
      await editor.page.keyboard.type(" Unsaved.");
      // A lens that arrives late moves the line from under a click.
      await editor.retry(async () => {
        await editor.page.locator(".view-line").getByText("fetch_report").click();
        await editor.page.keyboard.press("ControlOrMeta+.");
        await editor.actions.filter({ hasText: PAGINATE }).waitFor({ timeout: 3000 });
      });
    }

    test("no fix saves the user's edits, and undoing the first leaves the helper for the second", async () => {
      for (const name of ["pair/read.ts", "pair/logs.ts"]) {
        await editAndListFixes(name);
        await editor.chooseAction(PAGINATE);
        await expect.poll(shown).toContain("page_ref");
        await expect.poll(() => onDisk("pair/paging.ts")).toContain("export function paginate");
        expect(await editor.activeTab.getAttribute("class")).toContain("dirty");
        expect(await onDisk(name)).toBe(SERVER);
        await save();
      }
      const helper = await onDisk("pair/paging.ts");

      await editor.openFile(editor.path("pair/read.ts"));
      await editor.page.keyboard.press("ControlOrMeta+z");
      await expect.poll(shown).not.toContain("page_ref");
      await save();
      expect(await onDisk("pair/read.ts")).toBe(SERVER.replace("Synthetic.", "Synthetic. Unsaved."));
      expect(await onDisk("pair/logs.ts")).toContain('from "./paging');
      expect(await onDisk("pair/paging.ts")).toBe(helper);
    });

    test("a fix whose helper cannot be written is taken back", async () => {
      await editAndListFixes("blocked/read.ts");
      await writeFile(editor.path("blocked/paging.ts"), "mine");
      await editor.chooseAction(PAGINATE);
      await editor.page.locator(".notification-toast", { hasText: "The fix was taken back" }).waitFor();
      await save();
      expect(await onDisk("blocked/read.ts")).toBe(SERVER.replace("Synthetic.", "Synthetic. Unsaved."));
      expect(await onDisk("blocked/paging.ts")).toBe("mine");
    });
  });
});
