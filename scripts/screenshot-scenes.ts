// What each picture shows. A scene goes on from the one before it.
import { utimes } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import type { Editor, EditorOptions } from "../test/editor/harness/editor";
import { EXAMPLE_TRANSCRIPT } from "../test/editor/harness/vsix";

export type Scene = (editor: Editor, transcript: string) => Promise<void>;

export const EXAMPLE_SCENES: Record<string, Scene> = {
  chart: showChart,
  "what-if": showWhatIf,
  live: showLiveView,
  "quick-fix": showQuickFix,
};

export function stageFor(transcript: string): EditorOptions {
  const name = basename(transcript);
  return {
    files: { [name]: transcript, "tools.ts": join(dirname(EXAMPLE_TRANSCRIPT), "tools.ts") },
    viewport: { width: 1200, height: 820 },
    settings: {
      "workbench.editorAssociations": { [name]: "contextBudget.transcript" },
      "workbench.editor.enablePreview": false,
      "breadcrumbs.enabled": false,
      "editor.minimap.enabled": false,
      "editor.stickyScroll.enabled": false,
      // The copy of the tools has no packages beside it.
      "typescript.validate.enable": false,
    },
  };
}

export async function showChart(editor: Editor, transcript: string): Promise<void> {
  await editor.openFile(editor.path(basename(transcript)));
  await editor.runCommand("View: Toggle Primary Side Bar Visibility");
  await editor.drawnChart();
  const heaviest = editor.view.getByTestId("results").locator("[aria-selected]").first();
  if ((await heaviest.count()) > 0) await heaviest.click();
  await editor.page.mouse.move(0, 0);
}

async function showWhatIf(editor: Editor): Promise<void> {
  await editor.view.getByTestId("chart").press("End");
  await editor.view.getByTestId("simulate-paging").click();
  await editor.view.getByTestId("outcome").waitFor();
  await editor.page.mouse.move(0, 0);
}

async function showLiveView(editor: Editor, transcript: string): Promise<void> {
  await editor.view.getByTestId("toggle-what-if").click();
  // A run counts as live while it is being written to.
  await utimes(editor.path(basename(transcript)), new Date(), new Date());
  await editor.runCommand("Context Budget: Focus on Live View");
  await editor.page.getByRole("treeitem", { name: /20 turns.*live/ }).waitFor();
  await editor.page.mouse.move(0, 0);
}

async function showQuickFix(editor: Editor): Promise<void> {
  await editor.runCommand("View: Toggle Primary Side Bar Visibility");
  await editor.view.getByTestId("headline").getByRole("button").click();
  await editor.view.getByTestId("open-handler").click();
  await editor.page.locator(".squiggly-warning").first().waitFor();
  await editor.lenses.first().waitFor();
  await editor.runCommand("Quick Fix...");
  await editor.actions.first().waitFor();
}
