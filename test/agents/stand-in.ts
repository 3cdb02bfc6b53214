// A scripted model on loopback, in the streaming forms of Anthropic's Messages, OpenAI's Responses and Gemini.
// It counts each request with o200k and reports that. Of the requests it keeps only the tool results, in memory.
import { once } from "node:events";
import { createServer } from "node:http";
import { buffer } from "node:stream/consumers";
import { zstdDecompressSync } from "node:zlib";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { onTestFinished } from "vitest";

const OUTPUT_TOKENS = 20;
const list = (value) => [value ?? []].flat();
const json = (value) => JSON.stringify(value, (key, inner) => (key === "cache_control" ? undefined : inner));
const textOf = (content) =>
  list(content)
    .map((part) => (typeof part === "string" ? part : (part.text ?? json(part))))
    .join("\n");

/** `read` gives a request's definitions, and its texts with each tool result as `{ result }`. */
const messages = {
  path: /\/v1\/messages$/,
  read: (body) => ({
    tools: list(body.tools).filter((tool) => !tool.defer_loading),
    texts: [
      textOf(body.system),
      ...body.messages
        .flatMap(({ content }) => content)
        .map((part) => (part.type === "tool_result" ? { result: textOf(part.content) } : textOf(part))),
    ],
  }),
  events(call, id, input, { model }) {
    const usage = { input_tokens: input, output_tokens: OUTPUT_TOKENS };
    const [block, delta] = call
      ? [
          { type: "tool_use", id: `toolu_${id}`, name: call.name, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(call.input) },
        ]
      : [
          { type: "text", text: "" },
          { type: "text_delta", text: "Done." },
        ];
    const message = { id: `msg_${id}`, type: "message", role: "assistant", model, content: [], usage };
    return [
      { type: "message_start", message },
      { type: "content_block_start", index: 0, content_block: block },
      { type: "content_block_delta", index: 0, delta },
      { type: "content_block_stop", index: 0 },
      { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
      { type: "message_stop" },
    ];
  },
};

const responses = {
  path: /\/responses$/,
  read: (body) => ({
    tools: [body, ...body.input].flatMap(({ tools }) => list(tools)),
    texts: [
      textOf(body.instructions),
      ...body.input
        .filter(({ tools }) => !tools)
        .map((item) =>
          /_call_output$/.test(item.type) ? { result: textOf(item.output) } : textOf(item.content ?? item),
        ),
    ],
  }),
  events(call, id, inputTokens, { model }) {
    const { input, ...named } = { ...call, id: `fc_${id}`, call_id: `call_${id}`, status: "completed" };
    const item = !call
      ? {
          type: "message",
          id: `msg_${id}`,
          role: "assistant",
          content: [{ type: "output_text", text: "Done." }],
        }
      : typeof input === "string"
        ? { type: "custom_tool_call", ...named, input }
        : { type: "function_call", ...named, arguments: JSON.stringify(input) };
    const usage = {
      input_tokens: inputTokens,
      output_tokens: OUTPUT_TOKENS,
      total_tokens: inputTokens + OUTPUT_TOKENS,
    };
    const response = {
      id: `resp_${id}`,
      object: "response",
      model,
      status: "completed",
      output: [item],
      usage,
    };
    return [
      { type: "response.output_item.added", output_index: 0, item },
      { type: "response.output_item.done", output_index: 0, item },
      { type: "response.completed", response },
    ];
  },
};

const gemini = {
  path: /\/models\/.*:streamGenerateContent$/,
  read: (body) => ({
    tools: list(body.tools).flatMap(({ functionDeclarations }) => list(functionDeclarations)),
    texts: [
      textOf(body.systemInstruction?.parts),
      ...body.contents
        .flatMap(({ parts }) => parts)
        .map(({ functionResponse: answer, functionCall, text }) =>
          answer
            ? { result: textOf(answer.response.output ?? answer.response) }
            : textOf(functionCall ?? text),
        ),
    ],
  }),
  events(call, id, input) {
    const part = call ? { functionCall: { name: call.name, args: call.input } } : { text: "Done." };
    const usageMetadata = {
      promptTokenCount: input,
      candidatesTokenCount: OUTPUT_TOKENS,
      totalTokenCount: input + OUTPUT_TOKENS,
    };
    const candidates = [{ index: 0, finishReason: "STOP", content: { role: "model", parts: [part] } }];
    return [{ responseId: `resp_${id}`, candidates, usageMetadata }];
  },
};

/** What Gemini CLI calls when it is signed in with Google. */
const codeAssist = {
  path: /\/v1internal:streamGenerateContent$/,
  read: ({ request }) => gemini.read(request),
  events: (...reply) => gemini.events(...reply).map((response) => ({ response })),
};
const ACCOUNT = { currentTier: { id: "standard-tier" }, cloudaicompanionProject: "synthetic" };

/**
 * Each step makes a call from the last result. `results` are those in the agent's latest request, and `inputs` the
 * sizes of its requests. One without tools, such as for a title, is under `sideInputs`.
 */
export async function startStandIn(steps) {
  const model = { url: "", results: [], inputs: [], sideInputs: [], paths: new Set(), headerNames: [] };
  let calls = 0;
  const server = createServer(async (request, response) => {
    const [path] = request.url.split("?");
    if (path.endsWith(":loadCodeAssist"))
      return response.writeHead(200, { "content-type": "application/json" }).end(json(ACCOUNT));
    const dialect = [messages, responses, gemini, codeAssist].find((known) => known.path.test(path));
    if (!dialect || request.method !== "POST") return response.writeHead(404).end();

    const bytes = await buffer(request);
    const body = JSON.parse(
      request.headers["content-encoding"] === "zstd" ? zstdDecompressSync(bytes) : bytes,
    );
    const { tools, texts } = dialect.read(body);
    const results = texts.flatMap(({ result }) => result ?? []);
    const input = [...tools.map(json), ...texts].reduce(
      (sum, text) => sum + countTokens(text.result ?? text) + 4,
      0,
    );
    model.paths.add(path);
    model.headerNames = Object.keys(request.headers);
    (tools.length > 0 ? model.inputs : model.sideInputs).push(input);
    if (results.length > model.results.length) model.results = results;

    const call = tools.length > 0 && steps[results.length]?.(results.at(-1));
    response.writeHead(200, { "content-type": "text/event-stream" });
    for (const event of dialect.events(call, ++calls, input, body))
      response.write(`${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`);
    response.end();
  });
  // Codex tries a WebSocket first, and falls back on this status.
  server.on("upgrade", (_, socket) =>
    socket.end("HTTP/1.1 426 Upgrade Required\r\nContent-Length: 0\r\n\r\n"),
  );
  server.on("connect", (_, socket) => socket.end("HTTP/1.1 403 Forbidden\r\n\r\n"));
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  model.url = `http://127.0.0.1:${server.address().port}`;
  return model;
}
