import { existsSync, type FSWatcher } from "node:fs";
import { basename, dirname } from "node:path";
import { watchFolder } from "../../io/watch-folder";

/** Says when something in a set of folders may have changed. It can miss a change, so poll as well. */
export class FolderHints {
  private readonly watchers = new Map<string, FSWatcher>();

  constructor(private readonly onHint: () => void) {}

  /** A folder that is missing is awaited from its nearest ancestor. Call again after a hint. */
  watchOnly(folders: string[]): void {
    const wanted = new Map(folders.map(nearestExisting).map((target) => [JSON.stringify(target), target]));
    for (const key of this.watchers.keys()) if (!wanted.has(key)) this.close(key);
    for (const [key, target] of wanted) if (!this.watchers.has(key)) this.open(key, target);
  }

  dispose(): void {
    this.watchOnly([]);
  }

  private open(key: string, { folder, awaited }: Target): void {
    try {
      const watcher = watchFolder(folder, (name) => {
        if (awaited === undefined || name === awaited) this.onHint();
      });
      this.watchers.set(
        key,
        watcher.on("error", () => this.close(key)),
      );
    } catch {
      // The folder is unreadable, or the system is out of watches. The poll covers both.
    }
  }

  private close(key: string): void {
    this.watchers.get(key)?.close();
    this.watchers.delete(key);
  }
}

interface Target {
  folder: string;
  /** The one name that matters in it. */
  awaited?: string;
}

function nearestExisting(folder: string): Target {
  let target: Target = { folder };
  while (!existsSync(target.folder) && dirname(target.folder) !== target.folder) {
    target = { folder: dirname(target.folder), awaited: basename(target.folder) };
  }
  return target;
}
