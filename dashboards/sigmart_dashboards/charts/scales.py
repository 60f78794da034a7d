"""Charts that have one lane for each group of rows, along a shared axis."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime

import polars as pl

from sigmart_dashboards.framework.chart import Chart
from sigmart_dashboards.framework.formatting import Row
from sigmart_dashboards.framework.links import RowLink

_MAX_TICKS = 8
_VERSION_LABEL_WIDTH = 0.045  # as a fraction of the axis


@dataclass
class LogScale(Chart):
    """Dots on a log scale. Each row is a `default`, its positive `number` and its count `n`."""

    template = "log_scale"

    label: str  # the column that names the lanes
    link: RowLink
    max_rows: int = 12

    @property
    def group(self) -> str:
        return self.label

    def searched(self, frame: pl.DataFrame) -> list[str]:
        return [self.label, "default"]

    def ticks(self, frame: pl.DataFrame) -> range:
        """Return the powers of ten that are marked on the axis."""
        exponents = [math.log10(number) for number in frame["number"]]
        low = math.floor(min(exponents))
        high = max(math.ceil(max(exponents)), low + 1)
        step = math.ceil((high - low) / _MAX_TICKS)
        return range(low, high + step, step)

    def place(self, number: float, ticks: range) -> float:
        """Return where a number is on the axis, from 0 to 1."""
        return (math.log10(number) - ticks[0]) / (ticks[-1] - ticks[0])


@dataclass
class Calendar(Chart):
    """One lane for each library, with a column at the date of each of its rows.

    `parts` maps each count that is stacked in a column to the link of that part. Its name is also
    its CSS class and its legend. Each lane has a scale of its own.
    """

    template = "calendar"

    parts: Mapping[str, RowLink]
    hint: str  # template, with {n} and {part}
    max_rows: int = 6

    @property
    def group(self) -> str:
        return "library"

    def searched(self, frame: pl.DataFrame) -> list[str]:
        return ["library", "changed_in"]

    def years(self, frame: pl.DataFrame) -> range:
        """Return the years whose first days are the ends of the axis, and those between."""
        years = frame["changed_at"].dt.year().to_list()
        return range(min(years), max(years) + 2)

    def columns(self, rows: list[Row], years: range) -> list[Row]:
        """Add to a lane's rows their `place` on the axis, `size`, and whether a label has room.

        The tallest come first. One without changes has no label where it would seem to be a bar's.
        """
        start, end = datetime(years[0], 1, 1), datetime(years[-1], 1, 1)
        sized = ({**row, "size": sum(row[part] for part in self.parts)} for row in reversed(rows))
        columns: list[Row] = []
        for row in sorted(sized, key=lambda row: -row["size"]):
            place = (row["changed_at"] - start) / (end - start)
            taken = (one for one in columns if one["has_room"] or (one["size"] and not row["size"]))
            has_room = all(abs(one["place"] - place) >= _VERSION_LABEL_WIDTH for one in taken)
            columns.append({**row, "place": place, "has_room": has_room})
        return columns
