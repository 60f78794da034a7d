"""Renders the pages as one HTML file that needs no script, server or network."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from sigmart_dashboards.charts import DataTable
from sigmart_dashboards.framework.declarations import Page, TextInput
from sigmart_dashboards.framework.links import build_url
from sigmart_dashboards.framework.markup import Element, tag, to_html
from sigmart_dashboards.framework.queries import Analysis, State
from sigmart_dashboards.framework.query_cache import QueryCache, QuerySession
from sigmart_dashboards.framework.scope import with_known_library
from sigmart_dashboards.framework.views import PageView, fetch_records, row_to_state
from sigmart_dashboards.pages import all_pages, resolve_url
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.formats import printable
from sigmart_warehouse.core.home import Home

_STYLES = (Path(__file__).with_name("assets") / "base.css", Path(__file__).with_name("report.css"))
_TABLE_ROWS = 25
_PREFIX = re.compile(r"^(?:\w+://[\w.:-]+)?(?:/[^/?#]+)+/")
_POLICY = "default-src 'none'; style-src 'unsafe-inline'"


def render_report(home: Home, library: str | None = None, addresses: Sequence[str] = ()) -> str:
    """Return the report as HTML.

    If `addresses` lists dashboard URLs, the report contains those pages instead of the default
    ones.
    """
    with QueryCache(home).session() as session:
        scope = _scope(session, library)
        wanted = [_section_at(session, url, scope) for url in addresses] or _sections(
            session, scope
        )
        sections = {_key(page.path, state): (page, state) for page, state in wanted}.values()
        anchors: dict[str, str] = {}

        def make_href(path: str, state: State) -> str | None:
            anchor = anchors.get(_key(path, state))
            return anchor and f"#{anchor}"

        parts = {}
        for number, (page, state) in enumerate(sections, 1):
            view = PageView(_adapt_to_report(page), state, session, make_href).with_defaults()
            parts[f"part-{number}"] = view
            # A link names the release in view, which the section's own address may leave out.
            for version in (None, view.full_state.get("version")):
                named = {"version": version} if version else {}
                anchors.setdefault(_key(page.path, {**named, **state}), f"part-{number}")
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


def _scope(session: QuerySession, library: str | None) -> State:
    return with_known_library(session, {"library": library} if library else {})


def _sections(session: QuerySession, scope: State) -> Iterator[tuple[Page, State]]:
    for page in all_pages().values():
        if isinstance(page.in_report, Analysis):
            yield from (
                (page, row_to_state(row)) for row in fetch_records(session, page.in_report, scope)
            )
        elif page.in_report is not None:
            yield page, scope


def _section_at(session: QuerySession, url: str, scope: State) -> tuple[Page, State]:
    page, state = resolve_url(url)
    if page is None:  # the address may come from an app that runs with --prefix
        page, state = resolve_url(_PREFIX.sub("/", url))
    if page is None:
        raise SigmartError(
            url, "the dashboard has no such page", "Copy an address from `sigmart dashboard`."
        )
    # Tables have more rows per page in a report, so the app's page numbers do not apply.
    kept = {key: value for key, value in state.items() if not key.endswith(".page")}
    return page, {**scope, **kept, **_scope(session, state.get("library"))}


def _adapt_to_report(page: Page) -> Page:
    """Return the page with longer tables and no help panels, since a report is not interactive."""
    panels = (
        replace(panel, chart=replace(panel.chart, max_rows=_TABLE_ROWS))
        if isinstance(panel.chart, DataTable)
        else panel
        for panel in page.panels
        if not panel.is_help
    )
    return replace(page, panels=tuple(panels))


def _key(path: str, state: State) -> str:
    return build_url(path, dict(sorted(state.items())))


def _articles(parts: dict[str, PageView]) -> Iterator[Element]:
    shown: list[object] = []
    for anchor, view in parts.items():
        drawn = []
        for loaded in view.panels():
            if isinstance(loaded.outcome, SigmartError):  # never write an incomplete report
                raise loaded.outcome
            content = loaded.panel.name, loaded.outcome
            if not loaded.has_rows or content not in shown:  # pages share some panels
                drawn.append(loaded.render(None, tag("footer", loaded.render_sql())))
                shown.append(content)
        heading = tag("h1", view.heading())
        yield tag("article", heading, _describe_filters(view), tag(".panels", drawn), id=anchor)


def _describe_filters(view: PageView) -> Iterator[Element]:
    """Render the active filters as text, so that a filtered page is not mistaken for all data."""
    labels = {key: key for key in ("version", "source", "snapshot", *view.page.filters)}
    labels |= {f"{panel.name}.find": "rows containing" for panel in view.page.panels}
    for control in view.page.controls:
        if isinstance(control, TextInput) and control.key in view.state:
            if control.is_code_block:
                yield tag("pre", view.state[control.key])
            else:
                labels[control.key] = control.label.lower()
    parts = [f"{label}: {view.state[key]}" for key, label in labels.items() if key in view.state]
    if parts:
        yield tag("p.lead", printable(f"Filtered by {'; '.join(parts)}"))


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
