// npm run bench: the built worker and the built view, on synthetic Claude Code logs. This script passes their
// messages on in the editor's place, so that the CPU time of each can be told on a busy machine.
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import type { Browser } from "playwright-core";
import { DEFAULT_BUDGETS } from "../../src/analysis/budgets";
import { WorkerClient } from "../../src/extension/worker/client";
import { editorPage } from "../../src/view/page";
import { launchBrowser } from "../editor/harness/browser";
import { writeClaudeLog } from "./claude-log";
import { cpuMs, median, report } from "./figures";

const APPENDS = 15;
const DIST = join(__dirname, "../../dist");

/** Runs in the page. Resolves at the end of the frame that shows this many turns. */
function deliver({ base64, budgets, turns }) {
  const packed = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  window.postMessage({ type: "changes", name: "run.jsonl", packed, budgets }, "*");
  return new Promise((done) => {
    const observer = new MutationObserver(() => {
      if (!document.querySelector(`[data-testid="chart"][data-turns="${turns}"]`)) return;
      observer.disconnect();
      requestAnimationFrame(() => window.setTimeout(done));
    });
    observer.observe(document.body, { subtree: true, attributeFilter: ["data-turns"] });
  });
}

async function measure(browser: Browser, folder: string, megabytes: number) {
  const path = join(folder, `${megabytes}.jsonl`);
  const log = writeClaudeLog(path, { megabytes });
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  await page.addInitScript("acquireVsCodeApi = () => ({ postMessage() {}, getState() {}, setState() {} })");
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const viewCpuMs = async () =>
    1000 *
    (await session.send("Performance.getMetrics")).metrics.find(({ name }) => name === "TaskDuration").value;
  await page.goto(pathToFileURL(join(folder, "page.html")).href);

  let worker, onUpdate;
  async function untilDrawn(act: () => void) {
    const viewBefore = await viewCpuMs();
    const [started, workerBefore] = [performance.now(), cpuMs()];
    await new Promise((resolve) => ((onUpdate = resolve), act()));
    const packed = await worker.call("changesFor", 1);
    const workerCpu = cpuMs() - workerBefore;
    const base64 = Buffer.from(packed).toString("base64");
    await page.evaluate(deliver, { base64, budgets: DEFAULT_BUDGETS, turns: log.turns });
    const wall = performance.now() - started;
    return { wall, workerCpu, viewCpu: (await viewCpuMs()) - viewBefore, bytes: packed.length };
  }
  function print(what: string, target: number, samples: Array<Awaited<ReturnType<typeof untilDrawn>>>) {
    const middle = (key: string) => Math.round(median(samples.map((sample) => sample[key])));
    report(`${what}, ${megabytes} MB`, middle("wall"), target, {
      cpu: middle("workerCpu") + middle("viewCpu"),
    });
    console.log(
      `  CPU: worker ${middle("workerCpu")} ms, view ${middle("viewCpu")} ms. Sent: ${middle("bytes")} bytes`,
    );
  }

  const first = await untilDrawn(() => {
    worker = new WorkerClient(join(DIST, "node/worker.mjs"), { onUpdate: () => onUpdate() });
    void worker.call("follow", path);
  });
  if (megabytes === 10) print("From a new worker to the first chart", 700, [first]);
  const appends = [];
  for (let append = 0; append < APPENDS; append++) {
    await setTimeout(500);
    const turn = log.nextTurn();
    appends.push(await untilDrawn(() => appendFileSync(path, turn)));
  }
  print("From an append to the drawn chart", 100, appends);
  worker.stop();
  await page.close();
}

async function main() {
  const folder = mkdtempSync(join(tmpdir(), "context-budget-bench-"));
  const [scriptUri, styleUri] = ["js", "css"].map(
    (type) => pathToFileURL(join(DIST, `webview.${type}`)).href,
  );
  writeFileSync(join(folder, "page.html"), editorPage({ scriptUri, styleUri, cspSource: "file:" }));
  const browser = await launchBrowser();
  try {
    for (const megabytes of [1, 10, 100]) await measure(browser, folder, megabytes);
  } finally {
    await browser.close();
    rmSync(folder, { recursive: true });
  }
}

void main();
