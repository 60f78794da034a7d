"""Combines a page's declaration with a state, and loads the rows of its controls and panels."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import polars as pl

from sigmart_dashboards.framework.declarations import (
    ONE_RELEASE,
    Control,
    Dropdown,
    Page,
    Panel,
    Switch,
)
from sigmart_dashboards.framework.formatting import Row, fill_template
from sigmart_dashboards.framework.links import PanelContext
from sigmart_dashboards.framework.panels import LoadedPanel
from sigmart_dashboards.framework.queries import State
from sigmart_dashboards.framework.query_cache import QuerySession, Result, Statement
from sigmart_dashboards.framework.scope import (
    NotLoaded,
    fetch_records,
    require_snapshots,
    shared_libraries,
    with_known_library,
    with_known_release,
)
from sigmart_warehouse.analysis.scope import describe_incomplete_history
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.formats import as_text
from sigmart_warehouse.core.suggestions import did_you_mean

MakeHref = Callable[[str, State], str | None]


@dataclass(frozen=True)
class PageView:
    """A page in one state, with the session that runs its queries."""

    page: Page
    state: State  # the query string, which links preserve
    session: QuerySession
    make_href: MakeHref
    implied: State = field(default_factory=dict)

    @classmethod
    def open(cls, page: Page, state: State, session: QuerySession, href: MakeHref) -> "PageView":
        """Check a state, drop the keys that do not apply, and fill in those that it omits.

        Raises NotLoaded if it names something that is not loaded.
        """
        settings = tuple(f"{panel.name}." for panel in page.panels)
        state = {k: v for k, v in state.items() if k in page.keys or k.startswith(settings)}
        require_snapshots(session, state)
        only_one = "library" in page.required_choices
        view = cls(page, with_known_library(session, state, only_one=only_one), session, href)
        view._check_choices()
        if page.implied:
            rows = fetch_records(session, page.implied, view.state)
            if not rows and page.required_key:
                remedy = "Look for a part of it with the search."
                raise NotLoaded(state[page.required_key], "no loaded release has it", remedy)
            view = replace(view, implied=row_to_state(rows[0]) if rows else {})
        for control in page.required_choices.values():
            if control.key not in view.full_state and (options := view.options(control)):
                view = replace(view, state={**view.state, control.key: next(iter(options))})
        if page.scope == ONE_RELEASE:
            state, release = with_known_release(session, view.state)
            view = replace(view, state=state, implied={**view.implied, **release})
        return view

    @property
    def full_state(self) -> State:
        """The state, plus the implied values for keys that the URL omits."""
        return {**self.implied, **self.state}

    @property
    def facts(self) -> Row:
        """What the page's title and texts are filled in from."""
        return {"library": "all libraries", **self.full_state}

    def options(self, control: Dropdown | Switch) -> Mapping[str, str]:
        """Return a control's options as values and labels, ignoring its own selection."""
        if isinstance(control, Switch):
            return control.options
        ignored = (control.key, *control.resets)
        others = {key: value for key, value in self.full_state.items() if key not in ignored}
        options: dict[str, str] = {}
        for row in fetch_records(self.session, control.options, others):
            if (value := row[control.value]) is not None and value not in options:
                options[value] = fill_template(control.text, row)
        return options

    def kept_by(self, control: Control) -> State:
        """Return what remains of the state when a control changes.

        That chooses other rows, to which the filters and the searches in the old ones do not apply.
        """
        shown = {k: v for k, v in self.implied.items() if k in self.page.required_choices}
        dropped = (control.key, *control.resets, *self.page.filters)
        return {
            key: value
            for key, value in {**shown, **self.state}.items()
            if key not in dropped and not key.endswith((".page", ".find"))
        }

    def without(self, *keys: str) -> State:
        """Return the state without some keys, and with every panel at its first page."""
        return {k: v for k, v in self.state.items() if k not in keys and not k.endswith(".page")}

    @property
    def chips(self) -> State:
        """The parts of the state that narrow the page, but that no control shows."""
        shown = [self.page.required_key, *(control.key for control in self.page.controls)]
        return {k: v for k, v in self.state.items() if k in self.page.keys and k not in shown}

    @property
    def warnings(self) -> list[str]:
        """What is missing from the data that the page reads."""
        statements = (panel.query.statement(self.full_state) for panel in self.page.panels)
        sql = "\n".join(statement.text for statement in statements if statement)
        return describe_incomplete_history(self.session.home, sql)

    def panels(self) -> Iterator[LoadedPanel]:
        """Load the visible panels, one at a time."""
        for panel in self.page.panels:
            loaded = self.load(panel)
            if loaded and not (loaded.is_empty and panel.empty is None):
                yield loaded

    def load(self, panel: Panel) -> LoadedPanel | None:
        """Run a panel's query. Return None if the state lacks something that it needs."""
        statement = panel.query.statement(self.full_state)
        if not statement:
            return None
        unfiltered, filters = statement, {}
        for key in self.page.filters:
            state = {k: v for k, v in self.full_state.items() if k != key and k not in filters}
            if (wider := panel.query.statement(state)) and wider != unfiltered:
                unfiltered, filters[key] = wider, self.full_state[key]
        context = PanelContext(
            self.page.path, self.state, self.full_state, panel.name, self.make_href
        )
        template = self.page.scope if panel.scope is None else panel.scope
        scope = fill_template(template, {"library": "All libraries", **self.full_state})
        loaded = LoadedPanel(panel, context, statement, scope.strip(), filters)
        try:
            (frame, is_cut), (whole, _) = self._fetch(statement), self._fetch(unfiltered)
        except SigmartError as error:
            return replace(loaded, error=error)
        frame = panel.chart.arrange(frame, context)
        return replace(loaded, frame=frame, unfiltered=whole, is_cut=is_cut)

    def _check_choices(self) -> None:
        for control in self.page.controls:
            if isinstance(control, Switch) or (
                isinstance(control, Dropdown) and control.is_multiple
            ):
                for value in filter(None, self.state.get(control.key, "").split(",")):
                    if value not in (options := self.options(control)):
                        remedy = did_you_mean(value, options) or "Remove it from the address."
                        raise NotLoaded(value, f"not a choice for {control.key}", remedy)

    @cached_property
    def _shared_libraries(self) -> list[str]:
        return shared_libraries(self.session)

    def _fetch(self, statement: Statement) -> Result:
        """Fetch the rows, and name a library by its distribution if several share its name."""
        frame, is_cut = self.session.fetch(statement)
        if frame.schema.get("distribution") == frame.schema.get("library") == pl.String:
            own = pl.when(pl.col("library").is_in(self._shared_libraries)).then("distribution")
            frame = frame.with_columns(library=pl.coalesce(own, "library"))
        return Result(frame, is_cut)


def row_to_state(row: Row) -> State:
    """Convert a row to a state, omitting NULL values."""
    return {column: as_text(value) for column, value in row.items() if value is not None}
