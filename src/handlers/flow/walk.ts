// The state of a trace, and the steps that the judging of a library's call may take in it.
import type { Call } from "../syntax/expressions";
import type { Node } from "../syntax/tree";
import type { Findings } from "./flow";
import { framesOf, type Frame } from "./frames";
import type { Declared } from "./inputs";
import { ONE_ITEM } from "./parts";

/** What is wanted of the expression being visited. */
export interface Want {
  /** The members that are then taken from it, in order. */
  fields: string[];
  /** It is gathered once for each round of a loop. */
  repeated: boolean;
  /** The code that runs once for each of the items that it is gathered from. */
  loops: Node[];
  frame: Frame | undefined;
  /** Only what an unknown method makes of it is wanted, so it may well be a client and no data. */
  isOwner: boolean;
}

export const WHOLE: Want = { fields: [], repeated: false, loops: [], frame: undefined, isOwner: false };

export interface Walker {
  readonly found: Findings;
  readonly tool: Declared;
  visit(expression: Node, want: Want): void;
  visitAll(nodes: Node[], want: Want): void;
  /** Leaves out those that report a failure. */
  visitResults(nodes: Node[], want: Want): void;
  visitItemOf(list: Node, want: Want): void;
  visitFunction(fn: Node, call: Call, want: Want): void;
  /** Walks with findings of its own, which tell what this limit alone is put on. */
  behind(limit: Node, walk: (walker: Walker) => void): Findings;
  /** Nothing is known of this value, which matters unless only a small field of it is wanted. */
  end(node: Node, want: Want): void;
}

export const inLoop = (want: Want, loop: Node | undefined): Want =>
  loop ? { ...want, loops: [...want.loops, loop] } : want;

/** What is wanted of each item of a list that is built from another. */
export const itemsOf = (want: Want): Want =>
  want.fields[0] === ONE_ITEM
    ? { ...want, fields: want.fields.slice(1) }
    : { ...want, fields: [], repeated: true };

export function runsForEachItem(node: Node, { loops, frame }: Want): boolean {
  const places = [node, ...framesOf(frame).map(({ call }) => call.node)];
  return loops.some((loop) => places.some((place) => loop.contains(place)));
}
