"""Charts that show rows as large numbers, as sentences or as code."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

from sigmart_dashboards.framework.chart import Chart
from sigmart_dashboards.framework.formatting import Row, group_rows
from sigmart_dashboards.framework.links import RowLink


class Figure(NamedTuple):
    """One large number: the column that it comes from, and its caption."""

    column: str
    caption: str  # template
    caption_of_one: str | None = None  # if the number 1 needs another


@dataclass
class Figures(Chart):
    """Shows columns of the first row as large numbers. NULL values are omitted."""

    template = "figures"

    figures: tuple[Figure, ...]


class Card(NamedTuple):
    """The text templates and the link for one kind of card."""

    topic: str
    headline: str
    body: str
    link: RowLink | None = None


@dataclass
class Cards(Chart):
    """Shows each row as a card. The column named by `kind` selects the template in `cards`."""

    template = "cards"

    kind: str
    cards: Mapping[str, Card]
    max_rows: int = 6


@dataclass
class Signatures(Chart):
    """Shows the rows of `callable_params` as one Python signature per overload."""

    template = "signatures"

    link: RowLink
    max_rows: int = 5000

    def items(self, rows: list[Row]) -> list[Row | str]:
        """Return the written parameters of one signature, with the markers / and * among them."""
        written = [row for row in rows if row["position"] is not None and not row["keyword_from"]]
        items: list[Row | str] = []
        for kind, same_kind in groupby(written, key=lambda row: row["kind"]):
            if kind == "keyword_only" and all(row["kind"] != "var_positional" for row in written):
                items.append("*")
            items += same_kind
            if kind == "positional_only":
                items.append("/")
        return items


@dataclass
class Timeline(Chart):
    """Shows the rows of `default_timeline`, with a row per parameter, along the releases."""

    template = "timeline"

    link: RowLink
    max_rows: int = 50_000

    def periods(self, rows: list[Row]) -> list[list[str]]:
        """Split the releases into runs in which no default changes. Each gets one column."""
        lines = group_rows(rows, "param")
        starts = {run[0]["release"] for line in lines for run in self.spans(line)}
        periods: list[list[str]] = []
        for row in lines[0]:
            if row["release"] in starts:
                periods.append([])
            periods[-1].append(row["release"])
        return periods

    def spans(self, rows: list[Row]) -> list[list[Row]]:
        """Split one parameter's rows into runs of releases that have the same default."""
        runs = groupby(rows, key=lambda row: (row["default"], row["effective"]))
        return [list(run) for _, run in runs]
