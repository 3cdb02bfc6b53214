import * as vscode from "vscode";
import type { LastCommand } from "./last-command";
import { recordRun } from "./record-command";
import type { RunList } from "./run-list";
import { RunTree } from "./run-tree";

interface RunFeatures {
  runList: RunList;
  workerScript: string;
  recordScript: string;
  lastCommand: LastCommand;
}

/** The Runs view and its commands. */
export function registerRuns({
  runList,
  workerScript,
  recordScript,
  lastCommand,
}: RunFeatures): vscode.Disposable {
  const tree = new RunTree(runList, workerScript);

  return vscode.Disposable.from(
    tree,
    runList.onDidChangeFollowed(() => {
      const kind = runList.followed && (runList.followed.pinned ? "pinnedRun" : "run");
      void vscode.commands.executeCommand("setContext", "contextBudget.followed", kind);
    }),
    vscode.commands.registerCommand("contextBudget.record", () => recordRun(recordScript, lastCommand)),
    vscode.commands.registerCommand("contextBudget.refreshRuns", () => tree.refresh()),
    vscode.commands.registerCommand("contextBudget.pinRun", (row: unknown) => {
      const path = typeof row === "string" ? row : runList.followed?.run.path;
      if (path) runList.pin(path);
    }),
    vscode.commands.registerCommand("contextBudget.unpinRun", () => runList.unpin()),
  );
}
