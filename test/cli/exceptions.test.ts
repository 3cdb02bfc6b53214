// All sources here are synthetic.
import { describe, expect, test } from "vitest";
import { cli } from "../support/cli";
import { toolLog } from "../support/tool-runs";
import { scratchFolder } from "../support/transcripts";

const HEAD = `import { tool } from "ai";
import { z } from "zod";
import { readFile } from "node:fs/promises";
`;
const reader = (name) =>
  `export const ${name} = tool({ inputSchema: z.object({}), execute: async () => readFile("VERSION", "utf8") });\n`;
const source = (name) => HEAD + reader(name);
const PYTHON = 'from pathlib import Path\nfrom mcp.server.fastmcp import FastMCP\nmcp = FastMCP("n")\n';
const IGNORE = "context-budget-ignore unbounded-result";

const listed = (folder, ...paths) => JSON.parse(cli(folder, "handlers", ...paths, "--json").stdout).handlers;
const names = (handlers) => handlers.map(({ tool }) => tool).sort();
const flagged = (folder) => names(listed(folder, ".").filter(({ findings }) => findings.length > 0));
const budgetFile = (value) => ({ ".context-budget.json": JSON.stringify(value) });

describe("a folder", () => {
  const files = {
    ".git/HEAD": "",
    ".gitignore": "\ufeffgenerated/\r\n*.local.ts\r\n",
    "src/.gitignore": "!kept.local.ts\n",
    ...budgetFile({ exclude: ["src/old", "**/*.gen.ts"] }),
    "src/a.ts": source("own"),
    "src/kept.local.ts": source("kept"),
    "examples/a.ts": source("example"),
    "src/a.test.ts": source("tested"),
    "tests/a.ts": source("in_tests"),
    "src/__mocks__/a.ts": source("mocked"),
    "src/generated/a.ts": source("generated"),
    "src/b.local.ts": source("local"),
    "src/old/a.ts": source("old"),
    "src/a.gen.ts": source("gen"),
  };

  test("is read without tests, ignored and excluded files", () => {
    const folder = scratchFolder(files);
    expect(names(listed(folder, "."))).toEqual(["example", "kept", "own"]);
    expect(names(listed(`${folder}/src`, "."))).toEqual(["kept", "own"]);
    expect(JSON.parse(cli(folder, "check", ".", "--json").stdout).checked.handlers).toBe(3);
  });

  test("or file that is named is read all the same", () => {
    const named = ["tests", "src/generated", "src/a.test.ts", "src/old/a.ts"];
    expect(names(listed(scratchFolder(files), ...named))).toEqual(["generated", "in_tests", "old", "tested"]);
  });
});

describe("an ignore comment", () => {
  test("silences a small source in every report, and keeps the verdict", () => {
    const folder = scratchFolder({ "a.ts": `${HEAD}// ${IGNORE}\n${reader("get_version")}` });
    expect(listed(folder, ".")).toMatchObject([{ verdict: "unbounded", findings: [] }]);
    expect(cli(folder, "handlers", ".").stdout).toContain("0 with findings, 1 ignored.");
    const run = cli(folder, "check", ".", "--format", "sarif");
    expect([run.status, JSON.parse(run.stdout).runs[0].results]).toEqual([0, []]);
  });

  test("holds for its own tool and rule only", () => {
    const read = (name) => `def ${name}(p: str) -> str:\n    return Path(p).read_text()\n`;
    const chained = (name) =>
      `  .tool("${name}", {}, async () => ({ content: [{ type: "text", text: await readFile("a", "utf8") }] }));\n`;
    const folder = scratchFolder({
      "a.ts": `${HEAD}/* ${IGNORE} -- small */\n// eslint-disable-next-line\n${reader("a")}${reader("next")}// context-budget-ignore lossy-truncation\n${reader("other_rule")}`,
      "b.py":
        `${PYTHON}# ${IGNORE}\n@mcp.tool()\n@logged\n${read("b")}@mcp.tool()\n# ${IGNORE}\n${read("c")}@mcp.tool()\n${read("last")}`.replaceAll(
          "\n",
          "\r\n",
        ),
      "c.ts": `${HEAD}import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";\nconst server = new McpServer({});\nserver\n  // ${IGNORE}\n${chained("d")}`,
    });
    expect(listed(folder, ".")).toHaveLength(7);
    expect(flagged(folder)).toEqual(["last", "next", "other_rule"]);
  });
});

describe("the budget file's ignore", () => {
  test("matches a rule, a tool and a path", () => {
    const ignore = [
      { rule: "unbounded-result", tool: "a" },
      { rule: "unbounded-result", path: "./app/[id]/" },
      { rule: "unbounded-result", tool: "b", path: "app/**" },
      { rule: "lossy-truncation" },
    ];
    const files = { "a.ts": source("a") + reader("b"), "app/[id]/c.ts": source("c") };
    expect(flagged(scratchFolder({ ...files, ...budgetFile({ ignore }) }))).toEqual(["b"]);
  });

  test("holds for a transcript in check", () => {
    const run = { "run.jsonl": toolLog("run", [["mcp__notes__read", 5000]]) };
    const ignore = [{ rule: "over-budget", tool: "read" }];
    expect(cli(scratchFolder(run), "check", ".").status).toBe(1);
    expect(cli(scratchFolder({ ...run, ...budgetFile({ ignore }) }), "check", ".").status).toBe(0);
  });

  test("is refused without a rule", () => {
    const run = cli(scratchFolder({ "a.ts": source("a"), ...budgetFile({ ignore: [{}] }) }), "handlers", ".");
    expect([run.status, run.stderr]).toEqual([2, expect.stringContaining('"ignore.0.rule" must be')]);
  });
});

test("a result that cannot be traced is counted, and does not fail", () => {
  const folder = scratchFolder({
    "a.ts": `${HEAD}import { mystery } from "elsewhere";\nexport const ask = tool({ inputSchema: z.object({}), execute: async () => mystery() });\n`,
  });
  expect(cli(folder, "handlers", ".").stdout).toMatch(/ai-sdk, unknown\n {2}\S.*\n\n.* 1 unknown\./);
  const run = cli(folder, "check", ".");
  expect([run.status, run.stdout]).toEqual([
    0,
    expect.stringMatching(/^Passed.* 1 handler is of unknown size/),
  ]);
});
