// All files here are synthetic.
import { expect, test } from "vitest";
import { findHandlers } from "../../../src/handlers/find";
import { writeProject } from "../parse";
import { after, found, handlerOf } from "./declared";

async function toolsIn(files) {
  const { open } = writeProject(files);
  const tools = [];
  for (const path of Object.keys(files))
    tools.push(...findHandlers(await open(path)).map((it) => `${path} ${it.framework} ${it.tool}`));
  return tools;
}

const READ = "def read(path):\n  return open(path).read()\n";

test.each([
  [`from smolagents import tool\n@tool\n${READ}`, "smolagents read"],
  [`from crewai.tools import tool\n@tool("Read it")\n${READ}`, "crewai Read it"],
  [
    `from google.adk import Agent\n${READ}t = []\nt.append(read)\nAgent(tools=t)\nAgent(tools=[read])`,
    "google-adk read",
  ],
  [
    `from llama_index.core.tools import FunctionTool\n${READ}FunctionTool.from_defaults(fn=read)`,
    "llamaindex read",
  ],
  [`TOOL_SPEC = {"name": "read"}\n${READ}`, "strands read"],
])("finds the one tool in %s", async (text, tool) => {
  expect(await found("a.py", text)).toEqual([tool]);
});

test.each([
  [
    "a plain function that two agents list",
    {
      "lib.py": `${READ}def other(): pass`,
      "a.py": "from google.adk import Agent\nfrom lib import read\nAgent(tools=[read])",
      "b.py": "from google.adk import Agent\nimport lib\nAgent(tools=[lib.read])",
    },
    ["lib.py google-adk read"],
  ],
  [
    "an imported function under a name of its own",
    {
      "lib.py": READ,
      "core.py": 'from fastmcp import FastMCP\nhub = FastMCP()\nNAME = "get"',
      "a.py": "from core import NAME, hub\nfrom lib import read\nhub.tool(name=NAME)(read)",
    },
    ["a.py mcp get"],
  ],
  [
    "the project's own decorator",
    {
      "core.py": "from fastmcp import FastMCP\nhub = FastMCP()\ndef expose(fn):\n  return hub.tool()(fn)",
      "a.py": `from core import expose\n@expose\n${READ}`,
    },
    ["a.py mcp read"],
  ],
  [
    "the project's own base class",
    {
      "base.py":
        "from crewai.tools import BaseTool\nclass Base(BaseTool):\n  def _run(self): return self.work()",
      "a.py": 'from base import Base\nclass ReadTool(Base):\n  name = "read"\n  def work(self): return 1',
    },
    ["a.py crewai read"],
  ],
])("lists %s once", async (_, files, tools) => {
  expect(await toolsIn(files)).toEqual(tools);
});

test("a page names a CrewAI tool as the model knows it", async () => {
  const text = `from crewai.tools import tool\n@tool("Read a PDFFile")\n${READ}`;
  expect((await handlerOf("a.py", text, "Read a PDFFile")).calledAs).toBe("read_a_pdf_file");
});

test.each([
  [`from smolagents import tool\n@tool\n${READ}`, /a docstring/],
  [`from smolagents import *\n@tool\n${READ}CodeAgent(tools=[read])`, /CodeAgent/],
])("declines %s", async (text, reason) => {
  expect(await after("accept", "a.py", text)).toMatch(reason);
});
