import { existsSync } from "node:fs";
import { homedir } from "node:os";
import * as vscode from "vscode";
import { launcherPath } from "../../mcp/launcher";
import type { BudgetSource } from "../budget-source";
import { failureMessage, failureTrace } from "../failures";
import type { RunHistory } from "../handlers/run-history";
import { withoutLinks } from "../plain-text";
import { showFailure } from "../workbench";
import { CONFIG_FILES, type McpConfigs } from "./configs";
import { MEASURE_COMMAND, ServerMarks, SHOW_TOOLS_COMMAND } from "./marks";
import { Measurements } from "./measurements";

interface Parts {
  configs: McpConfigs;
  bundles: string;
  runs: RunHistory;
  budgetSource: BudgetSource;
  log: vscode.LogOutputChannel;
}

const PAGED = "Save the file and restart the server. Its large results then come as pages.";
const NOT_FOR_TEAMMATES =
  "The command is a path in your home folder, which teammates will not have. To share this file, have them install the command line, and write context-budget there.";

/** Everything that shows in an MCP configuration file. */
export function registerMcpFeatures({ configs, bundles, runs, budgetSource, log }: Parts): vscode.Disposable {
  const { commands, languages, workspace } = vscode;
  const changed = new vscode.EventEmitter<void>();
  const measurements = new Measurements(configs, runs);
  const marks = new ServerMarks(configs, measurements, runs, budgetSource, finishPaging, changed.event);
  const diagnostics = languages.createDiagnosticCollection("contextBudget.mcp");
  const logFailure = (error: unknown): void => log.warn(`MCP configuration: ${failureTrace(error)}`);

  function diagnose(document: vscode.TextDocument): void {
    if (!languages.match(CONFIG_FILES, document) || document.uri.scheme === "git") return;
    const { version, uri } = document;
    marks.diagnose(document).then((found) => {
      if (document.version === version && !document.isClosed) diagnostics.set(uri, found);
    }, logFailure);
  }

  const onServer = (method: "measure" | "showTools") => async (uri: vscode.Uri, id: string) => {
    const document = await workspace.openTextDocument(uri);
    const server = (await configs.serversIn(document)).find((listed) => listed.id === id);
    if (server) await measurements[method](document, server).catch(showFailure);
  };

  async function finishPaging(uri: vscode.Uri): Promise<void> {
    try {
      await configs.worker.call("installLauncher", bundles);
      if (workspace.getWorkspaceFolder(uri))
        void vscode.window.showWarningMessage(`${PAGED} ${NOT_FOR_TEAMMATES}`);
      else void vscode.window.showInformationMessage(PAGED);
    } catch (error) {
      const message = `The server will not start like this, so undo the edit. ${failureMessage(error)}`;
      void vscode.window.showErrorMessage(withoutLinks(message));
    }
  }

  // An update of the extension or the editor leaves it with an old copy, or an old Node.
  if (existsSync(launcherPath(homedir()))) configs.worker.call("installLauncher", bundles).catch(logFailure);

  return vscode.Disposable.from(
    changed,
    measurements,
    diagnostics,
    ...[runs, measurements, budgetSource].map((source) => source.onDidChange(() => changed.fire())),
    changed.event(() => workspace.textDocuments.forEach(diagnose)),
    workspace.onDidOpenTextDocument(diagnose),
    workspace.onDidChangeTextDocument(({ document }) => diagnose(document)),
    workspace.onDidCloseTextDocument(({ uri }) => diagnostics.delete(uri)),
    languages.registerCodeLensProvider(CONFIG_FILES, marks),
    languages.registerCodeActionsProvider(CONFIG_FILES, marks, {
      providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
    }),
    commands.registerCommand(MEASURE_COMMAND, onServer("measure")),
    commands.registerCommand(SHOW_TOOLS_COMMAND, onServer("showTools")),
  );
}
