// Takes pictures in the real editor. With no arguments, those of the README and the walkthrough.
import { mkdir } from "node:fs/promises";
import { join, resolve } from "node:path";
import { program } from "commander";
import UPNG from "upng-js";
import { writeWhole } from "../src/files/write-whole";
import { Editor, THEMES, type Theme } from "../test/editor/harness/editor";
import { EXAMPLE_TRANSCRIPT, PROJECT_ROOT } from "../test/editor/harness/vsix";
import { comparisonPictures } from "./screenshot-comparison";
import { EXAMPLE_SCENES, showChart, stageFor, type Scene } from "./screenshot-scenes";

/** In 256 colours a picture is a third of the size, which keeps the VSIX within its limit. */
function withPalette(png: Uint8Array): Uint8Array {
  const image = UPNG.decode(Uint8Array.from(png).buffer);
  return new Uint8Array(UPNG.encode(UPNG.toRGBA8(image), image.width, image.height, 256));
}

const PUBLISHED_THEMES: Theme[] = ["dark", "light"];
/** Time for the chart to repaint in a new theme. */
const REPAINT_MS = 1500;

interface Options {
  out: string;
  allThemes?: true;
}

const fromCaller = (path: string): string => resolve(process.env.INIT_CWD ?? ".", path);

async function takeScreenshots(transcript: string, { out, allThemes }: Options): Promise<void> {
  const scenes: Record<string, Scene> =
    transcript === EXAMPLE_TRANSCRIPT ? EXAMPLE_SCENES : { chart: showChart };
  await mkdir(fromCaller(out), { recursive: true });
  const save = (name: string, theme: string, png: Uint8Array): void => {
    const path = join(fromCaller(out), `${name}-${theme}.png`);
    writeWhole({ path, content: withPalette(png) });
    console.log(path);
  };
  if (transcript === EXAMPLE_TRANSCRIPT)
    for await (const [theme, png] of comparisonPictures()) save("compare", theme, png);
  const editor = await Editor.start(stageFor(fromCaller(transcript)));
  try {
    for (const [name, show] of Object.entries(scenes)) {
      await show(editor, transcript);
      // Without the title and status bars, which show the machine's address.
      const area = await editor.page.locator(".part.editor").boundingBox();
      if (!area) throw new Error("The editor is not on show.");
      const clip = { ...area, x: 0, width: area.x + area.width };
      for (const theme of allThemes ? (Object.keys(THEMES) as Theme[]) : PUBLISHED_THEMES) {
        await editor.setTheme(theme);
        await editor.page.waitForTimeout(REPAINT_MS);
        save(name, theme, await editor.page.screenshot({ clip }));
      }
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
