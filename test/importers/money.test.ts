// Synthetic calls. Prices for a million tokens: Opus 4.8 $5 and $25, or twice that when fast; GPT-5 $1.25 and $10,
// twice that with priority, and half with flex or in a batch.
import { describe, expect, test } from "vitest";
import { pricesOf } from "../../src/tokens/prices";
import { open, Session, text } from "../support/transcripts";

const messages = [{ role: "user", content: "Go" }];
const claude = (model, usage, content = [text("Done")]) => ({
  request: { model, messages },
  response: {
    model,
    content,
    stop_reason: "end_turn",
    usage: { input_tokens: 100_000, output_tokens: 1000, ...usage },
  },
});
const chat = (model, usage, more = {}) => ({
  request: { model, messages },
  response: {
    model,
    choices: [{ message: { role: "assistant", content: "Done" } }],
    usage: { prompt_tokens: 100_000, completion_tokens: 1000, ...usage },
    ...more,
  },
});

test.each([
  ["standard", claude("claude-opus-4-8", { speed: "standard", service_tier: "standard" }), 0.525, false],
  ["fast", claude("claude-opus-4-8", { speed: "fast" }), 1.05, false],
  ["fast, by a gateway's id", claude("anthropic/claude-opus-4.8-fast", {}), 1.05, false],
  ["with an agent's suffix", chat("gpt-5[1m]", {}), 0.135, false],
  ["in a batch", claude("claude-opus-4-8", { service_tier: "batch" }), 0.2625, false],
  [
    "with priority that has no list price",
    claude("claude-opus-4-8", { service_tier: "priority" }),
    0.525,
    true,
  ],
  ["with priority", chat("gpt-5", {}, { service_tier: "priority" }), 0.27, false],
  ["with flex", chat("gpt-5", {}, { service_tier: "flex" }), 0.0675, false],
])("a call %s", async (_, exchange, dollars, isEstimate) => {
  expect((await open(exchange)).cost).toMatchObject({ dollars: expect.closeTo(dollars, 6), isEstimate });
});

test("a cheaper service with no list price has no cost, and Claude Code's log has the fast one", async () => {
  expect((await open(chat("gpt-4o", {}, { service_tier: "flex" }))).cost.dollars).toBeNull();
  const usage = { input_tokens: 100_000, output_tokens: 1000, speed: "fast" };
  const { records } = new Session()
    .user("Go")
    .reply([text("Done")], { input: 0, message: { model: "claude-opus-4-8", usage } });
  expect((await open(records)).cost.dollars).toBeCloseTo(1.05, 6);
});

test("a service that had no list price yet is priced as a floor", () => {
  expect(pricesOf("gpt-5.4", Date.UTC(2026, 3, 1), "priority")).toMatchObject({ isFloor: true });
});

test("after a fallback, the window is the second model's prompt", async () => {
  const prompt = (type, model, input_tokens) => ({ type, model, input_tokens, output_tokens: 0 });
  const iterations = [
    prompt("message", "claude-fable-5", 90),
    prompt("fallback_message", "claude-opus-4-8", 100),
  ];
  const { warnings, turns } = await open(
    claude("claude-opus-4-8", { iterations }, [{ type: "fallback" }, text("Done")]),
  );
  expect([warnings, turns[0].reportedInputTokens]).toEqual([[], 100]);
});

test.each([
  { cached_tokens: 90_000 },
  { prompt_cache_hit_tokens: 90_000, prompt_tokens_details: { cached_tokens: 0 } },
  { num_cached_tokens: 90_000 },
  { cache_read_input_tokens: 90_000 },
  { prompt_tokens: 10_000, cache_read_input_tokens: 90_000 },
])("a compatible provider's %j", async (usage) => {
  const { turns } = await open(chat("gpt-5", usage));
  expect(turns[0]).toMatchObject({ reportedInputTokens: 100_000, cacheReadTokens: 90_000 });
});

describe("OTel", () => {
  let spans = 0;
  const span = (usage) => ({
    traceId: `trace-${++spans}`,
    spanId: "a",
    startTimeUnixNano: `${1_790_000_000 + spans}000000000`,
    attributes: {
      "gen_ai.operation.name": "chat",
      ...Object.fromEntries(Object.entries(usage).map(([key, count]) => [`gen_ai.usage.${key}`, count])),
    },
  });
  const by = (name, ...usages) => ({ scope: { name }, spans: usages.map(span) });
  const turnsOf = async (...scopeSpans) =>
    (await open({ resourceSpans: [{ scopeSpans }] })).threads.flatMap(({ turns }) => turns);

  test.each([
    ["cache_read_tokens", "cache_write_tokens"],
    ["cache_read.input_tokens", "cache_write.input_tokens"],
    ["input_tokens.cached", "input_tokens.cache_write"],
    ["cached_tokens", "cache_creation_tokens"],
  ])("%s and %s", async (read, write) => {
    expect(await turnsOf(by("any", { input_tokens: 100, [read]: 60, [write]: 30 }))).toMatchObject([
      { reportedInputTokens: 100, cacheReadTokens: 60, cacheWriteTokens: 30 },
    ]);
  });

  test("one span shows for all of its producer's, and no other's, that the cache is on top of the input", async () => {
    const unclear = { input_tokens: 5000, cache_read_tokens: 1000 };
    const turns = await turnsOf(
      by("on top", unclear, { input_tokens: 10, cache_read_tokens: 6000 }, unclear),
      by("inside", unclear),
    );
    expect(turns.map(({ reportedInputTokens }) => reportedInputTokens)).toEqual([6000, 6010, 6000, 5000]);
  });
});
