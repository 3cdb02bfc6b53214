import { join } from "node:path";
import { beforeAll, describe, test } from "vitest";
import { canRun } from "../editor/harness/programs";
import { RUNTIME } from "../runtime/helpers";
import { driveAgent, driveMcp } from "./drivers";
import { casesOf, createProject, expectToPageThrough, expectToPass, rewrite } from "./project";
import { pythonIn, requireEnvironments } from "./python-environments";

const ALL_FIXES = ["page", "artifact", "server"];
const FIXTURES = {
  "python-frameworks": [
    ["anthropic_runner.py", driveAgent],
    ["dispatch.py", driveAgent],
    ["dispatch_openai.py", driveAgent],
    ["dispatch_gemini.py", driveAgent],
    ["google_genai.py", driveAgent, ["page"]],
    ["openai_agents.py", driveAgent, ALL_FIXES],
    ["pydantic_agent.py", driveAgent, ALL_FIXES],
    ["claude_agent_tools.py", driveMcp],
    ["mcp_fastmcp.py", driveMcp, ALL_FIXES],
    ["mcp_model.py", driveMcp, ["artifact"]],
    ["mcp_low_level.py", driveMcp, ALL_FIXES],
  ],
  "python-fastmcp": [
    ["mcp_v2.py", driveMcp, ALL_FIXES],
    ["mcp_v2_low_level.py", driveMcp, ALL_FIXES],
    ["fastmcp_server.py", driveMcp, ALL_FIXES],
    ["langchain_tools.py", driveAgent, ALL_FIXES],
  ],
};

describe.runIf(canRun("the Python frameworks, which micromamba and uv install", requireEnvironments))(
  "Python",
  () => {
    describe.each(Object.keys(FIXTURES))("in %s", (environment) => {
      const folder = createProject("python");
      const python = pythonIn(environment);
      const cases = casesOf(FIXTURES[environment]);

      beforeAll(() => cases.forEach((one) => rewrite(folder, one)));

      test("the rewritten files and the helper pass mypy --strict", () => {
        expectToPass(folder, python, "-m", "mypy", "--strict", "paging.py", ...cases.map(({ file }) => file));
      });

      test.each(cases)("$file pages through 200 KB", (one) =>
        expectToPageThrough(folder, one, [python, one.file]),
      );
    });

    describe("the helper's own checks", () => {
      const folder = createProject("python");
      const checks = join(import.meta.dirname, "../runtime/python_checks.py");

      test.each([
        ["python-oldest", "Builtins"],
        ["python-oldest", "Pagers"],
        ["python-frameworks", "Models"],
        ["python-fastmcp", "LangChain"],
      ])("pass in %s: %s", (environment, suite) => {
        expectToPass(folder, "env", `PYTHONPATH=${RUNTIME}`, pythonIn(environment), "-B", checks, suite);
      });
    });
  },
);
