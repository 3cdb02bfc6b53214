// Padding between a document's items makes it long enough to be read in parts, and changes nothing else.
import { truncateSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { loadTranscript } from "../../src/reading/transcript";
import { corpusSeeds, span, SYNTHETIC } from "../fuzz/seeds";
import { open, scratchFolder, text } from "../support/transcripts";

vi.setConfig({ testTimeout: 60_000 });

const LISTS = ["entries", "spans", "messages"];

function padded(document) {
  const marked = JSON.stringify(
    document,
    (key, value) =>
      LISTS.includes(key) && Array.isArray(value) ? value.flatMap((item) => [item, "PAD"]) : value,
    1,
  ).split(/,\s*"PAD"/);
  return marked.join(" ".repeat((34 * 2 ** 20) / (marked.length - 1)));
}

const entry = (second, messages, input_tokens) => ({
  startedDateTime: `2026-01-01T00:00:0${second}Z`,
  request: { url: "http://localhost/v1/messages", postData: { text: JSON.stringify({ messages }) } },
  response: { content: { text: JSON.stringify({ content: [text("Sí")], usage: { input_tokens } }) } },
});
const [go, yes] = [
  { role: "user", content: "Go ] }" },
  { role: "assistant", content: "Sí" },
];
const ARCHIVE = {
  log: {
    pages: [{ id: "synthetic [ é" }],
    entries: [
      entry(2, [go, yes, go], 20),
      entry(1, [go], 10),
      { ...entry(3, [go], 5), response: { status: 500 } },
    ],
  },
};
const scope = (...spans) => ({ scope: { attributes: [] }, spans });
const DOCUMENTS = {
  "an archive that is out of order": ARCHIVE,
  "spans in several lists": {
    resourceSpans: [
      { scopeSpans: [scope(span("a")), scope()] },
      { scopeSpans: [scope(span("b"), span("c"))] },
    ],
  },
  "an exported session": SYNTHETIC.opencode[0],
  ...Object.fromEntries(
    Object.entries(corpusSeeds(Number(process.env.CORPUS_BYTES ?? 0)))
      .filter(([name, records]) => /^(har|otel|opencode)/.test(name) && records.length === 1)
      .map(([name, [document]]) => [name, document]),
  ),
};

test.for(Object.entries(DOCUMENTS))(
  "%s gives the same report and payloads in parts",
  async ([, document]) => {
    const read = async (content) => {
      const { threads, warnings, transcript, payload } = await open(content);
      const payloads = [];
      for (const { id, blocks } of transcript.threads)
        for (const block of blocks) payloads.push(await payload(id, block.id));
      const isInParts = transcript.threads[0].blocks.some(({ source }) => source.record.within);
      return { threads, payloads, messages: warnings.map(({ message }) => message), isInParts };
    };
    expect(await read(padded(document))).toEqual({
      ...(await read(JSON.stringify(document))),
      isInParts: true,
    });
  },
);

test("one that is cut off gives what it holds, with a warning", async () => {
  const content = padded(ARCHIVE);
  const { turns, warnings } = await open(content.slice(0, content.lastIndexOf("]")));
  expect(turns.map(({ total }) => total)).toEqual([10, 20]);
  expect(warnings).toMatchObject([{ message: expect.stringContaining("cut off") }]);
});

test("one past 1 GB is refused with the limit", async () => {
  const path = join(scratchFolder({ "run.har": padded(ARCHIVE) }), "run.har");
  truncateSync(path, 2 ** 30 + 1);
  await expect(loadTranscript(path)).rejects.toThrow("run.har is larger than the limit of 1 GB");
});
