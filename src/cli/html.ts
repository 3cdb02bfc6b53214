import { createReadStream } from "node:fs";
import { readFile } from "node:fs/promises";
import { basename, join } from "node:path";
import { text } from "node:stream/consumers";
import type { Budgets } from "../analysis/budgets";
import type { LoadedTranscript } from "../reading/transcript";
import type { Transcript } from "../model/transcript";
import { isStandalonePage, standalonePage } from "../view/standalone";
import { claimOutput } from "./output-file";

/** Enough for a page's head, up to the end of its title. */
const OPENING_BYTES = 4096;

/** Checks that the page may go to `out`, and gives the function that writes it. */
export async function claimHtml(
  out: string,
  transcript: Transcript,
  { force = false, includeText = false }: { force?: boolean; includeText?: boolean },
): Promise<(loaded: LoadedTranscript, budgets: Budgets) => Promise<void>> {
  const opening = (): Promise<string> => text(createReadStream(out, { end: OPENING_BYTES })).catch(() => "");
  const write = await claimOutput(out, transcript, async () => force || isStandalonePage(await opening()));
  return async (loaded, budgets) => write({ content: await pageOf(loaded, budgets, includeText) });
}

async function pageOf(loaded: LoadedTranscript, budgets: Budgets, includeText: boolean): Promise<string> {
  const { transcript } = loaded;
  return standalonePage({
    data: {
      document: { name: basename(transcript.files[0] ?? ""), transcript },
      budgets,
      payloads: includeText ? await allPayloads(loaded) : null,
    },
    script: await readFile(join(__dirname, "webview.js"), "utf8"),
    style: await readFile(join(__dirname, "webview.css"), "utf8"),
  });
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
