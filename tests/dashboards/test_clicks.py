"""On every page, a bar's count is the number of rows that its click shows."""

import re
from urllib.parse import parse_qsl, urlsplit

import pytest

from tests.dashboards.support import find, row_count, text, visit, walk

URLS = [
    "/",
    "/?library=tool&version=1.0",
    "/parameters?library=cloud-auth",
    "/parameter?param=tol&library=tool&source=catalog&rival=size",
    "/parameter?param=tol&library=tool&version=1.0&annotation=float&rows.find=part01",
    "/parameter?param=tol&library=shed",
    "/library?library=tool&version=1.1&length=1",
    "/library?library=shed",
    "/compare?library=tool",
    "/trends?param=tol",
    "/deprecations?library=tool&version=1.0",
    "/concepts?concept=epsilon",
    "/audit?library=tool",
    "/usage",
    "/quality",
]


def linked_marks(panel):
    marks = [mark for style in ("bar", "column", "part", "count") for mark in find(panel, style)]
    return [mark for mark in marks if mark.tag == "a" and "aria-current" not in mark.attributes]


def scopes(page):
    return {
        panel.attributes["data-panel"]: text(find(panel, "scope")[0])
        for panel in find(page, "panel")
    }


@pytest.mark.slow
@pytest.mark.parametrize("url", URLS)
def test_a_click_shows_the_rows_that_the_bar_counts(mixed_home, url):
    page = visit(mixed_home, url)
    marks = [mark for panel in find(page, "panel") for mark in linked_marks(panel)]
    assert marks
    for mark in marks:
        link = urlsplit(mark.attributes["href"])
        after = visit(mixed_home, f"{link.path}?{link.query}")
        parts = [*find(mark, "amount"), *find(mark, "detail")] or [mark]
        words = " ".join(node for part in parts for node in walk(part) if isinstance(node, str))
        shown = re.findall(r"(?<![\d.])\d+(?![\d.%])", words.replace(",", ""))
        assert str(row_count(after, link.fragment or "rows")) in shown, (text(mark), link)
        assert not find(after, "failure")
        before, now = dict(parse_qsl(urlsplit(url).query)), dict(parse_qsl(link.query))
        if link.fragment and now.get("library") == before.get("library"):
            kept = scopes(page).keys() & scopes(after).keys()
            assert all(scopes(page)[name] == scopes(after)[name] for name in kept)
