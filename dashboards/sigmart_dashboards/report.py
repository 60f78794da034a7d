"""The pages as one HTML file that needs no script, server or network."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from sigmart_dashboards.declarations import Page, Text, address
from sigmart_dashboards.drawings import Table
from sigmart_dashboards.markup import Element, tag, to_html
from sigmart_dashboards.pages import all_pages, page_at
from sigmart_dashboards.results import Reader, Warehouse
from sigmart_dashboards.sources import Analysis, State
from sigmart_dashboards.views import View, as_state, records
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.formats import printable
from sigmart_warehouse.core.home import Home

_STYLES = (Path(__file__).with_name("assets") / "base.css", Path(__file__).with_name("report.css"))
_TABLE_ROWS = 25
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def render_report(home: Home, library: str | None = None, addresses: Sequence[str] = ()) -> str:
    """With `addresses`, those pages of the app take the place of the usual ones."""
    with Warehouse(home).reader() as reader:
        scope = _scope(reader, library)
        wanted = [_chapter_at(reader, each, scope) for each in addresses] or _chapters(
            reader, scope
        )
        chapters = {_key(page.path, state): (page, state) for page, state in wanted}.values()
        anchors = {
            _key(page.path, state): f"part-{number}"
            for number, (page, state) in enumerate(chapters, 1)
        }

        def locate(path: str, state: State) -> str | None:
            anchor = anchors.get(_key(path, state))
            return anchor and f"#{anchor}"

        views = [
            View(_for_a_file(page), state, reader, locate).with_defaults()
            for page, state in chapters
        ]
        parts = dict(zip(anchors.values(), views, strict=True))
        contents = (
            tag("li", tag("a", view.heading(), href=f"#{anchor}")) for anchor, view in parts.items()
        )
        body = tag(
            "body",
            tag(
                "header.masthead",
                tag("span.brand", "sigmart", tag("span", "(*)")),
                f"Report of {datetime.now(UTC):%Y-%m-%d %H:%M} UTC",
            ),
            tag(
                "main",
                tag("nav", tag("ul", contents), aria_label="Contents"),
                _articles(parts),
            ),
        )
    return _document(body)


def _scope(reader: Reader, library: str | None) -> State:
    if library is None:
        return {}
    for row in records(reader, Analysis("snapshot_choices"), {"library": library})[:1]:
        return as_state({"library": row["library"]})
    raise SigmartError(library, "no such library is loaded", "`sigmart status` lists them.")


def _chapters(reader: Reader, scope: State) -> Iterator[tuple[Page, State]]:
    for page in all_pages().values():
        if isinstance(page.in_report, Analysis):
            yield from ((page, as_state(row)) for row in records(reader, page.in_report, scope))
        elif page.in_report is not None:
            yield page, scope


def _chapter_at(reader: Reader, url: str, scope: State) -> tuple[Page, State]:
    page, state = page_at(url)
    if page is None:
        raise SigmartError(
            url, "the dashboard has no such page", "Copy an address from `sigmart dashboard`."
        )
    # Tables are longer here, so a page number would point at other rows.
    kept = {key: value for key, value in state.items() if not key.endswith(".page")}
    return page, {**scope, **kept, **_scope(reader, state.get("library"))}


def _for_a_file(page: Page) -> Page:
    """A file has no next page to turn to, and no controls to explain."""
    panels = (
        replace(each, drawing=replace(each.drawing, most=_TABLE_ROWS))
        if isinstance(each.drawing, Table)
        else each
        for each in page.panels
        if not each.is_help
    )
    return replace(page, panels=tuple(panels))


def _key(path: str, state: State) -> str:
    return address(path, dict(sorted(state.items())))


def _articles(parts: dict[str, View]) -> Iterator[Element]:
    shown: list[object] = []
    for anchor, view in parts.items():
        drawn = []
        for each in view.panels():
            if isinstance(each.outcome, SigmartError):  # a report with a hole would pass for whole
                raise each.outcome
            content = each.panel.name, each.outcome
            if not each.has_rows or content not in shown:  # pages share some panels
                drawn.append(each.element(None, tag("footer", each.sql_element())))
                shown.append(content)
        heading = tag("h1", view.heading())
        yield tag("article", heading, _narrowing(view), tag(".panels", drawn), id=anchor)


def _narrowing(view: View) -> Iterator[Element]:
    """What the app's controls and chips would show. Without it a part would pass for the whole."""
    labels = {key: key for key in ("version", "source", *view.page.filters)}
    labels |= {f"{each.name}.find": "rows containing" for each in view.page.panels}
    for each in view.page.controls:
        if isinstance(each, Text) and each.key in view.state:
            if each.is_code_block:
                yield tag("pre", view.state[each.key])
            else:
                labels[each.key] = each.label.lower()
    parts = [f"{label}: {view.state[key]}" for key, label in labels.items() if key in view.state]
    if parts:
        yield tag("p.lead", printable(f"With {'; '.join(parts)}"))


def _document(body: Element) -> str:
    head = [
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=_POLICY),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", "sigmart report"),
    ]
    style = "".join(path.read_text(encoding="utf-8") for path in _STYLES)
    return (
        f'<!DOCTYPE html>\n<html lang="en"><head>{"".join(map(to_html, head))}'
        f"<style>{style}</style></head>{to_html(body)}</html>\n"
    )
