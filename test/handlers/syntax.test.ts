import fc from "fast-check";
import { expect, test } from "vitest";
import { bindingOf } from "../../src/handlers/syntax/bindings";
import { importOf, numberValue, stringValue } from "../../src/handlers/syntax/constants";
import { addItem, applyEdits, insertBefore, styleOf } from "../../src/handlers/syntax/edits";
import { asCall } from "../../src/handlers/syntax/expressions";
import { parametersOf } from "../../src/handlers/syntax/functions";
import { parse } from "./parse";

/** The arguments of the `probe(…)` call. */
async function probed(path, text) {
  const calls = (await parse(path, text)).nodesOfType("call", "call_expression").map(asCall);
  return calls.find((call) => call.name === "probe").args;
}

test("constants are followed through variables, enums, objects and classes", async () => {
  const ts = await probed(
    "a.ts",
    `enum E { A = "a" } const O = { b: "b" } as const; const N = 4 * 1_000;
     class C { c = "c"; m() { probe(E.A, O.b, this.c, -N); } }`,
  );
  expect([...ts.slice(0, 3).map(stringValue), numberValue(ts[3])]).toEqual(["a", "b", "c", -4000]);
  const py = await probed(
    "a.py",
    'class E(str, Enum):\n    A = "a"\nD = {"b": "b" "c"}\nprobe(E.A.value, D["b"], f"{x}")\n',
  );
  expect(py.map(stringValue)).toEqual(["a", "bc", undefined]);
});

test("imports are followed through aliases, namespaces and require", async () => {
  const js = await probed(
    "a.js",
    'import { a as b } from "m"; import * as n from "n"; const { c } = require("r"); probe(b, n.x, c);',
  );
  expect(js.map(importOf)).toEqual([
    { module: "m", name: "a" },
    { module: "n", name: "x" },
    { module: "r", name: "c" },
  ]);
  const py = await probed("a.py", "from m.n import a as b\nimport os.path\nprobe(b, os.sep)\n");
  expect(py.map((node) => importOf(node).name)).toEqual(["a", "sep"]);
});

test.each([
  ["a.ts", "let x = 1; function f({ x }) { x += 2; for (x of y) {} probe(x); }"],
  ["a.py", "x = 1\ndef f(x):\n    x += 2\n    for x in y: pass\n    probe(x)\n"],
])("a parameter hides an outer name in %s", async (path, text) => {
  const [x] = await probed(path, text);
  expect(
    bindingOf(x)
      .definitions.map(({ kind }) => kind)
      .sort(),
  ).toEqual(["addition", "element", "parameter"]);
});

test("Python's parameters", async () => {
  const [fn] = (await parse("a.py", "def f(a, b: int, *, c: str = '', **kw: Any): pass")).nodesOfType(
    "function_definition",
  );
  expect(parametersOf(fn).map((p) => [p.pattern.text, p.type?.text, p.gathers])).toEqual([
    ["a", undefined, undefined],
    ["b", "int", undefined],
    ["c", "str", undefined],
    ["kw", "Any", "keywords"],
  ]);
});

test.each([
  ["x = {}", "x = { n }"],
  ["x = { a }", "x = { a, n }"],
  ["x = {\r\n  a, // first\r\n}", "x = {\r\n  a, // first\r\n  n,\r\n}"],
  ["x = {\n  a // first\n}", "x = {\n  a, // first\n  n\n}"],
])("an item is added to %j in its own layout", async (before, after) => {
  const file = await parse("a.js", before);
  expect(applyEdits(file, addItem(file.nodesOfType("object")[0], "n"))).toBe(after);
});

test("a statement goes above the comment of the next, in the file's style", async () => {
  const file = await parse("a.js", "function f() {\n\t// why\n\treturn '🎉'\n}");
  const style = styleOf(file);
  const edit = insertBefore(file.nodesOfType("return_statement")[0], `g(${style.quote("a")})${style.end}`);
  expect([style.indent, applyEdits(file, [edit])]).toEqual([
    "\t",
    "function f() {\n\tg('a')\n\t// why\n\treturn '🎉'\n}",
  ]);
});

test("half-typed code has its errors marked", async () => {
  expect((await parse("a.ts", "f(1);\nconst a = g(")).errors).not.toEqual([]);
  expect((await parse("a.ts", "f(1);")).errors).toEqual([]);
});

test.each([
  ["ts", "function f(a) {\n  return `🎉${a}`;\n}\nconst b = f(1);\n"],
  ["py", "def f(a):\n    if a:\n        return '🎉'\n    return a\nb = f(1)\n"],
  ["js", "class A { f() { g(1); } x = g(1) }\nswitch (a) { case 1: g(1); }\n{ g(1); }\ng(1);\n"],
  ["py", "if a:\n    if b:\n        g(1)\n    else:\n        g(1)\nif b:\n        g(1)\ng(1)\n"],
])("a text parses alike whichever text was parsed before it (%s)", async (extension, text) => {
  const shape = (file) => [
    file.root
      .descendants()
      .map(({ type, field, start, end, parent }) => [type, field, start, end, parent?.type]),
    file.nodesOfType("identifier").map(({ start }) => start),
    file.root.descendants().every((node) => node.file === file),
    file.errors.length,
  ];
  const edit = fc.tuple(
    fc.nat(text.length),
    fc.nat(4),
    fc.constantFrom("", "x", "\n", "    ", "(", "\nc = 2\n"),
  );
  const sameAsFresh = async ([at, removed, added]) => {
    const edited = text.slice(0, at) + added + text.slice(at + removed);
    await parse(`same.${extension}`, text);
    expect(shape(await parse(`same.${extension}`, edited))).toEqual(
      shape(await parse(`other.${extension}`, edited)),
    );
  };
  await fc.assert(fc.asyncProperty(edit, sameAsFresh), { seed: 3, numRuns: 300 });
});
