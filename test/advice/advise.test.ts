// Synthetic threads. Sonnet 4.5 costs $3 for a million tokens, $0.30 from the cache and $3.75 into it.
import { describe, expect, test } from "vitest";
import { Adviser } from "../../src/advice/advise";
import { noActionText } from "../../src/advice/wording";
import { mergeBudgets } from "../../src/analysis/budgets";
import { withUse } from "../../src/reading/with-use";
import { call, open, prose, result, Session, text } from "../support/transcripts";

const START = 20_000;
const advise = (...transcripts) =>
  transcripts.reduce((adviser, transcript) => adviser.add(transcript), new Adviser(mergeBudgets())).advice()
    .actions;
const named = (actions) => actions.map(({ kind, target }) => `${kind} ${target ?? ""}`.trim());

/** Each round is one turn: a call and its result, or with `says` a reply and the user's next message. */
async function run(rounds, { format = "claude-code", opening = "Go", isCached = true } = {}) {
  const session = new Session().user(opening);
  let [input, cached, minutes] = [START, 0, 0];
  for (const [
    at,
    { tool = "Read", args = { at }, tokens, payload = `${at} ${prose(tokens)}`, says, pause = 0 },
  ] of rounds.entries()) {
    const timestamp = new Date(Date.UTC(2026, 0, 1) + 60_000 * minutes).toISOString();
    session.reply([says ? text(says) : call(`call-${at}`, tool, args)], {
      input,
      cached: isCached ? cached : undefined,
      timestamp,
    });
    minutes += pause;
    session.user(says ? payload : [result(`call-${at}`, payload)]);
    [cached, input] = [pause ? 0 : input, input + 70 + tokens];
  }
  return { ...(await withUse(await open(session.records))), format };
}
const times = (count, round) => Array(count).fill(round);
const small = (count) => times(count, { tokens: 30 });

test("a short, healthy run gets none", async () => {
  expect(advise(await run([{ tokens: 3000 }, ...small(10)]))).toEqual([]);
});

test("no action is called healthy only where the log shows most of what was sent", async () => {
  const verdict = (transcript) => noActionText(new Adviser(mergeBudgets()).add(transcript).advice());
  // Prompts of 20,000, 25,000 and 30,000 tokens, of which the first 20,000 are in no block: 60 of 75.
  expect(verdict(await run(times(3, { tokens: 4930 })))).toContain("~80% of what was sent is unlogged");
  expect(verdict(await run(small(3), { opening: prose(19_000) }))).toContain("Nothing is worth changing");
});

describe("a long run of a coding agent", () => {
  const work = times(100, { tokens: 1430 });

  test("is told to compact at the message where it would have paid", async () => {
    const actions = advise(await run([...work, { says: "Done.", tokens: 30 }, ...small(60)]));
    expect(named(actions)).toEqual(["compact"]);
    expect(actions[0].message).toMatch(/passes 150k tokens.*type \/compact.*before turn 102\b/);
    // Sixty prompts have 30,000 in place of 150,000, and the compaction reads one of 170,100.
    expect(actions[0].saves.sentTokens).toBeCloseTo(60 * 120_000 - 170_100, -3);
  });

  test("is not, where it has no later message or ends soon after", async () => {
    expect(advise(await run([...work, ...small(60)]))).toEqual([]);
    expect(advise(await run([...work, { says: "Done.", tokens: 30 }, ...small(2)]))).toEqual([]);
  });

  test("is told of a pause that let the cache go cold", async () => {
    const actions = advise(
      await run([...work, ...times(2, { says: "Done.", tokens: 30, pause: 20 }), ...small(2)]),
    );
    expect(named(actions)).toEqual(["pause"]);
    expect(actions[0].saves.cost).toBeCloseTo((2 * (170_000 - 50_000) * (3.75 - 0.3)) / 1e6, 2);
  });
});

test("a coding agent's own tools are not paged, and an MCP server's are wrapped", async () => {
  expect(advise(await run([{ tokens: 30_000 }, ...small(20)]))).toEqual([]);
  const [action] = advise(await run([{ tool: "mcp__db__query", tokens: 30_000 }, ...small(20)]));
  expect(action).toMatchObject({
    kind: "page",
    target: "mcp__db__query",
    copy: [{ text: expect.stringContaining("mcp wrap") }],
  });
  // Twenty prompts hold a page of 2,000 to 8,000 tokens in its place.
  expect(action.saves.sentTokens).toBeGreaterThan(20 * 22_000);
  expect(action.saves.sentTokens).toBeLessThan(20 * 29_000);
});

test("an agent of one's own is told to turn the cache on", async () => {
  const actions = advise(await run(small(10), { format: "exchanges", isCached: false }));
  const sent = 10 * START + 100 * 45;
  const written = START + 9 * 100;
  expect(named(actions)).toEqual(["cache"]);
  expect(actions[0].saves.cost).toBeCloseTo((3 * sent - 3.75 * written - 0.3 * (sent - written)) / 1e6, 6);
});

test("and to clear old results, but only if it did not go back to them", async () => {
  const rounds = Array.from({ length: 60 }, (_, at) => ({
    tool: "fetch",
    tokens: 1500,
    payload: `record_${at}_id ${prose(1495)}`,
  }));
  const own = { format: "exchanges", isCached: false };
  expect(named(advise(await run(rounds, own)))).toContain("clear results");
  const recall = { says: rounds.map((_, at) => `record_${at}_id`).join(" "), tokens: 30 };
  expect(named(advise(await run([...rounds, recall], own)))).not.toContain("clear results");
});

test("one file read again and again, and one command's output, are named", async () => {
  const read = { args: { file_path: "big.ts" }, tokens: 6000, payload: prose(6000) };
  const tests = { tool: "Bash", args: { command: "cd app && echo testing; npm test" }, tokens: 9000 };
  const actions = advise(await run([...times(4, read), ...times(3, tests), ...small(20)]));
  expect(named(actions).sort()).toEqual(["command npm test", "reread big.ts"]);
});

describe("what loads before the first message", () => {
  const withBlock = (transcript, kind, label, tokens) => {
    const [thread] = transcript.threads;
    const block = { ...thread.blocks[0], id: thread.blocks.length, kind, label, tokens };
    const turns = thread.turns.map((turn) => ({ ...turn, unlogged: turn.unlogged - tokens }));
    return { ...transcript, threads: [{ ...thread, turns, blocks: [...thread.blocks, block] }] };
  };

  test("a long instruction file", async () => {
    const actions = advise(withBlock(await run(small(10)), "injected", "/app/CLAUDE.md", 12_000));
    expect(actions).toMatchObject([
      { kind: "trim-startup", target: "/app/CLAUDE.md", saves: { sentTokens: 10 * 6000 } },
    ]);
  });

  test("a server that no run calls", async () => {
    const idle = withBlock(await run(small(30)), "tools", "mcp__crm__find", 5000);
    expect(advise(idle, idle)).toMatchObject([
      {
        target: "crm",
        saves: { sentTokens: 2 * 30 * 5000 },
        copy: [{ text: '{"permissions":{"deny":["mcp__crm"]}}' }],
      },
    ]);
    expect(advise(idle, await run([{ tool: "mcp__crm__find", tokens: 30 }, ...small(1)]))).toEqual([]);
  });
});
