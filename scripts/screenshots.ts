// Takes pictures of the chart in the real editor. With no arguments, those of the README.
import { mkdir } from "node:fs/promises";
import { basename, join, resolve } from "node:path";
import { program } from "commander";
import { Editor, THEMES, type Theme } from "../test/editor/harness/editor";
import { EXAMPLE_TRANSCRIPT, PROJECT_ROOT } from "../test/editor/harness/vsix";

const README_THEMES: Theme[] = ["dark", "light"];
/** Time for the chart to repaint in a new theme. */
const REPAINT_MS = 1000;

interface Options {
  out: string;
  allThemes?: true;
}

async function takeScreenshots(transcript: string, { out, allThemes }: Options): Promise<void> {
  const fromCaller = (path: string): string => resolve(process.env.INIT_CWD ?? ".", path);
  const name = basename(transcript);
  await mkdir(fromCaller(out), { recursive: true });
  const editor = await Editor.start({
    files: { [name]: fromCaller(transcript) },
    deviceScaleFactor: 1.5,
    settings: {
      "workbench.editorAssociations": { [name]: "contextBudget.transcript" },
      "workbench.editor.enablePreview": false,
      "breadcrumbs.enabled": false,
    },
  });
  try {
    await editor.openFile(editor.path(name));
    await editor.runCommand("View: Toggle Primary Side Bar Visibility");
    await editor.drawnChart();
    const heaviest = editor.view.getByTestId("results").locator("[aria-selected]").first();
    if ((await heaviest.count()) > 0) await heaviest.click();
    await editor.page.mouse.move(0, 0);

    for (const theme of allThemes ? (Object.keys(THEMES) as Theme[]) : README_THEMES) {
      await editor.setTheme(theme);
      await editor.page.waitForTimeout(REPAINT_MS);
      const path = join(fromCaller(out), `screenshot-${theme}.png`);
      // The editor area alone: the title and status bars show this machine's address.
      await editor.page.locator(".part.editor").screenshot({ path });
      console.log(path);
    }
  } finally {
    await editor.stop();
  }
}

program
  .name("npm run screenshots --")
  .argument("[transcript]", "the transcript to show", EXAMPLE_TRANSCRIPT)
  .option("--out <folder>", "where to write the pictures", join(PROJECT_ROOT, "media"))
  .option("--all-themes", "the high-contrast themes too")
  .action(async (transcript: string, options: Options) => {
    if (transcript !== EXAMPLE_TRANSCRIPT && program.getOptionValueSource("out") === "default") {
      program.error("Name a folder with --out: media/ is published, and holds pictures of the example only.");
    }
    await takeScreenshots(transcript, options);
  })
  .parseAsync()
  .catch((error: unknown) => program.error(String(error)));
