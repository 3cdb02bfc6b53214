import { readFile } from "node:fs/promises";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { NODE_AGENTS, PYTHON_AGENTS } from "../handlers/context-editing/samples";
import { Editor } from "./harness/editor";
import { canRunCodeServer } from "./harness/programs";

const COMMAND = "Context Budget: Add Context Editing to a Call";

describe.runIf(canRunCodeServer())("context editing in the editor", () => {
  let editor: Editor;
  const onDisk = (name: string) => readFile(editor.path(name), "utf8");

  async function saveOnceEdited() {
    await editor.page.locator(".tabs-container .tab.dirty").waitFor();
    await editor.page.keyboard.press("ControlOrMeta+s");
  }

  beforeAll(async () => {
    editor = await Editor.start({
      texts: {
        "agent.ts": NODE_AGENTS["namespaced.ts"],
        "bulb.ts": NODE_AGENTS["namespaced.ts"],
        "dotted.py": `\ufeff${PYTHON_AGENTS["dotted.py"]}`,
        "unsure.js": 'import { client } from "./client.js";\nclient.messages.create({ model, messages });\n',
      },
      settings: { "typescript.validate.enable": false, "js/ts.validate.enabled": false },
      trusted: false,
    });
  });
  afterAll(() => editor?.stop());

  test("is a command, which asks where there are several calls", async () => {
    await editor.runCommand(COMMAND);
    await editor.pick("dotted.py:16");
    await saveOnceEdited();
    await expect.poll(() => onDisk("dotted.py")).toContain("self.client.beta.messages.stream(");
    expect(await onDisk("dotted.py")).toMatch(/^\ufeff([^\n]*\r\n)+$/);
  });

  test("is a refactoring on the call", async () => {
    await editor.openFile(editor.path("agent.ts"));
    await editor.page.locator(".view-line").filter({ hasText: "max_tokens" }).click();
    await editor.runCommand("Refactor...");
    await editor.chooseAction("Add context editing (API defaults)");
    await saveOnceEdited();
    await expect.poll(() => onDisk("agent.ts")).toContain('exclude_tools: ["write_file"]');
    expect(await onDisk("agent.ts")).toContain("Promise<Anthropic.Beta.BetaMessage>");
  });

  test("is in the light bulb", async () => {
    await editor.openFile(editor.path("bulb.ts"));
    await editor.page.locator(".view-line").filter({ hasText: "max_tokens" }).click();
    await editor.applyQuickFix("Add context editing (API defaults)", "any");
    await saveOnceEdited();
    await expect.poll(() => onDisk("bulb.ts")).toContain("context_management");
  });

  test("says why it declines the one call that is left", async () => {
    await editor.runCommand(COMMAND);
    await expect.poll(async () => (await editor.notifications()).join()).toContain("made in another file");
  });
});
