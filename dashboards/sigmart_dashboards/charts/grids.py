"""Tables and heat maps."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field

import polars as pl

from sigmart_dashboards.framework.chart import Chart
from sigmart_dashboards.framework.formatting import template_fields
from sigmart_dashboards.framework.links import RowLink


@dataclass
class DataTable(Chart):
    """A table that the user can page through, sort and search."""

    template = "table"

    columns: tuple[str, ...] = ()  # each is `column` or `column:Heading`
    links: Mapping[str, RowLink] = field(default_factory=dict)  # by column
    max_rows: int = 15
    aliases: Mapping[str, str] = field(default_factory=dict)  # see Chart.other_names

    @property
    def headings(self) -> dict[str, str]:
        pairs = (column.partition(":") for column in self.columns)
        return {name: heading or name.replace("_", " ").capitalize() for name, _, heading in pairs}

    def searched(self, frame: pl.DataFrame) -> list[str]:
        return list(self.headings)

    def other_names(self) -> Mapping[str, str]:
        return self.aliases


class QueryResult(DataTable):
    """All columns of a query under their own names, with unrounded values."""

    template = "query_result"


@dataclass
class HeatMap(Chart):
    """A grid with a shaded cell for each row, whose `share` is from 0 to 1.

    The rows' `place` gives the order of the grid's columns. A cell with no `n` stays blank.
    """

    template = "heat_map"

    label: str  # the column that names the grid's rows
    across: str  # the column that names the grid's columns
    text: str  # template for a cell
    link: RowLink
    _: KW_ONLY
    hint: str  # template for a cell's tooltip
    legend: str  # what the shade means
    detail: str = ""  # template for a second line in a cell
    subheading: str = ""  # template for a second line in a column's heading
    label_link: RowLink | None = None
    starts_at_end: bool = False  # if the grid is too wide, its last columns are in view
    max_rows: int = 12

    @property
    def group(self) -> str:
        return self.label

    def searched(self, frame: pl.DataFrame) -> list[str]:
        return [self.label, self.across, *template_fields(self.text)]
