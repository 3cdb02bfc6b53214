// What the commands that call Anthropic's API share.
import * as vscode from "vscode";
import { InputError } from "../../model/input-error";
import { withoutLinks } from "../plain-text";
import type { Job } from "../reading/api-jobs";
import type { RunReading } from "../reading/readings";
import type { TranscriptDocument } from "../transcript-document";
import { forgetKey } from "./api-key";

export const SEND = "Send";

export function configuredBaseUrl(): string {
  return vscode.workspace.getConfiguration("contextBudget").get("count.baseUrl", "");
}

/** Resolves to `SEND`, to one of the other choices, or to undefined for Cancel. */
export function askToSend(
  question: string,
  detail: string,
  ...others: string[]
): Thenable<string | undefined> {
  return vscode.window.showInformationMessage(
    question,
    { modal: true, detail: withoutLinks(detail) },
    ...others,
    SEND,
  );
}

/** Runs one job at a time for each chart, and ends it with the chart, whose reading may go on for the live view. */
export function oneAtATime(
  job: Job,
  refusal: string,
): (document: TranscriptDocument, work: () => Promise<void>) => Promise<void> {
  const busy = new Set<TranscriptDocument>();
  return async (document, work) => {
    if (busy.has(document)) throw new InputError(refusal);
    const { reading } = document;
    const closing = document.onDidChange((change) => change === "closed" && endJob(reading, job));
    busy.add(document);
    await work().finally(() => {
      closing.dispose();
      endJob(reading, job);
      busy.delete(document);
    });
  };
}

export function withProgress<T>(
  title: string,
  reading: RunReading,
  job: Job,
  work: () => Promise<T>,
): Thenable<T> {
  const location = vscode.ProgressLocation.Notification;
  return vscode.window.withProgress({ location, title, cancellable: true }, (progress, token) => {
    token.onCancellationRequested(() => endJob(reading, job));
    let shown = 0;
    const listening = reading.onJobProgress(({ job: reported, fraction }) => {
      if (reported !== job) return;
      progress.report({ increment: 100 * (fraction - shown) });
      shown = fraction;
    });
    return work().finally(() => void listening.dispose());
  });
}

function endJob(reading: RunReading, job: Job): void {
  void reading.ask((call) => call("endJob", job));
}

export function showApiFailure(
  message: string,
  { keyWasRefused }: { keyWasRefused: boolean },
  secrets: vscode.SecretStorage,
): void {
  void vscode.window
    .showErrorMessage(withoutLinks(message), ...(keyWasRefused ? ["Forget Key"] : []))
    .then((choice) => (choice ? forgetKey(secrets) : undefined));
}
