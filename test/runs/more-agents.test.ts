// All logs and databases here are synthetic.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { listRuns } from "../../src/runs/list";
import { copilotCli, cursorLine, opencode2, qwen } from "../support/event-logs";
import { hasPython } from "../support/python";
import { writeDatabase } from "../support/sqlite";
import { jsonl, openFile, scratchFolder, text } from "../support/transcripts";

const outline = (runs) =>
  runs.map(({ agent, title, subagents }) => [`${agent}: ${title}`, ...outline(subagents)].join(" > "));
const list = async (home, env = {}) =>
  (await listRuns({ folders: ["/my_app"], env, platform: "linux", home })).runs;

test("the folder's runs of Copilot, Qwen Code and Cursor are listed, with their subagents", async () => {
  const copilotLog = (cwd, prompt) => jsonl([copilotCli.start(cwd), copilotCli.user(prompt)]);
  const qwenLog = (cwd, prompt, more) => jsonl(qwen.log([qwen.user(prompt)], { cwd, ...more }));
  const cursorLog = (prompt) => jsonl([cursorLine("user", `<user_query>\n${prompt}\n</user_query>`)]);
  const home = scratchFolder({
    "moved/session-state/a/events.jsonl": copilotLog("/my_app/web", "Ours"),
    "moved/session-state/b/events.jsonl": copilotLog("/my_app2", "Theirs"),
    "moved/session-state/c/events.jsonl": jsonl([copilotCli.start("/my_app")]),
    ".qwen/projects/-my-app/chats/synthetic.jsonl": qwenLog("/my_app", "Ours"),
    ".qwen/projects/-my-app/chats/other.jsonl": qwenLog("/my/app", "Theirs"),
    ".qwen/projects/-my-app/subagents/synthetic/agent-a.jsonl": qwenLog("/my_app", "Look", {
      isSidechain: true,
    }),
    ".cursor/projects/my-app/agent-transcripts/a/a.jsonl": cursorLog("Ours"),
    ".cursor/projects/my-app/agent-transcripts/a/subagents/b.jsonl": cursorLog("Look"),
    ".cursor/projects/my-app-two/agent-transcripts/c/c.jsonl": cursorLog("Theirs"),
  });
  expect(outline(await list(home, { COPILOT_HOME: join(home, "moved") })).sort()).toEqual([
    "Copilot: Ours",
    "Cursor: Ours > Cursor: Look",
    "Qwen Code: Ours > Qwen Code: Look",
  ]);
});

const T0 = 1767225600000;
const SCHEMA = [
  "PRAGMA journal_mode = WAL",
  ...["session", "session_v2"].map(
    (table) => `CREATE TABLE ${table} (id text PRIMARY KEY, title, directory, parent_id, time_updated)`,
  ),
  ...["message", "part", "session_message"].flatMap((table) => [
    `CREATE TABLE ${table} (id text PRIMARY KEY, session_id, time_updated, data, message_id, type, seq)`,
    `CREATE INDEX ${table}_session ON ${table} (session_id)`,
  ]),
];
const session = (table, id, second, directory = "/my_app", parent = null) => [
  `INSERT INTO ${table} VALUES (?, ?, ?, ?, ?)`,
  ...[id, id, directory, parent, T0 + 1000 * second],
];
const row = (table, id, sessionId, { type, ...data }, { message = null, seq = null, time = T0 } = {}) => [
  `INSERT INTO ${table} VALUES (?, ?, ?, ?, ?, ?, ?)`,
  ...[id, sessionId, time, JSON.stringify(message ? { type, ...data } : data), message, type ?? null, seq],
];
const reply = (sessionId, seq, input, time = T0) =>
  row("session_message", `${sessionId}${seq}`, sessionId, opencode2.reply([text("A")], input), { seq, time });

test.runIf(hasPython)(
  "opencode's sessions are listed from its database, and their copies follow it",
  async () => {
    const home = scratchFolder({ ".local/share/opencode/opencode-beta.db": "damaged" });
    vi.stubEnv("XDG_CACHE_HOME", join(home, "cache"));
    onTestFinished(() => void vi.unstubAllEnvs());
    const path = join(home, ".local/share/opencode/opencode.db");
    writeDatabase(path, [
      ...SCHEMA,
      session("session", "ses_old", 1),
      row("message", "m", "ses_old", { role: "assistant", tokens: { input: 700 } }),
      row("part", "p2", "ses_old", text("Second"), { message: "m" }),
      row("part", "p1", "ses_old", text("First"), { message: "m" }),
      ...[session("session", "ses_new", 0), session("session_v2", "ses_new", 2), reply("ses_new", 1, 1000)],
      ...[session("session_v2", "ses_child", 3, "/my_app", "ses_new"), reply("ses_child", 1, 300)],
      ...[session("session_v2", "ses_theirs", 4, "/other"), reply("ses_theirs", 1, 1)],
      ...[
        session("session_v2", "../ses_out", 5),
        reply("../ses_out", 1, 1),
        session("session_v2", "ses_empty", 6),
      ],
    ]);
    const runs = await list(home);
    expect(outline(runs)).toEqual(["OpenCode: ses_new > OpenCode: ses_child", "OpenCode: ses_old"]);
    expect(runs[1].modified).toBe(T0 + 1000);
    expect(await openFile(runs[1].path)).toMatchObject({
      turns: [{ total: 700 }],
      blocks: [{ preview: "First" }, { preview: "Second" }],
    });

    writeDatabase(path, [reply("ses_new", 2, 1100, T0 + 9000), "DELETE FROM session"]);
    expect(await list(home)).toHaveLength(1);
    expect((await openFile(runs[0].path)).turns.map(({ total }) => total)).toEqual([1000, 1100]);
    expect(existsSync(runs[1].path)).toBe(false);
  },
);
