"""Builds the URLs that bars, cards and table cells link to."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Protocol
from urllib.parse import urlencode

from sigmart_dashboards.framework.formatting import Row
from sigmart_dashboards.framework.queries import SCOPE, State
from sigmart_warehouse.core.formats import as_text


def build_url(path: str, state: Mapping[str, str | None]) -> str:
    """Build the URL of a page from its path and state, omitting empty values."""
    query = urlencode({key: value for key, value in state.items() if value})
    return f"/{path}?{query}" if query else f"/{path}"


@dataclass(frozen=True)
class PanelContext:
    """The page, state and panel that a chart is being drawn for."""

    path: str
    state: State  # the URL's query string
    full_state: State  # the state, plus the values that the page fills in for missing keys
    panel: str
    # Returns the href for a path and state, or None if the report does not include that page.
    make_href: Callable[[str, State], str | None]

    def url_with(self, changes: Mapping[str, str | None], panel: str) -> str | None:
        """Return the href of a panel of this page with some state keys changed or removed."""
        state = {key: value for key, value in {**self.state, **changes}.items() if value}
        return _at_panel(self.make_href(self.path, state), panel)

    def setting(self, name: str) -> str | None:
        """Return this panel's `sort`, `page` or `find` value from the state."""
        return self.state.get(f"{self.panel}.{name}")

    def url_setting(self, name: str, value: str | None) -> str | None:
        """Return the href that changes one of those settings, and leaves the current page."""
        changes = {f"{self.panel}.page": None, f"{self.panel}.{name}": value}
        return self.url_with(changes, self.panel)


class RowLink(Protocol):
    """The link of a bar, card or cell, computed from its row."""

    def href(self, row: Row, context: PanelContext) -> str | None:
        """Return the link's target for a row, or None if the row has no link."""

    def is_selected(self, row: Row, context: PanelContext) -> bool:
        """Return whether the page is currently filtered to this row."""


class PageLink:
    """A link to another page, or to the panel after a # in `path`.

    `PageLink("callable", name="public_name")` sets `?name=` to the row's `public_name`. The link
    keeps the page's scope, unless the row belongs to another library.
    """

    def __init__(self, path: str, fixed: State | None = None, /, **columns: str) -> None:
        self.path, _, self.panel = path.partition("#")
        self.fixed, self.columns = fixed or {}, columns

    def href(self, row: Row, context: PanelContext) -> str | None:
        known = {**context.full_state, **row}
        target = {key: as_text(known.get(column)) for key, column in self.columns.items()}
        if not all(value for key, value in target.items() if key not in SCOPE):
            return None
        library = target.get("library") or known.get("library")
        keeps_scope = context.full_state.get("library") in (library, None) and (
            "version" not in target or target["version"] == context.full_state.get("version", "")
        )
        scope = {key: context.full_state.get(key) for key in SCOPE if keeps_scope}
        switch = {"by_effective": context.state.get("by_effective")}
        state = {**scope, **switch, **target, "library": library, **self.fixed}
        href = context.make_href(self.path, {key: value for key, value in state.items() if value})
        return _at_panel(href, self.panel)

    def is_selected(self, row: Row, context: PanelContext) -> bool:
        return False


class FilterLink:
    """A link that filters the current page to the row's values, and scrolls to the panel of rows.

    If the page already has that filter, the link removes it. It never changes the page's scope.
    `clears` names the filters that the link's own chart ignores.
    """

    def __init__(
        self, panel: str = "rows", clears: tuple[str, ...] = (), /, **columns: str
    ) -> None:
        self.panel, self.clears, self.columns = panel, clears, columns

    def href(self, row: Row, context: PanelContext) -> str | None:
        # A search in the rows would hide some of those that the bar counts.
        resets = {
            key: None
            for key in context.state
            if key in (f"{self.panel}.find", *self.clears)
            or (key.endswith(".page") and key != f"{context.panel}.page")
        }
        if self.is_selected(row, context):
            return context.url_with(resets | dict.fromkeys(self.columns), context.panel)
        return context.url_with({**resets, **self._row_state(row)}, self.panel)

    def is_selected(self, row: Row, context: PanelContext) -> bool:
        return self._row_state(row).items() <= context.state.items()

    def _row_state(self, row: Row) -> dict[str, str]:
        return {key: as_text(row.get(column)) for key, column in self.columns.items()}


def _at_panel(href: str | None, panel: str) -> str | None:
    return f"{href}#{panel}" if href and panel and "#" not in href else href
