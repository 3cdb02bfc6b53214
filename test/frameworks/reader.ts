// Plays a model that reads a whole result, knowing only the tools it was offered and the hints it was given.
import { bodyOf, HEADER } from "../runtime/helpers";

const FIRST_CALL = { name: "read_doc", args: { path: "doc.txt" } };
const SCHEMA_KEYS = [
  "input_schema",
  "inputSchema",
  "parameters",
  "parametersJsonSchema",
  "parameters_json_schema",
];

function pageIn(result) {
  if (HEADER.test(result)) return result;
  const value = /^[{"]/.test(result) ? JSON.parse(result) : {};
  const page = [value, ...Object.values(value)].find((field) => HEADER.test(field));
  if (!page) throw new Error(`Not a page: ${result.slice(0, 300)}`);
  return page;
}

export class Reader {
  /** As the model got them. */
  results: string[] = [];
  called = new Set<string>();
  tools = [];

  get bodies() {
    return this.results.map((result) => bodyOf(pageIn(result)));
  }

  /** The call that follows `result`, or undefined at the end. `tools` are definitions in any provider's form. */
  next(tools, result) {
    // Anthropic's tool runner sends the tools only once.
    this.tools = tools ?? this.tools;
    let call = FIRST_CALL;
    if (result !== undefined) {
      this.results.push(result);
      const [, , , name, withFirstArguments, hint] = HEADER.exec(pageIn(result));
      if (!name) return undefined;
      call = { name, args: { ...(withFirstArguments && FIRST_CALL.args), ...JSON.parse(hint) } };
    }
    const tool = this.tools.map((tool) => tool.function ?? tool).find(({ name }) => name === call.name);
    const schema = SCHEMA_KEYS.map((key) => tool?.[key]).find(Boolean);
    if (!schema || Object.keys(call.args).some((key) => !(key in schema.properties))) {
      throw new Error(`No tool that was offered takes ${JSON.stringify(call)}`);
    }
    this.called.add(call.name);
    // In strict mode every parameter is required, and a model sends an unused one as null or empty.
    const unused = (schema.required ?? []).map((key) => [
      key,
      schema.properties[key].type === "string" ? "" : null,
    ]);
    return { name: call.name, args: { ...Object.fromEntries(unused), ...call.args } };
  }
}
