import { expect, test } from "vitest";
import { leastDollars, percentChange } from "../../src/analysis/wording";

test.each([
  [1000, 996, "−0.4%"],
  [10_000, 10_003, "+0.03%"],
  [1_000_000, 999_999, "almost no change"],
  [10_000, 4, "−99.9%"],
  [1000, 0, "−100%"],
  [1000, 1120, "+12%"],
])("from %d to %d is %s", (before, after, text) => expect(percentChange(before, after)).toBe(text));

test.each([
  [0.000042, true, "at least $0.000042"],
  [0.000042, false, "<$0.0001"],
  [2, true, "at least $2.00"],
  [null, true, "unknown"],
])("%s dollars, a lower bound: %s", (amount, isLowerBound, text) => {
  expect(leastDollars(amount, isLowerBound)).toBe(text);
});
