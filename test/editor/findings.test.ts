import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { Editor } from "./harness/editor";
import { canRunCodeServer } from "./harness/programs";
import { syntheticLog } from "./synthetic-log";

describe.runIf(canRunCodeServer())("findings in the editor", () => {
  let editor: Editor;
  beforeAll(async () => {
    editor = await Editor.start({ texts: { "run.jsonl": syntheticLog().replace("end_turn", "max_tokens") } });
  });
  afterAll(() => editor?.stop());

  test("Problems leaves out notes, and leads to a result or a turn", async () => {
    const detailTitle = () => editor.view.getByTestId("detail").locator("h2").first().innerText();
    await editor.openTranscript(editor.path("run.jsonl"));
    await editor.drawnChart();
    await editor.runCommand("Problems: Focus on Problems View");
    // Two results over budget and the cut answer. The big step is one of those results.
    await expect.poll(() => editor.problems.count()).toBe(3);
    await editor.problems.first().click();
    await expect.poll(detailTitle).toBe("read_archive");
    await editor.problems.last().click();
    await expect.poll(detailTitle).toContain("Turn 6");
    expect(await editor.view.getByTestId("findings").innerText()).toMatch(/Answer cut off/);
    expect(await editor.view.getByTestId("findings").innerText()).not.toContain("Big step");
  });
});
