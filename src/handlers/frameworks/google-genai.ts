// Google's Python SDK, which takes plain functions as tools and reads their signatures.
import { resolve, resolveFunction } from "../syntax/constants";
import { elementsOf } from "../syntax/expressions";
import type { Node } from "../syntax/tree";
import { ownBody } from "./body";
import { callsIn, type Declaration, declared, option, refuse } from "./declared/declaration";
import { acceptParameter } from "./declared/python";

export const googleGenAi = declared({
  id: "google-genai",
  hint: /\b(GenerateContentConfig|GenerativeModel)\(/,
  shape: "json",
  python(file) {
    const functions = callsIn(file)
      .filter(({ name }) => name === "GenerateContentConfig" || name === "GenerativeModel")
      .flatMap(({ node }) => option(node, "tools") ?? [])
      .flatMap((list) => elementsOf(resolve(list)) ?? [])
      .flatMap((item) => resolveFunction(item) ?? []);
    return [...new Set(functions)].flatMap(declaration);
  },
});

function declaration(fn: Node): Declaration[] {
  const anchor = fn.child("name");
  if (!anchor) return [];
  return [
    {
      node: fn,
      name: { text: anchor.text, anchor },
      body: ownBody(fn),
      accept: (code, writer) => acceptParameter(code, writer),
      addReader: () => refuse("a loop of its own may run the calls, and would not know the reader"),
    },
  ];
}
