import { READER_TOOL } from "../handler";
import type { Route } from "../types";

const STATELESS =
  "A stateless HTTP server needs a store that outlasts a request, and replicas must share it: set CONTEXT_BUDGET_STORE to a shared folder, or pass a store.";

/** Where a fixed tool keeps its results, and what a deployment needs for that. */
export const STORAGE_NOTES: Record<Route, string[]> = {
  "same-tool": [
    "A tool that serves its own pages keeps a result over budget in the memory of its process.",
    STATELESS,
  ],
  reader: [
    `A result over budget is stored whole in ~/.cache/context-budget/results, and a new tool, ${READER_TOOL}, reads it.`,
    STATELESS,
  ],
};
