import { describe, expect, test } from "vitest";
import { diagnose } from "../../src/handlers/diagnose";
import { findHandlers } from "../../src/handlers/find";
import { parse } from "./parse";
import { python, typescript } from "./tools";

async function rulesOf([path, text]) {
  const [handler] = findHandlers(await parse(path, text));
  return diagnose(handler).faults.map(({ rule }) => rule);
}

describe("unbounded-result", () => {
  test.each([
    ["a file", typescript('return await readFile(path, "utf8");')],
    ["a file in a template", typescript("const text = await readFile(path);\nreturn `# ${path}\\n${text}`;")],
    ["an HTTP body", typescript("const res = await fetch(path);\nreturn JSON.stringify(await res.json());")],
    ["a promise chain", typescript("return fetch(path).then((res) => res.text());")],
    ["a helper's result", typescript("return load(path);", "const load = (p) => readFile(p);")],
    [
      "a promisified command",
      typescript(
        "const { stdout } = await sh(path);\nreturn stdout.trim();",
        'import { exec } from "node:child_process";\nconst sh = promisify(exec);',
      ),
    ],
    [
      "a stream gathered in a promise",
      typescript(
        'return new Promise((done) => {\nlet out = "";\nconst child = spawn(path);\nchild.stdout.on("data", (d) => (out += d));\nchild.on("close", () => done(out));\n});',
        'import { spawn } from "node:child_process";',
      ),
    ],
    ["rows", typescript("const { rows } = await pool.query(path);\nreturn rows.map((r) => r.name).join();")],
    ["anything's stdout", typescript("return (await sandbox.start(path)).stdout;")],
    ["anything's JSON body", typescript("return JSON.stringify(await (await api(path)).json());")],
    ["a field of a model", python("return Page(text=open(path).read())")],
    ["a client's rows", typescript("return JSON.stringify(await client.execute(sql));")],
    [
      "lines read one by one",
      python(
        'p = subprocess.Popen(path)\nout = []\nwhile p.poll() is None:\n    out.append(p.stdout.readline())\nreturn "".join(out)',
        "import subprocess",
      ),
    ],
    ["a Python file", python("with open(path) as f:\n    return f.read()")],
    ["a Python client", python("with httpx.Client() as c:\n    return c.get(path).text", "import httpx")],
    ["a Python command", python("r = subprocess.run(path)\nreturn r.stdout + r.stderr", "import subprocess")],
    [
      "rows gathered in a loop",
      python(
        'cur.execute("SELECT * FROM t")\nout = []\nfor row in cur.fetchall():\n    out.append(row[0])\nreturn "".join(out)',
      ),
    ],
  ])("%s", async (_name, tool) => {
    expect(await rulesOf(tool)).toEqual(["unbounded-result"]);
  });
});

describe("lossy-truncation", () => {
  test.each([
    ["slice", typescript("return (await readFile(path)).slice(0, 4000);")],
    [
      "a cut of something from another file",
      typescript(
        "return (await load(path)).substring(0, MAX);",
        'import { load } from "./x";\nconst MAX = 8 * 1024;',
      ),
    ],
    ["a Python slice", python("return requests.get(path).text[:2000]", "import requests")],
    ["a guarded cut", python('t = open(path).read()\nif len(t) > 5000:\n    t = t[:5000] + "..."\nreturn t')],
    ["the tail", python("return subprocess.getoutput(path)[-3000:]", "import subprocess")],
    ["a short read", python("with open(path) as f:\n    return f.read(10_000)")],
    [
      "a helper's cut",
      python("return shorten(open(path).read())", "def shorten(t, n=900):\n    return t[:n]"),
    ],
  ])("%s", async (_name, tool) => {
    expect(await rulesOf(tool)).toEqual(["lossy-truncation"]);
  });
});

describe("stays quiet on", () => {
  test.each([
    ["a receipt", typescript("await writeFile(path, (await readFile(path)) + 1);\nreturn `Saved ${path}`;")],
    ["a count", typescript("return `${(await readFile(path)).length} characters`;")],
    [
      "a picked field",
      typescript("const data = await (await fetch(path)).json();\nreturn `${data.now.temp}`;"),
    ],
    ["a request with a limit", typescript("return (await fetch(`${path}?per_page=10`)).text();")],
    [
      "a body quoted in an error",
      typescript('const r = await fetch(path);\nif (!r.ok) return `Error: ${await r.text()}`;\nreturn "ok";'),
    ],
    ["a slice in a log line", typescript('console.log((await readFile(path)).slice(0, 900));\nreturn "ok";')],
    ["a short id", typescript("return (await readFile(path)).slice(0, 8);")],
    ["an image", typescript('return [{ type: "image", source: { data: await readFile(path) } }];')],
    ["a regular expression's exec", typescript("return /a/.exec(path)[0];")],
    ["a summary", typescript("return summarise(await readFile(path));", 'import { summarise } from "./x";')],
    [
      "a paged result",
      typescript('return paginate(await readFile(path), "t");', 'import { paginate } from "./paging.js";'),
    ],
    [
      "LIMIT",
      python('cur = db.cursor()\ncur.execute("SELECT * FROM t LIMIT 10")\nreturn str(cur.fetchall())'),
    ],
    [
      "one match",
      python('found = []\nfor row in json.load(open(path)):\n    found.append(row)\nreturn found[0]["name"]'),
    ],
    ["another model's answer", python("return agent.run(open(path).read())")],
    ["one row", python("return str(db.execute(path).fetchone())")],
    ["a caller's offset", python("return open(path).read()[start : start + 2000]", "", "start: int = 0")],
    ["a caller's limit", python("return open(path).read()[:size]", "", "size: int = 5000")],
    ["the top few", python('return str(requests.get(path).json()["items"][:5])', "import requests")],
    ["an echo of its argument", python('return f"Noted: {path[:1000]}"')],
  ])("%s", async (_name, tool) => {
    expect(await rulesOf(tool)).toEqual([]);
  });
});

test("one branch of a dispatch is not blamed for another", async () => {
  const file = await parse(
    "agent.py",
    `tools = [{"name": "read", "input_schema": {}}, {"name": "ping", "input_schema": {}}]
def run(name, args):
    if name == "read":
        out = open(args["path"]).read()
        return out
    elif name == "ping":
        out = f"pong {args}"
        return out
`,
  );
  expect(findHandlers(file).map((handler) => diagnose(handler).faults.length)).toEqual([1, 0]);
});
