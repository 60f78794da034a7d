"""Charts with a numeric axis."""

import math
from dataclasses import dataclass

from sigmart_dashboards.declarations import Drawing, Link, Place
from sigmart_dashboards.drawings.bars import mark, rest
from sigmart_dashboards.markup import Element, Node, tag
from sigmart_dashboards.results import Result
from sigmart_dashboards.wording import Row, plain

_MOST_TICKS = 6


@dataclass
class Histogram(Drawing):
    """Upright bars, in the order of the rows."""

    label: str
    size: str
    hint: str  # template
    link: Link | None = None
    most: int = 24

    def draw(self, result: Result, place: Place) -> Node:
        rows = result.records
        tallest = max(row[self.size] for row in rows) or 1
        columns = (
            mark(
                "column",
                self.link,
                row,
                place,
                tag("span.amount", plain(f"{{{self.size}}}", row)),
                tag("span.fill.value", style=f"height:{row[self.size] / tallest * 12:.2f}rem"),
                tag("span.label", plain(f"{{{self.label}}}", row)),
                title=plain(self.hint, row),
            )
            for row in rows
        )
        return tag("", tag(".scroller", tag(".histogram", columns)), rest(result))


@dataclass
class LogScale(Drawing):
    """A dot for each positive number, on its own line, whose area is the row's size."""

    label: str
    number: str
    size: str
    link: Link | None = None
    most: int = 16
    fewest: int = 2

    def draw(self, result: Result, place: Place) -> Node:
        rows = sorted(result.records, key=lambda row: row[self.number])
        low = math.floor(math.log10(rows[0][self.number]))
        high = max(math.ceil(math.log10(rows[-1][self.number])), low + 1)
        step = math.ceil((high - low) / _MOST_TICKS)
        ticks = range(low, high + step, step)
        largest = max(row[self.size] for row in rows)
        lines = (self._line(row, place, ticks, largest) for row in rows)
        labels = (tag("span", _power(each), style=f"left:{_offset(each, ticks)}") for each in ticks)
        axis = tag(".bar.axis", tag("span"), tag("span.ticks", labels), aria_hidden="true")
        return tag("", tag(".bars.dots", lines, axis), rest(result))

    def _line(self, row: Row, place: Place, ticks: range, largest: int) -> Element:
        width = f"{max(1.4 * math.sqrt(row[self.size] / largest), 0.35):.2f}rem"
        left = _offset(math.log10(row[self.number]), ticks)
        return mark(
            "bar",
            self.link,
            row,
            place,
            tag("span.label.code", plain(f"{{{self.label}}}", row)),
            tag(
                "span.rail",
                tag("span.dot", style=f"left:{left};width:{width};height:{width}"),
                style=f"background-size:{1 / (len(ticks) - 1):.3%} 100%",
            ),
            tag("span.amount", plain(f"{{{self.size}}}", row)),
        )


def _offset(exponent: float, ticks: range) -> str:
    return f"{(exponent - ticks[0]) / (ticks[-1] - ticks[0]):.2%}"


def _power(exponent: int) -> list[Node]:
    if -2 <= exponent <= 3:
        return [f"{10**exponent:g}"]
    return ["10", tag("sup", str(exponent).replace("-", "\N{MINUS SIGN}"))]
