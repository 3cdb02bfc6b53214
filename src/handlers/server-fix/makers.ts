// The classes and functions that create a server or an agent, and how each is made to page its tools.
import type { HelperName } from "../handler";
import type { SourceFile } from "../syntax/tree";
import type { Subject } from "../types";

export type Binder = Extract<HelperName, `bound${string}` | `paging${string}`>;

/** The option that a binder goes into. The others wrap the creation itself. */
export const BINDER_OPTIONS: Partial<Record<Binder, string>> = {
  boundTools: "tools",
  pagingMiddleware: "middleware",
  pagingCapability: "capabilities",
};

export interface Maker {
  modules: RegExp;
  names: string[];
  /** Static methods that create one too. */
  factories?: string[];
  subject: Subject;
  binder: Binder;
  /** The ids of the frameworks whose handlers it runs. */
  frameworks: string[];
  /** The options that give an agent tools. A server always counts as having some. */
  toolOptions?: string[];
  /** Tools can be added to it later, with a decorator. */
  gainsTools?: boolean;
  /** Another server can mount it. */
  isMountable?: boolean;
  /** The first release with the hook that the binder uses. `name` is a pattern. */
  since?: { name: string; version: string };
}

type Kind = Omit<Maker, "modules" | "names">;

const SERVER: Kind = { subject: "server", binder: "boundServer", frameworks: ["mcp", "mcp-low-level"] };
const LANGCHAIN: Kind = {
  subject: "agent",
  binder: "pagingMiddleware",
  frameworks: ["langchain"],
  toolOptions: ["tools", "middleware"],
};
const OPENAI_AGENTS: Kind = {
  subject: "agent",
  binder: "boundAgent",
  frameworks: ["openai-agents"],
  toolOptions: ["tools", "mcpServers", "mcp_servers"],
};

/** Deno writes `npm:name@version/path`. */
const npm = (name: string): RegExp => new RegExp(`^(npm:)?(${name})(@[^/]+)?(/|$)`);

export interface Dialect {
  makers: Maker[];
  /** How a call takes options: in an object, or as keywords. */
  takesKeywords: boolean;
  entry(key: string, value: string): string;
  /** The options of a binder, from their entries. */
  options(entries: string[]): string;
  dictionary(entries: string[]): string;
  spread(list: string): string;
  orEmpty(list: string): string;
}

const inBraces = (entries: string[]): string => `{ ${entries.join(", ")} }`;

const JAVASCRIPT: Dialect = {
  makers: [
    { ...SERVER, modules: npm("@modelcontextprotocol/(sdk|server)"), names: ["McpServer", "Server"] },
    { ...SERVER, modules: npm("fastmcp"), names: ["FastMCP"] },
    {
      modules: npm("ai"),
      names: ["generateText", "streamText", "ToolLoopAgent", "Experimental_Agent"],
      subject: "agent",
      binder: "boundTools",
      frameworks: ["ai-sdk"],
      toolOptions: ["tools"],
    },
    { ...LANGCHAIN, modules: npm("langchain"), names: ["createAgent"] },
    { ...OPENAI_AGENTS, modules: npm("@openai/agents(-core)?"), names: ["Agent"], factories: ["create"] },
  ],
  takesKeywords: false,
  entry: (key, value) => `${key}: ${value}`,
  options: inBraces,
  dictionary: inBraces,
  spread: (list) => `...${list}`,
  orEmpty: (list) => `(${list} ?? [])`,
};

const PYTHON: Dialect = {
  makers: [
    { ...SERVER, modules: /^mcp(\.server\b|$)/, names: ["FastMCP", "MCPServer", "Server"] },
    {
      ...SERVER,
      modules: /^fastmcp\b/,
      names: ["FastMCP", "create_proxy"],
      factories: ["from_openapi", "from_fastapi", "as_proxy"],
      isMountable: true,
      since: { name: "fastmcp", version: "2.9" },
    },
    { ...LANGCHAIN, modules: /^langchain(\.agents\b|$)/, names: ["create_agent"] },
    { ...OPENAI_AGENTS, modules: /^agents(\.agent)?$/, names: ["Agent"] },
    {
      modules: /^pydantic_ai(\.agent)?$/,
      names: ["Agent"],
      subject: "agent",
      binder: "pagingCapability",
      frameworks: ["pydantic-ai"],
      toolOptions: ["tools", "toolsets", "mcp_servers", "capabilities"],
      gainsTools: true,
      since: { name: "pydantic[-_]ai(?:[-_]slim)?", version: "1.71" },
    },
  ],
  takesKeywords: true,
  entry: (key, value) => `${key}=${value}`,
  options: (entries) => entries.join(", "),
  dictionary: (entries) => `{${entries.join(", ")}}`,
  spread: (list) => `*${list}`,
  orEmpty: (list) => `(${list} or [])`,
};

const DIALECTS = { typescript: JAVASCRIPT, javascript: JAVASCRIPT, python: PYTHON };

export const dialectOf = ({ language }: Pick<SourceFile, "language">): Dialect => DIALECTS[language];

/** Tested before a file is parsed. It is wide, since a project's own subclass may have any name. */
export const MAY_CREATE = /Server|MCP|Mcp|Agent|create_(agent|proxy)|(generate|stream)Text|\.mount\(/;
