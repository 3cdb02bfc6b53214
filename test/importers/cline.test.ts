// All tasks and sessions here are synthetic.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { cline } from "../../src/importers/cline/format";
import { draftOf, heldAt, readsEveryPayload } from "../support/drafts";
import { call, open, openFile, png, prose, result, scratchFolder, text } from "../support/transcripts";

const blocks = (content) => content.map((block) => (typeof block === "string" ? text(block) : block));
const user = (...content) => ({ role: "user", content: blocks(content) });
const reply = (...content) => ({ role: "assistant", content: blocks(content) });
const ENVIRONMENT = "<environment_details>\n# Current Working Directory (/app) Files\n</environment_details>";
const task = user("<task>\nfix it\n</task>", ENVIRONMENT);
const READ = "<read_file>\n<path>a.ts</path>\n</read_file>";
const history = [
  task,
  reply(`Reading. ${READ}`),
  user("[read_file for 'a.ts'] Result:", "A"),
  reply("Done."),
];

const T0 = 1767225600000;
const say = (kind, index, more = {}) => ({
  ts: T0 + 1000 * index,
  type: "say",
  say: kind,
  conversationHistoryIndex: index,
  ...more,
});
const request = (index, info, more = {}) =>
  say("api_req_started", index, { text: JSON.stringify(info), ...more });
const panel = [
  say("text", -1, { text: "fix it" }),
  request(-1, { tokensIn: 10, tokensOut: 30, cacheWrites: 900, cacheReads: 0 }),
  request(1, { cancelReason: "streaming_failed" }),
  request(1, { tokensIn: 10, tokensOut: 3, cacheWrites: 50, cacheReads: 900 }),
];
const inputs = ({ turns }) => turns.map((turn) => turn.reportedInputTokens);

describe("a task", () => {
  test("has its calls and results in text", async () => {
    const mcp = "<use_mcp_tool><server_name>docs</server_name><tool_name>find</tool_name></use_mcp_tool>";
    const opened = await open([
      ...history.slice(0, 3),
      reply(mcp),
      user("[use_mcp_tool for 'docs'] Result:", "hit", png(20, 10), "# TODO LIST UPDATE", ENVIRONMENT),
      reply("<execute_command>\n<command>a\nb</comm"),
      user(`[execute_command for 'a\nb'] Result:\nThe tool execution failed with…\n${ENVIRONMENT}`),
    ]);
    expect(opened.toolResults).toMatchObject([
      { tool: "read_file", turn: 1, isError: false },
      { tool: "mcp__docs__find", turn: 2, isError: false },
      { tool: "execute_command", turn: 3, isError: true },
    ]);
    const ofKind = (kind) => opened.blocks.filter((block) => block.kind === kind);
    expect(ofKind("user")).toHaveLength(1);
    expect(ofKind("injected").map(({ label }) => label)).toEqual([
      "environment_details",
      "task_progress",
      "environment_details",
      "environment_details",
    ]);
    expect(await opened.payload("main", ofKind("toolResults")[1].id)).toBe(
      "[use_mcp_tool for 'docs'] Result:\nhit\n[image 20×10]",
    );
    await readsEveryPayload(opened);
  });

  test("may call tools with blocks, answer them in text, and have its own usage", async () => {
    const metrics = { tokens: { prompt: 100, cached: 800, completion: 40 } };
    const { turns, toolResults } = await open([
      task,
      {
        ...reply(call("c1", "read_file"), call("c2", "list_files")),
        metrics,
        modelInfo: { modelId: "gpt-5" },
      },
      user("[read_file for 'a'] Result:\nA", "[list_files for '.'] Result:\na"),
    ]);
    expect(turns).toMatchObject([{ model: "gpt-5", reportedInputTokens: 900, outputTokens: 40 }]);
    expect(toolResults.map(({ id, tool }) => `${id} ${tool}`)).toEqual(["c1 read_file", "c2 list_files"]);
  });

  test("takes usage and models from the files beside it", async () => {
    const models = [
      { ts: T0 - 5000, model_id: "claude-sonnet-4-5" },
      { ts: T0 + 500, model_id: "claude-haiku-4-5" },
    ];
    const folder = scratchFolder({
      "api_conversation_history.json": JSON.stringify(history),
      "ui_messages.json": JSON.stringify(panel),
      "task_metadata.json": JSON.stringify({ model_usage: models }),
    });
    const { turns } = await openFile(join(folder, "api_conversation_history.json"));
    expect(turns).toMatchObject([
      { model: "claude-sonnet-4-5", reportedInputTokens: 910, cacheWriteTokens: 900 },
      { model: "claude-haiku-4-5", reportedInputTokens: 960, cacheReadTokens: 900 },
    ]);
    await expect(openFile(join(folder, "ui_messages.json"))).rejects.toThrow(
      "Open api_conversation_history.json",
    );
  });

  test("under another name, takes only its own side file", async () => {
    const beside = (records) => open(history, { "ui_messages.json": JSON.stringify(records) });
    expect(inputs(await beside(panel))).toEqual([910, 960]);
    expect(inputs(await beside(panel.with(0, say("text", -1, { text: "other" }))))).toEqual([null, null]);
  });

  test("matches requests by order where they have no index", () => {
    const early = panel.map((record) => ({ ...record, conversationHistoryIndex: undefined }));
    const { turns } = draftOf(history, { "ui_messages.json": early });
    expect(turns.map(({ usage }) => usage.input)).toEqual([910, 960]);
  });

  test("loses the deleted range at the request that it was made for", () => {
    const range = { conversationHistoryDeletedRange: [2, 3] };
    const draft = draftOf([task, reply("A"), user("b"), reply("B"), user("c"), reply("C")], {
      "ui_messages.json": [request(1, {}), say("text", 2), request(3, {}), say("checkpoint_created", 3)],
      later: [say("text", 4, range)],
    });
    expect(heldAt(draft, 2).slice(2)).toEqual(["A", "b"]);
    expect(heldAt(draft, 3).slice(2)).toEqual(["A", "c"]);
    expect(draft.turns.map(({ events }) => events)).toEqual([[], [], ["trimming"]]);
  });

  test("is told from other messages with a task tag", async () => {
    expect((await open([user("<task>sum</task>"), reply("3")])).format).toBe("messages");
    expect(cline.listing.facts(task)).toEqual({ title: "fix it", cwd: "/app" });
  });
});

describe("a session", () => {
  const session = (...messages) => ({ agent: "lead", sessionId: "s", messages, system_prompt: "Be brief." });
  const counted = (message, inputTokens) => ({
    ...message,
    modelInfo: { id: "claude-sonnet-4-5" },
    metrics: { inputTokens, outputTokens: 20, cacheReadTokens: 600, cacheWriteTokens: 0 },
  });

  test("has a system prompt, files, a summary and a prompt that includes the cache", async () => {
    const opened = await open(
      session(
        { ...user("so far"), metadata: { kind: "compaction_summary" } },
        user("look", { type: "file", path: "a.ts", content: "A" }, { type: "hologram" }),
        counted(reply(call("c1", "read_files")), 1000),
        user(result("c1", [{ query: "b.ts", error: "missing", success: false }])),
        counted(reply(`Write ${READ}`), 1100),
      ),
    );
    expect([opened.format, ...inputs(opened)]).toEqual(["cline", 1000, 1100]);
    expect(opened.blocks.map(({ kind }) => kind).join(" ")).toBe(
      "system summary user injected user toolCalls toolResults assistant",
    );
    expect(opened.toolResults).toMatchObject([{ tool: "read_files", isError: true }]);
    expect(opened.warnings).toMatchObject([{ message: expect.stringContaining("hologram") }]);
    await readsEveryPayload(opened);
  });

  test.each([
    // 8,000 characters are 1,600 words, and the whole is 8,000.
    ["8,000 characters of each text in a result", 1650, ["result-cut"]],
    ["all of it, where the prompt grew by that much", 8200, ["over-budget"]],
  ])("sends %s", async (_what, tokens, rules) => {
    const opened = await open(
      session(
        user("build"),
        counted(reply(call("c1", "run_commands")), 50_000),
        user(result("c1", [{ query: "make", result: prose(8160), success: true }])),
        counted(reply("ok"), 50_020 + tokens),
      ),
    );
    expect(Math.abs(opened.toolResults[0].tokens - tokens)).toBeLessThan(70);
    expect(opened.findings.map(({ rule }) => rule).filter((rule) => rule !== "cache-break")).toEqual(rules);
    await readsEveryPayload(opened);
  });

  test("sends what its compaction file holds in place of its start", async () => {
    const messages = [user("one"), reply("1"), user("two"), reply("2"), user("three"), reply("3")];
    const summary = { ...user("so far"), metadata: { kind: "compaction_summary" } };
    const folder = scratchFolder({
      "s.messages.json": JSON.stringify(session(...messages)),
      "s.compaction.json": JSON.stringify({
        source_message_count: 5,
        messages: [summary, reply("2"), user("three")],
      }),
    });
    const opened = await openFile(join(folder, "s.messages.json"));
    expect([heldAt(opened, 3), opened.turns[2].events]).toEqual([
      ["Be brief.", "2", "three", "so far"],
      ["compaction"],
    ]);
    await readsEveryPayload(opened);
  });

  test("has its own cost where the model has no listed price", async () => {
    const metrics = { inputTokens: 1000, outputTokens: 20, cost: 0.25 };
    const opened = await open(
      session(user("go"), { ...reply("ok"), modelInfo: { id: "unlisted" }, metrics }),
    );
    expect([opened.cost.dollars, opened.turns[0].cost]).toEqual([0.25, 0.25]);
  });

  test("does not report the sum over several replies as a prompt", () => {
    const run = [user("a"), reply(call("c1")), user(result("c1", "A")), counted(reply("done"), 2100)];
    const { turns } = draftOf(session(...run, user("b"), counted(reply("B"), 1200)));
    expect(turns.map(({ usage }) => usage.input)).toEqual([null, null, 1200]);
    expect(turns[1].usage.billed).toMatchObject([{ input: 2100, isSum: true }]);
  });

  test("of a subagent is listed under its parent", () => {
    expect(cline.listing.facts({ ...session(user("a")), agent: "subagent" })).toEqual({
      title: "a",
      parentId: "s",
    });
  });
});
