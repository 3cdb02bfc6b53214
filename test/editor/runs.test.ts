import { once } from "node:events";
import { appendFile, mkdir, readdir, readFile, rm, utimes, writeFile } from "node:fs/promises";
import { createServer, request } from "node:http";
import { dirname, join } from "node:path";
import { build } from "esbuild";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startStandIn } from "../../examples/research-agent/stand-in/server";
import { Editor } from "./harness/editor";
import { canRunCodeServer } from "./harness/programs";
import { PROJECT_ROOT } from "./harness/vsix";
import { CALLS, syntheticLog } from "./synthetic-log";

/** For what waits on a new process, or on a pause that grows when the machine is busy. */
const SLOWLY = { timeout: 90_000 };

/** Passes calls on to `upstream`, but holds those past the number allowed. */
async function startGate(upstream: string) {
  let allowed = 0;
  let received = 0;
  const held = new Map<number, () => void>();
  const release = () => {
    for (const [call, pass] of held) if (call <= allowed && held.delete(call)) pass();
  };
  const server = createServer((incoming, response) => {
    held.set(++received, () => {
      const { method, headers, url } = incoming;
      const onward = request(upstream + url, { method, headers }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
      );
      incoming.pipe(onward.on("error", () => response.destroy()));
    });
    release();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    heldCalls: () => [...held.keys()],
    allow(calls: number) {
      allowed = calls;
      release();
    },
    close: () => server.close().closeAllConnections(),
  };
}

async function openPanel(editor: Editor) {
  await editor.page.locator('.activitybar .action-label[aria-label^="Context Budget"]').click();
  const pane = editor.page.locator(".pane", { has: editor.page.locator('[aria-label="Runs Section"]') });
  await pane.waitFor();
  return pane;
}

describe.runIf(canRunCodeServer())("the side panel", () => {
  let editor: Editor;
  let pane, standIn, gate;
  const rows = () => pane.getByRole("treeitem");
  const rowLabels = () => rows().evaluateAll((all) => all.map((row) => row.getAttribute("aria-label")));
  const dots = () => pane.locator(".codicon-circle-filled").count();
  const live = () =>
    editor.page.frameLocator('iframe.webview[src*="purpose=webviewView"]').frameLocator("#active-frame");
  const liveTurns = async () => Number(await live().getByTestId("live").getAttribute("data-turns"));

  /** Saves the window in the folder that SCREENSHOTS names, if it is set. */
  async function screenshots(name: string) {
    if (!process.env.SCREENSHOTS) return;
    for (const theme of ["dark", "light"] as const) {
      await editor.setTheme(theme);
      await editor.page.waitForTimeout(500);
      await editor.screenshot(join(process.env.SCREENSHOTS, `${name}-${theme}.png`));
    }
  }

  beforeAll(async () => {
    standIn = await startStandIn();
    gate = await startGate(standIn.url);
    const env = { ANTHROPIC_API_KEY: "dummy", ANTHROPIC_BASE_URL: standIn.url, OPENAI_BASE_URL: standIn.url };
    editor = await Editor.start({
      settings: {
        "terminal.integrated.env.linux": env,
        "terminal.integrated.env.osx": env,
        // Draws the terminal as text that a test can read.
        "terminal.integrated.gpuAcceleration": "off",
        "search.exclude": { "old-runs": true },
      },
    });
    pane = await openPanel(editor);
  });

  afterAll(async () => {
    await editor?.stop();
    gate?.close();
    await standIn?.close();
  });

  test("with no runs, it says where it looked and offers the example", async () => {
    await pane.getByText("No runs yet.").waitFor();
    const shown = () => pane.innerText();
    await expect.poll(shown).toContain("Record a Run");
    await screenshots("empty");
    // Only the rows in sight exist.
    const tree = pane.getByRole("tree");
    for (const place of ["~/.claude/projects", "~/.codex"])
      await expect.poll(() => tree.press("ArrowDown").then(shown)).toContain(place);
    await tree.press("Home");
    await rows().filter({ hasText: "Open the Example" }).click();
    await editor.drawnChart();
    await editor.closeAllEditors();
  });

  test("a Claude Code log in a new folder is listed, grows, is pinned, goes quiet and is deleted", async () => {
    const title = "$(bug) [a](command:x)";
    const log = (calls) =>
      syntheticLog(calls)
        .replace("Summarise the tide records.", () => title)
        .replaceAll('"sessionId"', `"cwd":${JSON.stringify(editor.folder)},"sessionId"`);
    const project = editor.folder.replace(/[^a-z\d]/gi, "-");
    const path = join(dirname(editor.folder), ".claude/projects", project, "synthetic.jsonl");
    await mkdir(editor.path("old-runs"));
    await writeFile(editor.path("old-runs/excluded.jsonl"), syntheticLog());
    await mkdir(dirname(path), { recursive: true });
    // The prompt, then two calls with their results.
    const start = `${log(CALLS).split("\n").slice(0, 5).join("\n")}\n`;
    await writeFile(path, start);

    const label = (rest) => [`$ (bug) [a] (command:x), Claude Code, ${rest}`];
    // 3,000 to begin with, and each call adds 40 and its result.
    await expect.poll(rowLabels).toEqual(label("2 turns, peak 3,060 tokens, live"));
    expect(await dots()).toBe(1);
    await appendFile(path, log(CALLS).slice(start.length));
    await expect.poll(rowLabels, SLOWLY).toEqual(label("6 turns, peak 21,240 tokens, live"));
    await expect.poll(liveTurns).toBe(6);

    await rows().hover();
    await rows().getByRole("button", { name: "Pin Run in Live View" }).click();
    await expect.poll(rowLabels).toEqual(label("6 turns, peak 21,240 tokens, live, pinned"));
    await editor.runCommand("Context Budget: Unpin Run");
    const anHourAgo = new Date(Date.now() - 3_600_000);
    await utimes(path, anHourAgo, anHourAgo);
    await expect.poll(rowLabels).toEqual(label("6 turns, peak 21,240 tokens"));
    expect(await dots()).toBe(0);

    await rows().click();
    await editor.drawnChart();
    expect(await editor.activeTab.innerText()).toContain("synthetic.jsonl");
    await editor.closeAllEditors();
    await rm(path);
    await pane.getByText("No runs yet.").waitFor();
  });

  test("a recorded agent gains turns and an over-budget mark while it is still running", async () => {
    await build({
      entryPoints: [join(PROJECT_ROOT, "examples/research-agent/main.ts")],
      outfile: editor.path("agent.cjs"),
      bundle: true,
      platform: "node",
      logLevel: "error",
    });
    const line = `--upstream ${gate.url} TMPDIR="$HOME" node agent.cjs; echo "$? \${ELECTRON_RUN_AS_NODE:-unset}" > ended`;
    await editor.runCommand("Context Budget: Record a Run");
    await editor.page.locator(".quick-input-title", { hasText: "Record a Run" }).waitFor();
    await editor.quickInput.fill(line);
    await editor.quickInput.press("Enter");

    const recording = async () => (await rowLabels()).find((label) => label.includes(", Recording"));
    /** The call that is held is a turn already, whose size is still an estimate. */
    async function holdAt(turn: number) {
      gate.allow(turn - 1);
      await expect.poll(gate.heldCalls, SLOWLY).toEqual([turn]);
      await expect.poll(liveTurns).toBe(turn);
      await expect
        .poll(recording, SLOWLY)
        .toMatch(new RegExp(`, ${turn} turns?, peak ~[\\d,]+ tokens, live$`));
    }
    const marks = () => live().locator('[data-testid="feed-row"][data-over-budget]').count();

    await holdAt(1);
    expect(await marks()).toBe(0);
    await holdAt(9);
    await expect.poll(marks).toBeGreaterThan(0);
    expect(await dots()).toBe(1);
    await rows().click();
    await editor.drawnChart();
    await screenshots("recording");
    expect(gate.heldCalls()).toEqual([9]);
    expect(await readdir(editor.folder)).not.toContain("ended");

    gate.allow(Infinity);
    await expect.poll(() => readFile(editor.path("ended"), "utf8").catch(() => "")).toBe("0 unset\n");
    await expect.poll(liveTurns).toBe(standIn.reported.length);
    const peak = Math.max(...standIn.reported.map((usage) => usage.input_tokens)).toLocaleString("en-US");
    await expect.poll(recording, SLOWLY).toContain(`, ${standIn.reported.length} turns, peak ${peak} tokens`);

    await editor.runCommand("Context Budget: Record a Run");
    await expect.poll(() => editor.quickInput.inputValue()).toBe(line);
    await editor.page.keyboard.press("Escape");
  });

  test("a command that fails leaves no key in the terminal, nor in the agent's environment", async () => {
    const line = "MY_API_KEY=dummy-key-0123456789 true; env > seen; exit 3";
    await editor.runCommand("Context Budget: Record a Run");
    await editor.page.locator(".quick-input-title", { hasText: "Record a Run" }).waitFor();
    await editor.quickInput.fill(line);
    await editor.quickInput.press("Enter");

    const terminal = async () =>
      (await editor.page.locator(".xterm-rows:visible").innerText()).replace(/\s/g, "");
    await expect.poll(terminal, SLOWLY).toContain("exitcode:3");
    await screenshots("failed-command");
    // The terminal of the recording before it is used again.
    expect(
      await editor.page.locator(".terminal-tabs-entry", { hasText: "Record a Run" }).count(),
    ).toBeLessThan(2);
    for (const text of [await terminal(), await readFile(editor.path("seen"), "utf8")]) {
      expect(text).not.toContain("dummy-key-0123456789");
      expect(text).not.toContain(Buffer.from(line).toString("base64url"));
    }
  });
});

test.runIf(canRunCodeServer())("Restricted Mode lists runs, but refuses to record", async () => {
  const editor = await Editor.start({ trusted: false, texts: { "run.jsonl": syntheticLog() } });
  try {
    const pane = await openPanel(editor);
    await pane.getByRole("treeitem", { name: "6 turns" }).waitFor();
    await editor.runCommand("Context Budget: Record a Run");
    await expect
      .poll(() => editor.notifications())
      .toContain("Record a Run starts a command, so it needs a trusted workspace.");
  } finally {
    await editor.stop();
  }
});

test.runIf(canRunCodeServer())("the status bar warns past the budget, and leads to the panel", async () => {
  // The whole log peaks at 21,240 tokens, and its first two turns at 3,060.
  const start = `${syntheticLog().split("\n").slice(0, 5).join("\n")}\n`;
  const editor = await Editor.start({
    settings: { "contextBudget.context": 20_000, "contextBudget.live.notify": false },
    texts: { "run.jsonl": start },
  });
  try {
    const item = editor.page.locator('.statusbar-item[id$="contextBudget.fill"]');
    await expect.poll(() => item.innerText(), SLOWLY).toContain("3.06k");
    expect(await item.getAttribute("class")).not.toContain("warning-kind");
    await appendFile(editor.path("run.jsonl"), syntheticLog().slice(start.length));
    await expect.poll(() => item.innerText(), SLOWLY).toContain("21.2k");
    expect(await item.getAttribute("class")).toContain("warning-kind");
    await item.click();
    await editor.page.locator('[aria-label="Live Section"]').waitFor();
    expect((await editor.notifications()).join()).not.toContain("budget");
  } finally {
    await editor.stop();
  }
});
