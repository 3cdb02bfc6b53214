import Anthropic from "@anthropic-ai/sdk";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startStandIn } from "../../examples/research-agent/stand-in/server";

let standIn;
beforeAll(async () => {
  standIn = await startStandIn();
});
afterAll(() => standIn.close());

const send = (messages, extra = {}) =>
  new Anthropic({ baseURL: standIn.url, apiKey: "dummy-key" }).messages.create({
    model: "claude-sonnet-4-5",
    max_tokens: 100,
    messages,
    ...extra,
  });
const user = (...content) => ({ role: "user", content });
const assistant = (...content) => ({ role: "assistant", content });
const text = (text) => ({ type: "text", text });
const call = (id) => ({ type: "tool_use", id, name: "read", input: {} });
const result = (id, content = "one two three") => ({ type: "tool_result", tool_use_id: id, content });
const task = user(text("hello"));

test("counts the content and the framing", async () => {
  const { usage } = await send([task, assistant(call("a")), user(result("a"))], { system: "be brief" });

  // Each of these words is one token, and so is "{}".
  expect(usage.input_tokens).toBe(2 + 1 + (66 + 1 + 1) + (12 + 3));
});

test("counts a reply as the same size when it comes back in a prompt", async () => {
  const first = await send([task]);
  const second = await send([task, assistant(...first.content), user(result(first.content[1].id))]);

  expect(second.usage.input_tokens).toBe(1 + first.usage.output_tokens + 12 + 3);
});

test("keeps its place when results are paged and old messages are dropped", async () => {
  const page = '[Page 1 of 4. Next: call read_page with {"page_ref":"0f:2"}]\n<|endoftext|>';
  const reply = await send([task, assistant(call("toolu_turn5_1")), user(result("toolu_turn5_1", page))]);

  expect(reply.content[1]).toMatchObject({ id: "toolu_turn6_1", name: "read", input: { id: "doc-011" } });
});

test.each([
  ["has no tool_result", [task, assistant(call("a"), call("b")), user(result("a"))]],
  ["has no tool_use", [user(result("a"))]],
  ["single tool_result", [task, assistant(call("a")), user(result("a"), result("a"))]],
  [
    "must be unique",
    [task, assistant(call("a")), user(result("a")), assistant(call("a")), user(result("a"))],
  ],
  ["before any text", [task, assistant(call("a")), user(text("first"), result("a"))]],
  ["usage", [task, { ...assistant(text("hi")), usage: {} }, task]],
  ["messages", []],
])("refuses a broken request, saying: %s", async (reason, messages) => {
  await expect(send(messages)).rejects.toMatchObject({
    status: 400,
    error: { error: { type: "invalid_request_error", message: expect.stringContaining(reason) } },
  });
});
