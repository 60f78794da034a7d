"""Evaluates the collections in which code lists the accepted values."""

import ast
from collections.abc import Iterable
from typing import NamedTuple

from sigmart_pipelines.readers.records import ChoicesEvidence
from sigmart_pipelines.readers.source.expressions import COPYING_CALLS, parse_cached, word_of
from sigmart_pipelines.readers.source.infer.defaults.class_constants import find_class_constant
from sigmart_pipelines.readers.source.infer.defaults.constants import ConstantFolder
from sigmart_pipelines.readers.source.infer.flow import flow_of
from sigmart_pipelines.readers.source.model import (
    Assignment,
    Binding,
    ClassBinding,
    FunctionBinding,
    Target,
    memoized,
)
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.values import dotted_name

_MAX_DEPTH = 6
MAX_CHOICES = 500


class Choices(NamedTuple):
    """The accepted values as canonical Python, and the evidence for them."""

    values: tuple[str, ...]
    evidence: ChoicesEvidence

    @property
    def is_enforced(self) -> bool:
        """Whether the code raises an error for any other value."""
        return self.evidence in ("validation", "constraints")


def build_choices(values: Iterable[str | None] | None, evidence: ChoicesEvidence) -> Choices | None:
    """Remove repeated values. None if a value is unknown, or if there is nothing to choose."""
    unique = list(dict.fromkeys(values or ()))
    known = tuple(value for value in unique if value and "\n" not in value)
    is_complete = len(known) == len(unique) <= MAX_CHOICES
    return Choices(known, evidence) if is_complete and set(known) - {"None"} else None


def fold_value(linker: Linker, site: Binding, node: ast.expr | None) -> str | None:
    """Return a literal, a constant's value or an enum member's name, as canonical Python."""
    if isinstance(node, ast.Constant):
        return repr(node.value)
    local_names = site.params if isinstance(site, FunctionBinding) else None
    return ConstantFolder(linker, site, local_names).fold_to_text(node)


def list_items(
    linker: Linker, site: Binding, node: ast.expr | None, depth: int = 0
) -> list[str | None]:
    """List a collection's items, or a dict's keys. An unknown item or collection gives None."""

    def inner(child: ast.expr | None) -> list[str | None]:
        return list_items(linker, site, child, depth + 1)[: MAX_CHOICES + 1]

    match node:
        case _ if depth > _MAX_DEPTH:
            pass
        case ast.List(items) | ast.Tuple(items) | ast.Set(items) | ast.Dict(items) if items:
            return [
                value
                for item in items
                for value in (
                    inner(item.value)
                    if isinstance(item, ast.Starred)
                    else [fold_value(linker, site, item)]
                )
            ]
        case ast.BinOp(left, ast.Add() | ast.BitOr(), right):
            return inner(left) + inner(right)
        case ast.Call(ast.Name(name), [whole]) if name in COPYING_CALLS:
            return inner(whole)
        case ast.Call(ast.Attribute(whole, "keys"), []):
            return inner(whole)
        case ast.Name(name) if (
            isinstance(site, FunctionBinding) and site.name and flow_of(site).writes_of(name)
        ):
            flow = flow_of(site)
            is_changed = any(
                f"{name}.{method}" in flow.uses for method in ("append", "extend", "add", "update")
            ) or any(
                isinstance(parent := flow.parent_of(use.node), ast.Subscript)
                and isinstance(parent.ctx, ast.Store)
                for use in flow.uses_of(name)
            )
            return [None] if is_changed else inner(flow.value_of(name))
        case ast.Name() | ast.Attribute() if found := _resolve_table(linker, site, node):
            return list_items(linker, found, parse_cached(found.value or ""), depth + 1)
    return [None]


def _resolve_table(linker: Linker, site: Binding, node: ast.expr) -> Assignment | None:
    """Resolve the name of a collection that nothing changes."""
    name = dotted_name(node) or ""
    holder, _, attribute = name.partition(".")
    found: Target | None
    if holder in ("self", "cls") and isinstance(site.scope, ClassBinding):
        found = find_class_constant(linker, site.scope, attribute)
    elif not name or holder in getattr(site, "params", ()):
        return None
    else:
        found = linker.resolve(
            site.outline if isinstance(site, FunctionBinding) else site.scope, name
        )
    if not isinstance(found, Assignment) or not found.value or not linker.has_fixed_value(found):
        return None
    return None if _is_registry(found) else found


@memoized
def _is_registry(table: Assignment) -> bool:
    """Return whether a function of the table's module adds to it."""
    if table.name in table.outline.global_names:
        return True
    functions = () if (table.value or "").startswith("(") else table.outline.functions
    for node in (node for code in functions if code.name for node in code.search(table.name)):
        match node:
            case ast.Subscript(holder, _, ast.Store()) | ast.Attribute(
                holder, "append" | "add" | "update" | "extend" | "setdefault"
            ) if word_of(holder) == table.name:
                return True
    return False
