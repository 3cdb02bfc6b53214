import { createHash } from "node:crypto";
import * as vscode from "vscode";
import { InputError } from "../model/input-error";
import type { BlockAddress } from "../view/protocol";
import type { TranscriptDocument } from "./transcript-document";

const SCHEME = "context-budget-payload";

/** Shows a block's whole text, unchanged, in a read-only editor. Nothing is written to disk. */
export class PayloadDocuments implements vscode.TextDocumentContentProvider {
  private readonly texts = new Map<string, string>();

  register(): vscode.Disposable {
    return vscode.Disposable.from(
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.texts.delete(uri.toString())),
    );
  }

  async show(document: TranscriptDocument, { threadId, blockId }: BlockAddress): Promise<void> {
    const { name, text } = await document.reading.call("payloadFile", threadId, blockId);
    // The editor caches by URI, so different texts under one title need different URIs.
    const query = createHash("sha256").update(text).digest("hex");
    const uri = vscode.Uri.from({ scheme: SCHEME, path: name, query });
    this.texts.set(uri.toString(), text);
    await vscode.commands.executeCommand("vscode.open", uri, { viewColumn: vscode.ViewColumn.Beside });
  }

  provideTextDocumentContent(uri: vscode.Uri): string {
    const text = this.texts.get(uri.toString());
    if (text === undefined) throw new InputError("Open this payload again from its transcript's chart.");
    return text;
  }
}
