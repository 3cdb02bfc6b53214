import { statSync } from "node:fs";
import * as vscode from "vscode";
import type { ToolEvidence } from "../../analysis/evidence";
import { namesTool } from "../../analysis/tool-names";
import type { OpenTranscripts } from "../transcript-document";

interface Run {
  uri: vscode.Uri;
  name: string;
  /** When its file last changed. An old run may be opened after a new one. */
  written: number;
  tools: ToolEvidence[];
}

export interface Sighting {
  run: Run;
  evidence: ToolEvidence;
}

/** What the transcripts opened in this window said about their tools. Closing a chart does not lose it. */
export class RunHistory implements vscode.Disposable {
  /** The one opened last comes first. */
  private runs: Run[] = [];
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  private readonly subscription: vscode.Disposable;

  /** The bundled `example` says nothing about the user's tools, whatever their names. */
  constructor(transcripts: OpenTranscripts, example: vscode.Uri) {
    this.subscription = transcripts.onDidChange(({ document: { uri, name, evidence }, change }) => {
      if (change !== "evidence") return;
      if (uri.fsPath === example.fsPath && !vscode.workspace.getWorkspaceFolder(uri)) return;
      const others = this.runs.filter((run) => run.uri.fsPath !== uri.fsPath);
      const written = statSync(uri.fsPath, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
      this.runs = [{ uri, name, written, tools: evidence }, ...others];
      this.changed.fire();
    });
  }

  get isEmpty(): boolean {
    return this.runs.length === 0;
  }

  /** The latest run first. Two servers' tools of one name stay apart, since only one may be this handler. */
  sightingsOf(declared: string): Sighting[] {
    return this.sightings((tool) => namesTool(tool, declared));
  }

  sightings(isWanted: (tool: string) => boolean): Sighting[] {
    return this.runs.flatMap((run) =>
      run.tools.filter(({ tool }) => isWanted(tool)).map((evidence) => ({ run, evidence })),
    );
  }

  clear(): void {
    this.runs = [];
    this.changed.fire();
  }

  dispose(): void {
    this.subscription.dispose();
    this.changed.dispose();
  }
}
