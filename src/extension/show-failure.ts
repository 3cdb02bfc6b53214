import * as vscode from "vscode";
import { failureMessage } from "./failures";
import { withoutLinks } from "./plain-text";

/** Notifies the user. The message may quote a file, so its links are made inert. */
export function showFailure(error: unknown): void {
  void vscode.window.showErrorMessage(withoutLinks(failureMessage(error)));
}
