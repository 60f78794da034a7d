"""Renders the pages as one HTML file that needs no script, server or network."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from itertools import groupby
from typing import NamedTuple

from sigmart_dashboards.charts import DataTable
from sigmart_dashboards.framework.declarations import Page, Panel, Switch
from sigmart_dashboards.framework.links import build_url
from sigmart_dashboards.framework.panels import LoadedPanel
from sigmart_dashboards.framework.queries import Analysis, State
from sigmart_dashboards.framework.query_cache import QueryCache, QuerySession
from sigmart_dashboards.framework.scope import fetch_records, require_snapshots, with_known_library
from sigmart_dashboards.framework.templates import TEMPLATES
from sigmart_dashboards.framework.views import PageView, row_to_state
from sigmart_dashboards.pages import all_pages, resolve_url
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home

_TABLE_ROWS = 25
_SUMMARY_PANELS = ("totals", "findings")
_PREFIX = re.compile(r"^(?:\w+://[\w.:-]+)?(?:/[^/?#]+)+/")


class _Section(NamedTuple):
    anchor: str
    view: PageView
    panels: list[LoadedPanel]

    @property
    def subject(self) -> str:
        """What tells it apart from the other sections of its page, for the contents."""
        page, state = self.view.page, self.view.state
        named = [
            state[key] for key in (page.required_key or "", *page.required_choices) if key in state
        ]
        switches = (control for control in page.controls if isinstance(control, Switch))
        settings = (switch.options[state.get(switch.key, "")].lower() for switch in switches)
        return " in ".join(named) or " ".join(settings)


def render_report(home: Home, library: str | None = None, addresses: Sequence[str] = ()) -> str:
    """Return the report as HTML.

    If `addresses` lists dashboard URLs, the report contains those pages instead of the default
    ones.
    """
    anchors: dict[str, str] = {}

    def make_href(path: str, state: State) -> str | None:
        anchor = anchors.get(_key(path, state))
        return anchor and f"#{anchor}"

    with QuerySession(QueryCache(home)) as session:
        require_snapshots(session, {})
        scope = with_known_library(session, {"library": library} if library else {})
        wanted = [_page_at(url, scope) for url in addresses] or _default_pages(session, scope)
        sections: list[_Section] = []
        for page, state in {
            _key(page.path, state): (page, state) for page, state in wanted
        }.values():
            panels = tuple(_with_more_rows(panel) for panel in page.panels if not panel.is_help)
            view = PageView.open(replace(page, panels=panels), state, session, make_href)
            if (loaded := _load_panels(view, sections, is_requested=bool(addresses))) or addresses:
                sections.append(_Section(f"part-{len(sections) + 1}", view, loaded))
                # A link names the release in view, which the section's address may leave out.
                for named in ({}, {"version": view.full_state.get("version", "")}):
                    anchors.setdefault(_key(page.path, {**named, **state}), sections[-1].anchor)
        # The main findings move from the overview to the front.
        overview = [] if addresses else sections[0].panels
        summary = [loaded for loaded in overview if loaded.panel.name in _SUMMARY_PANELS]
        overview[:] = [loaded for loaded in overview if loaded.panel.name not in _SUMMARY_PANELS]
        return TEMPLATES.get_template("report.html").render(
            sections=sections,
            summary=summary,
            chapters=[list(parts) for _, parts in groupby(sections, lambda s: s.view.page.path)],
            library=scope.get("library"),
            warnings=dict.fromkeys(text for part in sections for text in part.view.warnings),
            written_at=datetime.now(UTC),
        )


def _default_pages(session: QuerySession, scope: State) -> Iterator[tuple[Page, State]]:
    for page in all_pages().values():
        if isinstance(page.in_report, Analysis):
            rows = fetch_records(session, page.in_report, scope)
            yield from ((page, row_to_state(row)) for row in rows)
        else:
            yield from ((page, {**scope, **state}) for state in page.in_report)


def _page_at(url: str, scope: State) -> tuple[Page, State]:
    page, state = resolve_url(url)
    if page is None:  # the address may come from an app that runs with --prefix
        page, state = resolve_url(_PREFIX.sub("/", url))
    if page is None:
        raise SigmartError(
            url, "the dashboard has no such page", "Copy an address from `sigmart dashboard`."
        )
    # Tables have more rows per page in a report, so the app's page numbers do not apply.
    return page, {**scope, **{k: v for k, v in state.items() if not k.endswith(".page")}}


def _with_more_rows(panel: Panel) -> Panel:
    if not isinstance(panel.chart, DataTable):
        return panel
    return replace(panel, chart=replace(panel.chart, max_rows=_TABLE_ROWS))


def _load_panels(view: PageView, earlier: list[_Section], is_requested: bool) -> list[LoadedPanel]:
    """Load what a section shows. Unless the user asked for it, that is only what says something."""
    panels = list(view.panels())
    if error := next((loaded.error for loaded in panels if loaded.error), None):
        raise error  # never write an incomplete report
    if is_requested:
        return panels
    shown = [(loaded.panel.name, loaded.rows) for part in earlier for loaded in part.panels]
    return [
        loaded
        for loaded in panels
        if loaded.rows and not loaded.panel.is_lookup
        if (loaded.panel.name, loaded.rows) not in shown  # pages share some panels
    ]


def _key(path: str, state: State) -> str:
    return build_url(path, dict(sorted(state.items())))
