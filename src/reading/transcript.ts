import { TranscriptReader } from "../importers/transcript-reader";
import { InputError } from "../model/input-error";
import { openBytes } from "../io/bytes";
import { Reading, type LoadedTranscript } from "./reading";

export type { LoadedTranscript };

export interface LoadOptions {
  onProgress?: (fraction: number) => void;
}

/** Throws an InputError if the file cannot be read or is no transcript. */
export async function loadTranscript(
  path: string,
  { onProgress }: LoadOptions = {},
): Promise<LoadedTranscript> {
  const reading = new Reading(path);
  await reading.catchUp({ findSideFiles: true, onProgress });
  reading.end();
  return reading.snapshot();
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
