import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

export const SERVER = join(import.meta.dirname, "fixtures/server.mjs");

/** The lines that the scripted server received, and the ids of its processes. */
export function notesIn(folder) {
  const path = join(folder, "notes");
  const lines = existsSync(path) ? readFileSync(path, "utf8").split("\n").slice(0, -1) : [];
  const isPid = (line) => line.startsWith("pid ");
  return {
    received: lines.filter((line) => !isPid(line)),
    pids: lines.filter(isPid).map((line) => +line.slice(4)),
  };
}

/** A process that has ended stays a zombie where nothing adopts orphans. */
export function isRunning(pid) {
  try {
    process.kill(pid, 0);
    return process.platform !== "linux" || !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}
