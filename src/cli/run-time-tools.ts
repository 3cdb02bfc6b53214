import { resolve } from "node:path";
import type { Source } from "../sources/sources";
import { service } from "./handler-fixes";
import { inert } from "./terminal";

export interface RunTimeReport {
  file: string;
  line: number;
}

export async function runTimeToolsIn({ path, text }: Source): Promise<RunTimeReport[]> {
  const places = await service.runTimePlaces(resolve(path), text);
  return places.map(({ line }) => ({ file: path, line }));
}

export function describeRunTime(places: RunTimeReport[]): string[] {
  if (places.length === 0) return [];
  return [
    "\nTools made at run time cannot be checked:",
    ...places.map(({ file, line }) => `  ${inert(file)}:${line}`),
    "Page them where the server or agent is created: context-budget fix FILE --as server",
  ];
}
