// What Claude Code 2.1 logs beyond its messages. All sessions here are synthetic.
import { describe, expect, test } from "vitest";
import { mergeBudgets } from "../../src/analysis/budgets";
import { buildReport } from "../../src/analysis/report";
import { readsEveryPayload } from "../support/drafts";
import { call, jsonl, open, prose, result, Session, text } from "../support/transcripts";

const inputs = ({ turns }) => turns.map((turn) => turn.reportedInputTokens);
const lives = ({ blocks }, kind) =>
  blocks
    .filter((block) => block.kind === kind)
    .map((block) => [block.label, block.firstTurn, block.lastTurn]);
const wholeCost = ({ transcript }) => buildReport(transcript, mergeBudgets()).cost.dollars;
const rules = ({ findings }) => findings.map(({ rule }) => rule);
const attachment = (body, more = {}) => ({ type: "attachment", attachment: body, ...more });
const at = (second) => ({ timestamp: new Date(Date.UTC(2026, 0, 1, 0, 0, second)).toISOString() });
const done = [text("Done")];

describe("a result that is logged before its call", () => {
  test.each([
    ["the last line of a response", [text("Reading")], { id: "msg_two" }],
    ["a whole response", null, {}],
  ])("follows it, where the call is %s", async (_where, opening, message) => {
    const session = new Session().user("Go");
    if (opening) session.reply(opening, { input: 20_000, message });
    session.reply([call("a")], { input: 20_000, message }).user([result("a", prose(3000))]);
    session.user("Stop").reply(done, { input: 23_080, output: 4 });
    const { records } = session;
    records.splice(-3, 0, ...records.splice(-4, 1));
    const run = await open(records);
    expect(run.toolResults).toMatchObject([{ tool: "Read", turn: 1 }]);
    expect(lives(run, "toolResults")).toEqual([["Read", 2, 2]]);
    expect([run.turns[1].events, rules(run), run.warnings]).toEqual([[], ["over-budget"], []]);
    await readsEveryPayload(run);
  });
});

describe("the system prompt and the definitions", () => {
  const definition = (name) => ({ name, description: prose(400), input_schema: { type: "object" } });
  const snapshot = (more = {}) =>
    attachment({ type: "prompt_snapshot", systemPrompt: [prose(500), "Be brief."], ...more });
  const snapshotWith = (...names) =>
    snapshot({ tools: names.map((name) => ({ name, schema: definition(name) })) });
  const shape = (...tools) => ({
    type: "api-request-shape",
    shape: { system: [text(`${prose(500)}\n\nBe brief.`)], tools },
  });

  test("count once, from the first turn, though a snapshot has the tools only after it", async () => {
    const { records } = new Session()
      .user("Go")
      .add(snapshot())
      .reply([call("a")], { input: 1400 })
      .user([result("a", "ok")])
      .add(snapshotWith("Read", "mcp__crm__find"))
      .reply(done, { input: 1490, output: 4 });
    const run = await open(records);
    expect(lives(run, "system")).toEqual([["", 1, 2]]);
    expect(lives(run, "tools")).toEqual([
      ["Read", 1, 2],
      ["mcp__crm__find", 1, 2],
    ]);
    expect(run.turns[0].composition.unlogged).toBeLessThan(140);
    await readsEveryPayload(run);
  });

  test("follow the request's shape, outlive a compaction, and gain a deferred tool once it is loaded", async () => {
    const deferred = { ...definition("mcp__crm__find"), defer_loading: true };
    const first = new Session().user("Go").add(snapshot());
    first.records.push(shape(definition("Read"), definition("Bash")));
    first.reply([call("a", "ToolSearch")], { input: 1400, parentUuid: "u-1" });
    first.user([result("a", [{ type: "tool_reference", tool_name: "mcp__crm__find" }])]);
    first
      .add(snapshotWith("Read", "Bash"))
      .add(attachment({ type: "deferred_tools_record", entries: [deferred] }));
    first.reply(done, { input: 1910, output: 4 });
    first.add({ type: "system", subtype: "compact_boundary", parentUuid: null });
    first.user("So far", { isCompactSummary: true }).records.push(shape(definition("Read"), deferred));
    const run = await open(first.reply(done, { input: 960, output: 4 }).records);
    expect(lives(run, "system")).toEqual([["", 1, 3]]);
    expect(lives(run, "tools")).toEqual([
      ["Read", 1, 3],
      ["Bash", 1, 2],
      ["mcp__crm__find", 2, 2],
    ]);
    expect(run.blocks.find(({ label }) => label === "mcp__crm__find").preview).toContain("description");
    await readsEveryPayload(run);
  });
});

describe("a fork", () => {
  const launch = (id, description) => [call(id, "Agent", { description, prompt: description })];
  const main = new Session()
    .user("Audit")
    .reply(launch("t1", "Audit A"), { input: 1000, output: 10 })
    .user([result("t1", "Fine")])
    .reply(done, { input: 1100, output: 10 });
  const agent = (agentId) => new Session({ isSidechain: true, agentId });
  const parent = agent("z")
    .user("Audit A")
    .reply(launch("t2", "Recheck"), { input: 50_000, output: 10, message: { id: "msg_z" } });
  const fork = (agentId, change = (record) => record) => {
    const session = agent(agentId);
    session.records = parent.records.map((record) => change({ ...record, agentId }));
    return session.user([result("t2", "Begun")]).reply(done, { input: 50_100, output: 10 });
  };
  const file = (id, suffix = "jsonl") => `run/subagents/agent-${id}.${suffix}`;

  test.each([
    ["its name comes first, and its meta file names its parent", "a", '{"isFork":true,"parentAgentId":"z"}'],
    ["nothing says that it is one", "zz", "{}"],
  ])("that replays a subagent is billed for its own call alone, where %s", async (_where, id, meta) => {
    const run = await open(main.records, {
      [file("z")]: jsonl(parent.records),
      [file(id)]: jsonl(fork(id).records),
      [file(id, "meta.json")]: meta,
    });
    expect(run.threads.map((thread) => [thread.id, thread.parentId, inputs(thread)])).toEqual([
      ["main", null, [1000, 1100]],
      ["agent-z", "main", [50_000]],
      [`agent-${id}`, "agent-z", [50_100]],
    ]);
    // $3 and $15 a million.
    expect(wholeCost(run)).toBeCloseTo((102_200 * 3 + 40 * 15) / 1e6, 9);
  });

  test("that only points to its parent begins with what that held", async () => {
    const { records } = new Session()
      .user("Go")
      .reply([call("a")], { input: 500 })
      .user([result("a", prose(3000))])
      .reply(launch("t", "Recheck"), { input: 3600 })
      .user([result("t", "Launched")]);
    const own = agent("f").reply(launch("t", "Recheck"), { input: 3600, message: { id: "msg_2" } });
    own.user([result("t", "Begun")]).reply(done, { input: 3700, output: 4, message: { id: "msg_own" } });
    const forkRecords = [{ type: "fork-context-ref", agentId: "f", parentLastUuid: "u-2" }, ...own.records];
    const run = await open(records, { [file("f")]: jsonl(forkRecords) });
    expect([inputs(run.threads[1]), run.warnings]).toEqual([[3700], []]);
    expect(run.threads[1].turns[0].composition.toolResults).toBeGreaterThan(2900);
    expect(inputs(await open(forkRecords))).toEqual([3700]);
  });

  test.each([[{ forkedFrom: { sessionId: "parent" } }], [{ requestSessionId: "parent" }]])(
    "of a session has the responses marked %o as context",
    async (mark) => {
      const { records } = new Session()
        .user("Go")
        .reply([call("a")], { input: 500, ...mark })
        .user([result("a", prose(300))])
        .reply(done, { input: 900, output: 4 });
      const run = await open(records);
      expect([inputs(run), run.toolResults]).toMatchObject([[900], [{ tool: "Read", turn: 0 }]]);
    },
  );
});

describe("a compaction", () => {
  const compacted = (compactMetadata, parentUuid = "u-6") =>
    new Session()
      .user("Go")
      .reply([call("old")], { input: 160_000, ...at(1) })
      .user([result("old", "short")])
      .reply([call("kept")], { input: 160_090, ...at(2) })
      .user([result("kept", prose(3000))])
      .add({ type: "system", subtype: "compact_boundary", parentUuid: null, compactMetadata })
      .user("So far", { isCompactSummary: true })
      .user("Go on", { parentUuid })
      .reply(done, { input: 23_000, output: 4, ...at(9) }).records;

  test.each([
    [{ preservedMessages: { uuids: ["u-3", "u-4"] } }, "u-6"],
    [{ preservedSegment: { headUuid: "u-3", tailUuid: "u-4" } }, "u-4"],
  ])("keeps the records in %o, and its summary", async (metadata, parent) => {
    const run = await open(compacted(metadata, parent));
    expect(lives(run, "toolResults")).toEqual([
      ["Read", 2, 2],
      ["Read", 3, 3],
    ]);
    expect([lives(run, "summary"), run.turns[2].events]).toEqual([[["", 3, 3]], ["compaction"]]);
  });

  test.each([
    ["auto", 167_000],
    ["manual", 200_000],
  ])("with the trigger %s leaves a window of %i", async (trigger, window) => {
    const { turns } = await open(compacted({ trigger, preTokens: 167_000 }));
    expect(turns.map((turn) => turn.window)).toEqual([window, window, window]);
  });

  test("is billed with the turn before it, from the file of side calls", async () => {
    const calls = [
      attachment({ type: "model_call", sent: { model: "claude-haiku-4-5" } }, at(3)),
      attachment(
        { type: "model_call", came: { usage: { input_tokens: 163_000, output_tokens: 1000 } } },
        at(4),
      ),
    ];
    const run = await open(compacted({}), { "run/subagents/model-calls/calls.jsonl.record": jsonl(calls) });
    expect(run.threads).toHaveLength(1);
    // Sonnet at $3 and $15 a million, Haiku at $1 and $5.
    expect(run.turns[1].cost).toBeCloseTo((160_090 * 3 + 70 * 15 + 163_000 + 1000 * 5) / 1e6, 9);
  });
});

test("/context states the window, less what is held back for compaction", async () => {
  const categories = [{ kind: "buffer", tokens: 33_000 }];
  const contextUsage = { model: "claude-opus-4-6[1m]", raw_max_tokens: 400_000, categories };
  const { records } = new Session()
    .user("Go")
    .reply(done, { input: 900, message: { model: "claude-opus-4-6" } })
    .add({ type: "system", subtype: "local_command", contextUsage });
  expect((await open(records)).turns).toMatchObject([{ window: 367_000, windowSource: "file" }]);
});

describe("the log's own cost", () => {
  const unlisted = { message: { model: "claude-unlisted-9" } };
  const talk = (session, second, more = unlisted) =>
    session.user("Go", at(second)).reply(done, { input: 4000 + second, output: 20, ...at(second), ...more });
  const state = (totalCostUSD, more = {}) => ({ type: "cost-state", totalCostUSD, ...more });
  const [one, two, three] = [2, 4, 6].map((end) =>
    talk(talk(talk(new Session(), 1), 2), 3).records.slice(end - 2, end),
  );

  test.each([
    ["is the latest total", [...one, state(0.01), ...two, state(0.0164)], 0.0164, 0],
    ["leaves out later turns", [...one, ...two, state(0.0164), ...three], 0.0164, 1],
    [
      "adds up tallies",
      [...one, state(0.01, { startTime: 1 }), ...two, state(0.02, { startTime: 2 })],
      0.03,
      0,
    ],
    ["is not used if it was guessed", [...one, state(0.01, { hasUnknownModelCost: true })], null, 1],
    ["gives way to a list price", [...talk(new Session(), 0, {}).records, state(9)], 0.0123, 0],
  ])("%s", async (_what, records, dollars, unpricedTurns) => {
    const { cost, warnings } = await open(records);
    expect([cost, warnings]).toMatchObject([
      { dollars: dollars && expect.closeTo(dollars, 9), unpricedTurns },
      [],
    ]);
  });

  test("is the run's where there are subagents, and is not shared out", async () => {
    const subagent = talk(new Session({ isSidechain: true, agentId: "s" }), 2).records;
    const run = await open([...one, state(0.05)], { "run/subagents/agent-s.jsonl": jsonl(subagent) });
    expect(wholeCost(run)).toBeCloseTo(0.05, 9);
    expect(run.threads.map(({ turns }) => turns[0].cost)).toEqual([null, null]);
  });

  test("of a fork counts only what was added to its first total", async () => {
    const session = talk(new Session(), 1, { ...unlisted, requestSessionId: "parent" });
    const { records } = talk(talk(session, 2).add(state(0.5)), 3).add(state(0.52));
    expect((await open(records)).cost).toMatchObject({ dollars: expect.closeTo(0.02, 9), unpricedTurns: 1 });
  });
});

describe("what the model saw of a result", () => {
  const banner =
    "[Truncated: PARTIAL view — big.ts: showing lines 1-500 of 5000 total (50000 tokens, cap 5000).]";
  const afterRead = (content, ...records) => {
    const session = new Session().user("Go").reply([call("a")], { input: 20_000 });
    session.user([result("a", content)]);
    for (const record of records) session.add(record);
    return session;
  };

  test.each([
    [
      "a notice",
      afterRead(prose(5000), attachment({ type: "read_truncation_notice", banner, toolUseID: "a" })),
    ],
    [
      "a reminder at its start",
      afterRead(`<system-reminder>\n${banner}\n</system-reminder>\n${prose(5000)}`),
    ],
  ])("is a part of the file, where %s says so", async (_what, session) => {
    const { findings } = await open(session.reply(done, { input: 25_100, output: 4 }).records);
    expect(findings.find(({ rule }) => rule === "result-capped").message).toContain("50,000 tokens");
  });

  test("is its replacement, if it was moved to a file before it was sent", async () => {
    const replacement = `<persisted-output>\nOutput too large (40KB).\n${prose(500)}`;
    const moved = { type: "content-replacement", replacements: [{ toolUseId: "a", replacement }] };
    const run = await open(afterRead(prose(8000), moved).reply(done, { input: 20_600, output: 4 }).records);
    expect([run.toolResults, rules(run)]).toMatchObject([
      [{ tokens: 530, basis: "measured" }],
      ["result-capped"],
    ]);
    await readsEveryPayload(run);
  });

  test("is estimated where a gateway reports one size for every prompt", async () => {
    const { records } = new Session()
      .user("Go")
      .reply([call("a")], { input: 100 })
      .user([result("a", prose(400))])
      .reply(done, { input: 100 })
      .user("More")
      .reply(done, { input: 100 });
    const run = await open(records);
    expect([inputs(run), run.cost.dollars]).toEqual([[null, null, null], null]);
    expect(run.toolResults).toMatchObject([{ tokens: 412, basis: "estimated" }]);
    expect(run.warnings).toMatchObject([{ message: expect.stringContaining("100 input tokens") }]);
  });
});

test("a record outside the chain raises a warning only if it may have reached the model", async () => {
  const { records } = new Session().user("Go").reply(done, { input: 900 });
  const routine = [
    { type: "atis-latch", atis: "00" },
    { type: "api-request-blob", message: { role: "user", content: "Go" } },
    { type: "tools-used", tools: ["Read"] },
    { type: "not-yet-invented", count: 3 },
  ];
  expect((await open([...routine, ...records])).warnings).toEqual([]);
  const { warnings } = await open([...records, { type: "whisper", data: { content: "Psst" } }]);
  expect(warnings).toMatchObject([{ message: expect.stringContaining('record "whisper"') }]);
});

test("a short call that costs less than its usual framing ends nothing old", async () => {
  const { records } = new Session()
    .user(prose(1000))
    .reply([call("a")], { input: 1000, output: 10 })
    .user([result("a", "ok")])
    .reply(done, { input: 1020, output: 4 });
  const run = await open(records);
  expect([lives(run, "user"), run.warnings]).toEqual([[["", 1, 2]], []]);
});
