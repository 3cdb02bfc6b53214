import { basename } from "node:path";
import * as vscode from "vscode";
import { isMostlyUnlogged, noActionText, savingText } from "../../advice/wording";
import type { RankedTool } from "../../analysis/tool-ranking";
import { plural } from "../../analysis/wording";
import { coverage, totalsText } from "../../runs/coverage";
import type { OverviewFigures } from "../../runs/overview";
import type { FileNote } from "../../runs/ranking";
import { plainLabel, withoutIcons } from "../plain-text";
import { toolDescription, toolFacts } from "./ranking-text";
import { plainTooltip, treeItem } from "./run-items";
import type { Ranking } from "./worker";

export const RANKING_VIEW = "contextBudget.tools";
export const SHOW_LARGEST = "contextBudget.showLargestResult";
export const SHOW_ACTION = "contextBudget.showAction";

type Row = vscode.TreeItem & { children?: Row[] };

/** The Tools Across Runs view. */
export class RankingTree implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;

  private readonly view = vscode.window.createTreeView<Row>(RANKING_VIEW, { treeDataProvider: this });
  private rows: Row[] = [];

  show(source: string, ranked: Ranking): void {
    const { tools, broken, warnings, files } = ranked;
    this.rows = [
      ...(files.runs > 0 ? actionRows(ranked) : []),
      ...tools.map(toolRow),
      ...noteGroup(plural(files.broken, "unreadable file"), broken),
      ...noteGroup("Runs with warnings", warnings),
    ];
    this.view.description = plainLabel(source);
    this.view.message =
      [
        coverage(ranked),
        files.runs > 0 && totalsText(ranked.totals),
        tools.length === 0 && "No tool results were found",
      ]
        .filter(Boolean)
        .join(". ") + ".";
    this.changed.fire(undefined);
  }

  getChildren(parent?: Row): Row[] {
    return parent ? (parent.children ?? []) : this.rows;
  }

  getTreeItem(row: Row): vscode.TreeItem {
    return row;
  }

  dispose(): void {
    vscode.Disposable.from(this.view, this.changed).dispose();
  }
}

function actionRows({ advice }: OverviewFigures): Row[] {
  const { actions, total } = advice;
  if (actions.length === 0) {
    const iconPath = new vscode.ThemeIcon(isMostlyUnlogged(advice) ? "question" : "check");
    return [treeItem(noActionText(advice), { iconPath })];
  }
  return actions.map((action) => {
    const saving = savingText(action.saves, total);
    return treeItem(plainLabel(action.title), {
      description: saving,
      tooltip: plainTooltip([action.title, `Would have saved ${saving}.`, "", "Click to see how"]),
      iconPath: new vscode.ThemeIcon("lightbulb"),
      command: { title: "Show How", command: SHOW_ACTION, arguments: [action] },
    });
  });
}

function toolRow(tool: RankedTool): Row {
  const label = plainLabel(tool.tool) || "unnamed";
  const facts = toolFacts(tool);
  const lines = [label, ...facts.map(([name, value]) => `${name}: ${value}`)];
  const command = { title: "Show Largest Result", command: SHOW_LARGEST, arguments: [tool.largest] };
  return treeItem(label, {
    description: toolDescription(tool),
    tooltip: plainTooltip([...lines, "", `Click for the largest, in ${basename(tool.largest.file)}`]),
    accessibilityInformation: { label: lines.join(", ") },
    iconPath: tool.overBudget > 0 ? warningIcon() : new vscode.ThemeIcon("tools"),
    collapsibleState: vscode.TreeItemCollapsibleState.Collapsed,
    command,
    children: facts.map(([name, description]) =>
      treeItem(name, { description, ...(name === "Largest" && { command }) }),
    ),
  });
}

function noteGroup(label: string, notes: FileNote[]): Row[] {
  if (notes.length === 0) return [];
  const children = notes.map(({ file, message }) =>
    treeItem(plainLabel(basename(file)), {
      description: withoutIcons(message),
      tooltip: plainTooltip([file, message]),
      command: { title: "Open File", command: "vscode.open", arguments: [vscode.Uri.file(file)] },
    }),
  );
  const { Collapsed } = vscode.TreeItemCollapsibleState;
  return [treeItem(label, { iconPath: new vscode.ThemeIcon("info"), collapsibleState: Collapsed, children })];
}

function warningIcon(): vscode.ThemeIcon {
  return new vscode.ThemeIcon("warning", new vscode.ThemeColor("list.warningForeground"));
}
