import { describe, expect, test } from "vitest";
import { pickedByHand } from "../../../src/handlers/frameworks/dispatch/picked";
import { applyEdits } from "../../../src/handlers/syntax/edits";
import { parse } from "../parse";
import { python, SAMPLES, typescript } from "./dispatch-samples";
import { added, routed, toolOf, writer } from "./dispatch-support";

describe("page_ref", () => {
  const cast = (name) => `(${name} as { page_ref?: string } | undefined)?.page_ref`;
  test.each([
    ["switchReturns", [`const pageRef = ${cast("input")};`, "if (pageRef) return readPage(pageRef);"]],
    [
      "switchAssigns",
      [
        `const pageRef = ${cast("block.input")};`,
        "if (pageRef) {",
        "result = readPage(pageRef);",
        "break;",
        "}",
      ],
    ],
    ["ifAssigns", ['} else if (name === "read" && args.page_ref) {', "result = readPage(args.page_ref);"]],
    [
      "responses",
      ['const text = args.page_ref ? readPage(args.page_ref) : readFileSync(args.path, "utf8");'],
    ],
    ["mcp", ["if (args?.page_ref) return readPage(args.page_ref);"]],
    ["pyMatch", ['case "read" if args.get("page_ref"):', 'result = readPage(args["page_ref"])']],
    ["pyParsesLate", ['if args.get("page_ref"):', 'return readPage(args["page_ref"])']],
    ["pyMcp", ['if arguments and arguments.get("page_ref"):', 'return readPage(arguments["page_ref"])']],
    [
      "pyAssigns",
      [
        'if call.function.name == "read" and args.get("page_ref"):',
        'result = readPage(args["page_ref"])',
        'elif call.function.name == "read":',
        'result = read(**{k: v for k, v in args.items() if k != "page_ref"})',
      ],
    ],
  ])("%s", async (sample, lines) => {
    expect(await added(SAMPLES[sample], "acceptPageRef")).toEqual(lines);
  });

  test.each(Object.keys(SAMPLES))("the schema of %s gains it", async (sample) => {
    const [, text] = await routed(SAMPLES[sample], "acceptPageRef");
    expect(text).toMatch(/page_ref"?: \{.*PAGE_REF/);
  });

  test("neither the whole call nor a prompt is taken for the arguments", async () => {
    const sample = python(`async def call(user_input, params) -> CallToolResult:
    if params.name == "read":
        print(user_input)
        return read(params.arguments["path"])

server = Server("synthetic", on_call_tool=call)`);
    expect(await added(sample, "acceptPageRef")).toEqual([
      'if params.arguments and params.arguments.get("page_ref"):',
      'return readPage(params.arguments["page_ref"])',
    ]);
  });

  test("Gemini's Schema class gains a Schema", async () => {
    const [name, text] = SAMPLES.pyGemini;
    const schema = "parameters=types.Schema(type=types.Type.OBJECT, properties={}),";
    const [, after] = await routed([name, text.replace(/parameters=.*/, schema)], "acceptPageRef");
    expect(after).toContain('{"page_ref": types.Schema(type=types.Type.STRING, description=PAGE_REF)}');
  });

  const run = (cases) =>
    typescript(`function run(name: string, input: any) {\n  switch (name) {\n${cases}\n  }\n}`);
  test.each([
    [run('case "now":\ncase "read": return load(input);'), /also serves now/],
    [
      ["a.py", 'def execute_tool(name, args):\n    if name == "read":\n        return load(args)\n'],
      /definition is not/,
    ],
    [
      python('def run(name, arguments: str):\n    if name == "read":\n        return read(arguments)'),
      /at hand/,
    ],
    [
      python(`def answer(name, args):
    if name == "read":
        result = read(args["path"])
        result += read(args["other"])
    return {"role": "tool", "content": result}`),
      /several steps/,
    ],
    [
      python(`def answer(name, args):
    if name == "read":
        result = read(args["path"])
        failed = False
    return {"role": "tool", "content": result, "failed": failed}`),
      /also sets failed/,
    ],
    [
      typescript(`const handlers = { read: (input) => load(input.path) };
const run = (block) => handlers[block.name](schemas[block.name].parse(block.input));`),
      /as the model sent them/,
    ],
  ])("refusal %#", async (sample, reason) => {
    const handler = await toolOf(sample);
    expect(() => handler.acceptPageRef(writer)).toThrow(reason);
  });

  test("a case that falls through cannot be edited", async () => {
    const { body } = await toolOf(
      run('case "read": if (input.path) return load(input);\ncase "now": return now();'),
    );
    expect(body.obstacle).toMatch(/runs on/);
  });
});

describe("read_page", () => {
  test.each([
    [
      "switchReturns",
      ['case "read_page":', "return readPage((input as { page_ref?: string } | undefined)?.page_ref);"],
    ],
    ["ifAssigns", ['} else if (name === "read_page") {', "result = readPage(args.page_ref);"]],
    ["mcp", ['if (name === "read_page") return readPage(args?.page_ref);']],
    ["pyMatch", ['case "read_page":', 'result = readPage(args.get("page_ref"))']],
    ["pyTable", ['"read_page": lambda page_ref="", **_: readPage(page_ref),']],
  ])("%s", async (sample, lines) => {
    expect(await added(SAMPLES[sample], "addReader")).toEqual(lines);
  });

  test.each(Object.keys(SAMPLES).filter((name) => !["responses", "pyGlobals"].includes(name)))(
    "%s gets it once",
    async (sample) => {
      const after = await routed(SAMPLES[sample], "addReader");
      expect(await toolOf(after, "read_page")).toBeDefined();
      expect((await toolOf(after)).addReader(writer)).toEqual([]);
    },
  );

  test("its definition is in the list's dialect", async () => {
    const [, text] = await routed(SAMPLES.pyTable, "addReader");
    expect(text).toContain(`    {
        "type": "function",
        "function": {
            "name": "read_page",
            "description": READ_PAGE,
            "parameters": {"type": "object", "properties": {"page_ref": {"type": "string"}}, "required": ["page_ref"]},
        },
    },
]`);
  });

  test("it is answered before a check that needs the other tools' arguments", async () => {
    const [, text] = await routed(SAMPLES.pyMcp, "addReader");
    expect(text.indexOf('if name == "read_page"')).toBeLessThan(text.indexOf("if not arguments"));
  });

  const changed = ([name, text], from, to) => [name, text.replace(from, to)];
  test.each([
    [changed(SAMPLES.switchReturns, '"now"', '"read_page"'), /already named/],
    [changed(SAMPLES.switchReturns, "name: string", 'name: "read" | "now"'), /type of name/],
    [changed(SAMPLES.switchReturns, "interface", "tools.filter(isAllowed);\ninterface"), /filtered/],
    [changed(SAMPLES.table, "Record<string,", "Record<Name,"), /type of its dictionary/],
    [SAMPLES.responses, /no dispatch/],
    [SAMPLES.pyGlobals, /found by name/],
  ])("refusal %#", async (sample, reason) => {
    const handler = await toolOf(sample);
    expect(() => handler.addReader(writer)).toThrow(reason);
  });
});

describe("a function picked by hand", () => {
  const picked = async (name, text) =>
    pickedByHand((await parse(name, text)).nodesOfType("function_declaration", "function_definition")[0]);

  test.each([
    [
      "a.ts",
      "function read(path: string) {\n  return load(path);\n}\n",
      "function read(path: string, page_ref?: string) {\n  if (page_ref) return readPage(page_ref);\n  return load(path);\n}\n",
    ],
    [
      "a.py",
      "def read(path):\n    return load(path)\n",
      'def read(path, page_ref: str = ""):\n    if page_ref:\n        return readPage(page_ref)\n    return load(path)\n',
    ],
  ])("gains a last parameter in %s", async (name, before, after) => {
    const handler = await picked(name, before);
    expect(applyEdits(handler.anchor.file, handler.acceptPageRef(writer))).toBe(after);
    expect(() => handler.addReader(writer)).toThrow(/not known/);
  });

  test("is left alone when `map` would pass it an index", async () => {
    const handler = await picked("a.js", "function read(path) { return load(path); }\npaths.map(read);");
    expect(() => handler.acceptPageRef(writer)).toThrow(/more arguments/);
  });
});
