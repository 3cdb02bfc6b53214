// Tool definitions, in any dialect.
import type { Api, Piece } from "../../model/piece";
import { asObjects, asText, isObject, type JsonObject } from "../json";
import { field } from "./gemini";

/** OpenAI keeps an MCP server's name apart from its tools' names. Any other namespace is no part of a name. */
export function namespacedName(namespace: unknown, name: unknown): string {
  const server = asText(namespace);
  if (!server.startsWith("mcp__") || asText(name).startsWith("mcp__")) return asText(name);
  return `${server.replace(/__$/, "")}__${asText(name).replace(/^_/, "")}`;
}

export function definitionPieces(tool: JsonObject): Piece[] {
  if (tool.type === "namespace")
    return asObjects(tool.tools).flatMap((inner) =>
      definitionPieces({ ...inner, name: namespacedName(tool.name, inner.name) }),
    );
  const declarations = field(tool, "functionDeclarations");
  if (Array.isArray(declarations))
    return asObjects(declarations)
      .flatMap(definitionPieces)
      .map((piece) => ({ ...piece, api: "gemini" }));
  const definition = isObject(tool.function) ? tool.function : tool;
  return [
    {
      kind: "tools",
      label: asText(definition.name ?? definition.type ?? Object.keys(definition)[0]),
      text: JSON.stringify({ ...definition, cache_control: undefined, defer_loading: undefined }),
      deferred: tool.defer_loading === true,
      api: apiOfDefinition(tool),
    },
  ];
}

function apiOfDefinition(tool: JsonObject): Api | undefined {
  if (isObject(tool.function)) return "openai-chat";
  if (isObject(tool.input_schema)) return "anthropic";
  return tool.type === "function" && isObject(tool.parameters) ? "openai-responses" : undefined;
}
