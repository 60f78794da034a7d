"""Paging, sorting and searching for charts with many rows. They change the URL."""

import re
from dataclasses import replace

from sigmart_dashboards.framework.declarations import Chart
from sigmart_dashboards.framework.links import PanelContext
from sigmart_dashboards.framework.markup import Element, link_or_span, tag
from sigmart_dashboards.framework.queries import build_contains_sql
from sigmart_dashboards.framework.query_cache import ResultPage, SelectStatement
from sigmart_warehouse.schema.declarations import quote_name

_VERSION_COLUMN = re.compile(r".*version|since|removal|compared_with")
_SEVERITIES = "['breaking', 'error', 'silent', 'warning', 'info']"
_ARROWS = {"asc": " \N{UPWARDS ARROW}", "desc": " \N{DOWNWARDS ARROW}"}
_FEWEST_TO_SORT = 6


class PagedChart(Chart):
    """A chart whose rows the user can page through, sort and search."""

    @property
    def headings(self) -> dict[str, str]:
        """The heading of each column that the rows can be sorted by."""
        return {}

    @property
    def searched(self) -> list[str]:
        """The columns that a search looks in."""
        return list(self.headings)

    def apply_controls(self, selection: SelectStatement, context: PanelContext) -> SelectStatement:
        if self.searched and (text := context.setting("find")):
            joined = ", ".join(f"{quote_name(name)}::VARCHAR" for name in self.searched)
            found = build_contains_sql(f"concat_ws(' ', {joined})", text)
            if selection.group_by:
                # The shares must stay those of all groups, so the search comes after they are made.
                selection = replace(selection, qualify=found)
            else:
                selection = replace(selection, where=(*selection.where, found))
        column, direction = self.order(context)
        if column:
            keys = [f"{key} {direction.upper()} NULLS LAST" for key in _sort_keys(column)]
            # The other columns break ties, so that no row is on two pages.
            order = ", ".join([*keys, *map(quote_name, self.headings)])
            selection = replace(selection, order_by=order)
        return selection

    def page(self, context: PanelContext) -> int:
        page = context.setting("page") or ""
        return int(page) if page.isdecimal() and len(page) < 10 else 1

    def order(self, context: PanelContext) -> tuple[str | None, str]:
        """Return the column that the user sorts by, if any, and asc or desc."""
        sort = context.setting("sort") or ""
        column = sort.removeprefix("-")
        return column if column in self.headings else None, "asc" if sort == column else "desc"

    def sort_href(self, column: str, context: PanelContext, descends_first: bool) -> str | None:
        """Return the link that sorts by a column, or reverses its order."""
        sorted_by, direction = self.order(context)
        descends = direction == "asc" if column == sorted_by else descends_first
        return context.url_with(
            **{f"{context.panel}.sort": "-" * descends + column, f"{context.panel}.page": None}
        )

    def render_pager(self, result: ResultPage, context: PanelContext, *more: Element) -> Element:
        """Render the number of rows, and the buttons to other pages if there are any."""
        if result.total <= self.max_rows:
            count = f"{result.total:,} {'row' if result.total == 1 else 'rows'}"
            return tag(".pager", tag("span", count), more)
        end = result.start + len(result.rows.values)
        count = f"Rows {result.start + 1:,} to {end:,} of {result.total:,}"
        if result.rows.is_cut:
            count += ". The query has more rows, but the row limit was reached."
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
        return tag(".pager", tag("span", count), more, buttons if any(steps.values()) else None)

    def render_controls(self, result: ResultPage, context: PanelContext) -> Element | None:
        """Render the pager and the sort links of a chart that has no column headings."""
        if result.total < min(_FEWEST_TO_SORT, self.max_rows + 1):
            return None
        sorted_by, direction = self.order(context)
        links = [
            tag(
                "a",
                heading + (_ARROWS[direction] if column == sorted_by else ""),
                href=href,
                id=f"{context.panel}-sort-{column}",
            )
            for column, heading in self.headings.items()
            if (href := self.sort_href(column, context, descends_first=False))
        ]
        sorts = [tag("span.sorts", "Sort by", links)] if links else []
        return self.render_pager(result, context, *sorts)


def _sort_keys(column: str) -> list[str]:
    name = quote_name(column)
    if column == "severity":
        return [f"list_position({_SEVERITIES}, {name})"]
    if _VERSION_COLUMN.fullmatch(column):
        return [f"internal.release_numbers({name})", name]
    return [f"try_cast({name}::VARCHAR AS DOUBLE)", name]  # a default is text, even if it is 10
