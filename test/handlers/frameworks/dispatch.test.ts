import { describe, expect, test } from "vitest";
import { python, SAMPLES, typescript } from "./dispatch-samples";
import { find, routed, toolOf } from "./dispatch-support";

describe("finding", () => {
  test.each([
    ["switchReturns", "plain", "own", 'readFileSync(input.path, "utf8")'],
    ["switchAssigns", "plain", "text", 'readFileSync(path, "utf8")'],
    ["ifAssigns", "plain", "text", 'readFileSync(args.path, "utf8")'],
    ["ifPushes", "plain", "text", "bytes.toString()"],
    ["table", "plain", "text", 'readFileSync(path, "utf8")'],
    ["carried", "plain", "text", "fs.readFileSync(input.path, 'utf8')"],
    ["responses", "plain", "text", 'readFileSync(args.path, "utf8")'],
    [
      "mcp",
      "mcp-low-level",
      "envelope",
      '{ content: [{ type: "text", text: readFileSync(String(args?.path), "utf8") }] }',
    ],
    ["pyAssigns", "plain", "text", "read(**args)"],
    ["pyMatch", "plain", "text", 'read(args["path"])'],
    ["pyTable", "plain", "text", 'read(kw["path"])'],
    ["pyGlobals", "plain", "text", "open(path).read()"],
    ["pyGemini", "plain", "json", 'open(call.args["path"]).read()'],
    [
      "pyMcp",
      "mcp-low-level",
      "blocks",
      '[TextContent(type="text", text=Path(arguments["path"]).read_text())]',
    ],
  ])("%s", async (sample, framework, shape, result) => {
    const handler = await toolOf(SAMPLES[sample]);
    expect([handler.framework, handler.shape]).toEqual([framework, shape]);
    expect(handler.body.results.map(({ text }) => text)).toEqual([result]);
  });

  test.each([
    [
      "a final else",
      typescript(`function run(block) {
  if (block.name === "now") { return now(); } else { return load(block.input); }
}`),
    ],
    [
      "a dictionary filled later",
      python(`HANDLERS = {f.__name__: f for f in [read]}
def run(call):
    return HANDLERS[call.name](**call.args)`),
    ],
    [
      "a key",
      [
        "a.js",
        `const tools = { read: { description: "", input_schema: { type: "object" }, run: (input) => load(input.path) } };
const run = (block) => tools[block.name].run(block.input);`,
      ],
    ],
  ])("a tool reached through %s can be paged", async (_, sample) => {
    expect((await toolOf(sample)).body.obstacle).toBeUndefined();
    expect((await routed(sample, "acceptPageRef"))[1]).toContain("readPage(");
  });

  test("a result that the loop serialises is JSON", async () => {
    const sample = python(`def run(name, args):
    if name == "read":
        return read(args["path"])

def answer(call):
    return {"role": "tool", "content": json.dumps(run(call.name, call.args))}`);
    expect((await toolOf(sample)).shape).toBe("json");
  });

  test("a cut after the dispatch is reported, and one in a log line is not", async () => {
    const loop = (content) =>
      python(`def answer(name, args):
    if name == "read":
        output = read(args["path"])
    print(output[:80])
    return {"role": "tool", "content": ${content}}`);
    const { body } = await toolOf(loop("output[:2000]"));
    expect(body.afterwards.map(({ text }) => text)).toEqual(["output[:2000]"]);
    expect(body.obstacle).toMatch(/cuts every tool's result/);
    expect((await toolOf(loop("output"))).body).toMatchObject({ afterwards: [], obstacle: undefined });
  });

  test("the switch that runs a tool wins over one that labels it", async () => {
    const sample = typescript(`function label(name: string, input: any) {
  switch (name) { case "read": return shorten(input.path); case "now": return "Clock"; }
}
function run(name: string, input: any) {
  switch (name) { case "read": return readFileSync(input.path); }
}`);
    expect((await toolOf(sample)).body.results[0].text).toBe("readFileSync(input.path)");
  });

  test.each([
    [
      "a.ts",
      `// tool_use\nfunction reduce(action) { switch (action.type) { case "read": return load(action.args); } }`,
    ],
    ["a.ts", `function icon(toolName, input) { switch (toolName) { case "read": return draw(input); } }`],
    ["a.py", `# call_tool\ndef main(command, args):\n    if command == "read":\n        return load(args)\n`],
    ["a.js", `const routes = [{ name: "read", parameters: {} }];\nfunction read() { return load(); }`],
  ])("an ordinary choice in %s is not a tool", async (name, text) => {
    expect(await find([name, text])).toEqual([]);
  });
});
