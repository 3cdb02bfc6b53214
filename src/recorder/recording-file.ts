import {
  closeSync,
  fstatSync,
  ftruncateSync,
  lstatSync,
  mkdirSync,
  openSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { InputError } from "../model/input-error";
import { RUNS_FOLDER } from "../runs/run";

const SCRIPT = /^[\w.-]+\.([cm]?[jt]sx?|py|rb|sh|ps1|go|php|jar)$/i;

/** The program and its script, also within a shell's line. Other arguments may hold keys. */
export function commandName([program = "", ...rest]: string[]): string {
  const words = rest[0] === "-c" ? rest.flatMap((line) => line.split(/[\s;&|]+/)) : rest;
  const script = words
    .filter((argument) => !/^-|[=\s]|:\/\//.test(argument))
    .map((argument) => basename(argument))
    .find((name) => SCRIPT.test(name));
  const name = /^[\w.+-]*/.exec(basename(program.replace(/=.*/s, "")))?.[0] ?? "";
  return script ? `${name} ${script}` : name;
}

/** A new file that only its owner can read. */
export class RecordingFile {
  private size = 0;

  private constructor(
    readonly path: string,
    private readonly descriptor: number,
  ) {}

  /** At `out`, else under a free name in the folder's runs. */
  static create(folder: string, command: string, out?: string): RecordingFile {
    const time = new Date().toISOString().slice(0, 19).replaceAll(":", "-");
    const stem = join(RUNS_FOLDER, `${time}-${command.replace(/[^\w-]+/g, "-").slice(0, 60)}`);
    for (let attempt = 1; ; attempt++) {
      const path = resolve(folder, out ?? `${stem}${attempt > 1 ? `-${attempt}` : ""}.jsonl`);
      try {
        prepareFolder(dirname(path));
        return new RecordingFile(path, openSync(path, "ax", 0o600));
      } catch (error) {
        const { code, syscall, message } = error as NodeJS.ErrnoException;
        if (code !== "EEXIST" || syscall !== "open")
          throw new InputError(`Cannot create the recording: ${message}`);
        if (out !== undefined) throw new InputError(`${out} already exists. Give --out a new name.`);
      }
    }
  }

  /** Unbuffered, so that a kill costs at most the line being written. Nothing may follow a line that failed. */
  append(line: string): void {
    const bytes = Buffer.from(`${line}\n`);
    try {
      writeFileSync(this.descriptor, bytes);
    } catch (error) {
      // Windows cannot shorten a file that is open for appending. Readers skip the half line.
      if (process.platform !== "win32") ftruncateSync(this.descriptor, this.size);
      throw error;
    }
    this.size += bytes.length;
  }

  /** A file that not even the header reached is removed too. */
  close({ remove }: { remove: boolean }): void {
    const own = fstatSync(this.descriptor);
    // The command may have put a file of its own at this path, or written into ours.
    const isOurs = lstatSync(this.path, { throwIfNoEntry: false })?.ino === own.ino && own.size === this.size;
    closeSync(this.descriptor);
    if (isOurs && (remove || this.size === 0)) rmSync(this.path);
  }
}

function prepareFolder(folder: string): void {
  mkdirSync(folder, { recursive: true });
  const ignoreFile = join(folder, ".gitignore");
  const isEmpty = (): boolean => !lstatSync(ignoreFile, { throwIfNoEntry: false })?.size;
  // An empty one, which a kill may leave, would let recordings be committed. Appending replaces nothing.
  if (!folder.endsWith(sep + RUNS_FOLDER) || !isEmpty()) return;
  try {
    writeFileSync(ignoreFile, "*\n", { flag: "a" });
  } finally {
    if (isEmpty()) rmSync(ignoreFile, { force: true });
  }
}
