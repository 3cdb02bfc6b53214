// Why a text is not JSON, and where.
import { visit } from "jsonc-parser";

/** The second parser is slow, so a longer text gets its cause without a place. */
const MAX_PLACED_LENGTH = 8 * 2 ** 20;

/** `firstLine` is the line of the file that the text begins on. Quotes nothing: a warning must hold no message text. */
export function syntaxFault(text: string, firstLine: number): string {
  let offset = firstFaultIn(text);
  if (offset === undefined) return parserMessage(text);
  const before = text.slice(0, offset).trimEnd();
  const isTrailingComma = before.endsWith(",") && /[\]}]/.test(text.charAt(offset));
  if (isTrailingComma) offset = before.length;
  const line = firstLine + text.slice(0, offset).split("\n").length - 1;
  const isComment = /^\/[/*]/.test(text.slice(offset, offset + 2));
  const cause = isTrailingComma ? "a trailing comma" : isComment ? "a comment" : parserMessage(text);
  return line === firstLine ? cause : `${cause}, on line ${line}`;
}

function firstFaultIn(text: string): number | undefined {
  let first: number | undefined;
  if (text.length <= MAX_PLACED_LENGTH)
    visit(text, { onError: (_, offset) => (first ??= offset) }, { disallowComments: true });
  return first;
}

function parserMessage(text: string): string {
  try {
    JSON.parse(text);
    return "none";
  } catch (error) {
    const fault = (error as Error).message.replace(/, (\.\.\.)?".*| in JSON at position .*/s, "");
    return /token '[NI]'/.test(fault) ? `${fault}, as in NaN or Infinity` : fault;
  }
}
