import { expect, test } from "vitest";
import { call, open, prose, result, Session, text } from "../support/transcripts";

const user = (content) => ({ role: "user", content });
const assistant = (content) => ({ role: "assistant", content });
const sse = (...events) => events.map((event) => `data: ${JSON.stringify(event)}\r\n\r\n`).join("");

function exchange(messages, content, [input_tokens, output_tokens], request = {}) {
  return {
    url: "http://127.0.0.1/v1/messages",
    request: { model: "claude-sonnet-4-5", system: "Agent", messages, ...request },
    response: { content, stop_reason: "end_turn", usage: { input_tokens, output_tokens } },
  };
}

const round = (id, payload) => [assistant([call(id, "read", { id })]), user([result(id, payload)])];
const first = exchange([user("Go")], [call("a", "read", { id: "a" })], [600, 70]);
const history = [user("Go"), ...round("a", prose(3000))];
const second = exchange(history, [call("b", "read", { id: "b" })], [3770, 70]);

test("a result is the growth between two requests, less the reply", async () => {
  const { format, toolResults } = await open([first, second]);
  expect(format).toBe("exchanges");
  expect(toolResults).toMatchObject([
    { turn: 1, tokens: 3770 - 600 - 70, basis: "measured", carriedTokens: 3100 },
  ]);
});

test("a result that the client replaces with a stub leaves, and is still one result", async () => {
  const cleared = [user("Go"), ...round("a", "[cleared]"), ...round("b", "ok")];
  const { turns, toolResults } = await open([first, second, exchange(cleared, [text("Done")], [767, 3])]);
  expect(toolResults.map(({ id, turn }) => [id, turn])).toEqual([
    ["a", 1],
    ["b", 2],
  ]);
  expect(turns[2].composition.toolResults).toBe(767 - 600 - 70 - 70);
  expect(turns[2].events).toEqual(["trimming"]);
});

test("a sliding window is the same thread, and equal results stay distinct", async () => {
  const { threads, toolResults } = await open([
    first,
    exchange([user("Go"), ...round("a", "ok")], [call("b", "read", { id: "b" })], [683, 70]),
    exchange(round("b", "ok"), [text("Done")], [680, 3]),
  ]);
  expect(threads).toHaveLength(1);
  expect(toolResults.map(({ id }) => id)).toEqual(["a", "b"]);
  expect(toolResults[0].carriedTokens).toBe(13);
});

test("interleaved conversations are threads, and a one-off call is not the main one", async () => {
  const title = exchange([user("Go")], [text("A title")], [30, 4], { system: "Write a title" });
  const other = exchange([user("Look elsewhere")], [text("Seen")], [90, 3]);
  const { threads } = await open([title, first, other, second]);
  expect(threads.map(({ turns }) => turns.map((turn) => turn.total))).toEqual([[600, 3770], [30], [90]]);
});

test("counts and failed calls are not turns, and a request with no response yet is the last", async () => {
  const { turns, warnings } = await open([
    { ...first, url: "http://127.0.0.1/v1/messages/count_tokens?beta=true", response: { input_tokens: 600 } },
    { ...first, response: { error: { type: "overloaded_error" } } },
    first,
    { ...second, response: undefined },
  ]);
  expect(turns.map((turn) => turn.reportedInputTokens)).toEqual([600, null]);
  expect(warnings).toEqual([{ line: 2, message: expect.stringContaining("failed") }]);
});

test("results in the first request are inherited", async () => {
  expect((await open([second])).toolResults).toMatchObject([{ turn: 0, basis: "estimated" }]);
});

test("a deferred definition enters when a result loads it", async () => {
  const request = { tools: [{ name: "big", description: prose(1000), defer_loading: true }] };
  const loading = [user("Go"), ...round("a", [{ type: "tool_reference", tool_name: "big" }])];
  const { turns, toolResults } = await open([
    { ...first, request: { ...first.request, ...request } },
    exchange(loading, [text("Done")], [1700, 3], request),
  ]);
  expect(turns.map((turn) => turn.composition.tools)).toEqual([0, expect.closeTo(1015, -1)]);
  expect(toolResults[0].tokens).toBeLessThan(20);
});

test("previous_response_id carries the history", async () => {
  const step = (id, input, output, input_tokens, previous_response_id?) => ({
    url: "/v1/responses",
    request: { model: "gpt-4.1", input, previous_response_id },
    response: { id, output, usage: { input_tokens, output_tokens: 12 } },
  });
  const asks = [{ type: "function_call", call_id: "a", name: "read", arguments: "{}" }];
  const { toolResults } = await open([
    step("r1", "Go", asks, 10),
    step(
      "r2",
      [{ type: "function_call_output", call_id: "a", output: " word".repeat(989) }],
      [assistant("Ok")],
      1022,
      "r1",
    ),
    step("r3", "More", [assistant("Ok")], 1040, "r2"),
  ]);
  expect(toolResults).toMatchObject([{ tokens: 1000, carriedTokens: 2000 }]);
});

test("a thread that Anthropic holds carries the history and the system prompt", async () => {
  const thread = { type: "continue", previous_message_id: "m1" };
  const { turns, toolResults } = await open([
    { ...first, response: { ...first.response, id: "m1" } },
    exchange([history[2]], [text("Done")], [3770, 3], { thread, system: undefined }),
  ]);
  expect(toolResults).toMatchObject([{ tool: "read", tokens: 3100 }]);
  expect(turns.map((turn) => turn.composition.system)).toEqual([4, 4]);
});

const STREAMS = {
  Anthropic: sse(
    {
      type: "message_start",
      message: { usage: { input_tokens: 3, cache_read_input_tokens: 497, output_tokens: 1 } },
    },
    { type: "content_block_start", index: 0, content_block: call("a", "read") },
    { type: "content_block_delta", index: 0, delta: { partial_json: '{"id":' } },
    { type: "content_block_delta", index: 0, delta: { partial_json: "7}" } },
    {
      type: "message_delta",
      delta: { stop_reason: "tool_use" },
      usage: { input_tokens: null, output_tokens: 60 },
    },
  ),
  "OpenAI Chat": `${sse(
    {
      choices: [
        { delta: { tool_calls: [{ index: 0, id: "a", function: { name: "read", arguments: '{"id":' } }] } },
      ],
    },
    { choices: [{ delta: { tool_calls: [{ index: 0, function: { arguments: "7}" } }] } }] },
    {
      choices: [],
      usage: { prompt_tokens: 500, completion_tokens: 60, prompt_tokens_details: { cached_tokens: 497 } },
    },
  )}data: [DONE]\n\n`,
  "OpenAI Responses": sse(
    { type: "response.created", response: { output: [], error: null } },
    {
      type: "response.completed",
      response: {
        output: [{ type: "function_call", call_id: "a", name: "read", arguments: '{"id":7}' }],
        usage: { input_tokens: 500, output_tokens: 60, input_tokens_details: { cached_tokens: 497 } },
      },
    },
  ),
  Gemini: sse(
    {
      candidates: [{ content: { parts: [{ functionCall: { name: "read", args: { id: 7 } } }] } }],
      usageMetadata: { promptTokenCount: 900 },
    },
    {
      usageMetadata: {
        promptTokenCount: 500,
        candidatesTokenCount: 20,
        thoughtsTokenCount: 40,
        cachedContentTokenCount: 497,
      },
    },
  ),
};

test.each(Object.entries(STREAMS))("a streamed reply: %s", async (_dialect, stream) => {
  const { turns, blocks } = await open([{ request: { messages: [user("Go")] }, sse: stream }]);
  expect(turns).toMatchObject([{ reportedInputTokens: 500, cacheReadTokens: 497, outputTokens: 60 }]);
  expect(blocks.at(-1)).toMatchObject({ kind: "toolCalls", label: "read", preview: '{"id":7}' });
});

test.each([
  ["at once", 0],
  ["after two turns that are alike", 2],
])("interleaved attempts at one task that part %s are threads of their own", async (_, alike) => {
  const attempt = (name) =>
    [0, 1, 2, 3].map((turn) => {
      const idAt = (at) => (at < alike ? `${at}` : `${name}${at}`);
      const rounds = Array.from({ length: turn }, (_, at) => round(idAt(at), `${idAt(at)} ${prose(200)}`));
      return exchange(
        [user("Go"), ...rounds.flat()],
        [call(idAt(turn), "read", { id: idAt(turn) })],
        [30 + 280 * turn, 70],
      );
    });
  const attempts = ["a", "b", "c"].map(attempt);
  const { threads } = await open([0, 1, 2, 3].flatMap((turn) => attempts.map((calls) => calls[turn])));
  expect(threads.map(({ toolResults }) => toolResults.map(({ tokens }) => tokens))).toEqual(
    Array(3).fill([210, 210, 210]),
  );
});

test("growth goes to a thought only if its signature could hold more than its text", async () => {
  const runWith = async (signatureBytes) => {
    const thought = {
      type: "thinking",
      thinking: "x".repeat(76),
      signature: Buffer.alloc(signatureBytes).toString("base64"),
    };
    const { records } = new Session()
      .user("Go")
      .reply([thought, call("a")], { input: 1000, output: 1, message: { stop_reason: null } })
      .user([result("a", "ok")])
      .reply([text("Done")], { input: 21_000 })
      .user("More")
      .reply([text("Done")], { input: 3000 });
    const { blocks, turns } = await open(records);
    return {
      thought: blocks.find(({ kind }) => kind === "thinking"),
      unexplained: turns.map((turn) => turn.unexplainedTokens),
    };
  };
  const whole = await runWith(76 + 170);
  expect(whole.thought.tokens).toBeLessThan(76);
  expect(whole.unexplained).toEqual([undefined, expect.closeTo(20_000, -3), expect.closeTo(-18_000, -3)]);
  const summary = await runWith(80_000);
  expect(summary.thought).toMatchObject({
    tokens: expect.closeTo(20_000, -3),
    basis: "estimated",
    isInferred: true,
  });
});

test("calls that were saved as a JSON string are read", async () => {
  const calls = [{ id: "a", type: "function", function: { name: "list", arguments: "{}" } }];
  const { toolResults, findings } = await open([
    user("Go"),
    { role: "assistant", content: "", tool_calls: JSON.stringify(calls) },
    { role: "tool", content: "ok", tool_calls: "", tool_call_id: "a" },
    { role: "assistant", content: "Done", tool_calls: "" },
  ]);
  expect([toolResults.map(({ tool }) => tool), findings]).toEqual([["list"], []]);
});
