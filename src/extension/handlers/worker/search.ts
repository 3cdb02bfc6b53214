import { handlersCalled } from "../../../handlers/search";
import type { HandlerService } from "../../../handlers/service";
import type { HandlerPlace, SearchScope } from "./protocol";
import { pathsIn, textOf } from "./scope";

export async function searchHandlers(
  service: HandlerService,
  name: string,
  scope: SearchScope,
): Promise<HandlerPlace[]> {
  const found = await handlersCalled(
    [name],
    await pathsIn(scope),
    async (path) => ({ path, text: await textOf(path, scope) }),
    ({ path, text }) => service.inspect(path, text, scope.unsaved),
  );
  return found.flat().map(({ source: { path, text }, handler: { tool, framework, anchor } }) => {
    const lines = text.slice(0, anchor.start).split("\n");
    return { tool, framework, path, line: lines.length, column: (lines.at(-1)?.length ?? 0) + 1 };
  });
}
