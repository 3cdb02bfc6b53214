import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Editor } from "./harness/editor";
import { canRunCodeServer } from "./harness/programs";
import { Workbench } from "./harness/workbench";

const FELL = /^The peak fell 7\d%, tokens sent fell 7\d%/;

// Each test goes on from the one before it.
describe.runIf(canRunCodeServer())("the walkthrough, from the example to a shared comparison", () => {
  let editor: Editor;
  /** The window that the copy opens in. */
  let copy: Workbench;
  const inCopy = (name: string) => editor.path(join("example-agent", name));
  const textOf = (name: string) => readFile(inCopy(name), "utf8").catch(() => "");
  const outcome = () => copy.view.getByTestId("outcome").innerText();

  beforeAll(async () => {
    editor = await Editor.start({ texts: { "notes.txt": "mine" } });
  });
  afterAll(() => editor?.stop());

  async function answerFileDialog(window: Workbench, title: string, path: string) {
    await window.page.locator(".quick-input-title", { hasText: title }).waitFor();
    // The dialog fills in its own path once it has listed the folder.
    await window.page.locator(".quick-input-list .label-name").first().waitFor();
    await window.quickInput.fill(path);
    await expect
      .poll(
        async () => {
          if (await window.quickInput.isVisible()) await window.quickInput.press("Enter");
          return window.quickInput.isVisible();
        },
        { interval: 1500 },
      )
      .toBe(false);
  }

  async function takeStep(id: string, button: string) {
    const step = copy.page.locator(`.getting-started-step[data-step-id$="#${id}"]`);
    await copy.retry(async () => {
      await copy.runCommand("Welcome: Open Walkthrough...");
      await copy.pick("Get Started with Context Budget", 10_000);
      await step.locator(".step-title").click({ timeout: 10_000 });
    });
    await step.getByRole("button", { name: button, exact: true }).last().click();
  }

  async function selectResultOf(window: Workbench, tool: string) {
    await window.drawnChart();
    const rows = window.view.getByTestId("results").locator("[aria-selected]");
    // A webview that has just come back can miss a click.
    await window.retry(async () => {
      await rows.filter({ hasText: tool }).first().click();
      await window.view.getByTestId("detail").locator("h2", { hasText: tool }).waitFor({ timeout: 5000 });
    });
    return window.view.getByTestId("open-handler").first();
  }

  test("the example's chart leads to a copy, which opens with a chart of its own", async () => {
    await editor.runCommand("Context Budget: Open Example Transcript");
    const button = await selectResultOf(editor, "read");
    expect(await button.innerText()).toBe("Fix it in a playground…");
    await button.click();
    const opened = editor.page.waitForEvent("popup");
    await answerFileDialog(editor, "Choose a Folder", `${editor.folder}/`);
    copy = new Workbench(await opened);
    copy.page.setDefaultTimeout(90_000);
    await copy.drawnChart();
    expect((await readdir(editor.folder)).sort()).toEqual(["example-agent", "notes.txt"]);
  });

  test("Open handler and the light bulb fix both tools", async () => {
    for (const [done, tool] of ["read", "search"].entries()) {
      await copy.tabs.filter({ hasText: "transcript.json" }).click();
      await (await selectResultOf(copy, tool)).click();
      await copy.activeTab.filter({ hasText: "tools.mjs" }).waitFor();
      await copy.applyQuickFix("with a reference");
      await copy.page.locator(".tab.dirty").waitFor();
      await copy.runCommand("File: Save");
      await expect
        .poll(async () => (await textOf("tools.mjs")).match(/return readPage/g)?.length)
        .toBe(done + 1);
    }
  });

  test("the recorded rerun is compared with the first run", async () => {
    await takeStep("live", "Record the Playground");
    await copy.page.locator(".quick-input-title", { hasText: "Record a Run" }).waitFor();
    expect(await copy.quickInput.inputValue()).toBe("node main.mjs --stand-in");
    await copy.quickInput.press("Enter");
    const replies = async () => {
      const names = await readdir(inCopy(".context-budget/runs")).catch(() => []);
      const text = await textOf(`.context-budget/runs/${names.find((name) => name.endsWith(".jsonl"))}`);
      return text.match(/^\{"type":"response"/gm)?.length;
    };
    await expect.poll(replies, { timeout: 120_000 }).toBe(20);
    await copy.runCommand("View: Toggle Panel Visibility");

    await takeStep("compare", "Compare the Two Runs");
    for (const [title, path] of [
      ["Pick One Run", "transcript.json"],
      ["Pick the Other Run", ".jsonl"],
    ]) {
      await copy.page.locator(".quick-input-title", { hasText: title }).waitFor();
      await copy.page.locator(".quick-input-list .monaco-list-row", { hasText: path }).click();
    }
    await copy.activeTab.filter({ hasText: "→" }).waitFor();
    await expect.poll(outcome, { timeout: 90_000 }).toMatch(FELL);
    expect(await copy.view.getByTestId("synthetic").count()).toBe(2);
  });

  test("the comparison survives a reload, swapped as it was left, and is shared", async () => {
    await copy.view.getByTestId("swap").click();
    await expect.poll(outcome).toMatch(/^The peak rose/);
    await copy.runCommand("View: Close Other Editors in Group");
    const reloaded = copy.page.waitForEvent("load");
    await copy.runCommand("Developer: Reload Window");
    await reloaded;
    await expect.poll(outcome, { timeout: 120_000 }).toMatch(/^The peak rose/);
    await copy.view.getByTestId("swap").click();
    await expect.poll(outcome).toMatch(FELL);

    await copy.runCommand("Context Budget: Share Comparison as a Page");
    await answerFileDialog(copy, "Save the Page", inCopy("saving.html"));
    await expect.poll(() => textOf("saving.html")).toContain('"names":{"before":"transcript.json"');
  });

  test.each([
    ["Without message text", false],
    ["With message text", true],
  ])("the chart is shared: %s", async (choice, hasText) => {
    if (!hasText) await copy.view.getByTestId("before").getByRole("button").click();
    await copy.drawnChart();
    await copy.view.getByTestId("share").click();
    await copy.pick(choice);
    await answerFileDialog(copy, "Save the Page", inCopy(`${hasText}.html`));
    await expect.poll(() => textOf(`${hasText}.html`)).toContain("write_section");
    expect((await textOf(`${hasText}.html`)).includes("harbour district")).toBe(hasText);
  });
});
