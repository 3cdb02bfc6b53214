import { resolve } from "node:path";
import { HandlerService } from "../handlers/service";
import { languageOf } from "../handlers/syntax/parser";
import type { Fix, FixKind, HandlerInfo } from "../handlers/types";
import type { Source } from "../load/sources";
import { InputError } from "../model/input-error";

export const NOT_UTF8 = "The file is not valid UTF-8, so rewriting it would damage it. Save it as UTF-8.";

export const service = new HandlerService(__dirname);

export async function handlersIn({ path, text }: Source): Promise<HandlerInfo[]> {
  if (!languageOf(path)) throw new InputError(`${path} is not a TypeScript, JavaScript or Python file.`);
  return service.inspect(resolve(path), text);
}

/** The fix of this kind, else the preferred one; or why there is none. */
export async function chooseFix(
  { path, text, isUtf8 }: Source,
  { tool, anchor, isPaged }: HandlerInfo,
  pageTokens: number,
  kind?: FixKind,
): Promise<Fix | { reason: string }> {
  if (isPaged) return { reason: "It is paged already." };
  if (!isUtf8) return { reason: NOT_UTF8 };
  const fixes = await service.fixes(resolve(path), text, { offset: anchor.start, tool, pageTokens });
  const fix = fixes.find((candidate) => kind === undefined || candidate.kind === kind);
  return fix ?? { reason: "No such fix applies to this handler." };
}
