import type { RunList as RunListing } from "../../runs/list";
import type { EditorStorage } from "../../runs/places/editor-folders";
import { WorkerClient } from "../worker/client";
import type { RunScope } from "./scopes";
import type { RunMethods } from "./worker";

/** Lists runs in worker threads: one for each scope, because a thread remembers only its last listing. */
export class RunLister {
  private readonly clients = new Map<number, WorkerClient<RunMethods>>();

  constructor(
    private readonly script: string,
    private readonly editor?: EditorStorage,
  ) {}

  async list(scopes: RunScope[]): Promise<RunListing> {
    this.keepOnly(scopes.length);
    const listings = await Promise.all(
      scopes.map((scope, index) => this.client(index).call("list", { ...scope, editor: this.editor })),
    );
    // By path, because one workspace folder may hold another.
    const runs = new Map(listings.flatMap(({ runs }) => runs.map((run) => [run.path, run] as const)));
    return {
      runs: [...runs.values()].sort((a, b) => b.modified - a.modified),
      places: [...new Set(listings.flatMap(({ places }) => places))],
    };
  }

  dispose(): void {
    this.keepOnly(0);
  }

  private client(index: number): WorkerClient<RunMethods> {
    const client =
      this.clients.get(index) ??
      new WorkerClient<RunMethods>(this.script, { onCrash: () => this.clients.delete(index) });
    this.clients.set(index, client);
    return client;
  }

  private keepOnly(count: number): void {
    for (const [index, client] of this.clients) {
      if (index < count) continue;
      client.stop("The folder is no longer open.");
      this.clients.delete(index);
    }
  }
}
