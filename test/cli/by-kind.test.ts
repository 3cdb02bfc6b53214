import { expect, test } from "vitest";
import { CALLS, syntheticLog } from "../editor/synthetic-log";
import { cli } from "../support/cli";
import { scratchFolder } from "../support/transcripts";

test("--by-kind ranks the agents' names for one tool together, and leaves an MCP tool apart", () => {
  const calls = ["read", "Read", "read_file", "mcp__docs__read"].map((tool) => ({ ...CALLS[2], tool }));
  const folder = scratchFolder({ "run.jsonl": syntheticLog(calls) });
  const { tools } = JSON.parse(cli(folder, "analyze", ".", "--by-kind", "--json").stdout);
  expect(tools).toMatchObject([
    { tool: "read", calls: 3 },
    { tool: "mcp__docs__read", calls: 1 },
  ]);
  expect(cli(folder, "analyze", "run.jsonl", "--by-kind")).toMatchObject({ status: 2 });
});
