import { createWriteStream, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { loadTranscript, type LoadedTranscript } from "../reading/transcript";
import { InputError } from "../model/input-error";
import type { Thread, Transcript } from "../model/transcript";

const STANDARD_INPUT = "standard input";

/** Loads a file, or standard input for "-". */
export async function loadInput(file: string): Promise<LoadedTranscript> {
  if (file !== "-") return loadTranscript(file);
  if (process.stdin.isTTY) throw new InputError("Nothing is piped to standard input.");
  // Payloads are read again by position, so the stream has to become a file. The folder is private.
  const folder = mkdtempSync(join(tmpdir(), "context-budget-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  const copy = join(folder, STANDARD_INPUT);
  const exit = (): never => process.exit(130);
  process.once("SIGINT", exit).once("SIGTERM", exit);
  try {
    await pipeline(process.stdin, createWriteStream(copy));
    const loaded = await loadTranscript(copy);
    return { ...loaded, transcript: { ...loaded.transcript, files: ["-"] } };
  } catch (error) {
    throw error instanceof InputError ? new InputError(error.message.replace(copy, STANDARD_INPUT)) : error;
  } finally {
    process.off("SIGINT", exit);
  }
}

/** The main thread, unless another is named. */
export function threadNamed({ threads }: Transcript, id: string | undefined): Thread {
  const thread = threads.find((candidate) => id === undefined || candidate.id === id);
  if (thread) return thread;
  throw new InputError(
    `There is no thread ${id ?? ""}. The threads are: ${threads.map((other) => other.id).join(", ")}.`,
  );
}
