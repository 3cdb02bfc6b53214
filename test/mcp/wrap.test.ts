import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { installLauncher, launcherPath } from "../../src/mcp/launcher";
import { findRef, LOG, NEEDLE, ORDERS, PIXEL } from "../frameworks/samples";
import { bodyOf, HEADER, scratchFolder, tokensOf, UNKNOWN } from "../runtime/helpers";
import { CLI, cli } from "../support/cli";
import { isRunning, notesIn, SERVER } from "./helpers";

const PATIENT = { timeout: 30_000, interval: 10 };
const said = (text) => ({ content: [{ type: "text", text }] });
const line = (message) => `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`;

function wrap({ flags = [], serverFlags = [], env = {}, budgets = undefined, launch = undefined } = {}) {
  const folder = scratchFolder();
  if (budgets) writeFileSync(join(folder, ".context-budget.json"), JSON.stringify(budgets));
  const [program, ...first] = launch?.(folder) ?? [process.execPath, CLI];
  const child = spawn(
    program,
    [...first, "mcp", "wrap", ...flags, "--", process.execPath, SERVER, ...serverFlags],
    {
      cwd: folder,
      env: {
        PATH: process.env.PATH,
        HOME: folder,
        USERPROFILE: folder,
        NOTES: join(folder, "notes"),
        ...env,
      },
    },
  );
  const closed = once(child, "close");
  onTestFinished(() => (child.kill(), closed));
  const seen = { out: "", err: "" };
  child.stdout.setEncoding("utf8").on("data", (text) => (seen.out += text));
  child.stderr.setEncoding("utf8").on("data", (text) => (seen.err += text));
  const write = (text) => child.stdin.write(text);
  const lines = () => seen.out.split("\n").slice(0, -1);
  let lastId = 0;
  async function request(method, params = {}) {
    const id = `request ${++lastId}`;
    write(line({ id, method, params: typeof params === "function" ? params(id) : params }));
    return vi.waitUntil(() => lines().find((text) => text.includes(`"${id}"`)), PATIENT);
  }
  const result = async (method, params?) => JSON.parse(await request(method, params)).result;
  const call = (name, args = {}) => result("tools/call", { name, arguments: args });
  const text = async (name, args?) => (await call(name, args)).content[0].text;
  /** The server answers with this JSON as its result. */
  const answering =
    (json, params = {}) =>
    (id) => ({ ...params, reply: `{"id":"${id}","result":${json}}\n` });
  return { child, closed, folder, seen, write, lines, request, result, call, text, answering };
}

describe("what passes unchanged", () => {
  test("every byte, both ways and in order", async () => {
    const { write, child, closed, seen, folder } = wrap();
    const reply = [
      "Listening on stdio, not JSON\n\n",
      '{"jsonrpc":"2.0","method":"notifications/progress","params":{"progress":1.50}}\r\n',
      // The server's own request has the id of the client's call.
      `{"jsonrpc":"2.0","id":7,"method":"sampling/createMessage","params":${JSON.stringify(said(LOG))}}\n`,
      '{ "id": 7, "x-new": 9007199254740993, "result": {"content":[{"type":"text","text":"\\u00e9 é"}]} }\n',
      "cut off",
    ].join("");
    const sent = [
      line({ id: 7, method: "tools/call", params: { name: "say", reply } }),
      "no JSON\n",
      '{ "id": 7, "result": { "n": 18446744073709551615 } }\n',
      line({ method: "notifications/cancelled", params: { requestId: 3 } }),
    ];
    write(sent.join(""));
    child.stdin.end();
    expect(await closed).toEqual([0, null]);
    expect(seen.out).toBe(reply);
    expect(notesIn(folder).received).toEqual(sent.map((text) => text.trimEnd()));
  });

  test("errors, media, requests for input, and large answers to other methods", async () => {
    const { call, result, answering } = wrap();
    for (const whole of [
      { ...said(LOG), isError: true },
      { content: [{ type: "image", mimeType: "image/png", data: PIXEL.repeat(500) }] },
      { resultType: "input_required", requestState: LOG },
    ])
      expect(await call("say", { result: whole })).toEqual(whole);
    const resource = { contents: [{ uri: "log:", text: LOG }] };
    expect(await result("resources/read", answering(JSON.stringify(resource)))).toEqual(resource);
  });
});

describe("the list of tools", () => {
  test("gains one reader, keeps its cursors and loses output schemas", async () => {
    const { result } = wrap();
    const first = await result("tools/list");
    expect(first.tools.map(({ name }) => name)).toEqual(["say", "log", "read_page"]);
    expect(first.tools[1]).not.toHaveProperty("outputSchema");
    expect(first.nextCursor).toBe("");
    expect((await result("tools/list", { cursor: "" })).tools.map(({ name }) => name)).toEqual(["echo"]);
  });

  test("keeps unknown fields and 64-bit numbers", async () => {
    const { request, answering } = wrap();
    const schema = '{"type":"object","properties":{"n":{"maximum":9223372036854775807}}}';
    const list = `{"tools":[{"name":"a","outputSchema":{},"inputSchema":${schema}}],"ttlMs":1.0e3}`;
    const answer = await request("tools/list", answering(list));
    expect(answer).toContain(`{"name":"a","inputSchema":${schema}}`);
    expect(answer).toContain('"ttlMs":1.0e3');
  });

  test.each([true, false])(
    "a tool of the server's keeps the name read_page (listed first: %s)",
    async (lists) => {
      const { result, text } = wrap({ serverFlags: ["--clash"] });
      if (lists) expect((await result("tools/list")).tools.at(-1).name).toBe("read_result_page");
      const first = await text("say", { text: LOG });
      expect(HEADER.exec(first)[3]).toBe("read_result_page");
      expect(await text("read_result_page", findRef(first))).toContain(NEEDLE);
      expect(await text("read_page", { page: 2 })).toBe("the server's own page");
    },
  );
});

describe("a large result", () => {
  test("becomes pages that join up to it", async () => {
    const { text } = wrap({ flags: ["--page-tokens", "1000"] });
    const pages = [await text("say", { text: LOG })];
    for (let next; (next = HEADER.exec(pages.at(-1))[5]);)
      pages.push(await text("read_page", JSON.parse(next)));
    expect(pages.map(bodyOf).join("")).toBe(LOG);
    expect(Math.max(...pages.map(tokensOf))).toBeLessThanOrEqual(1000);
    expect(await text("read_page", { page_ref: `${"0".repeat(32)}:2` })).toBe(UNKNOWN);
  });

  test("leads to the rest from its structure, digit for digit", async () => {
    const { result, text, answering } = wrap();
    const orders = ORDERS.map(
      ({ id }) => `{"id":${9007199254740993n + BigInt(id)},"price":0.1234567890123456789}`,
    );
    const json = `{"content":[],"structuredContent":{"orders":[${orders}]}}`;
    const { structuredContent } = await result("tools/call", answering(json, { name: "say" }));
    expect(await text("read_page", findRef(JSON.stringify(structuredContent), "path=orders[800]"))).toContain(
      '{"id":9007199254741793,"price":0.1234567890123456789}',
    );
  });

  test("is paged when it has only a structure", async () => {
    const { call, text } = wrap();
    const first = JSON.stringify(await call("say", { result: { structuredContent: { orders: ORDERS } } }));
    expect(first).not.toContain("item 800");
    expect(await text("read_page", findRef(first, "path=orders[800].item"))).toContain("item 800");
  });

  test("is paged at the end of a task, in both protocols, and in a batch", async () => {
    const { result, answering, write, lines } = wrap({ flags: ["--exempt", "export"] });
    const large = JSON.stringify(said(LOG));
    await result("tools/call", answering('{"task":{"taskId":"a"}}', { name: "say" }));
    await result("tools/call", answering('{"resultType":"task","taskId":"b"}', { name: "say" }));
    await result("tools/call", answering('{"task":{"taskId":"c"}}', { name: "export" }));
    expect((await result("tasks/result", answering(large, { taskId: "a" }))).content[0].text).toMatch(HEADER);
    expect(
      await result("tasks/get", answering(`{"status":"completed","result":${large}}`, { taskId: "b" })),
    ).toEqual({
      status: "completed",
      result: said(expect.stringMatching(HEADER)),
    });
    expect(await result("tasks/result", answering(large, { taskId: "c" }))).toEqual(said(LOG));

    write(`[${line({ id: 1, method: "tools/call", params: { name: "say" } }).trim()}]\n`);
    write(line({ method: "go", params: { reply: `[{"id":1,"result":${large}},{"id":2,"result":{}}]\n` } }));
    expect(JSON.parse(await vi.waitUntil(() => lines().find((text) => text[0] === "["), PATIENT))).toEqual([
      { id: 1, result: said(expect.stringMatching(HEADER)) },
      { id: 2, result: {} },
    ]);
  });

  test("follows the budget file", async () => {
    const budgets = { toolResult: 300, perTool: { mcp__tests__log: 50_000 }, mcp: { exempt: ["say"] } };
    const { text, result, answering } = wrap({ budgets });
    expect(await text("log")).toMatch(/^PASS case 0[^]*case 999 handles its input$/);
    expect(await text("say", { text: LOG })).toBe(LOG);
    const other = await result("tools/call", answering(JSON.stringify(said(LOG)), { name: "other" }));
    expect(tokensOf(other.content[0].text)).toBeLessThanOrEqual(300);
  });

  test("can be read where the disk cannot be written, and passes whole where the pager fails", async () => {
    const { text, request, answering } = wrap({ env: { CONTEXT_BUDGET_STORE: join(SERVER, "no-folder") } });
    expect(await text("read_page", findRef(await text("say", { text: LOG })))).toContain(NEEDLE);
    const tooDeep = `{"content":[],"structuredContent":${'{"a":'.repeat(50_000)}1${"}".repeat(50_000)}}`;
    expect(await request("tools/call", answering(tooDeep, { name: "say" }))).toContain(tooDeep);
  });

  test("of 50 MB is paged, and kept on disk", async () => {
    const { text, folder } = wrap();
    const first = await text("log", { lines: 1_500_000 });
    expect(tokensOf(first)).toBeLessThanOrEqual(2000);
    expect(await text("read_page", findRef(first, "find=case 1234567 "))).toContain("1234568");
    expect(readdirSync(join(folder, ".cache/context-budget/results"))).toHaveLength(1);
  });

  test("100 calls at once each get their own answer", async () => {
    const { text } = wrap();
    const calls = Array.from({ length: 100 }, (_, n) => ({
      title: `call ${n}\n`,
      delay: 100 - n,
      lines: n % 2 ? 400 : 1,
    }));
    const answers = await Promise.all(calls.map((args) => text("log", args)));
    expect(answers.map((answer) => /^call (\d+)$/m.exec(answer)[1])).toEqual(calls.map((_, n) => String(n)));
    expect(await text("read_page", findRef(answers[1], "lines=1-1"))).toContain("call 1");
  });
});

describe.skipIf(process.platform === "win32")("the end", () => {
  const expectNoProcess = (folder) =>
    expect.poll(() => notesIn(folder).pids.filter(isRunning), PATIENT).toEqual([]);

  test.each([
    [{ exit: 7 }, [7, null]],
    [{ signal: "SIGKILL" }, [null, "SIGKILL"]],
  ])("of the server, by %j, is ours, after its last answer", async (how, status) => {
    const { write, closed, lines, folder } = wrap({ serverFlags: ["--stubborn"] });
    const reply = line({ id: 1, result: said(LOG) });
    write(line({ id: 1, method: "tools/call", params: { name: "say", reply, ...how } }));
    expect(await closed).toEqual(status);
    expect(JSON.parse(lines()[0]).result).toEqual(said(expect.stringMatching(HEADER)));
    await expectNoProcess(folder);
  });

  test("of the input still lets a slow answer through", async () => {
    const { write, child, closed, lines, text } = wrap();
    await text("say");
    write(line({ id: 1, method: "tools/call", params: { name: "log", arguments: { delay: 2500 } } }));
    child.stdin.end();
    expect(await closed).toEqual([0, null]);
    expect(JSON.parse(lines()[1]).result.content[0].text).toMatch(HEADER);
  });

  test.each(["input", "SIGTERM", "SIGKILL"])("by %s leaves no process of a stubborn server", async (how) => {
    const { child, text, folder } = wrap({ serverFlags: ["--stubborn"] });
    await text("say");
    expect(notesIn(folder).pids.filter(isRunning)).toHaveLength(2);
    if (how === "input") child.stdin.end();
    else child.kill(how);
    await expectNoProcess(folder);
  });

  test("a crash shows its own words and status, and a missing program is named", async () => {
    const { closed, seen, folder } = wrap({ serverFlags: ["--crash"] });
    expect(await closed).toEqual([3, null]);
    expect(seen.err).toBe("Starting\nError: the key undefined is not valid\n    at main\n");
    expect(cli(folder, "mcp", "wrap", "--", "no-such-server")).toMatchObject({
      status: 2,
      stderr: "Cannot run no-such-server: there is no such program.\n",
    });
  });

  test("the editor's launcher works when that editor's Node is gone", async () => {
    const launch = (folder) => {
      const home = join(folder, "it's $a home");
      installLauncher(home, join(CLI, "../node"), join(folder, "old-editor/node"));
      return [launcherPath(home)];
    };
    expect(await wrap({ launch }).text("say", { text: LOG })).toMatch(HEADER);
  });
});
