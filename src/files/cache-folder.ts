import { homedir } from "node:os";
import { join } from "node:path";

/** Where we keep what can be worked out again. It may not exist yet. */
export function cacheFolder(): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "context-budget");
}
