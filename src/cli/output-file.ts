import { isTranscriptFile } from "../export/same-file";
import { holdsData, writableTarget, writeWhole, type WholeFile } from "../files/write-whole";
import { InputError } from "../model/input-error";
import type { Transcript } from "../model/transcript";

/**
 * Checks the file that a flag names, before any work is done or paid for, and gives the function that writes it.
 * `mayReplace` is asked only if there is something to lose.
 */
export async function claimOutput(
  path: string,
  transcript: Pick<Transcript, "files">,
  mayReplace: () => Promise<boolean>,
): Promise<(file: Omit<WholeFile, "path">) => void> {
  if (isTranscriptFile(path, transcript))
    throw new InputError(`${path} is the transcript. Not even --force will overwrite it.`);
  writableTarget(path);
  const refusal = new InputError(`${path} exists. Choose another name, or replace it with --force.`);
  const wasTaken = holdsData(path);
  if (wasTaken && !(await mayReplace())) throw refusal;
  return (file) =>
    writeWhole({ path, ...file }, () => {
      if (!wasTaken && holdsData(path)) throw refusal;
    });
}
