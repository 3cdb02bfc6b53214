import fc from "fast-check";
import { expect, test } from "vitest";
import { Secrets } from "../../src/recorder/secrets";
import {
  ask,
  completion,
  json,
  KEY,
  message,
  messageEvents,
  modelResponse,
  post,
  recordAgainst,
  sse,
  startStream,
  user,
} from "./support";

const SHAPED = `sk-ant-synthetic-${"0123456789".repeat(4)}`;
const inFives = (text) => text.match(/.{1,5}/gs);

const [START, , , , ...END] = messageEvents(100);
const blockStart = (index, content_block) => ({ type: "content_block_start", index, content_block });
const blockDelta = (index, delta) => ({ type: "content_block_delta", index, delta });
const anthropic = (block, field) => (parts) => [
  START,
  blockStart(0, block),
  ...parts.map((part) => blockDelta(0, { [field]: part })),
  ...END,
];
const chat = (deltas) => [
  ...deltas.map((delta) => ({ choices: [{ index: 0, delta }] })),
  { choices: [{ index: 0, delta: {}, finish_reason: "stop" }], usage: completion(100).usage },
];
const chatCall = (index, text) => ({ tool_calls: [{ index, function: { name: "run", arguments: text } }] });
const gemini = (more) => (parts) => [
  ...parts.map((text) => ({ candidates: [{ content: { role: "model", parts: [{ text, ...more }] } }] })),
  { candidates: [{ finishReason: "STOP" }], usageMetadata: { promptTokenCount: 100 } },
];

const STREAMS = {
  "Anthropic's text": anthropic({ type: "text", text: "" }, "text"),
  "Anthropic's thinking": anthropic({ type: "thinking", thinking: "" }, "thinking"),
  "Anthropic's arguments": anthropic({ type: "tool_use", id: "a", name: "run", input: {} }, "partial_json"),
  "a block for each part": (parts) => [
    START,
    ...parts.map((text, index) => blockStart(index, { type: "text", text })),
    ...END,
  ],
  "chat text": (parts) => chat(parts.map((content) => ({ content }))),
  "chat reasoning": (parts) => chat(parts.map((reasoning_content) => ({ reasoning_content }))),
  "interleaved chat calls": (parts) => chat(parts.flatMap((part) => [chatCall(0, part), chatCall(1, " ")])),
  "Gemini's text": gemini({}),
  "Gemini's thoughts": gemini({ thought: true }),
  "the Responses API": (parts) => [
    ...parts.map((delta) => ({ type: "response.output_text.delta", delta })),
    {
      type: "response.completed",
      response: {
        ...modelResponse(100),
        output: [
          { type: "message", role: "assistant", content: [{ type: "output_text", text: parts.join("") }] },
        ],
      },
    },
  ],
};

/** Returns the file, and the text of each block as the chart and the page would show it. */
async function recordCall(answer, body = ask(), settings = {}) {
  const run = await recordAgainst(answer, (upstream) => ({ upstream, ...settings }));
  const response = await post(`${run.anthropic}/v1/messages`, body, { headers: { "x-api-key": KEY } });
  const { text, blocks, payload, turns } = await run.finish();
  const shown = [];
  for (const { kind, id } of blocks) if (kind !== "unlogged") shown.push(await payload("main", id));
  return { text, shown: shown.join(""), turns, received: String(response.body) };
}

test.each(Object.keys(STREAMS))("keys split over %s are removed, and all else stays", async (name) => {
  const stream = sse(STREAMS[name](inFives(`{"say":"Use ${KEY}, or ${SHAPED}."}`)));
  const { text, shown, turns, received } = await recordCall((response) => startStream(response).end(stream));

  expect(shown).toContain('{"say":"Use [removed], or [removed]."}');
  expect(text).not.toMatch(/dummy|0123|5678/);
  expect(turns.map((turn) => turn.reportedInputTokens)).toEqual([100]);
  expect(received).toBe(stream);
});

test("wherever a stream is cut, and however it is escaped, it reads as the text without its keys", () => {
  const password = 'pa/ss"w\\ord-é1';
  const secrets = new Secrets({ MY_API_KEY: KEY, DB_PASSWORD: password }, [], []);
  const words = fc.array(fc.constantFrom(KEY, SHAPED, password, "dummy", "C:\\new", "😀", ""), {
    maxLength: 8,
  });
  const escapes = fc.constantFrom(
    (text) => text,
    (text) => text.replaceAll("/", "\\/"),
    (text) => text.replaceAll("-", "\\u002d").replaceAll("é", "\\u00E9"),
  );
  fc.assert(
    fc.property(words, escapes, fc.array(fc.nat(200)), (said, escape, cuts) => {
      const whole = escape(JSON.stringify(said.join("\n")));
      const ends = [0, ...cuts.sort((a, b) => a - b), Infinity];
      const events = ends.slice(1).map((end, at) => ({ partial_json: whole.slice(ends[at], end) }));

      const saved = JSON.parse(secrets.stringify(events, true));

      expect(JSON.parse(saved.map((event) => event.partial_json).join(""))).toBe(
        said.map((word) => ([KEY, SHAPED, password].includes(word) ? "[removed]" : word)).join("\n"),
      );
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a key is removed from a property's name, and from blocks that are sent back", async () => {
  const content = [
    ...inFives(`Use ${KEY}.`).map((text) => ({ type: "text", text })),
    { type: "tool_use", id: "a", name: "run", input: { [KEY]: 1 } },
  ];
  const history = [user(`Try ${SHAPED}`), { role: "assistant", content }, user("Thanks")];
  const { text, shown } = await recordCall((response) => json(response, message(100)), ask(history));

  expect(text).not.toMatch(/dummy|0123/);
  expect(shown).toMatch(/Try \[removed\]Use \[removed\]\..*\{"\[removed\]":1\}Thanks/);
});

test("a reply's tokens are not kept beside its text", async () => {
  const reply = completion(100);
  const tokens = inFives(KEY).map((token) => ({ token, bytes: [...Buffer.from(token)] }));
  Object.assign(reply.choices[0], { logprobs: { content: tokens } });

  expect((await recordCall((response) => json(response, reply))).text).not.toContain("bytes");
});

test.each([
  [["node", "agent.js", "--api-key", "hidden-1"]],
  [["node", "agent.js", "--github-token=hidden-1"]],
  [["sh", "-c", "A=1 SEARCH_API_KEY='hidden-1' node agent.js"]],
])("a key in the command %j is removed from the conversation", async (command) => {
  const reply = (response) => json(response, message(100, "ps shows hidden-1."));

  expect((await recordCall(reply, ask(), { command })).shown).toContain("ps shows [removed].");
});

test("a key that only another endpoint was sent is removed", async () => {
  const run = await recordAgainst((response) => json(response, message(100, KEY)));
  await post(`${run.openAi}/embeddings`, {}, { headers: { authorization: `Bearer ${KEY}` } });
  await post(`${run.anthropic}/v1/messages`, ask());

  expect((await run.finish()).text).not.toContain(KEY);
});
