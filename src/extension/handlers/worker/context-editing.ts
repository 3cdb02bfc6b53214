import { join, sep } from "node:path";
import { CALL_HINT } from "../../../handlers/context-editing/calls";
import { editingOffers, uneditedCalls } from "../../../handlers/context-editing/offers";
import { Project } from "../../../handlers/project/project";
import type { HandlerMethods } from "./protocol";
import { pathsIn, textOf } from "./scope";

const project = new Project(join(__dirname, "wasm"));

export const hasCallAt: HandlerMethods["hasCallAt"] = async (path, text, at) =>
  CALL_HINT.test(text) && uneditedCalls(await project.open(path, text), at).length > 0;

export const offersIn: HandlerMethods["editingOffers"] = async (path, text, request, scope) => {
  if (!CALL_HINT.test(text)) return [];
  const isInScope = scope.folders.some((folder) => path.startsWith(join(folder.path, sep)));
  await project.open(path, text, scope.unsaved);
  return editingOffers(text, project.parserFor(path), request, isInScope);
};

export const findCalls: HandlerMethods["findCalls"] = async (request, scope) => {
  const found = [];
  for (const path of await pathsIn(scope)) {
    // A file that is too large, or gone by now, must not hide the others.
    const offers = await offersIn(path, await textOf(path, scope).catch(() => ""), request, scope);
    found.push(...offers.map((offer) => ({ ...offer, path })));
  }
  return found;
};
