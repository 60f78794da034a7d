"""Bar charts, with one bar per row."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import NamedTuple

import polars as pl

from sigmart_dashboards.framework.chart import Chart
from sigmart_dashboards.framework.formatting import template_fields
from sigmart_dashboards.framework.links import RowLink


@dataclass
class Bars(Chart):
    """Horizontal bars, whose labels and lengths come from two columns."""

    template = "bars"

    label: str  # column
    size: str  # column
    text: str = ""  # template for the end of the bar; by default the size
    link: RowLink | None = None
    _: KW_ONLY
    full: float | None = None  # the size of a full-length bar; by default the largest size
    detail: str = ""  # template for a line under the bar
    glossary: Mapping[str, str] = field(default_factory=dict)  # a line under the bar, by label
    max_rows: int = 12
    min_rows: int = 1

    @property
    def headings(self) -> dict[str, str]:
        return {self.size: "share" if self.full else "size", self.label: "name"}

    def searched(self, frame: pl.DataFrame) -> list[str]:
        library = ["library"] if self.names_library(frame) else []
        return [self.label, self.size, *library, *template_fields(self.text + self.detail)]

    def names_library(self, frame: pl.DataFrame) -> bool:
        """Return whether each label needs its library, because the rows are from several."""
        return self.label != "library" and "library" in frame and frame["library"].n_unique() > 1


class Segment(NamedTuple):
    """One segment of a stacked bar: the column with its size, its legend text and its style."""

    column: str
    name: str  # template, filled from the page's state
    tone: str  # CSS class


@dataclass(kw_only=True)
class StackedBars(Bars):
    """Bars divided into segments, each with a colour and a pattern. They add up to `size`."""

    parts: tuple[Segment, ...]
    as_shares: bool = False  # draw every bar at full length, with percentages


@dataclass
class Histogram(Chart):
    """Vertical bars, in the order of the rows, of which there must be few."""

    template = "histogram"

    label: str
    size: str
    hint: str  # template
    link: RowLink | None = None
    max_rows: int = 24
