// Where calls go, and the environment that sends them through the recorder first.
import { InputError } from "../model/input-error";

export type Environment = Record<string, string | undefined>;
export type BaseUrlVariable = "ANTHROPIC_BASE_URL" | "OPENAI_BASE_URL";
export type Upstreams = Record<BaseUrlVariable, URL>;

export const ANTHROPIC_API = "https://api.anthropic.com";
const PROXY_VARIABLES = ["HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy", "HTTPS_PROXY", "https_proxy"];

/** The flag, else the base URLs that are set, else the providers. */
export function upstreamsFor(env: Environment, flag?: string): Upstreams {
  if (flag === undefined) {
    const read = (name: BaseUrlVariable, provider: string): URL =>
      parseUrl(env[name]?.trim() || provider, name);
    return {
      ANTHROPIC_BASE_URL: read("ANTHROPIC_BASE_URL", ANTHROPIC_API),
      OPENAI_BASE_URL: read("OPENAI_BASE_URL", "https://api.openai.com/v1"),
    };
  }
  // As the providers' own SDKs take them. `routeFor` serves the clients that differ.
  const [anthropic, openAi] = [parseUrl(flag, "--upstream"), parseUrl(flag, "--upstream")];
  anthropic.pathname = prefixOf(anthropic).replace(/\/v1$/, "");
  if (!/\/v\d[^/]*(\/|$)/.test(openAi.pathname)) openAi.pathname = `${prefixOf(openAi)}/v1`;
  return { ANTHROPIC_BASE_URL: anthropic, OPENAI_BASE_URL: openAi };
}

export function prefixOf({ pathname }: URL): string {
  return pathname.replace(/\/+$/, "");
}

function parseUrl(text: string, source: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  // The text is not quoted, since it may hold a key.
  if (url?.protocol !== "http:" && url?.protocol !== "https:")
    throw new InputError(`${source} must be a URL that starts with http:// or https://.`);
  return url;
}

/** Claude Code turns tool search off under a custom base URL, which would change what is measured. */
export function needsToolSearch(env: Environment): boolean {
  return env.ENABLE_TOOL_SEARCH === undefined && !env.ANTHROPIC_BASE_URL?.trim();
}

export function usesProxy(env: Environment): boolean {
  return PROXY_VARIABLES.some((name) => env[name]);
}

/** What to add to the command's environment beside the base URLs. */
export function supportingVariables(env: Environment): Record<string, string> {
  const variables: Record<string, string> = needsToolSearch(env) ? { ENABLE_TOOL_SEARCH: "true" } : {};
  const exempt = env.no_proxy || env.NO_PROXY;
  // A network proxy cannot reach this machine's loopback.
  if (usesProxy(env) && exempt !== "*")
    variables.NO_PROXY = variables.no_proxy = exempt ? `${exempt},127.0.0.1` : "127.0.0.1";
  return variables;
}
