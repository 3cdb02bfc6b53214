import { describe, expect, test } from "vitest";
import { fixesOf, paged, python, service, typescript } from "./tools";

/** The handler's body after its guard. */
const bodyOf = ({ text }) =>
  text
    .split(/readPage\(page_ref\);\n|read_page\(page_ref\).*\n/)[1]
    .replace(/^ {2}},\n}\);\n/m, "")
    .replace(/^ {4}/gm, "")
    .trim();

describe("what is wrapped", () => {
  test("data is; errors and messages are not", async () => {
    const body = (data) =>
      `if (!path) return \`No path \${path}\`;\ntry {\n  return ${data}; // whole\n} catch (e) {\n  return String(e);\n}`;
    expect(bodyOf(await paged(typescript(body("await readFile(path)"))))).toBe(
      body('paginate(await readFile(path), "read", { guide: true })'),
    );
  });

  test("a tool's own budget is written into the call", async () => {
    const fix = await paged(python("return open(path).read()"), { pageTokens: 500 });
    expect(bodyOf(fix)).toBe('return paginate(open(path).read(), "read", 500, guide=True)');
  });

  test("each text of a tuple is", async () => {
    const [name, text] = python(
      "r = subprocess.run(path)\nreturn r.returncode, r.stdout, r.stderr",
      "import subprocess",
    );
    expect((await fixesOf([name, text.replace(" -> str", "")]))[0].text).toContain(
      'return r.returncode, paginate(r.stdout, "read_page", guide=True), paginate(r.stderr, "read_page", guide=True)',
    );
  });

  test("a result in parentheses keeps one pair", async () => {
    expect(bodyOf(await paged(typescript("return(readFile(path));")))).toBe(
      'return paginate(readFile(path), "read", { guide: true });',
    );
  });

  test("it is not offered twice", async () => {
    const { path, text } = await paged(typescript("return readFile(path);"));
    const [handler] = await service.inspect(path, text);
    expect(handler).toMatchObject({ isPaged: true, faults: [] });
    expect(await service.fixes(path, text, { offset: handler.anchor.start, pageTokens: 2000 })).toEqual([]);
  });

  test("a BOM and CRLF are kept", async () => {
    const [name, text] = python("return open(path).read()");
    const fix = await paged([name, `\ufeff${text.replaceAll("\n", "\r\n")}`]);
    expect(fix.text).toBe(`\ufeff${(await paged([name, text])).text.replaceAll("\n", "\r\n")}`);
  });

  test.each([
    ["dict[str, Any]", '{"page": read_page(page_ref)}'],
    ["list[str]", "[read_page(page_ref)]"],
    ["str | None", "read_page(page_ref)"],
  ])("a later page has the declared type %s", async (type, reply) => {
    expect((await paged(python("return json.load(open(path))", "", "", type))).text).toContain(
      `return ${reply}\n`,
    );
  });
});

describe("a cut is replaced, not wrapped", () => {
  test("and takes along an `if` that only turned it on", async () => {
    const { text } = await paged(
      python("text = open(path).read()\nif SHORT:\n    text = text[:4000]\nreturn text"),
    );
    expect(text).toContain('    text = open(path).read()\n    return paginate(text, "read"');
  });

  const READ = "const text = await readFile(path);";
  const PAGED = 'return paginate(text, "read", { guide: true });';
  test.each([
    ["a slice", `${READ}\nreturn text.slice(0, 4000);`],
    ["with a marker", `${READ}\nreturn text.slice(0, 4000) + "... (truncated)";`],
    ["at the smaller of two", `${READ}\nreturn text.slice(0, Math.min(4000, text.length));`],
    ["with a conditional marker", `${READ}\nreturn text.slice(0, 4000) + (text.length > 4000 ? "…" : "");`],
    ["in a conditional", `${READ}\nreturn text.length > 4000 ? \`\${text.slice(0, 4000)}…\` : text;`],
    [
      "in an if",
      `let text = await readFile(path);\nif (text.length > 4000) {\n  text = text.slice(0, 4000);\n}\nreturn text;`,
    ],
    [
      "after an early return",
      `${READ}\nif (text.length <= 4000) return text;\nreturn text.slice(0, 2000) + text.slice(-2000);`,
      PAGED.replace("true", "true, tail: true"),
    ],
    [
      "behind a flag and a constant",
      `${READ}\nconst MAX = 4000;\nconst long = text.length > MAX;\nreturn long ? text.slice(0, MAX) : text;`,
    ],
  ])("%s", async (_name, body, expected = PAGED) => {
    expect(bodyOf(await paged(typescript(body)))).toBe(`${READ}\n${expected}`);
  });

  test("a marker inside a template goes too", async () => {
    const fix = await paged(python('t = open(path).read()\nreturn f"Text: {t[:900]}... [truncated]"'));
    expect(fix.text).toContain('return paginate(f"Text: {t}", "read", guide=True)');
  });

  test("a call of a cutting function goes, and the function with its last use", async () => {
    const cutter = "function truncate(s: string) {\n  return s.slice(0, 4000);\n}\n";
    const fix = await paged(typescript(`${READ}\nreturn truncate(text);`, cutter));
    expect([bodyOf(fix), fix.text.includes("truncate")]).toEqual([`${READ}\n${PAGED}`, false]);
    expect((await paged(typescript(`${READ}\nreturn truncate(text);`, `export ${cutter}`))).text).toContain(
      cutter,
    );
  });

  test.each([
    ['t = open(path).read()\nif len(t) > 900:\n    t = t[:900] + "..."\nreturn t'],
    ["t = open(path).read()\nt = t[:900]\nreturn t"],
    ["t = open(path).read(900)\nreturn t"],
    ['t = open(path).read()\nif len(t) > 900:\n    return t[:900] + "..."\nelse:\n    return t'],
  ])("Python: %j", async (body) => {
    expect(bodyOf(await paged(python(body)))).toBe(
      't = open(path).read()\nreturn paginate(t, "read", guide=True)',
    );
  });
});

describe("it declines, and says why", () => {
  test.each([
    [
      "other code uses too",
      python("return load(path)", "def load(p):\n    return open(p).read()[:900]\nINTRO = load('a')"),
    ],
    ["something other than the result", python("t = open(path).read()[:900]\nask_model(t)\nreturn t")],
    [
      "more than guard the cut",
      python("t = open(path).read()\nif len(t) > 900:\n    save(t)\n    t = t[:900]\nreturn t"),
    ],
    ["two parts of one text", python("t = open(path).read()\nreturn t[:900] + t[-900:]")],
    ["fixed type", python("return [Row(**r) for r in db.execute(path).fetchall()]", "", "", "list[Row]")],
    ["generator", python("yield open(path).read()")],
    ["syntax error", typescript("const a = ;\nreturn readFile(path);")],
    [
      "no declared type",
      ["a.ts", `${typescript("return readFile(path);")[1]}const all = [read];\nall.push(other);\n`],
    ],
    ["only fixed text", typescript('return "ok";')],
  ])("%s", async (reason, tool) => {
    expect((await paged(tool)).reason).toContain(reason);
  });
});

describe("the preferred fix", () => {
  test.each([
    ["page", python("return open(path).read()")],
    ["list", python("return json.dumps(db.execute(path).fetchall())")],
    ["artifact", python("return subprocess.getoutput(path)", "import subprocess")],
  ])("%s", async (kind, tool) => {
    expect((await fixesOf(tool))[0]).toMatchObject({ kind, rewrite: expect.anything() });
  });
});

describe("the helper file", () => {
  const tool = (above = "") => typescript("return readFile(path);", above);

  test.each([
    ['"./paging"', tool(), {}],
    ['"./paging.js"', tool(), { "tsconfig.json": '{"compilerOptions": {"module": "NodeNext"}}' }],
    ['"./paging.js"', tool('import { a } from "./a.js";'), {}],
    ['"./paging.ts"', tool('import { a } from "./a.ts";'), {}],
    ['"./tool_paging"', tool(), { "paging.js": "the user's own" }],
    ["paginate as paginateResult", tool("function paginate() {}"), {}],
  ])("is imported as %s", async (expected, file, project) => {
    expect((await paged(file, { project })).text).toContain(expected);
  });

  test("is written once", async () => {
    const { helper } = (await paged(tool())).rewrite;
    const again = await paged(tool(), { project: { "paging.ts": `${helper.text}// edited` } });
    expect([again.rewrite.helper, again.text.includes('"./paging"')]).toEqual([null, true]);
  });
});

describe("tools that are a function and little else", () => {
  const READ = "def read(path: str) -> str:\n    return open(path).read()\n";
  const DEFINITION = '[{"name": "read", "input_schema": {"type": "object", "properties": {}}}]';

  test("a function given to Gemini gains the parameter", async () => {
    const fix = await paged(["a.py", `${READ}config = types.GenerateContentConfig(tools=[read])\n`]);
    expect(fix.text).toContain('def read(path: str, page_ref: str = "") -> str:');
  });

  test("a dictionary of lambdas that another file calls", async () => {
    const fix = await paged([
      "a.py",
      `${READ}TOOLS = ${DEFINITION}\nHANDLERS = {"read": lambda **kw: read(kw["path"])}\n`,
    ]);
    expect(fix.text).toContain(
      'lambda page_ref="", **kw: read_page(page_ref) if page_ref else paginate(read(',
    );
  });

  test("a table of tuples is found, and left alone", async () => {
    const fix = await paged([
      "a.py",
      `${READ}TOOLS = {"read": ("Read a file", read)}\n# input_schema is built from it\n`,
    ]);
    expect(fix.reason).toContain("not written out");
  });

  test("a branch that assigns text is not given its function's type", async () => {
    const loop =
      'def run(block) -> dict:\n    if block.name == "read":\n        out = open(block.input["p"]).read()\n    return {"type": "tool_result", "tool_use_id": block.id, "content": out}\n';
    expect((await paged(["a.py", `TOOLS = ${DEFINITION}\n${loop}`])).text).toContain("out = read_page(");
  });
});
