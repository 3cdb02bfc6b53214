// Synthetic records of Copilot, Qwen Code, Cursor and OpenCode 2.
const TIME = "2026-01-01T00:00:10.000Z";

const event = (type, data = {}, more = {}) => ({ type, data, id: "e", timestamp: TIME, ...more });

export const copilotCli = {
  event,
  start: (cwd = "/app") =>
    event("session.start", { sessionId: "synthetic", copilotVersion: "1.0.101", context: { cwd } }),
  user: (content, data = {}) => event("user.message", { content, ...data }),
  usage: (inputTokens, usage = {}, more = {}) =>
    event(
      "session.usage_record",
      { usage: { model: "gpt-5", inputTokens, outputTokens: 20, ...usage } },
      more,
    ),
  says: (content, data = {}, more = {}) =>
    event("assistant.message", { messageId: "m", content, ...data }, more),
  calls: (toolCallId, request = {}, data = {}) =>
    copilotCli.says("", { toolRequests: [{ toolCallId, name: "view", arguments: {}, ...request }], ...data }),
  result: (toolCallId, content, data = {}) =>
    event("tool.execution_complete", { toolCallId, success: true, result: { content }, ...data }),
};

export const qwen = {
  /** Record `q<i>` follows the one before, unless it names a parent. */
  log: (records, common = {}) =>
    records.map((record, i) => ({
      uuid: `q${i}`,
      parentUuid: i ? `q${i - 1}` : null,
      sessionId: "synthetic",
      cwd: "/app",
      timestamp: TIME,
      ...common,
      ...record,
    })),
  user: (text, more = {}) => ({ type: "user", message: { role: "user", parts: [{ text }] }, ...more }),
  reply: (parts, promptTokenCount, usage = {}) => ({
    type: "assistant",
    model: "qwen3-coder-plus",
    message: { role: "model", parts },
    usageMetadata: promptTokenCount && { promptTokenCount, candidatesTokenCount: 20, ...usage },
  }),
  call: (id) => ({ functionCall: { id, name: "read_file", args: {} } }),
  result: (id, response) => ({
    type: "tool_result",
    message: { role: "user", parts: [{ functionResponse: { id, name: "read_file", response } }] },
  }),
};

export const cursorLine = (role, text, ...blocks) => ({
  role,
  message: { content: [{ type: "text", text }, ...blocks] },
});

export const opencode2 = {
  reply: (content, input, more = {}) => ({
    type: "assistant",
    model: { id: "gpt-5", providerID: "openai" },
    content,
    finish: "stop",
    tokens: { input, output: 20, reasoning: 0, cache: { read: 0, write: 0 } },
    ...more,
  }),
  tool: (id, text) => ({
    type: "tool",
    id,
    name: "read",
    state: { status: "completed", input: {}, content: [{ type: "text", text }] },
  }),
};
