// pi takes a base URL from its models.json alone, which an extension overrides for one run.
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { asObject, asObjects, asString } from "../../importers/json";
import { parseUrl, type Environment } from "../upstreams";
import type { ProxyFor, Redirect } from "./agent";
import { homeIn, readSettings } from "./settings";

const BUILT_IN: Partial<Record<string, string>> = {
  anthropic: "https://api.anthropic.com",
  openai: "https://api.openai.com/v1",
  "openai-codex": "https://chatgpt.com/backend-api",
  google: "https://generativelanguage.googleapis.com/v1beta",
};

export async function redirectPi(args: string[], env: Environment, proxyFor: ProxyFor): Promise<Redirect> {
  const { values } = parseArgs({ args, options: { "agent-dir": { type: "string" } }, strict: false });
  const given = asString(values["agent-dir"]) || env.PI_CODING_AGENT_DIR || "~/.pi/agent";
  const folder = given.replace(/^~(?=$|[\\/])/, () => homeIn(env));
  const configured = asObject((await readSettings(join(folder, "models.json"))).providers);

  const lines: string[] = [];
  for (const name of Object.keys({ ...BUILT_IN, ...configured })) {
    const provider = asObject(configured[name]);
    const own = asString(provider.baseUrl) ?? BUILT_IN[name];
    // The override would send a model that has an address of its own to the provider's.
    if (!own || asObjects(provider.models).some(({ baseUrl = own }) => baseUrl !== own)) continue;
    const baseUrl = await proxyFor(parseUrl(own, `The baseUrl of ${name} in models.json`));
    lines.push(`pi.registerProvider(${JSON.stringify(name)}, ${JSON.stringify({ baseUrl })});`);
  }

  const scratch = await mkdtemp(join(tmpdir(), "context-budget-"));
  const extension = join(scratch, "context-budget-record.js");
  await writeFile(extension, `export default (pi) => {\n${lines.join("\n")}\n};\n`);
  return {
    args: ["--extension", extension, ...args],
    cleanUp: () => rm(scratch, { recursive: true, force: true }),
  };
}
