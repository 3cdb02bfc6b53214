// Builds the view afresh and opens it in Chromium, as a self-contained page or with a scripted editor.
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { build } from "esbuild";
import type { Browser, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, beforeEach, expect } from "vitest";
import { editorPage } from "../../src/view/page";
import type { StandaloneData } from "../../src/view/protocol";
import { standaloneComparison, standalonePage } from "../../src/view/standalone";
import { launchBrowser } from "../editor/harness/browser";
import { canRun, requireChromium } from "../editor/harness/programs";

/** Every test also checks that the page logged no error (a CSP violation is one) and asked for no URL. */
export function useView(entry = "main.tsx") {
  let browser: Browser, folder: string, script: string, style: string;
  const faults: string[] = [];

  if (!canRun("Chromium", requireChromium)) beforeEach(({ skip }) => skip());
  else
    beforeAll(async () => {
      const { outputFiles } = await build({
        entryPoints: [join(__dirname, "../../webview", entry)],
        bundle: true,
        minify: true,
        write: false,
        outdir: "unwritten",
        loader: { ".svg": "text" },
      });
      [script, style] = outputFiles.map(({ text }) => text);
      folder = await mkdtemp(join(tmpdir(), "context-budget-view-"));
      await writeFile(join(folder, "view.js"), script);
      await writeFile(join(folder, "view.css"), style);
      browser = await launchBrowser();
    }, 60_000);
  afterEach(async () => {
    for (const context of browser?.contexts() ?? []) await context.close();
    expect(faults.splice(0)).toEqual([]);
  });
  afterAll(async () => {
    await browser?.close();
    if (folder) await rm(folder, { recursive: true, force: true });
  });

  async function open(html: string, width: number, prepare?: () => void) {
    const page = await browser.newPage({ viewport: { width, height: 800 } });
    page.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    page.on("pageerror", (error) => faults.push(String(error)));
    page.on("request", (request) => /^(file|blob):/.test(request.url()) || faults.push(request.url()));
    if (prepare) await page.addInitScript(prepare);
    await writeFile(join(folder, "page.html"), html);
    await page.goto(pathToFileURL(join(folder, "page.html")).href);
    return new View(page);
  }

  return {
    async openPage(data: StandaloneData, width = 1280) {
      const view = await open(standalonePage({ data, script, style }), width);
      await view.page.locator("[data-drawn], .status h2").waitFor();
      return view;
    },
    openComparison: (data) => open(standaloneComparison(data, { script, style }), 1280),
    /** The test plays the editor: `sent` holds the view's messages and `tell` answers. */
    openInEditor: (width = 1280) =>
      open(editorPage({ scriptUri: "view.js", styleUri: "view.css", cspSource: "file:" }), width, () => {
        window.sent = [];
        window.acquireVsCodeApi = () => ({
          postMessage: (message) => window.sent.push(message),
          getState: () => JSON.parse(sessionStorage.state ?? "null"),
          setState: (state) => (sessionStorage.state = JSON.stringify(state)),
        });
      }),
  };
}

export class View {
  constructor(readonly page: Page) {}

  part = (testId: string) => this.page.getByTestId(testId);
  text = async (testId: string) => (await this.part(testId).innerText()).replace(/\s+/g, " ");
  title = () => this.part("detail").locator("h2").innerText();
  marks = async () => JSON.parse(await this.part("chart").getAttribute("data-marks"));
  markedTurns = async () => (await this.marks()).map(({ turn }) => turn);
  rows = (table: string) => this.part(table).locator("tr[aria-selected]");
  cells = (table: string) =>
    this.rows(table).evaluateAll((rows) =>
      rows.map((row) => [...row.cells].map((cell) => cell.textContent.trim())),
    );
  column = async (table: string, position: number) => (await this.cells(table)).map((row) => row[position]);
  /** The colour on the canvas, as [red, green, blue, alpha]. */
  pixel = (x: number, y: number) =>
    this.part("chart").evaluate(
      (canvas, at) => [...canvas.getContext("2d").getImageData(...at, 1, 1).data],
      [x, y],
    );
  sent = (type: string) => this.page.evaluate((wanted) => window.sent.filter((m) => m.type === wanted), type);
  tell = (message: unknown) => this.page.evaluate((data) => window.postMessage(data, "*"), message);
}

export const soon = <Value>(read: () => Promise<Value>) => expect.poll(read, { timeout: 10_000 });
