"""A small element tree, which the app converts to Dash components and the report to HTML.

A string in the tree is always plain text and is escaped, so input can never inject markup.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from typing import Union

Node = Union["Element", "Grid", str]
_VOID = {"input", "meta", "wbr"}


@dataclass(frozen=True)
class Element:
    """An HTML element with its attributes and children."""

    tag: str
    attributes: dict[str, str]
    children: list[Node]


@dataclass(frozen=True)
class GridCell:
    """The text, style and link of one grid cell."""

    text: str
    style: str = ""  # CSS classes
    href: str | None = None


@dataclass(frozen=True)
class GridColumn:
    """The heading and sort state of one grid column."""

    heading: str
    is_numeric: bool
    sort: str | None  # asc or desc if the rows are sorted by this column
    sort_href: str | None


@dataclass(frozen=True)
class Grid:
    """One page of table rows. The app renders it with AG Grid, and the report as a plain table."""

    name: str
    columns: list[GridColumn]
    rows: list[list[GridCell]]


def tag(
    selector: str, /, *children: Node | Iterable[Node | None] | None, **attributes: str | None
) -> Element:
    """Build an element from a CSS-like selector, as in `tag("a.bar", "text", aria_label="x")`.

    The tag name defaults to div. Children and attributes that are None are omitted.
    """
    name, *classes = selector.split(".")
    given = {"class": " ".join(filter(None, classes)) or None, **attributes}
    flat: list[Node | None] = []
    for child in children:
        flat += [child] if child is None or isinstance(child, Element | Grid | str) else child
    return Element(
        name or "div",
        {key.replace("_", "-"): value for key, value in given.items() if value is not None},
        [child for child in flat if child is not None],
    )


def link_or_span(
    classes: str,
    href: str | None,
    *children: Node | Iterable[Node | None] | None,
    **attributes: str | None,
) -> Element:
    """Build a link if there is an `href`, and otherwise a span with the same content."""
    return tag(f"{'a' if href else 'span'}.{classes}", *children, href=href, **attributes)


def render_cell(cell: GridCell) -> Element:
    """Render a cell as a link or a span."""
    return link_or_span(cell.style, cell.href, add_break_points(cell.text))


def add_break_points(text: str) -> list[Node]:
    """Allow a long dotted name to wrap after each dot. Other text is returned unchanged."""
    if len(text) < 20 or not text.replace(".", "").isidentifier():
        return [text]
    *firsts, last = text.split(".")
    return [*(node for part in firsts for node in (f"{part}.", tag("wbr"))), last]


def to_html(node: Node) -> str:
    """Serialize a tree as HTML, escaping all text."""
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
        tag(f"th.{style}", column.heading)
        for style, column in zip(styles, grid.columns, strict=True)
    )
    body = (
        tag(
            "tr",
            (
                tag(f"td.{style}", render_cell(cell), data_heading=column.heading)
                for style, column, cell in zip(styles, grid.columns, row, strict=True)
            ),
        )
        for row in grid.rows
    )
    return tag(
        ".scroller", tag("table", tag("thead", tag("tr", head)), tag("tbody", body)), tabindex="0"
    )
