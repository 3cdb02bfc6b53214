// boundServer in each real MCP server, called by the real clients, which check results against output schemas.
import { Client as Client2, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { CallToolRequestSchema, ListToolsRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { createMcpHandler, McpServer as McpServer2 } from "@modelcontextprotocol/server";
import { FastMCP } from "fastmcp";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { boundServer, memoryStore, paginate, READ_PAGE, readPage } from "../../src/runtime/paging";
import { bodyOf, HEADER, tokensOf, UNKNOWN } from "../runtime/helpers";
import { findRef, LOG, NEEDLE, ORDERS, PIXEL } from "./samples";

vi.stubEnv("CONTEXT_BUDGET_STORE", "off");
const INFO = { name: "docs", version: "1.0.0" };
const said = (text) => ({ content: [{ type: "text", text }] });
const structured = (value) => ({ ...said(JSON.stringify(value)), structuredContent: value });

const register = (server, name, run, { input = z.object({}), ...rest } = {}) =>
  server.addTool
    ? server.addTool({ name, parameters: input, execute: run, ...rest })
    : server.registerTool(name, { inputSchema: input, ...rest }, run);

async function connect(server, user?) {
  const [near, far] = InMemoryTransport.createLinkedPair();
  const authInfo = user && { token: `secret-of-${user}`, clientId: "one-app", scopes: [] };
  const send = near.send.bind(near);
  near.send = (message, options) => send(message, { ...options, authInfo });
  const client = new Client(INFO);
  await Promise.all([server.connect(far, authInfo), client.connect(near)]);
  onTestFinished(() => client.close());
  const { tools } = await client.listTools();
  const call = (name, args = {}) => client.callTool({ name, arguments: args });
  const text = async (name, args?) => (await call(name, args)).content[0].text;
  return { client, tools, names: tools.map(({ name }) => name).sort(), call, text };
}

describe.each([
  ["MCP 1", () => new McpServer(INFO)],
  ["MCP 2", () => new McpServer2(INFO)],
  ["fastmcp", () => new FastMCP(INFO)],
])("%s", (_, create) => {
  test("tools from before the line, after it and after the start are bounded, with one reader", async () => {
    const server = create();
    register(server, "before", () => said(LOG));
    expect(boundServer(server)).toBe(server);
    register(server, "after", () => said(LOG));
    const { names, tools, text } = await connect(server);
    register(server, "late", () => said(LOG));
    expect(names).toEqual(["after", "before", "read_page"]);
    expect(tools[0].inputSchema.properties).toEqual({});
    for (const name of ["before", "after", "late"])
      expect(await text("read_page", findRef(await text(name)))).toContain(NEEDLE);
    expect(await text("read_page", { page_ref: "none" })).toBe(UNKNOWN);
  });

  test("a server that is already serving can be bounded", async () => {
    const server = create();
    register(server, "log", () => said(LOG));
    const { text } = await connect(server);
    boundServer(server);
    expect(await text("read_page", findRef(await text("log")))).toContain(NEEDLE);
  });

  test("errors, media, _meta, small results and exempt tools pass, and budgets count", async () => {
    const server = boundServer(create(), { exempt: ["export"], budgets: { short: 300 } });
    const image = { type: "image", mimeType: "image/png", data: PIXEL.repeat(500) };
    const whole = {
      failure: { ...said(LOG), isError: true },
      small: structured({ a: 1 }),
      export: said(LOG),
    };
    for (const [name, result] of Object.entries(whole)) register(server, name, () => result);
    register(server, "mixed", () => ({ content: [image, ...said(LOG).content], _meta: { log: LOG } }));
    register(server, "short", () => said(LOG));
    const { call, text } = await connect(server);
    for (const [name, result] of Object.entries(whole)) expect(await call(name)).toEqual(result);
    expect(await call("mixed")).toEqual({
      content: [image, { type: "text", text: expect.stringMatching(HEADER) }],
      _meta: { log: LOG },
    });
    expect(tokensOf(await text("short"))).toBeLessThanOrEqual(300);
  });

  test("a JSON list gets the list form", async () => {
    const server = boundServer(create());
    register(server, "orders", () => said(JSON.stringify(ORDERS)));
    const { total, items } = JSON.parse(bodyOf(await (await connect(server)).text("orders")));
    expect([total, items.slice(0, 5)]).toEqual([1000, ORDERS.slice(0, 5)]);
  });

  test("a structure holds the reference whatever its schema demands, and is still checked", async () => {
    const order = z.strictObject({ id: z.number(), item: z.string().regex(/^item \d+$/) });
    const outputSchema = z.strictObject({ page: z.number(), orders: z.array(order).min(1000) });
    const server = boundServer(create(), { exempt: ["export"] });
    const result = structured({ page: 1, orders: ORDERS });
    register(server, "orders", () => result, { outputSchema });
    register(server, "export", () => result, { outputSchema });
    register(server, "drawn", () => result, { outputSchema, _meta: { ui: { resourceUri: "ui://orders" } } });
    register(server, "wrong", () => structured({ page: 1, orders: [] }), { outputSchema });
    const { tools, call, text } = await connect(server);

    const { content, structuredContent } = await call("orders");
    expect(content[0].text).toMatch(HEADER);
    expect(structuredContent.page).toBe(1);
    expect(tokensOf(structuredContent)).toBeLessThanOrEqual(2000);
    const ref = findRef(JSON.stringify(structuredContent), "path=orders[800].item");
    expect(await text("read_page", ref)).toContain("item 800");
    expect(tools.filter((tool) => tool.outputSchema).map(({ name }) => name)).toEqual(["export", "drawn"]);
    expect([await call("export"), await call("drawn")]).toEqual([result, result]);
    expect(await call("wrong")).toMatchObject({ isError: true });
  });

  test("the user's own read_page stays, and is bounded too", async () => {
    const server = create();
    register(server, "read_page", () => said(LOG), { description: "Reads a web page" });
    const { names, text } = await connect(boundServer(server));
    const first = await text("read_page");
    expect(names).toEqual(["read_page", "read_result_page"]);
    expect(first).toContain('Next: call read_result_page with {"page_ref"');
    expect(await text("read_result_page", findRef(first))).toContain(NEEDLE);
  });

  test("a reader from a fix to one tool is listed once, and reads from both stores", async () => {
    const server = boundServer(create(), { store: memoryStore() });
    register(server, "fixed", () => paginate(said(LOG), "read_page"));
    register(server, "plain", () => said(LOG));
    const input = z.object({ page_ref: z.string() });
    register(server, "read_page", ({ page_ref }) => said(readPage(page_ref)), {
      description: READ_PAGE,
      input,
    });
    const { names, text } = await connect(server);
    expect(names).toEqual(["fixed", "plain", "read_page"]);
    for (const name of ["fixed", "plain"])
      expect(await text("read_page", findRef(await text(name)))).toContain(NEEDLE);
  });

  test("one caller cannot read another's result, and no token is stored", async () => {
    const store = memoryStore();
    const set = vi.spyOn(store, "set");
    const as = (user?) => {
      const server = boundServer(create(), { store });
      register(server, "log", () => said(LOG));
      return connect(server, user);
    };
    const ref = findRef(await (await as("ann")).text("log"));
    expect(await (await as("bob")).text("read_page", ref)).toBe(UNKNOWN);
    expect(await (await as()).text("read_page", ref)).toBe(UNKNOWN);
    expect(await (await as("ann")).text("read_page", ref)).toContain(NEEDLE);
    expect(JSON.stringify(set.mock.calls)).not.toContain("secret-of");
  });
});

test("a list in pages keeps its cursors, and a namesake on a later page is seen", async () => {
  const server = boundServer(new Server(INFO, { capabilities: { tools: {} } }));
  const tool = (name) => ({ name, inputSchema: { type: "object" } });
  server.setRequestHandler(ListToolsRequestSchema, ({ params }) =>
    params?.cursor === "" ? { tools: [tool("read_page")] } : { tools: [tool("log")], nextCursor: "" },
  );
  server.setRequestHandler(CallToolRequestSchema, () => said(LOG));
  const { client, names, text } = await connect(server);
  expect(names).toEqual(["log", "read_result_page"]);
  expect(await client.listTools({ cursor: "" })).toEqual({ tools: [tool("read_page")] });
  expect(await text("read_result_page", findRef(await text("log")))).toContain(NEEDLE);
});

test("fastmcp still drops what an output schema does not name, and its listeners hear only of clients", async () => {
  const server = boundServer(new FastMCP(INFO));
  const listener = vi.fn();
  server.on("connect", listener).on("disconnect", listener);
  register(server, "log", () => ({ log: LOG, password: "hidden" }), {
    outputSchema: z.object({ log: z.string() }),
  });
  const { structuredContent } = await (await connect(server)).call("log");
  expect(structuredContent).toEqual({ log: expect.stringMatching(HEADER) });
  expect([listener.mock.calls.length, server.sessions.length]).toEqual([1, 1]);
});

test("a stateless server of the 2026 protocol pages an array, for a user whose token changes", async () => {
  const handler = createMcpHandler(() => {
    const server = boundServer(new McpServer2(INFO));
    register(server, "orders", () => structured(ORDERS), { outputSchema: z.array(z.any()).min(1000) });
    return server;
  });
  let [sub, requests] = ["ann", 0];
  const fetch = (url, init) =>
    handler.fetch(new Request(url, init), {
      authInfo: { token: `token-${requests++}`, clientId: "one-app", scopes: [], extra: { sub } },
    });
  const client = new Client2(INFO, { versionNegotiation: { mode: "auto" } });
  await client.connect(new StreamableHTTPClientTransport(new URL("http://127.0.0.1/mcp"), { fetch }));
  onTestFinished(() => client.close());
  expect(client.getNegotiatedProtocolVersion()).toBe("2026-07-28");
  await client.listTools();
  const { structuredContent } = await client.callTool({ name: "orders", arguments: {} });
  const read = { name: "read_page", arguments: findRef(structuredContent.page, "path=result[800].item") };
  expect((await client.callTool(read)).content[0].text).toContain("item 800");
  sub = "bob";
  expect((await client.callTool(read)).content[0].text).toBe(UNKNOWN);
});
