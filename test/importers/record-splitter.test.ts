import fc from "fast-check";
import { expect, test } from "vitest";
import { RecordSplitter } from "../../src/importers/record-splitter";

function split(text, chunkSize) {
  const [records, problems] = [[], []];
  const splitter = new RecordSplitter({
    record: (record) => records.push(record),
    problem: (_message, line) => problems.push(line),
  });
  const bytes = Buffer.from(text);
  for (let start = 0; start < bytes.length; start += chunkSize)
    splitter.write(bytes.subarray(start, start + chunkSize));
  splitter.end();
  return { records, problems, bytes };
}

const value = fc
  .record({ text: fc.string({ unit: "grapheme" }), more: fc.jsonValue({ maxDepth: 2 }) })
  .map((record) => JSON.parse(JSON.stringify(record)));
const values = fc.array(value, { minLength: 1, maxLength: 6 });
const chunkSize = fc.integer({ min: 1, max: 300 });
const settings = { seed: 7, numRuns: 300 };

test("finds every record and its bytes, in any layout and at any chunk size", () => {
  const layout = fc.constantFrom(
    (list) => list.map((item) => JSON.stringify(item)).join("\n"),
    (list) => list.map((item) => JSON.stringify(item, null, "\t")).join("\r\n"),
    (list) => JSON.stringify(list),
    (list) => JSON.stringify(list, null, 2),
  );
  fc.assert(
    fc.property(values, layout, chunkSize, (list, write, size) => {
      const { records, problems, bytes } = split(write(list), size);
      expect(problems).toEqual([]);
      expect(records.map((record) => record.value)).toEqual(list);
      expect(records.map(({ start, end }) => JSON.parse(bytes.toString("utf8", start, end)))).toEqual(list);
    }),
    settings,
  );
});

test("a line cut anywhere is one warning, and its neighbours keep their line numbers", () => {
  fc.assert(
    fc.property(values, value, values, fc.nat(), chunkSize, (before, broken, after, cut, size) => {
      const line = JSON.stringify(broken);
      const lines = [...before, broken, ...after].map((item) => JSON.stringify(item));
      lines[before.length] = line.slice(0, 1 + (cut % (line.length - 1)));
      const { records, problems } = split(lines.join("\n"), size);
      expect(problems).toEqual([before.length + 1]);
      expect(records.map((record) => record.value)).toEqual([...before, ...after]);
      expect(records.at(-1).line).toBe(lines.length);
    }),
    settings,
  );
});

test("a broken element of a pretty-printed array costs only itself", () => {
  const text = JSON.stringify([{ a: 1 }, { b: { c: "x" } }, { d: 4 }], null, 2).replace('"x"', '"x');
  const { records, problems } = split(text, 5);
  expect(records.map((record) => record.value)).toEqual([{ a: 1 }, { d: 4 }]);
  expect(problems).toEqual([5]);
});

test("an array cut between its elements says so", () => {
  expect(split('[\n{"a":1},\n', 100).problems).toEqual([3]);
});
