"""A panel with its rows, as the templates draw it."""

from dataclasses import dataclass, field
from functools import cached_property

import polars as pl

from sigmart_dashboards.framework.declarations import Panel
from sigmart_dashboards.framework.formatting import Row
from sigmart_dashboards.framework.links import PanelContext
from sigmart_dashboards.framework.queries import State
from sigmart_dashboards.framework.query_cache import SelectStatement, Statement
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.formats import Record
from sigmart_warehouse.schema.sql_catalog import SqlFile, sql_files


@dataclass(frozen=True)
class LoadedPanel:
    """A panel with the outcome of its query: rows or an error."""

    panel: Panel
    context: PanelContext
    statement: Statement
    scope: str  # says which data the panel shows
    filters: State  # those of the page's filters that apply to it
    # The rows of all pages, and those that there would be without the filters and the search.
    frame: pl.DataFrame = field(default_factory=pl.DataFrame)
    unfiltered: pl.DataFrame = field(default_factory=pl.DataFrame)
    is_cut: bool = False  # a row limit left some out
    error: SigmartError | None = None

    @cached_property
    def total(self) -> int:
        """The number of rows on all pages."""
        return 0 if self.error else self.panel.chart.count(self.frame)

    @cached_property
    def of_total(self) -> int:
        """The number of rows without the filters and the search."""
        return 0 if self.error else self.panel.chart.count(self.unfiltered)

    @property
    def is_empty(self) -> bool:
        """Whether there is nothing to draw, even without the filters and the search."""
        return not self.error and self.of_total < self.panel.chart.min_rows

    @cached_property
    def page(self) -> int:
        """The number of the page of rows to show, from 1. One past the end gives the last."""
        text = self.context.setting("page") or ""
        wanted = int(text) if text.isdecimal() and len(text) < 10 else 1
        return max(min(wanted, (self.total - 1) // self.panel.chart.max_rows + 1), 1)

    @property
    def start(self) -> int:
        """The offset of the page's first row."""
        return (self.page - 1) * self.panel.chart.max_rows

    @cached_property
    def rows(self) -> list[Record]:
        """The rows of the page."""
        if self.is_empty or not self.total:
            return []
        return self.panel.chart.window(self.frame, self.start).to_dicts()

    @cached_property
    def facts(self) -> Row:
        """What the panel's title and texts are filled in from."""
        first = (
            self.rows[0] if self.rows else {"library": "all libraries", **self.context.full_state}
        )
        whole = self.unfiltered.row(0, named=True) if self.rows and self.filters else {}
        counts = {f"{key}_unfiltered": value for key, value in whole.items()}
        return {**self.context.full_state, **first, **counts}

    @property
    def sql_file(self) -> SqlFile | None:
        """The file in sql/ that the query reads, unless the user wrote the query."""
        if not isinstance(self.statement, SelectStatement):
            return None
        return sql_files()[self.statement.relation.partition("(")[0].removeprefix("internal.")]
