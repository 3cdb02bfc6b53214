import { setImmediate } from "node:timers/promises";
import * as vscode from "vscode";
import { diagnosticFor } from "./diagnostic";
import { resultLink } from "./result-links";
import { type OpenTranscripts, type TranscriptDocument } from "./transcript-document";
import type { Problem } from "./reading/problem-rows";

/** The editor encodes each row's URI several times, so a thousand at once would hold up the host. */
const ROWS_AT_ONCE = 50;

type Row = [vscode.Uri, vscode.Diagnostic[]];

/** Keeps the warnings and errors of the open transcripts in the Problems panel. */
export function reportProblems(transcripts: OpenTranscripts): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection("contextBudget.transcripts");
  const shownLinks = new WeakMap<TranscriptDocument, vscode.Uri[]>();
  let updated = Promise.resolve();

  /** Old rows go last, so that the list of a growing file does not blink. */
  async function update(document: TranscriptDocument): Promise<void> {
    const links: vscode.Uri[] = [];
    await inBatches(document.problems, (batch) => {
      const rows = batch.map((problem, at) => problemRow(document.uri, problem, links.length + at));
      collection.set(rows);
      links.push(...rows.map(([link]) => link));
    });
    const kept = new Set(links.map(String));
    const stale = (shownLinks.get(document) ?? []).filter((link) => !kept.has(link.toString()));
    shownLinks.set(document, links);
    await inBatches(stale, (batch) => batch.forEach((link) => collection.delete(link)));
  }

  return vscode.Disposable.from(
    collection,
    transcripts.onDidChange(({ document, change }) => {
      // An update fails only once the collection is disposed.
      if (change === "problems") updated = updated.then(() => update(document)).catch(() => undefined);
    }),
  );
}

async function inBatches<Item>(items: Item[], take: (batch: Item[]) => void): Promise<void> {
  for (let start = 0; start < items.length; start += ROWS_AT_ONCE) {
    take(items.slice(start, start + ROWS_AT_ONCE));
    await setImmediate();
  }
}

function problemRow(uri: vscode.Uri, { rule, severity, message, place, reveal }: Problem, rank: number): Row {
  const start = new vscode.Position((place.line ?? 1) - 1, 0);
  const text = place.turn ? `Turn ${place.turn}: ${message}` : message;
  return [
    resultLink(uri, { file: place.file ?? uri.fsPath, rank, reveal }),
    [diagnosticFor(new vscode.Range(start, start), { rule, severity, message: text })],
  ];
}
