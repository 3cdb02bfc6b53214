# The real runner of OpenAI Agents, with a script for a model.
import asyncio
import json
import sys
import unittest

from agents import (
    Agent,
    Model,
    ModelResponse,
    Runner,
    RunState,
    ToolGuardrailFunctionOutput,
    ToolOutputImage,
    ToolOutputText,
    Usage,
    function_tool,
    tool_output_guardrail,
)
from agents.mcp import MCPServerStdio
from openai.types.responses import ResponseFunctionToolCall, ResponseOutputMessage
from samples import LOG, PIXEL, ROWS, asking_for_line, assert_first_page, assert_line, assert_list_form, assert_unknown

from context_budget_paging import bound_agent

READ_LINE = ("read_page", asking_for_line)
SERVER = """
from mcp.server.fastmcp import FastMCP
from samples import LOG
from context_budget_paging import bound_server, memory_store
server = bound_server(FastMCP("remote", log_level="ERROR"), exempt=["whole"], tokens=1000, store=memory_store())
for name in ("whole", "paged"):
    server.tool(name)(lambda: LOG)
server.run()
"""


class Script(Model):
    """Each step is a tool's name, and its arguments or a function of the last result."""

    stream_response = None

    def __init__(self, *steps):
        self.steps = list(steps)

    async def get_response(self, *, input, tools, **_):
        self.offered = [tool.name for tool in tools]
        self.results = [item["output"] for item in input if "output" in item]
        text = {"type": "output_text", "text": "Done", "annotations": []}
        item = ResponseOutputMessage(id="1", type="message", role="assistant", status="completed", content=[text])
        if self.steps:
            name, args = self.steps.pop(0)
            given = json.dumps(args(json.dumps(self.results[-1])) if callable(args) else args)
            item = ResponseFunctionToolCall(type="function_call", call_id=f"c{len(input)}", name=name, arguments=given)
        return ModelResponse([item], Usage(), None)


def returning(name, value, **settings):
    return function_tool(lambda: value, name_override=name, **settings)


def results(agent, *steps, context=None):
    agent.model = Script(*steps)
    asyncio.run(Runner.run(agent, "Go", context=context))
    return agent.model.results


class Agents(unittest.TestCase):
    def test_tools_given_before_after_and_to_a_clone(self):
        agent = bound_agent(Agent("a", tools=[returning("log", LOG)]))
        agent.tools.append(returning("rows", ROWS))
        page, line, listed = results(agent, ("log", {}), READ_LINE, ("rows", {}))
        self.assertEqual(agent.model.offered, ["log", "rows", "read_page"])
        assert_first_page(page)
        assert_line(line)
        assert_list_form(listed)
        assert_line(results(agent.clone(tools=[returning("other", LOG)]), ("other", {}), READ_LINE)[1])

    def test_another_agent_gets_a_shared_tools_result_whole(self):
        tools = [returning("log", LOG)]
        assert_first_page(results(bound_agent(Agent("a", tools=tools)), ("log", {}))[0])
        self.assertEqual(results(Agent("b", tools=tools), ("log", {})), [LOG])

    def test_media_small_results_and_exempt_tools_are_unchanged(self):
        image = ToolOutputImage(image_url=f"data:image/png;base64,{PIXEL}")
        values = {"log": LOG, "small": ROWS[:2], "both": [image, ToolOutputText(text=LOG)]}
        agent = bound_agent(Agent("a", tools=[returning(*it) for it in values.items()]), exempt=["log"])
        whole, small, (page, media) = results(agent, *((name, {}) for name in values))
        self.assertEqual([whole, small, media["image_url"]], [LOG, str(ROWS[:2]), image.image_url])
        assert_first_page(page["text"])

    def test_a_final_output_is_whole(self):
        for behavior in ("stop_on_first_tool", {"stop_at_tool_names": ["log"]}):
            agent = Agent("a", model=Script(("log", {})), tools=[returning("log", LOG)], tool_use_behavior=behavior)
            self.assertEqual(asyncio.run(Runner.run(bound_agent(agent), "Go")).final_output, LOG)

    def test_a_tools_guardrail_sees_the_whole_result(self):
        @tool_output_guardrail
        def secrets(data):
            verdict = ToolGuardrailFunctionOutput
            return verdict.reject_content("Withheld") if "line 2400" in data.output else verdict.allow()

        agent = bound_agent(Agent("a", tools=[returning("log", LOG, tool_output_guardrails=[secrets])]))
        self.assertEqual(results(agent, ("log", {})), ["Withheld"])

    def test_a_saved_run_resumes_after_approval(self):
        async def run():
            saved = (await Runner.run(agent, "Go")).to_state().to_string()
            state = await RunState.from_string(agent, saved)
            state.approve(state.get_interruptions()[0])
            await Runner.run(agent, state)

        model = Script(("log", {}), READ_LINE, ("gated", {}), READ_LINE)
        tools = [returning("log", LOG), returning("gated", LOG, needs_approval=True)]
        agent = bound_agent(Agent("a", model=model, tools=tools))
        asyncio.run(run())
        assert_line(model.results[3])

    def test_a_tool_of_the_users_is_called_read_page(self):
        @function_tool
        def read_page(url: str):
            return LOG

        steps = [("read_page", {"url": "a"}), ("read_result_page", asking_for_line)]
        page, line = results(bound_agent(Agent("a", tools=[read_page])), *steps)
        assert_first_page(page, "read_result_page")
        assert_line(line)

    def test_an_mcp_server_that_has_a_reader_of_its_own(self):
        async def run():
            start = {"command": sys.executable, "args": ["-B", "-c", f"import sys; sys.path = {sys.path}{SERVER}"]}
            async with MCPServerStdio(start, client_session_timeout_seconds=60) as server:
                await Runner.run(bound_agent(Agent("a", model=model, mcp_servers=[server])), "Go")

        model = Script(("whole", {}), READ_LINE, ("paged", {}), READ_LINE)
        asyncio.run(run())
        self.assertEqual(model.offered, ["whole", "paged", "read_page"])
        assert_line(model.results[1])
        assert_line(model.results[3][0]["text"])

    def test_scope_from_the_context(self):
        agent = bound_agent(Agent("a", tools=[returning("log", LOG)]), scope=lambda call: call.context)
        ask = ("read_page", asking_for_line(results(agent, ("log", {}), context="a")[0]))
        assert_line(results(agent, ask, context="a")[0])
        assert_unknown(results(agent, ask, context="b")[0])
