// All sources and logs here are synthetic.
import { join } from "node:path";
import { expect, test } from "vitest";
import { cli, cliAt } from "../support/cli";
import { toolLog } from "../support/tool-runs";
import { scratchFolder } from "../support/transcripts";

const SERVER = `from pathlib import Path
from mcp.server.fastmcp import FastMCP
mcp = FastMCP("notes")
@mcp.tool()
def read_note(name: str) -> str:
    return Path(name).read_text()
`;
const FILES = {
  "app/pyproject.toml": "",
  "app/my notes/server.py": SERVER,
  "app/fat.jsonl": toolLog("fat", [["mcp__$(id)__read_note", 5000]]),
  "app/thin.jsonl": toolLog("thin", [["read_note", 100]]),
};

test("analyze names a fat tool's handler, with a command that holds nothing of the transcript", () => {
  const folder = scratchFolder({ ...FILES, "app/src/server.py": SERVER });
  const { stdout } = cliAt(folder, join(folder, "app"), "analyze", "fat.jsonl");
  expect(stdout.split("Handlers of the tools over budget\n")[1]).toBe(
    "  read_note  my notes/server.py:5\n    context-budget fix 'my notes/server.py' --tool read_note\n" +
      "  read_note  src/server.py:5\n    context-budget fix src/server.py --tool read_note\n",
  );
});

test("analyze names none within budget, or in a home folder", () => {
  const folder = scratchFolder(FILES);
  const app = join(folder, "app");
  for (const run of [cliAt(folder, app, "analyze", "thin.jsonl"), cli(app, "analyze", "fat.jsonl")])
    expect([run.status, run.stdout]).toEqual([0, expect.not.stringContaining("server.py")]);
});
