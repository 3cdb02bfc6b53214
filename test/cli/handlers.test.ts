import { execFileSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { SOURCE_EXTENSIONS } from "../../src/handlers/syntax/parser";
import { SOURCE_GLOB } from "../../src/sources/source-globs";
import { cli } from "../support/cli";
import { filesIn, scratchFolder } from "../support/transcripts";

const SERVER = `from pathlib import Path

from mcp.server.fastmcp import FastMCP

mcp = FastMCP("notes")  # Synthetic, café.


@mcp.tool()
def read_note(name: str) -> str:
    """Read a note."""
    return Path(name).read_text()


@mcp.tool()
def ping() -> str:
    """Check the server."""
    return "pong"
`;

const listed = (folder, ...paths) => JSON.parse(cli(folder, "handlers", ...paths, "--json").stdout).handlers;
const fix = (folder, ...flags) => cli(folder, "fix", "server.py", "--tool", "read_note", ...flags);

describe("handlers", () => {
  test("--json gives each handler with its findings and their lines", () => {
    const run = cli(scratchFolder({ "server.py": SERVER }), "handlers", "server.py", "--json");
    expect([run.status, run.stderr]).toEqual([0, ""]);
    expect(JSON.parse(run.stdout)).toMatchObject({
      version: 1,
      handlers: [
        {
          tool: "read_note",
          file: "server.py",
          verdict: "unbounded",
          grounds: "read_note returns a whole file with no limit.",
          fixable: true,
          findings: [
            { rule: "unbounded-result", severity: "warning", place: { file: "server.py", line: 11 } },
          ],
        },
        { tool: "ping", findings: [] },
      ],
    });
  });

  test("lists them for a reader", () => {
    const { stdout } = cli(scratchFolder({ "server.py": SERVER }), "handlers", ".");
    expect(stdout).toMatch(/^server\.py:\d+ {2}read_note .*\n {2}unbounded-result \(line 11\)/);
    expect(stdout).toContain("2 handlers in 1 source file, 1 with findings.");
  });

  test("walks folders without dependencies and build output, and lists a file once", () => {
    const names = [
      "a/server.py",
      "node_modules/p/s.py",
      "env/lib/site-packages/s.py",
      "a/dist/s.py",
      "s.txt",
    ];
    const folder = scratchFolder(Object.fromEntries(names.map((name) => [name, SERVER])));
    const filesOf = (...paths) => listed(folder, ...paths).map(({ file }) => file);
    expect(filesOf(".", "a/server.py")).toEqual([join("a", "server.py"), join("a", "server.py")]);
    expect(filesOf("a/dist")).toHaveLength(2);
  });

  test("walks every kind of file that the parser reads", () => {
    expect(SOURCE_GLOB).toBe(`**/*.{${SOURCE_EXTENSIONS.map((extension) => extension.slice(1)).join(",")}}`);
  });

  test("skips a huge file in a folder, and says so", () => {
    const run = cli(
      scratchFolder({ "big.js": " ".repeat(2_000_001), "s.py": SERVER }),
      "handlers",
      ".",
      "--json",
    );
    expect([run.status, JSON.parse(run.stdout).handlers.length]).toEqual([0, 2]);
    expect(run.stderr).toContain("big.js is over the limit of 2 MB");
  });

  test.for([
    ["missing.py", "does not exist"],
    ["notes.txt", "is not a TypeScript, JavaScript or Python file"],
  ])("refuses %s", ([path, message]) => {
    const run = cli(scratchFolder({ "notes.txt": SERVER }), "handlers", path, "--json");
    expect([run.status, run.stdout]).toEqual([2, ""]);
    expect(run.stderr).toContain(message);
  });
});

describe("fix", () => {
  test.for([
    ["a clean file", SERVER],
    ["a BOM and CRLF", `\ufeff${SERVER.replaceAll("\n", "\r\n")}`],
    ["no last line break", SERVER.slice(0, SERVER.indexOf("read_text()") + 11)],
  ])("with %s, prints a diff that git applies to the same effect as --write", ([, text]) => {
    const [patched, written] = [1, 2].map(() => scratchFolder({ "server.py": text }));
    const { status, stdout } = fix(patched);
    expect([status, readdirSync(patched)]).toEqual([0, ["server.py"]]);
    execFileSync("git", ["apply", "--whitespace=nowarn"], { cwd: patched, input: stdout });

    expect(fix(written, "--write").status).toBe(0);
    expect(readdirSync(written)).toHaveLength(2);
    expect(filesIn(patched)).toEqual(filesIn(written));
  });

  test("--write keeps the BOM, the line endings and the mode", () => {
    const folder = scratchFolder({ "server.py": `\ufeff${SERVER.replaceAll("\n", "\r\n")}` });
    const file = join(folder, "server.py");
    chmodSync(file, 0o750);
    const { mode } = statSync(file);
    fix(folder, "--write");
    const text = readFileSync(file, "utf8");
    expect(text).toMatch(/^\ufeff[^\ufeff]*café[^\ufeff]*page_ref/);
    expect(text).not.toMatch(/[^\r]\n|\r\r/);
    expect(statSync(file).mode).toBe(mode);
  });

  test("is not done twice, and a second tool leaves the helper alone", () => {
    const folder = scratchFolder({ "server.py": SERVER, "other.py": SERVER });
    fix(folder, "--write");
    const once = filesIn(folder);
    const again = fix(folder, "--write");
    expect([again.status, filesIn(folder)]).toEqual([2, once]);
    expect(again.stderr).toContain("paged already");
    expect(listed(folder, "server.py")[0]).toMatchObject({
      findings: [],
      fixable: false,
      reason: "It is paged already.",
    });

    expect(cli(folder, "fix", "other.py", "--tool", "mcp__notes__read_note", "--write").status).toBe(0);
    expect(filesIn(folder)).toEqual({ ...once, "other.py": once["server.py"] });
  });

  test("sizes pages by the flag, else by the tool's budget", () => {
    const budgets = JSON.stringify({ toolResult: 3111, perTool: { mcp__notes__read_note: 4222 } });
    const folder = scratchFolder({ "server.py": SERVER, ".context-budget.json": budgets });
    expect(fix(folder).stdout).toMatch(/4_?222/);
    expect(fix(folder, "--page-tokens", "777").stdout).toContain("777");
  });

  test("refuses a file that is not UTF-8, and leaves it as it was", () => {
    const folder = scratchFolder({ "server.py": Buffer.from(SERVER, "latin1") });
    const run = fix(folder, "--write");
    expect([run.status, filesIn(folder)]).toEqual([2, { "server.py": SERVER }]);
    expect(run.stderr).toContain("not valid UTF-8");
    expect(listed(folder, ".")[0]).toMatchObject({ tool: "read_note", fixable: false });
  });

  test.for([
    [["--tool", "reed"], "Its tools are: read_note, ping."],
    [["--tool", "read_note", "--as", "list"], "not a list"],
    [["--tool", "read_note", "--as", "zip"], "page, list, artifact"],
    [[], "--tool"],
  ])("refuses %j with one message", ([flags, message]) => {
    const folder = scratchFolder({ "server.py": SERVER });
    const run = cli(folder, "fix", "server.py", "--write", ...flags);
    expect([run.status, run.stdout, readdirSync(folder)]).toEqual([2, "", ["server.py"]]);
    expect(run.stderr).toContain(message);
  });
});
