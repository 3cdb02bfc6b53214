import { appendFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { mergeBudgets } from "../../src/analysis/budgets";
import { buildReport } from "../../src/analysis/report";
import { SecondPass } from "../../src/reading/second-pass";
import { Payloads } from "../../src/reading/payloads";
import { Reading } from "../../src/reading/reading";
import { ThreadBuilder } from "../../src/importers/builder/thread-builder";
import { Counts } from "../../src/tokens/counts";
import { countO200k } from "../../src/tokens/o200k";
import { sizeThread } from "../../src/tokens/size-thread";
import * as codex from "../support/codex";
import { call, jsonl, open, png, prose, result, scratchFolder, Session, text } from "../support/transcripts";

/** Each " word" is one token of o200k. */
const words = (tokens) => " word".repeat(tokens);
const FRAMING = 11;
const threadOf = (loaded) => buildReport(loaded.transcript, mergeBudgets()).threads[0];
const usage = (input, cached) =>
  codex.event("token_count", {
    info: { last_token_usage: { input_tokens: input, cached_input_tokens: cached, output_tokens: 12 } },
  });
const rollout = (model, output, growth) => [
  codex.meta(),
  codex.model(model),
  codex.user("Go"),
  codex.calls("a"),
  usage(9000, 8960),
  codex.output("a", output),
  codex.says("Ok"),
  usage(9012 + growth, 8960),
];

async function follow(records) {
  const path = join(scratchFolder({ "run.jsonl": jsonl(records) }), "run.jsonl");
  const reading = new Reading(path);
  const append = async (more) => {
    appendFileSync(path, jsonl(more));
    await reading.catchUp({ findSideFiles: false });
    return reading.snapshot();
  };
  return { loaded: await append([]), append };
}

describe("o200k", { timeout: 60_000 }, () => {
  test.each(["gpt-4o", "openai/gpt-5.4", "o3"])(
    "counts for %s, and growth does not resize",
    async (model) => {
      const { toolResults, turns } = await open(rollout(model, words(1000), 1200));
      expect(toolResults).toMatchObject([{ tokens: 1000 + FRAMING, basis: "counted" }]);
      expect(turns[1].composition.unlogged - turns[0].composition.unlogged).toBe(1200 - 1000 - FRAMING);
    },
  );

  test.each(["gpt-4-turbo", "gpt-3.5-turbo", "gemini-2.5-pro", "qwen3"])(
    "is no count for %s",
    async (model) => {
      const { toolResults } = await open(rollout(model, words(1000), 1200));
      expect(toolResults).toMatchObject([{ tokens: 1200, basis: "measured" }]);
    },
  );

  test("a result that the log keeps whole and the harness cut has the size that was sent", async () => {
    const { toolResults, warnings } = await open(rollout("gpt-5.4", words(50_000), 10_000));
    expect(toolResults).toMatchObject([{ tokens: 10_000, basis: "measured" }]);
    expect(warnings).toEqual([]);
  });

  test("special tokens are text, and a megabyte of one character is counted", async () => {
    expect(await countO200k("<|endoftext|>")).toBe(["<", "|", "end", "of", "text", "|", ">"].length);
    // The longest token of a's has eight.
    expect(await countO200k("a".repeat(2 ** 20))).toBe(2 ** 20 / 8);
    expect(await countO200k("漢".repeat(2 ** 20))).toBe(2 ** 20);
  });

  test("an update reads only the new blocks again", async () => {
    const { append } = await follow(rollout("gpt-5.4", words(1000), 1011));
    const reads = vi.spyOn(Payloads.prototype, "piece");
    const loaded = await append([codex.calls("b"), codex.output("b", words(70))]);
    expect(reads).toHaveBeenCalledTimes(2);
    reads.mockRestore();
    expect(threadOf(loaded).toolResults.map(({ tokens }) => tokens)).toEqual([1011, 81]);
  });

  test("past the limit, estimates stand", async () => {
    const builder = new ThreadBuilder("main");
    const piece = { kind: "user", text: words(200) };
    for (const start of [0, 1, 2])
      builder.add({ ...piece, source: { record: { file: 0, start }, piece: 0 } });
    const draft = builder.draft({ model: "gpt-5" });
    const counts = new Counts();
    await new SecondPass(counts, { characters: 2500, pdfPages: 0 }).countNew([draft], {
      piece: async () => piece,
    });
    expect(sizeThread(draft, counts).blocks.map(({ basis }) => basis)).toEqual([
      "counted",
      "counted",
      "estimated",
    ]);
  });

  test("an image's detail is read from the request", async () => {
    const image_url = { url: `data:image/png;base64,${png(2048, 2048).source.data}`, detail: "low" };
    const { blocks } = await open({
      model: "gpt-4o",
      messages: [{ role: "user", content: [{ type: "image_url", image_url }] }],
    });
    expect(blocks).toMatchObject([{ tokens: 85 + 3, basis: "estimated" }]);
  });
});

describe("the provider's counts", () => {
  const session = () =>
    new Session()
      .user("Go")
      .reply([call("a"), call("b")], { input: 20_000, output: 140 })
      .user([result("a", prose(3000)), result("b", prose(1000))])
      .reply([text("Ok")], { input: 24_540, output: 4 });

  test("a counted block keeps its size, in later snapshots too, and the other takes the rest", async () => {
    const log = session();
    const { loaded, append } = await follow(log.records);
    const expected = [
      { tokens: 3333, basis: "counted" },
      { tokens: 4400 - 3333, basis: "measured" },
    ];
    expect(threadOf(await loaded.withCounts("main", new Map([[3, 3333]]))).toolResults).toMatchObject(
      expected,
    );
    expect(threadOf(await append(log.user("On").records.slice(-1))).toolResults).toMatchObject(expected);
  });

  test("a count holds only for the tokenizer that it was made with", async () => {
    const loaded = await open(
      session()
        .user("On")
        .reply([text("Ok")], { input: 40_000, message: { model: "claude-opus-4-7" } }).records,
    );
    const { blocks } = (await loaded.withCounts("main", new Map([[3, 3333]]))).transcript.threads[0];
    expect(blocks[3].basis).toBe("counted");
    expect(blocks.find(({ originId }) => originId === 3).basis).toBe("estimated");
  });

  test("whatever the counts, parts are not negative and add up to the usage", async () => {
    const counts = fc.array(fc.tuple(fc.nat(5), fc.oneof(fc.nat(50), fc.nat(40_000))));
    const holds = async (entries) => {
      const loaded = await (await open(session().records)).withCounts("main", new Map(entries));
      const parts = threadOf(loaded).turns.map(({ composition }) => Object.values(composition));
      expect(parts.flat().filter((tokens) => !Number.isInteger(tokens) || tokens < 0)).toEqual([]);
      expect(parts.map((turn) => turn.reduce((a, b) => a + b))).toEqual([20_000, 24_540]);
    };
    await fc.assert(fc.asyncProperty(counts, holds), { seed: 1, numRuns: 60 });
  });
});
