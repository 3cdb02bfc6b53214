import * as vscode from "vscode";
import * as z from "zod";
import type { LastCommand } from "./last-command";
import { nodeToRecordOn } from "./record-node";
import { TASK_VARIABLE, withoutUpstream } from "./shell-command";

/** A link can fill in the box. The user still confirms it. */
const argument = z.object({ suggestion: z.string() });

/** Asks for an agent's command, and runs it through the recorder in a terminal. */
export async function recordRun(
  entryScript: string,
  lastCommand: LastCommand,
  given?: unknown,
): Promise<void> {
  if (!vscode.workspace.isTrusted) {
    return refuse("Record a Run starts a command, so it needs a trusted workspace.", {
      title: "Manage Workspace Trust",
      command: "workbench.trust.manage",
    });
  }
  const folders = vscode.workspace.workspaceFolders ?? [];
  if (folders.length === 0) {
    return refuse("Open the agent's folder first. The recording is saved there.", {
      title: "Open Folder",
      command: "vscode.openFolder",
    });
  }
  const folder =
    folders.length === 1
      ? folders[0]
      : await vscode.window.showWorkspaceFolderPick({ placeHolder: "The folder to start the agent in" });
  if (!folder) return;

  const line = await vscode.window.showInputBox({
    title: "Record a Run",
    prompt:
      "The command that starts your agent. Its model calls are saved in .context-budget/runs. To send them to a server of your own, put --upstream URL first.",
    placeHolder: "node agent.js",
    value: argument.safeParse(given).data?.suggestion ?? (await lastCommand.read()),
    ignoreFocusOut: true,
    validateInput: (typed) =>
      /^\s*-/.test(withoutUpstream(typed).line) ? "Write --upstream URL, and then the command." : undefined,
  });
  if (!line?.trim()) return;
  await lastCommand.save(line);
  await vscode.tasks.executeTask(await recordingTask(entryScript, folder, line));
}

/** A task, because its terminal stays open when the command ends. */
async function recordingTask(
  entryScript: string,
  folder: vscode.WorkspaceFolder,
  line: string,
): Promise<vscode.Task> {
  const shell = vscode.env.shell || (process.platform === "win32" ? "cmd.exe" : "/bin/sh");
  // Encoded, because the editor would replace `${…}` in a task's environment.
  const encoded = [shell, line].map((text) => Buffer.from(text).toString("base64url"));
  const node = await nodeToRecordOn(folder.uri.fsPath);
  const execution = new vscode.ProcessExecution(node.path, [entryScript], {
    cwd: folder.uri.fsPath,
    env: { ...node.env, [TASK_VARIABLE]: encoded.join(".") },
  });
  const task = new vscode.Task({ type: "process" }, folder, "Record a Run", "Context Budget", execution, []);
  // To the editor each of these is another task, so a dedicated terminal would never be used again.
  task.presentationOptions = { echo: false, focus: true, clear: true, panel: vscode.TaskPanelKind.Shared };
  return task;
}

async function refuse(message: string, remedy: vscode.Command): Promise<void> {
  if (await vscode.window.showWarningMessage(message, remedy.title)) {
    await vscode.commands.executeCommand(remedy.command);
  }
}
