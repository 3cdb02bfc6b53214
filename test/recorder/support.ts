// A synthetic provider on loopback, and a recorder in front of it.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { buffer } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { startRecorder } from "../../src/recorder/recorder";
import { openFile, scratchFolder } from "../support/transcripts";

export const KEY = "dummy-key-0123456789";

/** `answer(response, seen, number)` is called for each request, counted from 0. */
export async function serve(answer, create = createServer) {
  const requests = [];
  const server = create(async (incoming, response) => {
    const { url, headers, rawHeaders } = incoming;
    const seen = { url, headers, rawHeaders, body: await buffer(incoming) };
    answer(response, seen, requests.push(seen) - 1);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

/** `settings(url)` must point the upstreams that the test calls at `url`. */
export async function recordAgainst(answer, settings = (url) => ({ upstream: url })) {
  const upstream = await serve(answer);
  const told = [];
  const folder = scratchFolder();
  const recorder = await startRecorder({
    command: ["node", "agent.js"],
    folder,
    env: {},
    tell: (message) => told.push(message),
    ...settings(upstream.url),
  });
  let stopped;
  const stop = () => (stopped ??= recorder.stop());
  onTestFinished(stop);
  return {
    ...upstream,
    told,
    stop,
    path: recorder.path,
    command: recorder.command,
    variables: recorder.variables,
    anthropic: recorder.variables.ANTHROPIC_BASE_URL,
    openAi: recorder.variables.OPENAI_BASE_URL,
    finish: async () => {
      await stop();
      return { text: readFileSync(recorder.path, "utf8"), ...(await openFile(recorder.path)) };
    },
  };
}

export async function send(url, body, options = {}) {
  const outgoing = request(url, { method: "POST", ...options });
  outgoing.end(Buffer.isBuffer(body) ? body : JSON.stringify(body));
  return (await once(outgoing, "response"))[0];
}

export async function post(url, body, options = {}) {
  const response = await send(url, body, options);
  return Object.assign(response, { body: await buffer(response) });
}

export const json = (response, body, status = 200) =>
  response
    .writeHead(status, { "content-type": "application/json", "retry-after-ms": "1" })
    .end(JSON.stringify(body));

export const sse = (events) =>
  events
    .map((event) => `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`)
    .join("");

export const startStream = (response) => response.writeHead(200, { "content-type": "text/event-stream" });

export const user = (content) => ({ role: "user", content });
export const ask = (messages = [user("Hello")], more = {}) => ({
  model: "test-model",
  max_tokens: 9,
  messages,
  ...more,
});
export const inputsOf = ({ turns }) => turns.map((turn) => turn.reportedInputTokens);

export const message = (input, text = "Hi there") => ({
  id: `msg_${input}`,
  type: "message",
  role: "assistant",
  model: "test-model",
  content: [{ type: "text", text }],
  stop_reason: "end_turn",
  usage: { input_tokens: input, output_tokens: 7 },
});

export const messageEvents = (input) => [
  { type: "message_start", message: { ...message(input), content: [], stop_reason: null } },
  { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
  { type: "content_block_delta", index: 0, delta: { type: "text_delta", text: "Hi there" } },
  { type: "content_block_stop", index: 0 },
  { type: "message_delta", delta: { stop_reason: "end_turn" }, usage: { output_tokens: 7 } },
  { type: "message_stop" },
];

export const completion = (input) => ({
  id: `chat_${input}`,
  model: "test-model",
  choices: [{ index: 0, message: { role: "assistant", content: "Hi there" }, finish_reason: "stop" }],
  usage: { prompt_tokens: input, completion_tokens: 7 },
});

export const completionEvents = (input) => [
  { model: "test-model", choices: [{ index: 0, delta: { role: "assistant", content: "Hi there" } }] },
  { model: "test-model", choices: [{ index: 0, delta: {}, finish_reason: "stop" }] },
  { model: "test-model", choices: [], usage: completion(input).usage },
];

export const modelResponse = (input) => ({
  id: `resp_${input}`,
  object: "response",
  model: "test-model",
  output: [{ type: "message", role: "assistant", content: [{ type: "output_text", text: "Hi there" }] }],
  usage: { input_tokens: input, output_tokens: 7 },
});

export const modelResponseEvents = (input) => [
  { type: "response.created", response: { ...modelResponse(input), output: [], usage: null } },
  { type: "response.output_text.delta", delta: "Hi there" },
  { type: "response.completed", response: modelResponse(input) },
];
