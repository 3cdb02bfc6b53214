// All logs here are synthetic.
import { expect, test } from "vitest";
import { draftOf, heldAt, readsEveryPayload } from "../support/drafts";
import { copilotCli } from "../support/event-logs";
import { open, prose } from "../support/transcripts";

const { event, start, user, usage, says, calls, result } = copilotCli;
const turnStart = event("assistant.turn_start");

test("a call's usage joins its messages, whichever comes first", async () => {
  const opened = await open([
    start(),
    event("system.message", { role: "system", content: "Be brief." }),
    user("Go", { transformedContent: "<current_datetime>now</current_datetime>\n\nGo" }),
    turnStart,
    usage(1000, { cacheReadTokens: 600, cacheWriteTokens: 300, maxPromptTokens: 128_000, duration: 1500 }),
    says("First", { apiCallId: "r1", chunkIndex: 0 }),
    calls("a", { mcpServerName: "crm", mcpToolName: "find" }, { apiCallId: "r1", chunkIndex: 1 }),
    event("tool.execution_start", { toolCallId: "a" }),
    result("a", "short", { result: { content: "short", detailedContent: prose(5000) } }),
    event("hook.start"),
    event("system.message", { role: "system", content: "Be brief." }),
    turnStart,
    says("Done"),
    event("assistant.usage", { inputTokens: 1040, outputTokens: 20 }, { ephemeral: true }),
    usage(1040),
  ]);
  expect(opened).toMatchObject({ format: "copilot-cli", warnings: [] });
  expect(opened.transcript.threads[0].turns).toMatchObject([
    {
      reportedInputTokens: 1000,
      cacheReadTokens: 600,
      cacheWriteTokens: 300,
      window: 128_000,
      latencyMs: 1500,
    },
    { reportedInputTokens: 1040, model: "gpt-5" },
  ]);
  expect(opened.blocks.map(({ kind, label }) => label || kind)).toEqual(
    "system current_datetime user assistant mcp__crm__find mcp__crm__find assistant".split(" "),
  );
  expect(opened.toolResults[0].tokens).toBeLessThan(50);
  await readsEveryPayload(opened);
});

test("an early log has no prompt sizes, and names the model after the call", () => {
  const failed = { success: false, result: undefined, error: { message: "No file" }, model: "gpt-4.1" };
  const draft = draftOf([
    start(),
    user("Go"),
    calls("a", {}, { outputTokens: 9 }),
    result("a", "", failed),
    says("Oh"),
  ]);
  expect(draft.turns.map(({ model, usage }) => [model, usage.input, usage.output])).toEqual([
    ["gpt-4.1", null, 9],
    ["gpt-4.1", null, null],
  ]);
  expect(draft.blocks[2]).toMatchObject({ preview: "No file", result: { isError: true } });
});

test.each([
  ["its own id", { agentId: "sub" }, {}, "sub"],
  ["the call that started it", {}, { parentToolCallId: "a" }, "a"],
])("a subagent that is told by %s is a thread", async (_, envelope, data, id) => {
  const { threads } = await open([
    ...[start(), user("Go"), usage(1000), calls("a", { name: "task" })],
    event("subagent.started", { toolCallId: "a", agentDisplayName: "Explore" }, envelope),
    ...[usage(300, data, envelope), says("Found", data, envelope)],
    ...[result("a", "Found"), usage(1030), says("Done")],
  ]);
  expect(threads.map((it) => [it.id, it.parentId, it.turns.map(({ total }) => total)])).toEqual([
    ["main", null, [1000, 1030]],
    [id, "main", [300]],
  ]);
});

test("a compaction keeps what came while it ran, and its call is billed", () => {
  const draft = draftOf([
    ...[start(), user("a"), usage(1000), says("A"), event("session.compaction_start")],
    ...[user("b"), usage(1030), says("B")],
    event("session.compaction_complete", { success: false, error: "busy" }),
    event("session.compaction_complete", {
      success: true,
      summaryContent: "Summary",
      compactionTokensUsed: { inputTokens: 1100, outputTokens: 50 },
    }),
    ...[user("c"), usage(500), says("C"), event("session.context_cleared"), user("d"), usage(400)],
  ]);
  expect(heldAt(draft, 3)).toEqual(["b", "B", "Summary", "c"]);
  expect(heldAt(draft, 4)).toEqual(["d"]);
  expect(draft.turns.map(({ events }) => events)).toEqual([[], [], ["compaction"], ["reset"]]);
  expect(draft.turns[1].usage.billed.map(({ input }) => input)).toEqual([1100, 1030]);
});

test("a skill counts once, however often it is logged", () => {
  const invoked = event("skill.invoked", { name: "pdf", content: "Steps" });
  const sent = user("<skill-context>Steps</skill-context>", { source: "skill-pdf" });
  expect(heldAt(draftOf([start(), invoked, sent, says("A")]), 1)).toEqual([sent.data.content]);
  expect(heldAt(draftOf([start(), invoked, event("skill.context_delivered_ref"), says("A")]), 1)).toEqual([
    "Steps",
  ]);
});

test("only an unknown event that holds a text is reported", async () => {
  const log = [start(), user(prose(200)), says("A"), event("session.novel", { count: 1 })];
  expect((await open(log)).warnings).toEqual([]);
  expect((await open([...log, event("memory.recalled", { content: "x" })])).warnings).toMatchObject([
    { message: expect.stringContaining("memory.recalled") },
  ]);
});

test("a saved output is a capped result, and a stopped call lacks no result", async () => {
  const saved = "Output too large to read at once (80.7 KB). Saved to: /tmp/out.txt";
  const { findings } = await open([
    ...[
      start(),
      user("Go"),
      calls("a"),
      result("a", saved),
      calls("b"),
      event("abort"),
      user("Stop"),
      says("A"),
    ],
  ]);
  expect(findings.map(({ rule }) => rule)).toEqual(["result-capped"]);
});
