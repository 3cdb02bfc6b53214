import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli } from "../support/cli";
import { toolLog } from "../support/tool-runs";
import { scratchFolder } from "../support/transcripts";

const runs = () =>
  scratchFolder({
    a: toolLog("a", [["read", 8930]]),
    b: toolLog("b", [
      ["read", 930],
      ["\u001b[2Jpage", 930],
    ]),
  });

test("draws both curves on one chart, with the change for each tool", () => {
  const { status, stdout } = cli(runs(), "compare", "a", "b");
  expect(status).toBe(0);
  // The prompts are 1,000 and 10,000 tokens, then 1,000, 2,000 and 3,000. A row is 1,000.
  const rows = stdout.split("\n").flatMap((line) => /[│┤](.*)/.exec(line)?.[1] ?? []);
  expect(rows).toEqual(["    ○", "", "", "", "", "", "", "        ●", "    ●", "◉"]);
  expect(stdout).toMatch(/Peak +10,000 +3,000 +−70%/);
  expect(stdout).toMatch(/page +0 → 1 .* only after/);
  expect(stdout).toContain("2 turns before, 3 turns after");
  expect(stdout).not.toContain("\u001b");
});

test("prints JSON, and refuses a file that is missing", () => {
  const folder = runs();
  expect(JSON.parse(cli(folder, "compare", "a", "b", "--json").stdout)).toMatchObject({
    version: 1,
    sentTokens: {
      before: { value: 11_000 },
      after: { value: 6000 },
      difference: { value: -5000, estimated: false },
    },
  });
  expect(cli(folder, "compare", "a", "c")).toMatchObject({ status: 2, stdout: "" });
  expect(cli(folder, "compare", "-", "-").stderr).toContain("Only one run");
});

test("--html writes a page with the figures and no folder, over nothing but an earlier page", () => {
  const folder = runs();
  const write = (out, ...flags) => cli(folder, "compare", join(folder, "a"), "b", "--html", out, ...flags);
  const read = (name) => readFileSync(join(folder, name), "utf8");
  expect(JSON.parse(write("page.html", "--json").stdout).version).toBe(1);
  expect(write("page.html").status).toBe(0);
  const { names, orders } = JSON.parse(/id="data">(.*?)<\/script>/.exec(read("page.html"))[1]);
  expect(names).toEqual({ before: "a", after: "b" });
  expect([orders.given, orders.swapped].map((it) => it.comparison.peak.difference.value)).toEqual([
    -7000, 7000,
  ]);
  expect(read("page.html")).not.toContain(folder);

  writeFileSync(join(folder, "mine.html"), "mine");
  expect([write("mine.html").status, read("mine.html")]).toEqual([2, "mine"]);
  expect(write("mine.html", "--force").status).toBe(0);
  for (const run of ["a", "b"]) expect(write(run, "--force").stderr).toContain("is the transcript");
  expect(cli(folder, "compare", "a", "b", "--force").status).toBe(2);
});
