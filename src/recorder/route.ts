// Clients disagree on whether /v1 is part of a base URL. Each must reach the path that it would without us.
import type { IncomingHttpHeaders } from "node:http";
import { ANTHROPIC_API, prefixOf, versionOf } from "./upstreams";

export interface Route {
  /** The path of the base URL that the client is given. */
  basePath: string;
  upstreamFor: (headers: IncomingHttpHeaders) => URL;
  /** From what the client asks of the proxy to what that upstream is asked. */
  pathFor: (target: string, upstream: URL) => string;
}

/** A client also asks for paths outside the versioned API, such as `/` and `/api/…`. */
const ANTHROPIC_RESOURCE = /^\/(messages|models|files|skills)([/?]|$)/;

/** `ownBaseUrl` is what the client would have read from `variable`, if calls still go there. */
export function routeFor(variable: string, upstream: URL, ownBaseUrl = ""): Route {
  const prefix = prefixOf(upstream);
  const own = ownBaseUrl.trim();
  // The user has fitted their own URL to their client. But the AI SDK adds /v1 to Anthropic's address, and not to ours.
  const isFitted = own !== "" && own.replace(/\/$/, "") !== ANTHROPIC_API;
  const endsInSlash = own.endsWith("/");

  const withOneVersion = (rest: string): string => {
    if (prefix.endsWith("/v1")) return rest.replace(/^\/v1(?=\/)/, "");
    const lacksVersion = variable === "ANTHROPIC_BASE_URL" && versionOf(upstream) === "";
    return lacksVersion && ANTHROPIC_RESOURCE.test(rest) ? `/v1${rest}` : rest;
  };
  return {
    basePath: endsInSlash ? `${prefix}/` : prefix,
    upstreamFor: () => upstream,
    pathFor(target) {
      if (!target.startsWith(`${prefix}/`)) return target;
      const rest = target.slice(prefix.length + Number(endsInSlash && target.startsWith(`${prefix}//`)));
      return prefix + (isFitted ? rest : withOneVersion(rest));
    },
  };
}

/**
 * For a base URL that goes into an argument or a file, where the upstream's path must not, since it may hold a key.
 * It names the upstream's host, by which clients decide what a request may ask for.
 */
export function namedRoute(own: URL, pick?: (headers: IncomingHttpHeaders) => URL | undefined): Route {
  const basePath = `/${own.hostname.replace(/[^\w.-]/g, "")}${versionOf(own)}`;
  return {
    basePath,
    upstreamFor: (headers) => pick?.(headers) ?? own,
    pathFor: (target, upstream) =>
      target.startsWith(`${basePath}/`) ? prefixOf(upstream) + target.slice(basePath.length) : target,
  };
}
