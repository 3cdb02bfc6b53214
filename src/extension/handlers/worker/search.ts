import { bareToolName } from "../../../analysis/budgets";
import { handlersNamed } from "../../../analysis/tool-names";
import type { HandlerService } from "../../../handlers/service";
import type { HandlerPlace, SearchScope } from "./protocol";
import { pathsIn, textOf } from "./scope";

export async function searchHandlers(
  service: HandlerService,
  name: string,
  scope: SearchScope,
): Promise<HandlerPlace[]> {
  // Only a file with every word of the name is parsed. The code may join them in another way.
  const words =
    bareToolName(name)
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? [];

  async function handlersIn(path: string): Promise<HandlerPlace[]> {
    const text = await textOf(path, scope);
    const lowerCase = text.toLowerCase();
    if (!words.every((word) => lowerCase.includes(word))) return [];
    const handlers = await service.inspect(path, text, scope.unsaved);
    return handlers.map(({ tool, framework, anchor }) => {
      const lines = text.slice(0, anchor.start).split("\n");
      return { tool, framework, path, line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
    });
  }

  const places: HandlerPlace[] = [];
  for (const path of await pathsIn(scope)) {
    // A file that is too large, or gone by now, must not hide the others.
    places.push(...(await handlersIn(path).catch(() => [])));
  }
  return handlersNamed(name, places);
}
