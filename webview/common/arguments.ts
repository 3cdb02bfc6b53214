import { parseTree, type Node, type ParseError } from "jsonc-parser";

export interface Argument {
  name: string;
  value: string;
}

/** The parser recurses, so deeper nesting could overflow the stack. */
const MOST_BRACKETS = 1000;
const LONG_PATH = /^(?:[A-Za-z]:|~)?(?:[\\/][^\\/\s]+){2,}((?:[\\/][^\\/\s]+){2})$/;
/** Alone, a flag, a number or an empty value says nothing. */
const NEEDS_NAME = /^(?:true|false|null|-?[\d.]+|""|\[\]|\{\})$/;

/** Strings lose their quotes and escapes. Anything else stays as written, so no number is rounded. */
function argumentsOf(text: string, root: Node | undefined): Argument[] {
  if (root?.type !== "object") return [];
  return (root.children ?? []).flatMap(({ children: [key, value] = [] }) => {
    if (!key || !value) return [];
    const written = text.slice(value.offset, value.offset + value.length);
    return {
      name: String(key.value),
      value: value.type === "string" && value.value ? String(value.value) : written,
    };
  });
}

/** Empty unless the text is a whole JSON object. */
export function parseArguments(text: string): Argument[] {
  if (text.split(/[[{]/).length > MOST_BRACKETS) return [];
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { disallowComments: true });
  return errors.length > 0 ? [] : argumentsOf(text, root);
}

/** What tells one call from the next, from a preview that may break off anywhere: values, and the end of a path. */
export function summarizeArguments(preview: string): string {
  const all = argumentsOf(preview, preview.startsWith("{") ? parseTree(preview) : undefined);
  if (all.length === 0) return preview;
  const lead = all.find(({ value }) => !NEEDS_NAME.test(value));
  const short = (value: string): string => value.replace(LONG_PATH, "…$1");
  const named = all.filter((other) => other !== lead).map(({ name, value }) => `${name}: ${short(value)}`);
  return [...(lead ? [short(lead.value)] : []), ...named].join(" · ");
}
