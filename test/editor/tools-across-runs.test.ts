import { link, mkdir } from "node:fs/promises";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Editor } from "./harness/editor";
import { canRunCodeServer } from "./harness/programs";
import { CALLS, syntheticLog } from "./synthetic-log";

describe.runIf(canRunCodeServer())("tools across runs", () => {
  let editor: Editor;

  beforeAll(async () => {
    const marked = { ...CALLS[2], tool: "$(bug) notes" };
    editor = await Editor.start({
      texts: {
        "first.jsonl": syntheticLog(),
        "second.jsonl": syntheticLog([CALLS[1], marked]),
        "cut.json": '{"model": "claude-sonnet-4-5", "messages": [{"role": "user", "content": "Go"}, {"ro',
      },
    });
  });

  afterAll(() => editor?.stop());

  test("ranks the listed runs or a folder, and a tool leads to its largest result", async () => {
    const { page } = editor;
    const paneOf = (name) =>
      page.locator(".pane", { has: page.locator(`.pane-header[aria-label^="${name}"]`) });
    await page.locator('.activitybar .action-label[aria-label^="Context Budget"]').click();
    await expect.poll(() => paneOf("Runs").locator(".codicon-circle-filled, .codicon-graph").count()).toBe(2);

    await editor.runCommand("Context Budget: Rank Tools Across Runs");
    const pane = paneOf("Tools Across Runs");
    const rows = pane.getByRole("treeitem").filter({ hasText: "carried" });
    // fetch_report: 5,000 tokens in 4 prompts and in 2. read_archive: 12,000 in 2.
    await expect
      .poll(() => rows.first().innerText())
      .toMatch(/fetch_report\s*30k carried · \$0\.090 · 2 calls/);
    expect(await rows.nth(1).innerText()).toMatch(/read_archive\s*24k carried/);
    expect(await pane.locator(".codicon-bug").count()).toBe(0);

    // Prompts of 3,000, 3,060, 8,100, 9,140, 21,180 and 21,240 tokens, then of 8,040 and 9,080 after a copied first turn.
    expect(await pane.innerText()).toContain("8 turns, 82.8k tokens sent");
    expect(await pane.innerText()).toContain("Nothing is worth changing");

    await rows.nth(1).click();
    await editor.drawnChart();
    const detail = editor.view.getByTestId("detail").locator("h2").first();
    await expect.poll(() => detail.innerText()).toBe("read_archive");
    expect(await editor.activeTab.innerText()).toContain("first.jsonl");

    async function rankFolder(folder) {
      await editor.runCommand("Context Budget: Rank Tools in a Folder");
      const row = (name) => page.locator(".quick-input-list").getByText(name, { exact: true });
      // The dialog's first listing would replace a path that is typed before it.
      await row("..").waitFor({ timeout: 10_000 });
      await editor.quickInput.fill(`${folder}/`);
      await row(folder === editor.folder ? ".." : "only-here").waitFor({ timeout: 10_000 });
      await page.getByRole("button", { name: "OK", exact: true }).click({ delay: 300, timeout: 10_000 });
    }
    await editor.retry(() => rankFolder(editor.folder));
    await expect.poll(() => pane.innerText()).toContain("2 runs · 1 unreadable file");

    // Far more than can be read before the click. Cancelling keeps the last ranking.
    const many = editor.path("../many");
    await mkdir(join(many, "only-here"), { recursive: true });
    for (let run = 0; run < 10_000; run++) await link(editor.path("first.jsonl"), join(many, `${run}.jsonl`));
    const toast = page.locator(".notification-toast", { hasText: "Ranking tools" });
    let last: string;
    await editor.retry(async () => {
      last = await pane.innerText();
      await rankFolder(many);
      await toast.getByRole("button", { name: "Cancel" }).click({ timeout: 15_000 });
    });
    await toast.waitFor({ state: "detached" });
    expect(await pane.innerText()).toBe(last);
    expect(last).not.toContain("10,000 runs");

    if (!process.env.SCREENSHOTS) return;
    await page.locator('[aria-label="Live Section"]').click();
    await rows.first().locator(".monaco-tl-twistie").click();
    for (const theme of ["dark", "light"] as const) {
      await editor.setTheme(theme);
      await page.waitForTimeout(500);
      await editor.screenshot(join(process.env.SCREENSHOTS, `tools-across-runs-${theme}.png`));
    }
  });
});
