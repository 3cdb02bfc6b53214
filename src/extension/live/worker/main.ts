// The worker thread that follows one run. The transcript stays here, and only its summary goes to the host.
import { DEFAULT_BUDGETS } from "../../../analysis/budgets";
import { LiveSummarizer } from "../../../analysis/live-summary";
import { followTranscript } from "../../../reading/follow";
import type { Transcript } from "../../../model/transcript";
import type { LiveReading } from "../../../view/live-protocol";
import { serve } from "../../worker/serve";
import type { LiveUpdate, LiveWorkerMethods } from "./protocol";

/** A file that is rewritten whole is unreadable for a moment, and the view must not blink. */
const GRACE_MS = 500;

const summarizer = new LiveSummarizer();
let budgets = DEFAULT_BUDGETS;
let transcript: Transcript | undefined;
let isFirstReading = true;
let grace: NodeJS.Timeout | undefined;
let news: LiveUpdate | undefined;
let wake: (() => void) | undefined;

function publish(reading: LiveReading, fileChanged: boolean): void {
  news = { reading, fileChanged: fileChanged || (news?.fileChanged ?? false) };
  isFirstReading = false;
  wake?.();
}

function publishSummary(fileChanged: boolean): void {
  if (transcript)
    publish({ status: "ready", summary: summarizer.summarize(transcript, budgets) }, fileChanged);
}

function publishWaiting(message: string): void {
  transcript = undefined;
  summarizer.startEmpty();
  publish({ status: "waiting", message }, false);
}

serve<LiveWorkerMethods>({
  follow(path, firstBudgets) {
    budgets = firstBudgets;
    followTranscript(path, {
      onUpdate(loaded) {
        clearTimeout(grace);
        transcript = loaded.transcript;
        publishSummary(!isFirstReading);
      },
      onError({ message }) {
        clearTimeout(grace);
        if (transcript) grace = setTimeout(() => publishWaiting(message), GRACE_MS);
        else publishWaiting(message);
      },
    });
    return Promise.resolve();
  },
  setBudgets(changed) {
    budgets = changed;
    publishSummary(false);
    return Promise.resolve();
  },
  async next() {
    while (!news) await new Promise<void>((resolve) => (wake = resolve));
    const update = news;
    news = undefined;
    return update;
  },
});
