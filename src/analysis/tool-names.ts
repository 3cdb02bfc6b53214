// Joins the names in a transcript to the names in code.
import { bareToolName, type Budgets } from "./budgets";

/** Whether a name from a transcript, perhaps `mcp__server__tool`, means the tool that code calls `declared`. */
export function namesTool(recorded: string, declared: string): boolean {
  const bare = bareToolName(recorded);
  if (recorded === declared || bare === declared) return true;
  // A client that adds the prefix also replaces the characters that the API refuses in a name.
  return bare !== recorded && bare === declared.replace(/[^\w-]/g, "_");
}

/** The handlers that a name may mean. One that has the whole name hides those that match without the prefix. */
export function handlersNamed<Handler extends { tool: string }>(name: string, all: Handler[]): Handler[] {
  const exact = all.filter(({ tool }) => tool === name);
  return exact.length > 0 ? exact : all.filter(({ tool }) => namesTool(name, tool));
}

/** Code does not say under which prefix a tool will be called, so the strictest of its budgets applies. */
export function handlerBudget({ perTool, toolResult }: Budgets, declared: string): number {
  const own = Object.entries(perTool).filter(([name]) => namesTool(name, declared));
  return own.length > 0 ? Math.min(...own.map(([, tokens]) => tokens)) : toolResult;
}

/** Null unless the name has the form `mcp__server__tool`. */
export const mcpServerOf = (recorded: string): string | null => /^mcp__(.+?)__./.exec(recorded)?.[1] ?? null;

const plainName = (name: string): string => name.toLowerCase().replace(/[^a-z\d]/g, "_");

/**
 * How much of a name from a transcript says that it is this MCP server's tool, or 0. Agents write
 * `mcp__server__tool`, `mcp_server_tool` or `server__tool`, and replace the characters that their API refuses.
 */
export function serverPrefixLength(recorded: string, server: string): number {
  const [name, own] = [plainName(recorded), plainName(server)];
  return [`mcp__${own}__`, `mcp_${own}_`, `${own}__`].find((prefix) => name.startsWith(prefix))?.length ?? 0;
}

export function namesServerTool(recorded: string, server: string, tool: string): boolean {
  const length = serverPrefixLength(recorded, server);
  return length > 0 && plainName(recorded).slice(length) === plainName(tool);
}

/** What the agents call their own tools, in lower case and without joiners. An MCP tool's name has a prefix, so it is none. */
const KINDS = Object.entries({
  read: /^(read|read(many)?files?|view|viewfile)$/,
  shell:
    /^(bash|shell|powershell|exec|(exec|execute|shell|runshell)command|runcommands?|runinterminal|executebash|localshell|terminal)$/,
  grep: /^(grep|rg|grepsearch|searchfiles|searchfilecontent)$/,
  list: /^(glob|ls|list|listdir|listdirectory|listfiles|filesearch)$/,
  edit: /^(edit|multiedit|editfile|applypatch|replace|replaceinfile|replacestringinfile)$/,
  write: /^(write|writefile|writetofile|createfile)$/,
  fetch: /^(webfetch|fetchwebpage)$/,
});

/** One name for `read`, `Read` and `read_file`. Any other tool keeps its own. */
export function kindOfTool(recorded: string): string {
  const name = recorded.toLowerCase().replace(/[_-]/g, "");
  return KINDS.find(([, names]) => names.test(name))?.[0] ?? recorded;
}
