"""Reads choices from `Literal` and enum annotations, and from tables of constraints."""

import ast
from collections.abc import Iterator, Sequence

from sigmart_pipelines.readers.records import ChoicesEvidence
from sigmart_pipelines.readers.source.expressions import (
    called_name,
    callee_text,
    parse_cached,
    parse_call,
    short_name,
    string_value,
)
from sigmart_pipelines.readers.source.infer.choices.values import Choices, build_choices, list_items
from sigmart_pipelines.readers.source.model import (
    Assignment,
    Binding,
    ClassBinding,
    External,
    FunctionBinding,
    Outline,
)
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.annotations import split_union
from sigmart_pipelines.readers.syntax.conventions import follows
from sigmart_pipelines.readers.syntax.naming import last_part
from sigmart_pipelines.readers.syntax.values import default_from_node, dotted_name

_Table = dict[str, tuple[Binding, ast.List]]  # the constraints, and where they are written
_MAX_DEPTH = 6
_BOOLEANS = ["True", "False"]


def find_annotated(linker: Linker, module: Outline, annotation: str) -> Choices | None:
    """Find the values of an annotation that has only literals, enums, `bool` and None."""
    kinds: set[ChoicesEvidence] = set()
    values: list[str | None] = []
    for value in _list_values(linker, module, parse_cached(annotation), kinds, 0):
        if value is None:
            return None
        values.append(value)
    return build_choices(values, max(kinds)) if kinds else None


def _list_values(
    linker: Linker, module: Outline, node: ast.expr | None, kinds: set[ChoicesEvidence], depth: int
) -> Iterator[str | None]:
    """Yield the values of a type, and None for a part that has too many to list."""
    for member in split_union(node) if node and depth < _MAX_DEPTH else [ast.Name("")]:
        match member:
            case ast.Constant(None):
                yield "None"
            case ast.Name("bool"):
                yield from _BOOLEANS
            case ast.Subscript(form, inner) if short_name(form) == "Annotated":
                first = inner.elts[0] if isinstance(inner, ast.Tuple) and inner.elts else None
                yield from _list_values(linker, module, first, kinds, depth + 1)
            case ast.Subscript(form, inner) if _is_literal(linker, module, form):
                kinds.add("literal")
                for item in inner.elts if isinstance(inner, ast.Tuple) else [inner]:
                    if isinstance(item, ast.Constant | ast.UnaryOp):
                        yield default_from_node(item).effective or repr(string_value(item))
                    else:
                        yield from _list_values(linker, module, item, kinds, depth + 1)
            case _:
                name = dotted_name(member)
                found = linker.resolve(module, name) if name else None
                if isinstance(found, ClassBinding) and _is_enum(linker, found):
                    kinds.add("enum")
                    yield from _list_members(linker, found) or [None]
                elif (
                    isinstance(found, Assignment)
                    and isinstance(found.scope, ClassBinding)
                    and _is_enum(linker, found.scope)
                ):
                    yield linker.public_name(found)
                elif (
                    isinstance(found, Assignment) and found.value and linker.has_fixed_value(found)
                ):
                    alias = parse_cached(found.value)
                    yield from _list_values(linker, found.outline, alias, kinds, depth + 1)
                else:
                    yield None


def _is_literal(linker: Linker, module: Outline, form: ast.expr) -> bool:
    if short_name(form) == "Literal":
        return True
    found = linker.resolve(module, form.id) if isinstance(form, ast.Name) else None
    return isinstance(found, External) and last_part(found.full_name) == "Literal"


def _is_enum(linker: Linker, class_: ClassBinding) -> bool:
    """Return whether it is an enum. Flags are not, since they can be combined."""
    bases = [base.full_name for base in linker.mro(class_) if isinstance(base, External)]
    return any(base.startswith("enum.") and base.endswith("Enum") for base in bases)


def _list_members(linker: Linker, enum: ClassBinding) -> list[str | None]:
    return [
        linker.public_name(binding)
        for name, (*_, binding) in enum.bindings.items()
        if isinstance(binding, Assignment)
        and not binding.is_instance
        and (binding.value or not binding.annotation)
        and not name.startswith("_")
    ]


def find_constraints(
    linker: Linker, definition: FunctionBinding | ClassBinding
) -> dict[str, Choices | None]:
    """Find the choices in a table of constraints. None for a parameter with other values too."""
    found: dict[str, Choices | None] = {}
    for name, (site, listed) in find_constraint_table(linker, definition).items():
        values = [value for item in listed.elts for value in _read_constraint(linker, site, item)]
        has_options = any(map(_is_options, listed.elts))
        found[name] = build_choices(values, "constraints") if has_options else None
    return found


def find_constraint_table(linker: Linker, definition: FunctionBinding | ClassBinding) -> _Table:
    """Read a table such as `{"solver": [StrOptions({"a", "b"}), None]}`, by parameter."""
    for text in definition.decorators:
        call = (
            parse_call(text) if follows("constraint_table", last_part(callee_text(text))) else None
        )
        if call and call.args:
            return _read_table(linker, definition, call.args[0], 0)
    class_ = definition.scope
    if definition.name != "__init__" or not isinstance(class_, ClassBinding):
        return {}
    for base in linker.mro(class_):
        for name, (*_, table) in base.bindings.items() if isinstance(base, ClassBinding) else ():
            if (
                name[0] == "_"
                and isinstance(table, Assignment)
                and follows("constraint_table", name)
            ):
                return _read_table(linker, table, parse_cached(table.value or ""), 0)
    return {}


def _read_table(linker: Linker, site: Binding, node: ast.expr | None, depth: int) -> _Table:
    found: _Table = {}
    if isinstance(node, ast.Dict):
        for key, value in zip(node.keys, node.values, strict=True):
            if key is None:
                found |= _read_table(linker, site, value, depth + 1)
            elif (name := string_value(key)) and isinstance(value, ast.List):
                found[name] = site, value
            elif name:
                found.pop(name, None)
    elif node and depth < _MAX_DEPTH and (path := dotted_name(node)):
        table = linker.resolve_at(site, path)
        if isinstance(table, Assignment):
            return _read_table(linker, table, parse_cached(table.value or ""), depth + 1)
    return found


def _is_options(node: ast.expr) -> bool:
    return isinstance(node, ast.Call) and follows("constraint_options", called_name(node))


def _read_constraint(linker: Linker, site: Binding, node: ast.expr) -> Sequence[str | None]:
    match node:
        case ast.Constant(None):
            return ["None"]
        case ast.Constant("boolean") | ast.Name("bool"):
            return _BOOLEANS
        case ast.Call(ast.Name("Hidden"), [inner]):
            return _read_constraint(linker, site, inner)
        case ast.Call(_, [*_, options]) if _is_options(node):
            return list_items(linker, site, options)
    return [None]
