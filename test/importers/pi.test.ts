// All sessions here are synthetic.
import fc from "fast-check";
import { expect, test } from "vitest";
import { pi } from "../../src/importers/pi/format";
import { draftOf, heldAt, readsEveryPayload } from "../support/drafts";
import { open, text } from "../support/transcripts";

const header = { type: "session", version: 3, id: "synthetic", cwd: "/app" };
const message = (body) => ({ type: "message", message: body });
const user = (words) => message({ role: "user", content: words });
const reply = (content, input = 1000, more = {}) =>
  message({
    role: "assistant",
    content: typeof content === "string" ? [text(content)] : content,
    api: "anthropic-messages",
    model: "claude-sonnet-4-5",
    usage: { input, output: input ? 5 : 0, cacheRead: 0, cacheWrite: 0 },
    stopReason: "stop",
    ...more,
  });
const toolCall = { type: "toolCall", id: "c1", name: "bash", arguments: { command: "ls" } };
/** Entries get the ids e0, e1 and so on, and follow each other unless they name a parent. */
const tree = (...entries) => [
  header,
  ...entries.map((entry, i) => ({ id: `e${i}`, parentId: i ? `e${i - 1}` : null, ...entry })),
];

test("a call has its whole usage, its times and its result", async () => {
  const usage = { input: 10, output: 90, reasoning: 40, cacheRead: 700, cacheWrite: 300, cacheWrite1h: 100 };
  const records = tree(
    user("list"),
    {
      ...reply([{ type: "thinking", thinking: "hm" }, toolCall], 0, {
        usage,
        stopReason: "length",
        timestamp: 1767225600000,
      }),
      timestamp: "2026-01-01T00:00:02Z",
    },
    message({ role: "toolResult", toolCallId: "c1", toolName: "bash", content: [text("no")], isError: true }),
  );
  expect(draftOf(records).turns).toMatchObject([
    {
      model: "claude-sonnet-4-5",
      usage: { input: 1010, output: 90, thinking: 40, cacheRead: 700, cacheWrite: 300, cacheWriteHour: 100 },
      startedAt: 1767225600000,
      endedAt: 1767225602000,
      outputWasCut: true,
    },
  ]);
  const opened = await open(records);
  expect(opened.format).toBe("pi");
  expect(opened.toolResults).toMatchObject([{ id: "c1", tool: "bash", turn: 1, isError: true }]);
  await readsEveryPayload(opened);
});

test("a failed reply is a turn only if it was counted, and is not sent again", () => {
  const entries = [
    user("a"),
    reply("lost", 0, { stopReason: "error" }),
    reply([text("half"), toolCall], 1000, { stopReason: "aborted" }),
    reply("done"),
  ];
  expect(draftOf(tree(...entries)).turns).toHaveLength(2);
  expect(heldAt(draftOf(tree(...entries)), 2)).toEqual(["a"]);
  expect(heldAt(draftOf([{ ...header, version: undefined }, ...entries]), 2)).toEqual(["a", "lost", "half"]);
});

test("a branch leaves its sibling out, and a return brings it back", () => {
  const draft = draftOf(
    tree(
      ...[user("a"), reply("A"), user("b"), reply("B")],
      ...[{ type: "branch_summary", summary: "tried b", parentId: "e1" }, reply("C")],
      ...[{ ...user("d"), parentId: "e3" }, reply("D")],
    ),
  );
  expect(heldAt(draft, 3)).toEqual(["a", "A", "tried b"]);
  expect(heldAt(draft, 4)).toEqual(["a", "A", "b", "B", "d"]);
  expect(draft.turns.map(({ events }) => events)).toEqual([[], [], ["rewind"], ["rewind"]]);
});

test("version 1 names the first kept entry by its index", () => {
  const compaction = { type: "compaction", summary: "so far", firstKeptEntryIndex: 3 };
  const draft = draftOf([header, user("a"), reply("A"), user("b"), reply("B"), compaction, reply("C")]);
  expect(heldAt(draft, 3)).toEqual(["b", "B", "so far"]);
  expect(draft.turns[2].events).toEqual(["compaction"]);
});

test("in any tree, a prompt holds the way to the root less what the last compaction replaced", () => {
  const step = fc.record({
    back: fc.oneof(fc.constant(0), fc.nat(6)),
    keep: fc.option(fc.nat(5), { freq: 2 }),
  });
  fc.assert(
    fc.property(fc.array(step, { minLength: 1, maxLength: 25 }), (steps) => {
      const nodes = [];
      for (const [i, { back, keep }] of steps.entries()) {
        const way = nodes[i - 1 - back]?.path ?? [];
        const node = { id: `e${i}`, way, isCompaction: keep !== null, kept: way[way.length - keep] };
        nodes.push(Object.assign(node, { path: [...way, node] }));
      }
      const entries = nodes.map(({ id, way, isCompaction, kept }) => ({
        ...(isCompaction ? { type: "compaction", summary: id, firstKeptEntryId: kept?.id } : reply(id)),
        id,
        parentId: way.at(-1)?.id ?? null,
      }));
      const draft = draftOf([header, ...entries]);
      for (const [turn, { way }] of nodes.filter((node) => !node.isCompaction).entries()) {
        const last = way.findLast((node) => node.isCompaction);
        const sent = way.slice(last ? way.indexOf(last.kept ?? last) : 0);
        const expected = sent.filter((node) => !node.isCompaction || node === last).map(({ id }) => id);
        expect(heldAt(draft, turn + 1).sort()).toEqual(expected.sort());
      }
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("injected text is named, and unknown types are counted and reported", async () => {
  const opened = await open(
    tree(
      message({ role: "bashExecution", command: "ls", output: "a.txt" }),
      message({ role: "bashExecution", command: "env", output: "private", excludeFromContext: true }),
      { type: "custom_message", customType: "plan", content: "step 1" },
      { type: "hologram", content: "a cube" },
      { type: "pin", pinned: true },
      message({ role: "oracle", says: "yes" }),
      reply([{ type: "dance", moves: 3 }]),
    ),
  );
  expect(opened.blocks.map(({ kind, label }) => `${kind} ${label}`)).toEqual([
    "injected shell command",
    "injected plan",
    "injected oracle",
    "assistant ",
  ]);
  expect(opened.warnings).toMatchObject([
    { message: expect.stringMatching(/: record "hologram", block "oracle", block "dance"\./) },
  ]);
  await readsEveryPayload(opened);
});

test("the events of --mode json count each message once", async () => {
  const events = [user("a"), reply("A")].flatMap((entry) =>
    ["message_start", "message_end"].map((type) => ({ ...entry, type })),
  );
  const { turns, blocks, warnings } = await open([header, { type: "agent_start" }, ...events]);
  expect([turns.length, blocks.length, warnings]).toEqual([1, 2, []]);
});

test("the list of runs gets the folder and the first prompt", () => {
  expect([header, user("fix it")].map(pi.listing.facts)).toEqual([
    { cwd: "/app", id: "synthetic" },
    { title: "fix it" },
  ]);
});

const system = (more) => message({ role: "system", content: "", ...more });
const tool = (name) => ({ name, description: "A tool", parameters: {} });

test("system messages set sections, instruction files and tools, which outlive a compaction", async () => {
  const project =
    '<project_context>\n<project_instructions path="/app/AGENTS.md">\nBe tidy.\n</project_instructions>';
  const sections = { preamble: "Be brief.", project_context: project };
  const checkpoint = { role: "system", sections: { preamble: "Be brief." }, toolsAdded: [tool("read")] };
  const opened = await open(
    tree(
      ...[system({ sections, toolsAdded: [tool("read"), tool("bash")] }), user("one"), reply("1")],
      ...[system({ toolsRemoved: [{ name: "bash" }] }), user("two"), reply("2", 1010)],
      ...[{ type: "compaction", summary: "so far", systemMessage: checkpoint }, reply("3", 900)],
    ),
  );
  expect(opened.blocks.slice(0, 5).map(({ kind, label, lastTurn }) => [kind, label, lastTurn])).toEqual([
    ["system", "preamble", 3],
    ["system", "project_context", 2],
    ["injected", "/app/AGENTS.md", 2],
    ["tools", "read", 3],
    ["tools", "bash", 1],
  ]);
  expect([opened.toolDefinitions.length, opened.warnings]).toEqual([2, []]);
  await readsEveryPayload(opened);
});

test("an edit replaces or omits an entry, on its own branch alone", () => {
  const edit = (content) => ({ type: "context_edit", targetId: "e2", replacement: content && { content } });
  const answer = message({ role: "toolResult", toolCallId: "c1", toolName: "bash", content: [text("long")] });
  const draft = draftOf(
    tree(
      ...[
        user("list"),
        reply([toolCall]),
        answer,
        reply("2"),
        edit("stub"),
        reply("3"),
        edit(null),
        reply("4"),
      ],
      ...[
        { ...reply("5"), parentId: "e3" },
        { ...reply("6"), parentId: "e5" },
      ],
    ),
  );
  const shown = (turn) => heldAt(draft, turn).filter((preview) => ["long", "stub"].includes(preview));
  expect([2, 3, 4, 5, 6].map(shown)).toEqual([["long"], ["stub"], [], ["long"], ["stub"]]);
  expect(draft.turns[2].events).toEqual(["clearing"]);
});

test("a compaction keeps the messages that it lists", () => {
  const compaction = { type: "compaction", summary: "so far", retainedTail: [{}, {}] };
  const draft = draftOf(tree(user("one"), reply("1"), user("two"), reply("2"), compaction, reply("3")));
  expect(heldAt(draft, 3)).toEqual(["two", "2", "so far"]);
});

test.each([
  // $3 for input, $0.30 from the cache and $15 for output.
  ["claude-sonnet-4-5", (3000 * 3 + 1000 * 0.3 + 10 * 15) / 1e6],
  ["unlisted", 0.07],
])("a summary and a call that warms the cache are billed, for %s", async (model, dollars) => {
  const usage = (total, figures) => ({ ...figures, cost: { total } });
  const opened = await open(
    tree(
      user("one"),
      reply("1", 0, { model, usage: usage(0.01, { input: 1000, output: 5 }) }),
      { type: "usage", kind: "cache_warm", model, usage: usage(0.02, { cacheRead: 1000 }) },
      { type: "compaction", summary: "so far", usage: usage(0.04, { input: 2000, output: 5 }) },
    ),
  );
  expect([opened.turns, opened.warnings]).toMatchObject([[{ cost: expect.closeTo(dollars, 9) }], []]);
});

test("neither OpenClaw's own messages nor what a fork copied are calls", () => {
  const notice = (model) => reply("Saved", 0, { provider: "openclaw", model });
  const [, ...entries] = tree(
    ...[user("one"), { ...reply("1"), timestamp: "2026-01-01T00:00:00Z" }, notice("delivery-mirror")],
    ...[user("two"), { ...reply("2", 1020), timestamp: "2026-01-03T00:00:00Z" }, notice("gateway-injected")],
  );
  const draft = draftOf([
    { ...header, parentSession: "a.jsonl", timestamp: "2026-01-02T00:00:00Z" },
    ...entries,
  ]);
  expect([draft.turns.map(({ usage }) => usage.input), heldAt(draft, 1)]).toEqual([
    [1020],
    ["one", "1", "two"],
  ]);
});
