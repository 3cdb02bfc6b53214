// mcp inspect and mcp wrap on real servers, with the real clients of both protocols.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { text as readText } from "node:stream/consumers";
import { Client as Client2 } from "@modelcontextprotocol/client";
import { StdioClientTransport as Stdio2 } from "@modelcontextprotocol/client/stdio";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import * as types from "@modelcontextprotocol/sdk/types.js";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { describe, expect, onTestFinished, test } from "vitest";
import { canRun } from "../editor/harness/programs";
import { scratchFolder } from "../runtime/helpers";
import { CLI } from "../support/cli";
import { pythonIn, requireEnvironments } from "./python-environments";
import { findRef, LOG, NEEDLE } from "./samples";

const NODE = process.execPath;
const INFO = { name: "test", version: "1.0.0" };
const installed = (path) => join(import.meta.dirname, "node_modules", path);
const reference = (name) => [NODE, installed(`@modelcontextprotocol/server-${name}/dist/index.js`)];
const SHOP = [NODE, join(import.meta.dirname, "fixtures/proxy/server.mjs")];
const wrapped = (command, ...flags) => [NODE, CLI, "mcp", "wrap", ...flags, "--", ...command];
const envIn = (home) => ({ PATH: process.env.PATH, HOME: home, USERPROFILE: home });
const SAMPLE = { role: "assistant", model: "none", content: { type: "text", text: "sampled" } };

const CLIENTS = {
  "client 1"(parameters) {
    const client = new Client(INFO, { capabilities: { sampling: {} } });
    client.setRequestHandler(types.CreateMessageRequestSchema, () => SAMPLE);
    const call = (params, options) => client.callTool(params, undefined, options);
    return { client, call, transport: new StdioClientTransport(parameters) };
  },
  "client 2"(parameters) {
    const client = new Client2(INFO, {
      capabilities: { sampling: {} },
      versionNegotiation: { mode: "auto" },
    });
    client.setRequestHandler("sampling/createMessage", () => SAMPLE);
    return { client, call: client.callTool.bind(client), transport: new Stdio2(parameters) };
  },
};

/** `received` holds every message that reaches the client after the greeting. */
async function connect(kind, [command, ...args], home) {
  const { client, call, transport } = CLIENTS[kind]({
    command,
    args,
    cwd: home,
    env: envIn(home),
    stderr: "ignore",
  });
  await client.connect(transport);
  onTestFinished(() => client.close());
  const received = [];
  const deliver = transport.onmessage;
  transport.onmessage = (message, ...rest) => (
    received.push(structuredClone(message)),
    deliver(message, ...rest)
  );
  const { tools } = await client.listTools();
  return {
    client,
    tools,
    received,
    call: (name, args = {}, options?) => call({ name, arguments: args }, options),
  };
}

/** Runs `script` straight and through the wrapper, and gives the wrapped connection. */
async function expectSameMessages(kind, command, home, script) {
  const [direct, through] = await Promise.all([
    connect(kind, command, home),
    connect(kind, wrapped(command), home),
  ]);
  const compared = async (side) => {
    await script(side);
    // When a server announces its tools depends on timing.
    return side.received.filter(({ result, method }) => !result?.tools && !method?.endsWith("list_changed"));
  };
  const expected = await compared(direct);
  expect(await compared(through)).toEqual(expected);
  expect(expected.length).toBeGreaterThan(1);
  const lists = await Promise.all(
    [direct, through].map(async ({ client }) => (await client.listTools()).tools),
  );
  expect(lists[1].slice(0, -1)).toEqual(lists[0].map((tool) => ({ ...tool, outputSchema: undefined })));
  expect(lists[1].at(-1).name).toBe("read_page");
  return through;
}

/** Not spawnSync, since a server in this process must answer. */
async function inspect(home, ...args) {
  const child = spawn(NODE, [CLI, "mcp", "inspect", "--json", ...args], { cwd: home, env: envIn(home) });
  return JSON.parse(await readText(child.stdout)).servers[0];
}

async function expectPaged({ call }, tool, args, request?) {
  const first = await call(tool, args);
  const copies = [first.content[0].text, JSON.stringify(first.structuredContent)].filter(Boolean);
  for (const copy of copies) expect(countTokens(copy)).toBeLessThanOrEqual(2000);
  const answers = await Promise.all(copies.map((copy) => call("read_page", findRef(copy, request))));
  return answers.map(({ content }) => content[0].text);
}

function folderWithLog() {
  const home = scratchFolder();
  writeFileSync(join(home, "test.log"), LOG);
  writeFileSync(join(home, "small.txt"), "small");
  return home;
}

describe.each(Object.keys(CLIENTS))("%s", (kind) => {
  test("the filesystem server", async () => {
    const home = folderWithLog();
    const through = await expectSameMessages(
      kind,
      [...reference("filesystem"), home],
      home,
      async ({ call }) => {
        for (const name of ["small.txt", "absent.txt"])
          await call("read_text_file", { path: join(home, name) });
      },
    );
    const answers = await expectPaged(through, "read_text_file", { path: join(home, "test.log") });
    expect(answers).toEqual([expect.stringContaining(NEEDLE), expect.stringContaining(NEEDLE)]);
  });

  test("the everything server: progress, sampling, media, prompts, errors and cancellation", async () => {
    await expectSameMessages(kind, reference("everything"), scratchFolder(), async ({ client, call }) => {
      await call("trigger-long-running-operation", { duration: 0.2, steps: 2 }, { onprogress() {} });
      expect(JSON.stringify(await call("trigger-sampling-request", { prompt: "hello" }))).toContain(
        "sampled",
      );
      await call("get-tiny-image");
      await call("get-structured-content", { location: "Chicago" });
      await client.listResources();
      await expect(client.getPrompt({ name: "absent" })).rejects.toThrow();
      const slow = call(
        "trigger-long-running-operation",
        { duration: 1, steps: 1 },
        { signal: AbortSignal.timeout(50) },
      );
      await expect(slow).rejects.toThrow();
      await call("echo", { message: "still there" });
    });
  });

  test("a server of both protocols, with an output schema", async () => {
    const through = await expectSameMessages(kind, SHOP, scratchFolder(), async ({ call }) => {
      for (const count of [2, "no number"]) await call("list_orders", { count });
    });
    expect(through.received.at(-1).result.resultType).toBe(kind === "client 2" ? "complete" : undefined);
    for (const answer of await expectPaged(through, "list_orders", { count: 1000 }, "path=orders[800].item"))
      expect(answer).toContain("item 800");
  });

  test.runIf(canRun("Python", requireEnvironments))("the git server, in Python", async () => {
    const home = folderWithLog();
    for (const args of [["init"], ["add", "test.log"]])
      execFileSync("git", args, { cwd: home, env: envIn(home), stdio: "ignore" });
    const command = [pythonIn("python-git-server"), "-m", "mcp_server_git"];
    const through = await expectSameMessages(kind, command, home, async ({ call }) => {
      for (const tool of ["git_status", "absent"])
        await call(tool, { repo_path: home }).catch(() => undefined);
    });
    expect((await expectPaged(through, "git_diff_staged", { repo_path: home }))[0]).toContain(NEEDLE);
    const { tools } = await inspect(
      home,
      "--call",
      `git_diff_staged=${JSON.stringify({ repo_path: home })}`,
      "--",
      ...command,
    );
    expect(tools).toHaveLength(through.tools.length - 1);
    expect(tools.find(({ result }) => result).result.overBudget).toBe(true);
  });
});

test.each(["filesystem", "everything"])("inspect agrees with what a client gets from %s", async (name) => {
  const home = scratchFolder();
  const command = name === "filesystem" ? [...reference(name), home] : reference(name);
  const [sizes, { client, tools }] = await Promise.all([
    inspect(home, "--", ...command),
    connect("client 1", command, home),
  ]);
  expect(sizes.instructionsTokens).toBe(countTokens(client.getInstructions() ?? ""));
  expect(sizes.tools.length).toBeGreaterThan(10);
  for (const size of sizes.tools) {
    const { description, inputSchema } = tools.find((tool) => tool.name === size.name);
    expect(size.descriptionTokens).toBe(countTokens(description));
    // The client puts the schema's keys in an order of its own.
    expect(Math.abs(size.schemaTokens - countTokens(JSON.stringify(inputSchema)))).toBeLessThanOrEqual(3);
  }
});

test("inspect reaches a server that has only the protocol of 2026", async () => {
  expect(
    await inspect(scratchFolder(), "--call", 'list_orders={"count":1000}', "--", ...SHOP, "--new-only"),
  ).toMatchObject({
    name: "shop",
    instructionsTokens: 3,
    tools: [{ name: "list_orders", result: { overBudget: true } }],
  });
});

describe("a remote server", () => {
  async function listen() {
    let stream;
    const http = createServer(async (request, response) => {
      const server = new Server({ name: "remote", version: "1" }, { capabilities: { tools: {} } });
      server.setRequestHandler(types.ListToolsRequestSchema, () => ({
        tools: [{ name: "log", inputSchema: { type: "object" } }],
      }));
      server.setRequestHandler(types.CallToolRequestSchema, () => ({
        content: [{ type: "text", text: LOG }],
      }));
      const route = `${request.method} ${request.url.split("?")[0]}`;
      if (route === "GET /sse")
        return server.connect((stream = new SSEServerTransport("/messages", response)));
      if (route === "POST /messages") return stream.handlePostMessage(request, response);
      if (route === "POST /locked" && request.headers.authorization !== "Bearer dummy")
        return response.writeHead(401).end();
      if (!/^POST \/(mcp|locked)$/.test(route))
        return response.writeHead(request.url === "/mcp" ? 405 : 404).end();
      const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
      await server.connect(transport);
      await transport.handleRequest(request, response);
    });
    await once(http.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void http.close().closeAllConnections());
    return `http://127.0.0.1:${http.address().port}`;
  }

  test("is inspected over either transport, with the headers of its file", async () => {
    const [origin, home] = [await listen(), scratchFolder()];
    for (const path of ["/mcp", "/sse"])
      expect((await inspect(home, "--url", origin + path, "--call", "log")).tools[0].result.tokens).toBe(
        countTokens(LOG),
      );
    expect((await inspect(home, "--url", `${origin}/locked`)).error).toContain("wants a login");
    expect((await inspect(home, "--url", `${origin}/absent`)).error).toContain("status 404");
    const locked = { url: `${origin}/locked`, headers: { Authorization: "Bearer dummy" } };
    writeFileSync(join(home, "mcp.json"), JSON.stringify({ servers: { locked } }));
    expect((await inspect(home, "--config", "mcp.json")).tools).toHaveLength(1);
  });

  test("is paged through the bridge that the docs name", async () => {
    const bridge = [NODE, installed("mcp-remote/dist/proxy.js"), `${await listen()}/mcp`];
    expect(
      (await expectPaged(await connect("client 1", wrapped(bridge), scratchFolder()), "log", {}))[0],
    ).toContain(NEEDLE);
  });
});
