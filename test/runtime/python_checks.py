# What only the Python helper meets: values that are not JSON, threads and coroutines.
# test/frameworks runs this.
import asyncio
import collections
import dataclasses
import json
import re
import sys
import tempfile
import time
import unittest
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from decimal import Decimal
from typing import Literal
from unittest import mock

from paging import create_pager, disk_store, memory_store, paginate, paginate_list, read_page

LOG = "".join(f"line {n}: ok\n" for n in range(3000))
HEADER = re.compile(r"\[Page \d+ of \d+\. (?:Next: [^{]+(\{.*\})|End)\](?: \[.*\])?\n")


def whole(page):
    header = HEADER.match(page)
    return page[header.end() :] + (whole(read_page(json.loads(header[1])["page_ref"])) if header[1] else "")


@dataclasses.dataclass(frozen=True)
class Run:
    id: int
    log: str


class Builtins(unittest.TestCase):
    def test_an_awaitable_is_paged_when_it_is_done(self):
        self.assertEqual(whole(asyncio.run(paginate(asyncio.sleep(0, LOG), "run"))), LOG)

    def test_values_with_no_json_pass(self):
        circular = {"log": LOG}
        circular["self"] = circular
        for value in (LOG.encode(), ValueError(LOG), iter([LOG]), Run, circular):
            self.assertIs(paginate(value, "run"), value)

    def test_text_beside_an_opaque_image_is_paged(self):
        image = object()
        page, kept = paginate([LOG, image], "run")
        self.assertEqual((whole(page), kept), (LOG, image))

    def test_a_pair_can_still_be_unpacked(self):
        page, failed = paginate((LOG, False), "run")
        self.assertEqual((whole(page), failed), (LOG, False))

    def test_a_dataclass_stays_one(self):
        run = Run(7, LOG)
        paged = paginate(run, "run")
        self.assertEqual((Run(paged.id, whole(paged.log)), run.log), (run, LOG))

    def test_database_rows_are_paged(self):
        [(page,)] = paginate([(n, date(2020, 1, 2), Decimal("1.50")) for n in range(900)], "run")
        self.assertEqual(json.loads(whole(page)), [[n, "2020-01-02", "1.50"] for n in range(900)])

    def test_a_page_in_a_dictionary_allows_for_json_dumps(self):
        # Each \u4e0a is at least three tokens: the escape, the digits and the letters.
        paged = paginate({"text": "上下文" * 3000}, "run")
        self.assertLess(json.dumps(paged).count("\\u"), 2000 / 3)

    def test_threads_share_the_store(self):
        texts = [f"{n} {LOG[:6000]}" for n in range(32)]
        with ThreadPoolExecutor(8) as pool:
            self.assertEqual(list(pool.map(lambda text: whole(paginate(text, "read_page")), texts)), texts)

    def test_a_page_in_a_dictionary_is_fuller_when_nothing_spells_it_out(self):
        value = {"text": "上下文" * 3000}
        spelled = paginate(value, "run", family="o200k", ensure_ascii=True)["text"]
        plain = paginate(value, "run", family="o200k")["text"]
        self.assertEqual((whole(spelled), whole(plain)), (value["text"], value["text"]))
        self.assertLess(len(spelled), 2000 / 3 + 200)
        self.assertGreater(len(plain), 2000)

    def test_a_range_counts_code_points(self):
        result_id = re.search("[0-9a-f]{32}", paginate("😀a" * 9000, "run"))[0]
        self.assertEqual(whole(read_page(f"{result_id}:2-5")), "😀a😀")

    def test_numbers_keep_their_digits(self):
        digits = "1234567.123456789012345678"
        rows = [{"sum": Decimal(digits), "ratio": 0.1 + 0.2, "big": 10**30 + 1, "log": LOG[:900]}] * 40
        for value, written in (
            (rows, f'"{digits}"'),
            (json.dumps(rows, default=str).replace(f'"{digits}"', digits), digits),
        ):
            result_id = re.search('"([0-9a-f]{32}):item', str(paginate_list(value, "run")))[1]
            item = whole(read_page(f"{result_id}:item40")).replace(" ", "")
            self.assertIn(f'"sum":{written},"ratio":0.30000000000000004,"big":1{"0" * 29}1,', item)

    def test_one_odd_row_does_not_let_the_others_through(self):
        class Colour:
            __slots__ = ("_secret",)

            def __str__(self):
                return "red"

        for odd, written in (
            ({7}, [7]),
            (Colour(), "red"),
            (b"ab", "b'ab'"),
            ({date(2020, 1, 2): 1}, {"2020-01-02": 1}),
        ):
            rows = [{"n": n, "title": f"Row {n} of the table", "tags": []} for n in range(300)]
            [paged] = paginate([*rows, {"tags": odd}], "run")
            self.assertEqual(json.loads(whole(paged["page"])), [*rows, {"tags": written}])

    def test_sets_and_queues_stay_so(self):
        for kind in (set, frozenset, collections.deque):
            paged = paginate({"seen": kind(range(5000))}, "run")["seen"]
            self.assertIsInstance(paged, kind)
            self.assertEqual([sorted(json.loads(whole(page))) for page in paged], [list(range(5000))])

    def test_objects_that_hide_their_data_are_not_turned_into_text(self):
        rows = [object() for _ in range(5000)]
        self.assertIs(paginate(rows, "run"), rows)

    def test_slots_and_private_state_are_kept(self):
        @dataclasses.dataclass
        class Slotted:
            __slots__ = ("log", "_token")
            log: str

        value = Slotted(LOG)
        value._token = LOG
        paged = paginate(value, "run")
        self.assertEqual((whole(paged.log), paged._token, value.log), (LOG, LOG, LOG))

    def test_a_dataclass_keeps_the_types_of_its_fields(self):
        @dataclasses.dataclass
        class Series:
            state: Literal["still running"]
            name: str
            points: list[int]

        paged = paginate(Series("still running", "load", list(range(5000))), "run")
        self.assertEqual((paged.state, paged.points), ("still running", list(range(len(paged.points)))))
        self.assertEqual(json.loads(whole(paged.name))["points"], list(range(5000)))

    def test_the_second_of_a_pair_is_an_artifact_only_with_langchain(self):
        self.assertEqual(whole(paginate(("out", LOG), "run")[1]), LOG)
        with mock.patch.dict(sys.modules, langchain_core=object()):
            page, artifact = paginate((LOG, LOG), "run")
        self.assertEqual((whole(page), artifact), (LOG, LOG))


class SlowStore:
    def __init__(self):
        self.texts = {}

    async def get(self, result_id):
        return json.loads(self.texts.get(result_id, "null"))

    async def set(self, result_id, result, keep):
        await asyncio.sleep(0)
        self.texts[result_id] = json.dumps(result)


def find(page, text):
    return f"{re.search('[0-9a-f]{32}', page)[0]}:find={text}"


class Pagers(unittest.IsolatedAsyncioTestCase):
    async def test_an_asynchronous_store_serves_another_pager(self):
        store = SlowStore()
        page = await create_pager(store=store).apaginate(asyncio.sleep(0, LOG))
        self.assertIn("\n2401: line 2400: ok\n", await create_pager(store=store).aread_page(find(page, "line 2400")))

    def test_an_asynchronous_store_is_refused_by_the_other_methods(self):
        with self.assertRaisesRegex(TypeError, "use apaginate"):
            create_pager(store=SlowStore()).paginate(LOG)

    async def test_a_store_that_fails_loses_nothing(self):
        errors, down = [], ConnectionError()
        for kind in (mock.Mock, mock.AsyncMock):
            store = mock.Mock(get=kind(side_effect=down), set=kind(side_effect=down))
            pager = create_pager(store=store, on_error=errors.append)
            self.assertIs(await pager.apaginate(LOG), LOG)
            self.assertIn("Try the same page_ref again", await pager.aread_page("0" * 32 + ":2"))
        self.assertEqual(errors, [down] * 4)

    async def test_a_handler_that_fails_still_raises(self):
        with self.assertRaises(KeyError):
            await create_pager().apaginate(mock.AsyncMock(side_effect=KeyError)())

    def test_a_result_is_read_only_in_its_scope(self):
        pager = create_pager(store=memory_store())
        ref = find(pager.paginate(LOG, scope="one"), "line 2400")
        found = ["1 match" in pager.read_page(ref, scope=scope) for scope in ("one", "two", None)]
        self.assertEqual(found, [True, False, False])

    def test_a_result_expires_when_it_is_not_used(self):
        with tempfile.TemporaryDirectory() as folder:
            for store in (memory_store(expire_after_seconds=60), disk_store(folder, expire_after_seconds=60)):
                pager, start, found = create_pager(store=store), time.time(), []
                ref = find(pager.paginate(LOG), "line 2400")
                for seconds in (50, 100, 170):
                    with mock.patch("time.time", return_value=start + seconds):
                        found.append("1 match" in pager.read_page(ref))
                self.assertEqual(found, [True, True, False])

    def test_a_counter_decides_where_pages_end(self):
        page = create_pager(store=memory_store(), count=len, tokens=1000).paginate(LOG)
        self.assertTrue(850 < len(page) <= 1000, len(page))

    def test_a_misspelt_option_is_refused(self):
        with self.assertRaisesRegex(TypeError, "scoop"):
            paginate("small", "run", scoop="one")


class LangChain(unittest.TestCase):
    def test_an_artifact_stays_whole(self):
        from langchain_core.messages import ToolMessage
        from langchain_core.tools import tool
        from langgraph.types import Command

        @tool(response_format="content_and_artifact")
        def run():
            """Runs."""
            return paginate((LOG, {"log": LOG}), "run")

        message = ToolMessage(LOG, artifact={"log": LOG}, tool_call_id="1")
        command = paginate(Command(update={"log": LOG, "messages": [message]}), "run")
        self.assertEqual(command.update["log"], LOG)
        called = run.invoke({"type": "tool_call", "name": "run", "args": {}, "id": "1"})
        for paged in (called, paginate(message, "run"), *paginate([message], "run"), *command.update["messages"]):
            self.assertEqual((whole(paged.content), paged.artifact), (LOG, {"log": LOG}))


class Models(unittest.TestCase):
    def test_an_mcp_result_stays_valid(self):
        from mcp.types import CallToolResult, ImageContent, TextContent

        image = ImageContent(type="image", data="QUJD" * 9000, mimeType="image/png")
        structured = {"lines": LOG.splitlines()}
        result = CallToolResult(content=[TextContent(type="text", text="Done"), image], structuredContent=structured)
        self.assertIs(paginate(result, "run"), result, "its structure has no place for a header")
        paged = paginate(result, "run", page_field="page")
        paged = CallToolResult.model_validate_json(paged.model_dump_json(by_alias=True, warnings="error"))
        self.assertEqual(paged.content[:2], result.content)
        self.assertEqual(json.loads(whole(paged.content[2].text)), structured)
        self.assertEqual(json.loads(whole(paged.structuredContent["page"])), structured)
        self.assertLess(len(paged.structuredContent["lines"]), 200)
        failed = result.model_copy(update={"isError": True})
        self.assertIs(paginate(failed, "run"), failed)

    def test_a_list_of_models_stays_one(self):
        from pydantic import BaseModel

        class Hit(BaseModel):
            id: int
            body: str

        class Hits(BaseModel):
            hits: list[Hit]

        class Scores(BaseModel):
            scores: list[int]

        [hit] = paginate_list(Hits(hits=[Hit(id=n, body=LOG[:900]) for n in range(40)]), "run").hits
        self.assertIsInstance(hit, Hit)
        self.assertEqual(json.loads(HEADER.sub("", hit.body))["total"], 40)
        scores = Scores(scores=list(range(5000)))
        self.assertIs(paginate(scores, "run"), scores)

    def test_a_pair_of_content_and_structure_is_paged_in_both(self):
        from mcp.types import TextContent

        [block], structured = paginate(([TextContent(type="text", text=LOG)], {"log": LOG}), "run")
        self.assertEqual((whole(block.text), whole(structured["log"])), (LOG, LOG))

    def test_what_the_model_never_sees_stays_whole(self):
        from fastmcp.tools import ToolResult
        from mcp.types import CallToolResult, EmbeddedResource, TextResourceContents
        from pydantic import BaseModel, Field, PrivateAttr
        from pydantic_ai import ImageUrl, ToolReturn

        hidden = {"log": LOG}
        resource = EmbeddedResource(type="resource", resource=TextResourceContents(uri="file:///log", text=LOG))
        paged = paginate(CallToolResult(content=[resource], _meta=hidden), "run")
        self.assertEqual((whole(paged.content[0].resource.text), paged.meta), (LOG, hidden))

        paged = paginate(ToolResult(LOG, structured_content=hidden, meta=hidden), "run")
        self.assertEqual([whole(paged.content[0].text), whole(paged.structured_content["log"])], [LOG, LOG])
        self.assertEqual(paged.meta, hidden)

        image = ImageUrl("https://example.com/chart.png")
        paged = paginate(ToolReturn(LOG, content=[LOG, image], metadata=hidden), "run")
        self.assertEqual([whole(paged.return_value), whole(paged.content[0])], [LOG, LOG])
        self.assertEqual((paged.content[1], paged.metadata), (image, hidden))

        class Report(BaseModel):
            log: str
            raw: str = Field(exclude=True)
            _cache: str = PrivateAttr(default=LOG)

        paged = paginate(Report(log=LOG, raw=LOG), "run")
        self.assertEqual((whole(paged.log), paged.raw, paged._cache), (LOG, LOG, LOG))
        [first] = paginate([Report(log=LOG[:900], raw="unseen")] * 40, "run")
        self.assertEqual(json.loads(whole(first.log)), [{"log": LOG[:900]}] * 40)

    def test_fastmcp_gives_a_typed_result_that_is_valid_and_leads_to_the_rest(self):
        from mcp.server.fastmcp import FastMCP
        from mcp.shared.memory import create_connected_server_and_client_session
        from pydantic import BaseModel, Field

        class Row(BaseModel):
            id: int
            code: str = Field(pattern="^[A-Z]{3}-[0-9]{20}$")
            title: str
            price: Decimal

        class Series(BaseModel):
            name: str
            points: list[int]

        server = FastMCP("synthetic", log_level="ERROR")
        table = [{"id": n, "code": f"ABC-{n:020}", "title": f"Row {n}", "price": "1.50"} for n in range(1000)]

        @server.tool()
        def rows() -> list[Row]:
            return paginate([Row(**row) for row in table], "read_page")

        @server.tool()
        def series() -> Series:
            return paginate(Series(name="load", points=list(range(5000))), "read_page")

        async def call(tool):
            # The client checks a result against the tool's output schema.
            async with create_connected_server_and_client_session(server) as client:
                return (await client.call_tool(tool)).structuredContent

        [row] = asyncio.run(call("rows"))["result"]
        self.assertEqual(json.loads(whole(row["title"])), table)
        paged = asyncio.run(call("series"))
        self.assertEqual(json.loads(whole(paged["name"])), {"name": "load", "points": list(range(5000))})


unittest.main()
