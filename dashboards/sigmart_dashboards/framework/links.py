"""Builds the URLs that bars, cards and table cells link to."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Protocol
from urllib.parse import urlencode

from sigmart_dashboards.framework.formatting import Row
from sigmart_dashboards.framework.queries import State
from sigmart_warehouse.core.formats import as_text

# The state keys that select snapshots. Links preserve them from one page to the next.
SCOPE = ("library", "version", "source")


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

    def url_with(self, **changes: str | None) -> str | None:
        """Return the href of this page with some state keys changed. None removes a key."""
        state = {key: value for key, value in {**self.state, **changes}.items() if value}
        return self.make_href(self.path, state)

    def setting(self, name: str) -> str | None:
        """Return this panel's `sort`, `page` or `find` value from the state."""
        return self.state.get(f"{self.panel}.{name}")


class RowLink(Protocol):
    """The link of a bar, card or cell, computed from its row."""

    def href(self, row: Row, context: PanelContext) -> str | None:
        """Return the link's target for a row, or None if the row has no link."""

    def is_selected(self, row: Row, context: PanelContext) -> bool:
        """Return whether the page is currently filtered to this row."""


class PageLink:
    """A link to another page.

    `PageLink("callable", name="public_name")` sets `?name=` to the row's `public_name`.
    """

    def __init__(self, path: str, /, **columns: str) -> None:
        self.path, self.columns = path, columns

    def href(self, row: Row, context: PanelContext) -> str | None:
        known = {**context.full_state, **row}
        target = {key: as_text(known.get(column)) for key, column in self.columns.items()}
        if not all(value for key, value in target.items() if key not in SCOPE):
            return None
        library = target.get("library") or known.get("library")
        is_same_library = context.state.get("library") in (library, None)
        scope = {key: context.state.get(key) for key in SCOPE if is_same_library}
        state = {**scope, **target, "library": library}
        return context.make_href(self.path, {key: value for key, value in state.items() if value})

    def is_selected(self, row: Row, context: PanelContext) -> bool:
        return False


class FilterLink:
    """A link that filters the current page to the row's values and scrolls to the `rows` panel.

    If the page already has that filter, the link removes it.
    """

    def __init__(self, **columns: str) -> None:
        self.columns = columns

    def href(self, row: Row, context: PanelContext) -> str | None:
        first_pages = {key: None for key in context.state if key.endswith(".page")}
        if self.is_selected(row, context):
            return context.url_with(**first_pages, **dict.fromkeys(self.columns.keys() - SCOPE))
        href = context.url_with(**first_pages, **self._row_state(row))
        return href and f"{href}#rows"

    def is_selected(self, row: Row, context: PanelContext) -> bool:
        row_state = self._row_state(row).items()
        return all(context.state.get(key) == value for key, value in row_state if key not in SCOPE)

    def _row_state(self, row: Row) -> dict[str, str]:
        return {key: as_text(row.get(column)) for key, column in self.columns.items()}
