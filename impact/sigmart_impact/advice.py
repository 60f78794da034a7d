"""Says what to write instead. Every suggestion is checked against the new release."""

import ast
import re
from dataclasses import replace
from typing import Any, NamedTuple

import polars as pl

from sigmart_impact.model.library import Library
from sigmart_pipelines.readers.source.infer.deprecations.details import build_deprecation
from sigmart_pipelines.readers.syntax.naming import last_part, library_of, parent_of
from sigmart_pipelines.readers.syntax.values import is_sentinel_string, parse_expression
from sigmart_warehouse.analysis.findings import ImpactFinding

Row = dict[str, Any]  # of the `api` table
_NAME = re.compile(r"\.?([^\W\d][\w.]*)(?:\(\)|=)?")
_HISTORY = re.compile(r"(?i)\b(?:changed|added|removed|new|deprecated) (?:in|since) v(?:ersion)?\b")
# What may follow a replacement that has no alternative and no condition.
_END_OF_ADVICE = r"""[`'"()]*(?: \w+)??(?: instead)?(?:[.,;](?! or)|$| (?:in|and|since)\b)"""
_LOST_PARAMS = ("param_removed", "keyword_removed", "param_renamed")


class Successor(NamedTuple):
    """What takes the place of a name or a keyword in the new release."""

    name: str
    doubt: str = ""  # why it may not be a drop-in replacement


class _Notice(NamedTuple):
    replacement: str
    message: str

    @property
    def name(self) -> str | None:
        """The replacement, if it is only a name."""
        found = _NAME.fullmatch(self.replacement)
        return found[1] if found else None

    @property
    def is_qualified(self) -> bool:
        return not re.search(re.escape(self.replacement) + _END_OF_ADVICE, self.message)


def advise(library: Library, finding: ImpactFinding) -> ImpactFinding:
    """Set a finding's `replacement` and `keep` to what works in the new release."""
    name, param = finding.name, finding.param
    if finding.keep and param and finding.old:
        keyword = find_keyword_to_keep(library, name, param, finding.old)
        return replace(finding, keep=keyword and f"{keyword}={finding.old}")
    if finding.change in _LOST_PARAMS and param:
        successor = find_new_keyword(library, name, param)
    elif finding.change == "name_removed":
        successor = find_new_name(library, name)
        finding = replace(finding, new=None)
        if error := library.later.error_of(name):
            message = f"{name} now only raises an error: {error.rstrip('.')}."
            finding = replace(finding, message=message)
    else:
        return finding
    notice = _find_notice(library, name, param)
    if notice and (successor or not _is_gone_too(library, name, notice)):
        return replace(finding, replacement=notice.replacement)
    if successor and not param:
        return replace(finding, new=successor.name)
    return replace(finding, replacement=successor and successor.name)


def name_in_new_release(library: Library, name: str) -> str:
    """Find the name under which the new release lists a callable, which may have moved."""
    if library.later.params(name):
        return name
    return library.preferred(library.scopes.resolve(name).full_name)


def _find_notice(library: Library, name: str, param: str | None) -> _Notice | None:
    """Find what the library says to use, in the new release's error or the old one's notice."""
    error = None if param else library.later.error_of(name)
    if error and (replacement := build_deprecation(error, "warning").replacement):
        return _Notice(replacement, error)
    notice = library.deprecation(name, param)
    if notice and notice["replacement"]:
        return _Notice(notice["replacement"], notice["message"])
    return None


def _is_gone_too(library: Library, name: str, notice: _Notice) -> bool:
    """Check whether a notice names something that only the old release has."""
    if not (named := notice.name):
        return False
    if library.params(name, named):
        return not library.later.params(name_in_new_release(library, name), named)
    return bool(_resolve(library, name, named)) and not _resolve(library.later, name, named)


def _is_usable(library: Library, name: str) -> bool:
    return library.is_public(name) and not (library.error_of(name) or _is_deprecated(library, name))


def _is_deprecated(library: Library, name: str) -> bool:
    return bool(name) and bool(
        library.deprecation(name, None) or _is_deprecated(library, parent_of(name))
    )


def _resolve(library: Library, removed: str, named: str) -> str | None:
    """Complete a name as a notice writes it: whole, relative, or after an alias such as `np`."""
    root, owner, rest = library_of(removed), parent_of(removed), named.partition(".")[2]
    spellings = [named, f"{owner}.{named}", f"{parent_of(owner)}.{named}", f"{root}.{named}"]
    letters = iter(root)
    if rest and all(letter in letters for letter in library_of(named)):
        spellings.append(f"{root}.{rest}")
    usable = (name for name in spellings if library.is_public(name) and not library.error_of(name))
    return next((name for name in usable if name != removed), None)


def find_new_name(library: Library, name: str) -> Successor | None:
    """Find what replaces a removed name: what the library names, an alias, or its new place."""
    later, target = library.later, library.scopes.resolve(name).full_name
    notice = _find_notice(library, name, None)
    if notice and notice.name and (new := _resolve(later, name, notice.name)):
        if library.scopes.resolve(new).full_name == target:
            return Successor(new)
        if notice.is_qualified:
            return Successor(new, f"the library does not say that {new} alone replaces it")
        if {_usage(library, name), _usage(later, new)} == {"called", "read"}:
            return None
        now = later.params(new)  # its own defaults must not have changed either
        is_alike = all(_takes_same_arguments(library.params(was), now) for was in (name, new))
        return Successor(new, "" if is_alike else f"{new} has other parameters or defaults")
    if library.scopes.resolve(parent_of(name)).kind == "class":
        return None
    at_module_level = pl.col("via_class").is_null()
    aliases = library.names.filter(at_module_level, target=target)["public_name"]
    # A name in a deeper module may come from a star import that is not known to include it.
    nearby = [alias for alias in aliases if name.startswith(f"{parent_of(alias)}.")]
    for alias in [library.preferred(target), *sorted(nearby, key=len), target]:
        if alias != name and _is_usable(later, alias):
            return Successor(alias)
    namesakes = later.names.filter(
        at_module_level,
        pl.col("preferred_name").str.ends_with(f".{last_part(name)}"),
        pl.col("preferred_name").str.starts_with(f"{library_of(name)}."),
    )["preferred_name"].unique()
    moved = [new for new in namesakes if _is_usable(later, new) and not library.is_public(new)]
    if len(moved) != 1:
        return None
    before, after = _describe(library.params(name)), _describe(later.params(moved[0]))
    if after and [row[0] for row in before] != [row[0] for row in after][: len(before)]:
        return None  # it has only the name in common
    is_same = before and before == after
    return Successor(moved[0], "" if is_same else f"{moved[0]} may be something else")


def _usage(library: Library, name: str) -> str | None:
    """Say whether a name is called or read. A class may be either."""
    kind, full_name, _ = library.scopes.resolve(name)
    if kind == "variable" or library.kinds.get(full_name) == "property":
        return "read"
    return "called" if kind == "callable" else None


def _describe(rows: list[Row]) -> list[tuple[object, ...]]:
    return [(row["param"], row["kind"], row["value"]) for row in rows if row["param"]]


def _takes_same_arguments(old: list[Row], new: list[Row]) -> bool:
    """Check that the old named parameters come first in the new signature, with their defaults."""
    was, now = (
        [
            (row["param"], row["value"])
            for row in rows
            if row["overload"] == rows[-1]["overload"] and row["param"]
            if not str(row["kind"]).startswith("var_")
        ]
        for rows in (old, new)
    )
    return was == now[: len(was)]


def find_new_keyword(library: Library, name: str, keyword: str) -> Successor | None:
    """Find the keyword of the new release that the old one names in place of a removed one."""
    notice, later = _find_notice(library, name, keyword), library.later
    renamed = [row["param"] for row in library.params(name) if row["former_name"] == keyword]
    new = next(iter(renamed), notice and notice.name)
    if not (new and (now := later.params(name_in_new_release(library, name), new))):
        return None
    if renamed or (notice and "renamed" in notice.message.lower()):
        return Successor(new)
    # "Use axis instead" may be said of a flag, whose values mean something else.
    was = library.params(name, keyword)
    annotations = {row["annotation"] for row in (*was[-1:], now[-1])} - {None}
    is_alike = was and was[-1]["effective"] == now[-1]["effective"] and len(annotations) < 2
    if is_alike and notice and not notice.is_qualified:
        return Successor(new)
    return Successor(new, f"{new} may take other values than {keyword}")


def find_keyword_to_keep(library: Library, name: str, param: str, value: str) -> str | None:
    """Find the keyword by which the new release takes an old default, if it still does."""
    new_name, old = name_in_new_release(library, name), library.params(name, param)
    new = library.later.params(new_name, param) or [
        row
        for row in library.later.params(new_name)
        if param == row["former_name"] or param.strip("_") == str(row["param"]).strip("_")
    ]
    if library.later.deprecation(new_name, param):
        return None
    if not new or new[-1]["kind"] not in ("positional_or_keyword", "keyword_only", None):
        return None
    return new[-1]["param"] if _may_accept(old, new, value) else None


def _may_accept(old: list[Row], new: list[Row], value: str) -> bool:
    if all(row["choices"] for row in new):
        return any(value in row["choices"] for row in new)
    match parse_expression(value):
        case ast.Constant(str(text)) if text.isidentifier():
            quoted = rf"""["'`]{text}["'`]"""
            was_option = any(re.search(quoted, row["description"] or "") for row in old)
            # A note on the parameter's history may well name the option that was dropped.
            is_option = re.search(quoted, _HISTORY.split(new[-1]["description"] or "")[0])
            is_numeric = new[-1]["value_type"] in ("int", "float", "bool")
            return not is_sentinel_string(text) and (
                bool(is_option) or not (was_option or is_numeric)
            )
    return True
