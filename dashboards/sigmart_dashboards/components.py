"""The element tree as Dash components."""

import re
from dataclasses import asdict
from typing import Any

from dash import dcc, html
from dash_ag_grid import AgGrid

from sigmart_dashboards.markup import Cell, Element, Grid, GridColumn, Node

_PROPERTIES = {"class": "className", "tabindex": "tabIndex"}
_ROW_PIXELS = 34
_CHARACTER_PIXELS = 7.9
_WIDEST_CHARACTERS = 60  # longer text wraps
_NARROWEST_CHARACTERS = 22  # where room is short, as on a phone, text wraps at this
_MOST_SQUEEZED = 8  # a grid with more columns scrolls sideways anyway


def to_dash(node: Node, key: str) -> Any:
    """`key` changes with the address, so that React resets fields that a person has edited."""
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
        pairs = (each.split(":") for each in properties["style"].split(";"))
        properties["style"] = {re.sub("-(.)", lambda m: m[1].upper(), k): v for k, v in pairs}
    return properties


def _grid(grid: Grid) -> Any:
    """Cells are drawn by `assets/grid.js`, as text."""
    columns = [
        _column(
            index, column, [row[index] for row in grid.rows], len(grid.columns) <= _MOST_SQUEEZED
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


def _column(index: int, column: GridColumn, cells: list[Cell], may_squeeze: bool) -> dict[str, Any]:
    longest = max(len(each.text) for each in cells)
    is_prose = all(each.style != "code" for each in cells)  # it wraps better than a name does
    characters = min(max(longest, len(column.heading) + 1), _WIDEST_CHARACTERS)
    fewest = min(characters, _NARROWEST_CHARACTERS) if may_squeeze else characters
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
        "minWidth": round(fewest * _CHARACTER_PIXELS) + 26,
        "wrapText": True,
        "autoHeight": True,
    }
