// What differs between Python and the script languages. Other modules ask this, and not which language a file is in.

export interface Dialect {
  /** The key of a table whose entries need more than the syntax knows, such as a framework's. */
  name: "python" | "javascript";

  /** Blocks are set apart by indentation, so a statement cannot share a line with their head. */
  indentsBlocks: boolean;
  /** A call takes keywords, where the other language passes one object. */
  takesKeywords: boolean;
  /** An assignment makes a variable, and every name at the top of a module can be imported. */
  declaresByAssigning: boolean;
  /** `from a import b` may name a module. */
  hasSubmodules: boolean;
  /** Frameworks read annotations at run time, and check values against them. */
  readsAnnotations: boolean;
  quotesKeys: boolean;
  /** Whether a node of this type, if it is no function, has variables of its own. */
  isScope(type: string): boolean;
  callType: string;
  /** The files that mark a package's folder, and the ending of a module's file. */
  manifests: string[];
  extension: RegExp;

  indent: string;
  /** Inside an object's braces, and between two statements on one line. */
  padding: string;
  separator: string;
  and: string;
  equals: string;
  nothing: string;
  boolean(value: boolean): string;
  /** A camel-case name as the language writes it. */
  cased(name: string): string;
  /** An option of a call, and all of them as its last arguments. */
  entry(key: string, value: string): string;
  options(entries: string[]): string;
  dictionary(entries: string[]): string;
  spread(list: string): string;
  /** A list that may be missing. */
  orEmpty(list: string): string;
  /** The start of a conditional, to be followed by its other value. */
  conditionalHead(test: string, value: string): string;
}

const SCRIPT_SCOPES = /^(root|statement_block|for_statement|for_in_statement|catch_clause|switch_body)$/;
const PYTHON_SCOPES = /^(root|class_definition|generator_expression|\w+_comprehension)$/;

const JAVASCRIPT: Dialect = {
  name: "javascript",
  indentsBlocks: false,
  takesKeywords: false,
  declaresByAssigning: false,
  hasSubmodules: false,
  readsAnnotations: false,
  quotesKeys: false,
  isScope: (type) => SCRIPT_SCOPES.test(type),
  callType: "call_expression",
  manifests: ["package.json", "deno.json", "deno.jsonc"],
  extension: /\.[cm]?[jt]s$/,
  indent: "  ",
  padding: " ",
  separator: " ",
  and: "&&",
  equals: "===",
  nothing: "undefined",
  boolean: String,
  cased: (name) => name,
  entry: (key, value) => `${key}: ${value}`,
  options: (entries) => `{ ${entries.join(", ")} }`,
  dictionary: (entries) => `{ ${entries.join(", ")} }`,
  spread: (list) => `...${list}`,
  orEmpty: (list) => `(${list} ?? [])`,
  conditionalHead: (test, value) => `${test} ? ${value} : `,
};

const PYTHON: Dialect = {
  name: "python",
  indentsBlocks: true,
  takesKeywords: true,
  declaresByAssigning: true,
  hasSubmodules: true,
  readsAnnotations: true,
  quotesKeys: true,
  isScope: (type) => PYTHON_SCOPES.test(type),
  callType: "call",
  manifests: ["pyproject.toml", "setup.py", "setup.cfg", "requirements.txt"],
  extension: /\.py$/,
  indent: "    ",
  padding: "",
  separator: "; ",
  and: "and",
  equals: "==",
  nothing: "None",
  boolean: (value) => (value ? "True" : "False"),
  cased: (name) => name.replace(/(?<=[a-z])[A-Z]/g, (letter) => `_${letter.toLowerCase()}`),
  entry: (key, value) => `${key}=${value}`,
  options: (entries) => entries.join(", "),
  dictionary: (entries) => `{${entries.join(", ")}}`,
  spread: (list) => `*${list}`,
  orEmpty: (list) => `(${list} or [])`,
  conditionalHead: (test, value) => `${value} if ${test} else `,
};

export const DIALECTS = { typescript: JAVASCRIPT, javascript: JAVASCRIPT, python: PYTHON };
