import { inflateSync } from "node:zlib";
import { shapeOf } from "../importers/builder/shape";
import type { PdfFacts } from "../tokens/counts";

/** Anthropic takes no larger request. */
export const MAX_PDF_BYTES = 32_000_000;
/** A longer document's text is judged from this many pages, evenly spread. */
const MAX_SAMPLED_PAGES = 50;
/** PDF.js cannot be stopped inside a page, so what a page may unpack to is checked first. */
const MAX_STREAM_BYTES = 4_000_000;
const MAX_UNPACKED_BYTES = 100_000_000;
const MAX_READING_MS = 10_000;

/** Null for a file that is no PDF, or is damaged, locked or too large. */
export async function readPdf(base64: string): Promise<PdfFacts | null> {
  if (Buffer.byteLength(base64, "base64") > MAX_PDF_BYTES) return null;
  const bytes = Buffer.from(base64, "base64");
  if (!bytes.subarray(0, 1024).includes("%PDF-") || unpacksTooFar(bytes)) return null;
  const { getDocumentProxy } = await import("unpdf");
  // Any other verbosity prints warnings among the command's output.
  const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0, useWasm: false }).catch(
    () => null,
  );
  if (!pdf) return null;
  try {
    const pages = pdf.numPages;
    const sampledPages = Math.min(pages, MAX_SAMPLED_PAGES);
    const deadline = Date.now() + MAX_READING_MS;
    let text = "";
    for (let sample = 0; sample < sampledPages; sample++) {
      if (Date.now() > deadline) return null;
      const page = await pdf.getPage(1 + Math.floor((sample * pages) / sampledPages));
      for (const item of (await page.getTextContent()).items) {
        if ("str" in item) text += item.str + (item.hasEOL ? "\n" : "");
      }
      text += "\n";
    }
    return pages > 0 ? { pages, sampledPages, sampledText: shapeOf(text) } : null;
  } catch {
    return null;
  } finally {
    await pdf.loadingTask.destroy();
  }
}

/** Pictures and fonts are large by nature, and are passed over. */
function unpacksTooFar(pdf: Buffer): boolean {
  let unpacked = 0;
  let last = 0;
  const source = pdf.toString("latin1");
  for (const { 0: opening, index } of source.matchAll(/>>\s{0,8}stream\r?\n/g)) {
    const dictionary =
      source
        .slice(Math.max(last, index - 500), index)
        .split("endobj")
        .at(-1) ?? "";
    last = index + opening.length;
    if (/\/Subtype\s*\/Image|\/Length1/.test(dictionary)) continue;
    try {
      unpacked += inflateSync(pdf.subarray(last), { maxOutputLength: MAX_STREAM_BYTES }).length;
    } catch (error) {
      // Any other error means that the stream is not packed in this way.
      if (error instanceof RangeError) return true;
    }
    if (unpacked > MAX_UNPACKED_BYTES) return true;
  }
  return false;
}
