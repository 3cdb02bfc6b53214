import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { decompress } from "../../src/io/decompress";
import { call, jsonl, open, prose, result, Session, text } from "../support/transcripts";

const log = jsonl(
  new Session()
    .user("Go")
    .reply([call("a")], { input: 1000 })
    .user([result("a", prose(500))])
    .reply([text("Done")], { input: 1580 }).records,
);

test.each([
  ["UTF-8", Buffer.from(log)],
  ["UTF-16", Buffer.from(`\ufeff${log}`, "utf16le")],
])("gzipped %s opens as the plain file does", async (_name, bytes) => {
  const { turns, payload } = await open(gzipSync(bytes));
  expect(turns.map(({ total }) => total)).toEqual([1000, 1580]);
  expect(await payload("main", 2)).toBe(prose(500));
});

test("a cut-off file gives what it holds, with a warning", async () => {
  const { turns, warnings } = await open(gzipSync(log, { level: 0 }).subarray(0, -40));
  expect(turns).toHaveLength(1);
  expect(warnings).toMatchObject([{ line: 4 }]);
});

test("damaged data and a bomb are refused with the cause", async () => {
  await expect(open(gzipSync(log).fill(0xff, 12, 40))).rejects.toThrow("gzip data is damaged");
  const zeros = (bytes) =>
    Buffer.concat([...decompress(gzipSync(Buffer.alloc(bytes)), "gzip", { limit: 2 ** 20 })]);
  expect(zeros(2 ** 20)).toHaveLength(2 ** 20);
  expect(() => zeros(2 ** 20 + 1)).toThrow("limit of 1 MB");
});
