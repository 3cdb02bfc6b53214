// One small synthetic transcript for each format, as a list of records, and the corpus where it is there.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { RecordSplitter } from "../../src/importers/record-splitter";
import { cline, copilot, gemini, piLog } from "../support/agent-logs";
import * as codex from "../support/codex";
import { copilotCli, cursorLine, opencode2, qwen } from "../support/event-logs";
import { call, prose, result, Session, text } from "../support/transcripts";

const [MODEL, OUTPUT, TIME] = ["claude-sonnet-4-5", prose(400), "2026-01-01T00:00:00Z"];
const user = { role: "user", content: [text("Go")] };
const history = [
  user,
  { role: "assistant", content: [call("a")] },
  { role: "user", content: [result("a", OUTPUT)] },
];
const response = (content, input_tokens) => ({
  role: "assistant",
  model: MODEL,
  content,
  stop_reason: "end_turn",
  usage: { input_tokens, output_tokens: 70 },
});
const exchanges = [
  { request: { model: MODEL, messages: [user] }, response: response([call("a")], 1000) },
  { request: { model: MODEL, messages: history }, response: response([text("Done")], 1500) },
].map((exchange) => ({ url: "http://localhost/v1/messages", ...exchange }));
const toolCalls = [{ id: "a", type: "function", function: { name: "read", arguments: "{}" } }];
const sdkCall = { type: "tool-call", toolCallId: "a", toolName: "read", input: {} };
const sdkResult = { ...sdkCall, type: "tool-result", output: { type: "text", value: OUTPUT } };
const sdkRound = [
  { role: "assistant", content: [text("On it"), sdkCall] },
  { role: "tool", content: [sdkResult] },
];
const link = {
  function_name: "read",
  tool_call_id: "a",
  model_response: {
    id: "r",
    model: MODEL,
    choices: [{ message: { tool_calls: toolCalls } }],
    usage: { prompt_tokens: 1000 },
  },
};
const said = (role, content) => ({ role, parts: [{ type: "text", content }] });

export const span = (span_id, parent_span_id, attributes = {}) => ({
  trace_id: "t",
  span_id,
  parent_span_id,
  name: span_id,
  start_time: 1767225600e9,
  end_time: 1767225601e9,
  attributes: {
    "gen_ai.operation.name": "chat",
    "gen_ai.request.model": MODEL,
    "gen_ai.input.messages": JSON.stringify([said("user", "Go")]),
    "gen_ai.output.messages": JSON.stringify([said("assistant", "Done")]),
    "gen_ai.usage.input_tokens": 1000,
    "gen_ai.usage.output_tokens": 9,
    ...attributes,
  },
});
export const piReply = (id, parentId, content = [text("Done")]) => ({
  type: "message",
  id,
  parentId,
  timestamp: TIME,
  message: {
    role: "assistant",
    content,
    api: "x",
    model: MODEL,
    usage: { input: 1000, output: 5 },
    stopReason: "stop",
  },
});

/** Each that has usage reports a prompt of 1,000 tokens. The key starts with the format's id. */
export const SYNTHETIC = {
  "claude-code": new Session({ timestamp: TIME })
    .user([text("Go")])
    .reply([call("a")], { input: 1000 })
    .user([result("a", OUTPUT)])
    .reply([text("Done")], { input: 1500, cached: 1000 })
    .add({ type: "system", subtype: "compact_boundary" })
    .user("Summary", { isCompactSummary: true })
    .reply([text("Done")], { input: 600 }).records,
  codex: [
    codex.meta(),
    codex.model("gpt-5"),
    codex.user("Go"),
    codex.calls("a"),
    codex.count(1000, 1010),
    codex.output("a", OUTPUT),
    codex.says("Done"),
    codex.count(1500, 2520),
    codex.compacted({ message: "Summary" }),
  ],
  "copilot-chat": [
    { kind: 0, v: copilot.chat([]) },
    {
      kind: 2,
      k: ["requests"],
      v: [
        copilot.request("Go", [copilot.round("1", "", "a"), copilot.round("2", "Done")], {
          toolCallResults: { a: copilot.result(OUTPUT) },
          promptTokens: 1000,
        }),
      ],
    },
  ],
  "gemini-cli": [
    gemini.header(),
    gemini.user("u", "Go"),
    gemini.reply("g1", 1000, { toolCalls: [gemini.call("a", OUTPUT)] }),
    gemini.reply("g2", 1500),
    { $rewindTo: "g2" },
  ],
  "cline task": cline.task("Go", "/app", "<read_file>\n<path>a</path>\n</read_file>"),
  "cline session": [cline.session("s", "Go", "/app")],
  pi: [
    ...piLog("Go", "/app"),
    piReply("b", "a", [{ type: "toolCall", id: "c", name: "read", arguments: {} }]),
    {
      type: "message",
      id: "c",
      parentId: "b",
      message: { role: "toolResult", toolCallId: "c", content: [text(OUTPUT)] },
    },
    { type: "compaction", id: "d", parentId: "c", summary: "Summary", firstKeptEntryId: "b" },
    piReply("e", "d"),
  ],
  opencode: [
    {
      info: { id: "ses_synthetic" },
      messages: [
        { info: { id: "m0", role: "user" }, parts: [text("Go")] },
        {
          info: { id: "m1", role: "assistant", modelID: MODEL },
          parts: [
            { type: "step-start" },
            {
              type: "tool",
              tool: "read",
              callID: "a",
              state: { input: {}, status: "completed", output: OUTPUT },
            },
            { type: "step-finish", tokens: { input: 1000, output: 20, cache: { read: 0, write: 0 } } },
          ],
        },
      ],
    },
  ],
  "opencode 2": [
    {
      info: { id: "ses_synthetic" },
      messages: [
        { type: "user", text: "Go" },
        opencode2.reply([opencode2.tool("a", OUTPUT)], 1000),
        { type: "compaction", status: "completed", summary: "Summary" },
        opencode2.reply([text("Done")], 600),
      ],
    },
  ],
  "copilot-cli": [
    copilotCli.start(),
    copilotCli.user("Go"),
    copilotCli.usage(1000, { duration: 500 }),
    copilotCli.calls("a"),
    copilotCli.event("subagent.started", { toolCallId: "a" }, { agentId: "b" }),
    copilotCli.says("Found", {}, { agentId: "b" }),
    copilotCli.result("a", OUTPUT),
    copilotCli.event("session.compaction_complete", { summaryContent: "Summary" }),
    copilotCli.says("Done"),
  ],
  "qwen-code": qwen.log([
    qwen.user("Go"),
    qwen.reply([qwen.call("a")], 1000),
    qwen.result("a", { output: OUTPUT }),
    {
      type: "system",
      subtype: "chat_compression",
      systemPayload: { compressedHistory: [qwen.user("Summary").message, qwen.result("a", {}).message] },
    },
    qwen.reply([{ text: "Done" }], 600),
  ]),
  cursor: [cursorLine("user", "<user_query>Go</user_query>"), cursorLine("assistant", "On it", call())],
  "google-adk": [
    {
      app_name: "synthetic",
      events: [
        { author: "user", content: qwen.user("Go").message },
        {
          author: "a",
          content: { role: "model", parts: [qwen.call("a")] },
          usage_metadata: { prompt_token_count: 1000 },
        },
        { author: "a", content: qwen.result("a", { output: OUTPUT }).message },
        { author: "b", content: { role: "model", parts: [{ text: "Done" }] } },
      ],
    },
  ],
  langfuse: exchanges.map(({ request, response }, id) => ({
    id,
    traceId: "t",
    type: "GENERATION",
    startTime: TIME,
    input: request,
    output: response.content,
    usageDetails: response.usage,
  })),
  langsmith: exchanges.map(({ request, response }, id) => ({
    id,
    run_type: "llm",
    start_time: TIME,
    inputs: request,
    outputs: response,
  })),
  "bedrock-log": [
    {
      schemaType: "ModelInvocationLog",
      timestamp: TIME,
      modelId: MODEL,
      input: { inputBodyJson: { messages: [{ role: "user", content: [{ text: "Go" }] }] } },
      output: {
        outputBodyJson: {
          output: { message: { content: [{ toolUse: { toolUseId: "a", name: "read", input: {} } }] } },
          usage: { inputTokens: 1000, outputTokens: 70 },
        },
      },
    },
  ],
  atif: [
    {
      schema_version: "ATIF-v1.7",
      agent: { name: "agent", model_name: MODEL },
      steps: [
        { source: "user", message: [text("Go")] },
        {
          source: "agent",
          message: "On it",
          tool_calls: [{ tool_call_id: "a", function_name: "read", arguments: {} }],
          observation: { results: [{ source_call_id: "a", content: OUTPUT }] },
          metrics: { prompt_tokens: 1000, completion_tokens: 70 },
        },
      ],
    },
  ],
  har: [
    {
      log: {
        version: "1.2",
        entries: exchanges.map(({ url, request, response }) => ({
          startedDateTime: TIME,
          time: 500,
          request: { method: "POST", url, postData: { text: JSON.stringify(request) } },
          response: { status: 200, content: { text: JSON.stringify(response) } },
        })),
      },
    },
  ],
  "swe-agent": [
    {
      trajectory: [],
      history: [
        user,
        { role: "assistant", content: "On it", action: "ls", tool_calls: toolCalls },
        { role: "tool", content: OUTPUT, tool_call_ids: ["a"] },
      ].map((message) => ({ ...message, agent: "main" })),
    },
  ],
  openhands: [
    { id: 0, source: "user", message: "", action: "message", args: { content: "Go" } },
    { id: 1, source: "agent", message: "", action: "run", args: {}, tool_call_metadata: link },
    { id: 2, source: "agent", observation: "run", content: OUTPUT, extras: {}, tool_call_metadata: link },
  ],
  otel: [span("a", "", { "gen_ai.operation.name": "invoke_agent" }), span("b", "a")],
  "ai-sdk messages": [user, ...sdkRound],
  "ai-sdk steps": [
    {
      content: [text("On it"), sdkCall, sdkResult],
      finishReason: "tool-calls",
      usage: { inputTokens: 1000, outputTokens: 70 },
      request: {},
      response: { modelId: MODEL, messages: sdkRound },
    },
  ],
  langchain: [
    { type: "human", data: { content: [text("Go")] } },
    {
      type: "ai",
      data: {
        content: "",
        tool_calls: [{ id: "a", name: "read", args: {} }],
        usage_metadata: { input_tokens: 1000 },
      },
    },
    { type: "tool", data: { content: OUTPUT, tool_call_id: "a" } },
  ],
  "pydantic-ai": [
    { kind: "request", parts: [{ part_kind: "user-prompt", content: "Go" }] },
    {
      kind: "response",
      model_name: MODEL,
      parts: [{ part_kind: "tool-call", tool_name: "read", tool_call_id: "a", args: {} }],
      usage: { input_tokens: 1000 },
    },
    {
      kind: "request",
      parts: [{ part_kind: "tool-return", tool_name: "read", tool_call_id: "a", content: OUTPUT }],
    },
  ],
  messages: [
    { model: MODEL, system: "Rules", tools: [{ name: "Read", input_schema: {} }], messages: history },
  ],
  exchanges,
  recording: [
    { format: "context-budget-recording", version: 1, command: "synthetic", time: TIME },
    ...exchanges.flatMap(({ request, response }, n) => [
      {
        type: "request",
        call: n + 1,
        time: TIME,
        path: "/v1/messages",
        settings: { model: MODEL },
        items: [...(n ? [[1, 0, 1]] : []), ...request.messages.slice(n).map((message) => ({ message }))],
      },
      { type: "response", call: n + 1, time: TIME, status: 200, body: response },
    ]),
  ],
};

const CORPUS = join(import.meta.dirname, "../../../shared/corpus");

/** The records of each transcript of the corpus that is no larger than this. */
export function corpusSeeds(maxBytes) {
  const names = existsSync(CORPUS) ? readdirSync(CORPUS, { recursive: true, encoding: "utf8" }).sort() : [];
  const transcripts = names.filter(
    (name) =>
      /[/\\].*\.(jsonl?|har|traj)$/.test(name) &&
      !/\.meta\.json|ui_messages/.test(name) &&
      statSync(join(CORPUS, name)).size <= maxBytes,
  );
  return Object.fromEntries(transcripts.map((name) => [name, recordsIn(readFileSync(join(CORPUS, name)))]));
}

function recordsIn(bytes) {
  const records = [];
  const splitter = new RecordSplitter({
    record: ({ value }) => records.push(value),
    problem: () => undefined,
  });
  splitter.write(bytes);
  splitter.end();
  return records;
}
