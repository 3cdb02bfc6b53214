import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { prepareCount } from "../../src/count/count-turn";
import { loadTranscript } from "../../src/reading/transcript";
import { InputError } from "../../src/model/input-error";
import { anthropicRequest } from "../../src/requests/anthropic";
import { turnEntries } from "../../src/requests/entries";
import { KEY, startCounter } from "../support/count-server";
import { checkRequest } from "../support/request-rules";
import { scratchFolder } from "../support/transcripts";

const CORPUS = join(import.meta.dirname, "../../../shared/corpus");
const MODEL = "claude-sonnet-4-5";
const SAMPLED_TURNS = 5;

test.runIf(existsSync(CORPUS))(
  "real transcripts give requests that the counter accepts",
  { timeout: 300_000 },
  async () => {
    vi.stubEnv("ANTHROPIC_CUSTOM_HEADERS", undefined);
    const counter = await startCounter();
    onTestFinished(counter.stop);
    const settings = { baseUrl: counter.url, cacheFolder: scratchFolder() };
    let threads = 0;
    for (const file of readdirSync(CORPUS, { recursive: true })) {
      const loaded = await loadTranscript(join(CORPUS, file)).catch((error) => {
        if (!(error instanceof InputError)) throw error;
      });
      for (const thread of loaded?.transcript.threads ?? []) {
        const { turns } = thread;
        const turn = turns.findLast(({ model }) => !model || model.includes("claude"));
        if (!turn || turns.some(({ model }) => !turn.model && model)) continue;
        for (let index = turns.length; index > 0; index -= Math.ceil(turns.length / SAMPLED_TURNS)) {
          const { request } = anthropicRequest(await turnEntries(loaded, thread, index), {
            selfContained: true,
          });
          expect(() => checkRequest({ model: MODEL, ...request }), `${file}, turn ${index}`).not.toThrow();
        }
        if (
          !thread.blocks.some(({ firstTurn, lastTurn }) => firstTurn <= turn.index && turn.index <= lastTurn)
        )
          continue;
        const target = { threadId: thread.id, turn: turn.index, model: turn.model ?? MODEL };
        const job = await prepareCount(loaded, target, settings);
        const { outcome } = await job.run(KEY, { signal: new AbortController().signal });
        expect(outcome, file).toEqual({
          status: "counted",
          count: expect.objectContaining({ turn: turn.index }),
        });
        threads++;
      }
    }
    expect(threads).toBeGreaterThan(20);
  },
);
