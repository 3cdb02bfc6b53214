// The chats that VS Code stores and exports: one document, or a log of patches to it.
import type { DraftThread } from "../../model/draft";
import type { Piece } from "../../model/piece";
import type { Format, Importer, RecordContext, RunFacts } from "../format";
import { asCount } from "../figures";
import { asArray, asIndex, asObject, asObjects, asString, asText, isObject, type JsonObject } from "../json";
import { KeptPiece } from "../builder/kept-piece";
import { chatThread } from "./chat-thread";
import { condense, outlineAt, PATCH, patchOf, type Patch } from "./outline";
import { lacksItsCalls, readRequest } from "./request";

export const copilotChat: Format = {
  id: "copilot-chat",
  description: "a Copilot Chat session, stored or exported",
  recognises: (record) => isChat(record.kind === PATCH.state ? asObject(record.v) : record),
  pieces: (record) => piecesOf(patchOf(record)),
  createImporter: () => new CopilotChatImporter(),
  listing: { agent: "Copilot Chat", facts: runFacts },
};

function isChat(state: JsonObject): boolean {
  const isStored = "sessionId" in state && "creationDate" in state;
  return Array.isArray(state.requests) && ("responderUsername" in state || isStored);
}

function piecesOf(patch: Patch): Piece[] {
  const pieces: Piece[] = [];
  condense(patch, (piece) => pieces.push(piece));
  return pieces;
}

function runFacts(record: JsonObject): RunFacts {
  const { path, value } = patchOf(record);
  const state = path.length === 0 ? asObject(value) : { [path.join(".")]: value };
  const firstPrompt = (): string | undefined =>
    piecesOf({ kind: PATCH.set, path: ["requests"], value: asArray(state.requests).slice(0, 1) }).find(
      ({ kind, text }) => kind === "user" && text,
    )?.text;
  return { title: asString(state.customTitle) || firstPrompt() };
}

class CopilotChatImporter implements Importer {
  private state: JsonObject = {};
  /** Copilot allows a model less than its maker does. The state says how much for the selected one. */
  private readonly windows = new Map<string, number | null>();
  private hasWarned = false;

  read(record: JsonObject, context: RecordContext): void {
    const patch = patchOf(record);
    const { kind, path } = patch;
    if (!Object.values<unknown>(PATCH).includes(kind))
      return context.skipUnknown(asString(record.type) ?? `patch ${asText(kind)}`);
    const outline = outlineAt(path);
    if (!outline) return;
    if (outline === "inside") return context.skipUnknown(`patch of ${path.at(-1) ?? ""}`);

    const value = condense(patch, (piece) => new KeptPiece(context.place(piece)));
    if (path.length === 0) this.state = asObject(value);
    else if (!this.apply({ kind, path, value }, asIndex(record.i)) && path[0] === "requests")
      context.warn("The patch changes a part of the chat that the file does not hold.");

    const { identifier, metadata } = asObject(asObject(this.state.inputState).selectedModel);
    if (identifier) this.windows.set(asText(identifier), asCount(asObject(metadata).maxInputTokens) || null);
    if (!this.hasWarned && asObjects(this.requestsSetBy(path, value)).some(lacksItsCalls)) {
      this.hasWarned = true;
      context.warn("A request used tools, but the file holds only their display, which is not counted.");
    }
  }

  threads(): DraftThread[] {
    const draft = chatThread(asObjects(this.state.requests).map(readRequest), this.windows);
    return draft.turns.length + draft.blocks.length > 0 ? [draft] : [];
  }

  /** False if the path leads nowhere. A push first cuts its list to `keptLength`. */
  private apply({ kind, path, value }: Patch, keptLength: number | null): boolean {
    const fieldOf = (part: unknown, key: string): unknown =>
      Array.isArray(part) ? (part[Number(key)] as unknown) : asObject(part)[key];
    const key = path.at(-1) ?? "";
    const parent = path.slice(0, -1).reduce(fieldOf, this.state);
    let next = kind === PATCH.delete ? undefined : value;
    if (kind === PATCH.push) {
      const list = asArray(fieldOf(parent, key));
      list.splice(keptLength ?? list.length);
      for (const item of asArray(value)) list.push(item);
      next = list;
    }
    if (isObject(parent)) parent[key] = next;
    else if (Array.isArray(parent) && (asIndex(key) ?? Infinity) <= parent.length) parent[Number(key)] = next;
    else return false;
    return true;
  }

  /** The requests that a patch gives, or gives the result of. */
  private requestsSetBy(path: string[], value: unknown): unknown {
    const [root, position, field = "result"] = path;
    if (root === undefined) return this.state.requests;
    if (root !== "requests" || field !== "result") return [];
    return position === undefined ? value : [asArray(this.state.requests)[Number(position)]];
  }
}
