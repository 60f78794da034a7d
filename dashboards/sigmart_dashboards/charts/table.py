"""The table chart. Paging, sorting and searching change the URL, so they run on the server."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from sigmart_dashboards.framework.declarations import Chart
from sigmart_dashboards.framework.formatting import Row, format_cell, is_number
from sigmart_dashboards.framework.links import PanelContext, RowLink
from sigmart_dashboards.framework.markup import (
    Element,
    Grid,
    GridCell,
    GridColumn,
    Node,
    link_or_span,
    tag,
)
from sigmart_dashboards.framework.queries import build_contains_sql
from sigmart_dashboards.framework.query_cache import ResultPage, SelectStatement
from sigmart_warehouse.core.formats import as_text, printable
from sigmart_warehouse.schema.declarations import quote_name


@dataclass
class DataTable(Chart):
    """Shows rows in a table that the user can page through, sort and search."""

    # Each item is `column` or `column:Heading`. If empty, all columns are shown unformatted.
    columns: tuple[str, ...] = ()
    links: Mapping[str, RowLink] = field(default_factory=dict)  # by column
    max_rows: int = 15

    @property
    def headings(self) -> dict[str, str]:
        """The heading of each declared column."""
        pairs = (column.partition(":") for column in self.columns)
        return {name: heading or name.replace("_", " ").capitalize() for name, _, heading in pairs}

    def apply_controls(self, selection: SelectStatement, context: PanelContext) -> SelectStatement:
        names = ", ".join(map(quote_name, self.headings))
        if names and (text := context.setting("find")):
            found = build_contains_sql(f"concat_ws(' ', {names})", text)
            selection = replace(selection, where=(*selection.where, found))
        column, direction = self._order(context)
        if column:
            # The other columns break ties, so that no row is on two pages.
            order = f"{quote_name(column)} {direction.upper()} NULLS LAST, {names}"
            selection = replace(selection, order_by=order)
        return selection

    def page(self, context: PanelContext) -> int:
        page = context.setting("page") or ""
        return int(page) if page.isdecimal() and len(page) < 10 else 1

    def draw(self, result: ResultPage, context: PanelContext) -> Node:
        grid = self._formatted_grid(result, context) if self.columns else _raw_grid(result, context)
        return tag("", grid, self._pager(result, context))

    def _order(self, context: PanelContext) -> tuple[str | None, str]:
        sort = context.setting("sort") or ""
        column = sort.removeprefix("-")
        return column if column in self.headings else None, "asc" if sort == column else "desc"

    def _formatted_grid(self, result: ResultPage, context: PanelContext) -> Grid:
        rows = result.records
        sorted_by, direction = self._order(context)
        # Hide a column that is NULL in every row of this page.
        names = [
            name
            for name in self.headings
            if name == sorted_by or any(row[name] is not None for row in rows)
        ]
        columns = []
        for name in names:
            is_numeric = any(is_number(row[name]) for row in rows)
            descends_next = direction == "asc" if name == sorted_by else is_numeric
            sort = {
                f"{context.panel}.sort": "-" * descends_next + name,
                f"{context.panel}.page": None,
            }
            columns.append(
                GridColumn(
                    self.headings[name],
                    is_numeric,
                    direction if name == sorted_by else None,
                    context.url_with(**sort),
                )
            )
        return Grid(
            context.panel,
            columns,
            [[self._cell(name, row, context) for name in names] for row in rows],
        )

    def _cell(self, name: str, row: Row, context: PanelContext) -> GridCell:
        link = self.links.get(name)
        return format_cell(name, row[name], link.href(row, context) if link else None)

    def _pager(self, result: ResultPage, context: PanelContext) -> Element:
        end = result.start + len(result.rows.values)
        count = f"Rows {result.start + 1:,} to {end:,} of {result.total:,}"
        if result.rows.is_cut:
            count += ". The query has more rows, but the row limit was reached."
        if result.total <= self.max_rows:
            return tag(
                ".pager", tag("span", f"{result.total:,} {'row' if result.total == 1 else 'rows'}")
            )
        page = result.start // self.max_rows + 1
        key = f"{context.panel}.page"
        steps = {
            "Previous": context.url_with(**{key: str(page - 1)}) if page > 1 else None,
            "Next": context.url_with(**{key: str(page + 1)}) if end < result.total else None,
        }
        buttons = (
            link_or_span("button", href, text, id=f"{context.panel}-{text.lower()}")
            for text, href in steps.items()
        )
        return tag(".pager", tag("span", count), buttons if any(steps.values()) else None)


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
