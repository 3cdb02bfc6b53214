// The smallest real file of each format, saved again as people and Windows save files.
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { InputError } from "../../src/model/input-error";
import { open } from "../support/transcripts";

const CORPUS = join(import.meta.dirname, "../../../shared/corpus");
const isFile = (path) => statSync(path).isFile();
const inFolder = (folder) => readdirSync(folder).map((name) => join(folder, name));
const samples = (existsSync(CORPUS) ? inFolder(CORPUS) : [])
  .filter((path) => !isFile(path))
  .map(
    (folder) =>
      inFolder(folder)
        .filter(isFile)
        .sort((a, b) => statSync(a).size - statSync(b).size)[0],
  );

function recordsOf(text) {
  try {
    return [JSON.parse(text)];
  } catch {
    return text
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  }
}

const SAVES = {
  "BOM and CRLF": (text) => `\ufeff${text.replaceAll("\n", "\r\n")}`,
  "blank lines": (text) => `\n${text.replaceAll("\n", "\n\n")}\n`,
  "pretty-printed": (text) =>
    recordsOf(text)
      .map((record) => JSON.stringify(record, null, "\t"))
      .join("\n"),
  compact: (text) =>
    recordsOf(text)
      .map((record) => JSON.stringify(record))
      .join("\n"),
  "UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  gzip: (text) => gzipSync(text),
};
const figures = ({ format, threads, warnings }) => ({ format, threads, warnings: warnings.length });

// A table with no row declares no suite, so the skip goes around it.
describe.skipIf(samples.length === 0)("real transcripts", () => {
  describe.each(samples.map((path) => [path.slice(CORPUS.length + 1), path]))("%s", (_name, path) => {
    test("reads the same however it was saved", async () => {
      const text = readFileSync(path, "utf8");
      const clean = figures(await open(text));
      for (const [name, save] of Object.entries(SAVES))
        expect(figures(await open(save(text))), name).toEqual(clean);
    });

    test("says so when it is cut off", async () => {
      const said = await open(readFileSync(path, "utf8").trimEnd().slice(0, -30)).then(
        ({ warnings }) => warnings.map(({ message }) => message).join(),
        (error) => (error instanceof InputError ? error.message : Promise.reject(error)),
      );
      expect(said).toContain("cut off");
    });
  });
});
