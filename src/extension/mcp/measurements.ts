// Measure: starts one server when the user asks, and keeps what its definitions cost.
import { homedir } from "node:os";
import * as vscode from "vscode";
import { evidenceSummary } from "../../analysis/evidence";
import { namesServerTool } from "../../analysis/tool-names";
import { exactTokens, plural, shortTokens } from "../../analysis/wording";
import type { ServerSizes } from "../../mcp/inspect";
import type { Input } from "../../mcp/launch";
import { InputError } from "../../model/input-error";
import { SHOW_TOOL_COMMAND } from "../handlers/lenses";
import type { RunHistory } from "../handlers/run-history";
import { plainLabel } from "../plain-text";
import type { McpConfigs } from "./configs";
import type { ListedServer } from "./worker";

const NEEDS_TRUST = "Measure starts the server, so it needs a trusted workspace.";

export class Measurements implements vscode.Disposable {
  private readonly sizes = new Map<string, ServerSizes | "measuring">();
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly configs: McpConfigs,
    private readonly runs: RunHistory,
  ) {}

  of(document: vscode.TextDocument, server: ListedServer): ServerSizes | "measuring" | undefined {
    return this.sizes.get(keyOf(document, server));
  }

  async measure(document: vscode.TextDocument, server: ListedServer): Promise<void> {
    if (!vscode.workspace.isTrusted) {
      if (await vscode.window.showWarningMessage(NEEDS_TRUST, "Manage Workspace Trust"))
        await vscode.commands.executeCommand("workbench.trust.manage");
      return;
    }
    const [key, text] = [keyOf(document, server), document.getText()];
    const answers = await ask(server.inputs);
    if (!answers) return;
    const folder =
      vscode.workspace.getWorkspaceFolder(document.uri) ?? vscode.workspace.workspaceFolders?.[0];
    // Left set, it would turn a server that is an Electron program into a bare Node.
    const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
    const around = { env, workingFolder: folder?.uri.fsPath ?? homedir(), answers };
    this.sizes.set(key, "measuring");
    this.changed.fire();
    try {
      const sizes = await this.configs.worker.call("measure", document.uri.fsPath, text, server.id, around);
      if (sizes.error !== undefined)
        throw new InputError(`${server.name} could not be measured. ${sizes.error}`);
      this.sizes.set(key, sizes);
    } catch (error) {
      this.sizes.delete(key);
      throw error;
    } finally {
      this.changed.fire();
    }
  }

  async showTools(document: vscode.TextDocument, server: ListedServer): Promise<void> {
    const sizes = this.of(document, server);
    if (typeof sizes !== "object") return;
    const about = (tokens: number): string => exactTokens(tokens, tokens > 0);
    const tools = sizes.tools.map(({ name, tokens, descriptionTokens, schemaTokens }) => {
      const [sighting] = this.runs.sightings((tool) => namesServerTool(tool, server.name, name));
      return {
        label: plainLabel(name),
        description: `${about(tokens)} tokens: description ${about(descriptionTokens)}, schema ${about(schemaTokens)}`,
        ...(sighting && {
          detail: `${plainLabel(sighting.run.name)}: ${evidenceSummary(sighting.evidence)}`,
        }),
        sighting,
      };
    });
    const again = { label: "$(refresh) Measure again", sighting: undefined };
    const title = `${plainLabel(server.name)}: ${sizesSummary(sizes)}`;
    const placeHolder = "Estimates, for the o200k tokenizer. Claude counts more.";
    const chosen = await vscode.window.showQuickPick([...tools, again], { title, placeHolder });
    if (chosen === again) return this.measure(document, server);
    if (!chosen?.sighting) return;
    const { run, evidence } = chosen.sighting;
    await vscode.commands.executeCommand(SHOW_TOOL_COMMAND, run.uri, evidence.threadId, evidence.tool);
  }

  dispose(): void {
    this.changed.dispose();
  }
}

/** 14 tools · ~2.1k tokens of definitions */
export function sizesSummary({ tools, definitionsTokens, instructionsTokens }: ServerSizes): string {
  return [
    plural(tools.length, "tool"),
    `${shortTokens(definitionsTokens, true)} tokens of definitions`,
    ...(instructionsTokens > 0 ? [`${shortTokens(instructionsTokens, true)} of instructions`] : []),
  ].join(" · ");
}

/** With the entry's text, since a change to it may change the tools. */
const keyOf = (document: vscode.TextDocument, { id, span }: ListedServer): string =>
  [document.uri.toString(), id, document.getText().slice(span.start, span.end)].join("\n");

/** The answers are used once, and kept nowhere. Undefined if the user gives up. */
async function ask(inputs: Input[]): Promise<Record<string, string> | undefined> {
  const answers: Record<string, string> = {};
  for (const { id, description, isPassword, preset } of inputs) {
    const prompt = plainLabel(description);
    const answer = await vscode.window.showInputBox({
      prompt,
      password: isPassword,
      value: preset,
      ignoreFocusOut: true,
    });
    if (answer === undefined) return undefined;
    answers[id] = answer;
  }
  return answers;
}
