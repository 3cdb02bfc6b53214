// Several agents at once, in a workspace of two folders, on synthetic Claude Code logs.
import { appendFile, mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { marksOf } from "./harness/chart";
import { Editor } from "./harness/editor";
import { canRunCodeServer } from "./harness/programs";
import { CALLS, syntheticLog } from "./synthetic-log";

const SLOWLY = { timeout: 90_000 };

describe.runIf(canRunCodeServer())("live runs", () => {
  let editor: Editor;
  let first, second;
  const status = () => editor.page.locator('.statusbar-item[id$="contextBudget.fill"]').innerText();
  const notices = async () => (await editor.notifications()).join("\n");
  const live = () =>
    editor.page.frameLocator('iframe.webview[src*="purpose=webviewView"]').frameLocator("#active-frame");

  /** Writes a run's first turns where Claude Code would. Its prompts are 3,000, 3,060, 8,100, 9,140 and 21,180. */
  async function startRun(title: string, cwd: string, turns: number) {
    const lines = syntheticLog(CALLS)
      .replace("Summarise the tide records.", title)
      .replaceAll('"sessionId"', `"cwd":${JSON.stringify(cwd)},"sessionId"`)
      .split(/(?<=\n)/);
    const project = cwd.replace(/[^a-z\d]/gi, "-");
    const path = join(dirname(editor.folder), ".claude/projects", project, `${title}.jsonl`);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, lines.splice(0, 2 * turns).join(""));
    return { path, addTurn: () => appendFile(path, lines.splice(0, 2).join("")) };
  }

  beforeAll(async () => {
    editor = await Editor.start();
    [first, second] = [editor.path("first"), editor.path("second")];
    for (const [folder, budgets] of [
      [first, { toolResult: 50_000, context: 100_000 }],
      [second, { toolResult: 8000, context: 20_000 }],
    ]) {
      await mkdir(folder);
      await writeFile(join(folder, ".context-budget.json"), JSON.stringify({ version: 1, ...budgets }));
    }
    const workspace = editor.path("both.code-workspace");
    const save = () => writeFile(workspace, JSON.stringify({ folders: [{ path: first }, { path: second }] }));
    await save();
    await editor.page.goto(
      `${new URL(editor.page.url()).origin}/?workspace=${encodeURIComponent(workspace)}`,
    );
    // A busy editor can read a remote workspace's file before it listens for the result, and then has no folders.
    await editor.retry(async () => {
      await save();
      await editor.page.getByRole("treeitem", { name: "second", exact: true }).waitFor({ timeout: 10_000 });
    });
    await editor.page.locator('.activitybar .action-label[aria-label^="Context Budget"]').click();
  });
  afterAll(() => editor?.stop());

  test("a copied log does not take over from the run that grows", async () => {
    const busy = await startRun("Busy", first, 1);
    await expect.poll(status, SLOWLY).toContain("3k");
    await busy.addTurn();
    await expect.poll(status, SLOWLY).toContain("3.06k");
    await startRun("Copy", first, 4);
    await expect.poll(() => live().getByTestId("other-run").innerText(), SLOWLY).toMatch(/Copy\s+9\.14k/);
    expect(await status()).toContain("3.06k");
    await editor.runCommand("Context Budget: Pin Run in Live View");
    await live().getByTestId("pinned").waitFor();
  });

  test("a run that is not on show is checked against its own folder's budgets, with a notice for each", async () => {
    const other = await startRun("Other", second, 4);
    const row = live().getByTestId("other-run").filter({ hasText: "Other" });
    await row.waitFor(SLOWLY);
    await other.addTurn();
    await expect
      .poll(notices, SLOWLY)
      .toContain('"Other" reached 21,180 tokens, past its context budget of 20,000.');
    expect(await notices()).toMatch(
      /In "Other", read_archive returned [\d,]+ tokens, over its budget of 8,000\./,
    );
    expect(await status()).toContain("3.06k");
    await row.getByRole("img", { name: "Past its context budget" }).waitFor();

    for (const theme of process.env.SCREENSHOTS ? (["dark", "light"] as const) : []) {
      await editor.setTheme(theme);
      await editor.page.waitForTimeout(500);
      await editor.page.screenshot({ path: join(process.env.SCREENSHOTS, `two-runs-${theme}.png`) });
    }

    await row.getByRole("button").click();
    await expect.poll(status).toContain("21.2k");
    await editor.page.getByRole("treeitem", { name: /^Other, Claude Code, 5 turns/ }).click();
    // The default budget would mark two results, and the first folder's none.
    await expect.poll(async () => (await marksOf(await editor.drawnChart())).length).toBe(1);

    await editor.runCommand("Context Budget: Rank Tools Across Runs");
    await editor.page.getByRole("treeitem", { name: /^read_archive, Calls: 1 \(1 over budget\)/ }).waitFor();
  });
});
