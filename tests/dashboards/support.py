"""Small example libraries, and helpers that read a rendered page."""

import re
from functools import cache

from sigmart_dashboards.framework.markup import Element, Grid
from sigmart_dashboards.framework.query_cache import QueryCache
from sigmart_dashboards.layout import render_screen
from sigmart_dashboards.pages import all_pages
from sigmart_warehouse.core.home import Home

MARKUP = "'</script><b id=injected>x</b><img src=/injected> $a$ ![](/injected) {param} &amp;'"
FORMULA = "-SUM(A1)"

_SAWS = {f"kit.saws.saw{n:02}": {"wood": None, "tol": "1e-05", "safe": "True"} for n in range(20)}
_DRILLS = {f"kit.drills.drill{n}": {"tol": "1e-08", "wet": str(n < 4)} for n in range(7)}
OLD = {
    **_SAWS,
    **_DRILLS,
    "kit.file": {"tol": "0.1", "safe": "False", "grit": "40", "fine": "None"},
    "kit.clamp": {"tol": None},
    "kit.level": {"tol": "None"},
    "kit.stamp": {"label": MARKUP, "size": FORMULA},
    "kit.brand": {"label": "'plain'"},
    "kit.gone": {},
}
NEW = {
    **{name: params for name, params in OLD.items() if name != "kit.gone"},
    "kit.file": {"tol": "0.1", "safe": "False", "grit": "80", "fine": "None", "wood": "'oak'"},
}
OTHER = {"shed.rake": {"tol": "0.5"}, "shed.hoe": {"tol": "0.5"}}

_ENTITIES = {
    "parameter": "?param=tol",
    "callable": "?name=kit.file",
    "search": "?q=saw",
    "sql": "?q=FROM+api",
}
ADDRESSES = [f"/{path}{_ENTITIES.get(path, '')}" for path in all_pages()]


@cache
def _query_cache(home):
    return QueryCache(Home(home))


def visit(home, url):
    """Render a page. As in the app, all visits to one home share their query results."""
    return render_screen(_query_cache(home), url)


def walk(node):
    yield node
    if isinstance(node, Element):
        for child in node.children:
            yield from walk(child)


def find(node, style):
    elements = (child for child in walk(node) if isinstance(child, Element))
    return [element for element in elements if style in element.attributes.get("class", "").split()]


def text(node):
    return " ".join("".join(child for child in walk(node) if isinstance(child, str)).split())


def panel(page, name):
    [found] = [node for node in find(page, "panel") if node.attributes["data-panel"] == name]
    return found


def bars(page, name):
    """Map the label of each bar in a panel to the text at its end."""
    marks = [bar for bar in find(panel(page, name), "bar") if find(bar, "amount")]
    return {text(find(bar, "label")[0]): text(find(bar, "amount")[0]) for bar in marks}


def bar_link(page, name, label):
    marks = find(panel(page, name), "bar")
    return next(m.attributes["href"] for m in marks if text(find(m, "label")[0]) == label)


def grid(page, name):
    [found] = [node for node in walk(panel(page, name)) if isinstance(node, Grid)]
    headings = [column.heading for column in found.columns]
    return [dict(zip(headings, (cell.text for cell in row), strict=True)) for row in found.rows]


def row_count(page, name):
    """The number of rows that a table has on all its pages."""
    pagers = find(panel(page, name), "pager")
    found = pagers and re.search(r"of ([\d,]+)|^([\d,]+) row", text(pagers[0]))
    return int((found[1] or found[2]).replace(",", "")) if found else 0
