"""What the app puts around a view: the menu, the controls, and each panel's tools."""

from collections.abc import Iterator

from sigmart_dashboards.declarations import Choice, Page, Text, address
from sigmart_dashboards.drawings import Table
from sigmart_dashboards.markup import Element, Node, tag
from sigmart_dashboards.pages import all_pages, page_at
from sigmart_dashboards.results import Reader, Result, Warehouse
from sigmart_dashboards.sources import State
from sigmart_dashboards.views import Filled, View, problem, require_snapshots
from sigmart_dashboards.wording import cell, sentence
from sigmart_warehouse.core.errors import SigmartError


def screen(warehouse: Warehouse, url: str, *, waits: bool = True) -> Element:
    """What the browser shows at an address. Unless it `waits`, slow panels may be pending."""
    page, state = page_at(url)
    if page is None:
        body = _message("No such page", ["Choose one from the menu."])
    else:
        with warehouse.reader() as reader:
            body = _page_or_advice(page, state, reader, waits)
    main = tag("main", body, id="main", tabindex="-1", data_address=url)
    return tag("", _masthead(page, state), main)


def _page_or_advice(page: Page, state: State, reader: Reader, waits: bool) -> list[Node]:
    try:
        require_snapshots(reader)
        view = View(page, state, reader, address).with_defaults()
        return [
            tag("h1", view.heading()),
            tag("p.lead", sentence(page.lead, view.entries)),
            _controls(view),
            tag(
                ".panels",
                (each.element(_search(each), _footer(each)) for each in view.panels(waits=waits)),
            ),
        ]
    except SigmartError as error:
        return _message("Nothing to show yet", [*problem(error), " Then reload this page."])


def _message(title: str, text: list[Node]) -> list[Node]:
    return [tag("h1", title), tag("p.lead", text)]


def _masthead(current: Page | None, state: State) -> Element:
    chosen = current and (current.path if current.under is None else current.under)
    links = (
        tag(
            "a",
            page.menu[1],
            href=address(path, {"library": state.get("library")}),
            aria_current="page" if path == chosen else None,
        )
        for path, page in all_pages().items()
        if page.menu
    )
    return tag(
        "header.masthead",
        tag("a.skip", "Skip to the content", href="#main"),
        tag("a.brand", "sigmart", tag("span", "(*)", aria_hidden="true"), href="/"),
        tag("nav", links, aria_label="Pages"),
    )


def _controls(view: View) -> Element:
    """A form whose fields are entries of the state. `navigation.js` puts them in the address."""
    fields = [
        _choice(view, each) if isinstance(each, Choice) else _text(view, each)
        for each in view.page.controls
    ]
    texts = [each for each in view.page.controls if isinstance(each, Text)]
    button = [
        tag("button.button.primary", each.action, type="submit", id="submit") for each in texts[:1]
    ]
    return tag("form.controls", fields, button, _chips(view.page, view.state))


def _choice(view: View, choice: Choice) -> Element | None:
    options = view.options(choice)
    chosen = (view.entries if choice.anything is None else view.state).get(choice.key, "")
    if chosen and chosen not in options:
        options[chosen] = chosen
    if choice.anything is not None:
        if len(options) < 2 and not chosen:
            return None
        options = {"": choice.anything, **options}
    if not options:
        return None
    select = tag(
        "select",
        (
            tag("option", text, value=value, selected="selected" if value == chosen else None)
            for value, text in options.items()
        ),
        name=choice.key,
        id=f"control-{choice.key}",
        data_resets=" ".join([*choice.resets, *view.page.filters]),
    )
    return tag("label", tag("span", choice.label), select)


def _text(view: View, text: Text) -> Element:
    field = tag(
        "textarea" if text.is_code_block else "input",
        name=text.key,
        id=f"control-{text.key}",
        value=view.entries.get(text.key, ""),
        placeholder=text.example,
    )
    return tag("label.block" if text.is_code_block else "label", tag("span", text.label), field)


def _chips(page: Page, state: State) -> Iterator[Element]:
    for key in page.filters:
        if key in state:
            others = {k: v for k, v in state.items() if k != key and not k.endswith(".page")}
            value = cell(key, state[key])
            yield tag(
                "a.chip",
                f"{key.replace('_', ' ')}: ",
                tag(f"span.{value.style}", value.text),
                tag("span.cross", "\N{MULTIPLICATION SIGN}", aria_hidden="true"),
                href=address(page.path, others),
                title="Remove this filter",
            )


def _search(filled: Filled) -> Element | None:
    """Above a grid: the filters that narrow it, and a search of its rows."""
    drawing, place = filled.panel.drawing, filled.place
    if not isinstance(drawing, Table) or not drawing.columns:
        return None
    chips = list(_chips(all_pages()[place.path], place.state)) if place.panel == "rows" else []
    total = filled.outcome.total if isinstance(filled.outcome, Result) else 0
    field = None
    if total > drawing.most or place.setting("find"):
        box = tag(
            "input",
            name=f"{place.panel}.find",
            id=f"{place.panel}-find",
            value=place.setting("find") or "",
            placeholder="Find in these rows",
        )
        field = tag("label", tag("span.unseen", "Find in these rows"), box)
    return tag("form.tools", chips, field)


def _footer(filled: Filled) -> Element | None:
    if not isinstance(filled.outcome, Result):
        return None
    place = filled.place
    downloads = (
        tag(
            "a",
            kind.upper(),
            href=address(
                f"download/{place.panel}.{kind}", {**place.state, "from": f"/{place.path}"}
            ),
            download="download",
            title=f"Download the rows as {kind.upper()}",
        )
        for kind in ("csv", "json")
    )
    console = tag("a", "Open in the console", href=address("sql", {"q": filled.statement.text}))
    return tag("footer", filled.sql_element(console), tag("span.downloads", downloads))
