"""Converts a scan to rows of the `call_sites` and `call_arguments` tables."""

import ast
import re
from collections.abc import Iterator, Mapping
from typing import Any

import polars as pl

from sigmart_impact.model.binding import BoundArgument
from sigmart_impact.model.library import Library
from sigmart_impact.model.sites import STORED_KINDS, Site
from sigmart_impact.model.values import External, Instance, Symbol
from sigmart_impact.scanner.scan import Scan
from sigmart_pipelines.readers.syntax.naming import last_part
from sigmart_pipelines.readers.syntax.values import default_from_node, parse_expression
from sigmart_pipelines.transform.frames import Frames
from sigmart_warehouse.schema.declarations import Table
from sigmart_warehouse.schema.usage_tables import CALL_ARGUMENTS, CALL_SITES, SCAN_COLUMNS

_MAX_VALUE = 80  # a longer literal is data or text, not a setting
# For these parameters, a number may be the secret too.
_SECRET = re.compile(r"(?i)(^|_)(pass(word|wd|code)|pwd|pin|otp|secret|token|api_?key)$")
_CONTAINERS = (ast.Tuple, ast.List, ast.Set, ast.Dict)


def call_frames(scan: Scan, library: Library, keep_strings: bool) -> Frames:
    """Build both tables, without the columns that identify the scan.

    Unless `keep_strings` is set, the rows have no string of the project's own, since any of them
    may be a secret.
    """
    arguments = []
    for site_id, (_, site) in enumerate(scan.sites):
        for number, candidate in enumerate(site.candidates):
            for passed in candidate.passed:
                value = _format_value(passed, library)
                if not keep_strings:
                    params = library.params(candidate.public_name or "", passed.param)
                    if not _find_strings(value) <= _declared_strings(params):
                        value = None
                    if _SECRET.search(passed.param or "") and re.search(r"\d\d", value or ""):
                        value = None
                    if _is_own_key(passed, site, library):
                        passed = passed._replace(param=None, keyword=None)
                arguments.append((site_id, number, *passed[:5], value, _name_class(passed)))
    return {
        CALL_SITES.name: _build_frame(CALL_SITES, list(_site_rows(scan))),
        CALL_ARGUMENTS.name: _build_frame(CALL_ARGUMENTS, arguments),
    }


def with_scan_columns(frames: Frames, facts: Mapping[str, str | None]) -> Frames:
    """Prepend the columns that identify the scan, taking their values from `facts`."""
    columns = [
        pl.lit(facts.get(column.name), pl.String).alias(column.name) for column in SCAN_COLUMNS
    ]
    names = [column.name for column in SCAN_COLUMNS]
    return {
        name: frame.with_columns(columns).select(*names, *frame.columns)
        for name, frame in frames.items()
    }


def _site_rows(scan: Scan) -> Iterator[tuple[Any, ...]]:
    for site_id, (document, site) in enumerate(scan.sites):
        if site.kind not in STORED_KINDS:
            continue
        first, last = map(document.place, site.lines)
        place = (document.file, first.line, last.line, first.cell, first.cell_line)
        shape = (site.more_positional, site.more_keywords, sorted(site.guards))
        for number, candidate in enumerate(site.candidates):
            yield (site_id, number, len(site.candidates), *place, site.kind, *candidate[:4], *shape)


def _build_frame(table: Table, rows: list[tuple[Any, ...]]) -> pl.DataFrame:
    schema = list(table.polars_schema().items())[len(SCAN_COLUMNS) :]
    return pl.DataFrame(rows, schema=schema, orient="row")


def _format_value(passed: BoundArgument, library: Library) -> str | None:
    """Format an argument as canonical Python. None if it is not a short constant or a name."""
    value = passed.value
    if isinstance(value, Symbol) and value.receiver is None:
        return library.preferred(value.full_name)
    if isinstance(value, External) and not _is_number(passed.node):
        return value.name.removeprefix("builtins.")
    node = value if isinstance(value, ast.expr) else passed.node
    if node is None or (isinstance(node, ast.Name) and not isinstance(value, External)):
        return None
    if not isinstance(node, (ast.Constant, ast.UnaryOp, ast.Attribute, *_CONTAINERS)):
        return None
    default = default_from_node(node)
    text = default.value if isinstance(node, ast.Constant) else default.effective
    return text if text and len(text) <= _MAX_VALUE else None


def _name_class(passed: BoundArgument) -> str | None:
    match passed.value:
        case ast.Constant(constant):
            return type(constant).__name__
        case Instance([cls], is_certain=True):
            return last_part(cls)
    return type(passed.node).__name__.lower() if isinstance(passed.node, _CONTAINERS) else None


def _is_number(node: ast.expr | None) -> bool:
    """Check for a named float such as `np.nan`, which the `defaults` table spells `nan`."""
    return node is not None and default_from_node(node).value_type == "float"


def _find_strings(text: str | None) -> set[str | bytes]:
    """List the strings and bytes in a value's canonical text, at any depth."""
    node = parse_expression(text) if text else None
    values = (getattr(part, "value", None) for part in ast.walk(node or ast.Pass()))
    return {value for value in values if isinstance(value, str | bytes)}


def _declared_strings(params: list[dict[str, Any]]) -> set[str | bytes]:
    """List the strings in a parameter's default and in its accepted values."""
    return {
        string
        for row in params
        for text in [row["value"], row["effective"], *(row["choices"] or ())]
        for string in _find_strings(text)
    }


def _is_own_key(passed: BoundArgument, site: Site, library: Library) -> bool:
    """Check for a keyword that is only a dictionary's key, and that the library does not know."""
    if not (passed.is_extra and passed.keyword) or passed.keyword in library.param_names:
        return False
    return all(passed.keyword != written.arg for written in getattr(site.node, "keywords", ()))
