// All requests and logs here are synthetic.
import { expect, test } from "vitest";
import { importDocument } from "../support/drafts";
import { open, png } from "../support/transcripts";

const MODEL = "us.anthropic.claude-sonnet-4-5-20250929-v1:0";
const toolUse = { toolUseId: "a", name: "find", input: { id: 7 } };
const image = { image: { format: "png", source: { bytes: png(20, 10).source.data } } };
const history = [
  { role: "user", content: [{ text: "Go" }, { cachePoint: { type: "default" } }] },
  { role: "assistant", content: [{ reasoningContent: { reasoningText: { text: "Hm" } } }, { toolUse }] },
  {
    role: "user",
    content: [{ toolResult: { toolUseId: "a", status: "error", content: [{ json: { a: 1 } }, image] } }],
  },
];
const request = (length) => ({
  system: [{ text: "Be brief." }, { cachePoint: { type: "default" } }],
  toolConfig: { tools: [{ toolSpec: { name: "find", inputSchema: { json: {} } } }, { cachePoint: {} }] },
  messages: history.slice(0, length),
});
const usage = { inputTokens: 100, outputTokens: 20, cacheReadInputTokens: 700, cacheWriteInputTokens: 200 };
const response = { output: { message: history[1] }, stopReason: "tool_use", usage };
const totals = ({ turns }) => turns.map(({ reportedInputTokens }) => reportedInputTokens);

test("a request's blocks are definitions, calls and results", async () => {
  const opened = await importDocument({ modelId: MODEL, ...request(3) });
  expect(opened.payloads).toEqual([
    ["tools", '{"name":"find","input_schema":{}}'],
    ["system", "Be brief."],
    ["user", "Go"],
    ["thinking", "Hm"],
    ["toolCalls", '{"id":7}'],
    ["toolResults", '{"a":1}\n[image 20×10]'],
  ]);
  expect(opened).toMatchObject({ warnings: [], toolResults: [{ tool: "find", isError: true }] });
  expect(opened.calls[0].model).toBe(MODEL);
});

test("an exchange has the cache on top of its input, whole or streamed, and its model in the path", async () => {
  const url = `http://localhost/model/${encodeURIComponent(MODEL)}/converse`;
  const stream = [
    { messageStart: { role: "assistant" } },
    { contentBlockStart: { contentBlockIndex: 0, start: { toolUse: { toolUseId: "b", name: "find" } } } },
    ...['{"id"', ":8}"].map((input) => ({
      contentBlockDelta: { contentBlockIndex: 0, delta: { toolUse: { input } } },
    })),
    { messageStop: { stopReason: "max_tokens" } },
    { metadata: { usage: { ...usage, inputTokens: 200 } } },
  ];
  const opened = await importDocument([
    { url, request: request(1), response },
    { url: `${url}-stream`, request: request(3), response: stream },
  ]);
  expect(opened.calls).toMatchObject([
    { model: MODEL, usage: { input: 1000, cacheRead: 700, cacheWrite: 200, output: 20 } },
    { usage: { input: 1100 }, outputWasCut: true },
  ]);
  expect(opened.payloads.at(-1)).toEqual(["toolCalls", '{"id":8}']);
});

const invocation = (second, input, output, more = {}) => ({
  schemaType: "ModelInvocationLog",
  timestamp: `2026-01-01T00:00:0${second}Z`,
  requestId: `r${second}`,
  modelId: `arn:aws:bedrock:us-east-1:0:inference-profile/${MODEL}`,
  input,
  output,
  ...more,
});

test("an invocation log is put in order, also from CloudWatch, and an embedding is no turn", async () => {
  const rows = [
    invocation(
      3,
      { inputBodyJson: request(3), inputTokenCount: 50, cacheReadInputTokenCount: 1050 },
      { outputTokenCount: 5 },
    ),
    invocation(
      2,
      { inputBodyJson: { inputText: "a" }, inputTokenCount: 1 },
      { outputBodyJson: { embedding: [] } },
    ),
    invocation(1, { inputBodyJson: request(1) }, { outputBodyJson: response }),
  ];
  for (const saved of [rows, { events: rows.map((row) => ({ message: JSON.stringify(row) })) }]) {
    const opened = await open(saved);
    expect(opened).toMatchObject({ format: "bedrock-log", warnings: [], toolResults: [{ tool: "find" }] });
    expect([totals(opened), opened.turns[0].model]).toEqual([[1000, 1100], MODEL]);
  }
});

test("a failed call is no turn, and a body that is kept elsewhere is unlogged", async () => {
  const opened = await open([
    invocation(1, { inputBodyJson: request(1) }, undefined, { errorCode: "ThrottlingException" }),
    invocation(2, { inputBodyS3Path: "s3://logs/a", inputTokenCount: 90_000 }, { outputTokenCount: 5 }),
  ]);
  expect(opened.turns.map(({ composition }) => composition.unlogged)).toEqual([90_000]);
  expect(opened.warnings.map(({ line }) => line)).toEqual([1, 2]);
});
