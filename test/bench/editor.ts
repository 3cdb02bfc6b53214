// npm run bench: the packaged extension in a real editor, on synthetic Claude Code logs.
import { appendFile, copyFile, readFile, rename, stat, utimes } from "node:fs/promises";
import { dirname, join } from "node:path";
import { Editor } from "../editor/harness/editor";
import { packageExtension } from "../editor/harness/vsix";
import { writeClaudeLog } from "./claude-log";
import { median, report } from "./figures";

const WINDOWS = 3;
const APPENDS = 3;
/** For what follows a chart: the findings, and their rows in Problems. */
const SETTLE_MS = 3000;

interface Span {
  kind: "activation" | "block";
  at: number;
  wall: number;
  cpu: number;
}

/** Resolves to a reader of what the probe has noted. */
async function installProbe(editor: Editor) {
  const script = await editor.server.installedFile("dist/extension.js");
  await rename(script, join(dirname(script), "real-extension.js"));
  await copyFile(join(__dirname, "host-probe.cjs"), script);
  return async (kind: Span["kind"], since = 0) => {
    const lines = (await readFile(`${script}.spans`, "utf8")).trim().split("\n");
    return lines
      .map((line): Span => JSON.parse(line))
      .filter((span) => span.kind === kind && span.at > since);
  };
}

/** The time from a click in the Explorer to the frame that shows the chart. */
async function open({ page }: Editor, name: string) {
  await page.locator(".explorer-folders-view").getByRole("treeitem", { name }).hover();
  await page.mouse.down();
  const start = Date.now();
  await page.mouse.up();
  // A locator polls too seldom to time anything. code-server's webviews share the workbench's origin.
  const drawn = await page.waitForFunction(
    () =>
      [...document.querySelectorAll<HTMLIFrameElement>("iframe.webview")].some(({ contentDocument }) =>
        contentDocument
          ?.querySelector<HTMLIFrameElement>("#active-frame")
          ?.contentDocument?.querySelector('[data-testid="chart"][data-drawn]'),
      ) && Date.now(),
    null,
    { polling: 10 },
  );
  return (await drawn.jsonValue()) - start;
}

async function measure(editor: Editor) {
  const { page } = editor;
  const spans = await installProbe(editor);
  const largest = (all: Span[], clock: "wall" | "cpu") => Math.max(0, ...all.map((span) => span[clock]));
  async function reportBlocks(what: string, act: () => Promise<unknown>) {
    const since = Date.now();
    await act();
    await page.waitForTimeout(SETTLE_MS);
    const blocks = await spans("block", since);
    report(`Longest block of the host, ${what}`, largest(blocks, "wall"), 50, {
      cpu: largest(blocks, "cpu"),
    });
  }

  for (const name of ["small-a", "small-b"]) writeClaudeLog(editor.path(`${name}.jsonl`), { megabytes: 10 });
  // Live reads an active run before its chart is opened, and leaves an idle one alone.
  await utimes(editor.path("small-a.jsonl"), 0, 0);
  const large = writeClaudeLog(editor.path("large.log"), { megabytes: 100 });

  const [idle, live] = [[], []];
  for (let window = 0; window < WINDOWS; window++) {
    await utimes(editor.path("small-b.jsonl"), new Date(), new Date());
    await page.reload();
    await page.locator(".statusbar-item", { hasText: /Context \d/ }).waitFor();
    await page.waitForTimeout(SETTLE_MS);
    idle.push(await open(editor, "small-a.jsonl"));
    await editor.closeAllEditors();
    live.push(await open(editor, "small-b.jsonl"));
    await editor.closeAllEditors();
  }
  const activations = await spans("activation");
  const middle = (clock: "wall" | "cpu") => median(activations.map((span) => span[clock]));
  report("Activation, with loading the code", middle("wall"), 50, { cpu: middle("cpu") });
  report("Open to first chart, 10 MB, an idle run", median(idle), 700);
  report("Open to first chart, 10 MB, a live run", median(live), 700);

  let opening: number;
  await reportBlocks("opening 100 MB", async () => {
    opening = await open(editor, "large.log");
    await page.locator('[id="status.problems"]', { hasText: /[1-9]/ }).waitFor();
  });
  await reportBlocks("following 100 MB", async () => {
    for (let append = 0; append < APPENDS; append++) {
      await appendFile(editor.path("large.log"), large.nextTurn());
      await editor.view.locator(`[data-testid="chart"][data-turns="${large.turns}"]`).waitFor();
    }
  });
  await reportBlocks("closing 100 MB", () => editor.closeAllEditors());
  console.log(`The chart of 100 MB came after ${opening} ms.`);

  const { size } = await stat(await packageExtension());
  report("The VSIX", size / 1e6, 5, { unit: "MB" });
}

async function main() {
  const chart = "contextBudget.transcript";
  const editor = await Editor.start({
    settings: { "workbench.editorAssociations": { "*.jsonl": chart, "*.log": chart } },
  });
  await measure(editor).finally(editor.stop);
}

void main();
