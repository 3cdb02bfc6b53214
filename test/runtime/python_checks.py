# What only the Python helper meets: values that are not JSON, and threads. test/frameworks runs this.
import asyncio
import dataclasses
import json
import re
import unittest
from concurrent.futures import ThreadPoolExecutor
from datetime import date
from decimal import Decimal

from paging import paginate, paginate_list, read_page

LOG = "".join(f"line {n}: ok\n" for n in range(3000))
HEADER = re.compile(r"\[Page \d+ of \d+\. (?:Next: [^{]+(\{.*\})|End)\]\n")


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


class Models(unittest.TestCase):
    def test_an_mcp_result_stays_valid(self):
        from mcp.types import CallToolResult, ImageContent, TextContent

        image = ImageContent(type="image", data="QUJD" * 9000, mimeType="image/png")
        structured = {"lines": LOG.splitlines()}
        result = CallToolResult(content=[TextContent(type="text", text="Done"), image], structuredContent=structured)
        paged = CallToolResult.model_validate_json(paginate(result, "run").model_dump_json(warnings="error"))
        self.assertEqual(paged.content[:2], result.content)
        self.assertEqual(json.loads(whole(paged.content[2].text)), structured)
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


unittest.main()
