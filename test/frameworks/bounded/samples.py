# Synthetic results, and what the checks of every framework ask of them.
import json
import re

LOG = "".join(f"line {number}: nothing happened here\n" for number in range(1, 3001))
ROWS = [{"id": number, "name": f"row {number}"} for number in range(1, 2001)]
PIXEL = "iVBORw0KGgo" + "A" * 20_001
# More than a page of 2,000 tokens holds of either.
PAGE_CHARACTERS = 10_000


def id_in(text):
    return re.search(r'page_ref\\*":\\*"([0-9a-f]{32}):', text)[1]


def asking_for_line(page):
    return {"page_ref": f"{id_in(page)}:lines=2400-2400"}


def assert_first_page(text, reader="read_page"):
    assert re.match(rf"\[Page 1 of \d+\. Next: call {reader} with ", text), text[:300]
    assert len(text) < PAGE_CHARACTERS


def assert_line(text):
    assert "line 2400: nothing" in text and "line 2401" not in text, text[:300]


def assert_list_form(text):
    assert_first_page(text)
    page = json.loads(text.split("\n", 1)[1])
    assert (page["total"], page["items"][:5]) == (2000, ROWS[:5])


def assert_unknown(text):
    assert text.startswith("[Unknown or expired"), text[:300]
