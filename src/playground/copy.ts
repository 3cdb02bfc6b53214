// Copies the example agent, as the build packed it, to where the user can run and change it.
import { cp, mkdir, mkdtemp, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import * as z from "zod";
import { writeFailure } from "../files/write-whole";
import { InputError } from "../model/input-error";

export const PLAYGROUND_FILE = "playground.json";
/** Costs nothing even when the environment holds a key. */
export const PLAYGROUND_COMMAND = "node main.mjs --stand-in";

const byPath = z.record(z.string(), z.string());
/** By path in the copy: its text, or the file of dist/ that has it. */
const packedSchema = z.object({ version: z.literal(1), texts: byPath, borrowed: byPath });
export type PackedPlayground = z.infer<typeof packedSchema>;

/** What a system leaves in a folder that was only looked at. */
const LITTER = [".DS_Store", "Thumbs.db", "desktop.ini"];

/** Whether the folder is empty or not there yet. */
export async function isVacant(folder: string, ...ours: string[]): Promise<boolean> {
  try {
    return (await readdir(folder)).every((name) => [...LITTER, ...ours].includes(name));
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "ENOENT";
  }
}

/** The copy has a manifest and packages, which would change a project even where they replaced nothing. */
export async function copyPlayground(folder: string): Promise<void> {
  const refusal = new InputError(`${folder} is taken, so nothing was written. Name a new or empty folder.`);
  if (!(await isVacant(folder))) throw refusal;
  const packed = packedSchema.parse(JSON.parse(await readFile(join(__dirname, PLAYGROUND_FILE), "utf8")));
  const made: string[] = [];
  try {
    await mkdir(folder, { recursive: true });
    // Inside, since the folder may be the working directory, or the only one that can be written.
    const draft = await mkdtemp(join(folder, ".draft-"));
    made.push(draft);
    await unpack(packed, draft);
    if (!(await isVacant(folder, basename(draft)))) throw refusal;
    for (const name of await readdir(draft)) {
      await rename(join(draft, name), join(folder, name));
      made.push(join(folder, name));
    }
    await rm(draft, { recursive: true });
  } catch (error) {
    for (const path of made) await rm(path, { recursive: true, force: true });
    throw writeFailure(folder, error);
  }
}

async function unpack({ texts, borrowed }: PackedPlayground, folder: string): Promise<void> {
  for (const [path, text] of Object.entries(texts)) {
    await mkdir(dirname(join(folder, path)), { recursive: true });
    await writeFile(join(folder, path), text);
  }
  for (const [path, source] of Object.entries(borrowed))
    await cp(join(__dirname, source), join(folder, path));
}
