"""Made-up libraries whose numbers can be counted by eye, and a way to read a drawn page."""

from sigmart_dashboards.markup import Element, Grid
from sigmart_dashboards.pages import all_pages
from sigmart_dashboards.results import Warehouse
from sigmart_dashboards.screens import screen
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

_ENTITIES = {"parameter": "?param=tol", "callable": "?name=kit.file", "sql": "?q=FROM+api"}
ADDRESSES = [f"/{path}{_ENTITIES.get(path, '')}" for path in all_pages()]


def visit(home, url):
    return screen(Warehouse(Home(home)), url)


def walk(node):
    yield node
    if isinstance(node, Element):
        for child in node.children:
            yield from walk(child)


def find(node, style):
    elements = (each for each in walk(node) if isinstance(each, Element))
    return [each for each in elements if style in each.attributes.get("class", "").split()]


def text(node):
    return " ".join("".join(each for each in walk(node) if isinstance(each, str)).split())


def panel(page, name):
    [found] = [each for each in find(page, "panel") if each.attributes["data-panel"] == name]
    return found


def bars(page, name):
    """Each bar's label, with the text at its end."""
    marks = [each for each in find(panel(page, name), "bar") if find(each, "amount")]
    return {text(find(each, "label")[0]): text(find(each, "amount")[0]) for each in marks}


def bar_link(page, name, label):
    marks = find(panel(page, name), "bar")
    return next(m.attributes["href"] for m in marks if text(find(m, "label")[0]) == label)


def grid(page, name):
    [found] = [each for each in walk(panel(page, name)) if isinstance(each, Grid)]
    headings = [column.heading for column in found.columns]
    return [dict(zip(headings, (cell.text for cell in row), strict=True)) for row in found.rows]
