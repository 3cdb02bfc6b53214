// The chart and the comparison as self-contained pages.
import { createReadStream } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { text } from "node:stream/consumers";
import type { Budgets } from "../analysis/budgets";
import { holdsData, writeWhole } from "../files/write-whole";
import { InputError } from "../model/input-error";
import type { LoadedTranscript } from "../reading/transcript";
import { withUse } from "../reading/with-use";
import type { BothOrders } from "../view/compare-protocol";
import { runFiles } from "../view/compared-runs";
import { isStandalonePage, standaloneComparison, standalonePage, type Bundle } from "../view/standalone";

/** Enough for a page's head, up to the end of its title. */
const OPENING_BYTES = 4096;

export async function chartPage(
  loaded: LoadedTranscript,
  budgets: Budgets,
  includeText: boolean,
): Promise<string> {
  const transcript = await withUse(loaded);
  return standalonePage({
    data: {
      document: { name: basename(transcript.files[0] ?? ""), transcript },
      budgets,
      payloads: includeText ? await allPayloads(loaded) : null,
    },
    ...(await bundle("webview")),
  });
}

export async function comparisonPage(before: string, after: string, orders: BothOrders): Promise<string> {
  const files = runFiles(before, after);
  const names = { before: files.before.name, after: files.after.name };
  return standaloneComparison({ names, orders }, await bundle("compare"));
}

export async function holdsOurPage(path: string): Promise<boolean> {
  return isStandalonePage(await text(createReadStream(path, { end: OPENING_BYTES })).catch(() => ""));
}

/** Replaces nothing but an earlier page. */
export async function writePage(path: string, content: string): Promise<void> {
  const mayReplace = holdsData(path) && (await holdsOurPage(path));
  writeWhole({ path, content }, () => {
    if (!mayReplace && holdsData(path))
      throw new InputError(`${path} is not a page of Context Budget, so it was kept. Choose another name.`);
  });
}

async function bundle(name: string): Promise<Bundle> {
  const read = (extension: string): Promise<string> => readFile(join(__dirname, name + extension), "utf8");
  return { script: await read(".js"), style: await read(".css") };
}

async function allPayloads(loaded: LoadedTranscript): Promise<Record<string, string[]>> {
  const payloads: Record<string, string[]> = {};
  for (const thread of loaded.transcript.threads) {
    const texts: string[] = [];
    for (const block of thread.blocks) texts.push(await loaded.payload(thread.id, block.id));
    payloads[thread.id] = texts;
  }
  return payloads;
}
