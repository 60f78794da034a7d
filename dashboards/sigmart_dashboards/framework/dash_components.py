"""Converts the element tree to Dash components."""

import re
from dataclasses import asdict
from typing import Any

from dash import dcc, html
from dash_ag_grid import AgGrid

from sigmart_dashboards.framework.markup import Element, Grid, GridCell, GridColumn, Node

_PROPERTIES = {"class": "className", "tabindex": "tabIndex"}
_ROW_PIXELS = 34
_CHARACTER_PIXELS = 7.9
_MAX_COLUMN_CHARACTERS = 60  # longer text wraps
_MIN_COLUMN_CHARACTERS = 22  # on a narrow screen, text wraps at this width
_MAX_SHRINKABLE_COLUMNS = 8  # a grid with more columns scrolls sideways anyway


def to_dash(node: Node, key: str) -> Any:
    """Convert a tree to Dash components.

    `key` must change with the URL, so that React resets form fields that the user has edited.
    """
    if isinstance(node, str):
        return node
    if isinstance(node, Grid):
        return _grid(node)
    properties = _properties(node)
    if node.tag == "input":
        return dcc.Input(type="search", autoComplete="off", spellCheck=False, **properties)
    if node.tag == "textarea":
        return dcc.Textarea(spellCheck=False, rows=7, **properties)
    if node.tag == "form":
        properties["key"] = key
    if node.tag == "wbr":
        return html.Wbr()
    children = [to_dash(child, key) for child in node.children]
    return getattr(html, node.tag.capitalize())(
        children[0] if len(children) == 1 else children, **properties
    )


def _properties(element: Element) -> dict[str, Any]:
    properties: dict[str, Any] = {_PROPERTIES.get(k, k): v for k, v in element.attributes.items()}
    if "style" in properties:
        pairs = (rule.split(":") for rule in properties["style"].split(";"))
        properties["style"] = {re.sub("-(.)", lambda m: m[1].upper(), k): v for k, v in pairs}
    return properties


def _grid(grid: Grid) -> Any:
    """Build an AG Grid whose cells `assets/grid.js` renders as plain text."""
    columns = [
        _column(
            index,
            column,
            [row[index] for row in grid.rows],
            len(grid.columns) <= _MAX_SHRINKABLE_COLUMNS,
        )
        for index, column in enumerate(grid.columns)
    ]
    return AgGrid(
        id=f"grid-{grid.name}",
        columnDefs=columns,
        rowData=[
            {f"c{index}": asdict(cell) for index, cell in enumerate(row)} for row in grid.rows
        ],
        style={"height": None},
        dashGridOptions={
            "domLayout": "autoHeight",
            "rowHeight": _ROW_PIXELS,
            "headerHeight": _ROW_PIXELS,
            "animateRows": False,
            "enableCellTextSelection": True,
            "ensureDomOrder": True,
            "suppressColumnVirtualisation": True,
            "suppressMovableColumns": True,
        },
    )


def _column(
    index: int, column: GridColumn, cells: list[GridCell], may_shrink: bool
) -> dict[str, Any]:
    longest = max(len(cell.text) for cell in cells)
    is_prose = all(cell.style != "code" for cell in cells)  # prose wraps better than names
    characters = min(max(longest, len(column.heading) + 1), _MAX_COLUMN_CHARACTERS)
    min_characters = min(characters, _MIN_COLUMN_CHARACTERS) if may_shrink else characters
    return {
        "field": f"c{index}",
        "headerName": column.heading,
        "headerComponent": "Heading",
        "headerComponentParams": asdict(column),
        "cellRenderer": "Cell",
        "cellDataType": False,
        "type": "rightAligned" if column.is_numeric else None,
        "sortable": False,
        "flex": 3 + characters * (0.65 if is_prose else 1),
        "minWidth": round(min_characters * _CHARACTER_PIXELS) + 26,
        "wrapText": True,
        "autoHeight": True,
    }
