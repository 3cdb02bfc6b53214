# LangChain's real agent, with a script for a model.
import asyncio
import unittest

from langchain.agents import create_agent
from langchain.tools import ToolRuntime, tool
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.types import Command
from samples import LOG, PIXEL, ROWS, asking_for_line, assert_first_page, assert_line, assert_list_form, assert_unknown

from context_budget_paging import READ_PAGE, memory_store, paginate, paging_middleware, read_page


class Script(BaseChatModel):
    """Each step is a tool's name, and its arguments or a function of the last result."""

    steps: list
    offered: list = []
    _llm_type = "script"

    def bind_tools(self, tools, **_):
        self.offered[:] = [it.name for it in tools]
        return self

    def _generate(self, messages, *_, **__):
        calls = [
            {"id": str(len(messages)), "name": name, "args": args(messages[-1].text) if callable(args) else args}
            for name, args in self.steps[:1]
        ]
        del self.steps[:1]
        return ChatResult(generations=[ChatGeneration(message=AIMessage("", tool_calls=calls))])


@tool(description="Synthetic", response_format="content_and_artifact")
def log():
    return LOG, ROWS


class Sync(unittest.TestCase):
    def invoke(self, agent, *given, **context):
        return agent.invoke(*given, **context)

    def results(self, tools, steps, context=None, **options):
        self.model = Script(steps=steps)
        agent = create_agent(self.model, tools, middleware=[paging_middleware(**options)])
        state = self.invoke(agent, {"messages": [("user", "Go")]}, context=context)
        return [message for message in state["messages"] if isinstance(message, ToolMessage)]

    def test_text_and_lists_are_paged_and_artifacts_are_not(self):
        rows = tool("rows", description="Synthetic")(lambda: ROWS)
        page, line, listed = self.results([log, rows], [("log", {}), ("read_page", asking_for_line), ("rows", {})])
        self.assertEqual(self.model.offered, ["log", "rows", "read_page"])
        assert_first_page(page.content)
        self.assertEqual(page.artifact, ROWS)
        assert_line(line.content)
        assert_list_form(listed.content)

    def test_errors_media_exempt_tools_and_final_answers_are_whole(self):
        image = [{"type": "image", "base64": PIXEL, "mime_type": "image/png"}]
        tools = [
            log,
            tool("failure", description="Synthetic")(lambda: ToolMessage(LOG, tool_call_id="3", status="error")),
            tool("picture", description="Synthetic")(lambda: image),
            tool("answer", description="Synthetic", return_direct=True)(lambda: LOG),
        ]
        results = self.results(tools, [(it.name, {}) for it in tools], exempt=["log"])
        self.assertEqual([it.content for it in results], [LOG, LOG, image, LOG])

    def test_a_command(self):
        @tool(description="Synthetic")
        def update(runtime: ToolRuntime):
            return Command(update={"messages": [ToolMessage(LOG, tool_call_id=runtime.tool_call_id)]})

        assert_line(self.results([update], [("update", {}), ("read_page", asking_for_line)])[1].content)

    def test_a_tool_of_the_users_is_called_read_page(self):
        own = tool("read_page", description="Synthetic")(lambda url: LOG)
        page, line = self.results([own], [("read_page", {"url": "a"}), ("read_result_page", asking_for_line)])
        assert_first_page(page.content, "read_result_page")
        assert_line(line.content)

    def test_a_fix_has_registered_the_reader(self):
        fixed = tool("fixed", description="Synthetic")(lambda: paginate(LOG, "read_page"))
        reader = tool("read_page", description=READ_PAGE)(lambda page_ref: read_page(page_ref))
        steps = [step for name in ("log", "fixed") for step in ((name, {}), ("read_page", asking_for_line))]
        results = self.results([log, fixed, reader], steps, store=memory_store())
        self.assertEqual(self.model.offered, ["log", "fixed", "read_page"])
        assert_line(results[1].content)
        assert_line(results[3].content)

    def test_scope_from_the_context(self):
        def result(step, user):
            return self.results([log], [step], {"user": user}, scope=lambda it: it.runtime.context["user"])[0].content

        ask = ("read_page", asking_for_line(result(("log", {}), "a")))
        assert_line(result(ask, "a"))
        assert_unknown(result(ask, "b"))


class Async(Sync):
    def invoke(self, agent, *given, **context):
        return asyncio.run(agent.ainvoke(*given, **context))
