import Anthropic from "@anthropic-ai/sdk";
import OpenAI from "openai";
import { describe, expect, test } from "vitest";
import {
  ask,
  completion,
  completionEvents,
  inputsOf,
  json,
  KEY,
  message,
  messageEvents,
  modelResponse,
  modelResponseEvents,
  recordAgainst,
  sse,
  startStream,
  user,
} from "./support";

const history = (turn) =>
  turn === 1 ? [user("Hello")] : [user("Hello"), { role: "assistant", content: "Hi there" }, user("More")];
const openAi = ({ openAi: baseURL }, maxRetries) => new OpenAI({ baseURL, apiKey: KEY, maxRetries });

const CLIENTS = {
  "Anthropic messages": {
    path: "/v1/messages",
    whole: message,
    events: messageEvents,
    call: ({ anthropic: baseURL }, turn, stream, maxRetries) =>
      new Anthropic({ baseURL, apiKey: KEY, maxRetries }).messages.create(ask(history(turn), { stream })),
  },
  "OpenAI chat": {
    path: "/v1/chat/completions",
    whole: completion,
    events: completionEvents,
    call: (run, turn, stream, retries) =>
      openAi(run, retries).chat.completions.create(ask(history(turn), { stream })),
  },
  "OpenAI responses": {
    path: "/v1/responses",
    whole: modelResponse,
    events: modelResponseEvents,
    call: (run, turn, stream, retries) =>
      openAi(run, retries).responses.create({
        model: "test-model",
        stream,
        ...(turn === 1 ? { input: "Hello" } : { input: "More", previous_response_id: "resp_100" }),
      }),
  },
};

describe.each(
  Object.keys(CLIENTS).flatMap((name) => [
    [name, false],
    [name, true],
  ]),
)("%s, stream: %s", (name, stream) => {
  const { path, whole, events, call } = CLIENTS[name];
  const succeed = (response, input) =>
    stream ? startStream(response).end(sse(events(input))) : json(response, whole(input));
  const fail = (response, status) => json(response, { error: { message: `Bad key ${KEY}` } }, status);
  const read = async (run, turn, retries = 0) => {
    const answer = await call(run, turn, stream, retries);
    if (!stream) return answer;
    const received = [];
    for await (const event of answer) received.push(event);
    return received;
  };

  test("retries after a 429, a 500 and a dropped connection are not turns", async () => {
    const script = [
      (response) => response.destroy(),
      (response) => succeed(response, 100),
      (response) => fail(response, 429),
      (response) => fail(response, 500),
      (response) => succeed(response, 120),
    ];
    const run = await recordAgainst((response, _seen, number) => script[number](response));

    expect(await read(run, 1, 2)).toMatchObject(stream ? events(100) : whole(100));
    expect(await read(run, 2, 2)).toMatchObject(stream ? events(120) : whole(120));

    const { threads, turns, warnings, text } = await run.finish();
    expect(run.requests.map(({ url }) => url)).toEqual(Array(5).fill(path));
    expect(threads).toHaveLength(1);
    expect(turns.map((turn) => [turn.total, turn.outputTokens, turn.events])).toEqual([
      [100, 7, []],
      [120, 7, []],
    ]);
    expect(warnings.map((warning) => warning.message).join()).toMatch(/lost.*429.*500/);
    expect(text).not.toContain(KEY);
  });

  test.each([429, 500])("the client sees status %i", async (status) => {
    const run = await recordAgainst((response) => fail(response, status));

    await expect(read(run, 1)).rejects.toMatchObject({ status });
    expect((await run.finish()).turns).toEqual([]);
  });

  test("a connection dropped in the body fails the call, and only its retry is a turn", async () => {
    const run = await recordAgainst((response, _seen, number) => {
      if (number > 0) return succeed(response, 100);
      response.writeHead(200, { "content-type": stream ? "text/event-stream" : "application/json" });
      response.write(stream ? sse(events(99).slice(0, 1)) : '{"id":', () => response.destroy());
    });

    await expect(read(run, 1)).rejects.toThrow(/terminated|connection/i);
    await read(run, 1);
    expect(inputsOf(await run.finish())).toEqual([100]);
  });
});
