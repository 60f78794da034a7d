"""Decides whether the two releases show that an edit keeps the behaviour."""

import ast
import copy
import re
from difflib import SequenceMatcher
from typing import Any

import polars as pl

from sigmart_impact.checks.values import is_dropped_option
from sigmart_impact.fixes.edits import NotFixable
from sigmart_impact.model.library import Library
from sigmart_impact.model.source_code import Statement
from sigmart_pipelines.readers.syntax.naming import last_part, library_of
from sigmart_pipelines.readers.syntax.values import is_sentinel_string

Row = dict[str, Any]  # of the `api` table
_SIMILAR_WORDS = 0.8  # `colour` and `color` reach it; `include` and `exclude` do not
# Added to or dropped from a name, these change its meaning or its unit.
_MEANINGFUL_WORDS = {
    *("no", "not", "non", "skip", "ignore", "disable", "exclude", "drop", "without", "min"),
    *("ms", "ns", "us", "millis", "milliseconds", "seconds", "minutes", "hours", "days"),
    *("kb", "mb", "gb", "bytes", "pct", "percent", "deg", "rad", "log", "inverse"),
}
_NEGATIONS = ("un", "in", "non", "dis", "no", "de", "a")


def require_passable(library: Library, name: str, new_name: str, param: str, value: str) -> None:
    """Raise NotFixable unless the new release takes the old default as an argument."""
    try:
        constant = ast.literal_eval(value)
    except (ValueError, SyntaxError, TypeError):
        raise NotFixable(f"the old default {value} is not a constant") from None
    old, new = library.params(name, param), library.later.params(new_name, param)
    if not (old and new):
        raise NotFixable(f"the new release does not list {param}")
    if is_dropped_option(library, old, new, value):
        raise NotFixable(f"the new release may not accept {param}={value}")
    if all(row["choices"] for row in new):
        return
    is_number = type(constant) in (int, float)
    if is_number and _singles_out(library.later, new[-1], value) > _singles_out(
        library, old[-1], value
    ):
        raise NotFixable(f"the new release gives {param}={value} a meaning of its own")
    if constant is None and not _accepts_none(library.later, new[-1]):
        raise NotFixable(f"the new release may not accept {param}=None")
    if isinstance(constant, str) and is_sentinel_string(constant):
        raise NotFixable(f"the new release may not accept {param}={value}")


def _singles_out(library: Library, row: Row, value: str) -> bool:
    """Check whether the body tests the parameter for being equal to this value."""
    tests = (f"{row['param']} == {value}", f"{row['param']} != {value}")
    nodes = ast.walk(library.code.definition(row["full_name"]) or ast.Pass())
    return any(isinstance(node, ast.Compare) and ast.unparse(node) in tests for node in nodes)


def _accepts_none(library: Library, row: Row) -> bool:
    if stated := row["annotation"]:
        return "None" in stated or stated == "Any"
    definition = library.code.definition(row["full_name"])
    uses = _find_uses(definition, row["param"], row["param"]) if definition else None
    if not uses:
        return False  # a decorator or compiled code takes the argument
    is_tested = any(re.search(rf"\b{row['param']} is (not )?None", use) for use in uses)
    # A body that only returns the argument cannot reject it.
    return is_tested or all(
        use.startswith("return (") or use == f"return {row['param']}" for use in uses
    )


def find_declared_rename(library: Library, name: str, keyword: str) -> str | None:
    """Find the new name of a keyword, if the old release itself says that it was renamed."""
    for row in library.params(name):
        if row["former_name"] == keyword:
            return str(row["param"])
    notice = library.deprecation(name, keyword)
    if notice and notice["replacement"] and "renamed" in notice["message"].lower():
        return str(notice["replacement"])
    return None


def is_same_param(library: Library, name: str, new_name: str, old: str, new: str) -> bool:
    """Check a rename that the diff inferred from a parameter's position."""
    before, after = library.params(name, old), library.later.params(new_name, new)
    if not (before and after):
        return False
    was, now = before[-1], after[-1]
    if was["description"] and was["description"] == now["description"]:
        return True
    old_body, new_body = (
        side.code.definition(row["full_name"])
        for side, row in ((library, was), (library.later, now))
    )
    if old_body and new_body:
        old_uses, new_uses = _find_uses(old_body, old, "_"), _find_uses(new_body, new, "_")
        if old_uses and old_uses == new_uses and was["value"] == now["value"]:
            return True
    return was["value"] == now["value"] and _is_respelled(old, new)


def _find_uses(definition: Statement, param: str, placeholder: str) -> list[str]:
    """List the simple statements and conditions that use a parameter, with its name replaced."""
    uses = []
    for statement in ast.walk(definition):
        node = statement.test if isinstance(statement, ast.If | ast.While) else statement
        if not isinstance(statement, ast.stmt) or isinstance(getattr(node, "body", None), list):
            continue
        if any(isinstance(part, ast.Name) and part.id == param for part in ast.walk(node)):
            # What a condition does lies in its branches, so they count as part of the use.
            # An attribute or keyword of the same name stays: it is what tells two meanings apart.
            variable = rf"(?<![\w.]){re.escape(param)}\b(?!=)"
            uses.append(re.sub(variable, placeholder, ast.unparse(statement)))
    return uses


def _is_respelled(old: str, new: str) -> bool:
    """Check whether two names are one name, spelled differently or with a neutral word added."""
    if old.replace("_", "").lower() == new.replace("_", "").lower():
        return True
    olds, news = (set(filter(None, name.lower().split("_"))) for name in (old, new))
    if not (olds ^ news).isdisjoint(_MEANINGFUL_WORDS):
        return False
    dropped, added = sorted(olds - news), sorted(news - olds)
    if not dropped or not added:
        return True
    if len(dropped) > 1 or len(added) > 1:
        return False
    short, long = sorted([*dropped, *added], key=len)
    if any(long == prefix + short for prefix in _NEGATIONS):
        return False
    return long.startswith(short) or SequenceMatcher(None, short, long).ratio() >= _SIMILAR_WORDS


def find_new_name(library: Library, name: str) -> str:
    """Find the name under which the new release has the same object, or raise NotFixable."""
    later, old = library.later, library.scopes.resolve(name)
    preferred = library.preferred(old.full_name)
    if preferred != name and later.is_public(preferred):
        return preferred  # the scan has checked the calls under this name
    aliases = library.names.filter(pl.col("via_class").is_null(), target=old.full_name)
    top_level = later.names.filter(pl.col("via_class").is_null())
    endings = [f".{last_part(name)}"]
    if (notice := library.deprecation(name, None)) and notice["replacement"]:
        endings.append(f".{last_part(notice['replacement'])}")
    is_candidate = pl.col("public_name").is_in(
        aliases["public_name"].implode()
    ) | pl.any_horizontal(pl.col("public_name").str.ends_with(ending) for ending in endings)
    candidates = top_level.filter(is_candidate).unique("target")
    matches = [
        new_name
        for new_name, target in candidates.select("preferred_name", "target").iter_rows()
        if library_of(new_name) == library_of(name)
        and _is_same_definition(library, old.full_name, target)
    ]
    if len(matches) != 1:
        raise NotFixable("the new release has no name that is certain to be the same object")
    return str(matches[0])


def _is_same_definition(library: Library, old_name: str, new_name: str) -> bool:
    old, new = library.code.definition(old_name), library.later.code.definition(new_name)
    if not (old and new):
        return False
    if _normalize(old) == _normalize(new):
        return True
    # The old name may have been a deprecated wrapper, which only forwarded to the new one.
    target = library.forwarding_target(old_name)
    wrapped = library.code.definition(target) if target else None
    return (
        isinstance(old, ast.FunctionDef)
        and isinstance(wrapped, ast.FunctionDef)
        and ast.dump(wrapped.args) == ast.dump(old.args)
        and _normalize(wrapped) == _normalize(new)
    )


def _normalize(definition: Statement) -> str:
    """Dump a definition without its name, docstrings and annotations."""
    definition = copy.deepcopy(definition)
    definition.name = ""
    for node in ast.walk(definition):
        if isinstance(node, Statement) and ast.get_docstring(node) is not None:
            node.body = node.body[1:]
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
            node.returns = None
    return ast.dump(definition)
