import { describe, test } from "vitest";
import { canRun } from "../editor/harness/programs";
import { driveAgent } from "./drivers";
import { casesOf, createProject, expectToPageThrough, rewrite } from "./project";
import { pythonIn, requireEnvironments } from "./python-environments";

const CASES = casesOf([
  ["smol_function.py", driveAgent],
  ["smol_class.py", driveAgent, ["page"]],
  ["crew_class.py", driveAgent],
  ["llama_function.py", driveAgent],
  ["adk_function.py", driveAgent, ["page"]],
  ["strands_function.py", driveAgent],
]);

describe.runIf(canRun("the Python frameworks, which micromamba and uv install", requireEnvironments))(
  "smolagents, CrewAI, LlamaIndex, ADK and Strands",
  () => {
    const folder = createProject("agents");

    test.each(CASES)("$file pages through 200 KB", (one) => {
      rewrite(folder, one);
      return expectToPageThrough(folder, one, [pythonIn("python-agents"), one.file]);
    });
  },
);
