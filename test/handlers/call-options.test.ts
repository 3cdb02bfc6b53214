// What a fix tells the pager about a result: its tail, its structured copy and its escapes.
import { describe, expect, test } from "vitest";
import { fixesOf, mcp, paged, python, service, typescript } from "./tools";

const READ = 'const text = await readFile(path, "utf8");';
const rulesOf = async ([name, text]) => (await service.inspect(name, text))[0].faults.map(({ rule }) => rule);

describe("a tail", () => {
  test.for([
    typescript(`${READ}\nreturn text.slice(-3000);`),
    typescript(`${READ}\nreturn text.substring(Math.max(0, text.length - 3000));`),
    typescript(`${READ}\nreturn text.length > 3000 ? text.slice(text.length - 3000) : text;`),
    typescript(`${READ}\nreturn text.split("\\n").slice(-200).join("\\n");`),
    python('return "".join(open(path).readlines()[-100:])'),
    python('return "".join(open(path).readlines()[-count:])', "", "count: int"),
  ])("is asked for in place of %j", async (tool) => {
    const { text } = await paged(tool);
    expect(text).toMatch(/tail(: true|=True)/);
    expect(text).not.toMatch(/3000|200|100/);
  });

  test("is asked for only where it was returned", async () => {
    const { text } = await paged(
      python("t = open(path).read()\nif end:\n    return t[-900:]\nreturn t[:900]", "", "end: bool"),
    );
    expect(text).toContain('guide=True, tail=True)\n    return paginate(t, "read", guide=True)\n');
  });
});

describe("a cap", () => {
  const HITS = "hits = json.load(open(path))\n";
  test.for([
    python(`${HITS}return "".join(h["body"][:900] for h in hits)`),
    python(`${HITS}out = ""\nfor h in hits:\n    body = h["body"][:900]\n    out += body\nreturn out`),
    python(
      `${HITS}out = []\nfor h in hits:\n    out.append(show(h))\nreturn "".join(out)`,
      'def show(h):\n    return h["body"][:900]',
    ),
    typescript(
      `${READ}\nconst out = [];\nJSON.parse(text).forEach((h) => out.push(h.body.slice(0, 900)));\nreturn out.join();`,
    ),
  ])("on each item stays: %j", async (tool) => {
    expect(await rulesOf(tool)).not.toContain("lossy-truncation");
    const { text, rewrite } = await paged(tool);
    expect([text.includes("900"), rewrite.notes]).toEqual([
      true,
      [expect.stringContaining("cap on each item")],
    ]);
  });

  test.for([
    python('out = "Text: "\nout += open(path).read()[:900]\nreturn out'),
    python('t = open(path).read()[:900]\nreturn "".join([f"{n} {t}" for n in names])'),
    typescript(`${READ}\nconst out = ["Text"];\nout.push(text.slice(0, 900));\nreturn out.join();`),
  ])("on one part is a cut: %j", async (tool) => {
    expect(await rulesOf(tool)).toEqual(["lossy-truncation"]);
  });
});

test.for([
  ["json.dumps(run(call))", true],
  ["json.dumps(run(call), ensure_ascii=False)", false],
  ["run(call)", false],
])("a loop that sends %s", async ([content, isEscaped]) => {
  const text = `TOOLS = [{"name": "read", "input_schema": {"type": "object", "properties": {}}}]
def run(call):
    if call.name == "read":
        return open(call.input["path"]).read()
def answer(call):
    return {"type": "tool_result", "tool_use_id": call.id, "content": ${content}}
`;
  expect((await paged(["a.py", text])).text.includes("guide=True, ensure_ascii=True)")).toBe(isEscaped);
});

test("a log beside an error is flagged, and an error's own words are not", async () => {
  expect(await rulesOf(typescript(`${READ}\nreturn { success: false, log: text };`))).toEqual([
    "unbounded-result",
  ]);
  expect(await rulesOf(typescript(`${READ}\nreturn { error: "Refused", details: text };`))).toEqual([]);
});

describe("structuredContent", () => {
  const BOTH = '{ content: [{ type: "text", text: JSON.stringify(rows) }], structuredContent: { rows } }';
  const withSchema = (schema, above = "") => mcp(BOTH, `outputSchema: ${schema}`, above);
  const preferred = async (tool) => (await fixesOf(tool))[0];

  test.for([
    [
      "{ rows: z.array(z.string()).max(9000), n: z.number().min(0) }",
      "",
      "min(0), page: z.string().optional()",
    ],
    [
      "Out",
      "export const Out = z.object({ rows: z.array(z.string()) }).strict();",
      "Out.extend({ page: z.string()",
    ],
    ["{ rows: z.array(Row), page: z.number() }", "const Row = z.object({});", 'pageField: "result_page"'],
  ])("gains a field in %s", async ([schema, above, expected]) => {
    const { text } = await preferred(withSchema(schema, above));
    expect(text).toContain(expected);
    expect(text).toContain("pageField: ");
  });

  test("needs none with no schema", async () => {
    const { text } = await paged(mcp(BOTH));
    expect(text).toContain(`paginate(${BOTH}, "read", { guide: true, pageField: "page" })`);
  });

  const fastMcp = (options, body, type) => {
    const [name, text] = python(`rows = json.load(open(path))\nreturn ${body}`, "", "", type);
    return [name, text.replace("tool()", `tool(${options})`)];
  };
  const RESULT = "ToolResult(content=str(rows), structured_content=rows)";
  test.for([
    ["min()", withSchema("{ rows: z.array(z.string()).min(100) }")],
    ["regex()", withSchema("{ rows: z.array(Row) }", "const Row = z.object({ a: z.string().regex(/a$/) });")],
    ["tuple()", withSchema("{ rows: z.tuple([z.string(), z.string()]) }")],
    ["refine()", withSchema("z.object({}).refine(isSorted)")],
    ["another file", withSchema("{ rows: z.array(Row) }", 'import { Row } from "./row";')],
    ["another file", withSchema("Out", 'import { Out } from "./out";')],
    ["declared elsewhere", mcp(BOTH, "...common", 'import { common } from "./common";')],
    [
      "minItems",
      fastMcp('output_schema={"type": "object", "properties": {"a": {"minItems": 9}}}', RESULT, "ToolResult"),
    ],
    ["declared elsewhere", fastMcp("", RESULT, "Annotated[CallToolResult, Rows]")],
    ["fixed type", fastMcp('output_schema={"type": "object"}', '{"rows": rows}', "dict")],
    ["fixed type", fastMcp("", "rows", "dict[str, list[int]]")],
  ])("declines, naming %s", async ([cause, tool]) => {
    const { reason } = await preferred(tool);
    expect(reason).toContain(cause);
    expect(reason).toContain("--as server");
  });
});

describe("a LangChain artifact", () => {
  const script = (result, option) => [
    "a.ts",
    `import { tool } from "@langchain/core/tools";\nimport { z } from "zod";
const read = tool(async ({ path }) => {\n  ${READ}\n  return ${result};\n}, { name: "read", schema: z.object({}), ${option} });\nrun([read]);`,
  ];
  const decorated = (result, option) => [
    "a.py",
    `from langchain_core.tools import tool\n@tool(${option})\ndef read(path):\n    text = open(path).read()\n    return ${result}\nrun([read])\n`,
  ];

  test.for([
    script("[text, text]", 'responseFormat: "content_and_artifact"'),
    script("[text, text]", "...common"),
    decorated("text, text", 'response_format="content_and_artifact"'),
    decorated("text, text", "**common"),
  ])("is never wrapped in a pair: %j", async (tool) => {
    for (const { reason } of await fixesOf(tool)) expect(reason).toMatch(/artifact|not a list/);
  });

  test.for([
    script("new ToolMessage({ content: text, artifact: text.slice(0, 9000), tool_call_id: id })", ""),
    decorated("ToolMessage(content=text, artifact=text[:9000], tool_call_id=id)", ""),
  ])("is left as it is in a message: %j", async (tool) => {
    expect((await paged(tool)).text).toMatch(
      /content(: |=)paginate\(text, [^)]*\), artifact(: |=)text.*9000/,
    );
  });
});
