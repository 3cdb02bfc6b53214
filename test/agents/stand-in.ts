// A scripted model on loopback, in the streaming forms of Anthropic's Messages and OpenAI's Responses.
import { once } from "node:events";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

const textOf = (content) =>
  Array.isArray(content) ? content.map((part) => part.text ?? "").join("\n") : content;

const messages = {
  results: (body) =>
    body.messages
      .flatMap(({ content }) => content)
      .filter(({ type }) => type === "tool_result")
      .map(({ content }) => textOf(content)),
  events(call, id) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const [block, delta] = call
      ? [
          { type: "tool_use", id: `toolu_${id}`, name: call.name, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify(call.input) },
        ]
      : [
          { type: "text", text: "" },
          { type: "text_delta", text: "Done." },
        ];
    const message = {
      id: `msg_${id}`,
      type: "message",
      role: "assistant",
      model: "stand-in",
      content: [],
      usage,
    };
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
  results: (body) =>
    body.input.filter(({ type }) => /_call_output$/.test(type)).map(({ output }) => textOf(output)),
  events(call, id) {
    const { input, ...named } = { ...call, call_id: `call_${id}` };
    const item = !call
      ? { type: "message", role: "assistant", content: [{ type: "output_text", text: "Done." }] }
      : typeof input === "string"
        ? { type: "custom_tool_call", ...named, input }
        : { type: "function_call", ...named, arguments: JSON.stringify(input) };
    return [
      { type: "response.output_item.done", output_index: 0, item },
      { type: "response.completed", response: { id: `resp_${id}` } },
    ];
  },
};

/** Each step makes a call from the last result. `results` are those in the agent's latest request. */
export async function startStandIn(steps) {
  const model = { url: "", results: [] };
  const server = createServer(async (request, response) => {
    const dialect = { "/v1/messages": messages, "/v1/responses": responses }[request.url.split("?")[0]];
    if (!dialect || request.method !== "POST") return response.writeHead(404).end();
    const results = dialect.results(await json(request));
    if (results.length > model.results.length) model.results = results;
    const events = dialect.events(steps[results.length]?.(results.at(-1)), results.length);
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join(""));
  });
  // Codex tries a WebSocket first, and falls back on this status.
  server.on("upgrade", (_, socket) =>
    socket.end("HTTP/1.1 426 Upgrade Required\r\nContent-Length: 0\r\n\r\n"),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  model.url = `http://127.0.0.1:${server.address().port}`;
  return model;
}
