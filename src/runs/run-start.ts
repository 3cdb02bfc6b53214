// What the first bytes of a file say about the run in it.
import { open, type FileHandle } from "node:fs/promises";
import { getBOMEncoding, legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import { parse as parseLeniently } from "jsonc-parser";
import type { Format, RunFacts } from "../importers/format";
import { FORMATS } from "../importers/formats";
import { asObjects, type JsonObject } from "../importers/json";
import { MAX_RECORD_BYTES, RecordSplitter } from "../importers/record-splitter";
import { decompressGzip, isGzip } from "../io/gzip";
import { decompressZstd, isZstd, narrowWindow } from "../io/zstd";
import { previewOf } from "../model/piece";
import { UNKNOWN_AGENT } from "./run";
import type { Needs } from "./places/run-files";

export interface RunStart extends RunFacts {
  agent: string;
}

const CHUNK_BYTES = 64 * 1024;
/** Codex writes about 50 kB of instructions before the first prompt. */
const START_BYTES = 256 * 1024;
/** A document's title is mostly in its first few kB, and parsing a part of one is slow. */
const PEEK_BYTES = [2048, 16 * 1024];

/** Null if the file cannot be read, or does not begin like a run. */
export async function readRunStart(path: string, needs?: Needs): Promise<RunStart | null> {
  const reader = new StartReader(needs);
  try {
    const file = await open(path);
    await reader.read(textOf(file)).finally(() => file.close());
  } catch {
    // One file that is gone, locked or damaged must not cost the list its other runs.
  }
  return reader.start;
}

async function* textOf(file: FileHandle): AsyncGenerator<Uint8Array> {
  const readChunk = async (size = CHUNK_BYTES): Promise<Buffer> => {
    const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(size), 0, size, null);
    return buffer.subarray(0, bytesRead);
  };
  const first = await readChunk();
  async function* chunks(): AsyncGenerator<Uint8Array> {
    for (let chunk = first; chunk.length > 0; chunk = await readChunk()) yield chunk;
  }
  if (isZstd(first)) {
    narrowWindow(first, START_BYTES);
    yield* decompressZstd(chunks());
  } else if (isGzip(first)) yield* decompressGzip(chunks());
  else if (!getBOMEncoding(first)?.startsWith("utf-16")) yield* chunks();
  else yield Buffer.from(legacyHookDecode(Buffer.concat([first, await readChunk(2 * START_BYTES)])));
}

class StartReader {
  start: RunStart | null = null;
  private format: Format | undefined;
  private readonly facts: RunFacts = {};
  private records = 0;

  constructor(private readonly needs: Needs | undefined) {}

  async read(chunks: AsyncIterable<Uint8Array>): Promise<void> {
    const splitter = new RecordSplitter({ record: ({ value }) => this.see(value), problem: () => undefined });
    const seen: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of chunks) {
      if (size === 0 && this.needs === "title" && this.peek(chunk)) return;
      // Line by line, so that nothing after the title is parsed.
      for (let from = 0; from < chunk.length;) {
        const to = chunk.indexOf(0x0a, from + 1024) + 1 || chunk.length;
        splitter.write(chunk.subarray(from, to));
        if (this.isDone) return;
        from = to;
      }
      if (size < START_BYTES) seen.push(chunk);
      size += chunk.length;
      if (size >= (this.needs ? MAX_RECORD_BYTES : START_BYTES)) break;
    }
    // One long record, such as a saved request or a prompt with an image, is read as far as it goes.
    if (size >= START_BYTES && !this.start) {
      const text = Buffer.concat(seen).toString();
      const unfinished = this.records === 0 ? text : text.slice(text.lastIndexOf("\n") + 1);
      for (const record of recordsBegunIn(unfinished)) this.see(record);
    }
  }

  private get isDone(): boolean {
    return !!this.start?.title && (this.needs !== "title and folder" || this.start.cwd !== undefined);
  }

  /** Whether the beginning of the first record gives the title. */
  private peek(chunk: Uint8Array): boolean {
    return PEEK_BYTES.some((length) => {
      const glance = new StartReader("title");
      const text = new TextDecoder().decode(chunk.subarray(0, length));
      // A string that the cut runs through would give a clipped title, so it is left out.
      for (const record of recordsBegunIn(text.slice(0, text.lastIndexOf('",') + 1))) glance.see(record);
      if (glance.isDone && glance.format?.listing) this.start = glance.start;
      return this.isDone;
    });
  }

  private see(record: JsonObject): void {
    this.records++;
    if (this.isDone) return;
    this.format ??= FORMATS.find((format) => format.recognises(record));
    if (!this.format) return;
    const { listing } = this.format;
    if (listing) return this.note(listing.agent, listing.facts(record));

    const pieces = this.format.pieces(record);
    this.facts.title ??= pieces.find(({ kind }) => kind === "user")?.text;
    // Settings and data sets also have an `input` or `messages`. In a run, a model has answered.
    if (pieces.some(({ kind }) => kind === "assistant" || kind === "toolCalls"))
      this.note(UNKNOWN_AGENT, this.facts);
  }

  private note(agent: string, { title, cwd, id, parentId }: RunFacts): void {
    const start = (this.start ??= { agent, id, parentId });
    start.cwd ??= cwd;
    start.title ??= previewOf(title ?? "") || undefined;
  }
}

function recordsBegunIn(text: string): JsonObject[] {
  return asObjects([parseLeniently(text) as unknown].flat());
}
