// Hugging Face's smolagents, which checks a tool's docstring or `inputs` against its signature.
import { PAGE_PARAMETER, type Writer } from "../handler";
import { leadingString } from "../routes/guard";
import { objectLiteral } from "../routes/schema";
import { isPrivate } from "../routes/uses";
import { resolve } from "../syntax/constants";
import { addItem, styleOf } from "../syntax/edits";
import { returnTypeOf } from "../syntax/functions";
import type { Node, SourceFile } from "../syntax/tree";
import { refuse } from "./declared/declaration";
import { acceptParameter } from "./declared/python";
import { readerClass } from "./python/classes";
import type { Library } from "./python/library";

const MODULES = /^smolagents\b/;

export const smolagents: Library = {
  id: "smolagents",
  modules: MODULES,
  makers: ["tool"],
  classes: { bases: /Tool$/, methods: ["forward"] },
  schemaOption: "inputs",
  obstacle: ({ field }) =>
    /image|audio/.test(field("output_type")?.text ?? "") ? "it returns media" : undefined,
  accept({ site, field }, fn, writer) {
    requireNoCodeAgent(fn.file);
    const inputs = field("inputs");
    if (site) requireDescribed(fn);
    else if (!inputs || !isPrivate(inputs) || !resolve(inputs).is("dictionary"))
      refuse("its inputs are shared, or are built at run time");
    const entry = `${styleOf(fn.file).quote(PAGE_PARAMETER)}: ${input(fn.file, writer, { nullable: "True" })}`;
    return [...(inputs ? addItem(resolve(inputs), entry) : []), ...acceptParameter(fn, writer)];
  },
  reader(file, writer) {
    requireNoCodeAgent(file);
    return readerClass(
      file,
      writer,
      { modules: MODULES, module: "smolagents", base: "Tool", method: "forward" },
      [
        `inputs = ${objectLiteral(file, { [PAGE_PARAMETER]: input(file, writer) })}`,
        `output_type = ${styleOf(file).quote("string")}`,
      ],
    );
  },
  adapt: (declaration, { site }) =>
    site && declaration.body.kind === "shared"
      ? { ...declaration, obstacle: "other code uses its function too" }
      : declaration,
};

function input(file: SourceFile, writer: Writer, more: Record<string, string> = {}): string {
  return objectLiteral(file, {
    type: styleOf(file).quote("string"),
    description: writer.helper("PAGE_REF"),
    ...more,
  });
}

/** A CodeAgent may also send the tool's source to another machine, which has no helper. */
function requireNoCodeAgent(file: SourceFile): void {
  const near = file.project.importersOf(file);
  const far = near
    .filter(({ path }) => path.endsWith("__init__.py"))
    .flatMap((it) => it.project.importersOf(it));
  if ([file, ...near, ...far].some(({ text }) => /\bCodeAgent\(/.test(text)))
    refuse("a CodeAgent gives its result to the model's code, which needs it whole");
}

/** `@tool` raises an error for a parameter that no `Args:` section describes. */
function requireDescribed(fn: Node): void {
  const text = leadingString(fn)?.text ?? "";
  if (!/^\w*("""|''')/.test(text) || /^\s*(:param |Parameters\b|Arguments:)/m.test(text) || !returnTypeOf(fn))
    refuse("smolagents needs a return type, and a docstring in which Args: can describe a new parameter");
}
