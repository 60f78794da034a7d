"""A small element tree, which the app turns into Dash components and the report into HTML.

A string in the tree is always text. Nothing here accepts markup, so no input can become any.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from typing import Union

Node = Union["Element", "Grid", str]
_VOID = {"input", "meta", "wbr"}


@dataclass(frozen=True)
class Element:
    tag: str
    attributes: dict[str, str]
    children: list[Node]


@dataclass(frozen=True)
class Cell:
    text: str
    style: str = ""  # CSS classes
    href: str | None = None


@dataclass(frozen=True)
class GridColumn:
    heading: str
    is_numeric: bool
    sort: str | None  # asc or desc, if the rows are sorted by it
    sort_href: str | None


@dataclass(frozen=True)
class Grid:
    """One page of rows."""

    name: str
    columns: list[GridColumn]
    rows: list[list[Cell]]


def tag(
    selector: str, /, *children: Node | Iterable[Node | None] | None, **attributes: str | None
) -> Element:
    """`tag("a.bar", "text", aria_label="x")`. Whatever is None is left out."""
    name, *classes = selector.split(".")
    given = {"class": " ".join(filter(None, classes)) or None, **attributes}
    flat: list[Node | None] = []
    for child in children:
        flat += [child] if child is None or isinstance(child, Element | Grid | str) else child
    return Element(
        name or "div",
        {key.replace("_", "-"): value for key, value in given.items() if value is not None},
        [each for each in flat if each is not None],
    )


def link_or_span(
    classes: str,
    href: str | None,
    *children: Node | Iterable[Node | None] | None,
    **attributes: str | None,
) -> Element:
    return tag(f"{'a' if href else 'span'}.{classes}", *children, href=href, **attributes)


def cell_element(cell: Cell) -> Element:
    return link_or_span(cell.style, cell.href, wrappable(cell.text))


def wrappable(text: str) -> list[Node]:
    """A long dotted name, which may wrap after each dot."""
    if len(text) < 20 or not text.replace(".", "").isidentifier():
        return [text]
    *firsts, last = text.split(".")
    return [*(node for part in firsts for node in (f"{part}.", tag("wbr"))), last]


def to_html(node: Node) -> str:
    if isinstance(node, str):
        return escape(node, quote=False)
    if isinstance(node, Grid):
        return to_html(_plain_table(node))
    attributes = "".join(f' {key}="{escape(value)}"' for key, value in node.attributes.items())
    if node.tag in _VOID:
        return f"<{node.tag}{attributes}>"
    return f"<{node.tag}{attributes}>{''.join(map(to_html, node.children))}</{node.tag}>"


def _plain_table(grid: Grid) -> Element:
    styles = ["numeric" if column.is_numeric else "" for column in grid.columns]
    head = (
        tag(f"th.{style}", each.heading) for style, each in zip(styles, grid.columns, strict=True)
    )
    body = (
        tag(
            "tr",
            (
                tag(f"td.{style}", cell_element(cell))
                for style, cell in zip(styles, row, strict=True)
            ),
        )
        for row in grid.rows
    )
    return tag(
        ".scroller", tag("table", tag("thead", tag("tr", head)), tag("tbody", body)), tabindex="0"
    )
