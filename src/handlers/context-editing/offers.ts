// The rewrite that turns on context editing for a call, or the reason why there is none.
import { canBeReadAgain } from "../../analysis/tool-effects";
import { contextManagement } from "../../simulate/context-management";
import { DEFAULT_TOOL_CLEARING, type Strategy } from "../../simulate/strategy";
import { findHandlers } from "../find";
import { definitionsIn } from "../frameworks/dispatch/definitions";
import { Refusal } from "../handler";
import { resolve, stringValue } from "../syntax/constants";
import { applyEdits, lineStart } from "../syntax/edits";
import { entryValue } from "../syntax/expressions";
import type { Parse } from "../syntax/parser";
import type { SourceFile, Span } from "../syntax/tree";
import type { Rewrite } from "../types";
import { addArguments, isSetLater } from "./add-arguments";
import { messagesCalls, valueOf, type MessagesCall } from "./calls";
import { moveToBeta } from "./move-to-beta";

export interface EditingRequest {
  /** Without one, or with one that clears nothing, the API's defaults. */
  strategy: Strategy | undefined;
  /** Only the call at this selection, or on the line where it starts. */
  at?: Span;
}

export type EditingOffer = {
  /** Such as "messages.create". */
  method: string;
  /** Of the method's name, from 1. */
  line: number;
  column: number;
} & ({ rewrite: Rewrite } | { reason: string });

/** The calls that have no context editing yet: all, or the one at a selection. */
export function uneditedCalls(file: SourceFile, at?: Span): MessagesCall[] {
  const all = messagesCalls(file).filter((call) => !/^count/.test(call.name) && !isEdited(call));
  return at ? callAt(all, at) : all;
}

/** Outside a workspace, there is no telling which files use this one. */
export function editingOffers(
  text: string,
  parse: Parse,
  { strategy, at }: EditingRequest,
  isInWorkspace: boolean,
): EditingOffer[] {
  const calls = uneditedCalls(parse(text), at);
  return calls.map((call) => {
    const start = call.callee.end - call.name.length;
    const { file } = call.node;
    const place = {
      method: `messages.${call.name}`,
      line: file.lineAt(start),
      column: start - lineStart(file, start) + 1,
    };
    try {
      return { ...place, rewrite: rewriteOf(call, strategy ?? {}, isInWorkspace, parse) };
    } catch (error) {
      if (error instanceof Refusal) return { ...place, reason: error.message };
      throw error;
    }
  });
}

function callAt(calls: MessagesCall[], { start, end }: Span): MessagesCall[] {
  const near = calls.filter(({ node }) => lineStart(node.file, node.start) <= end && start <= node.end);
  const innermost = near.findLast(({ node }) => node.contains({ start, end }));
  return innermost ? [innermost] : near.slice(0, 1);
}

function isEdited(call: MessagesCall): boolean {
  const extraBody = valueOf(call, "extra_body");
  return (
    valueOf(call, "context_management") !== undefined ||
    (extraBody !== undefined && entryValue(resolve(extraBody), "context_management") !== undefined)
  );
}

function rewriteOf(call: MessagesCall, chosen: Strategy, isInWorkspace: boolean, parse: Parse): Rewrite {
  const { file } = call.node;
  if (
    file.errors.some(
      (error) => !call.isBeta || (error.start <= call.node.end && call.node.start <= error.end),
    )
  )
    throw new Refusal("The file has a syntax error.");
  const model = stringValue(valueOf(call, "model") ?? call.node);
  if (model && !/claude/i.test(model)) throw new Refusal("The call is not for a Claude model.");

  const { strategy, notes } = fitToCall(chosen, call);
  const added = addArguments(call, contextManagement(strategy));
  const move = call.isBeta ? { edits: [], notes: [] } : moveToBeta(call, isInWorkspace);
  const edits = [...added, ...move.edits].sort((a, b) => a.start - b.start || a.end - b.end);
  if (parse(applyEdits(file, edits)).errors.length > file.errors.length)
    throw new Refusal("The call is written in a way that the rewrite cannot follow.");
  return { edits, helper: null, notes: [...notes, ...move.notes] };
}

function fitToCall(chosen: Strategy, call: MessagesCall): { strategy: Strategy; notes: string[] } {
  const notes: string[] = [];
  let { clearThinking, clearTools } = chosen;
  if (!clearThinking && !clearTools) clearTools = DEFAULT_TOOL_CLEARING;
  if (clearThinking && !thinks(call)) {
    const why =
      "the API refuses it unless thinking is enabled or adaptive, and this call does not always set that.";
    if (!clearTools) throw new Refusal(`Thinking cannot be cleared: ${why}`);
    notes.push(`Clearing thinking is left out: ${why}`);
    clearThinking = undefined;
  }
  if (clearTools) {
    const tools = toolsIn(call.node.file);
    const writers = tools.filter((tool) => !canBeReadAgain(tool));
    clearTools = { ...clearTools, excludeTools: [...new Set([...clearTools.excludeTools, ...writers])] };
    if (tools.length === 0 && valueOf(call, "tools"))
      notes.push("The tools are defined in another file: see that exclude_tools lists those that write.");
  }
  return { strategy: { clearThinking, clearTools }, notes };
}

function thinks(call: MessagesCall): boolean {
  const last = call.entries.findLast(({ key }) => key === "thinking" || key === undefined);
  const type = last?.key === undefined ? undefined : entryValue(resolve(last.value), "type");
  const isOn = type !== undefined && /^(enabled|adaptive)$/.test(stringValue(type) ?? "");
  return isOn && !isSetLater(call, /\bthinking\b/);
}

function toolsIn(file: SourceFile): string[] {
  return [...definitionsIn(file), ...findHandlers(file)].map(({ tool }) => tool);
}
