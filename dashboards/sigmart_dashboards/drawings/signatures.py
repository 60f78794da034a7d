"""One callable: its signatures as Python, and its defaults over the releases."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

from sigmart_dashboards.declarations import Drawing, Link, Place
from sigmart_dashboards.markup import Element, Node, cell_element, link_or_span, tag
from sigmart_dashboards.results import Result
from sigmart_dashboards.wording import Row, cell, plain

_STARS = {"var_positional": "*", "var_keyword": "**"}


@dataclass
class Signatures(Drawing):
    """Draws the rows of `callable_params`."""

    link: Link
    most: int = 5000

    def draw(self, result: Result, place: Place) -> Node:
        overloads = groupby(result.records, key=lambda row: row["overload"])
        return tag("", (self._signature(list(rows), place) for _, rows in overloads))

    def _signature(self, rows: list[dict[str, object]], place: Place) -> Element:
        first = rows[0]
        name = tag("b", plain("{public_name}", first).rpartition(".")[2])
        returns = (
            tag("span.type", plain(" -> {return_type}", first)) if first["return_type"] else None
        )
        if first["callable_kind"] == "property":
            return tag("p.signature", name, returns)
        parts = list(self._parts([row for row in rows if row["position"] is not None], place))
        listed = (
            tag("span", part, ", " * (index < len(parts))) for index, part in enumerate(parts, 1)
        )
        return tag("p.signature", name, "(", listed, ")", returns)

    def _parts(self, rows: list[dict[str, object]], place: Place) -> Iterator[list[Node]]:
        for kind, alike in groupby(rows, key=lambda row: row["kind"]):
            if kind == "keyword_only" and all(row["kind"] != "var_positional" for row in rows):
                yield ["*"]
            yield from (self._param(row, place) for row in alike)
            if kind == "positional_only":
                yield ["/"]

    def _param(self, row: Row, place: Place) -> list[Node]:
        stars = _STARS.get(row["kind"], "")
        href = None if stars else self.link.href(row, place)
        parts: list[Node] = [stars, link_or_span("", href, plain("{param}", row) or "?")]
        if row["annotation"]:
            parts.append(tag("span.type", plain(": {annotation}", row)))
        if row["has_default"]:
            value = cell("default", row["default"])
            parts += [
                " = " if row["annotation"] else "=",
                tag("span.absent" if value.style == "absent" else "span", value.text),
            ]
        return parts


@dataclass
class Timeline(Drawing):
    """Draws the rows of `default_timeline`: parameters down, releases across."""

    link: Link
    most: int = 50_000

    def draw(self, result: Result, place: Place) -> Node:
        releases = list(dict.fromkeys(row["release"] for row in result.records))
        cells: list[Node] = [tag("span"), *(tag("span.release", each) for each in releases)]
        for _, group in groupby(result.records, key=lambda row: row["param"]):
            rows = list(group)
            cells.append(
                link_or_span("code", self.link.href(rows[0], place), plain("{param}", rows[0]))
            )
            cells += (_span(list(run)) for _, run in groupby(rows, key=_wording))
        columns = f"grid-template-columns:max-content repeat({len(releases)}, minmax(7rem, 1fr))"
        return tag(".scroller", tag(".timeline", cells, style=columns), tabindex="0")


def _wording(row: Row) -> object:
    return row["default"], row["effective"]


def _span(rows: list[dict[str, object]]) -> Element:
    """Releases in a row that have the same default."""
    first = rows[0]
    return tag(
        "span.span.changed" if first["is_change"] else "span.span",
        "\N{RIGHTWARDS ARROW} " if first["is_change"] else None,
        cell_element(cell("default", first["default"])),
        [", in effect ", cell_element(cell("default", first["effective"]))]
        if first["effective"]
        else None,
        style=f"grid-column:span {len(rows)}",
    )
