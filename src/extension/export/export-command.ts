import * as vscode from "vscode";
import { isTranscriptFile } from "../../export/same-file";
import type { ExportOutcome, ExportTarget } from "../../export/types";
import { summaryPreviewText } from "../../export/wording";
import { writeWhole } from "../../files/write-whole";
import { askToSend, configuredBaseUrl, SEND, showApiFailure, withProgress } from "../count/api-call";
import { requireKey } from "../count/api-key";
import { withoutLinks } from "../plain-text";
import type { TranscriptDocument } from "../transcript-document";

/** An unsaved document is copied between the editor's processes, and backed up as it stands. */
const MAX_UNSAVED_CHARACTERS = 5_000_000;

export async function exportRequest(
  document: TranscriptDocument,
  target: ExportTarget,
  secrets: vscode.SecretStorage,
): Promise<void> {
  const preview = await document.reading.call("planExport", target, configuredBaseUrl());
  let apiKey: string | undefined;
  if (preview) {
    const question = `Send the history to ${new URL(preview.origin).host} for a real summary?`;
    const choice = await askToSend(question, summaryPreviewText(preview), "Use a Placeholder");
    if (!choice) return;
    if (choice === SEND) {
      apiKey = await requireKey(secrets, preview.origin);
      if (!apiKey) return;
    }
  }

  const { reading } = document;
  const write = (): Promise<ExportOutcome> => reading.call("export", apiKey);
  const outcome = await (apiKey ? withProgress("Writing the summary", reading, "export", write) : write());
  if (outcome.status === "failed")
    showApiFailure(`The summary failed: ${outcome.message} Nothing was exported.`, outcome, secrets);
  if (outcome.status !== "exported") return;

  const { json, facts, notes } = outcome;
  if (json.length <= MAX_UNSAVED_CHARACTERS) {
    const unsaved = await vscode.workspace.openTextDocument({ language: "json", content: json });
    await vscode.window.showTextDocument(unsaved, { preview: false });
  } else if (!(await save(document, json, facts.turn)) && !apiKey) return;
  void showNotes(notes.map(withoutLinks));
}

/** The dialog itself asks before it replaces a file. */
async function save(document: TranscriptDocument, json: string, turn: number): Promise<boolean> {
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri;
  for (;;) {
    const uri = await vscode.window.showSaveDialog({
      title: "Save the trimmed request",
      defaultUri: folder && vscode.Uri.joinPath(folder, `request-turn-${turn}.json`),
      filters: { JSON: ["json"] },
    });
    const { state } = document;
    if (!uri || state.status !== "loaded") return false;
    if (!isTranscriptFile(uri.fsPath, state.outline)) {
      // Only the editor can reach another file system, such as the local disk of a remote window.
      if (uri.scheme === "file") writeWhole({ path: uri.fsPath, content: json, mode: 0o600 });
      else await vscode.workspace.fs.writeFile(uri, Buffer.from(json));
      return true;
    }
    await vscode.window.showWarningMessage("That file is the transcript. Choose another name.", {
      modal: true,
    });
  }
}

/** A notification cuts a long text short. */
async function showNotes([title = "", ...notes]: string[]): Promise<void> {
  if (await vscode.window.showInformationMessage([title, ...notes].join(" "), "Show as List"))
    await vscode.window.showInformationMessage(title, { modal: true, detail: notes.join("\n\n") });
}
