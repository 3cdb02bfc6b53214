import { expect, test } from "vitest";
import { parseArguments, summarizeArguments } from "../../webview/common/arguments";
import { parseBudget } from "../../webview/header/parse-budget";

test.each([
  ["2000", 2000],
  [" 2,000 ", 2000],
  ["1 000 000", 1_000_000],
  ["2.5k", 2500],
  ["4K", 4000],
  ["1M", 1_000_000],
  ["1.5 m", 1_500_000],
  ["5.000", 5000],
  ["1.000.000", 1_000_000],
  ["2,5k", 2500],
  ["2k tokens", 2000],
])("%j is a budget of %i", (text, tokens) => expect(parseBudget(text)).toBe(tokens));

test.each(["0", "-5", "2.5", "1,500k", "0.500", "1,000.000", "50,00", "1e3", "lots", "9".repeat(20)])(
  "%j is no budget",
  (text) => {
    expect(parseBudget(text)).toBeNull();
  },
);

test.each([
  ['{"path":"/srv/app/src/lib/io.ts","limit":40}', "…/lib/io.ts · limit: 40"],
  ['{"path":"C:\\\\app\\\\src\\\\lib\\\\io.ts"}', "…\\lib\\io.ts"],
  ['{"command":"grep \\"otter\\" no', 'grep "otter" no'],
  ['{"query":"kelp","lim', "kelp"],
  ['{"replace_all":false,"file_path":"a.ts","old_string":"x', "a.ts · replace_all: false · old_string: x"],
  ['{"limit":40}', "limit: 40"],
  ["{}", "{}"],
  ["ls -la", "ls -la"],
])("%s reads as %s", (preview, summary) => expect(summarizeArguments(preview)).toBe(summary));

test("arguments are listed only when they are whole, and no number is rounded", () => {
  expect(parseArguments('{"id":12345678901234567890,"text":"a\\nb"}')).toEqual([
    { name: "id", value: "12345678901234567890" },
    { name: "text", value: "a\nb" },
  ]);
  expect(parseArguments('{"id":1,"text":"cut')).toEqual([]);
  expect(parseArguments(`{"a":${"[".repeat(19_000)}`)).toEqual([]);
});
