import { hash } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { followTranscript } from "../../src/reading/follow";
import { listRuns } from "../../src/runs/list";
import { cline, copilot, gemini, piLog } from "../support/agent-logs";
import { jsonl, prose, scratchFolder } from "../support/transcripts";

const json = (value) => JSON.stringify(value, null, 2);
const HUGE = prose(400_000);
const asked = (prompt, reply = "Done") => copilot.request(prompt, [copilot.round("r", reply)]);
const chat = (prompt, reply) => json(copilot.chat([asked(prompt, reply)]));
const session = (prompt, more) =>
  jsonl([gemini.header(more), gemini.user("u", prompt), gemini.reply("g", 900)]);
const store = (path, workspace, prompt) => ({
  [`${path}/workspace.json`]: json(workspace),
  [`${path}/chatSessions/a.json`]: chat(prompt),
});

const outline = (runs) =>
  runs.map(({ title, subagents }) => (subagents.length ? `${title} > ${outline(subagents)}` : title)).sort();
const titles = async (home, query = {}) =>
  outline((await listRuns({ folders: ["/my app"], env: {}, platform: "linux", home, ...query })).runs);

test.each([
  ["linux", ".config/Code/User", "/my app", "file:///my%20app"],
  ["linux", ".config/Code - Insiders/User", "/my app", "file:///my%20app/web"],
  ["linux", ".var/app/com.vscodium.codium/config/VSCodium/User", "/my app", "file:///my%20app"],
  ["linux", ".vscode-server/data/User", "/my app", "vscode-remote://ssh-remote%2Bhost/my%20app"],
  ["linux", ".local/share/code-server/User", "/my app", "vscode-remote://localhost:8080/my%20app"],
  ["darwin", "Library/Application Support/Cursor/User", "/my app", "file:///my%20app"],
  ["win32", "AppData/Roaming/Code/User", "C:\\My App", "file:///c%3A/My%20App"],
  ["win32", "AppData/Roaming/Code/User", "\\\\host\\share\\app", "file://host/share/app"],
])("on %s, chats in %s are found for %s", async (platform, user, folder, uri) => {
  const home = scratchFolder({
    ...store(`${user}/workspaceStorage/1`, { folder: uri }, "Ours"),
    ...store(`${user}/workspaceStorage/2`, { folder: "file:///my%20app-two" }, "Theirs"),
  });
  expect(await titles(home, { platform, folders: [folder] })).toEqual(["Ours"]);
});

test("a workspace of several folders, and the window's own storage, have chats; another machine has none", async () => {
  const roots = scratchFolder({ "a.code-workspace": '{ // Synthetic\n"folders": [{"path": "app"},]}' });
  const app = join(roots, "app");
  const home = scratchFolder({
    ...store(
      "xdg/Code/User/workspaceStorage/1",
      { workspace: pathToFileURL(join(roots, "a.code-workspace")) },
      "Roots",
    ),
    ...store("xdg/Code/User/workspaceStorage/2", { folder: `vscode-remote://wsl${app}` }, "Remote"),
    "data/User/workspaceStorage/3/chatSessions/a.json": chat("Own"),
    ...store("data/User/workspaceStorage/4", { folder: pathToFileURL(app) }, "Earlier"),
  });
  const editor = {
    global: join(home, "data/User/profiles/p/globalStorage/extension"),
    workspace: join(home, "data/User/workspaceStorage/3/extension"),
  };
  const env = { XDG_CONFIG_HOME: join(home, "xdg") };
  expect(await titles(home, { folders: [app], env, editor })).toEqual(["Earlier", "Own", "Roots"]);
});

test("a chat has its title however large it is, and an empty or replaced one is not listed", async () => {
  const chats = ".config/Code/User/workspaceStorage/1/chatSessions";
  const empty = { kind: 0, v: copilot.chat([]) };
  const push = (prompt) => ({ kind: 2, k: ["requests"], v: [asked(prompt, HUGE)] });
  const home = scratchFolder({
    ...store(`${chats}/..`, { folder: "file:///my%20app" }, "Replaced"),
    [`${chats}/a.jsonl`]: jsonl([empty, push("Pushed")]),
    [`${chats}/b.json`]: `\ufeff${chat("Large", HUGE)}`,
    [`${chats}/c.jsonl`]: jsonl([empty]),
    [`${chats}/d.jsonl`]: jsonl([{ kind: 0, v: { repoData: HUGE, ...copilot.chat([asked("Late")]) } }]),
    [`${chats}/e.jsonl`]: jsonl([{ kind: 0, v: { customTitle: "Named", ...copilot.chat([asked("Go")]) } }]),
  });
  expect(await titles(home)).toEqual(["Large", "Late", "Named", "Pushed"]);
});

test("Gemini CLI's projects are told by marker, registry or hash, and subagents nest", async () => {
  const hashed = `.gemini/tmp/${hash("sha256", "/my app")}/chats`;
  const messages = [gemini.user("u", "Hashed"), gemini.reply("g", 900, { content: HUGE })];
  const home = scratchFolder({
    ".gemini/projects.json": json({ projects: { "/my app/web": "web", "/other": "other" } }),
    ".gemini/tmp/my-app/.project_root": "/my app",
    ".gemini/tmp/my-app/chats/session-1.jsonl": session("Marked", { sessionId: "one" }),
    ".gemini/tmp/my-app/chats/one/two.jsonl": session("Child", { sessionId: "two", kind: "subagent" }),
    ".gemini/tmp/web/chats/session-2.jsonl": session("Registered"),
    ".gemini/tmp/other/chats/session-3.jsonl": session("Other"),
    ".cache/.gemini/tmp/my-app/.project_root": "/my app",
    ".cache/.gemini/tmp/my-app/chats/session-5.jsonl": session("Sandboxed"),
    [`${hashed}/session-1.json`]: session("Copied"),
    [`${hashed}/session-4.json`]: json(gemini.header({ messages })),
  });
  const expected = ["Hashed", "Marked > Child", "Registered", "Sandboxed"];
  expect(await titles(home)).toEqual(expected);
  expect(await titles(scratchFolder(), { env: { GEMINI_CLI_HOME: home } })).toEqual(expected);
});

test("Cline's folder comes from its index, or else from anywhere in the log", async () => {
  const storage = ".config/Code/User/globalStorage/saoudrizwan.claude-dev";
  const task = (id) => `${storage}/tasks/${id}/api_conversation_history.json`;
  const sessions = ".cline/data/sessions";
  const home = scratchFolder({
    [`${storage}/state/taskHistory.json`]: json([{ id: "1", cwdOnTaskInitialization: "/my app" }]),
    [task(1)]: json(cline.task("Indexed", "/elsewhere")),
    [task(2)]: json(cline.task("Unindexed", "/my app", HUGE)),
    [task(3)]: json(cline.task("Other", "/other")),
    [`${sessions}/a/a.json`]: json({ cwd: "/my app" }),
    [`${sessions}/a/a.messages.json`]: json(cline.session("a", "Lead", "/my app", HUGE)),
    [`${sessions}/a/0.messages.json`]: json(cline.session("a", "Child", "/my app")),
    [`${sessions}/b/b.messages.json`]: json(cline.session("b", "At the end", "/my app", HUGE)),
    [`${sessions}/c/c.messages.json`]: json(cline.session("c", "Other", "/other")),
  });
  expect(await titles(home)).toEqual(["At the end", "Indexed", "Lead > Child", "Unindexed"]);
  const env = { CLINE_DIR: join(home, ".cline") };
  expect(await titles(scratchFolder(), { env })).toEqual(["At the end", "Lead > Child"]);
});

test("pi's logs are confirmed by their folder", async () => {
  const home = scratchFolder({
    ".pi/agent/sessions/--my app--/a.jsonl": jsonl(piLog("Ours", "/my app")),
    ".pi/agent/sessions/--my app-two--/a.jsonl": jsonl(piLog("Sibling", "/my app-two")),
    "pi/sessions/--C--app--/a.jsonl": jsonl(piLog("Windows", "C:\\app")),
  });
  expect(await titles(home)).toEqual(["Ours"]);
  expect(await titles(home, { folders: ["c:\\app"], env: { PI_CODING_AGENT_DIR: "~/pi" } })).toEqual([
    "Windows",
  ]);
});

test("a run stays listed while its file is being rewritten", async () => {
  const path = ".config/Code/User/workspaceStorage/1";
  const home = scratchFolder(store(path, { folder: "file:///my%20app" }, "Before"));
  const seen = [];
  for (const content of [chat("Before"), "", chat("After")]) {
    writeFileSync(join(home, path, "chatSessions/a.json"), content);
    seen.push(...(await titles(home)));
  }
  expect(seen).toEqual(["Before", "Before", "After"]);
});

const replies = (count) => Array.from({ length: count }, (_, n) => gemini.reply(`g${n}`, 900 + 10 * n));
const requests = (count) => Array(count).fill(asked("Go", prose(2000)));

test.each([
  ["a Gemini CLI document", (count) => json(gemini.header({ messages: replies(count) }))],
  ["a Copilot Chat document", (count) => json(copilot.chat(requests(count)))],
  ["a compacted Copilot Chat log", (count) => jsonl([{ kind: 0, v: copilot.chat(requests(count)) }])],
])("%s is followed through rewrites, also when seen half written", async (_name, contentOf) => {
  const path = join(scratchFolder({ run: contentOf(1) }), "run");
  const turns = [];
  const follower = followTranscript(path, {
    onUpdate: ({ transcript }) => turns.push(transcript.threads[0].turns.length),
    onError: () => undefined,
  });
  onTestFinished(() => follower.stop());
  await follower.check();
  for (const content of [contentOf(2), "", contentOf(4).slice(0, -50), contentOf(4), contentOf(3)]) {
    writeFileSync(path, content);
    await follower.check();
  }
  expect(turns).toEqual([1, 2, 4, 3]);
});
