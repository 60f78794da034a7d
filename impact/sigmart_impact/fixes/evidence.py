"""Decides whether an edit of a call is proven to be needed and right.

Each function returns the reason for doubt, or an empty string if there is none.
"""

import ast

from sigmart_impact.advice import Successor, find_new_keyword
from sigmart_impact.fixes.edits import NotFixable
from sigmart_impact.model.library import Library
from sigmart_pipelines.readers.syntax.values import parse_expression
from sigmart_warehouse.analysis.findings import ImpactFinding

_IN_THE_CODE = ("signature", "constant", "body")
_PLACEHOLDERS = ("None", "'auto'", "0", "-1")  # these often leave the choice to the function


def doubt_pin(library: Library, name: str, cause: ImpactFinding) -> str:
    """Say why passing the old default may be needless or wrong."""
    param, value = cause.param or "", cause.old or ""
    try:
        ast.literal_eval(value)
    except (ValueError, SyntaxError, TypeError):
        raise NotFixable(f"the old default {value} is not a constant") from None
    if any(row["effective_from"] not in _IN_THE_CODE for row in library.params(name, param)):
        return f"the old release may not use {param}={value} for every call"
    if cause.change == "default_removed":
        return ""
    announced = [
        warning
        for warning in library.warnings(name)
        if (warning["param"], warning["trigger"]) == (param, "omitted")
    ]
    if announced and all(warning["condition"] for warning in announced):
        return "the old release warns of the change only for some calls"
    if announced or all(map(_decides_result, (value, cause.new or ""))):
        return ""
    return f"the new default of {param} may give the same result"


def _decides_result(value: str) -> bool:
    """Rule out placeholders, and floats, which are mostly tolerances that barely move a result."""
    node = parse_expression(value)
    is_vague = value in _PLACEHOLDERS or isinstance(getattr(node, "value", None), float)
    return not (is_vague or isinstance(node, ast.Name | ast.Attribute | None))


def find_rename(library: Library, name: str, new_name: str, cause: ImpactFinding) -> Successor:
    """Find a keyword's new name, from the library's notice or else from the diff."""
    old = cause.param or ""
    if declared := find_new_keyword(library, name, old):
        return declared
    if cause.change != "param_renamed" or not (new := cause.new):
        raise NotFixable("no parameter is known to replace it")
    before, after = library.params(name, old), library.later.params(new_name, new)
    is_same = any(
        was["value"] == now["value"]
        and (
            _spell(old) == _spell(new)
            or (was["description"] and was["description"] == now["description"])
        )
        for was, now in zip(before[-1:], after[-1:], strict=False)
    )
    return Successor(new, "" if is_same else f"{new} may not mean the same as {old}")


def _spell(name: str) -> str:
    """Reduce a name to what its British, camel-case and underscored spellings share."""
    return name.replace("_", "").lower().replace("our", "or").replace("ise", "ize")
