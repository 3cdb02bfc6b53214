import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { expect, test } from "vitest";
import { cli, cliAt } from "../support/cli";
import { scratchFolder } from "../support/transcripts";

/** By the stand-in's own counts. */
const peakOf = ({ messages }) => Math.max(...messages.map(({ usage }) => usage?.input_tokens ?? 0));

const sentBy = ({ messages }) => messages.reduce((sum, { usage }) => sum + (usage?.input_tokens ?? 0), 0);

/** Fixes every flagged tool in a playground, and runs it again. */
function fixAndRerun(...flags) {
  const folder = scratchFolder();
  const read = (name) => JSON.parse(readFileSync(join(folder, name), "utf8"));
  expect(cliAt(scratchFolder(), folder, "example", ".").status).toBe(0);

  const { handlers } = JSON.parse(cli(folder, "handlers", ".", "--json").stdout);
  const flagged = handlers.filter(({ findings }) => findings.length > 0).map(({ tool }) => tool);
  expect(flagged).toEqual(["search", "read"]);
  for (const tool of flagged)
    expect(cli(folder, "fix", "tools.mjs", "--tool", tool, "--write", ...flags).status).toBe(0);
  execFileSync(process.execPath, ["main.mjs", "--out", "fixed.json"], {
    cwd: folder,
    env: { HOME: folder, USERPROFILE: folder, TMPDIR: folder, TEMP: folder },
  });
  return { folder, before: read("transcript.json"), after: read("fixed.json") };
}

test.each([
  ["the preferred fixes", "2000", []],
  ["plain pages", "2000", ["--as", "page"]],
  ["smaller pages", "1000", []],
])("with %s, a rerun saves within a twentieth of what paging was predicted to", (_name, tokens, flags) => {
  const { folder, before, after } = fixAndRerun("--page-tokens", tokens, ...flags);
  const run = cli(folder, "simulate", "transcript.json", "--page-tokens", tokens, "--json");
  const { baseline, simulated } = JSON.parse(run.stdout);
  const sentRatio = (baseline.sentTokens - simulated.sentTokens) / (sentBy(before) - sentBy(after));
  const peakRatio = (baseline.peak - simulated.peak) / (peakOf(before) - peakOf(after));
  expect(Math.abs(sentRatio - 1)).toBeLessThanOrEqual(0.05);
  expect(Math.abs(peakRatio - 1)).toBeLessThanOrEqual(0.05);
});

test("once fixed, the example agent finishes with at most half the peak and no result over budget", () => {
  const { folder, before, after } = fixAndRerun();
  expect(after.messages).toHaveLength(before.messages.length);
  expect(after.messages.at(-1).stop_reason).toBe("end_turn");
  expect(peakOf(after)).toBeLessThanOrEqual(peakOf(before) / 2);

  const results = after.messages
    .flatMap(({ content }) => content)
    .filter(({ type }) => type === "tool_result");
  expect(results.filter((result) => result.is_error)).toEqual([]);
  expect(Math.max(...results.map(({ content }) => countTokens(content)))).toBeLessThanOrEqual(2000);
  expect(JSON.parse(cli(folder, "analyze", "fixed.json", "--json").stdout).findings).toEqual([]);
});
