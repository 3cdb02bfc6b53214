// What shows on a server in its configuration file: lenses, a warning from runs, and the light bulb.
import * as vscode from "vscode";
import { mergeBudgets } from "../../analysis/budgets";
import { evidenceSummary, overBudgetFinding } from "../../analysis/evidence";
import { actionCommand } from "../action-commands";
import type { BudgetSource } from "../budget-source";
import { DIAGNOSTIC_SOURCE, diagnosticFor } from "../diagnostic";
import { SHOW_TOOL_COMMAND } from "../handlers/lenses";
import { rangeOf } from "../handlers/ranges";
import type { RunHistory, Sighting } from "../handlers/run-history";
import { plainLabel } from "../plain-text";
import { serversOfTool, type McpConfigs } from "./configs";
import { sizesSummary, type Measurements } from "./measurements";
import type { ListedServer } from "./worker";

export const MEASURE_COMMAND = "contextBudget.measureServer";
export const SHOW_TOOLS_COMMAND = "contextBudget.showServerTools";

export class ServerMarks implements vscode.CodeLensProvider, vscode.CodeActionProvider {
  constructor(
    private readonly configs: McpConfigs,
    private readonly measurements: Measurements,
    private readonly runs: RunHistory,
    private readonly budgetSource: BudgetSource,
    private readonly finishPaging: (uri: vscode.Uri) => Promise<void>,
    readonly onDidChangeCodeLenses: vscode.Event<void>,
  ) {}

  async provideCodeLenses(document: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    const servers = await this.configs.serversIn(document);
    return servers.flatMap((server) =>
      [this.measureCommand(document, server), ...runCommands(this.sightingsOf(server, servers))].map(
        (command) => new vscode.CodeLens(rangeOf(document, server.anchor), command),
      ),
    );
  }

  async diagnose(document: vscode.TextDocument): Promise<vscode.Diagnostic[]> {
    if (this.runs.isEmpty) return [];
    const servers = await this.configs.serversIn(document);
    const budgets = mergeBudgets(...(await this.budgetSource.layersFor(document.uri)));
    const exceptions = await this.budgetSource.exceptionsFor(document.uri);
    return servers.flatMap((server) =>
      (server.isPaged ? [] : this.sightingsOf(server, servers)).flatMap(({ run, evidence }) => {
        const finding = overBudgetFinding(evidence, budgets, plainLabel(run.name));
        if (!finding || exceptions.ignores(finding.rule, evidence.tool, document.uri.fsPath)) return [];
        const message = `${plainLabel(evidence.tool)}: ${finding.message}`;
        return diagnosticFor(rangeOf(document, server.anchor), { ...finding, message });
      }),
    );
  }

  async provideCodeActions(
    document: vscode.TextDocument,
    range: vscode.Range,
    { diagnostics }: vscode.CodeActionContext,
  ): Promise<vscode.CodeAction[]> {
    const servers = await this.configs.serversIn(document);
    const server = servers.find(({ span }) => rangeOf(document, span).intersection(range));
    if (!server) return [];
    const { isPaged, change } = server;
    const title = isPaged ? "Stop paging this server's results" : "Page this server's results";
    const action = new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix);
    action.diagnostics = diagnostics.filter(({ source }) => source === DIAGNOSTIC_SOURCE);
    if ("reason" in change) {
      action.disabled = change;
      return [action];
    }
    action.edit = new vscode.WorkspaceEdit();
    for (const edit of change.edits) action.edit.replace(document.uri, rangeOf(document, edit), edit.text);
    if (!isPaged) action.command = actionCommand(title, () => this.finishPaging(document.uri));
    return [action];
  }

  private measureCommand(document: vscode.TextDocument, server: ListedServer): vscode.Command {
    const sizes = this.measurements.of(document, server);
    const at = { arguments: [document.uri, server.id] };
    if (sizes === "measuring") return { title: "Measuring…", command: "" };
    return sizes
      ? { title: sizesSummary(sizes), tooltip: "List its tools", command: SHOW_TOOLS_COMMAND, ...at }
      : {
          title: "Measure",
          tooltip: "Start this server, and size its tool definitions",
          command: MEASURE_COMMAND,
          ...at,
        };
  }

  /** Its tools in the newest run that called any, the heaviest first. */
  private sightingsOf(server: ListedServer, all: ListedServer[]): Sighting[] {
    const isOwn = (tool: string): boolean => serversOfTool(tool, all, ({ name }) => name).includes(server);
    const sightings = (server.isInScope ? this.runs.sightings(isOwn) : []).toSorted(
      (a, b) => b.run.written - a.run.written || b.evidence.carriedTokens - a.evidence.carriedTokens,
    );
    return sightings.filter(({ run }) => run === sightings[0]?.run);
  }
}

function runCommands(sightings: Sighting[]): vscode.Command[] {
  const [heaviest] = sightings;
  if (!heaviest) return [];
  const { run, evidence } = heaviest;
  const all = sightings.map((sighting) => sighting.evidence);
  const together = all.reduce((sum, next) => ({
    ...sum,
    sizes: [...sum.sizes, ...next.sizes],
    largest: next.largest.tokens > sum.largest.tokens ? next.largest : sum.largest,
    carriedTokens: sum.carriedTokens + next.carriedTokens,
    shareIsEstimate: sum.shareIsEstimate || next.shareIsEstimate,
  }));
  return [
    {
      command: SHOW_TOOL_COMMAND,
      title: evidenceSummary(together),
      tooltip: `Show ${plainLabel(evidence.tool)} in the chart of ${plainLabel(run.name)}`,
      arguments: [run.uri, evidence.threadId, evidence.tool],
    },
  ];
}
