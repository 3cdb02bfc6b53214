// What the earliest and the newest versions of Codex log. All sessions here are synthetic.
import { describe, expect, test } from "vitest";
import { calls, compacted, count, developer, event, item, meta, model } from "../support/codex";
import { output, record, says, user } from "../support/codex";
import { draftOf, readsEveryPayload } from "../support/drafts";
import { open, prose } from "../support/transcripts";

const inputs = ({ turns }) => turns.map((turn) => turn.reportedInputTokens);
const tools = ({ toolResults }) => toolResults.map(({ tool }) => tool);
const rules = ({ findings }) => findings.map(({ rule }) => rule);
const lives = ({ blocks }, kind) =>
  blocks
    .filter((block) => block.kind === kind)
    .map((block) => [block.label, block.firstTurn, block.lastTurn]);
const inputText = (text) => ({ type: "input_text", text });
const start = [meta(), model("gpt-5.4"), user("Go")];
const usage = (id, input) =>
  record("token_usage_record", {
    response_id: id,
    usage: { input_tokens: input, cached_input_tokens: input / 2, output_tokens: 10 },
  });
/** gpt-5.4 has $2.50 for input, $0.25 from the cache and $15 for output. Half of each prompt is cached. */
const dollars = (...prompts) => prompts.reduce((sum, input) => sum + (input * 1.375 + 10 * 15) / 1e6, 0);

describe("usage records", () => {
  test("give a turn its size before its tools have run, and count once", async () => {
    const first = [...start, calls("a"), usage("r1", 1000)];
    expect(inputs(await open(first))).toEqual([1000]);
    const rest = [
      output("a"),
      count(1000, 1010, 258_400),
      says("Done"),
      usage("r2", 1100),
      count(1100, 2120),
    ];
    const run = await open([...first, ...rest]);
    expect([inputs(run), run.turns[0].window, run.warnings]).toEqual([[1000, 1100], 258_400, []]);
    expect(run.cost.dollars).toBeCloseTo(dollars(1000, 1100), 9);
  });

  test.each([
    ["a reply", []],
    ["an interrupted reply", [user("More"), says("Half"), event("turn_aborted")]],
  ])("bill a compaction's own call after %s", async (_after, between) => {
    const history = [{ type: "compaction", encrypted_content: "AAAA" }];
    const run = await open([
      ...[...start, says("Tidied"), usage("r1", 200_000), count(200_000, 1), ...between],
      ...[usage("r2", 200_100), compacted({ message: "", replacement_history: history }), count(0, 1)],
      ...[user("Go on"), says("Done"), usage("r3", 12_000), count(12_000, 2)],
    ]);
    expect(inputs(run).filter(Boolean)).toEqual([200_000, 12_000]);
    expect(run.cost.dollars).toBeCloseTo(dollars(200_000, 200_100, 12_000), 9);
  });

  test("have the tier that the thread is set to", () => {
    const fast = event("thread_settings_applied", { thread_settings: { service_tier: "priority" } });
    const { turns } = draftOf([...start, fast, says("Done"), count(1000, 1010)]);
    expect(turns[0].usage.service).toBe("priority");
  });
});

describe("a copy of the parent's log is no work of a subagent's own", () => {
  const stamped = (second, ...records) =>
    records.map((it) => ({ ...it, timestamp: new Date(Date.UTC(2026, 0, 1, 0, 1, second)).toISOString() }));
  const idAt = (second) => `019d0000-${second}000-7000-8000-000000000000`;
  const task = (second) => event("task_started", { turn_id: idAt(second) });
  const spawned = { source: { subagent: { thread_spawn: { parent_thread_id: "parent" } } } };
  const copy = [user("Go"), calls("a"), count(1000, 1010), output("a"), calls("open")];
  const own = [user("Look"), says("Done"), count(1200, 2220)];

  test.each([
    [
      "it has its first times",
      [...stamped(0, meta(spawned)), ...stamped(-30, ...copy), ...stamped(5, ...own)],
    ],
    ["it has new times", [...stamped(0, meta(spawned), ...copy), ...stamped(5, ...own)]],
    ["only its times tell", [...stamped(0, meta()), ...stamped(-30, ...copy), ...stamped(5, ...own)]],
    [
      "only a second header tells",
      [...stamped(0, meta(), meta({ id: "parent" }), ...copy), ...stamped(5, ...own)],
    ],
    ["only the tasks' ids tell", [meta({ id: idAt(5) }), task(2), ...copy, task(6), ...own]],
    [
      "the header says where it ends",
      [meta({ subagent_history_start_ordinal: 6 }), ...copy, ...own].map((it, ordinal) => ({
        ...it,
        ordinal,
      })),
    ],
  ])("where %s", async (_where, records) => {
    const run = await open(records);
    expect([inputs(run), run.toolResults, rules(run)]).toMatchObject([[1200], [{ id: "a", turn: 0 }], []]);
  });

  test("and a subagent that has none keeps its first call", async () => {
    expect(
      inputs(await open([...stamped(0, meta(spawned), own[0]), ...stamped(3, ...own.slice(1))])),
    ).toEqual([1200]);
    expect(inputs(await open([meta({ ...spawned, id: idAt(5) }), task(6), ...own]))).toEqual([1200]);
  });
});

describe("definitions", () => {
  const namespace = (name, ...names) => ({
    type: "namespace",
    name,
    tools: names.map((tool) => ({
      type: "function",
      name: tool,
      description: prose(100),
      defer_loading: false,
    })),
  });

  test("and the base instructions count once, however often they are logged", async () => {
    const additional = {
      type: "additional_tools",
      role: "developer",
      tools: [namespace("functions", "exec")],
    };
    const instructions = developer(prose(500));
    const run = await open([
      ...[meta({ base_instructions: { text: prose(500) } }), item(additional), instructions, user("Go")],
      ...[says("One"), count(700, 1), compacted({ replacement_history: [additional, instructions.payload] })],
      ...[user("More"), says("Two"), count(702, 2)],
    ]);
    expect(["system", "tools", "injected"].map((kind) => lives(run, kind))).toEqual([
      [["", 1, 2]],
      [["exec", 1, 2]],
      [],
    ]);
    await readsEveryPayload(run);
  });

  test("enter when a search loads them, under the name that their calls have", async () => {
    const search = { call_id: "s", execution: "client" };
    const run = await open([
      ...[...start, item({ type: "tool_search_call", ...search, arguments: { query: "tickets" } })],
      ...[item({ type: "tool_search_output", ...search, tools: [namespace("mcp__tickets", "search")] })],
      count(1000, 1),
      item({
        type: "function_call",
        call_id: "a",
        name: "search",
        namespace: "mcp__wiki__",
        arguments: "{}",
      }),
      item({
        type: "function_call",
        call_id: "b",
        name: "search",
        namespace: "mcp__tickets",
        arguments: "{}",
      }),
      ...[output("a"), output("b"), count(1200, 2)],
    ]);
    expect(tools(run)).toEqual(["tool_search", "mcp__wiki__search", "mcp__tickets__search"]);
    expect(run.toolDefinitions).toMatchObject([{ tool: "mcp__tickets__search", prompts: 1, calls: 1 }]);
    expect([lives(run, "injected"), run.warnings]).toEqual([[], []]);
  });
});

describe("in code mode", () => {
  const script = (id, input) => item({ type: "custom_tool_call", call_id: id, name: "exec", input });
  const printed = (id, header, text) =>
    item({ type: "custom_tool_call_output", call_id: id, output: [inputText(header), inputText(text)] });

  test("a script that uses one tool is charged to it, and its wall time hides no duplicate", async () => {
    const listing = "text(await tools.mcp__tracker__list_issues({}));";
    const run = await open([
      ...[
        ...start,
        script("a", listing),
        printed("a", "Script completed\nWall time 0.2 seconds\n", prose(1500)),
      ],
      ...[count(1000, 1), script("b", listing)],
      ...[printed("b", "Script completed\nWall time 0.3 seconds\n", prose(1500)), count(2500, 2)],
      ...[script("c", "await tools.one(); await tools['two']();"), printed("c", "", "ok"), count(4000, 3)],
    ]);
    expect(tools(run)).toEqual(["mcp__tracker__list_issues", "mcp__tracker__list_issues", "exec"]);
    expect(rules(run)).toContain("duplicate-result");
  });

  test("what a wait returns is the script's", async () => {
    const wait = item({ type: "function_call", call_id: "w", name: "wait", arguments: '{"cell_id":"7"}' });
    const running = printed("a", "Script running with cell ID 7\n", "");
    const run = await open([
      ...start,
      script("a", "await tools.exec_command({})"),
      running,
      wait,
      output("w"),
    ]);
    expect(tools(run)).toEqual(["exec_command", "exec_command"]);
  });
});

describe("an output that is logged whole", () => {
  const whole = `${"a".repeat(30_000)}${"é".repeat(15_000)}`;
  const limited = (text) => ({ ...output("a", text), metadata: { fallback_token_limit_override: 12_000 } });
  const withOutput = (...records) =>
    open([...start, calls("a"), count(9000, 1), ...records, says("Done"), count(18_180, 2)]);

  test.each([
    ["a text", whole, `${"a".repeat(24_000)}…3000 tokens truncated…${"é".repeat(12_000)}`],
    [
      "a list",
      [inputText("Output:\n"), inputText(whole), inputText("end")],
      `Output:\n\n${"a".repeat(23_996)}…3002 tokens truncated…${"é".repeat(11_998)}\n[omitted 1 text items ...]`,
    ],
  ])("is cut to 4 bytes for each token of its limit, as %s", async (_as, logged, sent) => {
    const run = await withOutput(limited(logged));
    expect(await run.payload("main", run.blocks.find(({ result }) => result).id)).toBe(sent);
    expect(rules(run)).toContain("result-cut");
  });

  test.each([
    ["its own", [limited(prose(80_000))]],
    [
      "the turn's",
      [
        record("turn_context", { truncation_policy: { mode: "tokens", limit: 10_000 } }),
        output("a", prose(80_000)),
      ],
    ],
  ])("is as large as the prompt grew, where the limit is %s", async (_whose, records) => {
    const run = await withOutput(...records);
    expect(Math.abs(run.toolResults[0].tokens - 9170)).toBeLessThan(10);
    expect([rules(run), run.warnings]).toEqual([expect.arrayContaining(["result-cut"]), []]);
  });
});

test("what the harness and other agents send is named, and bookkeeping raises no warning", async () => {
  const kinds = { content_item_kinds: ["apps.instructions", "user.text"] };
  const content = [inputText("Use apps"), inputText("Go")];
  const records = [
    meta(),
    record("world_state", { state: { model: { instructions: "4b1c" } } }),
    item({ type: "message", role: "user", content, internal_chat_message_metadata_passthrough: kinds }),
    record("inter_agent_communication_metadata", { trigger_turn: false }),
    record("inter_agent_communication", { author: "/root", content: "Look" }),
    item({
      type: "agent_message",
      author: "/root/a",
      content: [inputText("Found"), { type: "encrypted_content" }],
    }),
    ...[says("Done"), count(1000, 1)],
  ];
  const run = await open(records);
  expect(run.blocks.map(({ kind, label }) => `${kind} ${label}`)).toEqual([
    "injected apps.instructions",
    "user ",
    "injected message from /root",
    "injected message from /root/a",
    "assistant ",
  ]);
  expect(run.warnings).toEqual([]);
  await readsEveryPayload(run);
  const { warnings } = await open([...records, record("whisper", { text: "Psst" })]);
  expect(warnings).toMatchObject([{ message: expect.stringContaining('record "whisper"') }]);
});

test("the earliest logs have no envelopes", async () => {
  const items = [user("List"), calls("a"), output("a"), says("One file")].map(({ payload }) => payload);
  const header = { id: "synthetic", timestamp: "2025-06-01T00:00:00Z", instructions: "Be brief." };
  const run = await open([header, ...items.flatMap((it) => [it, { record_type: "state" }])]);
  expect([run.format, inputs(run), tools(run), run.warnings]).toEqual(["codex", [null, null], ["shell"], []]);
  expect(lives(run, "system")).toEqual([["", 1, 2]]);
  await readsEveryPayload(run);
});
