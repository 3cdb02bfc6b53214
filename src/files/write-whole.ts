// The one way to write a file: whole or not at all, keeping its mode, its links and, where allowed, its owner.
import {
  accessSync,
  constants,
  readFileSync,
  readlinkSync,
  realpathSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import writeFileAtomic from "write-file-atomic";
import { InputError } from "../model/input-error";

export interface WholeFile {
  path: string;
  content: string | Uint8Array;
  /** Only for a file that does not exist yet. */
  mode?: number;
  /** False spares the wait for the disk, for a file whose reader can tell what a power cut left of it. */
  flush?: boolean;
}

/**
 * Drafts the file beside its place, calls `whenDrafted`, and then moves it there. If that call throws, the file
 * stays as it was. It is synchronous, so that Ctrl+C cannot fall between two files.
 */
export function writeWhole({ path, content, mode, flush = true }: WholeFile, whenDrafted?: () => void): void {
  try {
    const target = writableTarget(path);
    const old = statSync(target, { throwIfNoEntry: false });
    if (old && !old.isFile()) {
      // A pipe or a device, such as /dev/stdout, has nothing to lose and must not be replaced.
      whenDrafted?.();
      writeFileSync(target, content);
      return;
    }
    writeFileAtomic.sync(target, "", {
      mode: old?.mode ?? mode,
      fsync: false,
      tmpfileCreated(draft) {
        // The library takes a short write, as on a full disk, for a whole one.
        writeFileSync(draft, content, { flush });
        whenDrafted?.();
        if (old && old.nlink > 1) throw new HardLinked();
      },
    });
  } catch (error) {
    if (error instanceof HardLinked) overwrite(path, content);
    else throw writeFailure(path, error);
  }
}

/** Discards the draft, which has shown that the content fits: a rename would part the file from its other names. */
class HardLinked extends Error {}

function overwrite(path: string, content: string | Uint8Array): void {
  const put = (data: string | Uint8Array): void => {
    writeFileSync(path, data, { flag: "r+", flush: true });
    truncateSync(path, Buffer.byteLength(data));
  };
  const old = readFileSync(path);
  try {
    put(content);
  } catch (error) {
    put(old);
    throw writeFailure(path, error);
  }
}

/** Where a write to `path` lands, past any symbolic link. Throws if it could not be written. */
export function writableTarget(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (stats?.isDirectory() ?? (path === "" || path.endsWith("/") || path.endsWith(sep)))
      throw new InputError(`${path || "."} is a folder.`);
    // A rename would replace a read-only file without complaint.
    if (stats) accessSync(path, constants.W_OK);
    if (stats && !stats.isFile()) return path;
    const target = stats ? realpathSync.native(path) : missingTarget(path);
    accessSync(dirname(target), constants.W_OK);
    return target;
  } catch (error) {
    throw writeFailure(path, error);
  }
}

/** A link may lead to a file that is not there yet. */
function missingTarget(path: string): string {
  const folder = realpathSync.native(dirname(path));
  let link: string;
  try {
    link = readlinkSync(path);
  } catch {
    return join(folder, basename(path));
  }
  return missingTarget(resolve(folder, link));
}

export function writeFailure(path: string, error: unknown): InputError {
  if (error instanceof InputError) return error;
  const { code, message } = error as NodeJS.ErrnoException;
  return new InputError(
    `Cannot write ${path}: ${code === "ENOENT" ? "its folder does not exist." : message}`,
  );
}

/** An empty file, such as `mktemp` makes, holds none. Nor does a pipe or a device. */
export function holdsData(path: string): boolean {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats !== undefined && stats.isFile() && stats.size > 0;
}
