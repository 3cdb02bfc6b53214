import { mkdirSync, readFileSync, rmSync, symlinkSync, utimesSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { listRuns, runFigures } from "../../src/runs/list";
import { count, meta, says, user } from "../support/codex";
import { jsonl, png, prose, scratchFolder, Session, text } from "../support/transcripts";

const claude = (cwd, prompt, more = {}) =>
  jsonl(new Session({ cwd, ...more }).user(prompt).reply([text("Done")], { input: 1000 }).records);
const codex = (payload, prompt) =>
  jsonl([
    meta(payload),
    user("<environment_context></environment_context>"),
    user(prompt),
    says("Done"),
    count(1000, 1010),
  ]);
const chat = (prompt) => [
  { role: "user", content: prompt },
  { role: "assistant", content: "Done" },
];

/** A scratch folder whose files were written a minute apart, in the order given. */
function written(files) {
  const folder = scratchFolder(files);
  Object.keys(files).forEach((name, order) => utimesSync(join(folder, name), 60 * order, 60 * order));
  return folder;
}

const outline = (runs) =>
  runs.map(({ title, subagents }) => (subagents.length ? [title, outline(subagents)] : title));
const titles = async (query) =>
  outline((await listRuns({ env: {}, home: query.home ?? scratchFolder(), ...query })).runs);

test("a workspace's transcripts are told by their content, newest first", async () => {
  const folder = written({
    "a.json": JSON.stringify(chat("List"), null, 2),
    "logs/b.jsonl": claude("/elsewhere", "Log"),
    "long.json": JSON.stringify({ messages: [...chat("Long"), ...chat(prose(200_000))] }),
    "utf16.json": Buffer.from(`\ufeff${JSON.stringify(chat("Wide"))}`, "utf16le"),
    "package.json": '{"name":"synthetic"}',
    "settings.json": '{"input":"src/index.ts"}',
    "deep.json": "[".repeat(300_000),
    "empty.jsonl": "",
    "node_modules/c.json": JSON.stringify(chat("Dependency")),
    "private/d.json": JSON.stringify(chat("Excluded")),
  });
  expect(await titles({ folders: [folder], excludes: ["private"] })).toEqual(["Wide", "Long", "Log", "List"]);
  expect(await titles({ folders: [folder], glob: "logs/*" })).toEqual(["Log"]);
});

test("the example's transcript is found", async () => {
  const folders = [join(import.meta.dirname, "../../examples")];
  const { runs } = await listRuns({ folders, env: {}, home: scratchFolder() });
  expect(runs.map(({ path }) => basename(path))).toContain("transcript.json");
});

test("recordings are listed whatever the glob and the excludes", async () => {
  const header = { format: "context-budget-recording", version: 1, command: "node agent.js" };
  const folder = written({ ".context-budget/runs/a.jsonl": jsonl([header]) });
  const { runs } = await listRuns({ folders: [folder], glob: "", excludes: ["**"], env: {}, home: folder });
  expect(runs).toMatchObject([{ agent: "Recording", title: "node agent.js" }]);
});

test("Claude Code's logs are confirmed by their folder, and subagents nest", async () => {
  const side = (sessionId) => ({ sessionId, isSidechain: true, agentId: "x" });
  const home = written({
    ".claude/projects/-synthetic-my-app/one.jsonl": claude("/synthetic/my_app", "One", { sessionId: "one" }),
    ".claude/projects/-synthetic-my-app/a-resumed.jsonl": claude("/synthetic/my_app", "Resumed", {
      sessionId: "one",
    }),
    ".claude/projects/-synthetic-my-app/other.jsonl": claude("/synthetic/my/app", "Same name"),
    ".claude/projects/-synthetic-my-app-two/a.jsonl": claude("/synthetic/my_app_two", "Sibling"),
    ".claude/projects/-synthetic-my-app-web/a.jsonl": claude("/synthetic/my_app/web", "Subfolder"),
    ".claude/projects/-synthetic-my-app/agent-x.jsonl": claude("/synthetic/my_app", "Beside", side("one")),
    ".claude/projects/-synthetic-my-app/one/subagents/agent-y.jsonl": claude(
      "/synthetic/my_app",
      "Below",
      side("one"),
    ),
  });
  expect(await titles({ folders: ["/synthetic/my_app"], home })).toEqual([
    ["One", ["Below", "Beside"]],
    "Subfolder",
    "Resumed",
  ]);
});

test("Windows paths, long names, several folders and the agents' own variables are honoured", async () => {
  const long = `/synthetic/${"a".repeat(220)}`;
  const cut = `-synthetic-${"a".repeat(189)}`;
  const config = written({
    "claude/projects/C--Synthetic-app/a.jsonl": claude("C:\\Synthetic\\app", "Windows"),
    [`claude/projects/${cut}-1x2y/a.jsonl`]: claude(long, "Long"),
    [`claude/projects/${cut}-3z4w/a.jsonl`]: claude(`${long}b`, "Longer"),
    "codex/sessions/2026/01/01/rollout-a.jsonl": codex({ cwd: "\\\\?\\C:\\synthetic\\app" }, "Codex"),
  });
  const env = { CLAUDE_CONFIG_DIR: join(config, "claude"), CODEX_HOME: join(config, "codex") };
  expect(await titles({ folders: ["c:\\Synthetic\\app", long], env })).toEqual(["Codex", "Long", "Windows"]);
});

test("a folder opened through a link has the logs of its real path", async () => {
  const real = scratchFolder();
  const home = written({ ".codex/sessions/rollout-a.jsonl": codex({ cwd: real }, "Real") });
  symlinkSync(real, join(home, "link"), "junction");
  expect(await titles({ folders: [join(home, "link")], home })).toEqual(["Real"]);
});

test("Codex's logs are listed, archived and compressed ones too, and subagents nest", async () => {
  const spawn = { subagent: { thread_spawn: { parent_thread_id: "p" } } };
  const home = written({
    ".codex/sessions/2026/01/01/rollout-p.jsonl": codex(
      { id: "p" },
      "# Context\n## My request for Codex:\nParent",
    ),
    ".codex/archived_sessions/rollout-z.jsonl.zst": readFileSync(
      join(import.meta.dirname, "fixtures/synthetic-codex.jsonl.zst"),
    ),
    ".codex/sessions/2026/01/02/rollout-o.jsonl": codex({ id: "o", cwd: "/synthetic-two" }, "Other folder"),
    ".codex/sessions/2026/01/02/rollout-c.jsonl": codex(
      { id: "c", source: spawn, agent_role: "explorer" },
      "Parent",
    ),
    ".codex/sessions/2026/01/02/rollout-g.jsonl": codex({ id: "g", parent_thread_id: "c" }, "Grandchild"),
    ".codex/sessions/2026/01/02/rollout-s.jsonl": codex({ id: "s", parent_thread_id: "s" }, "Its own parent"),
  });
  expect(await titles({ folders: ["/synthetic"], home })).toEqual([
    "Its own parent",
    ["Parent", [["explorer", ["Grandchild"]]]],
    "A synthetic prompt",
  ]);
});

test("a log whose first prompt is longer than the start that is read is still listed", async () => {
  const prompt = [text("Pictures"), png(10, 10), png(10, 10)];
  const home = written({ ".claude/projects/-synthetic/a.jsonl": claude("/synthetic", prompt) });
  expect(await titles({ folders: ["/synthetic"], home })).toEqual(["Pictures"]);
});

test("a later call sees files appear, grow and go, and does not read an unchanged one again", async () => {
  const query = { folders: ["/synthetic"], home: scratchFolder() };
  const path = join(query.home, ".claude/projects/-synthetic/a.jsonl");
  const save = (content) => {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, content);
    utimesSync(path, 60, 60);
    return titles(query);
  };
  expect(await titles(query)).toEqual([]);
  expect(await save(claude("/synthetic", "One").slice(0, 40))).toEqual([]);
  expect(await save(claude("/synthetic", "One"))).toEqual(["One"]);
  expect(await save(claude("/synthetic", "Two"))).toEqual(["One"]);
  rmSync(path);
  expect(await titles(query)).toEqual([]);
});

test("the figures of a run say when its peak is an estimate", async () => {
  const folder = written({ a: claude("/synthetic", "One"), b: JSON.stringify(chat("Two")) });
  expect(await runFigures(join(folder, "a"))).toEqual({ turns: 1, peak: { tokens: 1000, estimated: false } });
  expect(await runFigures(join(folder, "b"))).toMatchObject({ turns: 1, peak: { estimated: true } });
});

test("a folder's runs include archives, trajectories and compressed files", async () => {
  const names = ["a.har", "b.traj", "c.json.gz", "d.jsonl.gz", "e.tar.gz"];
  const content = (name) => (name.endsWith(".gz") ? gzipSync : String)(JSON.stringify(chat(name)));
  const folder = written(Object.fromEntries(names.map((name) => [name, content(name)])));
  expect((await titles({ folders: [folder], home: scratchFolder() })).sort()).toEqual(names.slice(0, 4));
});

test("a trajectory is listed however long its steps are", async () => {
  const run = { trajectory: [{ observation: "word ".repeat(100_000) }], history: chat("Late") };
  const folder = written({ "run.traj": JSON.stringify(run) });
  expect(await titles({ folders: [folder], home: scratchFolder() })).toEqual(["Late"]);
});

test("a session that began with a slash command goes by it, unless that only set the program up", async () => {
  const log = (...prompts) =>
    jsonl(
      prompts.reduce((session, prompt) => session.user(prompt), new Session({ cwd: "/synthetic" })).records,
    );
  const local = (name) => `<command-name>/${name}</command-name><command-message>${name}</command-message>`;
  const review =
    "<command-message>review</command-message><command-name>/review</command-name><command-args>12</command-args>";
  const folder = written({
    "a.jsonl": log(local("clear"), review, "Thanks"),
    "b.jsonl": log(local("model"), "Fix it"),
    "c.jsonl": log(local("clear"), local("init")),
  });
  expect(await titles({ folders: [folder] })).toEqual(["/init", "Fix it", "/review 12"]);
});

test("a log is listed however long its first line is", async () => {
  const long = "x".repeat(400_000);
  const home = written({
    ".claude/projects/-synthetic/a.jsonl":
      jsonl([{ type: "queue-operation", content: long }]) + claude("/synthetic", "Queued"),
    ".codex/sessions/b.jsonl": codex({ instructions: long, cwd: "/synthetic" }, "Instructed"),
  });
  expect(await titles({ folders: ["/synthetic"], home })).toEqual(["Instructed", "Queued"]);
});
