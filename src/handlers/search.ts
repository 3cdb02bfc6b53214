// From the names of tools in a transcript to their handlers.
import { bareToolName } from "../analysis/budgets";
import { handlersNamed } from "../analysis/tool-names";
import type { HandlerInfo } from "./types";

export interface Found<Source> {
  tool: string;
  source: Source;
  handler: HandlerInfo;
}

/** For each name, the handlers that it may mean. */
export async function handlersCalled<Source extends { text: string }>(
  names: string[],
  paths: Iterable<string>,
  read: (path: string) => Promise<Source>,
  inspect: (source: Source) => Promise<HandlerInfo[]>,
): Promise<Found<Source>[][]> {
  // Only a file with every word of a name is parsed. The code may join them in another way.
  const wordings = names.map(
    (name) =>
      bareToolName(name)
        .toLowerCase()
        .match(/[a-z\d]+/g) ?? [],
  );

  async function foundIn(path: string): Promise<Found<Source>[]> {
    const source = await read(path);
    const lowerCase = source.text.toLowerCase();
    if (!wordings.some((words) => words.every((word) => lowerCase.includes(word)))) return [];
    return (await inspect(source)).map((handler) => ({ tool: handler.tool, source, handler }));
  }

  const found: Found<Source>[] = [];
  // A file that is too large, or gone by now, must not hide the others.
  for (const path of paths) found.push(...(await foundIn(path).catch(() => [])));
  return names.map((name) => handlersNamed(name, found));
}
