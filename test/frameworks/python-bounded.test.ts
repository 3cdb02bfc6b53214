// Runs the checks in ./bounded, which put the one line on each Python framework.
import { join } from "node:path";
import { describe, test } from "vitest";
import { canRun } from "../editor/harness/programs";
import { scratchFolder } from "../runtime/helpers";
import { expectToPass } from "./project";
import { pythonIn, requireEnvironments } from "./python-environments";

const SETTINGS = [
  `PYTHONPATH=${join(import.meta.dirname, "../../python")}:${join(import.meta.dirname, "bounded")}`,
  "PYTHONDONTWRITEBYTECODE=1",
  "OPENAI_AGENTS_DISABLE_TRACING=1",
  "LANGSMITH_TRACING=false",
  "FASTMCP_CHECK_FOR_UPDATES=off",
];

describe.runIf(canRun("the Python frameworks, which micromamba and uv install", requireEnvironments))(
  "one line bounds every tool",
  () => {
    test.each([
      ["python-frameworks", ["check_mcp", "check_openai_agents", "check_pydantic_ai"]],
      ["python-fastmcp", ["check_mcp", "check_langchain"]],
    ])("in %s: %s", (environment, checks) => {
      const command = [pythonIn(environment), "-m", "unittest", "--buffer", ...checks];
      expectToPass(scratchFolder(), "env", ...SETTINGS, ...command);
    });
  },
);
