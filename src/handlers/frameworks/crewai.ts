// CrewAI, whose decorator and base class were in `crewai_tools` before.
import { refuse } from "./declared/declaration";
import { readerClass } from "./python/classes";
import type { Library } from "./python/library";

const MODULES = /^crewai(_tools)?\b/;
/** CrewAI shortens a longer name, with a hash. */
const MAX_NAME_LENGTH = 64;

export const crewAi: Library = {
  id: "crewai",
  modules: MODULES,
  makers: ["tool"],
  classes: { bases: /Tool$/, methods: ["_run", "_arun"] },
  schemaOption: "args_schema",
  obstacle({ field }) {
    const has = (key: string): boolean => !/^(False|None|)$/.test(field(key)?.text ?? "");
    if (has("result_as_answer")) return "its result ends the task, so the model cannot ask for another page";
    if (has("max_usage_count")) return "each page would count against its max_usage_count";
    return has("result_schema") ? "a page would not fit its result schema" : undefined;
  },
  reader: (file, writer) =>
    readerClass(file, writer, { modules: MODULES, module: "crewai.tools", base: "BaseTool", method: "_run" }),
  adapt(declaration) {
    const calledAs = sanitised(declaration.name.text);
    return {
      ...declaration,
      calledAs,
      ...(declaration.body.kind === "shared" && { obstacle: "its code is shared, or is in another file" }),
      accept: (fn, writer) =>
        calledAs && calledAs.length <= MAX_NAME_LENGTH
          ? declaration.accept(fn, writer)
          : refuse("CrewAI gives the model another name for it"),
    };
  },
};

/** The name as CrewAI offers it: "Read a PDFFile" is read_a_pdf_file. */
function sanitised(name: string): string {
  return name
    .normalize("NFKD")
    .replace(/\P{ASCII}/gu, "")
    .replace(/(?<=[A-Z])(?=[A-Z][a-z])|(?<=[a-z])(?=[A-Z])/g, "_")
    .toLowerCase()
    .replace(/["']/g, "")
    .replace(/[^a-z0-9]+/g, "_")
    .replace(/^_|_$/g, "")
    .replace(/^\d/, "_$&");
}
