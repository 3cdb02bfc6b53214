// Python frameworks take a parameter's description from the docstring.
import { PAGE_DESCRIPTION, PAGE_PARAMETER } from "../handler";
import { type Edit, indentOf, insert, styleOf } from "../syntax/edits";
import type { Node } from "../syntax/tree";

/** Describes `page_ref` in the docstring's own style: Google, NumPy or Sphinx. */
export function describeParameter(docstring: Node): Edit[] {
  const opening = /^\w*("""|''')/.exec(docstring.text)?.[0];
  if (!opening || !docstring.is("string")) return [];
  const start = docstring.start + opening.length;
  const text = docstring.text.slice(opening.length, -3);
  const after = (match: RegExpExecArray, lines: string): Edit[] => [
    insert(start + match.index + match[0].trimEnd().length, lines),
  ];
  const step = styleOf(docstring.file).indent;

  const google = /^([ \t]*)(?:Args|Arguments|Parameters):[ \t]*(?:(?:\r?\n[ \t]*)*\r?\n\1[ \t]+\S.*)*/m.exec(
    text,
  );
  if (google) {
    const indent = /\n([ \t]+)\S/.exec(google[0])?.[1] ?? (google[1] ?? "") + step;
    return after(google, `\n${indent}${PAGE_PARAMETER}: ${PAGE_DESCRIPTION}`);
  }
  const numpy = /^([ \t]*)Parameters\r?\n[ \t]*-{3,}(?:\r?\n[ \t]*\S.*)*/m.exec(text);
  if (numpy) {
    const indent = numpy[1] ?? "";
    return after(numpy, `\n${indent}${PAGE_PARAMETER} : str\n${indent}${step}${PAGE_DESCRIPTION}`);
  }
  const sphinx = [...text.matchAll(/^([ \t]*):(?:param|type) .*(?:\r?\n\1[ \t]+\S.*)*/gm)].at(-1);
  if (sphinx) return after(sphinx, `\n${sphinx[1] ?? ""}:param ${PAGE_PARAMETER}: ${PAGE_DESCRIPTION}`);

  const indent = indentOf(docstring);
  const section = `\n\n${indent}Args:\n${indent}${step}${PAGE_PARAMETER}: ${PAGE_DESCRIPTION}`;
  const later = /\n[ \t]*(Returns|Raises|Examples?):/.exec(text);
  const at = start + text.slice(0, later?.index).trimEnd().length;
  const closesOnItsLine = !later && !/\n[ \t]*$/.test(text);
  return [insert(at, closesOnItsLine ? `${section}\n${indent}` : section)];
}
