import * as vscode from "vscode";
import { TranscriptDocument, type Services } from "./transcript-document";

/** The transcripts that are open. Whatever shows their results outside the chart listens here. */
export class OpenTranscripts implements vscode.Disposable {
  private readonly documents = new Set<TranscriptDocument>();
  private readonly changed = new vscode.EventEmitter<void>();
  /** A transcript was read or closed, or its budgets changed. */
  readonly onDidChange = this.changed.event;

  constructor(private readonly services: Services) {}

  get all(): TranscriptDocument[] {
    return [...this.documents];
  }

  /** Starts reading the file. It stays open until the document is disposed. */
  open(uri: vscode.Uri): TranscriptDocument {
    const document = new TranscriptDocument(uri, this.services);
    this.documents.add(document);
    let announced = document.transcript;
    document.onDidChange((change) => {
      if (change === "closed") this.documents.delete(document);
      if (announced ?? document.transcript) this.changed.fire();
      announced = document.transcript;
    });
    void document.load();
    return document;
  }

  dispose(): void {
    this.changed.dispose();
    for (const document of this.all) document.dispose();
  }
}
