// The part of `analyze` that leads from a tool over budget to its code.
import { homedir } from "node:os";
import { join, relative, resolve } from "node:path";
import type { Budgets } from "../analysis/budgets";
import { handlerBudget } from "../analysis/tool-names";
import { folderWith } from "../handlers/project/files";
import { foldersUp, PROJECT_MARKS } from "../handlers/project/layout";
import { handlersCalled } from "../handlers/search";
import { readSource } from "../sources/sources";
import { toolSourcesUnder } from "../sources/tool-sources";
import { chooseFix, handlersIn } from "./handler-fixes";
import { adviceAfterDecline, asArgument } from "./server-fix";
import { inert, styled } from "./terminal";

const MAX_HANDLERS_EACH = 3;

/** Empty where the working folder is in no project, or has none of their handlers. */
export async function handlerSection(tools: string[], budgets: Budgets): Promise<string[]> {
  const project = folderWith(process.cwd(), ...PROJECT_MARKS);
  // A home folder may be a repository too.
  if (!project || foldersUp(resolve(homedir())).includes(project)) return [];
  const paths = (await toolSourcesUnder(".")) ?? [];
  const found = await handlersCalled(tools, paths, readSource, handlersIn);

  const lines: string[] = [];
  for (const { source, handler } of found.flatMap((places) => places.slice(0, MAX_HANDLERS_EACH))) {
    const file = relative(".", source.path);
    const fix = await chooseFix(source, handler, handlerBudget(budgets, handler.tool));
    // The name is the one in the code, never the transcript's. A leading dash would read as a flag.
    const path = asArgument(file.startsWith("-") ? `.${join("/", file)}` : file);
    const next =
      "reason" in fix
        ? fix.reason + (await adviceAfterDecline(file, handler))
        : `context-budget fix ${path} --tool ${asArgument(handler.tool)}`;
    lines.push(inert(`  ${handler.tool}  ${file}:${handler.line}`), inert(`    ${next}`));
  }
  return lines.length > 0 ? [styled("bold", "Handlers of the tools over budget"), ...lines] : [];
}
