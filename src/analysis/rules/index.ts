import { bigStep } from "./big-step";
import { cacheBreak } from "./cache-break";
import { resultCapped, resultCut } from "./cut-results";
import { duplicateResult } from "./duplicate-result";
import { largeArguments } from "./large-arguments";
import { longInstructions } from "./long-instructions";
import { outputCut } from "./output-cut";
import { overBudget } from "./over-budget";
import { contextOverBudget, definitionsOverBudget, systemOverBudget } from "./part-budgets";
import { retryLoop } from "./retry-loop";
import type { Rule } from "./rule";
import { taskBuried } from "./task-buried";
import { callWithoutResult, resultWithoutCall } from "./unpaired";
import { unusedDefinitions } from "./unused-definitions";
import { windowFull } from "./window-full";

export const RULES: Rule[] = [
  overBudget,
  resultCapped,
  resultCut,
  largeArguments,
  duplicateResult,
  retryLoop,
  bigStep,
  systemOverBudget,
  definitionsOverBudget,
  contextOverBudget,
  unusedDefinitions,
  longInstructions,
  windowFull,
  outputCut,
  callWithoutResult,
  resultWithoutCall,
  cacheBreak,
  taskBuried,
];
