// Joins a tool to what its framework's table says about fixing it.
import { resolveFunction } from "../../syntax/constants";
import { type Declaration, refuse } from "../declared/declaration";
import { acceptParameter } from "../declared/python";
import { listBeside } from "../declared/readers";
import type { Library, Tool } from "./library";

export interface Found {
  library: Library;
  declaration: Declaration;
}

export function declare(
  library: Library,
  tool: Tool,
  known: Pick<Declaration, "name" | "body" | "options" | "obstacle">,
): Found {
  const { node } = tool;
  const { body } = known;
  const declaration: Declaration = {
    ...known,
    node,
    obstacle:
      known.obstacle ??
      library.obstacle?.(tool, body.kind === "own" ? body.fn : resolveFunction(body.reference)),
    accept(fn, writer) {
      const schema = library.schemaOption ? tool.field(library.schemaOption) : undefined;
      if (schema && schema.file !== fn.file) refuse("its schema is in another file");
      if (schema && !tool.site && !node.contains(schema)) refuse("its schema is that of its base class");
      return library.accept?.(tool, fn, writer) ?? acceptParameter(fn, writer, schema);
    },
    addReader: (writer, readers) =>
      listBeside(
        node,
        readers,
        () =>
          library.reader?.(node.file, writer) ??
          refuse("its framework has no way to describe a second tool here"),
      ),
  };
  return { library, declaration: library.adapt?.(declaration, tool) ?? declaration };
}
