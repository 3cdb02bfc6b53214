// Runs inside the extension host, of desktop VS Code or of code-server. api.test.ts starts it.
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { readFile, writeFile } from "node:fs/promises";
import { setTimeout } from "node:timers/promises";
import * as vscode from "vscode";
import { resultLine, syntheticLog } from "./synthetic-log";

async function eventually(read: () => unknown, expected: unknown) {
  for (let attemptsLeft = 300; ; attemptsLeft--) {
    try {
      return assert.deepEqual(await read(), expected);
    } catch (error) {
      if (attemptsLeft === 0) throw error;
      await setTimeout(100);
    }
  }
}

const problems = () =>
  vscode.languages.getDiagnostics().filter(([, [first]]) => first?.source === "Context Budget");
const problemLines = () =>
  problems()
    .map(([, [{ range }]]) => range.start.line + 1)
    .sort((a, b) => a - b);
const openTabs = () =>
  vscode.window.tabGroups.all.flatMap(({ tabs }) => tabs.map(({ label, input }) => [label, input.viewType]));
const closeAll = () => vscode.commands.executeCommand("workbench.action.closeAllEditors");

/** Another extension may fetch a fix and apply it. Nothing is saved for it then. */
async function checkFixThroughApi(file: (name: string) => vscode.Uri) {
  const source = "def read_note(name: str) -> str:\r\n    return open(name).read()\r\n";
  await writeFile(file("notes.py").fsPath, `\ufeff${source}`);
  const { document } = await vscode.window.showTextDocument(file("notes.py"));
  const fetchFixes = () =>
    vscode.commands.executeCommand<vscode.CodeAction[]>(
      "vscode.executeCodeActionProvider",
      document.uri,
      new vscode.Range(1, 6, 1, 6),
    );
  await eventually(async () => (await fetchFixes()).length > 0, true);
  const [{ edit, command }] = await fetchFixes();
  assert.ok(await vscode.workspace.applyEdit(edit));
  // The edit can be saved before the action's command runs, so the helper must come without it.
  assert.ok(existsSync(file("paging.py").fsPath));
  await vscode.commands.executeCommand(command.command, ...command.arguments);
  assert.match(document.getText(), /def read_note\(name: str, page_ref/);
  assert.match(await readFile(file("paging.py").fsPath, "utf8"), /def /);
  assert.deepEqual(await fetchFixes(), []);
  await document.save();
}

export async function run() {
  const [{ uri: folder }] = vscode.workspace.workspaceFolders;
  const file = (name: string) => vscode.Uri.joinPath(folder, name);
  const chartTab = ["any name #1", "contextBudget.transcript"];
  await writeFile(file("any name #1").fsPath, syntheticLog());
  await closeAll();

  await vscode.commands.executeCommand("contextBudget.open", file("any name #1"));
  await eventually(openTabs, [chartTab]);
  await eventually(problemLines, [resultLine(2), resultLine(4)]);

  // Opening a problem ends in the chart, and leaves no other tab behind.
  await vscode.commands.executeCommand("vscode.open", problems()[0][0]);
  await eventually(openTabs, [chartTab]);

  // A second panel shares the document: nothing is listed twice, and closing one panel keeps the list.
  await vscode.commands.executeCommand("workbench.action.splitEditor");
  await eventually(openTabs, [chartTab, chartTab]);
  await vscode.commands.executeCommand("workbench.action.closeActiveEditor");
  await eventually(openTabs, [chartTab]);
  await vscode.workspace.getConfiguration("contextBudget").update("perTool", { read_archive: 50_000 });
  await eventually(problemLines, [resultLine(2)]);

  await closeAll();
  await eventually(problemLines, []);

  // The budget file is checked against its schema, which allows comments.
  await writeFile(file(".context-budget.json").fsPath, '// A comment.\n{\n"system": "lots"\n}');
  await vscode.window.showTextDocument(file(".context-budget.json"));
  const faultyLines = () =>
    vscode.languages.getDiagnostics(file(".context-budget.json")).map(({ range }) => range.start.line + 1);
  await eventually(faultyLines, [3]);
  await vscode.workspace.fs.delete(file(".context-budget.json"));

  const calls = Array.from({ length: 1200 }, (_, at) => ({
    tool: `read_${at}`,
    tokens: 40,
    text: "word ".repeat(35),
  }));
  await writeFile(file("many.jsonl").fsPath, syntheticLog(calls));
  await vscode.workspace.getConfiguration("contextBudget").update("toolResult", 1);
  await vscode.commands.executeCommand("contextBudget.open", file("many.jsonl"));
  await eventually(() => problems().length, 1000);

  await checkFixThroughApi(file);

  // A crashed extension host also exits with 0.
  await writeFile(file("passed").fsPath, "");
}
