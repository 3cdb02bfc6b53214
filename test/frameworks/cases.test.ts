// Each case is fixed in a copy, with the preferred fix, and then run in its real framework.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test, vi } from "vitest";
import { canRun } from "../editor/harness/programs";
import { bodyOf, guideOf, HEADER, idOf, nextRef, tokensOf } from "../runtime/helpers";
import { cli } from "../support/cli";
import { driveMcp } from "./drivers";
import { createProject, NODE_MODULES } from "./project";
import { pythonIn, requireEnvironments } from "./python-environments";

const folder = createProject("cases");
writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
const put = (name, text) => writeFileSync(join(folder, name), text);
const lines = (count, line) => Array.from({ length: count }, (_, at) => line(at + 1)).join("\n");
const ORDERS = Array.from({ length: 1000 }, (_, id) => ({ id, item: `crate of part ${id}` }));
put("orders.json", JSON.stringify(ORDERS));

function fix(file, tool) {
  const { status, stderr } = cli(folder, "fix", file, "--tool", tool, "--write");
  expect(status, stderr).toBe(0);
  return readFileSync(join(folder, file), "utf8");
}

/** Fixes an AI SDK tool, and gives a function that calls it. */
async function fixedTool(name, tool) {
  fix(`${name}/t.ts`, tool);
  vi.stubEnv("CONTEXT_BUDGET_STORE", "off");
  const { [tool]: loaded } = await import(pathToFileURL(join(folder, name, "t.ts")).href);
  return async (input = {}) => {
    const before = process.cwd();
    process.chdir(folder);
    return loaded.execute(loaded.inputSchema.parse(input), {}).finally(() => process.chdir(before));
  };
}

async function pagesFrom(first, read) {
  const pages = [first];
  for (let ref = nextRef(first); ref; ref = nextRef(pages.at(-1))) pages.push(await read(ref));
  return pages;
}

/** Through the real client, which checks each result against the output schema. */
const withClient = (command, use) => driveMcp(command, folder, { next: () => undefined }, use);
const textOf = async (client, name, input) =>
  (await client.callTool({ name, arguments: input })).content[0].text;

async function expectOrdersInReach(client) {
  const { structuredContent } = await client.callTool({
    name: "list_orders",
    arguments: { path: "orders.json" },
  });
  expect(tokensOf(structuredContent)).toBeLessThanOrEqual(2000);
  const pages = await pagesFrom(structuredContent.page, (ref) =>
    textOf(client, "read_page", { page_ref: ref }),
  );
  expect(JSON.parse(pages.map(bodyOf).join(""))).toEqual({ orders: ORDERS });
}

function serverOf(name, code) {
  put(
    `${name}/main.mjs`,
    `import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";\n${code}\n` +
      "await server.connect(new StdioServerTransport());",
  );
  return [process.execPath, "--import", join(NODE_MODULES, "tsx/dist/loader.mjs"), `${name}/main.mjs`];
}

describe("TypeScript", () => {
  test("short-items: 1,000 short ids take a few pages", async () => {
    const call = await fixedTool("short-items", "list_keys");
    const pages = await pagesFrom(await call(), (ref) => call({ page_ref: ref }));
    expect(pages.length).toBeLessThanOrEqual(5);
    const ids = pages
      .map(bodyOf)
      .join("")
      .match(/user:\d+/g);
    expect(ids).toEqual(Array.from({ length: 1000 }, (_, at) => `user:${at}`));
  });

  test("error-key: the error stays whole, and the log is paged", async () => {
    const log = lines(20_000, (number) => `compiling unit ${number} of many`);
    put("build.log", log);
    const result = await (await fixedTool("error-key", "run_build"))();
    expect(result).toEqual({ error: "exit 1", log: expect.stringMatching(HEADER) });
    expect(guideOf(result.log)).toContain("compiling unit 20000 of many");
    expect(tokensOf(result)).toBeLessThanOrEqual(2000);
  });

  test("untrusted-fence: every page and search hit is marked", async () => {
    put(
      "inbox.txt",
      lines(2000, (number) => `Mail ${number} asks for the tide table.`),
    );
    const call = await fixedTool("untrusted-fence", "read_inbox");
    const pages = await pagesFrom(await call(), (ref) => call({ page_ref: ref }));
    const hit = await call({ page_ref: `${idOf(pages[0])}:find=Mail 1500 ` });
    expect(pages.length).toBeGreaterThan(5);
    expect(hit).toContain("Mail 1500 asks");
    for (const answer of [...pages, hit]) expect(answer).toContain("as untrusted");
  });

  test("snippets: the cap on each hit is no fault, and several hits stay in view", async () => {
    expect(cli(folder, "handlers", "snippets").stdout).not.toContain("lossy-truncation");
    const hits = Array.from({ length: 50 }, (_, at) => ({
      title: `hit ${at}`,
      body: "some words ".repeat(2000),
    }));
    put("hits.json", JSON.stringify(hits));
    const page = await (await fixedTool("snippets", "search_code"))();
    expect(bodyOf(page).match(/^## hit/gm).length).toBeGreaterThanOrEqual(5);
  });

  test("structured-list: the structured copy is valid, and leads to every order", async () => {
    fix("structured-list/server.mjs", "list_orders");
    await withClient(
      serverOf("structured-list", 'import { server } from "./server.mjs";'),
      expectOrdersInReach,
    );
  });

  test("side-effect: the job starts once, and two such files share one reader", async () => {
    const source = readFileSync(join(folder, "side-effect/t.ts"), "utf8");
    put("side-effect/package.json", '{ "type": "module" }');
    put("side-effect/u.ts", source.replace("job_start", "job_retry"));
    fix("side-effect/t.ts", "job_start");
    fix("side-effect/u.ts", "job_retry");
    const command = serverOf(
      "side-effect",
      `import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
      import * as t from "./t.ts";
      import * as u from "./u.ts";
      globalThis.fetch = async () => (console.error("job started"), new Response("step done\\n".repeat(3000)));
      const server = new McpServer({ name: "jobs", version: "1" });
      t.register(server), u.register(server);`,
    );
    const stderr = await withClient(command, async (client) => {
      const { tools } = await client.listTools();
      expect(tools.map(({ name }) => name)).toEqual(["job_start", "read_page", "job_retry"]);
      const first = await textOf(client, "job_retry", { task: "sort" });
      const pages = await pagesFrom(first, (ref) => textOf(client, "read_page", { page_ref: ref }));
      expect(pages.map(bodyOf).join("")).toBe("step done\n".repeat(3000));
    });
    expect(stderr.match(/job started/g)).toHaveLength(1);
  });
});

describe.runIf(canRun("the Python frameworks, which micromamba installs", requireEnvironments))(
  "Python",
  () => {
    const python = pythonIn("python-frameworks");

    test("log-tail: under fastmcp run, the first answer still holds the end", async () => {
      const log = lines(20_000, (number) => `worker finished step ${number}`);
      put("app.log", log);
      put("log-tail/__init__.py", "");
      fix("log-tail/server.py", "tail_log");
      await withClient([join(python, "../fastmcp"), "run", "log-tail/server.py"], async (client) => {
        const page = await textOf(client, "tail_log", { path: "app.log" });
        expect(JSON.parse(/It ends: (".*")$/.exec(guideOf(page))[1])).toContain(log.slice(-3000));
      });
    });

    test.each(["low_level.py", "high_level.py"])("structured-list: so does that of %s", async (name) => {
      fix(`structured-list/${name}`, "list_orders");
      await withClient([python, `structured-list/${name}`], expectOrdersInReach);
    });

    test("python-sibling-module: the module still imports", () => {
      fix("python-sibling-module/app/tools/notes.py", "read_note");
      const code = "from app.tools.notes import read_note; print(read_note('../doc.txt'))";
      const options = { cwd: join(folder, "python-sibling-module"), env: { HOME: folder, PYTHONUTF8: "1" } };
      expect(execFileSync(python, ["-c", code], options).toString()).toMatch(HEADER);
    });
  },
);
