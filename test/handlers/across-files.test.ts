// Synthetic projects.
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { fixesOf, paged, python, service, typescript } from "./tools";

const TOOL = typescript("return await load(path);", 'import { load } from "./logs.js";');
const LOGS = `import { readFile } from "node:fs/promises";
const MAX = 9000;
export async function load(path: string) {
  const text = await readFile(path, "utf8");
  return text.slice(0, MAX);
}
`;
const WHOLE = LOGS.replace("const MAX = 9000;\n", "").replace(".slice(0, MAX)", "");
const PYTHON_TOOL = python("return load(path)", "from logs import load");
const PYTHON_LOGS = "def load(path):\n    return open(path).read()[:9000]\n";

const othersOf = ({ rewrite }) =>
  rewrite.elsewhere.map(({ text, edits }) =>
    edits.reduceRight((all, edit) => all.slice(0, edit.start) + edit.text + all.slice(edit.end), text),
  );

test.each([
  ["beside it", TOOL, { "logs.ts": LOGS }, WHOLE],
  [
    "two files away",
    TOOL,
    {
      "logs.ts":
        'import { load as raw } from "./raw.js";\nexport const load = (path: string) => raw(path);\n',
      "raw.ts": LOGS,
    },
    WHOLE,
  ],
  [
    "with CRLF and a BOM",
    TOOL,
    { "logs.ts": `\ufeff${LOGS.replaceAll("\n", "\r\n")}` },
    `\ufeff${WHOLE.replaceAll("\n", "\r\n")}`,
  ],
  ["in Python", PYTHON_TOOL, { "logs.py": PYTHON_LOGS }, PYTHON_LOGS.replace("[:9000]", "")],
])("removes a cut %s", async (_, tool, project, expected) => {
  const fix = await paged(tool, { project });
  expect(othersOf(fix)).toEqual([expected]);
  expect(fix.text).toContain("paginate(");
});

test.each([
  ["another importer", { "other.ts": 'import { load } from "./logs.js";\nload("a");' }],
  ["a namespace", { "other.ts": 'import * as logs from "./logs.js";\nlogs.load("a");' }],
  ["an index that passes it on", { "index.ts": 'export * from "./logs.js";' }],
  ["the package's users", { "package.json": '{ "exports": { "./logs": "./dist/logs.js" } }' }],
  ["its own file", { "logs.ts": `${LOGS}export const preview = () => load("a");` }],
])("leaves and names a cut that serves %s", async (_, project) => {
  const { reason } = await paged(TOOL, { project: { "logs.ts": LOGS, ...project } });
  expect(reason).toContain("the cut on line 5 of logs.ts is in load, which other code uses too");
});

test("leaves a cut that the tool's file uses for more", async () => {
  const tool = typescript(
    "return await load(path);",
    'import { load } from "./logs.js";\nconst intro = load("a");',
  );
  expect((await paged(tool, { project: { "logs.ts": LOGS } })).reason).toContain("other code uses too");
});

test("leaves a cut in the tool's own module that another module imports", async () => {
  const project = { "other.py": "from server import load\n" };
  expect((await paged(python("return load(path)", PYTHON_LOGS), { project })).reason).toContain(
    "other code uses too",
  );
});

test("edits the unsaved text of another file", async () => {
  const { path } = await paged(TOOL, { project: { "logs.ts": LOGS } });
  const unsaved = new Map([[join(dirname(path), "logs.ts"), `// Unsaved.\n${LOGS}`]]);
  const [fix] = await service.fixes(path, TOOL[1], { offset: 0, tool: "read", pageTokens: 2000, unsaved });
  expect(othersOf(fix)).toEqual([`// Unsaved.\n${WHOLE}`]);
});

test.each([
  ["list[int]", "", "[int(line) for line in open(path).read().split()]"],
  ["list[int]", "", "json.loads(open(path).read())"],
  ["list[Row]", "class Row(TypedDict):\n    id: str", '[{"id": line} for line in open(path).read().split()]'],
  ["list[Row]", "class Row(TypedDict):\n    id: str", '[{"id": open(path).read()}, {"id": rows[0]}] + more'],
  ["Numbers", "Numbers = list[int]", "json.loads(open(path).read())"],
])("declines %s, which a page would not fit", async (type, above, result) => {
  const fixes = await fixesOf(python(`return ${result}`, above, "", type));
  expect(fixes.map(({ reason }) => reason)).toEqual(Array(3).fill(expect.stringContaining("fixed type")));
});
