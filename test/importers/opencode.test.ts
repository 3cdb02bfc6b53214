// All exports here are synthetic.
import { expect, test } from "vitest";
import { draftOf, heldAt, readsEveryPayload } from "../support/drafts";
import { opencode2 } from "../support/event-logs";
import { open, png, text } from "../support/transcripts";

const T0 = 1767225600000;
const tokens = (input, more = {}) => ({
  input,
  output: 20,
  reasoning: 0,
  cache: { read: 0, write: 0 },
  ...more,
});
const step = (parts, counts = tokens(1000), reason = "stop") => [
  { type: "step-start" },
  ...parts,
  { type: "step-finish", tokens: counts, reason },
];
const user = (...parts) => ({ info: { role: "user" }, parts });
const reply = (parts, info = {}) => ({ info: { role: "assistant", modelID: "gpt-5", ...info }, parts });
const says = (words, info) => reply(step([text(words)]), info);
const tool = (callID, state) => ({ type: "tool", tool: "read", callID, state: { input: {}, ...state } });
/** Message `m<i>` is written at second i, and takes half of it. */
const session = (...messages) => ({
  info: { id: "ses_synthetic", title: "Synthetic" },
  messages: messages.map(({ info, parts }, i) => ({
    info: { id: `m${i}`, time: { created: T0 + 1000 * i, completed: T0 + 1000 * i + 500 }, ...info },
    parts,
  })),
});

test("a tool part is a call and, once it has ended, a result", async () => {
  const image = { mime: "image/png", url: `data:image/png;base64,${png(20, 10).source.data}` };
  const calls = [
    tool("c1", { status: "completed", output: "A", metadata: { preview: "copy" }, attachments: [image] }),
    tool("c2", { status: "error", error: "missing" }),
    tool("c3", { status: "running" }),
  ];
  const opened = await open(session(user(text("a")), reply(step(calls))));
  expect(opened.format).toBe("opencode");
  expect(opened.toolResults).toMatchObject([
    { id: "c1", tool: "read", turn: 1, isError: false },
    { id: "c2", isError: true },
  ]);
  expect(await opened.payload("main", opened.blocks.find(({ result }) => result).id)).toBe(
    "A\n[image 20×10]",
  );
});

test("the output holds the reasoning once, whichever way it was logged", () => {
  const counts = { output: 50, reasoning: 30, cache: { read: 700, write: 200 } };
  const logged = [1080, 1050, undefined].map((total) => reply(step([], tokens(100, { ...counts, total }))));
  expect(draftOf(session(...logged)).turns.map(({ usage }) => usage)).toEqual(
    [80, 50, 50].map((output) => ({ input: 1000, output, thinking: 30, cacheRead: 700, cacheWrite: 200 })),
  );
});

test("each step is a turn, with only the times that are a call's", () => {
  const read = step([tool("c1", { status: "completed", output: "A" })]);
  const { turns } = draftOf(
    session(says("A"), reply(read), reply([...read, ...step([], tokens(1200), "length")])),
  );
  expect(turns.map((turn) => [turn.usage.input, turn.startedAt, turn.endedAt, turn.outputWasCut])).toEqual([
    [1000, T0, T0 + 500, false],
    [1000, T0 + 1000, null, false],
    [1000, null, null, false],
    [1200, null, null, true],
  ]);
});

test("a message without usage that failed is no turn, and stays only if the user stopped it", () => {
  const failed = (name) => reply([text(name)], { error: { name }, tokens: tokens(0) });
  const draft = draftOf(session(failed("APIError"), failed("MessageAbortedError"), says("A")));
  expect(draft.turns).toHaveLength(1);
  expect(heldAt(draft, 1)).toEqual(["MessageAbortedError"]);
});

test("a pruned result gives way to its stub from then on", async () => {
  const pruned = tool("c1", { status: "completed", output: "long", time: { compacted: T0 + 1700 } });
  const exported = session(reply(step([pruned])), says("A"), user(text("b")), says("B"));
  const draft = draftOf(exported);
  expect(heldAt(draft, 2)).toEqual(["{}", "long"]);
  expect(heldAt(draft, 3)).toEqual(["{}", "A", "[Old tool result content cleared]", "b"]);
  expect(draft.turns[2].events).toEqual(["clearing"]);
  const opened = await open(exported);
  expect(opened.toolResults).toHaveLength(1);
  await readsEveryPayload(opened);
});

test("a summary replaces all but the kept tail, and the summary before it", () => {
  const compaction = (summary, tail) => [
    user({ type: "compaction", tail_start_id: tail }),
    says(summary, { summary: true, finish: "stop" }),
  ];
  const draft = draftOf(
    session(
      ...[user(text("a")), says("A"), user(text("b")), says("B")],
      ...[...compaction("first", "m2"), says("C"), ...compaction("second"), says("D")],
    ),
  );
  expect(heldAt(draft, 4)).toEqual(["b", "B", "What did we do so far?", "first"]);
  expect(heldAt(draft, 6)).toEqual(["What did we do so far?", "second"]);
  expect(draft.turns[3].events).toEqual(["compaction"]);
});

test("added text is injected, unsent parts are left out and unknown ones are reported", async () => {
  const opened = await open(
    session(
      user({ ...text("file body"), synthetic: true }, { ...text("note"), ignored: true }),
      user({ type: "file", mime: "text/plain" }, { type: "agent" }),
      reply(step([{ type: "patch" }, { type: "hologram" }]), { system: ["Be brief."] }),
    ),
  );
  expect(opened.blocks.map(({ kind }) => kind)).toEqual(["system", "injected", "assistant"]);
  expect(opened.warnings).toMatchObject([{ message: expect.stringContaining("hologram") }]);
  await readsEveryPayload(opened);
});

test("a subagent's export after its parent's is a thread of it", async () => {
  const child = { ...session(says("B")), info: { id: "ses_child", parentID: "ses_synthetic" } };
  const { threads } = await open([session(says("A")), child]);
  expect(threads.map(({ id, parentId }) => [id, parentId])).toEqual([
    ["main", null],
    ["ses_child", "main"],
  ]);
});

test.each([
  "...output truncated...\n\nFull output saved to: /tmp/tool_1\n\nlast lines",
  "first\n\n... output truncated; full content saved to /tmp/tool_1 ...\n\nlast",
  "first\n... 120 lines truncated; full content saved to /tmp/tool_1 ...",
])("a saved output is a capped result: %j", async (output) => {
  const { findings } = await open(
    session(reply(step([tool("c1", { status: "completed", output })])), says("A")),
  );
  expect(findings.map(({ rule }) => rule)).toContain("result-capped");
});

test("version 2 has flat messages, reasoning beside the output, and a summary that replaces all", async () => {
  const failed = {
    type: "tool",
    id: "b",
    name: "read",
    state: { status: "error", error: { message: "No" } },
  };
  const counts = tokens(100, { output: 50, reasoning: 30, cache: { read: 700, write: 200 } });
  const exported = {
    info: { id: "ses_synthetic" },
    messages: [
      { type: "user", text: "Go", files: [{ mime: "text/plain", name: "a.txt", data: btoa("File") }] },
      { type: "model-switched" },
      opencode2.reply([opencode2.tool("a", "A"), failed], 0, { tokens: counts }),
      opencode2.reply([], 0, { error: { message: "Overloaded" } }),
      opencode2.reply([text("Done")], 1100),
      { type: "compaction", status: "failed" },
      { type: "compaction", status: "completed", summary: "Summary", recent: "Recent", tokens: tokens(1150) },
      { type: "idle" },
      opencode2.reply([text("Again")], 900),
    ],
  };
  const draft = draftOf(exported);
  expect(draft.turns.map(({ usage }) => [usage.input, usage.output])).toEqual([
    [1000, 80],
    [1100, 20],
    [900, 20],
  ]);
  expect(draft.turns[1].usage.billed.map(({ input }) => input)).toEqual([1150, 1100]);
  expect(heldAt(draft, 2)).toEqual(["Go", "File", "{}", "", "A", "No"]);
  expect(heldAt(draft, 3)).toEqual(["Summary Recent"]);
  const opened = await open(exported);
  expect(opened).toMatchObject({ warnings: [], toolResults: [{ isError: false }, { isError: true }] });
  await readsEveryPayload(opened);
});

test("a fork's copy of its parent is context", () => {
  const at = (created) => opencode2.reply([text("A")], 100, { time: { created } });
  const info = { id: "ses_fork", fork: { sessionID: "ses_parent" }, time: { created: T0 } };
  const draft = draftOf({ info, messages: [at(T0 - 1), at(T0 + 1)] });
  expect([draft.turns.length, heldAt(draft, 1)]).toEqual([1, ["A"]]);
});

test("a session's own cost stands in for a price that we lack", async () => {
  const exports = [
    session(says("A", { modelID: "in-house", cost: 0.25 })),
    {
      info: { id: "ses_2" },
      messages: [opencode2.reply([], 100, { model: { id: "in-house" }, cost: 0.25 })],
    },
  ];
  for (const exported of exports) expect((await open(exported)).cost.dollars).toBe(0.25);
});
