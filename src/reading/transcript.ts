import { Reading, type LoadedTranscript } from "./reading";

export { looksLikeTranscript } from "./probe";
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
