"""Rankings: one horizontal bar for each row."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from sigmart_dashboards.declarations import Drawing, Link, Place
from sigmart_dashboards.markup import Element, Node, cell_element, link_or_span, tag
from sigmart_dashboards.results import Result
from sigmart_dashboards.wording import (
    NO_DEFAULT,
    VALUE_UNKNOWN,
    Row,
    cell,
    percent,
    plain,
    sentence,
)

_TONES = {NO_DEFAULT: "required", VALUE_UNKNOWN: "unknown", "None": "none"}


def tone_of(value: object) -> str:
    """The four kinds of default keep their colour and pattern on every page."""
    return _TONES.get(str(value), "value")


def mark(
    classes: str,
    link: Link | None,
    row: Row,
    place: Place,
    *children: Node | None,
    **attributes: str,
) -> Element:
    is_chosen = link is not None and link.is_chosen(row, place)
    href = link.href(row, place) if link else None
    return link_or_span(
        classes, href, *children, aria_current="true" if is_chosen else None, **attributes
    )


def rest(result: Result) -> Element | None:
    shown = len(result.rows.values)
    return (
        tag("p.rest", f"The first {shown:,} of {result.total:,}.") if result.total > shown else None
    )


def _detail(template: str, row: Row) -> Element:
    return tag("span.detail", sentence(template, row), title=plain(template.replace("`", ""), row))


def _label(column: str, row: Row, rows: list[dict[str, object]]) -> Element:
    """Names the library too, where the rows are of several."""
    is_mixed = column != "library" and len({each.get("library") for each in rows}) > 1
    label = cell(column, row[column])
    library = tag("small", plain("{library}", row)) if is_mixed else None
    return tag("span.label", cell_element(label), library, title=label.text)


@dataclass
class Bars(Drawing):
    label: str  # column
    size: str  # column
    text: str = ""  # template for the end of the bar; by default the size
    link: Link | None = None
    full: float | None = None  # the size that fills the track; by default the largest
    detail: str = ""  # template for a line under the bar
    glossary: Mapping[str, str] = field(default_factory=dict)  # such a line for each label
    most: int = 12

    def draw(self, result: Result, place: Place) -> Node:
        rows = result.records
        full = self.full or max(row[self.size] or 0 for row in rows) or 1
        bars = (
            mark(
                "bar",
                self.link,
                row,
                place,
                _label(self.label, row, rows),
                tag(
                    "span.track",
                    tag(
                        f"span.fill.{tone_of(row[self.label])}",
                        style=f"width:{(row[self.size] or 0) / full:.2%}",
                    ),
                ),
                tag("span.amount", plain(self.text or f"{{{self.size}}}", row)),
                self._detail(row),
            )
            for row in rows
        )
        return tag("", tag(".bars.gauges" if self.full else ".bars", bars), rest(result))

    def _detail(self, row: Row) -> Element | None:
        if self.detail:
            return _detail(self.detail, row)
        meaning = self.glossary.get(row[self.label])
        return tag("span.meaning", meaning) if meaning else None


class Part(NamedTuple):
    column: str
    name: str  # template, filled from the page's state
    tone: str  # required, none, value or unknown for a kind of default; else first, both or second


@dataclass
class Stacks(Drawing):
    """Bars divided into parts. Each part has a pattern as well as a colour."""

    label: str
    parts: tuple[Part, ...]
    text: str
    link: Link | None = None
    as_shares: bool = False  # every bar fills the track, and its parts state their share
    detail: str | None = None  # column for a line of code under the bar
    most: int = 12

    def draw(self, result: Result, place: Place) -> Node:
        rows = result.records
        longest = max(map(self._total, rows))
        present = [
            part._replace(name=plain(part.name, place.entries))
            for part in self.parts
            if any(row[part.column] for row in rows)
        ]
        legend = (tag("li", tag(f"span.swatch.{part.tone}"), part.name) for part in present)
        bars = (
            mark(
                "bar",
                self.link,
                row,
                place,
                _label(self.label, row, rows),
                self._track(row, present, (self._total(row) if self.as_shares else longest) or 1),
                tag("span.amount", plain(self.text, {**place.entries, **row})),
                _detail(f"`{{{self.detail}}}`", row) if self.detail and row[self.detail] else None,
            )
            for row in rows
        )
        style = ".bars.shares" if self.as_shares else ".bars"
        return tag("", tag("ul.legend", legend), tag(style, bars), rest(result))

    def _total(self, row: Row) -> int:
        return sum(row[part.column] or 0 for part in self.parts)

    def _track(self, row: Row, parts: list[Part], full: int) -> Element:
        fills, words = [], []
        for part in parts:
            if count := row[part.column]:
                share = count / self._total(row)
                words.append(f"{part.name}: {count:,} ({percent(share)})")
                text = tag("b", percent(share)) if self.as_shares and share >= 0.1 else None
                fills.append(
                    tag(
                        f"span.fill.{part.tone}",
                        text,
                        style=f"width:{count / full:.2%}",
                        title=words[-1],
                    )
                )
        return tag("span.track", fills, role="img", aria_label="; ".join(words))
