import { readFile } from "node:fs/promises";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { Editor } from "./harness/editor";
import { canRunCodeServer } from "./harness/programs";

const SERVER = '# Synthetic.\nfrom fastmcp import FastMCP\n\nmcp = FastMCP("tides")\n';
const tool = (name, keyword = "return") =>
  `\n\n@mcp.tool()\ndef ${name}(path: str):\n    ${keyword} open(path).read()\n`;
const PAGE_ALL = "Page every tool of this server";
const PAGINATE = "Paginate with a reference";

describe.runIf(canRunCodeServer())("the server-wide fix in the editor", () => {
  let editor: Editor;
  const shown = async () =>
    (await editor.page.locator(".view-lines:visible").innerText()).replace(/\s/g, " ");
  const squiggles = () => editor.page.locator(".squiggly-warning");

  /** The titles in the quick fix menu on a word, once `wanted` is among them. */
  async function menuAt(word: string, wanted: string) {
    await editor.retry(async () => {
      await editor.page.locator(".view-line").getByText(word).first().click({ timeout: 5000 });
      await editor.page.keyboard.press("ControlOrMeta+.");
      await editor.actions.filter({ hasText: wanted }).waitFor({ timeout: 5000 });
    });
    return editor.actions.locator(".title").allInnerTexts();
  }

  beforeAll(async () => {
    editor = await Editor.start({
      texts: {
        "app.py": SERVER,
        "apart.py": `from app import mcp\n${tool("stream_log", "yield")}`,
        "one.py": SERVER + tool("read_log"),
        "three.py": SERVER + tool("read_log") + tool("read_chart") + tool("read_note"),
      },
    });
  });
  afterEach(() => editor.runCommand("View: Revert and Close Editor"));
  afterAll(() => editor?.stop());

  test("follows a single tool's own fixes", async () => {
    await editor.openFile(editor.path("one.py"));
    const titles = await menuAt("read_log", PAGE_ALL);
    const fixes = titles.filter((title) => !title.startsWith("Ignore"));
    expect([fixes[0], fixes.at(-1)]).toEqual([PAGINATE, PAGE_ALL]);
    await editor.page.keyboard.press("Escape");
  });

  test("comes first when many tools are flagged, and clears them all", async () => {
    await editor.openFile(editor.path("three.py"));
    await expect.poll(() => squiggles().count()).toBe(3);
    expect((await menuAt("read_log", PAGE_ALL))[0]).toBe(PAGE_ALL);
    await editor.chooseAction(PAGE_ALL);
    await expect.poll(shown).toContain('mcp = bound_server(FastMCP("tides"))');
    await expect.poll(() => squiggles().count()).toBe(0);
    await expect
      .poll(() => readFile(editor.path("paging.py"), "utf8").catch(() => ""))
      .toContain("bound_server");
    expect((await editor.notifications()).join()).toContain("replicas");
  });

  test("a declined fix gives its reason, and leads to the creation", async () => {
    await editor.openFile(editor.path("apart.py"));
    const reason = "stream_log cannot be rewritten because it is a generator";
    await menuAt("stream_log", reason);
    await editor.chooseAction(reason);
    await editor.page.getByRole("button", { name: "Go to That Line" }).click();
    await editor.activeTab.filter({ hasText: "app.py" }).waitFor();
    await editor.chooseAction(PAGE_ALL);
    await expect.poll(shown).toContain("bound_server(FastMCP");
  });
});
