// The real Claude Code and Codex call a fixed or wrapped tool that has an output schema. Run it with `npm run test:agents`.
import { copyFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { findRef, ORDERS } from "../frameworks/samples";
import { scratchFolder, tokensOf } from "../runtime/helpers";
import { CLI, cli } from "../support/cli";
import { AGENTS, scratchHome } from "./launch";
import { startStandIn } from "./stand-in";

const claudeCode = (url, args) => ({
  command: [
    ...AGENTS["claude-code"].command,
    ...["--mcp-config", JSON.stringify({ mcpServers: { shop: { command: process.execPath, args } } })],
  ],
  env: { ...AGENTS["claude-code"].env, ANTHROPIC_BASE_URL: url },
});

const codex =
  (...options) =>
  (url, args) => ({
    command: [
      ...AGENTS.codex.command,
      ...[
        `openai_base_url="${url}/v1"`,
        `chatgpt_base_url="${url}/backend-api/"`,
        `mcp_servers.shop={command="${process.execPath}",args=${JSON.stringify(args)},required=true,default_tools_approval_mode="approve"}`,
      ].flatMap((setting) => ["-c", setting]),
      ...options,
    ],
    env: AGENTS.codex.env,
  });

const CALLERS = [
  {
    name: "Claude Code",
    launch: claudeCode,
    // It defers the definitions of MCP tools.
    opening: [
      () => ({ name: "ToolSearch", input: { query: "select:mcp__shop__list_orders,mcp__shop__read_page" } }),
    ],
    call: (tool, input) => ({ name: `mcp__shop__${tool}`, input }),
  },
  {
    name: "Codex, calling the tool itself",
    launch: codex("--model", "stand-in"),
    call: (name, input) => ({ namespace: "mcp__shop", name, input }),
  },
  {
    name: "Codex, from code that prints the structure",
    launch: codex(),
    call: (tool, input) => ({
      name: "exec",
      input: `const result = await tools.mcp__shop__${tool}(${JSON.stringify(input)});
        text(JSON.stringify(result.structuredContent ?? result.content));`,
    }),
  },
];

/** Gives the folder, and the arguments with which Node starts its server. */
function pagedProject(remedy) {
  const folder = scratchFolder();
  copyFileSync(join(import.meta.dirname, "fixtures/server.mjs"), join(folder, "server.mjs"));
  symlinkSync(join(import.meta.dirname, "../frameworks/node_modules"), join(folder, "node_modules"));
  writeFileSync(join(folder, "orders.json"), JSON.stringify(ORDERS));
  const server = join(folder, "server.mjs");
  if (remedy === "mcp wrap") return { folder, args: [CLI, "mcp", "wrap", "--", process.execPath, server] };
  const { status, stderr } = cli(folder, ...remedy.split(" "), server, "--write");
  expect(status, stderr).toBe(0);
  return { folder, args: [server] };
}

describe.each(CALLERS)("$name", ({ launch, opening = [], call }) => {
  test.each(["fix --tool list_orders", "fix --as server", "mcp wrap"])(
    "is sent the reference after %s, and follows it",
    async (remedy) => {
      const { folder, args } = pagedProject(remedy);
      const request = remedy === "mcp wrap" ? "find=item 800" : "path=orders[800].item";
      const model = await startStandIn([
        ...opening,
        () => call("list_orders", { path: join(folder, "orders.json") }),
        (first) => /[0-9a-f]{32}:2/.test(first) && call("read_page", findRef(first, request)),
      ]);
      const { command, env } = launch(model.url, args);
      const { status, stderr } = await scratchHome({ env }).run(command);
      expect(status, stderr).toBe(0);

      const [first, answer] = model.results.slice(opening.length);
      expect(first).toMatch(/\[Page 1 of \d+\. Next: call read_page with .{1,20}[0-9a-f]{32}:2/);
      expect(first).not.toContain("item 800");
      expect(tokensOf(first)).toBeLessThanOrEqual(2000);
      expect(answer).toMatch(remedy === "mcp wrap" ? /"id\W+800,\W+item\W+item 800/ : /item 800/);
    },
  );
});
