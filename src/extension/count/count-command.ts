import * as vscode from "vscode";
import type { CountPreview, CountTarget } from "../../count/types";
import { ESTIMATES_KEPT, previewText } from "../../count/wording";
import type { TranscriptDocument } from "../transcript-document";
import { askToSend, configuredBaseUrl, SEND, showApiFailure, withProgress } from "./api-call";
import { requireKey } from "./api-key";
import type { SplitDocuments } from "./split-documents";

const MODELS = [
  "claude-opus-5-5",
  "claude-sonnet-5-5",
  "claude-opus-4-6",
  "claude-sonnet-4-6",
  "claude-haiku-4-5",
];
const OTHER_MODEL = "Another Claude model…";

export interface CountServices {
  secrets: vscode.SecretStorage;
  cacheFolder: string;
  splits: SplitDocuments;
}

export async function countExactly(
  document: TranscriptDocument,
  target: CountTarget,
  { secrets, cacheFolder, splits }: CountServices,
): Promise<void> {
  const found = await document.reading.call("findCountTarget", target);
  const model = found.model ?? (await pickModel());
  if (!model) return;
  const preview = await document.reading.call(
    "planCount",
    { ...found, model },
    { baseUrl: configuredBaseUrl(), cacheFolder },
  );

  let apiKey: string | undefined = "";
  if (preview.requests > 0)
    apiKey = (await consents(preview)) ? await requireKey(secrets, preview.origin) : undefined;
  if (apiKey === undefined) return;

  const { reading } = document;
  const outcome = await withProgress(`Counting turn ${preview.turn}`, reading, "count", () =>
    reading.call("count", apiKey),
  );
  if (outcome.status === "counted") await splits.show(document.uri, outcome.count);
  if (outcome.status === "failed")
    showApiFailure(`The count failed: ${outcome.message} ${ESTIMATES_KEPT}`, outcome, secrets);
}

async function pickModel(): Promise<string | undefined> {
  const options = { title: "The transcript names no model. Which was it sent to?", ignoreFocusOut: true };
  const picked = await vscode.window.showQuickPick([...MODELS, OTHER_MODEL], options);
  if (picked !== OTHER_MODEL) return picked;
  return (await vscode.window.showInputBox({ ...options, value: "claude-" }))?.trim();
}

async function consents(preview: CountPreview): Promise<boolean> {
  const question = `Send turn ${preview.turn} to ${new URL(preview.origin).host}?`;
  return (await askToSend(question, previewText(preview))) === SEND;
}
