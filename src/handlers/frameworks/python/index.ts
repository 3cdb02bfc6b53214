// Finds the tools of every Python framework that is described by a `Library`.
import type { Framework, Handler } from "../../handler";
import { perQuestion, type SourceFile } from "../../syntax/tree";
import { callsIn, handlersOf, nameIn, refuse } from "../declared/declaration";
import { borrowersOf, mayUseWrapper } from "./borrowers";
import { classTools } from "./classes";
import { declare, type Found } from "./declare";
import { functionTools } from "./functions";
import type { Library } from "./library";
import { Registrations } from "./registrations";

const HINT =
  /^[ \t]*(@[\w.]*([tT]ool|_function\b|\.action\()|class \w+\([^)]*Tool|class \w*Tool\w*\()|\b((add_|register_|function_|as_|retriever_)?tool|bind_tools|from_tools_or_functions|create_\w*agent|ToolNode|FunctionToolset)\(|\btools=|Tool(\.from_\w+)?(\[.*\])?\(|\b(TOOL_SPEC|spec_functions|tool_plain|add_function)\b/m;

/** A framework that we do not know, or the project's own. Its tools can be diagnosed, but not changed. */
const UNKNOWN: Library = {
  id: "custom",
  modules: /^$/,
  takesFunctions: true,
  classes: {
    bases: /Tool(Base|Handler)?$/,
    methods: "execute run _run _arun arun forward call acall __call__ invoke apply run_tool handle".split(
      " ",
    ),
  },
  obstacle: () => "it is not known how its framework reads a tool's arguments",
};

/** `known` finds the libraries' tools, and `unknown` what only looks like one, which any other finder may claim first. */
export function pythonFrameworks(libraries: Library[]): Record<"known" | "unknown", Framework> {
  const toolsIn = perQuestion(
    (file: SourceFile) => file,
    (file) => [
      ...functionTools(file, new Registrations(libraries, UNKNOWN)),
      ...classTools(file, libraries, UNKNOWN),
    ],
  );
  const handlersIn = (file: SourceFile, wanted: Library[], varies: boolean): Handler[] => {
    if (!file.isPython) return [];
    const found = toolsIn(file);
    return wanted.flatMap((library) => {
      const own = [...found.filter((it) => it.library === library), ...readyMade(file, library)];
      const all = [...own.map((it) => it.declaration), ...(library.others?.(file) ?? [])];
      return handlersOf({ id: library.id, shape: "json" }, all, varies);
    });
  };
  const framework = (wanted: Library[]): Framework => ({
    hint: HINT,
    isHintedElsewhere: (source) => borrowersOf(source).length > 0 || mayUseWrapper(source),
    find: (file) => handlersIn(file, wanted, false),
    templates: (file) => handlersIn(file, wanted, true),
  });
  return { known: framework(libraries), unknown: framework([UNKNOWN]) };
}

function readyMade(file: SourceFile, library: Library): Found[] {
  return (library.readyMade ? callsIn(file) : []).flatMap((call) => {
    const { node } = call;
    const name = nameIn(library.readyMade?.(call));
    if (!name || name.isUnknown) return [];
    const forward = (): never => refuse("its code is the framework's own");
    const anchor = node.contains(name.anchor) ? name.anchor : call.callee;
    return declare(
      library,
      { node, field: () => undefined },
      { name: { ...name, anchor }, body: { kind: "shared", reference: node, forward } },
    );
  });
}
