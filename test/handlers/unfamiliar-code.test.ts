// Verdicts on libraries that no rule names, one sample for each kind of evidence. All code here is synthetic.
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { scratchFolder } from "../support/transcripts";
import { python, service, typescript } from "./tools";

async function inspect([name, text], project = {}) {
  return service.inspect(join(scratchFolder({ ...project, [name]: text }), name), text);
}

const ts = (tool, body, above = "") => {
  const [name, text] = typescript(body, `import { acme } from "acme";\n${above}`);
  return [name, text.replace('name: "read"', `name: "${tool}"`)];
};
const py = (tool, body, parameter = "", above = "") => {
  const [name, text] = python(body, `from acme import acme\n${above}`, parameter);
  return [name, text.replace("def read(path", `def ${tool}(path`)];
};
const json = (call) => `return JSON.stringify(await ${call});`;
const NOTE = "class Note:\n    def show(self):\n        return self.text";

describe.each([
  [
    "unbounded",
    [
      ["a getter with a plural", py("x", "return str(acme.get_open_tickets(path))")],
      ["a plural that ends like a small one", py("x", "return str(acme.get_accounts())")],
      ["a getter of content", ts("x", json("acme.fetchArticleBody(path)"))],
      ["all of a resource", ts("x", json("acme.Tickets.all({ path })"))],
      ["a reply that is looped over", py("x", 'return "".join(f"{t.title}" for t in acme.backlog(path))')],
      [
        "a wrapped list that is mapped",
        ts("x", "const r = await acme.backlog();\nreturn r.data.items.map((t) => t.title).join();"),
      ],
      [
        "a stream",
        ts("x", 'let all = "";\nfor await (const part of acme.feed(path)) all += part;\nreturn all;'),
      ],
      ["a record's content", py("x", 'return acme.ticket(path)["fields"]["body"]')],
      [
        "the content of one remote record",
        py(
          "x",
          'return requests.get(f"http://127.0.0.1/{ticket_id}").json()["content"]',
          "",
          "import requests",
        ),
      ],
      [
        "a list at the top of a body",
        py("x", 'return str(requests.get(path).json()["files"])', "", "import requests"),
      ],
      [
        "decoded base64",
        ts(
          "x",
          'const r = await acme.blobs.get({ path });\nreturn Buffer.from(r.data.raw, "base64").toString();',
        ),
      ],
      ["a stream that is read out", py("x", "return acme.blob(path).read().decode()")],
      ["a data frame", py("x", "return acme.Share(path).prices().to_csv()")],
      ["a data frame's records", py("x", 'return str(acme.prices(path).to_dict(orient="records"))')],
      [
        "a sheet's cells",
        py(
          "x",
          "sheet = load_workbook(path).active\nreturn str([sheet.cell(n, 1).value for n in range(sheet.max_row)])",
        ),
      ],
      ["a tool that lists", py("list_tickets", "return str(acme.backlog(path))")],
      ["a tool that reads", ts("read_note", json("acme.note(path)"))],
      ["a tool that runs code", py("run_code", 'return acme.send("go", path)["result"]')],
      ["a tool that queries", ts("run_sql", json("acme.submitJob(path).outcome()"))],
      [
        "a function that lists",
        py("x", "return str(list_tickets())", "", "def list_tickets():\n    return acme.backlog()"),
      ],
      [
        "a POST in a tool that lists",
        ts("list_tickets", json('(await fetch("http://127.0.0.1/x", { method: "POST" })).json()')),
      ],
      ["a few whole pages", ts("crawl", json("(await fetch(`http://127.0.0.1/x?limit=5`)).json()"))],
      [
        "a log whose limit has no default",
        py("x", "return acme.get_job_output(path, limit=limit)", "limit: int | None = None"),
      ],
      [
        "a store's get with no limit",
        py(
          "x",
          "collection = acme.open(path)\nreturn str(collection.get(limit=limit))",
          "limit: int | None = None",
        ),
      ],
      [
        "a library's call in a thread",
        py("x", "return str(asyncio.to_thread(acme.files().list(q=path).execute))", "", "import asyncio"),
      ],
      [
        "a pool's future",
        py(
          "x",
          "return acme.pool.submit(load, path).result()",
          "",
          "def load(p):\n    return open(p).read()",
        ),
      ],
      ["a tagged template", ts("x", "return acme`File: ${await readFile(path)}`;")],
      [
        "a chain on a built-in's result",
        ts("x", "return Object.values(await acme.listJobs()).filter(Boolean).join();"),
      ],
      [
        "a list inside the result",
        py("x", 'out = {"rows": []}\nfor row in open(path):\n    out["rows"].append(row)\nreturn str(out)'),
      ],
      [
        "groups",
        py(
          "x",
          "out = {}\nfor row in open(path):\n    out.setdefault(row[0], []).append(row)\nreturn str(out)",
        ),
      ],
      [
        "a list that a function fills",
        ts(
          "x",
          "const found = [];\nwalk(path, found);\nreturn found.join();",
          "function walk(at, into) { for (const name of acme.readdirSync(at)) { into.push(name); walk(name, into); } }",
        ),
      ],
      ["a record's own method", py("x", "return Note(text=open(path).read()).show()", "", NOTE)],
      ["a record as JSON", py("x", "return acme.Note(text=open(path).read()).json()")],
      [
        "a function from a table",
        py(
          "x",
          "load = LOADERS[path]\nreturn load(path)",
          "",
          'def a(p):\n    return open(p).read()\nLOADERS = {"a": a}',
        ),
      ],
      [
        "a plural field of an answer",
        py("get_history", 'return str(acme.channels_history(path)["messages"])'),
      ],
      ["a sheet's values", py("x", 'return str(acme.sheets().get(range=path).execute()["values"])')],
      [
        "a document that a class opens",
        py("x", 'return "".join(p.text for p in Document(path).paragraphs)', "", "from docx import Document"),
      ],
      ["a client's read of a path", py("x", "return acme.notes.read(path)")],
      ["a route with no first slash", py("x", 'return str(acme.get(f"projects/{path}/tickets"))')],
      ["an awaited get in a tool that lists", ts("list_tickets", json('acme.get("tickets")'))],
      ["a client's execute", py("run_query", "return str(acme.execute(path))")],
      ["a noun that looks like a verb", ts("x", json("acme.mergeRequestChanges(path).then((r) => r.items)"))],
      [
        "a reader's chunks",
        ts(
          "x",
          "const { value } = await (await fetch(path)).body.getReader().read();\nreturn new TextDecoder().decode(value);",
        ),
      ],
      [
        "what a callback gets after its error",
        ts("run_command", "return new Promise((done) => acme.start(path, (err, out) => done(out)));"),
      ],
      [
        "a data frame that drops a column",
        py("x", "df = pd.read_csv(path)\nreturn str(df.drop(columns=[]))"),
      ],
      [
        "a field that a loop unpacks",
        ts(
          "x",
          "let last;\nfor (const { page } of [{ page: await readFile(path) }]) last = page;\nreturn last.text;",
        ),
      ],
      ["a list of errors", py("x", "return acme.list_errors(path)")],
      [
        "a long chain of members",
        ts("x", "return (await acme.mail.get({ path })).data.a.b.c.d.e.f.body.text;"),
      ],
    ],
  ],
  [
    "bounded",
    [
      ["a call with a count", py("list_tickets", "return str(acme.backlog(path, limit=20))")],
      ["a count with no name", py("x", "return str(acme.get_messages(path, 20))")],
      ["the head of a data frame", py("x", "return acme.prices(path).head(10).to_csv()")],
      ["a filter of the model's own words", ts("x", 'return path.split(" ").filter(Boolean).join();')],
    ],
  ],
  [
    "unknown",
    [
      ["a plural that names one record", py("x", "return str(acme.get_account_settings())")],
      ["one thing in a tool that lists", py("list_tickets", "return str(acme.get_owner())")],
      ["a record's own short list", py("x", 'return ",".join(t.name for t in acme.ticket(path).labels)')],
      ["a method of what a getter gives", ts("x", "return (await acme.getDocument()).describe();")],
      ["a model's answer", py("read_note", "return acme.llm.ask(path).content")],
      ["a guess beside a limit", py("list_tickets", "return str([acme.backlog(limit=5), acme.board()])")],
      [
        "a limit that the trace does not reach",
        py("list_tickets", "acme.configure(limit)\nreturn str(acme.list_tickets())", "limit: int = 10"),
      ],
      ["a GET for one fact", py("get_status", "return requests.get(path).text", "", "import requests")],
      ["a count of thousands", py("x", "return str(acme.list_tickets(limit=5000))")],
      [
        "one record through a client's own fetch",
        py(
          "x",
          'return fetch(f"http://127.0.0.1/{user_id}")',
          "",
          "import requests\ndef fetch(url):\n    return requests.get(url).json()",
        ),
      ],
      ["a GET that searches", py("web_search", "return requests.get(path).text", "", "import requests")],
      [
        "the output of a change",
        py("delete_pod", "return subprocess.check_output(acme.argv(path))", "", "import subprocess"),
      ],
      ["a field that a class works out", py("x", "return acme.Note(text=open(path).read()).digest_line")],
    ],
  ],
])("%s", (verdict, samples) => {
  test.each(samples)("%s", async (_name, tool) => {
    expect((await inspect(tool))[0].verdict).toBe(verdict);
  });
});

test("a limit's default counts from a schema in another file", async () => {
  const [name, text] = ts("x", json("acme.listJobs(options)"), 'import { jobsSchema } from "./schemas";');
  const tool = [name, text.replace("z.object({ path: z.string() })", "jobsSchema")];
  const verdictWith = async (field) =>
    (await inspect(tool, { "schemas.ts": `export const jobsSchema = z.object({ ${field} });` }))[0].verdict;
  expect(await verdictWith("limit: z.number().default(10)")).toBe("unknown");
  expect(await verdictWith("state: z.string()")).toBe("unbounded");
});

test("a registry's class is traced through the method that runs it", async () => {
  const registry = `import { Reader } from "./reader";
export const tools = [{ name: "read", description: "Reads", schema: {}, handler: Reader }];`;
  const reader = "export class Reader { async runTool(args) { return readFile(args.path); } }";
  expect(await inspect(["tools.ts", registry], { "reader.ts": reader })).toMatchObject([
    { tool: "read", verdict: "unbounded" },
  ]);
});

test("a tool takes its key from a file that imports it at run time", async () => {
  const tool = `import { tool } from "ai";
export const makeReader = () => tool({ inputSchema: {}, execute: () => "ok" });`;
  const loader = `export async function load(tools) {
  const { makeReader } = await import("./reader");
  tools.read_note = makeReader();
}`;
  expect(await inspect(["reader.ts", tool], { "package.json": "{}", "load.ts": loader })).toMatchObject([
    { tool: "read_note" },
  ]);
});

test("a decorated Strands module is its whole function, not an early return", async () => {
  const module = `from strands.types.tools import ToolUse
TOOL_SPEC = {"name": "show", "description": "Shows", "inputSchema": {"json": {"type": "object", "properties": {}}}}

@deprecated("Use another")
def show(tool: ToolUse, **kwargs):
    if not confirm():
        return {"toolUseId": tool["toolUseId"], "status": "success", "content": [{"text": ask()}]}
    return {"toolUseId": tool["toolUseId"], "status": "success", "content": [{"text": open("a").read()}]}
`;
  expect(await inspect(["show.py", module])).toMatchObject([{ framework: "strands", verdict: "unbounded" }]);
});

const READS = "def show(p):\n    return open(p).read()";

test.each([
  [
    "a name before the definition",
    "t.ts",
    'Tool.define("show", { description: "Shows", execute: (p) => readFile(p) });',
  ],
  [
    "a title beside the name",
    "t.ts",
    'const tool = { method: "show", name: "Show it", description: "Shows", execute: (p) => readFile(p) };',
  ],
  [
    "a loop over pairs",
    "t.py",
    `from fastmcp import FastMCP\nmcp = FastMCP()\n${READS}\nfor fn, text in [(show, "Shows")]:\n    mcp.add_tool(fn, description=text)`,
  ],
  [
    "another framework's FunctionTool",
    "t.py",
    `from acme import FunctionTool\n${READS}\nt = FunctionTool(show)`,
  ],
  [
    "a kernel function",
    "t.py",
    `from acme import kernel_function\n@kernel_function(description="Shows")\n${READS}`,
  ],
  ["a registry's action", "t.py", `from acme import registry\n@registry.action("Shows a file")\n${READS}`],
  [
    "a class that its decorator names",
    "t.py",
    '@register_tool("show")\nclass A(BaseTool):\n    description = "Shows"\n    def call(self, p):\n        return open(p).read()',
  ],
])("%s is found", async (_what, name, text) => {
  expect(await inspect([name, text])).toMatchObject([{ tool: "show", verdict: "unbounded" }]);
});
