import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { parse } from "jsonc-parser";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { SERVER } from "../mcp/helpers";
import { clickMark } from "./harness/chart";
import { Editor } from "./harness/editor";
import { canRunCodeServer } from "./harness/programs";
import { CALLS, syntheticLog } from "./synthetic-log";

const CONFIG = `{
  // Synthetic.
  "mcpServers": {
    "tides": {
      "command": ${JSON.stringify(process.execPath)},
      "args": [${JSON.stringify(SERVER)}], // The server.
      "env": { "NOTES": "notes", "API_KEY": "\${TIDES_KEY:-none}" }
    }
  }
}
`;
const texts = {
  ".mcp.json": CONFIG,
  "run.jsonl": syntheticLog(
    CALLS.map((call, at) => (at === 1 ? { ...call, tool: "mcp__tides__log" } : call)),
  ),
};

describe.runIf(canRunCodeServer())("an MCP configuration file", () => {
  let editor: Editor;
  const lenses = async () => (await editor.lenses.allInnerTexts()).map((text) => text.replace(/\s/g, " "));
  const squiggles = () => editor.page.locator(".squiggly-warning").count();

  async function saved() {
    await editor.runCommand("File: Save");
    await expect.poll(() => editor.page.locator(".tab.dirty").count()).toBe(0);
    return readFile(editor.path(".mcp.json"), "utf8");
  }

  async function choose(title: string) {
    await editor.retry(async () => {
      await editor.page.locator(".view-line").getByText('"tides"').click({ timeout: 5000 });
      await editor.page.keyboard.press("ControlOrMeta+.");
      await editor.chooseAction(title, 5000);
    });
    await editor.page.locator(".tab.dirty").waitFor();
  }

  beforeAll(async () => {
    editor = await Editor.start({ texts, settings: { "json.validate.enable": false } });
  });
  afterAll(() => editor?.stop());

  test("a fat result leads to its server, which is paged, and the fix is undone", async () => {
    await clickMark(await editor.openTranscript(editor.path("run.jsonl")), 3);
    await editor.view.getByTestId("detail").getByText("Open server's entry").click();
    await editor.activeTab.filter({ hasText: ".mcp.json" }).waitFor();
    await expect.poll(lenses).toEqual(["Measure", expect.stringMatching(/^1 call · 5k tokens/)]);
    await expect.poll(squiggles).toBe(1);

    await choose("Page this server's results");
    await expect.poll(squiggles).toBe(0);
    await editor.page.getByText("which teammates will not have").first().waitFor();
    const { command, args, env } = parse(await saved()).mcpServers.tides;
    expect(env).toEqual(parse(CONFIG).mcpServers.tides.env);
    // With no Node on the PATH, as for someone who has only the editor.
    const answer = execFileSync(command, args, {
      env: { PATH: "", HOME: editor.folder },
      input: `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "log" } })}\n`,
    });
    expect(String(answer)).toMatch(/Page 1 of \d+\. Next: call read_page/);
    expect(command).not.toContain("extensions");

    await editor.page.locator(".view-line").getByText('"tides"').click();
    await editor.page.keyboard.press("ControlOrMeta+z");
    await editor.page.locator(".tab.dirty").waitFor();
    expect(await saved()).toBe(CONFIG);
    await choose("Page this server's results");
    await saved();
    await choose("Stop paging this server's results");
    expect(await saved()).toBe(CONFIG);
  });

  test("the server starts only on Measure, which gives its tools with the run's figures", async () => {
    await editor.openFile(editor.path(".mcp.json"));
    await editor.lenses.getByText("Measure").waitFor();
    expect(existsSync(editor.path("notes"))).toBe(false);
    await editor.lenses.getByText("Measure").click();
    await editor.lenses.getByText("3 tools · ~122 tokens of definitions").click();
    const rows = editor.page.locator(".quick-input-list .monaco-list-row");
    await expect
      .poll(() => rows.first().innerText())
      .toMatch(/^log\s*~106 tokens: description ~100, schema ~5\s+run.jsonl: 1 call/);
  });
});

test.runIf(canRunCodeServer())("in Restricted Mode, Measure starts nothing", async () => {
  const editor = await Editor.start({ texts, trusted: false });
  onTestFinished(() => editor.stop());
  await editor.openFile(editor.path(".mcp.json"));
  await editor.lenses.getByText("Measure").click();
  await editor.page.getByText("it needs a trusted workspace").first().waitFor();
  expect(existsSync(editor.path("notes"))).toBe(false);
});
