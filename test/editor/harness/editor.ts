// A real VS Code (code-server in Chromium) with the packaged extension installed in a scratch home.
import { cp, mkdir, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Browser, Page } from "playwright-core";
import { launchBrowser } from "./browser";
import { CodeServer, type Settings } from "./code-server";
import { installedExtensions } from "./vsix";
import { Workbench } from "./workbench";

export const THEMES = {
  dark: { name: "Default Dark Modern", className: "vs-dark" },
  light: { name: "Default Light Modern", className: "vs" },
  "high-contrast": { name: "Default High Contrast", className: "hc-black" },
  "high-contrast-light": { name: "Default High Contrast Light", className: "hc-light" },
};
export type Theme = keyof typeof THEMES;

export interface EditorOptions {
  /** What to copy into the workspace folder: from its name there to its source. */
  files?: Record<string, string>;
  /** Files to write there, by name. The Explorer can miss one that is written while the editor starts. */
  texts?: Record<string, string>;
  settings?: Settings;
  /** False opens the folder in Restricted Mode. */
  trusted?: boolean;
  viewport?: { width: number; height: number };
  deviceScaleFactor?: number;
}

export class Editor extends Workbench {
  static readonly running = new Set<Editor>();

  /** What the workbench and its webviews logged as errors. */
  readonly consoleErrors: string[] = [];

  private constructor(
    page: Page,
    /** The workspace folder. */
    readonly folder: string,
    readonly server: CodeServer,
    readonly stop: () => Promise<void>,
  ) {
    super(page);
    page.setDefaultTimeout(60_000);
    page.on("console", (message) => {
      if (message.type() === "error") this.consoleErrors.push(message.text());
    });
  }

  static async start(options: EditorOptions = {}): Promise<Editor> {
    const { files = {}, texts = {}, viewport = { width: 1440, height: 900 }, deviceScaleFactor } = options;
    const home = await mkdtemp(join(tmpdir(), "context-budget-editor-"));
    const folder = join(home, "my-agent");
    const server = new CodeServer(home);
    let browser: Browser | undefined;
    const stop = async (): Promise<void> => {
      await browser?.close();
      await server.stop();
      await rm(home, { recursive: true, force: true, maxRetries: 5 });
    };

    try {
      await mkdir(folder);
      for (const [name, source] of Object.entries(files))
        await cp(source, join(folder, name), { recursive: true });
      for (const [name, text] of Object.entries(texts)) await writeFile(join(folder, name), text);
      await cp(await installedExtensions(), join(home, "extensions"), { recursive: true });
      const origin = await server.start(options);
      browser = await launchBrowser();
      const page = await browser.newPage({ viewport, deviceScaleFactor });
      const editor = new Editor(page, folder, server, stop);
      Editor.running.add(editor);
      page.on("close", () => Editor.running.delete(editor));
      await page.goto(`${origin}/?folder=${encodeURIComponent(folder)}`);
      await page.waitForFunction(() => performance.getEntriesByName("code/didLoadExtensions").length > 0);
      return editor;
    } catch (error) {
      await stop();
      throw error;
    }
  }

  /** What the window shows and has logged, for a failure on a machine whose screen nobody sees. */
  async account(): Promise<string> {
    const shown = await this.page.locator("body").innerText({ timeout: 5000 }).catch(String);
    const logs = await this.server.logs();
    return [shown.replace(/\s*\n\s*/g, " | "), ...this.consoleErrors.slice(-10), ...logs].join("\n");
  }

  /** The path of a file in the workspace folder. */
  path(name: string): string {
    return join(this.folder, name);
  }

  /** Replaces the settings of the last call, the theme among them. */
  async configure(settings: Settings): Promise<void> {
    await this.server.writeSettings("Machine", settings);
  }

  async setTheme(theme: Theme): Promise<void> {
    await this.configure({ "workbench.colorTheme": THEMES[theme].name });
    await this.page.locator(`.monaco-workbench.${THEMES[theme].className}`).waitFor();
  }
}
