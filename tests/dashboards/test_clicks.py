"""On every page, a bar's count is the number of rows that its click shows."""

import re
from urllib.parse import parse_qsl, urlsplit

import pytest

from tests.dashboards.support import find, row_count, text, visit

URLS = [
    "/",
    "/?library=tool&version=1.0",
    "/libraries?name=eps&used_in=cloud-auth&default=0.5",
    "/libraries?libraries=tool&by_effective=true",
    "/libraries?by_concept=true",
    "/default?value=0.5",
    "/upcoming?library=tool&version=1.0",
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
    marks = [
        mark for style in ("bar", "column", "part", "count", "dot") for mark in find(panel, style)
    ]
    return [mark for mark in marks if mark.get("href") and not mark.get("aria-current")]


def scopes(page):
    return {
        panel["data-panel"]: text(find(panel, "scope")[0]).partition(" · ")[0]
        for panel in find(page, "panel")
    }


@pytest.mark.slow
@pytest.mark.parametrize("url", URLS)
def test_a_click_shows_the_rows_that_the_bar_counts(mixed_home, url):
    page = visit(mixed_home, url)
    marks = [mark for panel in find(page, "panel") for mark in linked_marks(panel)]
    assert marks
    for mark in marks:
        link = urlsplit(mark["href"])
        after = visit(mixed_home, f"{link.path}?{link.query}")
        parts = [*find(mark, "amount"), *find(mark, "detail")] or [mark]
        words = " ".join(part.get_text(" ") for part in parts)
        shown = re.findall(r"(?<![\d.])\d+(?![\d.%])", words.replace(",", ""))
        assert str(row_count(after, link.fragment or "rows")) in shown, (text(mark), link)
        assert not find(after, "failure")
        before, now = dict(parse_qsl(urlsplit(url).query)), dict(parse_qsl(link.query))
        is_same_release = all(now.get(key) == before.get(key) for key in ("library", "version"))
        if link.path == urlsplit(url).path and is_same_release:
            kept = scopes(page).keys() & scopes(after).keys()
            assert all(scopes(page)[name] == scopes(after)[name] for name in kept)
