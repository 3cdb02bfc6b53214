import { join, sep } from "node:path";
import { CALL_HINT } from "../../../handlers/context-editing/calls";
import type { ProjectFile } from "../../../handlers/context-editing/neighbours";
import { editingOffers } from "../../../handlers/context-editing/offers";
import { Project } from "../../../handlers/project/project";
import type { Parse } from "../../../handlers/syntax/parser";
import { sourcesUnder } from "../../../load/sources";
import type { HandlerMethods, SearchScope } from "./protocol";
import { textOf } from "./scope";

const sources = new Project(join(__dirname, "wasm"));

async function parserFor(path: string, text: string): Promise<Parse> {
  await sources.open(path, text);
  return sources.parserFor(path);
}

export const offersIn: HandlerMethods["editingOffers"] = async (path, text, request, scope) => {
  if (!CALL_HINT.test(text)) return [];
  const isInScope = scope.folders.some((folder) => path.startsWith(join(folder.path, sep)));
  return editingOffers(text, await parserFor(path, text), request, async () =>
    isInScope ? readProject(scope) : null,
  );
};

export const findCalls: HandlerMethods["findCalls"] = async (request, scope) => {
  const project = await readProject(scope);
  const found = [];
  for (const { path, text } of project.filter((file) => CALL_HINT.test(file.text))) {
    const offers = await editingOffers(text, await parserFor(path, text), request, () =>
      Promise.resolve(project),
    );
    found.push(...offers.map((offer) => ({ ...offer, path })));
  }
  return found;
};

async function readProject(scope: SearchScope): Promise<ProjectFile[]> {
  const files: ProjectFile[] = [];
  // A file that is too large, or gone by now, must not hide the others.
  const listings = await Promise.all(scope.folders.map(({ path, excludes }) => sourcesUnder(path, excludes)));
  for (const path of new Set(listings.flatMap((paths) => paths ?? [])))
    files.push({ path, text: await textOf(path, scope).catch(() => "") });
  return files;
}
