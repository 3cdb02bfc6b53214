import * as vscode from "vscode";
import { isActive, withSubagents, type Run } from "../../runs/run";
import type { LiveSession } from "../live/live-session";
import { FigureCache } from "./figure-cache";
import { FigureReader } from "./figure-reader";
import { emptyItems, runItem, runTooltip } from "./run-items";
import type { RunList } from "./run-list";
import { sharingATitle } from "./run-text";

/** Figures need the whole file, so only this many of a list are read unasked. */
const READ_UNASKED = 50;

/** A run's path, or a row of the empty view. */
type Row = string | vscode.TreeItem;

/** The Runs view. */
export class RunTree implements vscode.TreeDataProvider<Row>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<Row | undefined>();
  readonly onDidChangeTreeData = this.changed.event;

  private readonly view = vscode.window.createTreeView<Row>("contextBudget.runs", {
    treeDataProvider: this,
    canSelectMany: true,
  });
  private readonly figures: FigureCache;
  private readonly subscriptions: vscode.Disposable;
  private readonly expanded = new Set<string>();
  private readonly hovered = new Set<string>();
  private runs = new Map<string, Run>();
  private sharingATitle = new Set<string>();
  private shownState = "";

  constructor(
    private readonly list: RunList,
    private readonly live: LiveSession,
    workerScript: string,
  ) {
    const reader = new FigureReader(workerScript);
    this.figures = new FigureCache(
      (path) => reader.read(path),
      (path) => this.changed.fire(path),
    );
    this.subscriptions = vscode.Disposable.from(
      this.view,
      this.changed,
      reader,
      list.onDidLook(() => this.update()),
      live.onDidSummarize(({ path, summary: { turns, peak } }) =>
        this.figures.set(path, { turns: turns.at(-1)?.index ?? 0, peak }),
      ),
      vscode.commands.registerCommand("contextBudget.refreshRuns", () => this.refresh()),
      this.view.onDidChangeVisibility(() => this.followVisibility()),
      this.view.onDidExpandElement(({ element }) => this.readAlso(this.expanded, element)),
    );
    this.followVisibility();
  }

  getChildren(parent?: Row): Row[] {
    if (typeof parent === "string") return this.runs.get(parent)?.subagents.map(({ path }) => path) ?? [];
    const { listing } = this.list;
    if (parent || !listing || !vscode.workspace.workspaceFolders?.length) return [];
    return listing.runs.length > 0 ? listing.runs.map(({ path }) => path) : emptyItems(listing.places);
  }

  getTreeItem(row: Row): vscode.TreeItem {
    if (typeof row !== "string") return row;
    const run = this.runs.get(row);
    const state = { isPinned: row === this.list.pinned?.path, sharesTitle: this.sharingATitle.has(row) };
    return run ? runItem(run, this.figures.get(row), state) : new vscode.TreeItem("");
  }

  resolveTreeItem(item: vscode.TreeItem, row: Row): vscode.TreeItem {
    const run = typeof row === "string" && this.runs.get(row);
    if (!run) return item;
    this.readAlso(this.hovered, row);
    item.tooltip = runTooltip(run, this.figures.get(run.path));
    return item;
  }

  private refresh(): void {
    this.figures.forgetFailures();
    this.list.refresh();
  }

  dispose(): void {
    this.figures.want([]);
    this.subscriptions.dispose();
  }

  private followVisibility(): void {
    this.list.setShown(this.view.visible);
    this.update();
  }

  private update(): void {
    const runs = withSubagents(this.list.listing?.runs ?? []);
    this.runs = new Map(runs.map((run) => [run.path, run]));
    this.sharingATitle = sharingATitle(runs);
    this.view.message = this.message();
    this.readFigures();

    const rows = runs.map((run) => [run.path, run.title, run.agent, run.subagents.length, isActive(run)]);
    // A time gains its date at midnight.
    const state = JSON.stringify([
      rows,
      new Date().getDate(),
      this.list.pinned?.path,
      this.list.listing?.places,
    ]);
    if (state !== this.shownState) this.changed.fire(undefined);
    this.shownState = state;
  }

  private message(): string | undefined {
    const { listing, failure } = this.list;
    if (!vscode.workspace.workspaceFolders?.length) return undefined;
    if (failure) return `The runs could not be listed. ${failure}`;
    if (!listing) return "Looking for runs…";
    return listing.runs.length > 0
      ? undefined
      : "No runs yet. Start Claude Code, Codex, Copilot, Cursor, Gemini CLI, Qwen Code, opencode, Cline or pi in this folder, or record any other agent.";
  }

  private readAlso(paths: Set<string>, row: Row): void {
    if (typeof row === "string") paths.add(row);
    this.readFigures();
  }

  private readFigures(): void {
    const named = (paths: Set<string>): Run[] => [...paths].flatMap((path) => this.runs.get(path) ?? []);
    const lists = [this.list.listing?.runs ?? [], ...named(this.expanded).map(({ subagents }) => subagents)];
    const unasked = lists.flatMap((runs) => runs.slice(0, READ_UNASKED));
    const wanted = this.view.visible ? [...named(this.hovered), ...unasked] : [];
    this.figures.want(wanted.filter(({ path }) => !this.live.hasFiguresFor(path)));
  }
}
