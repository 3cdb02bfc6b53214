// How to reach a server: its entry in a configuration file, with the variables that its client would expand.
import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, resolve, sep } from "node:path";
import { parseEnv } from "node:util";
import { legacyHookDecode } from "@exodus/bytes/encoding-lite.js";
import * as z from "zod";
import { InputError } from "../model/input-error";
import { isFields } from "../runtime/kinds";
import { valueAt, type ClientConfig, type ServerEntry } from "./config";
import type { Command } from "./server-process";

export type Launch = Command | { url: URL; headers: Record<string, string> };

export interface Surroundings {
  env: NodeJS.ProcessEnv;
  /** For a server that belongs to no project. */
  workingFolder: string;
  /** The user's answers to VS Code's `${input:ID}`. */
  answers?: Record<string, string>;
}

export interface Input {
  id: string;
  description: string;
  isPassword: boolean;
  preset: string | undefined;
}

const scalar = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const texts = z.record(z.string(), scalar).default({});
const entrySchema = z.object({
  command: z.string().optional(),
  args: z.array(scalar).default([]),
  env: z.record(z.string(), scalar.nullable()).default({}),
  envFile: z.string().optional(),
  cwd: z.string().optional(),
  url: z.string().optional(),
  httpUrl: z.string().optional(),
  headers: texts,
  http_headers: texts,
  env_http_headers: texts,
  bearer_token_env_var: z.string().optional(),
});

/** Throws an InputError if the entry is not complete. */
export function launchOf(config: ClientConfig, server: ServerEntry, around: Surroundings): Launch {
  const { data: entry, error } = entrySchema.safeParse(server.fields);
  if (error) throw new InputError(`Its "${error.issues[0]?.path.join(".") ?? ""}" is of the wrong type.`);
  const folder = server.folder ?? around.workingFolder;
  const expand = expander(config, server, folder, around);
  const expandAll = (values: Record<string, string | null>): Record<string, string | undefined> =>
    Object.fromEntries(
      Object.entries(values).map(([key, value]) => [key, value === null ? undefined : expand(value)]),
    );

  if (entry.command) {
    const fromFile = entry.envFile ? readEnvFile(resolve(folder, expand(entry.envFile))) : {};
    return {
      command: expand(entry.command),
      args: entry.args.map(expand),
      env: { ...around.env, ...fromFile, ...expandAll(entry.env) },
      cwd: resolve(folder, expand(entry.cwd ?? ".")),
    };
  }
  const url = entry.httpUrl ?? entry.url;
  if (!url) throw new InputError('It has neither a "command" nor a "url".');
  const token = around.env[entry.bearer_token_env_var ?? ""];
  const headers = [
    ...Object.entries(expandAll({ ...entry.headers, ...entry.http_headers })),
    ...Object.entries(entry.env_http_headers).map(([header, name]) => [header, around.env[name]]),
    ["Authorization", token && `Bearer ${token}`],
  ].filter((header): header is [string, string] => Boolean(header[1]));
  return { url: httpUrl(expand(url)), headers: Object.fromEntries(headers) };
}

export function httpUrl(text: string): URL {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  // Not quoted, since it may hold a key.
  if (!url || !/^https?:$/.test(url.protocol)) throw new InputError("Its URL is not one of http or https.");
  return url;
}

function readEnvFile(path: string): object {
  try {
    return parseEnv(legacyHookDecode(readFileSync(path)));
  } catch {
    throw new InputError(`Its envFile, ${path}, cannot be read.`);
  }
}

/** Those that the server's entry refers to. */
export function inputsOf(config: ClientConfig, { fields, keyPath }: ServerEntry): Input[] {
  const declared = valueAt(config.value, [...keyPath.slice(0, -2), "inputs"]);
  const ids = Array.from(JSON.stringify(fields).matchAll(/\$\{input:([^}]+)\}/g), ([, id = ""]) => id);
  return [...new Set(ids)].map((id) => {
    const input = [declared].flat().find((it) => isFields(it) && it["id"] === id);
    const [description, preset] = [valueAt(input, ["description"]), valueAt(input, ["default"])];
    return {
      id,
      description: typeof description === "string" ? description : id,
      isPassword: valueAt(input, ["password"]) === true,
      preset: typeof preset === "string" ? preset : undefined,
    };
  });
}

function expander(
  config: ClientConfig,
  server: ServerEntry,
  folder: string,
  { env, answers = {} }: Surroundings,
): (text: string) => string {
  // Codex expands nothing, and only Gemini CLI takes a name without braces.
  if (config.isToml) return (text) => text;
  const takesBareNames =
    basename(config.path) === "settings.json" && basename(dirname(config.path)) !== ".vscode";
  const builtIn = new Map([
    ["workspaceFolder", folder],
    ["workspaceFolderBasename", basename(folder)],
    ["userHome", homedir()],
    ["pathSeparator", sep],
    ["/", sep],
  ]);
  function valueOf(variable: string): string | undefined {
    const [, kind, rest = ""] = /^(env|input):(?!-)(.*)$/s.exec(variable) ?? [];
    if (kind === "env") return env[rest] ?? "";
    if (kind === "input") {
      const answer = answers[rest] ?? inputsOf(config, server).find(({ id }) => id === rest)?.preset;
      if (answer !== undefined) return answer;
      throw new InputError(`It needs the input "${rest}". Measure it in the editor, which asks for that.`);
    }
    const [name = "", ...fallback] = variable.split(":-");
    return builtIn.get(name) ?? env[name] ?? (fallback.length > 0 ? fallback.join(":-") : undefined);
  }
  return (text) =>
    text.replace(/\$\{([^}]+)\}|\$(\w+)/g, (whole, braced?: string, bare?: string) =>
      bare !== undefined && !takesBareNames ? whole : (valueOf(braced ?? bare ?? "") ?? whole),
    );
}

const SECRET_NAME = /key|token|secret|passw|credential|auth|cookie/i;
const MIN_SECRET_LENGTH = 6;

/** A server that fails often quotes what it was given, and its words may go to a CI log. */
export function withoutSecrets(text: string, launch: Launch): string {
  const named: Array<[string, string | undefined]> =
    "url" in launch
      ? [...Object.entries(launch.headers), ...launch.url.searchParams]
      : [
          ...Object.entries(launch.env),
          ...launch.args.map((arg, at): [string, string] =>
            arg.includes("=")
              ? [arg.replace(/=.*/s, ""), arg.replace(/^[^=]*=/, "")]
              : [launch.args[at - 1] ?? "", arg],
          ),
        ];
  return named
    .flatMap(([name, value = ""]) => (SECRET_NAME.test(name) ? value.replace(/^(Bearer|Basic) +/i, "") : []))
    .filter((secret) => secret.length >= MIN_SECRET_LENGTH)
    .reduce((rest, secret) => rest.replaceAll(secret, "[removed]"), text)
    .replace(/(?<=:\/\/)[^\s/@]+@/g, "[removed]@");
}
