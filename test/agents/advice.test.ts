// The lines that `advise` prints, tried in the real agents. Run it with `npm run test:agents`.
import { join } from "node:path";
import { expect, test } from "vitest";
import { CLI } from "../support/cli";
import { AGENTS, scratchHome } from "./launch";
import { startStandIn } from "./stand-in";

const prose = (lines) =>
  Array.from({ length: lines }, (_, n) => `Rule ${n}: name each order by its number.`).join("\n");
const SERVER = join(import.meta.dirname, "fixtures/idle-server.mjs");
const TURNS = 20;

const CASES = [
  {
    id: "claude-code",
    instructions: "CLAUDE.md",
    configure(write, line = "{}") {
      write("shop.json", { mcpServers: { shop: { command: process.execPath, args: [SERVER] } } });
      write("project/.claude/settings.json", line);
      return [...this.agent.command, "--mcp-config", "../shop.json"];
    },
    // With its search for tools on, an unused server costs next to nothing.
    agent: { ...AGENTS["claude-code"], env: { ...AGENTS["claude-code"].env, ENABLE_TOOL_SEARCH: "false" } },
  },
  {
    id: "codex",
    instructions: "AGENTS.md",
    configure(write, line = "") {
      const server = `command = "${process.execPath}"\nargs = ["${SERVER}"]\nrequired = true\n${line}`;
      write(".codex/config.toml", `[mcp_servers.shop]\n${server}`);
      // Its default model loads definitions on demand.
      return [...this.agent.command, "--model", "stand-in"];
    },
    agent: { ...AGENTS.codex, shell: (cmd) => ({ name: "exec_command", input: { cmd } }) },
  },
];

test.each(CASES)("$id: the advice on what loads first is followed, and goes", async (setUp) => {
  const { agent, instructions } = setUp;
  const { run, write } = scratchHome(agent);
  const ours = (...args) => run([process.execPath, CLI, ...args]);
  async function advised(recording, line?) {
    const model = await startStandIn(Array.from({ length: TURNS }, (_, n) => () => agent.shell(`echo ${n}`)));
    const { status, stderr } = await ours(
      "record",
      "--out",
      recording,
      "--upstream",
      model.url,
      "--",
      ...setUp.configure(write, line),
    );
    expect(status, stderr).toBe(0);
    expect(model.inputs).toHaveLength(TURNS + 1);
    const { actions } = JSON.parse((await ours("advise", recording, "--json")).stdout);
    return { actions, sent: model.inputs.reduce((sum, tokens) => sum + tokens) };
  }

  write(`project/${instructions}`, prose(600));
  const before = await advised("../before.jsonl");
  const actions = before.actions.filter(({ kind }) => kind === "trim-startup");
  expect(actions.map(({ target }) => target.split("/").at(-1)).sort()).toEqual([instructions, "shop"]);

  write(`project/${instructions}`, prose(300));
  const after = await advised("../after.jsonl", actions.find(({ target }) => target === "shop").copy[0].text);
  expect(after.actions.map(({ target }) => target)).not.toContain("shop");
  const expected = actions.reduce((sum, { saves }) => sum + saves.sentTokens, 0);
  expect(expected / (before.sent - after.sent)).toBeGreaterThan(0.9);
  expect(expected / (before.sent - after.sent)).toBeLessThan(1.1);
});
