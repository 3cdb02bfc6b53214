// Any function that the user points at. Its schema is not known, so only the function changes.
import { PAGE_PARAMETER, READER_TOOL, Refusal, type Handler, type Writer } from "../../handler";
import { guardText, prepend } from "../../routes/guard";
import { acceptInArguments, acceptInSignature } from "../../routes/signature";
import { requireFreeName } from "../../routes/uses";
import { bindingOf } from "../../syntax/bindings";
import { addItem, replace, type Edit } from "../../syntax/edits";
import { nameNodeOf, parametersOf } from "../../syntax/functions";
import type { Node } from "../../syntax/tree";
import { ownBody } from "../body";

export function pickedByHand(fn: Node): Handler {
  const name = nameNodeOf(fn);
  return {
    tool: name?.text.replace(/["']/g, "") ?? "tool",
    framework: "by-hand",
    anchor: name ?? fn,
    extent: fn,
    body: ownBody(fn),
    shape: "own",
    hasOutputSchema: false,
    outputSchema: "unknown",
    isGated: false,
    acceptPageRef: (writer) =>
      fn.file.dialect.takesKeywords ? acceptInSignature(fn, writer) : acceptAsLast(fn, writer),
    addReader() {
      throw new Refusal(`the list of tools that ${READER_TOOL} would join is not known`);
    },
  };
}

function acceptAsLast(fn: Node, writer: Writer): Edit[] {
  const parameters = parametersOf(fn);
  const [first] = parameters;
  if (parameters.length === 1 && first?.pattern.is("object_pattern")) return acceptInArguments(fn, writer);
  requireFreeName(fn);
  if (parameters.some(({ gathers }) => gathers) || /^(get|set) |^constructor\b/.test(fn.text))
    throw new Refusal("no parameter can be added after its last one");
  const name = nameNodeOf(fn);
  const binding = name && bindingOf(name);
  // `names.map(read)` would pass each index as a reference.
  if (binding?.references.some(({ parent }) => parent?.is("arguments")))
    throw new Refusal("it is passed to other code, which may call it with more arguments");
  const isOverloaded = fn.file
    .nodesOfType("function_signature", "method_signature")
    .some((node) => node.child("name")?.text === name?.text);
  if (isOverloaded || fn.parent?.child("type")) throw new Refusal("its type is declared apart from it");

  const parameter = fn.file.language === "typescript" ? `${PAGE_PARAMETER}?: string` : PAGE_PARAMETER;
  const list = fn.child("parameters");
  const declared = list
    ? addItem(list, parameter)
    : first
      ? [replace(first.node, `(${first.node.text}, ${parameter})`)]
      : [];
  return [...declared, ...prepend(fn, guardText(fn.file, writer, PAGE_PARAMETER))];
}
