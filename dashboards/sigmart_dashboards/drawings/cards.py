"""Rows as headline numbers and as sentences."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from sigmart_dashboards.declarations import Drawing, Link, Place
from sigmart_dashboards.drawings.bars import mark
from sigmart_dashboards.markup import Element, Node, tag
from sigmart_dashboards.results import Result
from sigmart_dashboards.wording import Row, cell, sentence


class Figure(NamedTuple):
    column: str
    caption: str  # template


@dataclass
class Figures(Drawing):
    """Columns of the first row as large numbers. One that is unknown is left out."""

    figures: tuple[Figure, ...]
    most: int = 1

    def draw(self, result: Result, place: Place) -> Node:
        [row] = result.records
        return tag(
            ".figures",
            (
                tag(
                    "p",
                    tag("strong", cell(column, row[column]).text),
                    tag("span", sentence(caption, row)),
                )
                for column, caption in self.figures
                if row[column] is not None
            ),
        )


class Card(NamedTuple):
    topic: str
    headline: str  # template
    body: str  # template
    link: Link | None = None


@dataclass
class Cards(Drawing):
    """Each row as a card, worded by the entry of `cards` that its column `kind` names."""

    kind: str
    cards: Mapping[str, Card]
    most: int = 6

    def draw(self, result: Result, place: Place) -> Node:
        return tag(".cards", (self._card(row, place) for row in result.records))

    def _card(self, row: Row, place: Place) -> Element:
        card = self.cards[row[self.kind]]
        return mark(
            "card",
            card.link,
            row,
            place,
            tag("span.topic", sentence(card.topic, row)),
            tag("strong", sentence(card.headline, row)),
            tag("span", sentence(card.body, row)),
        )
