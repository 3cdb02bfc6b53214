import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { Editor } from "./harness/editor";
import { canRunCodeServer } from "./harness/programs";

const RELEASED = readFileSync(join(import.meta.dirname, "../handlers/released/paging.ts.txt"), "utf8");
const TODAY = readFileSync(join(import.meta.dirname, "../../dist/runtime/paging.ts"), "utf8");
const CALLER = `import { paginate } from "./paging";

// Synthetic.
export const show = (text: string) => paginate(text, "read");
`;
const UPDATE = "Update the paging helper";

describe.runIf(canRunCodeServer())("an out-of-date helper in the editor", () => {
  let editor: Editor;
  const helper = () => readFileSync(editor.path("paging.ts"), "utf8");
  const problems = async () =>
    (await editor.problems.allInnerTexts()).filter((row) => /out of date/.test(row));

  async function openWith(text: string, name: string) {
    writeFileSync(editor.path("paging.ts"), text);
    await editor.openFile(editor.path(name));
    await expect.poll(problems).toEqual([expect.stringContaining("structuredContent")]);
  }

  beforeAll(async () => {
    editor = await Editor.start({
      texts: { "paging.ts": RELEASED, "show.ts": CALLER },
      settings: { "typescript.validate.enable": false, "js/ts.validate.enabled": false },
    });
    await editor.runCommand("Problems: Focus on Problems View");
  });
  afterEach(() => editor.closeAllEditors());
  afterAll(() => editor?.stop());

  test("is replaced from a file that imports it, whose calls get the guide", async () => {
    await openWith(RELEASED, "show.ts");
    await editor.applyQuickFix(UPDATE);
    await expect.poll(problems).toEqual([]);
    expect(helper()).toBe(TODAY);
    await editor.page.locator(".view-line", { hasText: "guide" }).waitFor();
    await editor.page.keyboard.press("ControlOrMeta+s");
    await expect
      .poll(() => readFileSync(editor.path("show.ts"), "utf8"))
      .toContain('"read", { guide: true })');
  });

  test("is replaced from its own first line", async () => {
    await openWith(`\ufeff${RELEASED}`, "paging.ts");
    await editor.applyQuickFix(UPDATE);
    await expect.poll(problems).toEqual([]);
    expect(helper()).toBe(TODAY);
  });

  test("is replaced although the findings changed while the light bulb was open", async () => {
    await openWith(RELEASED, "show.ts");
    await editor.retry(async () => {
      await editor.clickBulb();
      await editor.actions.getByText(UPDATE).waitFor({ timeout: 5000 });
    });
    writeFileSync(editor.path("paging.ts"), `${RELEASED}// Mine.\n`);
    await expect.poll(problems).toEqual([expect.stringContaining("It has been edited")]);
    writeFileSync(editor.path("paging.ts"), RELEASED);
    await expect.poll(problems).toEqual([expect.stringContaining("A quick fix replaces it")]);
    await editor.chooseAction(UPDATE);
    await expect.poll(helper).toBe(TODAY);
  });

  test("says that it has been edited", async () => {
    await openWith(`${RELEASED}// Mine.\n`, "show.ts");
    await expect.poll(problems).toEqual([expect.stringContaining("It has been edited")]);
  });
});
