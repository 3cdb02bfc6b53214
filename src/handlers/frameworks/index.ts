import type { Framework } from "../handler";

/** Where two find the same tool, the first wins. */
export const FRAMEWORKS: Framework[] = [];
