"""Charts that have releases along the horizontal axis."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime

from sigmart_dashboards.charts.marks import render_mark
from sigmart_dashboards.charts.paging import PagedChart
from sigmart_dashboards.framework.formatting import Row, fill_template, format_cell
from sigmart_dashboards.framework.links import PanelContext, RowLink
from sigmart_dashboards.framework.markup import Element, Node, render_cell, tag
from sigmart_dashboards.framework.query_cache import ResultPage

_MAX_YEAR_LABELS = 7
_LABEL_WIDTH = 0.045  # as a fraction of the axis


@dataclass
class Calendar(PagedChart):
    """One lane for each row, with a column at the date of each of its `releases`.

    `parts` maps each field of a release that is stacked in its column to the link of that part.
    A field's name is also its CSS class and its legend. Each lane has a scale of its own.
    """

    parts: Mapping[str, RowLink]
    hint: str  # template, with {n} and {part}
    max_rows: int = 6

    @property
    def headings(self) -> dict[str, str]:
        return {"library": "name"}

    def draw(self, result: ResultPage, context: PanelContext) -> Node:
        years = [item["changed_at"].year for lane in result.column("releases") for item in lane]
        axis = range(min(years), max(years) + 2)
        labelled = axis[: -1 : math.ceil(len(axis) / _MAX_YEAR_LABELS)]
        labels = (
            tag("span", str(year), style=f"left:{_place(datetime(year, 1, 1), axis):.2%}")
            for year in labelled
        )
        return tag(
            "",
            tag("ul.legend", (tag("li", tag(f"span.swatch.{part}"), part) for part in self.parts)),
            (self._lane(row, axis, context) for row in result.records),
            tag(".years", labels, aria_hidden="true"),
            self.render_controls(result, context),
        )

    def _lane(self, row: Row, axis: range, context: PanelContext) -> Element:
        tallest = max(sum(release[part] for part in self.parts) for release in row["releases"])
        # Label the newest release, and each earlier one for which there is room.
        columns: list[Element] = []
        labelled_at = math.inf
        for release in reversed(row["releases"]):
            place = _place(release["changed_at"], axis)
            if has_room := labelled_at - place >= _LABEL_WIDTH:
                labelled_at = place
            label = (
                tag("span.version", fill_template("{changed_in}", release)) if has_room else None
            )
            parts = self._parts({**row, **release}, tallest or 1, context)
            title = fill_template("{changed_in}, {changed_at}", release)
            columns.insert(0, tag(".stack", parts, label, style=f"left:{place:.2%}", title=title))
        name = format_cell("library", context.library_of(row)).text
        return tag(
            ".lane",
            tag("p", tag("b", name), f" up to {tallest:,} in one release"),
            tag(".plot", columns, style=f"background-size:{1 / (len(axis) - 1):.3%} 100%"),
        )

    def _parts(self, release: Row, tallest: int, context: PanelContext) -> Iterator[Element]:
        for part, link in self.parts.items():
            if count := release[part]:
                hint = fill_template(self.hint, {**release, "n": count, "part": part})
                text, height = tag("span.unseen", hint), f"height:{count / tallest:.2%}"
                yield render_mark(
                    f"part.{part}", link, release, context, text, style=height, title=hint
                )


def _place(moment: datetime, axis: range) -> float:
    start, end = datetime(axis[0], 1, 1), datetime(axis[-1], 1, 1)
    return (moment - start) / (end - start)


@dataclass
class ReleaseMatrix(PagedChart):
    """A line for each row, with a shaded count for each of its `releases`.

    Every row lists the same releases, each with a `version`, a count `n` and a `share`.
    """

    label: str
    link: RowLink
    max_rows: int = 8

    @property
    def headings(self) -> dict[str, str]:
        return {self.label: "name"}

    def draw(self, result: ResultPage, context: PanelContext) -> Node:
        releases = result.records[0]["releases"]
        cells: list[Node] = [tag("span.name")]
        cells += (
            tag(
                "span.release",
                fill_template("{version}", release),
                tag("small", fill_template("{released_at}", release)),
            )
            for release in releases
        )
        for row in result.records:
            cells.append(tag("span.name", render_cell(format_cell(self.label, row[self.label]))))
            cells += (self._cell({**row, **release}, context) for release in row["releases"])
        columns = f"grid-template-columns:max-content repeat({len(releases)}, minmax(5rem, 1fr))"
        matrix = tag(".scroller.from-end", tag(".matrix", cells, style=columns), tabindex="0")
        return tag("", matrix, self.render_controls(result, context))

    def _cell(self, cell: Row, context: PanelContext) -> Element:
        if not cell["n"]:
            return tag("span.count")
        return render_mark(
            "count",
            self.link,
            cell,
            context,
            fill_template("{n}", cell),
            style=f"background:rgba(23, 101, 138, {0.08 + 0.4 * cell['share']:.2f})",
            title=fill_template("{share} of the callables in {version}", cell),
        )
