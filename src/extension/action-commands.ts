// Commands for code actions. The editor forgets a command's arguments as soon as it asks for new actions, which a
// finding or an edit makes it do while the light bulb is still open. So each has a command of its own, with none.
import * as vscode from "vscode";

/** Far more than are made while one menu is open. */
const KEPT = 200;

const registered: vscode.Disposable[] = [];
let made = 0;

export function actionCommand(title: string, run: () => unknown): vscode.Command {
  // The underscore keeps it out of the lists of commands.
  const command = `_contextBudget.action.${++made}`;
  registered.push(vscode.commands.registerCommand(command, run));
  if (registered.length > KEPT) registered.shift()?.dispose();
  return { command, title };
}
