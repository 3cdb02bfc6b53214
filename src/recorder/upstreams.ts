// Where calls go, and the environment that sends them through the recorder first.
import { InputError } from "../model/input-error";

export type Environment = Record<string, string | undefined>;
export type Upstreams = Record<keyof typeof PROVIDERS, URL>;

export const ANTHROPIC_API = "https://api.anthropic.com";
/** Each variable's value when it is not set, as the provider's own client takes it. */
const PROVIDERS = {
  ANTHROPIC_BASE_URL: ANTHROPIC_API,
  OPENAI_BASE_URL: "https://api.openai.com/v1",
  GOOGLE_GEMINI_BASE_URL: "https://generativelanguage.googleapis.com",
  // Gemini CLI, signed in with Google.
  CODE_ASSIST_ENDPOINT: "https://cloudcode-pa.googleapis.com",
};
/** Its address depends on a location, so it is recorded only when it is set. */
const VERTEX = "GOOGLE_VERTEX_BASE_URL";
const PROXY_VARIABLES = ["HTTP_PROXY", "http_proxy", "ALL_PROXY", "all_proxy", "HTTPS_PROXY", "https_proxy"];

/** The flag, else the base URLs that are set, else the providers. */
export function upstreamsFor(env: Environment, flag?: string): Upstreams {
  const providers = env[VERTEX]?.trim()
    ? { ...PROVIDERS, [VERTEX]: "https://aiplatform.googleapis.com" }
    : PROVIDERS;
  return Object.fromEntries(
    Object.entries(providers).map(([name, provider]) => [
      name,
      flag === undefined ? parseUrl(env[name]?.trim() || provider, name) : inPlaceOf(new URL(provider), flag),
    ]),
  ) as Upstreams;
}

/** `--upstream`, with a version in its path if `own` has one. `routeFor` serves the clients that differ. */
export function inPlaceOf(own: URL, flag: string): URL {
  const url = parseUrl(flag, "--upstream");
  const version = versionOf(own);
  if (version !== "/v1") url.pathname = prefixOf(url).replace(/\/v1(beta)?$/, "");
  if (!/\/v\d[^/]*(\/|$)/.test(url.pathname)) url.pathname = prefixOf(url) + version;
  return url;
}

/** The last part of a base URL's path, if it is like `/v1`. */
export function versionOf(url: URL): string {
  return /\/v\d[^/]*$/.exec(prefixOf(url))?.[0] ?? "";
}

export function prefixOf({ pathname }: URL): string {
  return pathname.replace(/\/+$/, "");
}

export function parseUrl(text: string, source: string): URL {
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
