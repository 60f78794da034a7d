"""Converts the element tree to Dash components."""

import re
from dataclasses import asdict
from typing import Any

from dash import dcc, html
from dash_ag_grid import AgGrid

from sigmart_dashboards.framework.markup import Element, Grid, GridCell, GridColumn, Node

_PROPERTIES = {"class": "className", "tabindex": "tabIndex"}
_URL_PROPERTIES = {"href", "sort_href", "action", "data-address"}
_ROW_PIXELS = 34
_CHARACTER_PIXELS = 7.9
_MAX_COLUMN_CHARACTERS = 60  # longer text wraps
_MAX_PROSE_CHARACTERS = 200  # sentences get more of the spare width than names
_MIN_COLUMN_CHARACTERS = 12
_MAX_WORD_CHARACTERS = 24  # if the columns do not fit, only a longer word is broken
_MAX_SHRINKABLE_COLUMNS = 11  # a grid with more columns scrolls sideways anyway


def to_dash(node: Node, url: str, prefix: str = "") -> Any:
    """Convert the tree of the page at `url` to Dash components, with `prefix` before each link."""
    if isinstance(node, str):
        return node
    if isinstance(node, Grid):
        return _grid(node, prefix)
    properties = _with_prefix(_properties(node), prefix)
    # Dash keeps what the user typed on this page until the URL gives the field another value.
    draft: dict[str, Any] = {"persistence": url.partition("?")[0], "persistence_type": "memory"}
    if node.tag == "input":
        return dcc.Input(type="search", autoComplete="off", spellCheck=False, **draft, **properties)
    if node.tag == "textarea":
        return dcc.Textarea(spellCheck=False, rows=7, **draft, **properties)
    if node.tag == "form":
        properties["key"] = url  # so that React resets a drop-down list that the user has changed
    if node.tag == "wbr":
        return html.Wbr()
    children = [to_dash(child, url, prefix) for child in node.children]
    return getattr(html, node.tag.capitalize())(
        children[0] if len(children) == 1 else children, **properties
    )


def _with_prefix(properties: dict[str, Any], prefix: str) -> dict[str, Any]:
    return {
        key: prefix + value if key in _URL_PROPERTIES and value and value[0] == "/" else value
        for key, value in properties.items()
    }


def _properties(element: Element) -> dict[str, Any]:
    properties: dict[str, Any] = {_PROPERTIES.get(k, k): v for k, v in element.attributes.items()}
    if "style" in properties:
        pairs = (rule.split(":") for rule in properties["style"].split(";"))
        properties["style"] = {re.sub("-(.)", lambda m: m[1].upper(), k): v for k, v in pairs}
    return properties


def _grid(grid: Grid, prefix: str) -> Any:
    """Build an AG Grid whose cells `assets/grid.js` renders as plain text."""
    columns = [
        _column(
            index,
            column,
            [row[index] for row in grid.rows],
            len(grid.columns) <= _MAX_SHRINKABLE_COLUMNS,
            prefix,
        )
        for index, column in enumerate(grid.columns)
    ]
    return AgGrid(
        id=f"grid-{grid.name}",
        columnDefs=columns,
        rowData=[
            {f"c{index}": _with_prefix(asdict(cell), prefix) for index, cell in enumerate(row)}
            for row in grid.rows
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
    index: int, column: GridColumn, cells: list[GridCell], may_shrink: bool, prefix: str
) -> dict[str, Any]:
    longest = max(len(cell.text) for cell in cells)
    is_prose = all(cell.style != "code" for cell in cells)  # prose wraps better than names
    wanted = max(longest, len(column.heading) + 1)
    characters = min(wanted, _MAX_PROSE_CHARACTERS if is_prose else _MAX_COLUMN_CHARACTERS)
    word = max(len(word) + 1 for cell in cells for word in re.split("[ ./]", cell.text))
    narrowest = max(
        _MIN_COLUMN_CHARACTERS, len(column.heading) + 1, min(word, _MAX_WORD_CHARACTERS)
    )
    min_characters = min(characters, narrowest if may_shrink else _MAX_COLUMN_CHARACTERS)
    return {
        "field": f"c{index}",
        "headerName": column.heading,
        "headerComponent": "Heading",
        "headerComponentParams": _with_prefix(asdict(column), prefix),
        "cellRenderer": "Cell",
        "cellDataType": False,
        "type": "rightAligned" if column.is_numeric else None,
        "sortable": False,
        "flex": 3 + characters * (0.65 if is_prose else 1),
        "minWidth": round(min_characters * _CHARACTER_PIXELS) + 26,
        "wrapText": True,
        "autoHeight": True,
    }
