// LlamaIndex: functions, plain or in a `FunctionTool`, and the methods that a tool spec lists.
import { nameFrom } from "../routes/library-import";
import { classMember, stringValue } from "../syntax/constants";
import { elementsOf } from "../syntax/expressions";
import { isFunction } from "../syntax/functions";
import type { SourceFile } from "../syntax/tree";
import { ownBody } from "./body";
import { type Declaration, option, refuse } from "./declared/declaration";
import { acceptParameter, readerFunction, readerOptions } from "./declared/python";
import { readerVariable } from "./declared/readers";
import { requireOnlyUses } from "./python/borrowers";
import { TWO_VERSIONS } from "./python/classes";
import { isExportOf, type Library } from "./python/library";
import { langChainObstacle } from "./langchain";

const MODULES = /^llama_index\b/;
const ENGINES = ["QueryEngineTool", "RetrieverTool"].flatMap((name) => [name, `${name}.from_defaults`]);

export const llamaIndex: Library = {
  id: "llamaindex",
  modules: MODULES,
  makers: ["FunctionTool.from_defaults", "FunctionTool"],
  takesFunctions: true,
  readyMade: ({ node, callee }) =>
    isExportOf(MODULES, callee, ENGINES) ? option(option(node, "metadata") ?? node, "name") : undefined,
  others: toolSpecs,
  schemaOption: "fn_schema",
  obstacle({ field }) {
    if (field("fn") && field("async_fn")) return TWO_VERSIONS;
    if (field("metadata", "tool_metadata")) return "its schema is in its metadata";
    return field("callback", "async_callback") ? "a callback reads its result" : langChainObstacle(field);
  },
  reader(file, writer) {
    const { name, edits } = nameFrom(file, MODULES, "llama_index.core.tools", "FunctionTool");
    const item = `${name}.from_defaults(${readerVariable(file)}, ${readerOptions(file, writer)})`;
    return { code: readerFunction(file, writer), item, edits };
  },
};

function toolSpecs(file: SourceFile): Declaration[] {
  const owners = file.text.includes("spec_functions") ? file.nodesOfType("class_definition") : [];
  return owners.flatMap((owner) => {
    const list = classMember(owner, "spec_functions");
    return ((list && elementsOf(list)) ?? []).flatMap((item): Declaration[] => {
      const [first = item, second] = elementsOf(item) ?? [];
      const fn = classMember(owner, stringValue(first) ?? "");
      const anchor = fn?.child("name");
      if (!fn || !isFunction(fn) || !anchor) return [];
      return [
        {
          node: fn,
          name: { text: anchor.text, anchor },
          body: ownBody(fn, second && TWO_VERSIONS),
          accept(code, writer) {
            requireOnlyUses(code, []);
            return acceptParameter(code, writer);
          },
          addReader: () => refuse("its spec may be joined with another that has a reader too"),
        },
      ];
    });
  });
}
