// Does in the workbench what a user would.
import type { FrameLocator, Locator, Page } from "playwright-core";

const STEP_MS = 5000;
const BULBS = {
  preferred: ".codicon-lightbulb-autofix:visible, .codicon-gutter-lightbulb-auto-fix:visible",
  any: ".codicon[class*=light-bulb]:visible, .codicon[class*=lightbulb]:visible",
};
type Bulb = keyof typeof BULBS;

export class Workbench {
  /** The webview of the visible editor. */
  readonly view: FrameLocator;
  readonly tabs: Locator;
  readonly activeTab: Locator;
  readonly problems: Locator;
  readonly quickInput: Locator;
  readonly lenses: Locator;
  /** The rows of the open light-bulb menu. */
  readonly actions: Locator;

  constructor(readonly page: Page) {
    this.view = page
      .frameLocator('iframe.webview:not([src*="purpose=webviewView"]):visible')
      .frameLocator("#active-frame");
    this.tabs = page.locator(".tabs-container .tab");
    this.activeTab = page.locator(".editor-group-container.active .tab.active");
    this.problems = page.locator(".markers-panel .monaco-list-row:has(.marker-message)");
    this.quickInput = page.locator(".quick-input-box input");
    this.lenses = page.locator(".codelens-decoration a:visible");
    this.actions = page.locator(".action-widget .monaco-list-row.action");
  }

  /** `title` as the palette shows it: "Category: Title". */
  async runCommand(title: string): Promise<void> {
    await this.quickOpen(`>${title}`, title);
  }

  /** Opens a file in its default editor. */
  async openFile(path: string): Promise<void> {
    const name = path.slice(path.lastIndexOf("/") + 1);
    await this.quickOpen(path, name);
    await this.activeTab.filter({ hasText: name }).waitFor();
  }

  /** Opens a file's chart from the palette, and waits until it is drawn. */
  async openTranscript(path: string): Promise<Locator> {
    await this.openFile(path);
    await this.runCommand("Context Budget: Open Transcript");
    return this.drawnChart();
  }

  async drawnChart(): Promise<Locator> {
    const chart = this.view.locator('[data-testid="chart"][data-drawn="true"]');
    await chart.waitFor().catch(async (cause: unknown) => {
      const shown = await this.view
        .locator("body")
        .innerText({ timeout: STEP_MS })
        .catch(() => "no webview");
      const tabs = await this.tabs.allInnerTexts();
      throw new Error(`No chart was drawn. Tabs: ${tabs.join(", ")}. Shown: ${shown.slice(0, 300)}`, {
        cause,
      });
    });
    return chart;
  }

  /** Clicks an entry of the open quick pick. */
  async pick(label: string, timeout?: number): Promise<void> {
    const labels = this.page.locator(".quick-input-list .label-name");
    const text = this.page.getByText(label, { exact: true });
    await labels.filter({ has: text }).or(labels.and(text)).first().click({ timeout });
  }

  /** Picks an entry from the light bulb, which by default must be that of a preferred fix. */
  async applyQuickFix(title: string, bulb: Bulb = "preferred"): Promise<void> {
    await this.retry(async () => {
      await this.clickBulb(bulb);
      await this.chooseAction(title, STEP_MS);
    });
  }

  async clickBulb(bulb: Bulb = "preferred"): Promise<void> {
    // Actions that arrive while a menu or the palette has the focus light no bulb until the cursor moves.
    await this.page.keyboard.press("ArrowRight");
    await this.page.keyboard.press("ArrowLeft");
    await this.page.locator(BULBS[bulb]).first().click({ timeout: STEP_MS });
  }

  /** Clicks an entry of the open light-bulb menu, which ignores the mouse until it has moved. */
  async chooseAction(title: string, timeout?: number): Promise<void> {
    const row = this.page.locator(".action-widget").getByText(title).first();
    const box = await row.boundingBox({ timeout });
    if (box) await this.page.mouse.move(box.x + box.width / 2, box.y + box.height / 2, { steps: 3 });
    await row.click({ timeout });
  }

  async runExplorerMenuItem(fileName: string, item: string): Promise<void> {
    const explorer = this.page.locator(".explorer-folders-view");
    await this.retry(async () => {
      await explorer
        .getByRole("treeitem", { name: fileName, exact: true })
        .click({ button: "right", timeout: STEP_MS });
      // A menu ignores a click that comes right after it opens.
      await this.page.getByRole("menuitem", { name: item }).click({ delay: 300, timeout: STEP_MS });
    });
  }

  /** Reads the notification centre, because toasts go away on Escape or after a while. */
  async notifications(): Promise<string[]> {
    await this.runCommand("Notifications: Show Notifications");
    const centre = this.page.locator(".notifications-center.visible");
    await centre.waitFor();
    const messages = await centre.locator(".notification-list-item-message").allTextContents();
    await this.runCommand("Notifications: Hide Notifications");
    return messages;
  }

  async closeAllEditors(): Promise<void> {
    await this.runCommand("View: Close All Editors");
    await this.tabs.first().waitFor({ state: "detached" });
  }

  async screenshot(path: string): Promise<void> {
    await this.page.screenshot({ path });
  }

  private async quickOpen(text: string, label: string): Promise<void> {
    await this.retry(async () => {
      await this.page.keyboard.press("F1");
      await this.quickInput.fill(text, { timeout: STEP_MS });
      await this.pick(label, STEP_MS);
    });
  }

  /** A menu or a quick pick closes when something that is still loading takes the focus. */
  async retry(act: () => Promise<void>): Promise<void> {
    for (let attemptsLeft = 8; ; attemptsLeft--) {
      try {
        await act();
        return;
      } catch (error) {
        if (attemptsLeft === 0) throw error;
        await this.page.keyboard.press("Escape");
      }
    }
  }
}
