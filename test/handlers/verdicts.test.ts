// All code here is synthetic.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { writesToBuilder } from "../../src/handlers/flow/builders";
import { traceResults } from "../../src/handlers/flow/trace";
import { scratchFolder } from "../support/transcripts";
import { parse } from "./parse";
import { fixesOf, mcp, python, service, typescript } from "./tools";

async function inspect([name, text], project = {}) {
  const [handler] = await service.inspect(join(scratchFolder({ ...project, [name]: text }), name), text);
  return handler;
}

describe("the reported cases", () => {
  async function open(name) {
    const path = join(import.meta.dirname, "../frameworks/fixtures/cases", name);
    const text = readFileSync(path, "utf8");
    const handlers = await service.inspect(path, text);
    const fixes = ({ anchor }) => service.fixes(path, text, { offset: anchor.start, pageTokens: 2000 });
    return { handlers, fixes };
  }

  test.each([
    ["imported-read/server.ts", ["unbounded"]],
    ["imported-cut/tools.ts", ["lossy"]],
    ["database-rows/s.py", ["unbounded", "unbounded"]],
    ["receipts/t.ts", ["bounded", "bounded"]],
    ["range-reader/t.py", ["bounded"]],
  ])("%s is %j", async (name, verdicts) => {
    expect((await open(name)).handlers.map(({ verdict }) => verdict)).toEqual(verdicts);
  });

  test("a cut in another file is placed there, and the fix says so", async () => {
    const { handlers, fixes } = await open("imported-cut/tools.ts");
    expect(handlers[0].faults).toMatchObject([
      { line: 4, cause: { path: expect.stringMatching(/logs\.ts$/) } },
    ]);
    expect((await fixes(handlers[0]))[0].rewrite.notes.join()).toContain("logs.ts");
  });
});

const json = (request) => `return JSON.stringify(await (await ${request}).json());`;
const CLIENT = {
  "client.ts": `class Base {
  async request(path, init = {}) { return (await fetch(\`http://127.0.0.1\${path}\`, init)).json(); }
}
export class Client extends Base {
  orders() { return this.request("/orders"); }
  recent() { return this.request("/orders?limit=10"); }
  order(id) { return this.request(\`/orders/\${id}\`); }
  archive(id) { return this.request(\`/orders/\${id}\`, { method: "PATCH" }); }
  createOrder(body) { return this.request("/orders", { method: "POST", body }); }
}
export const guarded = async (run) => { try { return await run(new Client()); } catch (e) { return String(e); } };
`,
};
const viaClient = (code) =>
  typescript(code, 'import { Client, guarded } from "./client";\nconst client = new Client();');
const sdk = (call) => typescript(`return JSON.stringify(await ${call});`, 'import { sdk } from "some-sdk";');
const pythonSdk = (code, parameter = "") => python(code, "from some_sdk import sdk", parameter);

describe.each([
  [
    "unbounded",
    [
      ["an inherited request", viaClient("return JSON.stringify(await client.orders());")],
      ["a client that a wrapper passes in", viaClient("return guarded((c) => c.orders());")],
      [
        "a whole request beside a cut one through the same fetch",
        viaClient("let a = await client.orders();\na = a.slice(0, 3);\nreturn [a, await client.orders()];"),
      ],
      ["a POST that queries", typescript(json('fetch("http://127.0.0.1/graphql", { method: "POST" })'))],
      ["an SDK's list", sdk("sdk.issues.listForRepo({ path })")],
      ["an AWS command", sdk("sdk.send(new ListObjectsV2Command({ Bucket: path }))")],
      ["a Mongo cursor", sdk("sdk.collection(path).find({}).toArray()")],
      ["a browser's snapshot", sdk('sdk.locator("body").ariaSnapshot()')],
      ["a folder", python("return str(os.listdir(path))", "import os")],
      ["a pod's log", pythonSdk('return sdk.read_namespaced_pod_log(path, "default")')],
      ["a Google request", pythonSdk("return str(sdk.files().list(q=path).execute())")],
      ["a whole Redis list", pythonSdk("return str(sdk.lrange(path, 0, -1))")],
      ["a search for full texts", pythonSdk("return str(sdk.search(path, num_results=5, text=True))")],
      [
        "pages that a loop joins",
        pythonSdk(
          "out = []\nat = 0\nwhile True:\n    at, keys = sdk.scan(at, count=100)\n    out.extend(keys)\n    if not at:\n        break\nreturn str(out)",
        ),
      ],
      ["a limit with no default", python("return open(path).read()[:size]", "", "size: int | None = None")],
    ],
  ],
  [
    "bounded",
    [
      ["a client's request with a limit", viaClient("return JSON.stringify(await client.recent());")],
      ["a PATCH", viaClient("return JSON.stringify(await client.archive(path));")],
      ["a POST that creates", viaClient("return JSON.stringify(await client.createOrder(path));")],
      ["an SDK's write", sdk("sdk.issues.create({ path })")],
      ["an SDK's list with a limit", sdk("sdk.issues.list({ per_page: 20 })")],
      ["an id", pythonSdk("return sdk.anything(path).id")],
      ["a commit's output", python('return subprocess.check_output(["git", "commit"])', "import subprocess")],
      [
        "a loop that stops",
        python(
          "out = []\nfor name in os.listdir(path):\n    out.append(name)\n    if len(out) >= 20:\n        break\nreturn str(out)",
          "import os",
        ),
      ],
      ["a cut beside a cursor", pythonSdk("return sdk.read_file(path, cursor)[:9000]", "cursor: str")],
    ],
  ],
  ["lossy", [["a cut beside a date", pythonSdk("return sdk.rows(start_date)[:9000]", "start_date: str")]]],
  [
    "unknown",
    [
      ["one remote record", viaClient("const id = path;\nreturn JSON.stringify(await client.order(id));")],
      ["a POST that may do either", typescript(json('fetch("http://127.0.0.1/x", { method: "POST" })'))],
      ["a library's own format", sdk("sdk.parse(path)")],
      [
        "what the process has stored",
        python("return str(NOTES)", "NOTES = []\ndef note(x): NOTES.append(x)"),
      ],
      ["a list that another function fills", pythonSdk("out = []\nsdk.fill(out)\nreturn str(out)")],
      ["the framework's context", python("return ctx.deps.notes", "", "ctx: Context")],
      ["an abstract method", python("return Store().load()", "class Store:\n    def load(self): ...")],
      ["a wrapper that is named for errors", sdk("sdk.withErrorHandling(() => sdk.anything())")],
    ],
  ],
])("%s", (verdict, samples) => {
  test.each(samples)("%s", async (_name, tool) => {
    expect((await inspect(tool, CLIENT)).verdict).toBe(verdict);
  });
});

test.each([
  ["readOnlyHint", "unbounded"],
  ["destructiveHint", "bounded"],
])("a POST with %s is %s", async (hint, verdict) => {
  const result = '{ content: [{ type: "text", text: await (await fetch(URL, { method: "POST" })).text() }] }';
  const tool = mcp(result, `annotations: { ${hint}: true }`, 'const URL = "http://127.0.0.1/x";');
  expect((await inspect(tool)).verdict).toBe(verdict);
});

test("the grounds name the file and the line where the trace ended", async () => {
  const project = {
    "lib.ts": 'import { sdk } from "some-sdk";\nexport const load = (p) => sdk.anything(p);\n',
  };
  const { grounds } = await inspect(
    typescript("return load(path);", 'import { load } from "./lib";'),
    project,
  );
  expect(grounds).toBe("The trace ends at `sdk.anything` (lib.ts:2).");
});

test("a fix drops the call of an imported cutter, and leaves its file alone", async () => {
  const tool = typescript("return truncate(await readFile(path));", 'import { truncate } from "./lib";');
  const project = { "lib.ts": "export const truncate = (text) => text.slice(0, 4000);\n" };
  const [{ text }] = await fixesOf(tool, { project });
  expect(text).toContain("return paginate(await readFile(path), ");
});

test.each([
  ["response.appendLine(await readFile(request.path));", 1, 0],
  ["await fill(request.path, response);", 1, 0],
  ["response.includeSnapshot();", 1, 0],
  ["if (request.wanted) response.includeSnapshot();", 0, 1],
  ['response.appendLine("Done.");', 0, 0],
])("a response builder: %s", async (code, reads, ends) => {
  const file = await parse(
    "tool.ts",
    `async function run(request, response) { ${code} }
async function fill(path, out) { out.addText(await readFile(path)); }`,
  );
  const flow = traceResults([], undefined, writesToBuilder(file.nodesOfType("function_declaration")[0]));
  expect([flow.unbounded.length, flow.ends.length]).toEqual([reads, ends]);
});
