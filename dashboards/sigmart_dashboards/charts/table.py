"""The table chart."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from sigmart_dashboards.charts.paging import PagedChart
from sigmart_dashboards.framework.formatting import Row, format_cell, is_number
from sigmart_dashboards.framework.links import PanelContext, RowLink
from sigmart_dashboards.framework.markup import (
    Grid,
    GridCell,
    GridColumn,
    Node,
    tag,
)
from sigmart_dashboards.framework.queries import contains
from sigmart_dashboards.framework.query_cache import ResultPage
from sigmart_warehouse.core.formats import as_text, printable

_QUERY_PLAN = ["explain_key", "explain_value"]  # the columns that EXPLAIN returns


@dataclass
class DataTable(PagedChart):
    """Shows rows in a table that the user can page through, sort and search."""

    # Each item is `column` or `column:Heading`. If empty, all columns are shown unformatted.
    columns: tuple[str, ...] = ()
    links: Mapping[str, RowLink] = field(default_factory=dict)  # by column
    max_rows: int = 15
    # Maps a column to the one that lists its other values. A search shows the one that it found.
    aliases: Mapping[str, str] = field(default_factory=dict)

    @property
    def headings(self) -> dict[str, str]:
        """The heading of each declared column."""
        pairs = (column.partition(":") for column in self.columns)
        return {name: heading or name.replace("_", " ").capitalize() for name, _, heading in pairs}

    @property
    def searched(self) -> list[str]:
        return [*self.headings, *self.aliases.values()] if self.columns else []

    def draw(self, result: ResultPage, context: PanelContext) -> Node:
        if result.rows.columns == _QUERY_PLAN:
            lines = (line for _, plan in result.rows.values for line in str(plan).splitlines())
            return tag("pre.plan", "\n".join(map(printable, lines)), tabindex="0")
        grid = self._formatted_grid(result, context) if self.columns else _raw_grid(result, context)
        return tag("", grid, self.render_pager(result, context))

    def _formatted_grid(self, result: ResultPage, context: PanelContext) -> Grid:
        rows = [self._with_found_aliases(row, context) for row in result.records]
        sorted_by, direction = self.order(context)
        # Hide a column that is NULL in every row of this page.
        names = [
            name
            for name in self.headings
            if name == sorted_by or any(row[name] is not None for row in rows)
        ]
        columns = []
        for name in names:
            is_numeric = any(is_number(row[name]) for row in rows)
            columns.append(
                GridColumn(
                    self.headings[name],
                    is_numeric,
                    direction if name == sorted_by else None,
                    self.sort_href(name, context, descends_first=is_numeric),
                )
            )
        return Grid(
            context.panel,
            columns,
            [[self._cell(name, row, context) for name in names] for row in rows],
        )

    def _with_found_aliases(self, row: Row, context: PanelContext) -> Row:
        if not (text := context.setting("find")):
            return row
        found = {
            column: next((alias for alias in row[others] or () if contains(alias, text)), None)
            for column, others in self.aliases.items()
        }
        return {**row, **{column: alias for column, alias in found.items() if alias}}

    def _cell(self, name: str, row: Row, context: PanelContext) -> GridCell:
        link = self.links.get(name)
        value = context.library_of(row) if name == "library" else row[name]
        return format_cell(name, value, link.href(row, context) if link else None)


def _raw_grid(result: ResultPage, context: PanelContext) -> Grid:
    """Build a grid of unrounded values under the query's own column names."""
    values = result.rows.values
    columns = [
        GridColumn(printable(name), any(is_number(row[index]) for row in values), None, None)
        for index, name in enumerate(result.rows.columns)
    ]
    rows = [
        [
            GridCell("NULL", "absent")
            if value is None
            else GridCell(printable(as_text(value)), "code")
            for value in row
        ]
        for row in values
    ]
    return Grid(context.panel, columns, rows)
