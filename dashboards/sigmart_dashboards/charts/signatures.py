"""Charts for one callable: its signatures as Python code, and its defaults by release."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from sigmart_dashboards.framework.declarations import Chart
from sigmart_dashboards.framework.formatting import Row, fill_template, format_cell
from sigmart_dashboards.framework.links import PanelContext, RowLink
from sigmart_dashboards.framework.markup import Element, Node, link_or_span, render_cell, tag
from sigmart_dashboards.framework.query_cache import ResultPage

_STARS = {"var_positional": "*", "var_keyword": "**"}


@dataclass
class Signatures(Chart):
    """Shows the rows of `callable_params` as one Python signature per overload."""

    link: RowLink
    max_rows: int = 5000

    def draw(self, result: ResultPage, context: PanelContext) -> Node:
        overloads = groupby(result.records, key=lambda row: row["overload"])
        return tag("", (self._signature(list(rows), context) for _, rows in overloads))

    def _signature(self, rows: list[dict[str, object]], context: PanelContext) -> Element:
        first = rows[0]
        name = tag("b", fill_template("{public_name}", first).rpartition(".")[2])
        returns = (
            tag("span.type", fill_template(" -> {return_type}", first))
            if first["return_type"]
            else None
        )
        if first["callable_kind"] == "property":
            return tag("p.signature", name, returns)
        written = [row for row in rows if row["position"] is not None and not row["keyword_from"]]
        parts = list(self._parts(written, context))
        listed = (
            tag("span", part, ", " * (index < len(parts))) for index, part in enumerate(parts, 1)
        )
        return tag("p.signature", name, "(", listed, ")", returns)

    def _parts(self, rows: list[dict[str, object]], context: PanelContext) -> Iterator[list[Node]]:
        for kind, same_kind in groupby(rows, key=lambda row: row["kind"]):
            if kind == "keyword_only" and all(row["kind"] != "var_positional" for row in rows):
                yield ["*"]
            yield from (self._param(row, context) for row in same_kind)
            if kind == "positional_only":
                yield ["/"]

    def _param(self, row: Row, context: PanelContext) -> list[Node]:
        stars = _STARS.get(row["kind"], "")
        href = None if stars else self.link.href(row, context)
        parts: list[Node] = [stars, link_or_span("", href, fill_template("{param}", row) or "?")]
        if row["annotation"]:
            parts.append(tag("span.type", fill_template(": {annotation}", row)))
        if row["has_default"]:
            value = format_cell("default", row["default"])
            parts += [
                " = " if row["annotation"] else "=",
                tag("span.absent" if value.style == "absent" else "span", value.text),
            ]
        return parts


@dataclass
class Timeline(Chart):
    """Shows the rows of `default_timeline`, with a row per parameter and a column per release."""

    link: RowLink
    max_rows: int = 50_000

    def draw(self, result: ResultPage, context: PanelContext) -> Node:
        releases = list(dict.fromkeys(row["release"] for row in result.records))
        cells: list[Node] = [
            tag("span.name"),
            *(tag("span.release", release) for release in releases),
        ]
        for _, group in groupby(result.records, key=lambda row: row["param"]):
            rows = list(group)
            cells.append(
                link_or_span(
                    "code.name", self.link.href(rows[0], context), fill_template("{param}", rows[0])
                )
            )
            cells += (_span(list(run)) for _, run in groupby(rows, key=_default_of))
        columns = f"grid-template-columns:max-content repeat({len(releases)}, minmax(4.5rem, 1fr))"
        return tag(".scroller.from-end", tag(".timeline", cells, style=columns), tabindex="0")


def _default_of(row: Row) -> object:
    return row["default"], row["effective"]


def _span(rows: list[Row]) -> Element:
    """Render one cell that spans consecutive releases with the same default."""
    first = rows[0]
    releases = " to ".join(dict.fromkeys([first["release"], rows[-1]["release"]]))
    return tag(
        "span.span.changed" if first["is_change"] else "span.span",
        "\N{RIGHTWARDS ARROW} " if first["is_change"] else None,
        render_cell(format_cell("default", first["default"])),
        [", in effect ", render_cell(format_cell("default", first["effective"]))]
        if first["effective"]
        else None,
        style=f"grid-column:span {len(rows)}",
        data_releases=releases,  # a narrow screen shows this in place of the columns
    )
