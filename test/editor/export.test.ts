import { readFile, writeFile } from "node:fs/promises";
import { expect, onTestFinished, test } from "vitest";
import { KEY } from "../support/count-server";
import { startSummarizer, SUMMARY } from "../support/summary-server";
import { Editor } from "./harness/editor";
import { canRunCodeServer } from "./harness/programs";
import { syntheticLog } from "./synthetic-log";

test.runIf(canRunCodeServer())(
  "Export Trimmed Request opens unsaved JSON, and asks before a billed summary",
  async () => {
    const server = await startSummarizer();
    const editor = await Editor.start({ texts: { "run.jsonl": syntheticLog() } });
    onTestFinished(() => Promise.all([editor.stop(), server.stop()]));
    const { page } = editor;
    const dialog = page.locator(".monaco-dialog-box");
    const toast = (words) => page.locator(".notification-toast").filter({ hasText: words });
    const shown = async () => (await page.locator(".view-lines:visible").innerText()).replace(/\s+/g, " ");

    const args = { turn: 5, strategy: { summarize: { threshold: 15_000, summaryTokens: 100 } } };
    const binding = { key: "f7", command: "contextBudget.exportRequest", args };
    await writeFile(editor.path("../data/User/keybindings.json"), JSON.stringify([binding]));
    await editor.configure({ "contextBudget.count.baseUrl": server.url });
    await page.reload();
    await page.waitForFunction(() => performance.getEntriesByName("code/didLoadExtensions").length > 0);
    await editor.openTranscript(editor.path("run.jsonl"));

    async function answer(button) {
      await page.locator(".tab").filter({ hasText: "run.jsonl" }).last().click();
      await page.keyboard.press("F7");
      // Checked before each click, so that nothing can go to the default host.
      expect(await dialog.innerText()).toContain(`at ${server.url}. This call is billed`);
      await dialog.getByRole("button", { name: button, exact: true }).click();
    }

    await editor.runCommand("Context Budget: Export Trimmed Request");
    expect(await toast("Turn 6 as a request").innerText()).toContain("system prompt, tool definitions");
    await expect.poll(shown).toContain('"model": "claude-sonnet-4-5"');
    expect(await page.locator(".tab.active.dirty").count()).toBe(1);

    await answer("Use a Placeholder");
    await expect.poll(shown).toContain("[PLACEHOLDER");
    expect(server.bodies).toEqual([]);

    await answer("Send");
    await page.locator('.quick-input-box input[type="password"]').press("Escape");

    let wasAborted = false;
    server.interrupt = (response) => response.on("close", () => (wasAborted = true));
    await answer("Send");
    await page.locator('.quick-input-box input[type="password"]').fill(KEY);
    await page.keyboard.press("Enter");
    await expect.poll(() => server.bodies.length).toBe(1);
    await toast("Writing the summary").getByRole("button", { name: "Cancel" }).click();
    await expect.poll(() => wasAborted).toBe(true);
    // Neither Escape at the key nor Cancel added to the first two exports.
    expect(await page.locator(".tab.dirty").count()).toBe(2);

    server.interrupt = undefined;
    await answer("Send");
    await expect.poll(shown).toContain(SUMMARY.join(""));
    await toast("20,000 in, 300 out").waitFor();

    // From the palette it takes the turn and the strategy on screen.
    await page.locator(".tab").filter({ hasText: "run.jsonl" }).last().click();
    const { view } = editor;
    await view.getByTestId("toggle-what-if").click();
    await view.getByRole("checkbox", { name: "Page large results" }).check();
    await view.getByTestId("results").getByText("fetch_report").click();
    await page.keyboard.press("Control+f");
    await page.keyboard.type("e");
    await expect.poll(() => view.getByTestId("search").inputValue()).toBe("e");
    await view.getByTestId("budget").fill("3k");
    await view.getByTestId("save-budget").click();
    await toast("Saved the budget").waitFor();
    expect(await readFile(editor.path(".context-budget.json"), "utf8")).toContain('"toolResult": 3000');
    await editor.runCommand("Context Budget: Export Trimmed Request");
    expect(await toast("Turn 3 as a request").innerText()).toContain("1 result paged");
  },
);
