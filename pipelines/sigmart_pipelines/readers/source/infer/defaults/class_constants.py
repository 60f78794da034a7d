"""Finds the attributes whose value is known for every new instance of a class."""

import ast
import re

from sigmart_pipelines.readers.source.expressions import parse_cached
from sigmart_pipelines.readers.source.infer.flow import flow_of
from sigmart_pipelines.readers.source.model import (
    Assignment,
    ClassBinding,
    FunctionBinding,
    memoized,
)
from sigmart_pipelines.readers.source.resolve.linker import Linker


def find_class_constant(linker: Linker, class_: ClassBinding, name: str) -> Assignment | None:
    """Find the assignment behind `self.NAME`. None if it is overridden or reassigned anywhere."""
    found = linker.resolve_member(class_, name)
    if not isinstance(found, Assignment) or not found.value or found.scope is found.outline:
        return None
    family = [class_, *linker.find_subclasses(class_)]
    if any(linker.resolve_member(relative, name) is not found for relative in family):
        return None
    for base in {
        base
        for relative in family
        for base in linker.mro(relative)
        if isinstance(base, ClassBinding)
    }:
        if any(patch.name.endswith(f".{name}") for patch in base.outline.patches):
            return None
        if any(name in method.body.assigned for method in _methods(base)):
            return None
        # A dataclass field, or an attribute that `setattr` may set, can differ between instances.
        is_field = found.annotation and not re.search("ClassVar|Final", found.annotation)
        if not name.isupper() and (
            (is_field and _may_have_fields(linker, base)) or _sets_by_name(base)
        ):
            return None
    return found


def find_initial_value(
    linker: Linker, class_: ClassBinding, name: str
) -> tuple[FunctionBinding, ast.expr] | None:
    """Find what `self.NAME` holds if the constructor got no arguments, and only it assigns that."""
    bases = [base for base in linker.mro(class_) if isinstance(base, ClassBinding)]
    constructor = linker.resolve_member(class_, "__init__")
    if not isinstance(constructor, FunctionBinding) or name not in constructor.body.assigned:
        return None
    flow = flow_of(constructor)
    writes = flow.writes_of(f"self.{name}")
    statement = flow.parent_of(writes[0].node) if len(writes) == 1 else None
    if not isinstance(statement, ast.Assign | ast.AnnAssign) or writes[0].step.guards:
        return None
    others = (method for base in bases for method in _methods(base) if method is not constructor)
    if any(name in method.body.assigned for method in others):
        return None
    value = statement.value
    if isinstance(value, ast.Name) and value.id in flow.params and not flow.writes_of(value.id):
        value = parse_cached(flow.params[value.id].default or "")
    elif value and any(
        isinstance(node, ast.Name) and (node.id in flow.params or flow.writes_of(node.id))
        for node in ast.walk(value)
    ):
        return None
    is_container = isinstance(value, ast.List | ast.Dict | ast.Set | ast.Call)  # filled later
    return (constructor, value) if value and not is_container else None


def _may_have_fields(linker: Linker, class_: ClassBinding) -> bool:
    """Only a decorator, a metaclass or another library's base class gives annotations a meaning."""
    foreign = {base.full_name for base in linker.mro(class_) if not isinstance(base, ClassBinding)}
    is_plain = all(name.endswith(("object", ".Generic", ".ABC")) for name in foreign)
    is_hooked = class_.decorators or class_.keywords or "__init_subclass__" in class_.bindings
    return bool(is_hooked) or not is_plain


def _methods(class_: ClassBinding) -> list[FunctionBinding]:
    bindings = (binding for known in class_.bindings.values() for binding in known)
    return [binding for binding in bindings if isinstance(binding, FunctionBinding)]


@memoized
def _sets_by_name(class_: ClassBinding) -> bool:
    return any(
        method.mentions("setattr") or method.mentions("__dict__") for method in _methods(class_)
    )
