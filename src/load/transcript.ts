import { TranscriptReader } from "../importers/transcript-reader";
import { InputError } from "../model/input-error";
import type { Thread, Transcript, Warning } from "../model/transcript";
import { sizeThread } from "../tokens/size-thread";
import { openBytes, type Bytes } from "./bytes";
import { Payloads } from "./payloads";

export interface LoadedTranscript {
  transcript: Transcript;
  /** A block's whole text. */
  payload(threadId: string, blockId: number): Promise<string>;
  /** The ids of the result blocks whose tool name, arguments or payload hold the query. */
  search(threadId: string, query: string): Promise<number[]>;
}

export interface LoadOptions {
  onProgress?: (fraction: number) => void;
}

/** Throws an InputError if the file cannot be read or is no transcript. */
export async function loadTranscript(
  path: string,
  { onProgress }: LoadOptions = {},
): Promise<LoadedTranscript> {
  const reader = new TranscriptReader(path);
  const own = await openBytes(path);
  let done = 0;
  for await (const chunk of own.read()) {
    reader.write(chunk);
    done += chunk.length;
    onProgress?.(Math.min(1, done / own.size));
  }
  reader.end();
  const sides = await readSideFiles(reader);

  const { format, files, threads: drafts, warnings } = reader.draft();
  if (drafts.length === 0) throw new InputError(`${path} holds no model call.`);
  const threads = drafts.map(sizeThread);
  const payloads = new Payloads(format, [own, ...sides]);
  const threadOf = (threadId: string): Thread =>
    threads.find(({ id }) => id === threadId) ?? missing(`thread ${threadId}`);
  return {
    transcript: {
      format: format.id,
      files,
      threads,
      warnings: [...warnings, ...threads.flatMap(inferenceWarning)],
    },
    payload: async (threadId, blockId) =>
      payloads.read(threadOf(threadId).blocks[blockId] ?? missing(`block ${blockId}`)),
    search: async (threadId, query) => payloads.search(threadOf(threadId), query),
  };
}

/** Reads only until a format recognises a record. */
export async function looksLikeTranscript(path: string): Promise<boolean> {
  const reader = new TranscriptReader(path);
  try {
    for await (const chunk of (await openBytes(path)).read()) {
      reader.write(chunk);
      if (reader.isRecognised) return true;
    }
    reader.end();
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
  }
  return reader.isRecognised;
}

async function readSideFiles(reader: TranscriptReader): Promise<Bytes[]> {
  const opened: Bytes[] = [];
  for (const sideFile of await reader.findSideFiles()) {
    const bytes = await openBytes(sideFile.path).catch((error: unknown) =>
      reader.warn((error as Error).message),
    );
    if (!bytes) continue;
    opened.push(bytes);
    const splitter = reader.openSideFile(sideFile);
    for await (const chunk of bytes.read()) splitter.write(chunk);
    splitter.end();
  }
  return opened;
}

function inferenceWarning({ id, turns }: Thread): Warning[] {
  const [first, ...later] = turns.filter(({ events }) => events.includes("inferredDrop"));
  if (!first) return [];
  const where = `turn ${first.index}${later.length > 0 ? ` and ${later.length} more` : ""} of thread ${id}`;
  return [
    {
      message: `At ${where} the prompt is smaller than what the file shows. Which old blocks left is inferred.`,
    },
  ];
}

function missing(what: string): never {
  throw new InputError(`The transcript has no ${what}.`);
}
