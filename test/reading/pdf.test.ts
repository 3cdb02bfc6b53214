import { deflateSync } from "node:zlib";
import { expect, test, vi } from "vitest";
import { MAX_PDF_BYTES, readPdf } from "../../src/reading/pdf";
import { open } from "../support/transcripts";

vi.setConfig({ testTimeout: 60_000 });

/** A synthetic PDF with ten lines of ten words on each page, a script to run on opening, and no index. */
function pdf(pages) {
  const content = `BT /F1 10 Tf 14 TL 50 700 Td ${`(${"word ".repeat(10).trim()}) ' `.repeat(10)}ET`;
  const kids = Array.from({ length: pages }, (_, page) => `${5 + page} 0 R`);
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R /OpenAction << /S /JavaScript /JS (globalThis.ranPdfScript = 1) >> >>",
    `<< /Type /Pages /Count ${pages} /Kids [${kids.join(" ")}] /MediaBox [0 0 612 792] >>`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    `<< /Length ${content.length} >>\nstream\n${content}\nendstream`,
    ...kids.map(
      () => "<< /Type /Page /Parent 2 0 R /Contents 4 0 R /Resources << /Font << /F1 3 0 R >> >> >>",
    ),
  ];
  const body = objects.map((object, position) => `${position + 1} 0 obj\n${object}\nendobj\n`).join("");
  return Buffer.from(`%PDF-1.4\n${body}trailer\n<< /Root 1 0 R >>\n%%EOF`).toString("base64");
}

const ask = (model, block) => open({ model, messages: [{ role: "user", content: [block] }] });
const document = (data) => ({
  type: "document",
  source: { type: "base64", media_type: "application/pdf", data },
});

test.each([3, 120])("each of %i pages costs Claude its text and a picture", async (pages) => {
  const printing = ["log", "warn", "info"].map((method) => vi.spyOn(console, method));
  const { blocks } = await ask("claude-sonnet-4-5", document(pdf(pages)));
  expect(blocks).toMatchObject([
    { tokens: Math.round(pages * (100 * 1.02 + 10 * 1.77 + 1568) + 3), basis: "estimated" },
  ]);
  expect(printing.flatMap((spy) => spy.mock.calls)).toEqual([]);
  expect(globalThis).not.toHaveProperty("ranPdfScript");
});

test("OpenAI and Gemini have their own price for a page", async () => {
  const pageText = 100 * (1.06 + 4 * 0.02) + 10 * 0.59;
  const file = { type: "file", file: { file_data: `data:application/pdf;base64,${pdf(2)}` } };
  expect((await ask("gpt-4o", file)).blocks[0].tokens).toBe(Math.round(2 * (pageText + 85 + 4 * 170) + 3));
  const parts = [{ inlineData: { mimeType: "application/pdf", data: pdf(2) } }];
  const { blocks } = await open({ model: "gemini-3-pro", contents: [{ role: "user", parts }] });
  expect(blocks[0].tokens).toBe(Math.round(2 * (pageText + 560) + 3));
});

test.each([
  ["cut off", pdf(3).slice(0, 120)],
  ["of another type", btoa("plain text")],
  ["given by reference", undefined],
])("a document that is %s gets a flat estimate", async (_case, data) => {
  expect((await ask("claude-sonnet-4-5", document(data))).blocks).toMatchObject([
    { tokens: 2003, basis: "estimated" },
  ]);
});

test("a PDF past the limit is not read", async () => {
  const padded = Buffer.concat([Buffer.from(pdf(1), "base64"), Buffer.alloc(MAX_PDF_BYTES, " ")]);
  expect(await readPdf(padded.toString("base64"))).toBeNull();
});

test("a small PDF that unpacks to a great deal is not read", async () => {
  const withStream = (bytes) => {
    const stream = deflateSync(Buffer.alloc(bytes)).toString("latin1");
    const object = `9 0 obj\n<< /Filter /FlateDecode >>\nstream\n${stream}\nendstream\nendobj\n`;
    return btoa(atob(pdf(1)).replace("trailer", () => `${object}trailer`));
  };
  expect(await readPdf(withStream(1000))).toMatchObject({ pages: 1 });
  expect(await readPdf(withStream(5_000_000))).toBeNull();
});
