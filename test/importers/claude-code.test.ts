import { describe, expect, test } from "vitest";
import { call, jsonl, open, prose, result, Session, text } from "../support/transcripts";

/** Two turns: the second prompt holds one result of 3,000 tokens. */
const afterRead = (common?) =>
  new Session(common)
    .user("Go")
    .reply([call("a")], { input: 20_000 })
    .user([result("a", prose(3000))])
    .reply([text("Done")], { input: 23_070, output: 4 });
const resultBand = (turns) => turns.map((turn) => turn.composition.toolResults);

test("a response split over lines is one turn, even with a result between them", async () => {
  const part = (output) => ({ input: 500, output, message: { id: "msg_split" } });
  const { turns, toolResults } = await open(
    new Session()
      .user("Go")
      .reply([call("a")], part(3))
      .user([result("a", "one")])
      .reply([call("b")], part(140))
      .user([result("b", "two", { is_error: true })]).records,
  );
  expect(turns).toMatchObject([{ total: 500, outputTokens: 140, outputIsLowerBound: false }]);
  expect(toolResults).toMatchObject([
    { id: "a", turn: 1, carriedTokens: 0, isError: false },
    { id: "b", turn: 1, carriedTokens: 0, isError: true },
  ]);
});

test("a synthetic message is not a call, and zero usage is not a size", async () => {
  const { records } = afterRead()
    .reply([text("API Error")], { input: 0, output: 0, message: { model: "<synthetic>" } })
    .user("Again")
    .reply([text("Yes")], { input: 0, output: 0 });
  const { turns } = await open(records);
  expect(turns.map((turn) => turn.reportedInputTokens)).toEqual([20_000, 23_070, null]);
  expect(turns[2].total).toBeGreaterThan(23_070);
});

test("the copy of a result that is kept for display is not sized", async () => {
  const { records } = new Session().user("Go").reply([call("a")], { input: 100 });
  const shown = new Session({ uuid: "shown", parentUuid: "u-1" }).user([result("a", "ok")], {
    toolUseResult: prose(9000),
  });
  expect((await open([...records, ...shown.records])).toolResults[0].tokens).toBe(13);
});

test("records that a resumed session writes again count once", async () => {
  const { records } = afterRead();
  const { turns, toolResults } = await open([
    ...records,
    ...records.map((record) => ({ ...record, sessionId: "2" })),
  ]);
  expect([turns.length, toolResults.length]).toEqual([2, 1]);
});

test("unknown records and blocks are named in one warning", async () => {
  const { records } = afterRead()
    .add({ type: "hologram" })
    .user([{ type: "scent", notes: "cedar" }]);
  expect((await open(records)).warnings).toEqual([
    { line: 5, message: expect.stringMatching(/record "hologram", block "scent"/) },
  ]);
});

describe("what leaves the window", () => {
  test("a compaction leaves its summary", async () => {
    const { records } = afterRead()
      .add({ type: "system", subtype: "compact_boundary", parentUuid: null })
      .user(prose(510), { isCompactSummary: true })
      .reply([text("On")], { input: 20_600 });
    const { turns, toolResults } = await open(records);
    expect(turns[2]).toMatchObject({ events: ["compaction"], composition: { toolResults: 0, summary: 513 } });
    expect(toolResults[0].carriedTokens).toBe(3000);
  });

  test("a microcompaction ends the results that it names", async () => {
    const { records } = afterRead()
      .add({
        type: "system",
        subtype: "microcompact_boundary",
        microcompactMetadata: { compactedToolIds: ["a"] },
      })
      .user("More")
      .reply([text("On")], { input: 20_080 });
    expect(resultBand((await open(records)).turns)).toEqual([0, 3000, 0]);
  });

  test("a rewind ends the abandoned branch, and going back to it restores it", async () => {
    const session = new Session().user("Hi").reply([text("Hello")], { input: 20_000, output: 4 });
    const fork = session.last;
    session
      .user("Read")
      .reply([call("a")], { input: 20_008 })
      .user([result("a", prose(3000))])
      .reply([text("Done")], { input: 23_078, output: 4 });
    const tip = session.last;
    session.user("Never mind", { parentUuid: fork }).reply([text("Fine")], { input: 20_009, output: 4 });
    session.user("Back", { parentUuid: tip }).reply([text("Fine")], { input: 23_086 });

    const { turns, toolResults } = await open(session.records);
    expect(resultBand(turns)).toEqual([0, 0, 3000, 0, expect.closeTo(3000, -2)]);
    expect(turns.map((turn) => turn.events.join())).toEqual(["", "", "", "rewind", "rewind"]);
    expect(toolResults).toMatchObject([{ carriedTokens: expect.closeTo(6000, -2) }]);
  });

  test("parallel calls fork the chain and lose nothing", async () => {
    const session = new Session().user("Go").reply([call("a"), call("b")], { input: 1000, output: 140 });
    const parentUuid = session.last;
    session.user([result("a", prose(1000))], { parentUuid });
    const first = session.last;
    session.user([result("b", prose(1000))], { parentUuid });
    session.user("Stop", { parentUuid: first }).reply([text("Ok")], { input: 3204 });
    expect((await open(session.records)).toolResults.map((item) => item.carriedTokens)).toEqual([1030, 1030]);
  });

  test("a new root empties the window", async () => {
    const { records } = afterRead()
      .user("Fresh", { parentUuid: null })
      .reply([text("Hi")], { input: 20_001 });
    expect((await open(records)).turns[2]).toMatchObject({
      events: ["reset"],
      composition: { toolResults: 0 },
    });
  });
});

describe("subagents", () => {
  const subagent = (agentId, sessionId = "synthetic") =>
    afterRead({ isSidechain: true, agentId, sessionId }).records;
  const shape = ({ threads }) => threads.map(({ id, parentId, turns }) => [id, parentId, turns.length]);

  test("inline ones are told apart by their chains, even interleaved", async () => {
    const [a, b] = ["a", "b"].map((id) => subagent(id).map((record) => ({ ...record, agentId: undefined })));
    const opened = await open([...afterRead().records, ...a.flatMap((record, i) => [record, b[i]])]);
    expect(shape(opened)).toEqual([
      ["main", null, 2],
      ["agent-a-0", "main", 2],
      ["agent-b-0", "main", 2],
    ]);
    expect(new Set(opened.threads.map((thread) => thread.toolResults[0].key)).size).toBe(3);
  });

  test("side files are found in the session's folder and beside it", async () => {
    const opened = await open(afterRead().records, {
      "synthetic/subagents/agent-new.jsonl": jsonl(subagent("new")),
      "synthetic/subagents/agent-new.meta.json": '{"description": "Survey"}',
      "agent-old.jsonl": jsonl(subagent("old")),
      "agent-foreign.jsonl": jsonl(subagent("foreign", "another")),
    });
    expect(opened.transcript.threads.map(({ id, title }) => [id, title])).toEqual([
      ["main", "Go"],
      ["agent-old", "Go"],
      ["agent-new", "Survey"],
    ]);
    expect(await opened.payload("agent-new", 2)).toBe(prose(3000));
  });

  test("a session id cannot name a path", async () => {
    const opened = await open(afterRead({ sessionId: "x/../y" }).records, {
      "y/subagents/agent-a.jsonl": jsonl(subagent("a")),
    });
    expect(opened.threads).toHaveLength(1);
  });

  test("a side file opened alone is the main thread", async () => {
    expect(shape(await open(subagent("a")))).toEqual([["agent-a", null, 2]]);
  });

  test("an echo is a thread, and gives way to the subagent's own file", async () => {
    const session = afterRead();
    for (const message of subagent("a").slice(0, 2)) {
      session.add({ type: "progress", data: { type: "agent_progress", agentId: "a", message } });
    }
    expect(shape(await open(session.records))[1]).toEqual(["agent-a", "main", 1]);
    const withFile = await open(session.records, { "run/subagents/agent-a.jsonl": jsonl(subagent("a")) });
    expect(shape(withFile).slice(1)).toEqual([["agent-a", "main", 2]]);
  });

  test("stream-json marks them by the call, and states the window", async () => {
    const streamed = (records, parent) =>
      records.map(({ type, message }) => ({ type, message, session_id: "s", parent_tool_use_id: parent }));
    const opened = await open([
      ...streamed(new Session().reply([call("t", "Task")], { input: 900 }).records, null),
      ...streamed(afterRead().records, "t"),
      { type: "result", modelUsage: { "claude-sonnet-4-5": { contextWindow: 1_000_000 } } },
    ]);
    expect(shape(opened)[1]).toEqual(["agent-t", "main", 2]);
    expect(opened.turns[0].window).toBe(1_000_000);
  });
});
