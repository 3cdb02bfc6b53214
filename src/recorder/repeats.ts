import { hash } from "node:crypto";
import type { Item, Repeat, RequestLine } from "../importers/recording/lines";

interface SentList {
  call: number;
  digests: string[];
  /** For how many items this is the latest call to have sent them. */
  latestFor: number;
}

/** Replaces what earlier calls sent with references to them, so that a line holds only what is new. */
export class Repeats {
  private readonly latest = new Map<string, { list: SentList; position: number }>();

  shorten(call: number, sent: Item[]): Pick<RequestLine, "items" | "forget"> {
    const list: SentList = { call, digests: [], latestFor: 0 };
    const items: Array<Item | Repeat> = [];
    let run: { list: SentList; repeat: Repeat } | undefined;
    for (const item of sent) {
      const digest = hash("sha1", JSON.stringify(item), "base64");
      list.digests.push(digest);
      if (run && run.list.digests[run.repeat[1] + run.repeat[2]] === digest) {
        run.repeat[2]++;
        continue;
      }
      const earlier = this.latest.get(digest);
      run = earlier && { list: earlier.list, repeat: [earlier.list.call, earlier.position, 1] };
      items.push(run?.repeat ?? item);
    }
    return { items, forget: this.remember(list) };
  }

  /** Returns the calls that nothing points to any longer. */
  private remember(list: SentList): number[] {
    const unused: number[] = [];
    list.digests.forEach((digest, position) => {
      const earlier = this.latest.get(digest)?.list;
      if (earlier === list) return;
      if (earlier && --earlier.latestFor === 0) unused.push(earlier.call);
      this.latest.set(digest, { list, position });
      list.latestFor++;
    });
    return unused;
  }
}
