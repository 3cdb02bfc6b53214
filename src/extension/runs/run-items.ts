import { homedir } from "node:os";
import { isAbsolute, join, relative, sep } from "node:path";
import * as vscode from "vscode";
import { isActive, type Run } from "../../runs/run";
import { withoutControls } from "../../view/visible-text";
import { withoutIcons } from "../plain-text";
import type { Reading } from "./figure-cache";
import { rowDescription, rowTitle, runFacts } from "./run-text";

const { Collapsed, None } = vscode.TreeItemCollapsibleState;

export function runItem(
  run: Run,
  reading: Reading | undefined,
  { isPinned, sharesTitle }: { isPinned: boolean; sharesTitle: boolean },
): vscode.TreeItem {
  const isLive = isActive(run);
  const states = [...(isLive ? ["live"] : []), ...(isPinned ? ["pinned"] : [])];
  return treeItem(rowTitle(run, sharesTitle), {
    id: run.path,
    description: rowDescription(run, reading, sharesTitle),
    collapsibleState: run.subagents.length > 0 ? Collapsed : None,
    iconPath: new vscode.ThemeIcon(
      isPinned ? "pinned" : isLive ? "circle-filled" : "graph",
      isLive ? new vscode.ThemeColor("charts.green") : undefined,
    ),
    contextValue: isPinned ? "pinnedRun" : "run",
    accessibilityInformation: { label: [...runFacts(run, reading), ...states].join(", ") },
    command: { title: "Open Chart", command: "contextBudget.open", arguments: [vscode.Uri.file(run.path)] },
  });
}

export function runTooltip(run: Run, reading: Reading | undefined): vscode.MarkdownString {
  const lines = [
    ...runFacts(run, reading),
    `Last written ${new Date(run.modified).toLocaleString(vscode.env.language)}`,
    shortPath(run.path),
  ];
  return plainTooltip(lines);
}

/** Written as text, so a title's Markdown stays inert. */
export function plainTooltip(lines: string[]): vscode.MarkdownString {
  const text = withoutControls(lines.join("\n")).replaceAll("`", "'");
  return new vscode.MarkdownString().appendCodeblock(text, "text");
}

/** Rows, because a welcome view's text is fixed and cannot name the places. */
export function emptyItems(places: string[]): vscode.TreeItem[] {
  const action = (title: string, command: string, icon: string): vscode.TreeItem =>
    treeItem(title, {
      iconPath: new vscode.ThemeIcon(icon),
      command: { title, command },
    });
  return [
    action("Record a Run", "contextBudget.record", "record"),
    action("Open the Example", "contextBudget.openExample", "graph"),
    ...places.map((place) =>
      treeItem("Looked in", {
        description: withoutIcons(shortPath(place)),
        tooltip: place,
        iconPath: new vscode.ThemeIcon("search"),
      }),
    ),
  ];
}

export function treeItem<Details extends Partial<vscode.TreeItem>>(
  label: string,
  details: Details,
): vscode.TreeItem & Details {
  return Object.assign(new vscode.TreeItem(label), details);
}

function shortPath(path: string): string {
  // Not a test of the prefix: the editor writes a drive letter in lower case, and the system in upper case.
  const fromHome = relative(homedir(), path);
  return isAbsolute(fromHome) || fromHome.split(sep)[0] === ".." ? path : join("~", fromHome);
}
