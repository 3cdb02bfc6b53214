import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli } from "../support/cli";
import { toolLog } from "../support/tool-runs";
import { scratchFolder } from "../support/transcripts";

const handler = (value) =>
  `from mcp.server.fastmcp import FastMCP\nmcp = FastMCP("synthetic")\n\n@mcp.tool()\ndef read(path: str) -> str:\n    return ${value}\n`;
const [WHOLE, CUT, SMALL] = ["open(path).read()", "open(path).read()[:1000]", '"ok"'].map(handler);
const log = (tokens, tool = "read") => toolLog("a", [[tool, tokens]]);
const report = (folder, ...args) => JSON.parse(cli(folder, "check", ...args, "--format", "json").stdout);
const failures = ({ findings }) => findings.filter(({ fails }) => fails);

test("the default budget, the file and the flag each decide the status", () => {
  const folder = scratchFolder({ at: log(2000), over: log(2001) });
  const status = (...args) => cli(folder, "check", ...args).status;
  expect([status("at"), status("over"), status("over", "--budget", "2001")]).toEqual([0, 1, 0]);
  writeFileSync(join(folder, ".context-budget.json"), '{"toolResult": 3000}');
  expect([status("over"), status("over", "--budget", "100")]).toEqual([0, 1]);
});

test("a folder's transcripts and handlers are each checked once, and a cut within budget fails", () => {
  const folder = scratchFolder({
    "runs/a.jsonl": log(3000),
    "cut.py": CUT,
    "small.py": SMALL,
    "whole.py": WHOLE,
    "package.json": "{}",
    "node_modules/x/a.jsonl": log(3000),
  });
  const verdict = report(folder, ".", "runs", "cut.py");
  expect(verdict).toMatchObject({ version: 1, passed: false, checked: { transcripts: 1, handlers: 3 } });
  expect(failures(verdict).map(({ rule, place }) => [rule, place.file, place.line])).toEqual([
    ["over-budget", join("runs", "a.jsonl"), 3],
    ["lossy-truncation", "cut.py", 6],
    ["unbounded-result", "whole.py", 6],
  ]);
  expect(cli(folder, "check", "small.py")).toMatchObject({
    status: 0,
    stdout: "Passed: no broken budget in 0 transcripts and 1 handler.\n",
  });
});

test.each([
  [["missing.jsonl"], "no such file"],
  [["missing.py"], "does not exist"],
  [["over", "notes.json"], "not a transcript"],
  [["empty"], "Nothing was checked"],
  [["over", "--format", "xml"], "Allowed choices"],
  [[], "Name the paths to check"],
])("check %j ends with status 2", (args, message) => {
  const folder = scratchFolder({ over: log(3000), "notes.json": '{"a": 1}', "empty/a.ts": "export {};" });
  expect(cli(folder, "check", ...args)).toMatchObject({
    status: 2,
    stdout: "",
    stderr: expect.stringContaining(message),
  });
});

test("names what it could not check in a folder", () => {
  const folder = scratchFolder({
    "runs/a.jsonl": log(100),
    "runs/b.jsonl.gz": Buffer.from("1f8bffffffffffffffffffff", "hex"),
    "none/readme.md": "",
  });
  const { status, stderr } = cli(folder, "check", "runs", "none");
  expect(status).toBe(0);
  expect(stderr).toMatch(/b\.jsonl\.gz: Not checked/);
  expect(stderr).toContain("none: It holds no transcript and no handler.");
});

test("SARIF has paths from the repository's root, described rules, lasting fingerprints and inert text", () => {
  const folder = scratchFolder({
    ".git/HEAD": "",
    "agent/my runs/#1.jsonl": log(3000, "[a](https://example.invalid) <b> {0} @c"),
    "agent/whole.py": WHOLE,
  });
  const sarif = () => {
    const { status, stdout } = cli(join(folder, "agent"), "check", folder, "--format", "sarif");
    expect(status).toBe(1);
    return JSON.parse(stdout).runs[0];
  };
  const { tool, results } = sarif();
  const errors = results.filter(({ level }) => level === "error");
  expect(errors.map(({ locations }) => locations[0].physicalLocation)).toEqual([
    { artifactLocation: { uri: "agent/my%20runs/%231.jsonl" }, region: { startLine: 3 } },
    { artifactLocation: { uri: "agent/whole.py" }, region: { startLine: 6 } },
  ]);
  expect(errors[0].message.text).toContain("\\[a\\](https: //example.invalid) < b> {{0}} @ c returned");
  const text = { text: expect.stringMatching(/\w/) };
  for (const { ruleId, ruleIndex } of results)
    expect(tool.driver.rules[ruleIndex]).toMatchObject({
      id: ruleId,
      shortDescription: text,
      fullDescription: text,
      help: text,
    });

  const prints = (all) => all.map((it) => it.partialFingerprints.primaryLocationLineHash);
  expect(new Set(prints(results)).size).toBe(results.length);
  writeFileSync(join(folder, "agent/whole.py"), `# moved\n${WHOLE}`);
  expect(prints(sarif().results)).toEqual(prints(results));
});
