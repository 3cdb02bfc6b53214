import { expect, test } from "vitest";
import { forecast, forecastWords } from "../../src/analysis/forecast";

/** A size, or a size and the event before it. */
const run = (...sizes) =>
  sizes.map((size) => {
    const [total, ...events] = [size].flat();
    return { total, events, reportedInputTokens: total };
  });

test("counts the whole turns that still fit at the mean rate", () => {
  // 3,000 in 2 steps is 1,500 a turn, and 6,000 are left: the fourth turn lands on the budget.
  expect(forecast(run(1000, 1200, 4000), 10_000)).toEqual({
    kind: "growing",
    turnsLeft: 4,
    tokensPerTurn: 1500,
    overTurns: 2,
  });
  expect(forecast(run(1000, 1200, 4000), 9999)).toMatchObject({ turnsLeft: 3 });
  expect(forecast(run(1000, 1200, 4000), 4000)).toMatchObject({ turnsLeft: 0 });
});

test("takes the rate from the last ten steps alone", () => {
  const slow = Array.from({ length: 11 }, (_, step) => 50_000 + 100 * step);
  expect(forecast(run(1000, ...slow), 60_000)).toEqual({
    kind: "growing",
    turnsLeft: 90,
    tokensPerTurn: 100,
    overTurns: 10,
  });
});

test.each(["compaction", "reset", "rewind", "modelChange", "clearing", "trimming", "inferredDrop"])(
  "starts the rate anew after one %s",
  (event) => {
    expect(forecast(run(8000, 9000, [2000, event]), 10_000)).toEqual({ kind: "tooEarly" });
    expect(forecast(run(8000, 9000, [2000, event], 2500), 10_000)).toMatchObject({
      turnsLeft: 15,
      overTurns: 1,
    });
  },
);

test("counts habitual trimming as part of the rate", () => {
  const trimmed = (...sizes) => run(5000, ...sizes.map((size) => [size, "trimming"]));
  expect(forecast(trimmed(5100, 4900, 5000), 10_000)).toEqual({ kind: "notGrowing", overTurns: 3 });
  expect(forecast(trimmed(5100, 4900, 5300), 10_000)).toMatchObject({ tokensPerTurn: 100, turnsLeft: 47 });
});

test.each([
  [run(), 5000, "No rate yet", "One more turn"],
  [run(1000), 5000, "No rate yet", "One more turn"],
  [run(1000, 2000), null, "Context budget unknown", "Set it in tokens"],
  [run(2000, 2000), 5000, "Not growing", "over the last turn."],
  [run(6500), 5000, "Past the context budget", "By 1.5k tokens."],
  [[{ total: 6500, events: [], reportedInputTokens: null }], 5000, "Past the context budget", "By ~1.5k"],
  [run(1000, 4000), 5000, "The next turn may pass the budget", "Estimated at +3k tokens a turn"],
  [
    run(1000, 2000, 3000),
    5000,
    "~2 turns left in the budget",
    "+1k tokens a turn, the rate over the last 2 turns",
  ],
])("says what it knows: %#", (turns, budget, outlook, grounds) => {
  expect(forecastWords(forecast(turns, budget))).toEqual({
    outlook,
    grounds: expect.stringContaining(grounds),
  });
});
