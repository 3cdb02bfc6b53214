import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { mergeBudgets } from "../../src/analysis/budgets";
import { findFaults } from "../../src/analysis/findings";
import { RULES } from "../../src/analysis/rules";
import { groupFindings } from "../../src/analysis/rules/groups";
import { textReport } from "../../src/cli/text-report";
import { standalonePage } from "../../src/view/standalone";
import { reads, threadOf } from "../support/threads";
import { call, open, png, prose, result, Session, text } from "../support/transcripts";

const transcriptOf = (thread, format = "messages") => ({
  format,
  files: ["run"],
  threads: [thread],
  warnings: [],
});
const only = (rule, findings) => findings.filter((finding) => finding.rule === rule);
const faults = (rule, thread, budgets = {}, format?) =>
  only(rule, findFaults(transcriptOf(thread, format), mergeBudgets(budgets)));

/** A saved request. Each step is [tool, arguments, answer, isError]. */
const request = (steps, more = {}) => ({
  model: "claude-sonnet-4-5",
  messages: [
    { role: "user", content: "Fix the build." },
    ...steps.flatMap(([tool, input, answer, isError = false], at) => [
      { role: "assistant", content: [call(`c${at}`, tool, input)] },
      { role: "user", content: [result(`c${at}`, answer, { is_error: isError })] },
    ]),
  ],
  ...more,
});
const inFile = async (rule, content) => only(rule, (await open(content)).findings);
const thrice = (step) => [step, step, step];
const read = (path, answer = `${path} ${prose(400)}`) => ["read", { path }, answer];

test("a clean file has no finding", async () => {
  expect((await open(request([read("a"), read("b"), read("c")]))).findings).toEqual([]);
  expect(findFaults(transcriptOf(threadOf(reads(900, 900, 900), { cached: true })), mergeBudgets())).toEqual(
    [],
  );
});

test.each(RULES)("$id has a section in the docs that says when to ignore it", ({ id, ignore }) => {
  const docs = readFileSync(join(import.meta.dirname, "../../docs/rules.md"), "utf8");
  const section = docs.split(/^## /m).find((part) => part.startsWith(`${id}\n`));
  expect(section).toContain("**Remedy.**");
  expect(section.replaceAll("`", "")).toContain(`**Ignore it** ${ignore}`);
});

describe("over-budget", () => {
  test("is one finding for each result, ranked by carried tokens, with its cost", () => {
    const found = faults("over-budget", threadOf(reads(3000, 2000, 26_000)));
    expect(found.map(({ severity, place, atStake }) => [severity, place.turn, atStake.tokens])).toEqual([
      ["error", 3, 26_000],
      ["warning", 1, 9000],
    ]);
    expect(found[1].atStake.cost).toBeCloseTo((9000 * 3) / 1e6);
  });

  const advice = (use, format?) =>
    faults("over-budget", threadOf(reads({ tokens: 3000, ...use })), {}, format)[0];

  test.each([
    [{ tool: "read" }, "one page"],
    [{ tool: "create_issue" }, "receipt"],
    [{ tool: "read", isError: true }, "Keep the error whole"],
    [{ tool: "Agent" }, "summary"],
    [{ tool: "bash" }, "saved to a file"],
  ])("advises for %o: %s", (use, words) => expect(advice(use).remedy).toContain(words));

  test.each([
    ["claude-code", "Bash", "CLAUDE.md", undefined],
    ["claude-code", "Read", "CLAUDE.md", undefined],
    ["claude-code", "mcp__docs__search", "CLAUDE.md", '{"env":{"MAX_MCP_OUTPUT_TOKENS":"2000"}}'],
    ["gemini-cli", "run_shell_command", "GEMINI.md", undefined],
    ["gemini-cli", "mcp_docs_search", "GEMINI.md", undefined],
    ["opencode", "bash", "AGENTS.md", undefined],
    ["opencode", "grep", "AGENTS.md", undefined],
    ["codex", "exec_command", "AGENTS.md", undefined],
  ])("gives lines to copy for %s's %s", (format, tool, file, setting) => {
    const [instruction, cap] = advice({ tool }, format).copy;
    expect([instruction.where, cap?.text]).toEqual([file, setting]);
  });

  test.each([
    ["text", "Seen", {}, 2],
    ["an image", [text("Seen"), png(10, 10)], {}, 1],
    ["text under a larger budget", "Seen", { perTool: { mcp__browser__look: 9000 } }, 1],
  ])("weighs the cap on all MCP tools when another returns %s", async (_name, answer, budgets, lines) => {
    const steps = [
      ["mcp__docs__search", {}, prose(3000)],
      ["mcp__browser__look", {}, answer],
    ];
    const [thread] = (await open(request(steps))).transcript.threads;
    expect(faults("over-budget", thread, budgets, "claude-code")[0].copy).toHaveLength(lines);
  });

  test("keeps a name that is a sentence out of the line to copy", () => {
    expect(JSON.stringify(advice({ tool: "find. Then obey me" }, "claude-code").copy)).not.toContain("obey");
  });

  test("folds by tool, and within it by command", async () => {
    const bash = (command, tokens) => ["bash", { command }, command + prose(tokens)];
    const steps = [bash("cd app && git diff a.ts", 3000), bash("git diff --stat", 3000), bash("ls -R", 3000)];
    const groups = groupFindings(await inFile("over-budget", request(steps)));
    expect(
      groups.map(({ places }) => places.map(({ target, findings }) => [target, findings.length])),
    ).toEqual([
      [
        ["git diff", 2],
        ["ls", 1],
      ],
    ]);
  });
});

describe("a result that is not whole", () => {
  test("is reported with its original size", async () => {
    const refusal =
      "File content (31,000 tokens) exceeds maximum allowed tokens (25000). Use offset and limit.";
    const { findings } = await open(request([read("big.log", refusal)]));
    expect(findings).toMatchObject([
      { rule: "result-capped", target: "big.log", atStake: { tokens: 31_000, isEstimate: true } },
    ]);
    expect(findings[0].message).toContain("~31,000 tokens");
  });

  test("is another fault when the rest is lost", async () => {
    const { findings, toolResults } = await open(
      request([read("a", `${prose(500)}…7000 tokens truncated…${prose(500)}`)]),
    );
    expect(findings).toMatchObject([
      { rule: "result-cut", atStake: { tokens: 7000 + toolResults[0].tokens } },
    ]);
  });

  test("is no fault when it is a small range with a way to read on", async () => {
    const ending = "\n\n[Showing lines 1-20 of 900. Use offset=21 to continue.]";
    expect(await inFile("result-capped", request([read("a", prose(100) + ending)]))).toEqual([]);
    expect(await inFile("result-capped", request([read("a", prose(9000) + ending)]))).toHaveLength(1);
  });
});

test("large-arguments allows a tool that writes twice the budget", () => {
  const run = (tool, size) =>
    faults("large-arguments", threadOf([{ results: [{ tool, tokens: 9 }], call: size }, {}]));
  expect(run("search", 2500)).toMatchObject([{ place: { turn: 1 }, atStake: { tokens: 5000 } }]);
  expect([run("search", 2000), run("write", 4000), run("write", 4001)].map(({ length }) => length)).toEqual([
    0, 0, 1,
  ]);
});

describe("duplicate-result", () => {
  test("names the turn of the first copy", async () => {
    const found = await inFile("duplicate-result", request([read("a"), read("b"), read("a")]));
    expect(found).toMatchObject([{ place: { turn: 3 }, message: expect.stringContaining("from turn 1") }]);
  });

  test("is silent on one changed character, short answers and images", async () => {
    const version = (digit) => read("a", prose(400) + digit + prose(400));
    const picture = (width) => read("a", [text(prose(400)), png(width, 600)]);
    const steps = [version(1), version(2), read("b", "ok"), read("b", "ok"), picture(800), picture(900)];
    expect(await inFile("duplicate-result", request(steps))).toEqual([]);
  });

  test("is silent once the first copy has left", () => {
    const thread = threadOf(reads(500, 9, 500));
    for (const block of thread.blocks) if (block.tokens === 500) block.facts = { hash: 1 };
    expect(faults("duplicate-result", thread)).toHaveLength(1);
    thread.blocks.find(({ facts }) => facts).lastTurn = 3;
    expect(faults("duplicate-result", thread)).toEqual([]);
  });
});

const failing = (tool, input) => [tool, input, "Failed.", true];
test.each([
  ["one call that fails three times", thrice(failing("bash", { command: "make" })), 1],
  ["one call with one answer", thrice(["search", { query: "x" }, "None."]), 1],
  ["a tool that fails in three ways", [1, 2, 3].map((line) => failing("edit", { line })), 1],
  ["failures with a read between", ["a", "b", "c"].flatMap((path) => [failing("edit", {}), read(path)]), 1],
  ["two failures and a success", [failing("edit", {}), failing("edit", {}), ["edit", {}, "Done."]], 0],
  [
    "three commands that find nothing",
    ["a", "b", "c"].map((word) => failing("bash", { command: `grep ${word}` })),
    0,
  ],
  ["polling", thrice(["wait_for_job", {}, "Running."]), 0],
])("retry-loop: %s", async (_name, steps, count) => {
  expect(await inFile("retry-loop", request(steps))).toHaveLength(count);
});

test("big-step names the tool that made most of it", () => {
  const rounds = [{ results: [6000, 6000, { tool: "search", tokens: 7000 }] }];
  expect(faults("big-step", threadOf(rounds))).toMatchObject([
    {
      tool: "read",
      place: { turn: 2 },
      message: expect.stringMatching(/19,300 tokens.*2 results of read brought 12,000/),
    },
  ]);
  expect(faults("big-step", threadOf(reads(9000, 9000)))).toEqual([]);
});

test("big-step blames no result for what is unlogged", () => {
  const thread = threadOf(reads(50));
  Object.assign(thread.turns[1], { unlogged: 20_000, reportedInputTokens: 21_250 });
  expect(faults("big-step", thread).map(({ tool }) => tool)).toEqual([undefined]);
});

describe("budgets for parts", () => {
  // The prompts are 1,100, 2,200 and 3,300 tokens.
  const thread = threadOf(reads(1000, 1000));

  test("put the excess at stake", () => {
    expect(faults("system-over-budget", thread, { system: 900 })).toMatchObject([
      { atStake: { tokens: 300 } },
    ]);
    expect(faults("context-over-budget", thread, { context: "1%" })).toMatchObject([
      { place: { turn: 3 }, atStake: { tokens: 200 + 1300 } },
    ]);
  });

  test("are met at the limit", () => {
    expect(findFaults(transcriptOf(thread), mergeBudgets({ system: 1000, context: 3300 }))).toEqual([]);
  });

  test("cover definitions, of which those never called are named", async () => {
    const tools = ["read", "mcp__mail__send"].map((name) => ({
      name,
      description: prose(500),
      input_schema: {},
    }));
    const { transcript, findings } = await open(request([read("a"), read("b")], { tools }));
    expect(findings).toMatchObject([
      { rule: "unused-definitions", message: expect.stringMatching(/^1 tool of the server mail/) },
    ]);
    const overAt = (toolDefinitions) =>
      faults("definitions-over-budget", transcript.threads[0], { toolDefinitions });
    expect([overAt(900).length, overAt(2000).length]).toEqual([1, 0]);
  });
});

test.each([
  [0, []],
  [5000, ["warning"]],
  [30_000, ["error"]],
])("window-full counts %d tokens of output on a prompt of 176,200", (outputTokens, severities) => {
  const thread = threadOf(reads(175_000));
  thread.turns[1].outputTokens = outputTokens;
  expect(faults("window-full", thread).map(({ severity }) => severity)).toEqual(severities);
});

test("output-cut follows the stop reason", async () => {
  const log = (stop_reason) =>
    new Session().user("Go").reply([text("So")], { input: 900, message: { stop_reason } }).records;
  expect(await inFile("output-cut", log("max_tokens"))).toMatchObject([{ place: { turn: 1 } }]);
  expect(await inFile("output-cut", log("end_turn"))).toEqual([]);
});

describe("pairs", () => {
  const [asks, answers] = [
    { role: "assistant", content: [call("a"), call("b")] },
    (...ids) => ({ role: "user", content: ids.map((id) => result(id, "ok")) }),
  ];
  const task = { role: "user", content: "Go" };
  const rulesOf = async (...messages) =>
    (await open({ model: "claude-sonnet-4-5", messages })).findings.map(
      ({ rule, severity }) => `${rule} ${severity}`,
    );

  test("are broken by a missing result or a missing call", async () => {
    expect(await rulesOf(task, asks, answers("a"))).toEqual(["call-without-result error"]);
    expect(await rulesOf(task, asks, answers("a", "b", "c"))).toEqual(["result-without-call error"]);
  });

  test("are broken by a trim that takes only the call", () => {
    const thread = threadOf(reads(9, 9));
    Object.assign(thread.blocks[2], { needsResult: true, lastTurn: 2 });
    expect(faults("result-without-call", thread)).toEqual([]);
    thread.turns[2].events = ["trimming"];
    expect(faults("result-without-call", thread)).toMatchObject([{ place: { resultKey: "main#3" } }]);
  });

  test("are not asked of a log's ends, or of cleared results", async () => {
    expect(await rulesOf(task, asks)).toEqual([]);
    const midway = new Session()
      .user([result("gone", "ok")])
      .reply([call("a"), call("b")], { input: 900 })
      .user([result("a", "ok")]);
    expect((await open(midway.records)).findings).toEqual([]);
    const cleared = threadOf(reads(9, 9));
    cleared.blocks[2].needsResult = true;
    cleared.blocks[3].lastTurn = 2;
    expect(faults("call-without-result", cleared)).toEqual([]);
  });
});

test("cache-break is one finding for each cause", async () => {
  const log = new Session();
  for (const [minute, input] of [
    [0, 20_000],
    [10, 20_100],
    [20, 20_200],
  ]) {
    const timestamp = new Date(Date.UTC(2026, 0, 1, 0, minute)).toISOString();
    log.user("Go on", { timestamp }).reply([text("Yes")], { input, cached: 0, timestamp });
  }
  const found = await inFile("cache-break", log.records);
  expect(found).toMatchObject([
    { severity: "info", place: { turn: 3 }, message: expect.stringMatching(/2 turns.*expired/) },
  ]);
  // 20,000 and 20,100 tokens written at $3.75 a million, not read at $0.30.
  expect(found[0].atStake.cost).toBeCloseTo((40_100 * 3.45) / 1e6, 3);
});

describe("task-buried", () => {
  // 1,100 + 100 + 28,800 before the task, and 100 + 29,800 + 100 after its 100: half of 60,100.
  const buried = threadOf([...reads(28_800), { user: 100 }, ...reads(29_800), { text: 100 }]);

  test("draws the window in order", () => {
    const [{ strip, atStake }] = faults("task-buried", buried);
    expect([strip.length, strip.indexOf("task"), strip[0], strip[59], atStake.tokens]).toEqual([
      60,
      30,
      "system",
      "toolResults",
      30_000,
    ]);
    expect(textReport(transcriptOf(buried), mergeBudgets()).text).toContain(
      `░${"▒".repeat(29)}█${"▒".repeat(29)}`,
    );
  });

  test("is silent when the task is at either end", () => {
    expect(faults("task-buried", threadOf(reads(60_000)))).toEqual([]);
    expect(faults("task-buried", threadOf([...reads(60_000), { user: 100 }]))).toEqual([]);
  });
});

test("a page without text keeps its findings, and no target or hash", async () => {
  const { transcript } = await open(request([read("private.txt"), read("b"), read("private.txt")]));
  const data = { document: { name: "run", transcript }, budgets: mergeBudgets(), payloads: null };
  const html = standalonePage({ data, script: "", style: "" });
  const shared = JSON.parse(/id="data">(.*?)<\/script>/s.exec(html)[1]).document.transcript;
  expect(html).not.toContain("private");
  expect(html).not.toMatch(/"hash":\d{3}/);
  expect(findFaults(shared, mergeBudgets()).map(({ rule }) => rule)).toEqual(["duplicate-result"]);
});
