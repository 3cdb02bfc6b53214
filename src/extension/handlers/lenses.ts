import * as vscode from "vscode";
import { evidenceSummary } from "../../analysis/evidence";
import { plainLabel } from "../plain-text";
import type { HandlerInspector } from "./inspector";
import { rangeOf } from "./ranges";
import type { RunHistory, Sighting } from "./run-history";

export const SHOW_TOOL_COMMAND = "contextBudget.showTool";

/** More do not fit on a line. */
const MAX_LENSES = 2;

/** Puts what a tool cost in the latest runs above its handler. */
export class HandlerLenses implements vscode.CodeLensProvider {
  readonly onDidChangeCodeLenses: vscode.Event<void>;

  constructor(
    private readonly inspector: HandlerInspector,
    private readonly runs: RunHistory,
  ) {
    this.onDidChangeCodeLenses = runs.onDidChange;
  }

  async provideCodeLenses(document: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    if (this.runs.isEmpty) return [];
    return (await this.inspector.handlersIn(document)).flatMap(({ tool, anchor }) => {
      const sightings = this.runs.sightingsOf(tool);
      return sightings
        .slice(0, MAX_LENSES)
        .map((sighting) => new vscode.CodeLens(rangeOf(document, anchor), command(sighting, sightings)));
    });
  }
}

function command({ run, evidence }: Sighting, all: Sighting[]): vscode.Command {
  const qualifiers = [
    ...(all.some((other) => other.run !== run) ? [run.name] : []),
    ...(all.some((other) => other.evidence.tool !== evidence.tool) ? [evidence.tool] : []),
  ];
  const origin = qualifiers.length > 0 ? ` (${qualifiers.map(plainLabel).join(", ")})` : "";
  return {
    command: SHOW_TOOL_COMMAND,
    title: evidenceSummary(evidence) + origin,
    tooltip: `Show ${plainLabel(evidence.tool)} in the chart of ${plainLabel(run.name)}`,
    arguments: [run.uri, evidence.threadId, evidence.tool],
  };
}
