// All Langfuse and LangSmith exports here are synthetic.
import { expect, test } from "vitest";
import { draftOf, importDocument } from "../support/drafts";
import { open } from "../support/transcripts";

const tool = { type: "function", function: { name: "find", parameters: {} } };
const tool_calls = [{ id: "a", type: "function", function: { name: "find", arguments: "{}" } }];
const chat = [
  { role: "user", content: "Go" },
  { role: "assistant", content: null, tool_calls },
  { role: "tool", tool_call_id: "a", content: "Found" },
  { role: "assistant", content: "Done" },
];
const KINDS = ["tools", "user", "toolCalls", "toolResults", "assistant"];
const kindsIn = ({ payloads }) => payloads.map(([kind]) => kind);
const at = (second) => `2026-01-01 00:00:0${second}.250000`;

const generation = (second, length, more = {}) => ({
  id: `o${second}`,
  traceId: "t",
  type: "GENERATION",
  model: "gpt-5",
  startTime: at(second),
  input: { messages: chat.slice(0, length), tools: [tool] },
  output: chat[length],
  usageDetails: { input: 1000 + length, output: 20 },
  ...more,
});
const newestFirst = [
  generation(3, 3),
  { id: "s", traceId: "t", type: "SPAN", input: chat },
  generation(1, 1),
];
const asText = (row) => ({ ...row, input: JSON.stringify(row.input), output: JSON.stringify(row.output) });
const asBlobRow = ({ traceId, startTime, usageDetails, model, ...row }) => ({
  ...asText(row),
  trace_id: traceId,
  start_time: startTime,
  usage_details: usageDetails,
  provided_model_name: model,
});

test.each([
  ["rows", newestFirst],
  ["a page", { data: newestFirst, meta: {} }],
  ["a downloaded trace", { trace: { observations: newestFirst }, observations: newestFirst.map(asText) }],
  ["rows from blob storage", newestFirst.map(asBlobRow)],
])("Langfuse: %s", async (_, document) => {
  const opened = await importDocument(document);
  expect(opened).toMatchObject({ format: "langfuse", warnings: [], toolResults: [{ tool: "find" }] });
  expect(opened.calls).toMatchObject([
    { model: "gpt-5", usage: { input: 1001 }, startedAt: Date.UTC(2026, 0, 1, 0, 0, 1, 250) },
    { usage: { input: 1003 } },
  ]);
  expect(kindsIn(opened)).toEqual(KINDS);
});

test.each([
  [{ input: 300, input_cached_tokens: 700, output: 20, output_reasoning_tokens: 30, total: 1050 }, 700, null],
  [{ input: 100, cache_read_input_tokens: 700, cache_creation_input_tokens: 200, output: 50 }, 700, 200],
  [{ input: 1000, input_cache_read: 700, output: 50, output_reasoning: 30, total: 1050 }, 700, null],
])("Langfuse's buckets add up to the prompt: %j", (usageDetails, cacheRead, cacheWrite) => {
  const { usage } = draftOf(generation(1, 1, { usageDetails })).turns[0];
  expect(usage).toMatchObject({ input: 1000, output: 50, cacheRead, cacheWrite });
});

test("Langfuse: LangChain's tools are definitions, a call under a tool is a subagent's, an error is no turn", async () => {
  const opened = await open([
    generation(1, 1, { input: [chat[0], { role: "tool", content: tool }] }),
    { id: "task", traceId: "t", type: "TOOL", startTime: at(2) },
    generation(3, 1, { parentObservationId: "task", input: "Look", output: "Seen" }),
    generation(4, 3, { level: "ERROR", output: null, usageDetails: {} }),
    generation(5, 3),
  ]);
  expect(opened.threads.map(({ parentId, turns }) => [parentId, turns.length])).toEqual([
    [null, 2],
    ["main", 1],
  ]);
  expect(opened).toMatchObject({
    toolDefinitions: [{ tool: "find" }],
    toolResults: [{ id: "a" }],
    warnings: [{ line: 4 }],
  });
});

const sdkCall = { toolCallId: "a", toolName: "find", input: "{}" };
const parts = [
  { text: "Go" },
  { function_call: { name: "find" } },
  { function_response: { name: "find" } },
  { text: "Done" },
];
const contents = parts.map((part, i) => ({ role: i % 2 ? "model" : "user", parts: [part] }));
const response = (item) => ({ object: "response", tools: [tool], output: [item] });

test.each([
  [
    "LangChain in JavaScript",
    { input: chat.slice(0, 1) },
    { input: [...chat.slice(0, 2), { role: "find", content: "Found", additional_kwargs: {} }] },
    { metadata: { attributes: { "gen_ai.tool.definitions": JSON.stringify([tool]) } } },
  ],
  [
    "the AI SDK",
    { input: { prompt: "Go" }, output: [sdkCall] },
    {},
    { metadata: { tools: [JSON.stringify(tool)] } },
  ],
  [
    "Google ADK",
    ...[1, 3].map((length) => ({
      input: {
        config: { tools: [{ function_declarations: [tool.function] }] },
        contents: contents.slice(0, length),
      },
      output: { content: contents[length], usage_metadata: { prompt_token_count: 1 } },
    })),
    {},
  ],
  [
    "OpenAI's agents",
    { input: chat.slice(0, 1), output: response({ type: "function_call", call_id: "a", name: "find" }) },
    { input: chat.slice(0, 3), output: response(chat[3]) },
    {},
  ],
])("Langfuse: the calls of %s", async (_, first, second, both) => {
  const opened = await importDocument([
    generation(1, 1, { ...first, ...both }),
    generation(3, 3, { ...second, ...both }),
  ]);
  expect(opened).toMatchObject({
    warnings: [],
    toolDefinitions: [{ tool: "find" }],
    toolResults: [{ tool: "find" }],
  });
  expect(kindsIn(opened).filter((kind) => kind !== "tools")).toEqual(KINDS.slice(1));
});

test("Langfuse's own cost stands in for a price that we lack", async () => {
  const { cost } = await open(generation(1, 1, { model: "in-house", costDetails: { total: 0.25 } }));
  expect(cost.dollars).toBe(0.25);
});

const lc = (name, kwargs) => ({ lc: 1, type: "constructor", id: ["langchain", `${name}Message`], kwargs });
const usage = (input_tokens) => ({
  input_tokens,
  output_tokens: 20,
  input_token_details: { cache_read: 700 },
});
const lcChat = [
  lc("Human", { content: "Go" }),
  lc("AI", { content: "", tool_calls: [{ id: "a", name: "find", args: {} }], usage_metadata: usage(1001) }),
  lc("Tool", { content: "Found", tool_call_id: "a" }),
  lc("AI", { content: "Done", usage_metadata: usage(1003) }),
];
const run = (length, more) => ({
  id: `r${length}`,
  trace_id: "t",
  run_type: "llm",
  start_time: at(length),
  ...more,
});
const langChainRun = (length) =>
  run(length, {
    inputs: { messages: [lcChat.slice(0, length)] },
    outputs: { generations: [[{ text: "", message: lcChat[length] }]] },
    extra: { invocation_params: { tools: [tool] }, metadata: { ls_model_name: "gpt-5" } },
  });
const wrappedRun = (length) =>
  run(length, {
    inputs: { model: "gpt-5", tools: [tool], messages: chat.slice(0, length) },
    outputs: { choices: [{ message: chat[length] }] },
    prompt_tokens: 1000 + length,
    prompt_token_details: { cache_read: 700 },
  });
const chain = { id: "c", run_type: "chain", inputs: { messages: chat }, prompt_tokens: 2004 };

test.each([
  ["LangChain's runs, newest first", [langChainRun(3), langChainRun(1), chain]],
  ["a run with its children", { ...chain, child_runs: [1, 3].map(langChainRun) }],
  ["a page of a wrapped client's runs", { runs: [3, 1].map(wrappedRun) }],
])("LangSmith: %s", async (_, document) => {
  const opened = await importDocument(document);
  expect(opened).toMatchObject({ format: "langsmith", warnings: [], toolResults: [{ tool: "find" }] });
  expect(opened.calls).toMatchObject([
    { model: "gpt-5", usage: { input: 1001, cacheRead: 700 } },
    { usage: { input: 1003 } },
  ]);
  expect(kindsIn(opened)).toEqual(KINDS);
});
