// What only the TypeScript helper meets: values that are not JSON, compilers and other runtimes.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runInNewContext } from "node:vm";
import ts from "typescript";
import { expect, test, vi } from "vitest";
import { createPager, paginate } from "../../src/runtime/paging";
import { HEADER, nextRef, RUNTIME } from "./helpers";
import { textOf } from "./texts";

vi.stubEnv("CONTEXT_BUDGET_STORE", "off");
const LOG = textOf("code", 20_000);

test("a promise is paged when it resolves, and still rejects", async () => {
  expect(await paginate(Promise.resolve(LOG), "run")).toMatch(HEADER);
  await expect(paginate(Promise.reject(new Error("gone")), "run")).rejects.toThrow("gone");
});

test("bytes, errors, streams and values with no JSON pass", () => {
  const circular = { log: LOG, self: {} };
  circular.self = circular;
  const values = [
    undefined,
    Buffer.from(LOG),
    new Error(LOG),
    new Response(LOG),
    new Map([[1, LOG]]),
    circular,
  ];
  for (const value of values) expect(paginate(value, "run")).toBe(value);
});

test("an instance keeps its class, and its dates and bytes", () => {
  class Report {
    at = new Date(0);
    bytes = Buffer.from(LOG);
    log = LOG;
  }
  expect(paginate(new Report(), "run")).toStrictEqual(
    Object.assign(new Report(), { log: expect.stringMatching(HEADER) }),
  );
});

test("an instance with private fields still works, and its methods see the page", async () => {
  class Report {
    #runs = 2;
    log = LOG;
    get runs() {
      return this.#runs;
    }
    async again() {
      return ++this.#runs;
    }
    render() {
      return this.log;
    }
  }
  const paged = paginate(Object.freeze(new Report()), "run");
  expect(paged).toBeInstanceOf(Report);
  expect([paged.runs, await paged.again(), paged.runs]).toEqual([2, 3, 3]);
  expect(paged.render()).toMatch(HEADER);
  expect(Object.keys(paged)).toEqual(["log"]);
});

test("an asynchronous store has the result before the page is given, and its failure is told", async () => {
  const saved = new Map();
  const later = () => new Promise((resolve) => setTimeout(resolve));
  const store = {
    get: (id) => later().then(() => JSON.parse(saved.get(id))),
    set: (id, result) => later().then(() => saved.set(id, JSON.stringify(result))),
  };
  const first = await createPager({ store }).paginate(Promise.resolve(LOG));
  const onError = vi.fn();
  const replica = createPager({ store, onError });
  expect(await replica.readPage(nextRef(first))).toMatch(/^\[Page 2 of/);
  saved.clear();
  expect(await replica.readPage(nextRef(first))).toMatch(/Try the same page_ref again/);
  expect(onError).toHaveBeenCalledOnce();
  await expect(replica.paginate(Promise.reject(new Error("gone")))).rejects.toThrow("gone");
});

test("rows that hold a BigInt are paged", () => {
  const [{ page }] = paginate([{ id: 1234567890123456789n, log: LOG }], "run");
  expect(page).toContain('[{"id":"1234567890123456789"');
});

test("the CommonJS helper runs where there is no process and no require", () => {
  const module = {};
  runInNewContext(readFileSync(join(RUNTIME, "paging.cjs"), "utf8"), { module, crypto });
  expect(module.exports.readPage(nextRef(module.exports.paginate(LOG, "read_page")))).toMatch(/^\[Page 2 of/);
});

test.each(["ts", "mjs", "cjs", "py"])(
  "paging.%s names itself and its version in its first line",
  (extension) => {
    const text = readFileSync(join(RUNTIME, `paging.${extension}`), "utf8");
    expect(text).toMatch(/^(\/\/|#) Context Budget paging helper, version \d/);
  },
);

test.each([
  [["lib.es2020.d.ts"], []],
  [["lib.es2020.d.ts", "lib.dom.d.ts"], ["node"]],
])("it compiles under the strictest options with %j and %j", (lib, types) => {
  const program = ts.createProgram([join(RUNTIME, "paging.ts")], {
    lib,
    types,
    target: ts.ScriptTarget.ES2020,
    moduleResolution: ts.ModuleResolutionKind.Bundler,
    module: ts.ModuleKind.ESNext,
    strict: true,
    skipLibCheck: true,
    noUncheckedIndexedAccess: true,
    exactOptionalPropertyTypes: true,
    noPropertyAccessFromIndexSignature: true,
    noImplicitReturns: true,
    noUnusedLocals: true,
    noUnusedParameters: true,
  });
  const messages = ts
    .getPreEmitDiagnostics(program)
    .map((d) => ts.flattenDiagnosticMessageText(d.messageText, "\n"));
  expect(messages).toEqual([]);
});
