import { stat } from "node:fs/promises";
import * as vscode from "vscode";
import { InputError } from "../../model/input-error";
import type { Run } from "../../runs/run";
import type { Side } from "../../view/compare-protocol";
import { plainLabel, withoutIcons } from "../plain-text";
import type { RunList } from "../runs/run-list";
import { runTitle } from "../runs/run-text";

export type RunPair = Record<Side, vscode.Uri>;

/** The two runs that a command was given or the user then picks, the older as "before". Undefined if cancelled. */
export async function chooseRuns(args: unknown[], runList: RunList): Promise<RunPair | undefined> {
  const given = givenFiles(args);
  if (given.length > 2) throw new InputError(`Select two runs to compare, not ${given.length}.`);
  const first = given[0] ?? (await pickRun(runList));
  const second = first && (given[1] ?? (await pickRun(runList, first)));
  if (!first || !second) return undefined;

  if (first.scheme !== "file" || second.scheme !== "file") {
    throw new InputError("Only files on disk can be compared. Save a copy and pick that.");
  }
  if (first.fsPath === second.fsPath) throw new InputError("That is the same file twice. Pick two runs.");
  const isInOrder = (await modified(first)) <= (await modified(second));
  return isInOrder ? { before: first, after: second } : { before: second, after: first };
}

/** A menu passes the clicked row, then the whole selection. The rows of the Runs view are paths. */
function givenFiles(args: unknown[]): vscode.Uri[] {
  const selection = args.find((arg): arg is unknown[] => Array.isArray(arg) && arg.length > 0);
  return (selection ?? args)
    .map((arg) => (typeof arg === "string" ? vscode.Uri.file(arg) : arg))
    .filter((arg) => arg instanceof vscode.Uri);
}

/** Why a file cannot be read is said when it is read. */
async function modified({ fsPath }: vscode.Uri): Promise<number> {
  return (await stat(fsPath).catch(() => undefined))?.mtimeMs ?? 0;
}

async function pickRun(runList: RunList, other?: vscode.Uri): Promise<vscode.Uri | undefined> {
  const title = other ? "Compare Two Runs: Pick the Other Run" : "Compare Two Runs: Pick One Run";
  const browse = { label: "$(folder-opened) Browse…", alwaysShow: true, uri: undefined };
  const items = listedRuns(runList).then((runs) => [
    ...runs.map(runChoice).filter(({ uri }) => uri.fsPath !== other?.fsPath),
    browse,
  ]);
  const picked = await vscode.window.showQuickPick(items, {
    title,
    placeHolder: "The older file will be “before”",
    matchOnDescription: true,
    matchOnDetail: true,
    // The walkthrough, or a chart that is still loading, would close it by taking the focus.
    ignoreFocusOut: true,
  });
  if (picked !== browse) return picked?.uri;
  const defaultUri = other ? vscode.Uri.joinPath(other, "..") : vscode.workspace.workspaceFolders?.[0]?.uri;
  return (await vscode.window.showOpenDialog({ title, defaultUri }))?.[0];
}

/** Waits for the first look, which may not have ended in a window that has just opened. */
async function listedRuns(runList: RunList): Promise<Run[]> {
  if (!runList.listing && !runList.failure) {
    await new Promise<void>((resolve) => {
      const subscription = runList.onDidLook(() => {
        subscription.dispose();
        resolve();
      });
    });
  }
  return runList.listing?.runs ?? [];
}

function runChoice(run: Run): vscode.QuickPickItem & { uri: vscode.Uri } {
  const written = new Date(run.modified).toLocaleString(vscode.env.language);
  return {
    label: runTitle(run),
    description: plainLabel(run.agent),
    // Reruns share a title, so the time goes where no title can push it out of sight.
    detail: `${written} · ${withoutIcons(vscode.workspace.asRelativePath(run.path))}`,
    uri: vscode.Uri.file(run.path),
  };
}
