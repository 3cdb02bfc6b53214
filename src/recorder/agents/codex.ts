// Codex takes its base URL from its configuration alone, which `-c` overrides for one run.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { asObject, asString, type JsonObject } from "../../importers/json";
import { parseConfig } from "../../mcp/config-syntax";
import { parseUrl, upstreamsFor, type Environment } from "../upstreams";
import type { ProxyFor, Redirect } from "./agent";
import { homeIn, readSettings } from "./settings";

const CHATGPT = new URL("https://chatgpt.com/backend-api/codex");
const OPTIONS = {
  config: { type: "string", short: "c", multiple: true },
  profile: { type: "string", short: "p" },
  "ignore-user-config": { type: "boolean" },
} as const;

export async function redirectCodex(args: string[], env: Environment, proxyFor: ProxyFor): Promise<Redirect> {
  const { values, tokens } = parseArgs({ args, options: OPTIONS, strict: false, tokens: true });
  const folder = env.CODEX_HOME || join(homeIn(env), ".codex");
  const files = [
    "/etc/codex/config.toml",
    ...(values["ignore-user-config"] ? [] : [join(folder, "config.toml")]),
    ...(typeof values.profile === "string" ? [join(folder, `${values.profile}.config.toml`)] : []),
  ];
  const layers = [...(await Promise.all(files.map(readSettings))), ...(values.config ?? []).map(overrideOf)];
  const setting = (key: string): string | undefined =>
    layers
      .map((layer) => asString(key.split(".").reduce<unknown>((value, name) => asObject(value)[name], layer)))
      .findLast(Boolean);

  const provider = setting("model_provider") ?? "openai";
  const key = provider === "openai" ? "openai_base_url" : `model_providers.${provider}.base_url`;
  const own = setting(key);
  if (own === undefined && provider !== "openai") return { args };
  // The request shows which login is in use, so no credentials need be read.
  const url = await (own === undefined
    ? proxyFor(upstreamsFor(env).OPENAI_BASE_URL, (headers) =>
        headers["chatgpt-account-id"] ? CHATGPT : undefined,
      )
    : proxyFor(parseUrl(own, `Codex's ${key}`)));

  // The last value of a key holds, and a subcommand's own overrides would replace those before its name.
  const last = tokens.findLast((token) => token.kind === "option" && token.name === "config");
  const position = last?.kind === "option" ? last.index + (last.inlineValue ? 1 : 2) : 0;
  return { args: args.toSpliced(position, 0, "-c", `${key}=${url}`) };
}

/** A value that is not TOML is a string. */
function overrideOf(pair: string | boolean): JsonObject {
  const quoted = String(pair).replace(/=(.*)/s, (_, value: string) => `=${JSON.stringify(value.trim())}`);
  for (const text of [String(pair), quoted]) {
    try {
      return asObject(parseConfig("override.toml", text).value);
    } catch {
      continue;
    }
  }
  return {};
}
