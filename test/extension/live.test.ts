// The host's side of the live view, with the real worker, on a synthetic log. Only the editor is a stand-in.
import { appendFile, mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { build } from "esbuild";
import { afterAll, afterEach, beforeAll, expect, test, vi } from "vitest";
import { EventEmitter, window, workspace } from "vscode";
import { LiveSession } from "../../src/extension/live/live-session";
import { alertMessage, fillStatus } from "../../src/extension/live/messages";
import { notifyOverBudget } from "../../src/extension/live/notifications";
import { Readings } from "../../src/extension/reading/readings";
import { parseLiveViewMessage } from "../../src/view/view-messages";

vi.mock("vscode", () => {
  const settings = { get: vi.fn(), inspect: vi.fn(), update: vi.fn() };
  return {
    EventEmitter: class {
      listeners = new Set();
      event = (listener) => (
        this.listeners.add(listener),
        { dispose: () => this.listeners.delete(listener) }
      );
      fire = (value) => this.listeners.forEach((listener) => listener(value));
      dispose = () => this.listeners.clear();
    },
    Disposable: { from: (...all) => ({ dispose: () => all.forEach((one) => one.dispose()) }) },
    Uri: { file: (fsPath) => ({ fsPath }) },
    ConfigurationTarget: { Global: "global", Workspace: "workspace" },
    window: { showWarningMessage: vi.fn() },
    workspace: { getConfiguration: () => settings },
  };
});
vi.setConfig({ testTimeout: 60_000 });

let folder, session, readings;
let runCount = 0;
beforeAll(async () => {
  folder = await mkdtemp(join(tmpdir(), "context-budget-live-"));
  await build({
    entryPoints: [join(__dirname, "../../src/extension/reading/worker.ts")],
    outfile: join(folder, "worker.cjs"),
    bundle: true,
    platform: "node",
    mainFields: ["module", "main"],
    define: { "import.meta.url": "__filename" },
  });
}, 60_000);
afterEach(() => {
  session?.dispose();
  vi.resetAllMocks();
});
afterAll(() => rm(folder, { recursive: true, force: true }));

/** A model call with a prompt of this size, and the result that it asked for. */
function step(turn, promptTokens, resultWords) {
  const call = { type: "tool_use", id: `call_${turn}`, name: "read", input: {} };
  const usage = { input_tokens: promptTokens, output_tokens: 20 };
  const reply = { id: `msg_${turn}`, role: "assistant", model: "claude-haiku-4-5", content: [call], usage };
  const content = [{ type: "tool_result", tool_use_id: call.id, content: "otter ".repeat(resultWords) }];
  return [
    { type: "assistant", uuid: `a${turn}`, parentUuid: turn > 1 ? `u${turn - 1}` : null, message: reply },
    { type: "user", uuid: `u${turn}`, parentUuid: `a${turn}`, message: { role: "user", content } },
  ]
    .map((record) => `${JSON.stringify({ sessionId: "synthetic", ...record })}\n`)
    .join("");
}

async function follow(text, modified = Date.now()) {
  const path = join(folder, `run-${++runCount}.jsonl`);
  await writeFile(path, text);
  const budgetsChanged = new EventEmitter();
  let layer = {};
  const budgetSource = { onDidChange: budgetsChanged.event, layersFor: async () => [layer] };
  const run = { path, agent: "Claude Code", title: "Otters", modified, subagents: [] };
  const runList = { listing: { runs: [run] }, find: () => run, onDidLook: new EventEmitter().event };
  readings = new Readings(join(folder, "worker.cjs"), { info: vi.fn(), error: console.error });
  session = new LiveSession(runList, { readings, budgetSource });
  const charts = { showRun: vi.fn() };
  notifyOverBudget(session, charts, console);
  return { path, charts, setBudgets: (changed) => ((layer = changed), budgetsChanged.fire()) };
}

const soon = (read) => expect.poll(read, { timeout: 20_000 });
const turnCount = () => session.state.reading.summary?.turns.length;
const statusText = () => fillStatus(session.state)?.text;

test("the status bar follows the file and the budgets, and outlives the file", async () => {
  const { path, setBudgets } = await follow(step(1, 20_000, 5));
  await soon(statusText).toBe("$(pulse) Context 20k (10%)");
  await appendFile(path, step(2, 50_000, 5));
  await soon(statusText).toBe("$(pulse) Context 50k (25%)");
  setBudgets({ context: "20%" });
  await soon(() => fillStatus(session.state)).toMatchObject({
    text: "$(warning) Context 50k (25%)",
    isPastBudget: true,
  });
  expect(window.showWarningMessage).not.toHaveBeenCalled();

  await rm(path);
  await soon(() => session.state.reading.status).toBe("waiting");
  expect(statusText()).toBeUndefined();
  await writeFile(path, step(1, 30_000, 5));
  await soon(statusText).toBe("$(pulse) Context 30k (15%)");
});

test("notifies once of a result that came while following, opens the chart at it, and once of the context", async () => {
  window.showWarningMessage.mockResolvedValue("Open Chart");
  const { path, charts } = await follow(step(1, 1000, 4000) + step(2, 6000, 5));
  await soon(turnCount).toBe(2);
  await appendFile(path, step(3, 6050, 5));
  await soon(turnCount).toBe(3);
  expect(window.showWarningMessage).not.toHaveBeenCalled();

  await appendFile(path, step(4, 6100, 4000));
  await soon(() => charts.showRun.mock.calls.length).toBe(1);
  const [{ threadId, blockId, turn }] = session.state.reading.summary.feed;
  expect(turn).toBe(4);
  expect(charts.showRun).toHaveBeenCalledWith(path, expect.objectContaining({ threadId, blockId }));
  await appendFile(path, step(5, 10_200, 4000));
  await soon(turnCount).toBe(5);
  expect(window.showWarningMessage).toHaveBeenCalledTimes(1);

  await appendFile(path, step(6, 190_000, 5) + step(7, 191_000, 5));
  await soon(turnCount).toBe(7);
  expect(window.showWarningMessage).toHaveBeenCalledTimes(2);
  expect(window.showWarningMessage.mock.lastCall[0]).toContain(
    "reached 190,000 tokens, past its context budget",
  );
});

test("a chart joins the live view's reading, which outlasts it", async () => {
  const { path } = await follow(step(1, 1000, 5));
  await soon(turnCount).toBe(1);
  const chart = readings.subscribe(path, vi.fn());
  expect(chart.reading.state.status).toBe("loaded");
  chart.dispose();
  await appendFile(path, step(2, 1050, 5));
  await soon(turnCount).toBe(2);
  session.dispose();
  await expect(chart.reading.call("evidence")).rejects.toThrow("no longer open");
});

test("keeps quiet while notifications are off, and its button turns them off", async () => {
  const settings = workspace.getConfiguration();
  settings.get.mockReturnValue(false);
  const { path } = await follow(step(1, 1000, 5));
  await soon(turnCount).toBe(1);
  await appendFile(path, step(2, 1050, 4000));
  await soon(turnCount).toBe(2);
  expect(window.showWarningMessage).not.toHaveBeenCalled();

  settings.get.mockReturnValue(true);
  window.showWarningMessage.mockResolvedValue("Turn Off Notifications");
  await appendFile(path, step(3, 6000, 4000));
  await soon(() => settings.update.mock.calls).toEqual([["contextBudget.live.notify", false, "global"]]);
});

test("reads an idle run only while the view is on show, and keeps it out of the status bar", async () => {
  const { path } = await follow(step(1, 1000, 5), 0);
  expect(session.hasFiguresFor(path)).toBe(false);
  session.setOnShow(true);
  await soon(turnCount).toBe(1);
  expect([session.path, statusText()]).toEqual([path, undefined]);
  session.setOnShow(false);
  expect(session.hasFiguresFor(path)).toBe(false);
});

test("a title or a tool's name cannot put a link or an icon in a notification", () => {
  const result = { tool: "[go](command:quit)", tokens: 2500, basis: "estimated", budget: 2000 };
  expect(alertMessage("$(bug)\nrun", { kind: "result", result })).toBe(
    'In "$ (bug) run", [go] (command:quit) returned ~2,500 tokens, over its budget of 2,000.',
  );
});

test.each([
  null,
  "ready",
  { type: "run" },
  { type: "openHandler" },
  { type: "openResult", threadId: "main", blockId: -1 },
])("refuses %j from the view", (message) => expect(parseLiveViewMessage(message)).toBeUndefined());
