// First, because other modules build their schemas as they load.
import "./configure-zod";
import * as vscode from "vscode";
import { BudgetSource } from "./budget-source";
import { ChartEditor } from "./chart-editor";
import { registerCompare } from "./compare/compare-panel";
import { registerCounting } from "./count/register";
import { ChosenStrategy } from "./strategies";
import { registerContextEditing } from "./handlers/context-editing";
import { registerExport } from "./export/register";
import { HandlerInspector } from "./handlers/inspector";
import { HandlerLocator } from "./handlers/locator";
import { registerHandlerFeatures } from "./handlers/register";
import { RunHistory } from "./handlers/run-history";
import { LiveSession } from "./live/live-session";
import { registerLiveView } from "./live/register";
import { McpConfigs } from "./mcp/configs";
import { registerMcpFeatures } from "./mcp/register";
import { openTranscript } from "./open-command";
import { OpenTranscripts } from "./transcript-document";
import { PayloadDocuments } from "./payload-documents";
import { registerPlayground } from "./playground";
import { reportProblems } from "./problems";
import { Readings } from "./reading/readings";
import { followResultLinks } from "./result-links";
import { registerRanking } from "./runs/ranking";
import { LastCommand } from "./runs/last-command";
import { recordRun } from "./runs/record-command";
import { RunList } from "./runs/run-list";
import { RunTree } from "./runs/run-tree";
import { registerShareChart } from "./share";

/** Only registers. Runs are listed, and files are parsed, in worker threads. */
export function activate(context: vscode.ExtensionContext): void {
  const { extensionUri, subscriptions, secrets, globalStorageUri } = context;
  const dist = vscode.Uri.joinPath(extensionUri, "dist");
  const workerScript = vscode.Uri.joinPath(dist, "node/worker.mjs").fsPath;
  const runsScript = vscode.Uri.joinPath(dist, "node/runs-worker.mjs").fsPath;
  const recordScript = vscode.Uri.joinPath(dist, "record.js").fsPath;
  const bundles = vscode.Uri.joinPath(dist, "node").fsPath;
  const example = vscode.Uri.joinPath(extensionUri, "examples/research-agent/transcript.json");

  const log = vscode.window.createOutputChannel("Context Budget", { log: true });
  const runList = new RunList(runsScript, log, context);
  const budgetSource = new BudgetSource(runList);
  const readings = new Readings(workerScript, log);
  const transcripts = new OpenTranscripts({ readings, budgetSource, log });
  const payloads = new PayloadDocuments();
  const inspector = new HandlerInspector(vscode.Uri.joinPath(dist, "node/handler-worker.mjs").fsPath, log);
  const runs = new RunHistory(transcripts, example);
  const profileMcpFile = vscode.Uri.joinPath(globalStorageUri, "../../mcp.json");
  const configs = new McpConfigs(vscode.Uri.joinPath(dist, "node/mcp-worker.mjs").fsPath, profileMcpFile);
  const locator = new HandlerLocator(inspector, configs, example);
  const charts = new ChartEditor(dist, transcripts, payloads, locator, log);
  const chosenStrategy = new ChosenStrategy();
  const live = new LiveSession(runList, { readings, budgetSource });
  const lastCommand = new LastCommand(context);

  subscriptions.push(
    log,
    budgetSource,
    transcripts,
    inspector,
    configs,
    runs,
    runList,
    live,
    readings,
    new RunTree(runList, live, runsScript),
    payloads.register(),
    charts.register(),
    chosenStrategy.register(),
    reportProblems(transcripts),
    followResultLinks(charts, log),
    registerPlayground(context, charts),
    registerShareChart(charts),
    registerHandlerFeatures({ inspector, runs, budgetSource, charts }),
    registerMcpFeatures({ configs, bundles, runs, budgetSource, log }),
    registerContextEditing(inspector, chosenStrategy),
    registerCounting({ charts, secrets, cacheFolder: globalStorageUri.fsPath, log }),
    registerRanking({ runList, workerScript: runsScript, budgetSource, charts }),
    registerCompare({ dist, workerScript, runList, budgetSource, charts, log }),
    registerExport({ charts, secrets, log }),
    registerLiveView(live, { dist, runList, charts, locator, log }),
    vscode.commands.registerCommand("contextBudget.record", (given: unknown) =>
      recordRun(recordScript, lastCommand, given),
    ),
    vscode.commands.registerCommand("contextBudget.open", (uri: unknown) =>
      openTranscript(uri, charts, workerScript),
    ),
    vscode.commands.registerCommand("contextBudget.openExample", () => charts.show(example)),
  );
}
