"""Combines a page's declaration with a state, and loads the rows of its panels."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property

from sigmart_dashboards.framework.declarations import ONE_RELEASE, Dropdown, Page, Panel
from sigmart_dashboards.framework.formatting import Row, fill_template, render_template
from sigmart_dashboards.framework.links import PanelContext
from sigmart_dashboards.framework.markup import Node
from sigmart_dashboards.framework.panels import LoadedPanel
from sigmart_dashboards.framework.queries import Analysis, State
from sigmart_dashboards.framework.query_cache import (
    QuerySession,
    ResultPage,
    SelectStatement,
    Statement,
)
from sigmart_dashboards.framework.scope import (
    release_in_scope,
    shared_libraries,
    with_known_library,
)
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.formats import as_text

_MAX_OPTIONS = 2000


@dataclass(frozen=True)
class PageView:
    """A page in one state, with the session that runs its queries."""

    page: Page
    state: State  # the query string, which links preserve
    session: QuerySession
    make_href: Callable[[str, State], str | None]
    implied: State = field(default_factory=dict)

    @property
    def full_state(self) -> State:
        """The state, plus the implied values for keys that the URL omits."""
        return {**self.implied, **self.state}

    def with_defaults(self) -> "PageView":
        """Return the view with values filled in for the keys that the URL omits.

        Raises NotLoaded if the URL names a library or release that is not loaded.
        """
        state = {key: value for key, value in self.state.items() if key not in self.page.ignores}
        only_one = any(
            isinstance(control, Dropdown) and control.key == "library" and not control.empty_label
            for control in self.page.controls
        )
        view = replace(self, state=with_known_library(self.session, state, only_one=only_one))
        if self.page.implied:
            for row in fetch_records(self.session, self.page.implied, view.state)[:1]:
                view = replace(view, implied=row_to_state(row))
        for control in self.page.controls:
            is_unset = control.key not in view.full_state
            if is_unset and isinstance(control, Dropdown) and control.empty_label is None:
                for first in list(view.options(control))[:1]:
                    view = replace(view, state={**view.state, control.key: first})
        if self.page.scope == ONE_RELEASE:
            release = release_in_scope(self.session, view.state)
            view = replace(view, implied={**view.implied, **release})
        return view

    def options(self, dropdown: Dropdown) -> dict[str, str]:
        """Return a drop-down's options as values and labels, ignoring its own selection."""
        ignored = (dropdown.key, *dropdown.resets)
        others = {key: value for key, value in self.full_state.items() if key not in ignored}
        options: dict[str, str] = {}
        for row in fetch_records(self.session, dropdown.options, others):
            if row[dropdown.value] is not None:
                options.setdefault(as_text(row[dropdown.value]), fill_template(dropdown.text, row))
        return options

    def statement(self, panel: Panel) -> Statement | None:
        """Return a panel's statement in this state, or None if the panel is hidden."""
        statement = panel.query.statement(self.full_state)
        if isinstance(statement, SelectStatement):
            return panel.chart.apply_controls(statement, self._context(panel))
        return statement

    def heading(self) -> list[Node]:
        """Render the page's title."""
        return render_template(self.page.title, self.full_state)

    def panels(self, *, wait: bool = True) -> list[LoadedPanel]:
        """Load the visible panels. If `wait` is false, slow ones are loaded only from the cache."""
        loaded = (
            self._load(panel, statement, wait)
            for panel in self.page.panels
            if (statement := self.statement(panel))
        )
        return [panel for panel in loaded if not _is_hidden(panel)]

    @cached_property
    def _shared_libraries(self) -> frozenset[str]:
        return shared_libraries(self.session)

    def _context(self, panel: Panel) -> PanelContext:
        return PanelContext(
            self.page.path,
            self.state,
            self.full_state,
            panel.name,
            self.make_href,
            self._shared_libraries,
        )

    def _load(self, panel: Panel, statement: Statement, wait: bool) -> LoadedPanel:
        context = self._context(panel)
        template = self.page.scope if panel.scope is None else panel.scope
        scope = fill_template(template, {"library": "All libraries", **self.full_state})
        loaded = LoadedPanel(panel, context, statement, None, scope.strip())
        if panel.is_slow and not wait and not self.session.is_cached(statement):
            return loaded
        try:
            result = self.session.fetch(statement, panel.chart.page(context), panel.chart.max_rows)
            is_filtered_out = result.total < panel.chart.min_rows and self._has_rows_unfiltered(
                panel
            )
        except SigmartError as error:
            return replace(loaded, outcome=error)
        return replace(loaded, outcome=result, is_filtered_out=is_filtered_out)

    def _has_rows_unfiltered(self, panel: Panel) -> bool:
        state = {k: v for k, v in self.full_state.items() if k not in self.page.filters}
        statement = panel.query.statement(state) if state != self.full_state else None
        return bool(
            statement and self.session.fetch(statement, size=1).total >= panel.chart.min_rows
        )


def _is_hidden(loaded: LoadedPanel) -> bool:
    is_empty = isinstance(loaded.outcome, ResultPage) and not loaded.has_rows
    is_narrowed = loaded.is_filtered_out or loaded.context.setting("find")
    return is_empty and loaded.panel.empty is None and not is_narrowed


def fetch_records(
    session: QuerySession, analysis: Analysis, state: State
) -> list[dict[str, object]]:
    """Return the first rows of an analysis as dictionaries, or none if it lacks an argument."""
    selection = analysis.statement(state)
    return session.fetch(selection, size=_MAX_OPTIONS).records if selection else []


def row_to_state(row: Row) -> State:
    """Convert a row to a state, omitting NULL values."""
    return {column: as_text(value) for column, value in row.items() if value is not None}


def require_snapshots(session: QuerySession) -> None:
    """Raise SigmartError if the warehouse has no snapshots."""
    if not session.fetch(SelectStatement("snapshots"), size=1).total:
        raise SigmartError(
            session.home.database,
            "the warehouse is empty",
            "Load a library with `sigmart run INPUT`, or try `sigmart run --sample`.",
        )
