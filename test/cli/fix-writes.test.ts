import { spawn } from "node:child_process";
import { once } from "node:events";
import { linkSync, lstatSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CLI, cli, cliWithFileLimit } from "../support/cli";
import { filesIn, scratchFolder } from "../support/transcripts";

const TOOLS = ["read_a", "read_b", "read_c", "read_d"];
const SERVER = `# Synthetic.
from pathlib import Path

from mcp.server.fastmcp import FastMCP

mcp = FastMCP("notes")
${TOOLS.map((tool) => `\n\n@mcp.tool()\ndef ${tool}(name: str) -> str:\n    return Path(name).read_text()\n`).join("")}`;
const LARGE = `${SERVER}\nPADDING = "${"x".repeat(83_000)}"\n`;
const HELPER = readFileSync(join(CLI, "../runtime/paging.py"), "utf8");
const fixArguments = (file = "server.py", tool = "read_a") => ["fix", file, "--tool", tool, "--write"];

describe.skipIf(process.platform === "win32")("fix --write", () => {
  test.for([
    ["the source", 70, LARGE],
    ["the helper", 8, SERVER],
  ])("changes nothing when %s does not fit on the disk", ([, limit, text]) => {
    const folder = scratchFolder({ "server.py": text });
    const run = cliWithFileLimit(limit, folder, ...fixArguments());
    expect([run.status, run.stderr]).toEqual([2, expect.stringMatching(/Cannot write .*too large/)]);
    expect(filesIn(folder)).toEqual({ "server.py": text });
  });

  test("keeps a hard link, whether the write fails or not", () => {
    const folder = scratchFolder({ "server.py": LARGE });
    linkSync(join(folder, "server.py"), join(folder, "twin.py"));
    expect(cliWithFileLimit(70, folder, ...fixArguments()).status).toBe(2);
    expect(filesIn(folder)).toEqual({ "server.py": LARGE, "twin.py": LARGE });
    expect(cli(folder, ...fixArguments()).stderr).toContain("hard links");
    expect(filesIn(folder)["twin.py"]).toContain("page_ref");
  });

  test("keeps a symbolic link, and puts the helper beside the real file", () => {
    const folder = scratchFolder({ "real/server.py": SERVER });
    symlinkSync("real/server.py", join(folder, "link.py"));
    expect(cli(folder, ...fixArguments("link.py")).status).toBe(0);
    expect(lstatSync(join(folder, "link.py")).isSymbolicLink()).toBe(true);
    expect(readdirSync(folder, { recursive: true }).sort()).toEqual([
      "link.py",
      "real",
      "real/paging.py",
      "real/server.py",
    ]);
  });

  test("of several fixes at once, each is in the file or says that it failed", async () => {
    const folder = scratchFolder({ "server.py": LARGE, "paging.py": HELPER });
    const runs = await Promise.all(
      TOOLS.map(async (tool) => {
        const options = { cwd: folder, env: { HOME: folder } };
        const child = spawn(process.execPath, [CLI, ...fixArguments("server.py", tool)], options);
        const [[status], chunks] = await Promise.all([once(child, "close"), child.stderr.toArray()]);
        return { tool, status, said: chunks.join("") };
      }),
    );
    const text = filesIn(folder)["server.py"];
    expect(text).toContain("page_ref");
    for (const { tool, status, said } of runs) {
      const isFixed = text.includes(`def ${tool}(name: str, page_ref`);
      expect([status, /changed meanwhile/.test(said)]).toEqual(isFixed ? [0, false] : [2, true]);
    }
  });
});

describe("a helper that is there already", () => {
  const OPENING = "# Context Budget paging helper, version 1. MIT licence.\ndef paginate(value): ...\n";
  const RELEASED = `${OPENING}def _folder(by_default):\n    if by_default:\n        return None\n    return "mine"\n`;

  test.for([
    ["empty", ""],
    ["cut in half", HELPER.slice(0, 8192)],
    ["cut in its last line", HELPER.slice(0, -5)],
    ["of version 1, without its last function", OPENING],
    ["of version 1, cut in its last function", RELEASED.slice(0, RELEASED.indexOf('    return "mine"'))],
  ])("is neither used nor overwritten when %s", ([, text]) => {
    const folder = scratchFolder({ "server.py": SERVER, "paging.py": text });
    expect(cli(folder, ...fixArguments()).status).toBe(0);
    const read = (name) => readFileSync(join(folder, name), "utf8");
    expect(read("server.py")).toContain("from tool_paging import");
    expect([read("paging.py"), read("tool_paging.py")]).toEqual([text, HELPER]);
  });

  test.for(["", OPENING])("stops the fix of a file that imports it, when it is cut short (%#)", (text) => {
    const files = { "server.py": `from paging import paginate\n${SERVER}`, "paging.py": text };
    const folder = scratchFolder(files);
    const run = cli(folder, ...fixArguments());
    expect([run.status, filesIn(folder)]).toEqual([2, files]);
    expect(run.stderr).toContain("paging.py, is cut short");
  });

  test.for([
    ["today's, edited", HELPER.replace("\n", "\n# Mine.\n")],
    ["today's, with CRLF", HELPER.replaceAll("\n", "\r\n")],
    ["version 1, edited", RELEASED],
  ])("is used when it is %s", ([, text]) => {
    const folder = scratchFolder({ "server.py": SERVER, "paging.py": text });
    expect(cli(folder, ...fixArguments()).status).toBe(0);
    expect(readdirSync(folder)).toEqual(["paging.py", "server.py"]);
  });
});
