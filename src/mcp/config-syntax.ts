// A client's configuration file, in JSON with comments or in TOML, as a value and the places of its parts.
import {
  findNodeAtLocation,
  getNodeValue,
  parseTree,
  printParseErrorCode,
  type ParseError,
} from "jsonc-parser";
import { getStaticTOMLValue, parseTOML, type AST } from "toml-eslint-parser";
import { InputError } from "../model/input-error";

export interface Span {
  start: number;
  end: number;
}

export type KeyPath = Array<string | number>;

export interface Place extends Span {
  /** Where its name is written. An item of an array has none. */
  key?: Span | undefined;
}

export interface ConfigText {
  text: string;
  isToml: boolean;
  value: unknown;
  placeOf(path: KeyPath): Place | undefined;
}

export function parseConfig(path: string, text: string): ConfigText {
  // A file under another name is TOML unless it opens as JSON does.
  const isToml = path.endsWith(".toml") || (!/\.jsonc?$/.test(path) && !/^\s*([{/]|$)/.test(text));
  const fail = (offset: number, cause: string): never => {
    const line = text.slice(0, offset).split("\n").length;
    throw new InputError(`${path}, line ${line}: not valid ${isToml ? "TOML" : "JSON"} (${cause}).`);
  };
  return { text, isToml, ...(isToml ? fromToml : fromJson)(text, fail) };
}

type Parse = (
  text: string,
  fail: (offset: number, cause: string) => never,
) => Pick<ConfigText, "value" | "placeOf">;

const fromJson: Parse = (text, fail) => {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) fail(errors[0].offset, printParseErrorCode(errors[0].error));
  const spanOf = (node: { offset: number; length: number }): Span => ({
    start: node.offset,
    end: node.offset + node.length,
  });
  return {
    value: root && (getNodeValue(root) as unknown),
    placeOf(path) {
      const node = root && findNodeAtLocation(root, path);
      const key = node?.parent?.type === "property" ? node.parent.children?.[0] : undefined;
      return node && { ...spanOf(node), key: key && spanOf(key) };
    },
  };
};

const fromToml: Parse = (text, fail) => {
  let program: AST.TOMLProgram;
  try {
    program = parseTOML(text, { tomlVersion: "1.1" });
  } catch (error) {
    const { index = 0, message } = error as Error & { index?: number };
    return fail(index, message);
  }
  const places = new Map<string, Place>();
  const spanOf = ({ range: [start, end] }: AST.TOMLNode): Span => ({ start, end });
  function visit(node: AST.TOMLNode, path: KeyPath): void {
    if (node.type === "TOMLTable" || node.type === "TOMLKeyValue") {
      const inner = node.type === "TOMLTable" ? node.body : [node.value];
      const whole = spanOf(node.type === "TOMLTable" ? node : node.value);
      const named = [...path];
      // `a.b.c` also names the tables `a` and `a.b`.
      for (const key of node.key.keys) {
        named.push(key.type === "TOMLBare" ? key.name : key.value);
        if (!places.has(JSON.stringify(named)))
          places.set(JSON.stringify(named), { ...whole, key: spanOf(key) });
      }
      for (const child of inner) visit(child, named);
    } else if (node.type === "TOMLArray") {
      for (const [index, item] of node.elements.entries())
        places.set(JSON.stringify([...path, index]), spanOf(item));
    } else if ("body" in node) {
      for (const child of node.body) visit(child, path);
    }
  }
  visit(program, []);
  return { value: getStaticTOMLValue(program), placeOf: (path) => places.get(JSON.stringify(path)) };
};
