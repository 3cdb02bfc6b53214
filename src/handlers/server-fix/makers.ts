// The classes and functions that create a server or an agent, and how each is made to page its tools.
import type { HelperName } from "../handler";
import { DIALECTS as SYNTAX, type Dialect as Syntax } from "../syntax/dialect";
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
  /** The oldest release known to have the hook that the binder uses, under any of these names. */
  since?: { packages: string[]; version: string };
  /** What the user may still have to do. */
  note?: string;
}

type Kind = Omit<Maker, "modules" | "names">;

const EXEMPT_NOTE = "Your own code that reads a tool's result may get a page. Name such a tool in exempt.";

const SERVER: Kind = {
  subject: "server",
  binder: "boundServer",
  frameworks: ["mcp", "mcp-low-level"],
  note: "A client, setting or other file that lists the allowed tools must name read_page too. Output schemas leave the tool list, since a page would not match them: name a tool in exempt to keep its own.",
};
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
  note: EXEMPT_NOTE,
};

/** Deno writes `npm:name@version/path`. */
const npm = (name: string): RegExp => new RegExp(`^(npm:)?(${name})(@[^/]+)?(/|$)`);

export interface Dialect extends Syntax {
  makers: Maker[];
  /** Where the paging middleware goes, so that the others still see whole results. */
  middlewarePlace: "first" | "last";
}

const JAVASCRIPT: Dialect = {
  ...SYNTAX.javascript,
  makers: [
    { ...SERVER, modules: npm("@modelcontextprotocol/(sdk|server)"), names: ["McpServer", "Server"] },
    {
      ...SERVER,
      modules: npm("fastmcp"),
      names: ["FastMCP"],
      since: { packages: ["fastmcp"], version: "4.17" },
    },
    {
      modules: npm("ai"),
      names: ["generateText", "streamText", "ToolLoopAgent", "Experimental_Agent"],
      subject: "agent",
      binder: "boundTools",
      frameworks: ["ai-sdk"],
      toolOptions: ["tools"],
      since: { packages: ["ai"], version: "6" },
      note: "Pass the same bound tools to convertToModelMessages, or results of earlier requests are sent whole.",
    },
    { ...LANGCHAIN, modules: npm("langchain"), names: ["createAgent"] },
    {
      ...OPENAI_AGENTS,
      modules: npm("@openai/agents(-core)?"),
      names: ["Agent"],
      factories: ["create"],
      since: { packages: ["@openai/agents"], version: "0.4" },
    },
  ],
  middlewarePlace: "last",
};

const PYTHON: Dialect = {
  ...SYNTAX.python,
  makers: [
    { ...SERVER, modules: /^mcp(\.server\b|$)/, names: ["FastMCP", "MCPServer", "Server"] },
    {
      ...SERVER,
      modules: /^fastmcp\b/,
      names: ["FastMCP", "create_proxy"],
      factories: ["from_openapi", "from_fastapi", "as_proxy"],
      isMountable: true,
    },
    { ...LANGCHAIN, modules: /^langchain(\.agents\b|$)/, names: ["create_agent"], note: EXEMPT_NOTE },
    {
      ...OPENAI_AGENTS,
      modules: /^agents(\.agent)?$/,
      names: ["Agent"],
      since: { packages: ["openai-agents"], version: "0.4" },
    },
    {
      modules: /^pydantic_ai(\.agent)?$/,
      names: ["Agent"],
      subject: "agent",
      binder: "pagingCapability",
      frameworks: ["pydantic-ai"],
      toolOptions: ["tools", "toolsets", "mcp_servers", "capabilities"],
      gainsTools: true,
      since: { packages: ["pydantic-ai", "pydantic-ai-slim"], version: "1.80" },
      note: EXEMPT_NOTE,
    },
  ],
  middlewarePlace: "first",
};

const DIALECTS = { typescript: JAVASCRIPT, javascript: JAVASCRIPT, python: PYTHON };

export const dialectOf = ({ language }: Pick<SourceFile, "language">): Dialect => DIALECTS[language];

/** Tested before a file is parsed. It is wide, since a project's own subclass may have any name. */
export const MAY_CREATE = /Server|MCP|Mcp|Agent|create_(agent|proxy)|(generate|stream)Text/;
