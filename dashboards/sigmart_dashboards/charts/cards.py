"""Charts that show rows as large numbers or as sentences."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from sigmart_dashboards.charts.marks import render_mark
from sigmart_dashboards.charts.paging import PagedChart
from sigmart_dashboards.framework.declarations import Chart
from sigmart_dashboards.framework.formatting import Row, format_cell, render_template
from sigmart_dashboards.framework.links import PanelContext, RowLink
from sigmart_dashboards.framework.markup import Element, Node, tag
from sigmart_dashboards.framework.query_cache import ResultPage


class Figure(NamedTuple):
    """One large number: the column that it comes from, and its caption."""

    column: str
    caption: str  # template
    caption_of_one: str | None = None  # if the number 1 needs another


@dataclass
class Figures(Chart):
    """Shows columns of the first row as large numbers. NULL values are omitted."""

    figures: tuple[Figure, ...]
    max_rows: int = 1

    def draw(self, result: ResultPage, context: PanelContext) -> Node:
        [row] = result.records
        return tag(
            ".figures",
            (
                tag(
                    "p",
                    tag("strong", format_cell(column, row[column]).text),
                    tag(
                        "span",
                        render_template((of_one if row[column] == 1 else None) or caption, row),
                    ),
                )
                for column, caption, of_one in self.figures
                if row[column] is not None
            ),
        )


class Card(NamedTuple):
    """The text templates and the link for one kind of card."""

    topic: str
    headline: str  # template
    body: str  # template
    link: RowLink | None = None


@dataclass
class Cards(PagedChart):
    """Shows each row as a card. The column named by `kind` selects the template in `cards`."""

    kind: str
    cards: Mapping[str, Card]
    max_rows: int = 6

    def draw(self, result: ResultPage, context: PanelContext) -> Node:
        cards = tag(".cards", (self._card(row, context) for row in result.records))
        pager = self.render_pager(result, context) if result.total > self.max_rows else None
        return tag("", cards, pager)

    def _card(self, row: Row, context: PanelContext) -> Element:
        card = self.cards[row[self.kind]]
        shown = {**row, "library": context.library_of(row)}
        return render_mark(
            "card",
            card.link,
            row,
            context,
            tag("span.topic", render_template(card.topic, shown)),
            tag("strong", render_template(card.headline, row)),
            tag("span", render_template(card.body, row)),
        )
