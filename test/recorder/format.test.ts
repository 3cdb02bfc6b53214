import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { call, open, openFile, result, text } from "../support/transcripts";
import { ask, inputsOf, json, KEY, message, modelResponse, post, recordAgainst, user } from "./support";

const HEADER = { format: "context-budget-recording", version: 1, command: "node agent.js" };
const MARK = { cache_control: { type: "ephemeral" } };

/** Two agents take turns. Each repeats one message and moves its cache mark. Call n reports 10,000 + n tokens. */
async function recordTwoAgents(turns) {
  const run = await recordAgainst((response, _seen, number) =>
    json(response, message(10_000 + number, `Reply ${number}`)),
  );
  const histories = ["main", "helper"].map((name) => [user([text(`Task for ${name}`)])]);
  for (let turn = 0; turn < turns; turn++) {
    for (const [agent, history] of histories.entries()) {
      const marked = [...history.slice(0, -1), user([{ ...history.at(-1).content[0], ...MARK }])];
      const setup = { system: `You are agent ${agent}.`, tools: [{ name: "read", input_schema: {} }] };
      const { body } = await post(`${run.anthropic}/v1/messages`, ask(marked, setup));
      history.push({ role: "assistant", content: JSON.parse(body).content }, user([text("Go on")]));
    }
  }
  return run.finish();
}

test("interleaved conversations are threads, and every block can be read again", async () => {
  const { format, threads, warnings, blocks, payload } = await recordTwoAgents(3);

  expect([format, warnings]).toEqual(["recording", []]);
  expect(threads.map(inputsOf)).toEqual([
    [10_000, 10_002, 10_004],
    [10_001, 10_003, 10_005],
  ]);
  const texts = [];
  for (const block of blocks) if (block.kind !== "unlogged") texts.push(await payload("main", block.id));
  expect(texts).toEqual([
    ...['{"name":"read","input_schema":{}}', "You are agent 0.", "Task for main"],
    ...["Reply 0", "Go on", "Reply 2", "Go on", "Reply 4"],
  ]);
});

test("a late call takes no more room than an early one", async () => {
  const { text: saved, threads } = await recordTwoAgents(60);
  const lengths = saved
    .split("\n")
    .filter((line) => line.includes('"type":"request"'))
    .map((line) => line.length);

  expect(threads.map(({ turns }) => turns.length)).toEqual([60, 60]);
  // Only the numbers grow, by a digit or two each.
  expect(lengths.at(-1)).toBeLessThan(lengths[7] + 20);
});

test("a kill in the middle of a line costs that line alone", async () => {
  const { text: saved } = await recordTwoAgents(2);
  const { threads, warnings } = await open(saved.slice(0, -30));

  expect(threads.map(inputsOf)).toEqual([
    [10_000, 10_002],
    [10_001, null],
  ]);
  expect(warnings).toMatchObject([{ line: 9, message: expect.stringMatching(/cut off/) }]);
});

test("a damaged line in the middle costs one turn, and is reported", async () => {
  const lines = (await recordTwoAgents(4)).text.split("\n");
  const { threads, warnings } = await open(lines.with(9, "damaged").join("\n"));

  expect(threads.flatMap(inputsOf).sort()).toEqual([10_000, 10_001, 10_002, 10_003, 10_005, 10_006, 10_007]);
  expect(warnings.map((warning) => warning.message).join()).toMatch(/missing or damaged/);
});

test("a request in flight shows with its results", async () => {
  let answer;
  const run = await recordAgainst((response) => (answer = () => json(response, message(100))));
  const history = [user("Hello"), { role: "assistant", content: [call("a")] }, user([result("a", "Found")])];
  const pending = post(`${run.anthropic}/v1/messages`, ask(history));
  await vi.waitFor(() => expect(answer && readFileSync(run.path, "utf8")).toContain("Found"), 10_000);

  expect(await openFile(run.path)).toMatchObject({
    turns: [{ reportedInputTokens: null }],
    toolResults: [{ id: "a" }],
  });
  answer();
  await pending;
  expect(await run.finish()).toMatchObject({
    turns: [{ reportedInputTokens: 100 }],
    toolResults: [{ id: "a" }],
  });
});

test("counting tokens is no call", async () => {
  const run = await recordAgainst((response) => json(response, { input_tokens: 5 }));
  await post(`${run.anthropic}/v1/messages/count_tokens`, ask());

  expect((await run.stop()).calls).toBe(0);
});

test("keys inside bodies are removed, and a parameter named like one stays", async () => {
  const tools = [
    {
      type: "mcp",
      server_url: "https://a:hidden-1@mcp.invalid/hidden-2?k=hidden-3",
      authorization: "hidden-4",
      headers: { "X-A": "hidden-5" },
    },
    { type: "function", name: "get", parameters: { properties: { token: { type: "string" }, headers: {} } } },
  ];
  const run = await recordAgainst(
    (response) => json(response, { ...modelResponse(100), tools }),
    (upstream) => ({ upstream, env: { OTHER_API_KEY: "hidden-6" } }),
  );
  const input = `env printed ${KEY}, hidden-6, hidden-7 and sk-ant-hidden-${"x".repeat(30)}`;
  const body = {
    model: "test-model",
    input,
    tools,
    mcp_servers: [{ authorization_token: "hidden-7" }],
    api_key: "hidden-8",
  };
  await post(`${run.openAi}/responses`, body, {
    headers: { authorization: `Bearer ${KEY}`, "x-other": "hidden-9" },
  });

  const { text: saved } = await run.finish();
  expect(JSON.parse(run.requests[0].body)).toEqual(body);
  expect(saved).not.toMatch(new RegExp(`hidden|${KEY}`));
  expect(saved).toContain(JSON.stringify(tools[1]));
});

test("a password that is a plain word stays in the conversation", async () => {
  const run = await recordAgainst(
    (response) => json(response, message(100)),
    (upstream) => ({ upstream, env: { DB_PASSWORD: "postgres" } }),
  );
  await post(`${run.anthropic}/v1/messages`, ask([user("Start postgres")]));

  expect((await run.finish()).text).toContain("Start postgres");
});

test("a recording with no call yet opens, and one of a later version is refused", async () => {
  expect(await open(HEADER)).toMatchObject({ format: "recording", turns: [] });
  await expect(open({ ...HEADER, version: 2 })).rejects.toThrow(/version 2.*Update Context Budget/);
});
