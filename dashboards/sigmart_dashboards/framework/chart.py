"""The base class of the charts, which searches, sorts and pages their rows as the URL says."""

import re
from collections.abc import Mapping
from typing import ClassVar

import polars as pl

from sigmart_dashboards.framework.formatting import format_value
from sigmart_dashboards.framework.links import PanelContext

_VERSION_COLUMN = re.compile(r".*version|since|removal|compared_with|planned_for|changed_in")
_SEVERITIES = ["breaking", "error", "silent", "warning", "info"]


class Chart:
    """A way to display a panel's rows. The subclasses are in `charts/`."""

    template: ClassVar[str]  # the name of a file in templates/charts
    max_rows: int = 12  # rows shown at a time
    min_rows: int = 1  # with fewer rows the panel counts as empty

    @property
    def headings(self) -> dict[str, str]:
        """The heading of each column that the rows can be sorted by."""
        return {}

    @property
    def group(self) -> str | None:
        """A column whose equal values are drawn, counted and paged as one row."""
        return None

    def searched(self, frame: pl.DataFrame) -> list[str]:
        """Return the columns that a search looks in, which are all whose text is shown."""
        return []

    def other_names(self) -> Mapping[str, str]:
        """Map a column to the one that lists its other values. A search shows the one it found."""
        return {}

    def order(self, context: PanelContext) -> tuple[str | None, bool]:
        """Return the column that the user sorts by, if any, and whether it descends."""
        sort = context.setting("sort") or ""
        column = sort.removeprefix("-")
        return column if column in self.headings else None, sort != column

    def arrange(self, frame: pl.DataFrame, context: PanelContext) -> pl.DataFrame:
        """Apply the user's search and sort order."""
        if (text := context.setting("find")) and (searched := self.searched(frame)):
            for column, others in self.other_names().items():
                is_match = pl.element().is_in(_matches(frame[others].explode(), text))
                alias = pl.col(others).list.filter(is_match).list.first()
                frame = frame.with_columns(pl.coalesce(alias, column).alias(column))
            shown = (_joined(frame[column]) for column in searched)
            found = pl.any_horizontal(values.is_in(_matches(values, text)) for values in shown)
            kept = frame.filter(found)
            if self.group:
                kept = frame.filter(pl.col(self.group).is_in(kept[self.group].implode()))
            frame = kept
        sorted_by, descends = self.order(context)
        if sorted_by:
            keys = _sort_keys(_joined(frame[sorted_by]))
            frame = frame.sort(keys, descending=descends, nulls_last=True, maintain_order=True)
        return frame

    def count(self, frame: pl.DataFrame) -> int:
        """Count the rows as they are drawn."""
        return frame[self.group].n_unique() if self.group else frame.height

    def window(self, frame: pl.DataFrame, start: int) -> pl.DataFrame:
        """Return the rows of the page that starts at an offset."""
        if not self.group:
            return frame.slice(start, self.max_rows)
        shown = frame[self.group].unique(maintain_order=True).slice(start, self.max_rows)
        return frame.filter(pl.col(self.group).is_in(shown.implode()))


def _joined(values: pl.Series) -> pl.Series:
    return values.list.join(", ") if values.dtype == pl.List else values


def _matches(values: pl.Series, text: str) -> pl.Series:
    """Return, as one list, the values whose display has the text. Case and _ do not matter."""
    distinct, wanted = values.drop_nulls().unique(), text.lower().replace("_", " ")
    shown = (format_value(values.name, value).lower().replace("_", " ") for value in distinct)
    return distinct.filter(pl.Series([wanted in one for one in shown], dtype=pl.Boolean)).implode()


def _sort_keys(values: pl.Series) -> list[pl.Series]:
    if values.dtype != pl.String:
        return [values]
    if values.name == "severity":
        return [values.cast(pl.Enum(_SEVERITIES))]
    if _VERSION_COLUMN.fullmatch(values.name):
        return [values.str.extract_all(r"\d+").cast(pl.List(pl.Float64), strict=False), values]
    return [values.cast(pl.Float64, strict=False), values]  # a default is text, even if it is 10
