import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { asObject, type JsonObject } from "../../importers/json";
import { parseConfig } from "../../mcp/config-syntax";
import { InputError } from "../../model/input-error";
import type { Environment } from "../upstreams";

export const homeIn = (env: Environment): string => env.HOME || homedir();

/** Empty if there is no such file. One that cannot be read may name a gateway, which calls must not go around. */
export async function readSettings(path: string): Promise<JsonObject> {
  const bytes = await readFile(path).catch((error: unknown) => {
    const { code, message } = error as NodeJS.ErrnoException;
    if (code !== "ENOENT" && code !== "ENOTDIR") throw new InputError(`Cannot read ${path}: ${message}`);
  });
  return bytes ? asObject(parseConfig(path, new TextDecoder().decode(bytes)).value) : {};
}
