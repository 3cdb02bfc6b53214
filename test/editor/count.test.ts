import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { KEY, startCounter, tokensIn } from "../support/count-server";
import { Editor } from "./harness/editor";
import { canRunCodeServer } from "./harness/programs";
import { CALLS, syntheticLog } from "./synthetic-log";

test.runIf(canRunCodeServer())(
  "Count Exactly asks first, can be cancelled, and puts its counts in the chart",
  async () => {
    const [counter, decoy] = [await startCounter(), await startCounter()];
    const editor = await Editor.start({ texts: { "run.jsonl": syntheticLog() } });
    onTestFinished(() => Promise.all([editor.stop(), counter.stop(), decoy.stop()]));
    const { page } = editor;
    const dialog = page.locator(".monaco-dialog-box");
    const toast = (words) => page.locator(".notification-toast").filter({ hasText: words });
    const setting = "contextBudget.count.baseUrl";
    await mkdir(editor.path(".vscode"));
    await writeFile(join(editor.path(".vscode"), "settings.json"), JSON.stringify({ [setting]: decoy.url }));
    await editor.configure({ [setting]: counter.url, "workbench.colorTheme": "Default High Contrast" });
    await page.locator(".monaco-workbench.hc-black").waitFor();

    async function answer(button) {
      await editor.runCommand("Context Budget: Count Exactly");
      // Checked before each click, so that nothing can go to the default host.
      expect(await dialog.innerText()).toContain(`Send turn 6 to ${new URL(counter.url).host}?`);
      await dialog.getByRole("button", { name: button, exact: true }).click();
    }
    async function enterKey(key) {
      await page.locator('.quick-input-box input[type="password"]').fill(key);
      await page.keyboard.press("Enter");
    }

    await editor.openTranscript(editor.path("run.jsonl"));
    await answer("Cancel");
    await answer("Send");
    expect(counter.bodies).toEqual([]);
    await enterKey("wrong-key");
    await toast("refused the key (401)").getByRole("button", { name: "Forget Key" }).click();
    await toast("no longer has an Anthropic API key").waitFor();

    // The editor keeps a progress toast for 800 ms, and drops a fourth toast within that time.
    // Until this one has gone, its Cancel button could be taken for that of the next count.
    await toast("Counting turn 6").waitFor({ state: "detached" });

    let wasAborted = false;
    counter.intercept = (response) => response.on("close", () => (wasAborted = true));
    await answer("Send");
    await enterKey(KEY);
    await expect.poll(() => counter.bodies.length).toBe(2);
    await toast("Counting turn 6").getByRole("button", { name: "Cancel" }).click();
    await expect.poll(() => wasAborted).toBe(true);

    counter.intercept = undefined;
    await answer("Send");
    const counted = tokensIn(CALLS[3].text).toLocaleString("en-US");
    const split = async () => (await page.locator(".view-lines:visible").innerText()).replace(/\s+/g, " ");
    await expect.poll(split).toContain(`${counted} read_archive, turn 4`);
    expect(await split()).toContain("System prompt: not in the file");
    await expect.poll(() => editor.view.locator("body").innerText()).toContain(counted);
    expect(decoy.bodies).toEqual([]);
  },
);
