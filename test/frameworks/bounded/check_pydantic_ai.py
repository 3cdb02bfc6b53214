# Pydantic AI's real agent, with a script for a model.
import unittest

from fastmcp import FastMCP
from pydantic_ai import (
    Agent,
    BinaryContent,
    FunctionToolset,
    ModelResponse,
    ModelRetry,
    RunContext,
    TextPart,
    Tool,
    ToolReturn,
)
from pydantic_ai.capabilities import Hooks
from pydantic_ai.mcp import MCPToolset
from pydantic_ai.messages import ToolCallPart
from pydantic_ai.models.function import FunctionModel
from samples import LOG, ROWS, asking_for_line, assert_first_page, assert_line, assert_list_form, assert_unknown

from context_budget_paging import bound_agent, bound_server, memory_store, paging_capability

READ_LINE = ("read_page", asking_for_line)


def returning(name, value):
    return Tool(lambda: value, name=name)


class Agents(unittest.TestCase):
    def results(self, agent, *steps, deps=None):
        """Each step is a tool's name, and its arguments or a function of the last result."""

        def script(messages, info):
            self.offered = sorted(tool.name for tool in info.function_tools)
            if len(messages) // 2 == len(steps):
                return ModelResponse([TextPart("Done")])
            name, args = steps[len(messages) // 2]
            return ModelResponse([ToolCallPart(name, args(messages[-1].parts[0].content) if callable(args) else args)])

        run = agent.run_sync("Go", model=FunctionModel(script), deps=deps)
        return [message.parts[0] for message in run.all_messages()[2::2]]

    def test_decorated_tools_and_toolsets(self):
        agent = Agent(toolsets=[FunctionToolset([returning("rows", ROWS)])], capabilities=[paging_capability()])
        agent.tool_plain(name="log")(lambda: LOG)
        page, line, listed = self.results(agent, ("log", {}), READ_LINE, ("rows", {}))
        self.assertEqual(self.offered, ["log", "read_page", "rows"])
        assert_first_page(page.content)
        assert_line(line.content)
        assert_list_form(listed.content)

    def test_errors_media_metadata_small_results_and_exempt_tools_are_unchanged(self):
        def failure():
            raise ModelRetry(LOG)

        image = BinaryContent(b"\x89PNG" * 9000, media_type="image/png")
        values = {"log": LOG, "small": ROWS[:2], "rich": ToolReturn([LOG, image], metadata=ROWS)}
        tools = [failure, *(returning(*it) for it in values.items())]
        agent = Agent(tools=tools, capabilities=[paging_capability(exempt=["log"])])
        *whole, rich = self.results(agent, *((name, {}) for name in ["failure", *values]))
        self.assertEqual([it.content for it in whole], [LOG, LOG, ROWS[:2]])
        self.assertEqual([rich.content[1].data, rich.metadata], [image.data, ROWS])
        assert_first_page(rich.content[0])

    def test_other_capabilities_see_the_whole_result(self):
        redaction = Hooks(after_tool_execute=lambda _, *, result, **__: result.replace("line 2400", "gone"))
        agent = Agent(tools=[returning("log", LOG)], capabilities=[redaction, paging_capability()])
        self.assertIn("gone: nothing", self.results(agent, ("log", {}), READ_LINE)[1].content)

    def test_a_tool_gets_another_tools_result_whole(self):
        agent = Agent(tools=[returning("log", LOG)], capabilities=[paging_capability()])

        @agent.tool
        async def outer(ctx: RunContext):
            return await ctx.tool_manager.handle_call(ToolCallPart("log", {})) == LOG

        self.assertIs(self.results(agent, ("outer", {}))[0].content, True)

    def test_a_tool_of_the_users_is_called_read_page(self):
        def read_page(url: str):
            return LOG

        agent = Agent(tools=[read_page], capabilities=[paging_capability()])
        page, line = self.results(agent, ("read_page", {"url": "a"}), ("read_result_page", asking_for_line))
        assert_first_page(page.content, "read_result_page")
        assert_line(line.content)

    def test_an_mcp_server_that_has_a_reader_of_its_own(self):
        server = bound_server(FastMCP("remote"), exempt=["whole"], store=memory_store())
        for name in ("whole", "paged"):
            server.tool(lambda: LOG, name=name)

        @server.tool
        def rows() -> list[dict]:
            return ROWS

        agent = Agent(toolsets=[MCPToolset(server)], capabilities=[paging_capability()])
        results = self.results(agent, ("whole", {}), READ_LINE, ("paged", {}), READ_LINE, ("rows", {}))
        self.assertEqual(self.offered, ["paged", "read_page", "rows", "whole"])
        assert_line(results[1].content)
        assert_line(results[3].content)
        self.assertIn("[Page 1 of", results[4].model_response_str())

    def test_scope_from_the_context(self):
        agent = Agent(tools=[returning("log", LOG)], capabilities=[paging_capability(scope=lambda ctx: ctx.deps)])
        ask = ("read_page", asking_for_line(self.results(agent, ("log", {}), deps="a")[0].content))
        assert_line(self.results(agent, ask, deps="a")[0].content)
        assert_unknown(self.results(agent, ask, deps="b")[0].content)

    def test_bound_agent_names_the_form_to_use(self):
        with self.assertRaisesRegex(TypeError, "paging_capability"):
            bound_agent(Agent())
