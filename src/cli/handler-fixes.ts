import { dirname, relative, resolve } from "node:path";
import type { Finding } from "../analysis/findings";
import { readExceptions, type Exceptions } from "../config/exceptions";
import { budgetFileFor } from "../config/find-budget-file";
import { perKey } from "../handlers/project/layout";
import { HandlerService } from "../handlers/service";
import { languageOf } from "../handlers/syntax/parser";
import type { Texts } from "../handlers/syntax/tree";
import { OUTDATED_HELPER, type Fault, type Fix, type FixKind, type HandlerInfo } from "../handlers/types";
import type { Source } from "../sources/sources";
import { InputError } from "../model/input-error";

export const NOT_UTF8 = "The file is not valid UTF-8, so rewriting it would damage it. Save it as UTF-8.";

export const service = new HandlerService(__dirname);

const exceptionsIn = perKey((budgetFile) => readExceptions(budgetFile || undefined));

export function exceptionsFor(file: string): Promise<Exceptions> {
  return exceptionsIn(budgetFileFor(dirname(file)) ?? "");
}

/** Without the faults that a comment or the budget file ignores. */
export async function handlersIn({ path, text }: Source): Promise<HandlerInfo[]> {
  if (!languageOf(path)) throw new InputError(`${path} is not a TypeScript, JavaScript or Python file.`);
  const handlers = await service.inspect(resolve(path), text);
  if (handlers.length === 0) return [];
  const exceptions = await exceptionsFor(path);
  return handlers.map((handler) => ({
    ...handler,
    faults: handler.faults.filter(
      ({ rule, cause }) => !exceptions.ignores(rule, handler.tool, path, cause.path),
    ),
  }));
}

/** It is placed at the read or the cut, which may be in another file than the tool's. */
export function findingOf({ rule, message, remedy, cause, line }: Fault, toolFile: string): Finding {
  const file = resolve(cause.path) === resolve(toolFile) ? toolFile : relative(".", cause.path);
  return { rule, severity: "warning", message, remedy, place: { file, line } };
}

/** One finding for each out-of-date helper, at the first file that is it or imports it. */
export class HelperFindings {
  private readonly reported = new Set<string>();

  async newIn({ path, text }: Source): Promise<Finding[]> {
    const { outdated, line } = (await service.helperUpdate(resolve(path), text)) ?? {};
    if (!outdated || this.reported.has(outdated.path)) return [];
    if ((await exceptionsFor(path)).ignores(OUTDATED_HELPER, undefined, path, outdated.path)) return [];
    this.reported.add(outdated.path);
    const { severity, message, remedy } = outdated;
    return [{ rule: OUTDATED_HELPER, severity, message, remedy, place: { file: path, line } }];
  }
}

/** The fix of this kind, else the preferred one; or why there is none. */
export async function chooseFix(
  { path, text, isUtf8 }: Source,
  { tool, anchor, isPaged }: HandlerInfo,
  pageTokens: number,
  kind?: FixKind,
  unsaved?: Texts,
): Promise<Fix | { reason: string }> {
  if (isPaged) return { reason: "It is paged already." };
  if (!isUtf8) return { reason: NOT_UTF8 };
  const request = { offset: anchor.start, tool, pageTokens, only: kind ?? "preferred", unsaved } as const;
  const [fix] = await service.fixes(resolve(path), text, request);
  return fix ?? { reason: "No such fix applies to this handler." };
}
