import { expect, test } from "vitest";
import { copilot } from "../support/agent-logs";
import { open, png, prose } from "../support/transcripts";

const { chat, request, round, result } = copilot;
const state = (requests, more) => ({ kind: 0, v: chat(requests, more) });
const lives = (blocks) => blocks.map(({ preview, firstTurn, lastTurn }) => [preview, firstTurn, lastTurn]);
const payloads = ({ blocks, payload }) => Promise.all(blocks.map(({ id }) => payload("main", id)));
const reads = (prompt, id, more = {}) =>
  request(prompt, [round(`${id}1`, "", id), round(`${id}2`, "Done")], {
    toolCallResults: { [id]: result(`Text of ${id}`) },
    ...more,
  });

test("each round is a turn, and a request's usage is that of its last", async () => {
  const first = reads("Go", "a");
  first.result.usage = { promptTokens: 9000, completionTokens: 4 };
  const second = reads("On", "b", { promptTokens: 9100, outputTokens: 3, resolvedModel: "gpt-5-mini" });
  // Newer versions add up the output of all rounds here.
  const third = { ...reads("More", "c"), promptTokens: 9200, completionTokens: 500 };
  const { format, turns, toolResults } = await open(
    chat([first, { ...second, modelId: "copilot/auto" }, third]),
  );
  expect(format).toBe("copilot-chat");
  expect(turns.map((turn) => [turn.model, turn.reportedInputTokens, turn.outputTokens])).toEqual([
    ["gpt-4o", null, null],
    ["gpt-4o", 9000, 4],
    ["gpt-5-mini", null, null],
    ["gpt-5-mini", 9100, 3],
    ["gpt-4o", null, null],
    ["gpt-4o", 9200, null],
  ]);
  expect(toolResults.map(({ tool, turn }) => [tool, turn])).toEqual([1, 3, 5].map((n) => ["read_file", n]));
});

test("what Copilot adds to a prompt is injected and named", async () => {
  const text = (value) => [
    { type: 1, text: value },
    { type: 3, cacheType: "ephemeral" },
  ];
  const { blocks, transcript, warnings } = await open(
    chat([
      request("Typed", [round("r", "Done")], {
        renderedGlobalContext: text("<environment_info>\nLinux\n</environment_info>"),
        renderedUserMessage: text(
          "<reminderInstructions>\nKeep going\n</reminderInstructions>\n<userRequest>\nFix\n<div>\nthis\n</div>\n</userRequest>\n",
        ),
      }),
    ]),
  );
  expect(blocks.map(({ kind, label }) => `${kind} ${label}`.trim())).toEqual([
    "injected environment",
    "injected reminder",
    "user",
    "assistant",
  ]);
  expect([transcript.threads[0].title, warnings]).toEqual(["Fix <div> this </div>", []]);
});

test("a result is the leaves of its tree, its media, and nothing meant for the user alone", async () => {
  const leaf = (text) => ({ type: 2, text, lineBreakBefore: true });
  const node = {
    type: 1,
    ctor: 2,
    children: [leaf("one\n"), { type: 1, children: [leaf("two")] }, leaf("three")],
  };
  const content = [
    { $mid: 23, value: { node } },
    { $mid: 21, value: "shown", audience: [1] },
    { $mid: 24, mimeType: "text/plain", data: { 0: 104, 1: 105 } },
    { $mid: 24, mimeType: "image/png", data: png(30, 20).source.data },
  ];
  const opened = await open(chat([reads("Go", "a", { toolCallResults: { a: { content } } })]));
  expect((await payloads(opened))[2]).toBe("one\ntwo\nthree\nhi\n[image 30×20]");
});

test("all four kinds of patch give the chat that they describe", async () => {
  const { result: answer, ...asked } = reads("Second", "b");
  const opened = await open([
    state([reads("First", "a")]),
    { kind: 2, k: ["requests"], v: [reads("Taken back", "x")] },
    { kind: 2, k: ["requests"], v: [asked], i: 1 },
    { kind: 2, k: ["requests", 1, "response"], v: [{ value: "Streaming" }] },
    { kind: 1, k: ["requests", 1, "result"], v: { ...answer, usage: { promptTokens: 1 } } },
    { kind: 3, k: ["requests", 1, "result", "usage"] },
    { kind: 1, k: ["requests", 0, "message", "text"], v: "Edited" },
    { kind: 1, k: ["requests", 0, "promptTokens"], v: 5000 },
    { kind: 1, k: ["inputState", "inputText"], v: "Not sent" },
  ]);
  expect((await payloads(opened)).join("|")).toBe("Edited|{}|Text of a|Done|Second|{}|Text of b|Done");
  expect(opened.turns.map((turn) => turn.reportedInputTokens)).toEqual([null, 5000, null, null]);
  expect(opened.warnings).toEqual([]);
});

test("a patch that leads nowhere or is unknown is reported, and touches nothing else", async () => {
  const { turns, warnings } = await open([
    state([reads("Go", "a")]),
    { kind: 1, k: ["requests", 7, "modelId"], v: "x" },
    { kind: 1, k: ["requests", 900_000_000], v: reads("Far", "b") },
    { kind: 1, k: ["requests", "__proto__", "modelId"], v: "x" },
    { kind: 4, k: ["requests"] },
  ]);
  expect([turns.length, [].modelId]).toEqual([2, undefined]);
  expect(warnings.map(({ line }) => line)).toEqual([2, 3, 4, 5]);
  expect(warnings[3].message).toContain("patch 4");
});

test("unknown parts are counted and named", async () => {
  const toolCallResults = { a: { content: [{ $mid: 99, novel: prose(300) }] } };
  const renderedUserMessage = [{ type: 9, value: "new" }];
  const { toolResults, warnings } = await open(
    chat([reads("Go", "a", { toolCallResults, renderedUserMessage })]),
  );
  expect(toolResults[0].tokens).toBeGreaterThan(200);
  expect(warnings.slice(1)).toMatchObject([
    { message: expect.stringMatching(/result part 99.*prompt part 9/) },
  ]);
});

test("a failed round is no turn, a cut one is, and ask mode's reply is its displayed text", async () => {
  const { turns, blocks } = await open(
    chat([
      request("Fails", [round("a", "")], {}, { errorDetails: { message: "Network" } }),
      request("Cut", [round("b", "")], {}, { errorDetails: { code: "length" } }),
      { ...request("Asks", undefined), response: [{ kind: "thinking", value: "Hm" }, { value: "Answer" }] },
      { message: { text: "Waits" }, response: [] },
    ]),
  );
  expect(turns).toHaveLength(2);
  expect(lives(blocks).map((life) => life.slice(0, 2).join(" "))).toEqual([
    "Fails 1",
    "Cut 1",
    "Asks 2",
    "Answer 3",
    "Waits 3",
  ]);
});

test("tools that only the display shows are reported as not counted", async () => {
  const response = [{ kind: "toolInvocationSerialized", toolCallId: "a" }, { value: "Done" }];
  const { warnings } = await open(chat([{ ...request("Go", undefined), response }]));
  expect(warnings).toMatchObject([{ message: expect.stringContaining("not counted") }]);
});

test("errors are marked, and a result may come with the next request", async () => {
  const rounds = [round("r1", "", "a__vscode-1", "b", "c"), round("r2", "", "d")];
  const toolCallResults = {
    "a__vscode-1": result("No"),
    b: result("ERROR while calling tool: x"),
    c: result("Yes"),
  };
  const { blocks } = await open(
    chat([
      {
        ...request("Go", rounds, { toolCallResults }),
        response: [{ toolCallId: "a", kind: "x", resultDetails: { isError: true } }],
      },
      request("Continue", [round("r3", "Done")], { toolCallResults: { d: result("Late") } }),
    ]),
  );
  expect(blocks.flatMap(({ result }) => (result ? [[result.turn, result.isError]] : []))).toEqual([
    [1, true],
    [1, true],
    [1, false],
    [2, false],
  ]);
});

test("a summary replaces the history up to its round", async () => {
  const rounds = ["A", "B", "C", "D"].map((id) => round(id, id));
  const renderedGlobalContext = [{ type: 1, text: "Global" }];
  const { blocks, turns } = await open(
    chat([
      request("One", rounds, { renderedGlobalContext, summary: { toolCallRoundId: "A", text: "Early" } }),
      request("Two", [round("E", "E")], { summaries: [{ toolCallRoundId: "D", text: "Late" }] }),
    ]),
  );
  expect(lives(blocks).map((life) => life.join(" "))).toEqual([
    "Global 1 5",
    "One 1 2",
    "A 2 2",
    "B 3 4",
    "Early 3 4",
    "C 4 4",
    "D 5 4",
    "Late 5 5",
    "Two 5 5",
    "E 6 5",
  ]);
  expect(turns.flatMap(({ index, events }) => (events.includes("compaction") ? index : []))).toEqual([3, 5]);
});

test("the window is the one that Copilot allows the model", async () => {
  const selectedModel = { identifier: "copilot/gpt-4o", metadata: { maxInputTokens: 63_805 } };
  const { turns } = await open([state([reads("Go", "a")], { inputState: { selectedModel } })]);
  expect(turns[0].window).toBe(63_805);
});
