import type * as vscode from "vscode";

/** Version 1 is plain text in the workspace state. */
const PLAIN_KEY = "record.lastCommand.v1";

/** A workspace's last recorded command. Any word of it may be a key, so it is kept as a secret. */
export class LastCommand {
  private readonly key: string;
  private readonly migrated: Promise<void>;

  constructor(
    private readonly context: Pick<vscode.ExtensionContext, "secrets" | "storageUri" | "workspaceState">,
  ) {
    // Secrets are shared by all workspaces.
    this.key = `record.lastCommand.v2:${context.storageUri?.toString() ?? ""}`;
    const plain = this.plain();
    this.migrated = plain === undefined ? Promise.resolve() : this.save(plain);
  }

  async read(): Promise<string> {
    await this.migrated;
    return (await this.context.secrets.get(this.key).then(undefined, () => undefined)) ?? this.plain() ?? "";
  }

  async save(line: string): Promise<void> {
    try {
      await this.context.secrets.store(this.key, line);
      await this.context.workspaceState.update(PLAIN_KEY, undefined);
    } catch {
      // A locked keychain costs the suggestion, and must not stop the run.
    }
  }

  private plain(): string | undefined {
    const line = this.context.workspaceState.get(PLAIN_KEY);
    return typeof line === "string" ? line : undefined;
  }
}
