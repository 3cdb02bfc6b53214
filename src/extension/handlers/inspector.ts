import * as vscode from "vscode";
import type { EditingOffer, EditingRequest } from "../../handlers/context-editing/offers";
import type { Span } from "../../handlers/syntax/tree";
import type {
  CreationInfo,
  CreationPlace,
  Fix,
  FixRequest,
  HandlerInfo,
  HelperUpdate,
  Offer,
  ServerFixRequest,
} from "../../handlers/types";
import { DEPENDENCY_GLOB, MAX_SOURCE_BYTES, SOURCE_GLOB } from "../../sources/source-globs";
import { failureTrace } from "../failures";
import { WorkerClient } from "../worker/client";
import type { HandlerMethods, HandlerPlace, SearchScope } from "./worker/protocol";
import { unsavedTexts } from "./workspace-scope";

/** Files on disk only: a fix writes its helper beside them. */
export const SOURCE_FILES: vscode.DocumentFilter = { scheme: "file", pattern: SOURCE_GLOB };

export function isOwnSource(document: vscode.TextDocument): boolean {
  return (
    vscode.languages.match(SOURCE_FILES, document) > 0 &&
    vscode.languages.match({ pattern: DEPENDENCY_GLOB }, document) === 0 &&
    document.offsetAt(new vscode.Position(document.lineCount, 0)) <= MAX_SOURCE_BYTES
  );
}

/** Asks the handler worker, which starts on first use, and again after a crash. */
export class HandlerInspector implements vscode.Disposable {
  private client: WorkerClient<HandlerMethods> | undefined;
  private generation = 0;

  readonly handlersIn = this.perVersion<HandlerInfo>((path, text) =>
    this.worker.call("inspect", path, text, unsavedTexts()),
  );
  readonly creationsIn = this.perVersion<CreationInfo>((path, text) =>
    this.worker.call("creations", path, text),
  );

  constructor(
    private readonly script: string,
    private readonly log: vscode.LogOutputChannel,
  ) {}

  /** Never cached: the answer depends on whether the helper is on the disk. */
  fixes(document: vscode.TextDocument, request: FixRequest): Promise<Fix[]> {
    const { uri } = document;
    return this.orNone(
      uri,
      this.worker.call("fixes", uri.fsPath, document.getText(), { ...request, unsaved: unsavedTexts() }),
    );
  }

  async serverFix(document: vscode.TextDocument, request: ServerFixRequest): Promise<Offer | undefined> {
    const { uri } = document;
    const answer = this.worker.call("serverFix", uri.fsPath, document.getText(), request);
    return (
      await this.orNone(
        uri,
        answer.then((fix) => [fix]),
      )
    )[0];
  }

  /** Never cached either. */
  async helperUpdate(document: vscode.TextDocument): Promise<HelperUpdate | undefined> {
    const { uri } = document;
    const answer = this.worker.call("helperUpdate", uri.fsPath, document.getText());
    return (
      await this.orNone(
        uri,
        answer.then((update) => [update]),
      )
    )[0];
  }

  creationsNear(uri: vscode.Uri, framework: string): Promise<CreationPlace[]> {
    return this.orNone(uri, this.worker.call("creationsNear", uri.fsPath, framework));
  }

  search(name: string, scope: SearchScope): Promise<HandlerPlace[]> {
    return this.worker.call("search", name, scope);
  }

  editingOffers(
    document: vscode.TextDocument,
    request: EditingRequest,
    scope: SearchScope,
  ): Promise<EditingOffer[]> {
    const { uri } = document;
    return this.orNone(
      uri,
      this.worker.call("editingOffers", uri.fsPath, document.getText(), request, scope),
    );
  }

  async hasCallAt(document: vscode.TextDocument, at: Span): Promise<boolean> {
    const answer = this.worker.call("hasCallAt", document.uri.fsPath, document.getText(), at);
    return (await this.orNone(document.uri, Promise.all([answer]))).includes(true);
  }

  findCalls(request: EditingRequest, scope: SearchScope): ReturnType<HandlerMethods["findCalls"]> {
    return this.worker.call("findCalls", request, scope);
  }

  /** A verdict may rest on other files, so it goes when one of them changes. */
  forgetAnswers(): void {
    this.generation += 1;
  }

  dispose(): void {
    this.client?.stop("The window is closing.");
  }

  private get worker(): WorkerClient<HandlerMethods> {
    return (this.client ??= new WorkerClient(this.script, { onCrash: () => (this.client = undefined) }));
  }

  /** Answers for the text as it is at the call, and asks the worker once however many features ask. */
  private perVersion<Item>(
    ask: (path: string, text: string) => Promise<Item[]>,
  ): (document: vscode.TextDocument) => Promise<Item[]> {
    const latest = new WeakMap<vscode.TextDocument, { version: string; items: Promise<Item[]> }>();
    return (document) => {
      if (!isOwnSource(document)) return Promise.resolve([]);
      const { uri } = document;
      const version = `${this.generation} ${document.version}`;
      const known = latest.get(document);
      if (known?.version === version) return known.items;
      const items = this.orNone(uri, ask(uri.fsPath, document.getText()));
      latest.set(document, { version, items });
      return items;
    };
  }

  /** These run unasked while the user types, so a failure goes to the log. */
  private orNone<Item>(uri: vscode.Uri, answer: Promise<Item[]>): Promise<Item[]> {
    return answer.catch((error: unknown) => {
      this.log.error(`Could not analyse ${vscode.workspace.asRelativePath(uri)}: ${failureTrace(error)}`);
      return [];
    });
  }
}
