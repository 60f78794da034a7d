"""Rows as a grid. Paging, sorting and searching are links, so they run on the server."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from sigmart_dashboards.declarations import Drawing, Link, Place
from sigmart_dashboards.markup import Cell, Element, Grid, GridColumn, Node, link_or_span, tag
from sigmart_dashboards.results import Result, Selection
from sigmart_dashboards.sources import containing
from sigmart_dashboards.wording import Row, cell, is_number
from sigmart_warehouse.core.formats import as_text, printable
from sigmart_warehouse.schema.declarations import quote_name


@dataclass
class Table(Drawing):
    # Each is `column` or `column:Heading`. Without any, all are shown as the query gives them.
    columns: tuple[str, ...] = ()
    links: Mapping[str, Link] = field(default_factory=dict)  # by column
    most: int = 15

    @property
    def headings(self) -> dict[str, str]:
        pairs = (each.partition(":") for each in self.columns)
        return {name: heading or name.replace("_", " ").capitalize() for name, _, heading in pairs}

    def refine(self, selection: Selection, place: Place) -> Selection:
        names = ", ".join(map(quote_name, self.headings))
        if names and (text := place.setting("find")):
            found = containing(f"concat_ws(' ', {names})", text)
            selection = replace(selection, where=(*selection.where, found))
        column, direction = self._order(place)
        if column:
            # The other columns break ties, so that no row is on two pages.
            order = f"{quote_name(column)} {direction.upper()} NULLS LAST, {names}"
            selection = replace(selection, order_by=order)
        return selection

    def page(self, place: Place) -> int:
        page = place.setting("page") or ""
        return int(page) if page.isdecimal() and len(page) < 10 else 1

    def draw(self, result: Result, place: Place) -> Node:
        grid = self._declared(result, place) if self.columns else _as_given(result, place)
        return tag("", grid, self._pager(result, place))

    def _order(self, place: Place) -> tuple[str | None, str]:
        sort = place.setting("sort") or ""
        column = sort.removeprefix("-")
        return column if column in self.headings else None, "asc" if sort == column else "desc"

    def _declared(self, result: Result, place: Place) -> Grid:
        rows = result.records
        sorted_by, direction = self._order(place)
        # A column that is empty in all these rows would only take room.
        names = [
            name
            for name in self.headings
            if name == sorted_by or any(row[name] is not None for row in rows)
        ]
        columns = []
        for name in names:
            is_numeric = any(is_number(row[name]) for row in rows)
            descends_next = direction == "asc" if name == sorted_by else is_numeric
            sort = {f"{place.panel}.sort": "-" * descends_next + name, f"{place.panel}.page": None}
            columns.append(
                GridColumn(
                    self.headings[name],
                    is_numeric,
                    direction if name == sorted_by else None,
                    place.changed(**sort),
                )
            )
        return Grid(
            place.panel, columns, [[self._cell(name, row, place) for name in names] for row in rows]
        )

    def _cell(self, name: str, row: Row, place: Place) -> Cell:
        link = self.links.get(name)
        return cell(name, row[name], link.href(row, place) if link else None)

    def _pager(self, result: Result, place: Place) -> Element:
        end = result.start + len(result.rows.values)
        count = f"Rows {result.start + 1:,} to {end:,} of {result.total:,}"
        if result.rows.is_cut:
            count += ". The query has more: this is the row limit."
        if result.total <= self.most:
            return tag(
                ".pager", tag("span", f"{result.total:,} {'row' if result.total == 1 else 'rows'}")
            )
        page = result.start // self.most + 1
        key = f"{place.panel}.page"
        steps = {
            "Previous": place.changed(**{key: str(page - 1)}) if page > 1 else None,
            "Next": place.changed(**{key: str(page + 1)}) if end < result.total else None,
        }
        buttons = (
            link_or_span("button", href, text, id=f"{place.panel}-{text.lower()}")
            for text, href in steps.items()
        )
        return tag(".pager", tag("span", count), buttons if any(steps.values()) else None)


def _as_given(result: Result, place: Place) -> Grid:
    """Values unrounded, under the query's own column names."""
    values = result.rows.values
    columns = [
        GridColumn(printable(name), any(is_number(row[index]) for row in values), None, None)
        for index, name in enumerate(result.rows.columns)
    ]
    rows = [
        [
            Cell("NULL", "absent") if each is None else Cell(printable(as_text(each)), "code")
            for each in row
        ]
        for row in values
    ]
    return Grid(place.panel, columns, rows)
