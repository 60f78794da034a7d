"""Small example libraries, and helpers that read a rendered page."""

from functools import cache
from urllib.parse import urlencode

from bs4 import BeautifulSoup

from sigmart_dashboards.app import create_app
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
    "default": "?value=None",
    "callable": "?name=kit.file",
    "search": "?q=saw",
    "sql": "?q=FROM+api",
}
ADDRESSES = [f"/{path}{_ENTITIES.get(path, '')}" for path in all_pages()]


@cache
def client(home):
    """As in the app, all visits to one home share their query results."""
    app = create_app(Home(home))
    app.testing = True
    return app.test_client()


def visit(home, url):
    return BeautifulSoup(client(home).get(url, buffered=True).text, "html.parser")


def find(node, style):
    return node.select(f".{style}")


def text(node):
    return " ".join(node.get_text().split())


def panel(page, name):
    [found] = page.select(f'[data-panel="{name}"]')
    return found


def bars(page, name):
    """Map the label of each bar in a panel to the text at its end."""
    marks = [bar for bar in find(panel(page, name), "bar") if find(bar, "amount")]
    return {text(find(bar, "label")[0]): text(find(bar, "amount")[0]) for bar in marks}


def bar_link(page, name, label):
    marks = find(panel(page, name), "bar")
    return next(mark["href"] for mark in marks if text(find(mark, "label")[0]) == label)


def grid(page, name):
    rows = panel(page, name).select("tbody tr")
    return [{cell["data-heading"]: text(cell) for cell in row.select("td")} for row in rows]


def column(page, name, heading):
    return [row[heading] for row in grid(page, name)]


def heat_map(page, name):
    """Map the row and the column of each filled cell to that cell."""
    headings = [next(cell.strings) for cell in panel(page, name).select("thead th")]
    return {
        (text(row.th), heading): cell.a
        for row in panel(page, name).select("tbody tr")
        for heading, cell in zip(headings, row.select("td"), strict=True)
        if cell.a
    }


def row_count(page, name):
    """The number of rows that a table has on all its pages."""
    pagers = find(panel(page, name), "pager")
    return int(text(pagers[0]).split()[0].replace(",", "")) if pagers else 0


def choices(page, key):
    """Map each option of a drop-down list to the address that choosing it leads to."""
    select = page.find("select", attrs={"name": key})
    form = select.find_parent("form")
    kept = {field["name"]: field["value"] for field in form.select("input")}
    path = form["action"].partition("#")[0]
    options = select.select("option")
    return {text(one): f"{path}?{urlencode({**kept, key: one['value']})}" for one in options}
