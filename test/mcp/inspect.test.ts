import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { describe, expect, test } from "vitest";
import { readClientConfig } from "../../src/mcp/config";
import { launchOf } from "../../src/mcp/launch";
import { scratchFolder } from "../runtime/helpers";
import { cli } from "../support/cli";
import { isRunning, notesIn, SERVER } from "./helpers";

const NODE = process.execPath;
const entry = (...flags) => ({ command: NODE, args: [SERVER, ...flags], env: { NOTES: "notes" } });

function project(files) {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    const isRaw = typeof content === "string" || Buffer.isBuffer(content);
    writeFileSync(join(folder, name), isRaw ? content : JSON.stringify(content, null, 2));
  }
  return folder;
}

function inspect(folder, ...args) {
  const run = cli(folder, "mcp", "inspect", "--json", ...args);
  return { ...run, servers: run.stdout && JSON.parse(run.stdout).servers };
}

describe("mcp inspect", () => {
  test("sizes every page of definitions, the largest first, and calls nothing", () => {
    const folder = project({ ".mcp.json": { mcpServers: { mine: entry() } } });
    const { status, servers } = inspect(folder, "--config", ".mcp.json");
    // Each word is one token, and {"type":"object"} is five.
    const tool = (name, words) => ({
      name,
      tokens: 6 + words,
      nameTokens: 1,
      descriptionTokens: words,
      schemaTokens: 5,
    });
    expect(status).toBe(0);
    expect(servers).toEqual([
      {
        name: "mine",
        instructionsTokens: 5,
        definitionsTokens: 122,
        tools: [tool("log", 100), tool("say", 3), tool("echo", 1)],
      },
    ]);
    expect(notesIn(folder).received.join()).not.toContain("tools/call");
  });

  test("holds a named call to its budget, by the larger of its copies", () => {
    const folder = project({ ".context-budget.json": { perTool: { say: 10 } } });
    const structuredContent = { text: "word ".repeat(20) };
    const say = `say=${JSON.stringify({ result: { content: [{ type: "text", text: "ok" }], structuredContent } })}`;
    const { status, servers } = inspect(
      folder,
      "--call",
      'log={"lines":1}',
      "--call",
      say,
      "--",
      NODE,
      SERVER,
    );
    expect([status, servers[0].name]).toEqual([0, "scripted"]);
    expect(servers[0].tools.map(({ result }) => result && [result.tokens, result.overBudget])).toEqual([
      [countTokens("PASS case 0 handles its input"), false],
      [countTokens(JSON.stringify(structuredContent)), true],
      undefined,
    ]);
    const { stdout } = cli(folder, "mcp", "inspect", "--call", "log", "--", NODE, SERVER);
    expect(stdout).toContain("scripted: 3 tools, ~122 tokens of definitions and ~5 of instructions");
    expect(stdout).toMatch(/log returned ~[\d,]+ tokens, over its budget of 2,000/);
  });

  test("a server that hangs or crashes is named, and the others are measured", () => {
    const mcpServers = {
      hangs: entry("--hang", "--stubborn"),
      crashes: { ...entry("--crash"), env: { API_KEY: "synthetic-key-1234" } },
      missing: { command: "no-such-server" },
      asks: { ...entry(), env: { KEY: "${input:key}" } },
      off: { ...entry(), disabled: true },
      works: { ...entry(), excludeTools: ["log"] },
    };
    const folder = project({ "mcp.json": { mcpServers } });
    const { status, servers, stderr } = inspect(folder, "--config", "mcp.json", "--timeout", "8");
    expect(status).toBe(2);
    expect(servers.map(({ name, error, definitionsTokens }) => [name, error ?? definitionsTokens])).toEqual([
      ["hangs", "It did not answer the greeting within 8 s."],
      ["crashes", "It exited with status 3. On standard error: Error: the key [removed] is not valid"],
      ["missing", expect.stringContaining("Cannot run no-such-server: there is no such program")],
      ["asks", expect.stringContaining('It needs the input "key"')],
      ["works", 16],
    ]);
    expect(stderr).toContain("off is turned off");
    expect(notesIn(folder).pids.filter(isRunning)).toEqual([]);
  });

  test("reads a file as editors save it", () => {
    const json = `// Mine.\r\n{ "servers": { "a": ${JSON.stringify(entry())}, }, }\r\n`;
    const toml = `\ufeff[mcp_servers.a]\r\ncommand = '${NODE}' # Mine.\r\nargs = ['${SERVER}']\r\n`;
    const folder = project({ "utf16.json": Buffer.from(`\ufeff${json}`, "utf16le"), "config.txt": toml });
    for (const file of ["utf16.json", "config.txt"])
      expect(inspect(folder, "--config", file).servers).toMatchObject([
        { name: "a", definitionsTokens: 122 },
      ]);
  });

  test.each([
    [[], "Name the server in one way"],
    [["--url", "ftp://127.0.0.1"], "not one of http or https"],
    [["--call", "log=[1]", "--", NODE, SERVER], "Give a tool and a JSON object"],
    [["--call", "absent", "--", NODE, SERVER], "There is no tool absent to call."],
    [["--config", "cut.json"], "cut.json, line 2: not valid JSON"],
    [["--config", "cut.toml"], "cut.toml, line 2: not valid TOML"],
    [["--config", "other.json"], "other.json lists no MCP server for this folder."],
  ])("%j is refused", (args, message) => {
    const other = { projects: { "/elsewhere": { mcpServers: { a: entry() } } } };
    const folder = project({ "cut.json": '{\n"servers": {', "cut.toml": "[a]\nb = ]", "other.json": other });
    expect(inspect(folder, ...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  });
});

describe.skipIf(process.platform === "win32")("each client's variables", () => {
  function launch(path, text) {
    const config = readClientConfig(
      path,
      typeof text === "string" ? text : JSON.stringify(text),
      "/home/user",
    );
    return launchOf(config, config.servers[0], { env: { A: "a", GONE: "x" }, workingFolder: "/here" });
  }
  const server = (...args) => ({ one: { command: "run", args } });

  test("VS Code", () => {
    const folder = project({ ".env": "# Mine.\nFROM_FILE='b c'\n" });
    const one = {
      command: "run",
      args: ["${workspaceFolder}", "${env:A}", "${env:B}", "${input:i}", "$A", 1],
    };
    const text = {
      inputs: [{ id: "i", default: "preset" }],
      servers: { one: { ...one, env: { GONE: null, N: 2 }, envFile: ".env", cwd: "sub" } },
    };
    expect(launch(join(folder, ".vscode/mcp.json"), text)).toEqual({
      command: "run",
      args: [folder, "a", "", "preset", "$A", "1"],
      env: { A: "a", N: "2", FROM_FILE: "b c" },
      cwd: join(folder, "sub"),
    });
  });

  test("Claude Code, Cursor and Gemini CLI", () => {
    expect(launch("/app/.mcp.json", { mcpServers: server("${A}", "${B:-b}", "${B}") })).toMatchObject({
      args: ["a", "b", "${B}"],
      cwd: "/app",
    });
    expect(launch("/home/user/.claude.json", { projects: { "/app": { mcpServers: server() } } }).cwd).toBe(
      "/app",
    );
    expect(launch("/home/user/.cursor/mcp.json", { mcpServers: server() }).cwd).toBe("/here");
    expect(launch("/app/.gemini/settings.json", { mcpServers: server("$A/${A}") }).args).toEqual(["a/a"]);
    const remote = { httpUrl: "http://127.0.0.1/mcp", headers: { Authorization: "Bearer $A" } };
    expect(launch("/app/.gemini/settings.json", { mcpServers: { remote } }).headers).toEqual({
      Authorization: "Bearer a",
    });
  });

  test("Codex", () => {
    expect(launch("config.toml", '[mcp_servers.one]\ncommand = "run"\nargs = ["${A}"]').args).toEqual([
      "${A}",
    ]);
    const remote = 'url = "http://127.0.0.1/mcp"\nbearer_token_env_var = "A"\nenv_http_headers = { X = "A" }';
    expect(launch("config.toml", `[mcp_servers.one]\n${remote}`).headers).toEqual({
      Authorization: "Bearer a",
      X: "a",
    });
  });
});

describe("check", () => {
  const budgeted = (budgets, server) =>
    project({ ".context-budget.json": { ...budgets, mcp: { servers: { mine: server } } }, "a.py": "" });
  const check = (folder) => {
    const { status, stdout } = cli(folder, "check", "--start-servers", "--json");
    return [status, JSON.parse(stdout).findings.map(({ rule, tool }) => [rule, tool].join(" ").trim())];
  };
  const calls = [{ tool: "log", arguments: { lines: 1 } }, { tool: "log" }, { tool: "say" }];

  test("holds a listed server to the budgets", () => {
    expect(check(budgeted({ toolDefinitions: 121 }, { ...entry(), calls }))).toEqual([
      1,
      ["definitions-over-budget", "over-budget log"],
    ]);
    expect(
      check(budgeted({ toolDefinitions: 122, perTool: { log: 20_000 } }, { ...entry(), calls })),
    ).toEqual([0, []]);
  });

  test("does not pass what it could not measure", () => {
    const failing = { tool: "say", arguments: { result: { content: [], isError: true } } };
    for (const server of [
      entry("--crash"),
      { ...entry(), calls: [failing] },
      { ...entry(), calls: [{ tool: "typo" }] },
    ])
      expect(check(budgeted({}, server))).toEqual([1, ["server-not-measured"]]);
  });

  test("starts nothing without the flag, and says so", () => {
    const folder = budgeted({}, entry());
    expect(cli(folder, "check", ".").stderr).toContain("checked only with --start-servers");
    expect(notesIn(folder).pids).toEqual([]);
  });
});
