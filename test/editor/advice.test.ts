import { readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Editor } from "./harness/editor";
import { canRunCodeServer } from "./harness/programs";
import { EXAMPLE_TRANSCRIPT } from "./harness/vsix";

describe.runIf(canRunCodeServer())("advice in the editor", () => {
  let editor: Editor;
  beforeAll(async () => {
    editor = await Editor.start({
      // On Claude, the first action would be to turn the cache on.
      texts: {
        "run.json": readFileSync(EXAMPLE_TRANSCRIPT, "utf8").replaceAll("claude-sonnet-4-5", "gpt-5"),
      },
      files: { "tools.ts": join(EXAMPLE_TRANSCRIPT, "../tools.ts") },
    });
  });
  afterAll(() => editor?.stop());

  test("the evidence of use follows the chart, and the headline's action leads to the fix", async () => {
    await editor.openTranscript(editor.path("run.json"));
    await editor.view.getByTestId("results").locator("[aria-selected]").first().click();
    await expect.poll(() => editor.view.getByTestId("detail").innerText()).toContain("sign of use");

    const action = editor.view.getByTestId("first-action");
    await action.getByTestId("take-action").waitFor();
    const size = /^Page read at ([\d,]+) tokens/.exec(await action.innerText())[1];
    await action.getByTestId("take-action").click();
    await expect
      .poll(() => editor.page.locator(".quick-input-title").innerText())
      .toContain(`read at ${size} tokens`);
    await editor.page.locator(".quick-input-list").getByText("Paginate with a reference").click();
    await expect.poll(() => editor.page.locator(".view-lines:visible").innerText()).toContain("paginate(");
    expect(await editor.activeTab.innerText()).toContain("tools.ts");
  });

  test("the side panel has the best actions across runs, and can rank by kind", async () => {
    const pane = editor.page.locator('.pane:has(.pane-header[aria-label^="Tools Across Runs"])');
    await editor.page.locator('.activitybar .action-label[aria-label^="Context Budget"]').click();
    await editor.page.getByRole("treeitem", { name: /20 turns/ }).waitFor();
    await editor.runCommand("Context Budget: Toggle Ranking Tools by Kind");
    await expect.poll(() => pane.innerText()).toMatch(/by kind[^]*20 turns, 808k tokens sent/i);
    if (process.env.SCREENSHOTS) await editor.screenshot(join(process.env.SCREENSHOTS, "overview.png"));
    await pane.getByRole("treeitem").filter({ hasText: "Page read at" }).click();
    await expect.poll(() => editor.page.locator(".monaco-dialog-box").innerText()).toContain("--tool read");
  });
});
