"""Horizontal bar charts, with one bar per row."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from sigmart_dashboards.charts.marks import render_mark
from sigmart_dashboards.charts.paging import PagedChart
from sigmart_dashboards.framework.formatting import (
    NO_DEFAULT,
    VALUE_UNKNOWN,
    Row,
    fill_template,
    format_cell,
    format_percent,
    render_template,
)
from sigmart_dashboards.framework.links import PanelContext, RowLink
from sigmart_dashboards.framework.markup import Element, Node, render_cell, tag
from sigmart_dashboards.framework.query_cache import ResultPage

_TONES = {NO_DEFAULT: "required", VALUE_UNKNOWN: "unknown", "None": "none"}


def _tone_of(value: object) -> str:
    """Return the CSS class for a default, so that each kind looks the same on every page."""
    return _TONES.get(str(value), "value")


def _detail(template: str, row: Row) -> Element:
    return tag(
        "span.detail",
        render_template(template, row),
        title=fill_template(template.replace("`", ""), row),
    )


def _is_mixed(result: ResultPage, context: PanelContext) -> bool:
    """Return whether the rows, on any of their pages, are from several libraries."""
    assert result.table is not None
    names = [name for name in ("library", "distribution") if name in result.rows.columns]
    distinct = result.table.group_by(names).aggregate([]).to_pylist() if names else []
    return len(set(map(context.library_of, distinct))) > 1


def _label(column: str, row: Row, is_mixed: bool, context: PanelContext) -> Element:
    """Render a bar's label. It includes the library if the rows are from several libraries."""
    library_name = format_cell("library", context.library_of(row))
    label = library_name if column == "library" else format_cell(column, row[column])
    library = tag("small", library_name.text) if is_mixed and column != "library" else None
    return tag("span.label", render_cell(label), library, title=label.text)


@dataclass
class Bars(PagedChart):
    """A bar chart whose labels and lengths come from two columns."""

    label: str  # column
    size: str  # column
    text: str = ""  # template for the end of the bar; by default the size
    link: RowLink | None = None
    full: float | None = None  # the size of a full-length bar; by default the largest size
    detail: str = ""  # template for a line under the bar
    glossary: Mapping[str, str] = field(default_factory=dict)  # a line under the bar, by label
    max_rows: int = 12

    @property
    def headings(self) -> dict[str, str]:
        return {self.size: "share" if self.full else "size", self.label: "name"}

    @property
    def searched(self) -> list[str]:
        return [self.label]

    def draw(self, result: ResultPage, context: PanelContext) -> Node:
        rows, is_mixed = result.records, _is_mixed(result, context)
        full = self.full or max(size or 0 for size in result.column(self.size)) or 1
        bars = (
            render_mark(
                "bar",
                self.link,
                row,
                context,
                _label(self.label, row, is_mixed, context),
                tag(
                    "span.track",
                    tag(
                        f"span.fill.{_tone_of(row[self.label])}",
                        style=f"width:{(row[self.size] or 0) / full:.2%}",
                    ),
                ),
                tag("span.amount", fill_template(self.text or f"{{{self.size}}}", row)),
                self._detail(row),
            )
            for row in rows
        )
        return tag(
            "",
            tag(".bars.gauges" if self.full else ".bars", bars),
            self.render_controls(result, context),
        )

    def _detail(self, row: Row) -> Element | None:
        if self.detail:
            return _detail(self.detail, row)
        meaning = self.glossary.get(row[self.label])
        return tag("span.meaning", meaning) if meaning else None


class Segment(NamedTuple):
    """One segment of a stacked bar: the column with its size, its legend text and its style."""

    column: str
    name: str  # template, filled from the page's state
    tone: str  # CSS class: required, none, value, unknown, first, both or second


@dataclass
class StackedBars(PagedChart):
    """A bar chart whose bars are divided into segments, each with a colour and a pattern."""

    label: str
    parts: tuple[Segment, ...]
    text: str
    link: RowLink | None = None
    as_shares: bool = False  # draw every bar at full length, with percentages
    detail: str | None = None  # column for a line of code under the bar
    max_rows: int = 12
    size: str | None = None  # the column with the sum of the parts, to sort by

    @property
    def headings(self) -> dict[str, str]:
        return ({self.size: "size"} if self.size else {}) | {self.label: "name"}

    @property
    def searched(self) -> list[str]:
        return [self.label]

    def draw(self, result: ResultPage, context: PanelContext) -> Node:
        rows, is_mixed = result.records, _is_mixed(result, context)
        every_bar = zip(*(result.column(part.column) for part in self.parts), strict=True)
        longest = max(sum(filter(None, sizes)) for sizes in every_bar)
        present = [
            part._replace(name=fill_template(part.name, context.full_state))
            for part in self.parts
            if any(row[part.column] for row in rows)
        ]
        legend = (tag("li", tag(f"span.swatch.{part.tone}"), part.name) for part in present)
        bars = (
            render_mark(
                "bar",
                self.link,
                row,
                context,
                _label(self.label, row, is_mixed, context),
                self._track(row, present, (self._total(row) if self.as_shares else longest) or 1),
                tag("span.amount", fill_template(self.text, {**context.full_state, **row})),
                _detail(f"`{{{self.detail}}}`", row) if self.detail and row[self.detail] else None,
            )
            for row in rows
        )
        style = ".bars.shares" if self.as_shares else ".bars"
        return tag(
            "", tag("ul.legend", legend), tag(style, bars), self.render_controls(result, context)
        )

    def _total(self, row: Row) -> int:
        return sum(row[part.column] or 0 for part in self.parts)

    def _track(self, row: Row, parts: list[Segment], full: int) -> Element:
        fills, descriptions = [], []
        for part in parts:
            if count := row[part.column]:
                share = count / self._total(row)
                descriptions.append(f"{part.name}: {count:,} ({format_percent(share)})")
                text = tag("b", format_percent(share)) if self.as_shares and share >= 0.1 else None
                fills.append(
                    tag(
                        f"span.fill.{part.tone}",
                        text,
                        style=f"width:{count / full:.2%}",
                        title=descriptions[-1],
                    )
                )
        return tag("span.track", fills, role="img", aria_label="; ".join(descriptions))
