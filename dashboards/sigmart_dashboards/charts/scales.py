"""Charts with a numeric axis."""

import math
from dataclasses import dataclass

from sigmart_dashboards.charts.marks import render_mark
from sigmart_dashboards.charts.paging import PagedChart
from sigmart_dashboards.framework.declarations import Chart
from sigmart_dashboards.framework.formatting import Row, fill_template
from sigmart_dashboards.framework.links import PanelContext, RowLink
from sigmart_dashboards.framework.markup import Element, Node, tag
from sigmart_dashboards.framework.query_cache import ResultPage

_MAX_TICKS = 6


@dataclass
class Histogram(Chart):
    """Vertical bars, in the order of the rows, of which there must be few."""

    label: str
    size: str
    hint: str  # template
    link: RowLink | None = None
    max_rows: int = 24

    def draw(self, result: ResultPage, context: PanelContext) -> Node:
        rows = result.records
        tallest = max(row[self.size] for row in rows) or 1
        columns = (
            render_mark(
                "column",
                self.link,
                row,
                context,
                tag("span.amount", fill_template(f"{{{self.size}}}", row)),
                tag("span.fill.value", style=f"height:{row[self.size] / tallest * 12:.2f}rem"),
                tag("span.label", fill_template(f"{{{self.label}}}", row)),
                title=fill_template(self.hint, row),
            )
            for row in rows
        )
        return tag(".scroller", tag(".histogram", columns))


@dataclass
class LogScale(PagedChart):
    """A dot plot of positive numbers on a log scale. A dot's area shows the `size` column."""

    label: str
    number: str
    size: str
    link: RowLink | None = None
    max_rows: int = 16
    min_rows: int = 2

    @property
    def headings(self) -> dict[str, str]:
        return {self.size: "size", self.number: "value"}

    @property
    def searched(self) -> list[str]:
        return []  # one match would be too few to draw

    def draw(self, result: ResultPage, context: PanelContext) -> Node:
        rows, numbers = result.records, result.column(self.number)
        low = math.floor(math.log10(min(numbers)))
        high = max(math.ceil(math.log10(max(numbers))), low + 1)
        step = math.ceil((high - low) / _MAX_TICKS)
        ticks = range(low, high + step, step)
        largest = max(result.column(self.size))
        lines = (self._line(row, context, ticks, largest) for row in rows)
        labels = (tag("span", _power(tick), style=f"left:{_offset(tick, ticks)}") for tick in ticks)
        axis = tag(".bar.axis", tag("span"), tag("span.ticks", labels), aria_hidden="true")
        return tag("", tag(".bars.dots", lines, axis), self.render_controls(result, context))

    def _line(self, row: Row, context: PanelContext, ticks: range, largest: int) -> Element:
        width = f"{max(1.4 * math.sqrt(row[self.size] / largest), 0.35):.2f}rem"
        left = _offset(math.log10(row[self.number]), ticks)
        return render_mark(
            "bar",
            self.link,
            row,
            context,
            tag("span.label.code", fill_template(f"{{{self.label}}}", row)),
            tag(
                "span.rail",
                tag("span.dot", style=f"left:{left};width:{width};height:{width}"),
                style=f"background-size:{1 / (len(ticks) - 1):.3%} 100%",
            ),
            tag("span.amount", fill_template(f"{{{self.size}}}", row)),
        )


def _offset(exponent: float, ticks: range) -> str:
    return f"{(exponent - ticks[0]) / (ticks[-1] - ticks[0]):.2%}"


def _power(exponent: int) -> list[Node]:
    if -2 <= exponent <= 3:
        return [f"{10**exponent:g}"]
    return ["10", tag("sup", str(exponent).replace("-", "\N{MINUS SIGN}"))]
