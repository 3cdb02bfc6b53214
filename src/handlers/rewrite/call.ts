// What a call of the pager says besides its value.
import { DEFAULT_BUDGETS } from "../../analysis/budgets";
import { asSlice, tailLength, takesLines } from "../flow/slices";
import { traceResults } from "../flow/trace";
import { styleOf } from "../syntax/edits";
import type { Node, SourceFile } from "../syntax/tree";
import type { HelperPlace } from "./helper-place";

interface CallOptions {
  tool: string;
  tokens: number;
  tail: boolean;
  pageField: string | undefined;
  ensureAscii: boolean;
}

export function argumentsAfterValue(file: SourceFile, helper: HelperPlace, call: CallOptions): string {
  const { quote } = styleOf(file);
  const { tail, pageField, ensureAscii } = call;
  const tokens = call.tokens !== DEFAULT_BUDGETS.toolResult && String(call.tokens);
  const listed = (...items: Array<string | false | undefined>): string => items.filter(Boolean).join(", ");
  if (helper.isReleased) return listed(quote(call.tool), tokens);
  if (file.dialect.takesKeywords) {
    const field = pageField && `page_field=${quote(pageField)}`;
    const flags = listed("guide=True", tail && "tail=True", field, ensureAscii && "ensure_ascii=True");
    return listed(quote(call.tool), tokens, flags);
  }
  const field = pageField && `pageField: ${quote(pageField)}`;
  return `${quote(call.tool)}, { ${listed("guide: true", tokens && `tokens: ${tokens}`, tail && "tail: true", field)} }`;
}

/** Whether a result is the end of a text: by a cut, or as the last lines, however few. */
export function keepsTail(result: Node): boolean {
  const { cuts, snippets, path } = traceResults([result]);
  const lines = [...path].flatMap((node) => asSlice(node) ?? []).filter(takesLines);
  return [...cuts.map(({ slice }) => slice), ...lines].some(
    (slice) => tailLength(slice) && !snippets.some(({ node }) => node === slice.node),
  );
}
