// npm run bench: how fast the view answers, on a synthetic Claude Code log of 5,000 turns and 10,000 results.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Locator } from "playwright-core";
import { DEFAULT_BUDGETS } from "../../src/analysis/budgets";
import { loadTranscript } from "../../src/reading/transcript";
import { standalonePage } from "../../src/view/standalone";
import { launchBrowser } from "../editor/harness/browser";
import { writeClaudeLog } from "./claude-log";
import { median, report } from "./figures";

const MOVES = 30;
const TARGET_MS = 50;
const PARTS = {
  paging: "Page large results",
  clearing: "Clear old tool results",
  trimming: "Keep only the last messages",
  summaries: "Summarise older history",
};

async function longRunPage() {
  const folder = mkdtempSync(join(tmpdir(), "context-budget-bench-"));
  const path = join(folder, "long.jsonl");
  writeClaudeLog(path, { turns: 5000, results: 2 });
  const { transcript } = await loadTranscript(path);
  rmSync(folder, { recursive: true });
  const [script, style] = ["js", "css"].map((type) =>
    readFileSync(join(__dirname, `../../dist/webview.${type}`), "utf8"),
  );
  const data = { document: { name: "long.jsonl", transcript }, budgets: DEFAULT_BUDGETS, payloads: {} };
  return standalonePage({ data, script, style });
}

/** Presses keys in turn, or without any moves a slider. Gives the time from each to the end of its frame. */
async function operate(control: HTMLInputElement, { keys, moves }: { keys: string[]; moves: number }) {
  const times: number[] = [];
  for (let move = 0; move < moves; move++) {
    const start = performance.now();
    if (keys.length > 0) {
      control.dispatchEvent(new KeyboardEvent("keydown", { key: keys[move % keys.length], bubbles: true }));
    } else {
      control.valueAsNumber = 12 + move;
      control.dispatchEvent(new Event("input", { bubbles: true }));
    }
    await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    times.push(performance.now() - start);
  }
  return times;
}

async function main() {
  const html = await longRunPage();
  const browser = await launchBrowser();
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.setContent(html);
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const cpuMs = async () =>
    1000 *
    (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value;
  async function timed(act: () => Promise<unknown>) {
    const before = await cpuMs();
    await act();
    return (await cpuMs()) - before;
  }
  async function measure(what: string, control: Locator, ...keys: string[]) {
    let frames: number[];
    const cpu = await timed(async () => (frames = await control.evaluate(operate, { keys, moves: MOVES })));
    report(what, median(frames), TARGET_MS, { cpu: cpu / MOVES });
  }

  const chart = page.locator('[data-testid="chart"][data-drawn]');
  await measure("Select a turn", chart, "ArrowLeft");
  await measure("Select a result", chart, "n");
  await measure("Zoom", chart, "+", "+", "+", "-", "-", "-");

  await page.getByTestId("toggle-what-if").click();
  const settled = () => page.locator('[data-testid="outcome"][aria-busy="false"]').waitFor();
  const names = Object.keys(PARTS);
  for (const mix of [...names.map((name) => [name]), ["paging", "clearing"], names]) {
    for (const name of names)
      await page.getByRole("checkbox", { name: PARTS[name] }).setChecked(mix.includes(name));
    await settled();
    await measure(`Move a slider: ${mix.join(", ")}`, page.getByRole("slider").first());
    if (mix.includes("paging"))
      console.log(`  Once it rests, all pages: ${Math.round(await timed(settled))} ms of CPU`);
  }

  const cpu = await timed(async () => {
    await page.getByTestId("recommend").click();
    await page.getByTestId("recommendation").getByText(/\.$/).waitFor();
  });
  console.log(`Recommend: ${Math.round(cpu)} ms of CPU`);
  await browser.close();
}

void main();
