// FastMCP and Pydantic AI both write `@x.tool`, and `x` often comes from another file of the project.
import { classOf, follow } from "../../project/follow";
import { originsOf } from "./library";
import { bindingOf, importsOf } from "../../syntax/bindings";
import { importOf, resolve } from "../../syntax/constants";
import { asCall } from "../../syntax/expressions";
import { parametersOf } from "../../syntax/functions";
import type { Node } from "../../syntax/tree";

export type Owner = "mcp" | "pydantic-ai";

const MODULES: Array<[Owner, RegExp]> = [
  ["pydantic-ai", /^pydantic_ai\b/],
  ["mcp", /^(fast)?mcp\b/],
];

export function ownerOf(receiver: Node): Owner | undefined {
  const made = asCall(resolve(receiver))?.callee;
  const maker = made?.is("subscript") ? made.child("value") : made;
  const own = classOf(receiver)?.child("name");
  const called = asCall(follow(receiver))?.callee;
  const origins = [own, called].flatMap((it) => (it ? originsOf(it) : []));
  const known = MODULES.find(([, modules]) => origins.some((it) => modules.test(it)))?.[0];
  if (known) return known;

  const evidence = `${maker?.text ?? ""} ${parameterType(receiver)} ${receiver.text}`;
  if (/mcp/i.test(evidence)) return "mcp";
  // A class of this file, or a module such as `langchain.tools`, is something else.
  if (maker && resolve(maker).is("class_definition")) return undefined;
  if (/^(langchain|agents$|claude_agent_sdk)/.test(importOf(receiver)?.module ?? "")) return undefined;

  const imports = importsOf(receiver.file);
  const imported = MODULES.filter(([, modules]) => imports.some(({ module }) => modules.test(module)));
  if (imported.length === 1) return imported[0]?.[0];
  if (/agent|toolset/i.test(evidence)) return maker && imported.length === 0 ? undefined : "pydantic-ai";
  const source = importOf(receiver)?.module ?? "";
  return !maker && /mcp|server|\bapp\b/i.test(`${evidence} ${source}`) ? "mcp" : undefined;
}

function parameterType(name: Node): string {
  const definition = bindingOf(name)?.definitions[0];
  const type =
    definition?.kind === "parameter" ? parametersOf(definition.fn)[definition.position]?.type : undefined;
  return type?.text ?? "";
}
