// Synthetic transcripts on which work that grows faster than the input would never end.
import { expect, test, vi } from "vitest";
import { piReply, span, SYNTHETIC } from "../fuzz/seeds";
import { call, jsonl, result, scratchFolder, Session, text } from "../support/transcripts";
import { HANG_MS, refusalOf, reportOf, times } from "./capped-cli";

vi.setConfig({ testTimeout: 2 * HANG_MS });

const folderOf = (records) => scratchFolder({ run: jsonl(records) });
const user = (content) => ({ role: "user", content });
const exchange = (messages) => ({
  request: { model: "claude-sonnet-4-5", messages },
  response: { content: [text("Done")], stop_reason: "end_turn" },
});
const ROOMY = { heapMb: 1024 };

const opened = (records) => reportOf(folderOf(records), ROOMY);

test("records of 200,000 blocks, all with one id", async () => {
  const { threads } = await opened([
    user("Go"),
    { role: "assistant", content: times(200_000, () => call("a")) },
    user(times(200_000, () => result("a", "ok"))),
  ]);
  expect(threads[0].toolResults).toHaveLength(200_000);
});

test("20,000 threads, each with a model of its own", async () => {
  const records = times(20_000, (agentId) => {
    const session = new Session({ agentId: `a${agentId}`, isSidechain: true }).user("Go");
    return session.reply([text("Done")], { input: 500, message: { model: `claude-${agentId}` } }).records;
  });
  expect((await opened(records.flat())).threads).toHaveLength(20_000);
});

test("two long requests that share only their start", async () => {
  const request = (word) => exchange([user("Go"), ...times(40_000, (n) => user(`${word} ${n}`))]);
  const { threads } = await opened([request("old"), request("new")]);
  const [first, second] = threads[0].turns.map(({ composition }) => composition.user);
  expect(second).toBe(first);
});

test("20,000 agent spans, each inside the last", async () => {
  const agents = times(20_000, (n) =>
    span(`a${n}`, `a${n - 1}`, { "gen_ai.operation.name": "invoke_agent" }),
  );
  const calls = times(20_000, (n) => span(`c${n}`, `a${19_999 - n}`));
  expect((await opened([...agents, ...calls])).threads.flatMap(({ turns }) => turns)).toHaveLength(20_000);
});

test("names of a megabyte are cut, and texts that invite backtracking are read", async () => {
  const long = (part) => part.repeat(2 ** 20 / part.length);
  const texts = [
    " ",
    "<system-reminder>",
    "<skill></skill>",
    "<tool_call> ",
    "```\n",
    "<system-reminder>\n</system-reminder>\n",
  ].map(long);
  const { threads } = await opened([
    {
      model: long("/claude-"),
      messages: [
        ...texts.flatMap((words) => [user(`${words}.`), { role: "assistant", content: `${words}.` }]),
        { role: "assistant", content: [call("a", long("read"))] },
        user(times(1000, () => result("a", "ok"))),
      ],
    },
  ]);
  expect(threads[0].turns[0].model).toHaveLength(300);
  expect(threads[0].toolResults[999].tool).toBe(`${"read".repeat(30)}…`);
});

const claudeReply = (uuid, parentUuid) =>
  new Session().reply([text("Done")], { input: 9, uuid, parentUuid, message: { id: uuid } }).records[0];
const toAndFro = (reply, prompt) => [
  ...times(20_000, (n) => reply(`r${n}`, n ? `r${n - 1}` : null)),
  ...times(20_000, (n) => prompt(`p${n}`, n % 2 ? "r0" : "r19999")),
];
const [header, request] = SYNTHETIC.recording;

test.for([
  [
    "Claude Code's rewinds",
    () =>
      toAndFro(claudeReply, (uuid, parentUuid) => ({ type: "user", uuid, parentUuid, message: user("On") })),
    /limit of 50 times/,
  ],
  ["pi's branches", () => toAndFro(piReply, piReply), /limit of 50 times/],
  [
    "a recording's repeats",
    () => [
      header,
      ...times(40, (n) => ({
        ...request,
        call: n,
        items: n
          ? times(2, () => [n - 1, 0, 2 ** (n - 1)])
          : [{ message: user(times(100, () => text("Go"))) }],
      })),
    ],
    /limit of 200,000 blocks/,
  ],
  [
    "threads",
    () => times(100_001, (n) => ({ type: "user", isSidechain: true, agentId: `${n}`, message: user("Go") })),
    /limit of 100,000 threads/,
  ],
  [
    "turns",
    () => times(500_001, (n) => ({ type: "assistant", message: { id: `${n}`, content: [] } })),
    /limit of 500,000 turns/,
  ],
  [
    "blocks",
    () => times(2001, () => ({ type: "user", message: user(Array(1000).fill("Go")) })),
    /limit of 2,000,000 blocks/,
  ],
])("%s past the limit are refused", async ([, records, cause]) => {
  expect(await refusalOf(folderOf(records()), { heapMb: 2048 })).toMatch(cause);
});
