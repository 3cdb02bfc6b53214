# Each kind of server that is installed, called by the SDK's own client, which checks results against their schemas.
import asyncio
import contextlib
import json
import socket
import unittest
from importlib.metadata import version
from typing import Annotated

import fastmcp
import uvicorn
from fastmcp.server.auth import AccessToken, TokenVerifier
from fastmcp.server.middleware import Middleware
from fastmcp.tools import ToolResult
from mcp import types
from mcp.server import Server
from mcp.server.auth.settings import AuthSettings
from pydantic import BaseModel, ConfigDict, Field
from samples import (
    LOG,
    PAGE_CHARACTERS,
    PIXEL,
    ROWS,
    asking_for_line,
    assert_first_page,
    assert_line,
    assert_list_form,
    assert_unknown,
    id_in,
)

from context_budget_paging import READ_PAGE, bound_server, memory_store, paginate, read_page

IS_V2 = version("mcp").startswith("2.")
if IS_V2:
    from mcp import Client as connect
    from mcp.server.mcpserver import MCPServer as SdkServer
else:
    from mcp.server.fastmcp import FastMCP as SdkServer
    from mcp.shared.memory import create_connected_server_and_client_session as connect


def wire(model):
    return model.model_dump(by_alias=True, exclude_none=True, mode="json")


async def call(client, name, arguments=None):
    return wire(await client.call_tool(name, arguments or {}))


async def text(client, name, arguments=None):
    return (await call(client, name, arguments))["content"][0]["text"]


async def names(client):
    return [tool.name for tool in (await client.list_tools()).tools]


class Row(BaseModel):
    id: int
    name: str


class Closed(BaseModel):
    model_config = ConfigDict(extra="forbid")
    rows: list[Row]


class Long(BaseModel):
    rows: Annotated[list[Row], Field(min_length=2000)]


class Patterned(BaseModel):
    text: Annotated[str, Field(pattern="^line")]


def log() -> str:
    return LOG


def small() -> list[Row]:
    return ROWS[:2]


def rows() -> list[Row]:
    return [Row(**row) for row in ROWS]


def closed() -> Closed:
    return Closed(rows=ROWS)


def groups() -> dict[str, list[int]]:
    return {"ids": list(range(9000))}


def long() -> Long:
    return Long(rows=ROWS)


def patterned() -> Patterned:
    return Patterned(text=LOG)


def picture():
    return types.ImageContent(type="image", data=PIXEL, mimeType="image/png")


class HighLevel:
    def server(self, *tools, bound=True, **options):
        server = self.make("checked")
        server.tool()(log)
        if bound:
            self.assertIs(bound_server(server, **options), server)
        for tool in tools:
            server.tool()(tool)
        return server

    async def test_tools_registered_before_and_after(self):
        async with self.connect(self.server(rows)) as client:
            self.assertEqual(await names(client), ["log", "rows", "read_page"])
            page = await text(client, "log")
            assert_first_page(page)
            assert_line(await text(client, "read_page", asking_for_line(page)))
            assert_list_form(await text(client, "rows"))
            assert_unknown(await text(client, "read_page", {"page_ref": "0" * 32 + ":2"}))

    async def test_parameters_small_results_media_and_exempt_tools_are_unchanged(self):
        async def seen(**options):
            async with self.connect(self.server(small, picture, **options)) as client:
                schemas = [wire(tool)["inputSchema"] for tool in (await client.list_tools()).tools[:3]]
                return schemas, [await call(client, name) for name in ("log", "small", "picture")]

        self.assertEqual(await seen(exempt=["log"]), await seen(bound=False))

    async def test_structure_holds_the_header_whatever_its_schema_demands(self):
        async with self.connect(self.server(rows, closed, groups, long, patterned)) as client:
            for name in ("log", "rows", "closed", "groups", "long", "patterned"):
                structure = json.dumps((await call(client, name))["structuredContent"])
                self.assertLess(len(structure), PAGE_CHARACTERS)
                self.assertIn("[Page 2 of", await text(client, "read_page", {"page_ref": f"{id_in(structure)}:2"}))

    async def test_budget_of_one_tool(self):
        async with self.connect(self.server(rows, budgets={"log": 300})) as client:
            self.assertLess(len(await text(client, "log")), 1500)
            self.assertGreater(len(await text(client, "rows")), 1500)

    async def test_a_tool_of_the_users_is_called_read_page(self):
        def read_page(url: str) -> str:
            return LOG

        async with self.connect(self.server(read_page)) as client:
            page = await text(client, "read_page", {"url": "a"})
            assert_first_page(page, "read_result_page")
            assert_line(await text(client, "read_result_page", asking_for_line(page)))
            self.assertEqual(await names(client), ["log", "read_page", "read_result_page"])

    async def test_a_fix_has_registered_the_reader(self):
        def fixed() -> str:
            return paginate(LOG, "read_page", guide=True)

        def reader(page_ref: str) -> str:
            return read_page(page_ref)

        server = self.server(fixed, store=memory_store())
        server.tool(name="read_page", description=READ_PAGE)(reader)
        async with self.connect(server) as client:
            self.assertEqual(await names(client), ["log", "fixed", "read_page"])
            for name in ("log", "fixed"):
                assert_line(await text(client, "read_page", asking_for_line(await text(client, name))))

    async def test_a_tool_gets_another_tools_result_whole(self):
        async def outer() -> bool:
            return "line 3000" in str(await server.call_tool("log", {}))

        server = self.server(outer)
        async with self.connect(server) as client:
            self.assertEqual(await text(client, "outer"), "true")

    async def test_one_caller_cannot_read_anothers_result(self):
        async with serving(self.app_with_auth()) as url, contextlib.AsyncExitStack() as stack:
            first, renewed, second = [
                await stack.enter_async_context(fastmcp.Client(url, auth=token)) for token in ("a.1", "a.2", "b.1")
            ]
            ask = asking_for_line((await first.call_tool("log")).content[0].text)
            assert_line((await renewed.call_tool("read_page", ask)).content[0].text)
            assert_unknown((await second.call_tool("read_page", ask)).content[0].text)


@contextlib.asynccontextmanager
async def serving(app):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(app, log_level="critical"))
        running = asyncio.create_task(server.serve([listener]))
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        finally:
            server.should_exit = True
            await running


class Tokens(TokenVerifier):
    """All callers share one client. A token starts with its user."""

    async def verify_token(self, token):
        return AccessToken(token=token, client_id="app", scopes=[], claims={"sub": token[0]})


class Case(unittest.IsolatedAsyncioTestCase):
    async def asyncSetUp(self):
        asyncio.get_running_loop().set_debug(False)


class Sdk(HighLevel, Case):
    make, connect = SdkServer, staticmethod(connect)

    def app_with_auth(self):
        auth = {"issuer_url": "http://127.0.0.1", "resource_server_url": None}
        self.make = lambda name: SdkServer(name, token_verifier=Tokens(), auth=AuthSettings(**auth))
        return self.server().streamable_http_app()


class FastMcp(HighLevel, Case):
    make = fastmcp.FastMCP

    @contextlib.asynccontextmanager
    async def connect(self, server):
        async with fastmcp.Client(server) as client:
            yield client.session

    def app_with_auth(self):
        self.make = lambda name: fastmcp.FastMCP(name, auth=Tokens())
        return self.server().http_app()

    async def test_its_middleware_sees_whole_results(self):
        class Redaction(Middleware):
            async def on_call_tool(self, context, call_next):
                return ToolResult((await call_next(context)).content[0].text.replace("line 2400", "gone"))

        server = fastmcp.FastMCP("checked", middleware=[Redaction()])
        bound_server(server).tool(output_schema=None)(log)
        async with self.connect(server) as client:
            self.assertIn("gone: nothing", await text(client, "read_page", asking_for_line(await text(client, "log"))))

    async def test_only_the_server_that_a_client_talks_to_pages(self):
        for wrap, is_whole in ((lambda it: it, True), (bound_server, False)):
            parent = wrap(fastmcp.FastMCP("parent"))
            parent.mount(self.server(), namespace="child")
            async with self.connect(parent) as client:
                self.assertEqual(await text(client, "child_log") == LOG, is_whole)
                self.assertEqual(await names(client), ["child_log"] if is_whole else ["child_log", "read_page"])


class LowLevel(Case):
    RESULTS = {
        "log": {"content": [{"type": "text", "text": LOG}], "_meta": {"kept": LOG}},
        "failure": {"content": [{"type": "text", "text": LOG}], "isError": True},
        "drawn": {"content": [{"type": "text", "text": LOG}]},
    }

    def server(self, **options):
        def listed(params):
            first = [{"name": "log"}, {"name": "drawn", "_meta": {"ui": {"resourceUri": "ui://drawn"}}}]
            is_first = getattr(params, "cursor", None) is None
            tools = [{**it, "inputSchema": {"type": "object"}} for it in (first if is_first else [{"name": "failure"}])]
            return types.ListToolsResult.model_validate({"tools": tools, "nextCursor": "" if is_first else None})

        async def list_v1(request: types.ListToolsRequest):
            return listed(request and request.params)

        async def list_v2(context, params):
            return listed(params)

        async def call_v1(name, arguments):
            return types.CallToolResult.model_validate(self.RESULTS[name])

        if IS_V2:
            handlers = {"on_list_tools": list_v2, "on_call_tool": lambda _, params: call_v1(params.name, {})}
            return bound_server(Server("checked", **handlers), **options)
        server = bound_server(Server("checked"), **options)
        server.list_tools()(list_v1)
        server.call_tool()(call_v1)
        return server

    async def test_only_the_large_result_changes(self):
        async with connect(self.server()) as client:
            result = await call(client, "log")
            assert_line(await text(client, "read_page", asking_for_line(result["content"][0]["text"])))
            self.assertEqual(result["_meta"]["kept"], LOG)
            self.assertEqual([await text(client, "failure"), await text(client, "drawn")], [LOG, LOG])

    async def test_the_reader_is_on_one_page_of_the_list(self):
        async with connect(self.server()) as client:
            self.assertEqual(await names(client), ["log", "drawn", "read_page"])
            self.assertEqual([tool.name for tool in (await client.list_tools(cursor="")).tools], ["failure"])

    async def test_scope_from_the_context(self):
        async with connect(self.server(scope=lambda context: context.request_id)) as client:
            assert_unknown(await text(client, "read_page", asking_for_line(await text(client, "log"))))
