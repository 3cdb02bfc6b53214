import { readFile } from "node:fs/promises";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Editor } from "./harness/editor";
import { canRunCodeServer } from "./harness/programs";

// The fix changes every file but the one that names the tool.
const TEXTS = {
  "tools.py": `# Synthetic.
from schemas import LOG_SCHEMA

TOOLS = [{"name": "read_log", "description": "Read a log.", "input_schema": LOG_SCHEMA}]
`,
  "schemas.py": `\ufeff# Synthetic.\r
LOG_SCHEMA = {"type": "object", "properties": {"path": {"type": "string"}}}\r
`,
  "agent.py": `# Synthetic.
from logs import load
from tools import TOOLS


def run_tool(name, args):
    if name == "read_log":
        return load(args["path"])
`,
  "logs.py": "# Synthetic.\ndef load(path):\n    return open(path).read()[:4000]\n",
};

describe.runIf(canRunCodeServer())("a fix over several files in the editor", () => {
  let editor: Editor;
  const onDisk = (name: string) => readFile(editor.path(name), "utf8").catch(() => "");
  const everyFile = async () =>
    Object.fromEntries(await Promise.all(Object.keys(TEXTS).map(async (name) => [name, await onDisk(name)])));
  const squiggles = () => editor.page.locator(".squiggly-warning");

  beforeAll(async () => {
    editor = await Editor.start({ texts: TEXTS });
  });
  afterAll(() => editor?.stop());

  test("is applied from the light bulb, and one undo takes all of it back", async () => {
    await editor.openFile(editor.path("tools.py"));
    await expect.poll(() => squiggles().count()).toBe(1);
    await editor.page.locator(".view-line").getByText("read_log").click();
    await editor.applyQuickFix("Paginate with a reference");

    await expect.poll(() => onDisk("agent.py")).toContain('paginate(load(args["path"]), "read_log"');
    await expect.poll(() => onDisk("schemas.py")).toMatch(/^\ufeff# Synthetic\.\r\n.*"page_ref": \{.*\r\n$/);
    await expect.poll(() => onDisk("logs.py")).not.toContain("[:4000]");
    await expect.poll(() => onDisk("paging.py")).toContain("def read_page");
    await editor.activeTab.filter({ hasText: "agent.py" }).waitFor();
    expect((await editor.notifications()).join()).toContain("The cut was in logs.py");

    await editor.page.locator(".view-line").getByText("run_tool").click();
    await editor.page.keyboard.press("ControlOrMeta+z");
    await expect.poll(() => editor.page.locator(".tabs-container .tab.dirty").count()).toBe(3);
    await editor.runCommand("File: Save All Files");
    await expect.poll(everyFile).toEqual(TEXTS);
    expect(await onDisk("paging.py")).toContain("def read_page");
    await editor.openFile(editor.path("tools.py"));
    await expect.poll(() => squiggles().count()).toBe(1);
  });
});
