import { realpathSync, watch, type FSWatcher } from "node:fs";

/** Throws if the folder is missing. A watcher does not keep the process alive. */
export function watchFolder(folder: string, onEvent: (name: string | null) => void): FSWatcher {
  // On Windows, an event under a short name such as RUNNER~1 aborts the process (libuv/libuv#5010).
  return watch(realpathSync.native(folder), { persistent: false }, (_event, name) => onEvent(name));
}
