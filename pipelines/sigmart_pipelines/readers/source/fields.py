"""The constructors that dataclasses, attrs, named tuples and pydantic make from fields."""

import ast
import re
from typing import NamedTuple

from sigmart_pipelines.readers.source.linker import Linker
from sigmart_pipelines.readers.source.model import (
    Arg,
    Assignment,
    Binding,
    Class,
    Function,
    Standing,
    Target,
    call_in,
    head,
    keywords_of,
    short_name,
    string_in,
)
from sigmart_pipelines.readers.syntax.naming import last_part, library_of

_ATTRS_CLASSIC = {"s", "attrs", "attributes"}
_ATTRS_MODERN = {"define", "frozen", "mutable", "dataclass"}
_ATTRS_FIELDS = {"ib", "attrib", "attr", "field"}
_MODEL_BASES = {"BaseModel", "BaseSettings"}
_NOT_A_FIELD = re.compile(r"""['"]?(\w+\.)*ClassVar\b""")
_INIT_ONLY = re.compile(r"(?:\w+\.)?InitVar\[(.+)\]", re.DOTALL)


class Field(NamedTuple):
    arg: Arg
    place: Binding  # where the names in its default and annotation are looked up
    is_init: bool = True


class Constructor(NamedTuple):
    name: str
    fields: list[Field]


class _Style(NamedTuple):
    maker: str  # dataclass, attrs or model
    options: dict[str, str]


def generated_constructor(linker: Linker, class_: Class) -> Constructor | None:
    if (fields := _tuple_fields(linker, class_)) is not None:
        written = class_.bindings.get("__new__") or class_.bindings.get("__init__")
        return None if written else Constructor("__new__", fields)
    style = _style(linker, class_)
    if style is None or style.options.get("init") == "False" or "__init__" in class_.bindings:
        return None
    collected: dict[str, Field] = {}
    for base in reversed(linker.mro(class_)):
        if isinstance(base, Class) and (base_style := _style(linker, base)):
            if style.maker == "model" and "__init__" in base.bindings:
                return None
            for name, field in _own_fields(linker, base, base_style).items():
                if style.maker == "attrs":  # it moves a redefined field to the end
                    collected.pop(name, None)
                collected[name] = field
    fields = [field for field in collected.values() if field.is_init]
    return Constructor(
        "__init__", sorted(fields, key=lambda field: field.arg.kind == "keyword_only")
    )


def _tuple_fields(linker: Linker, class_: Class) -> list[Field] | None:
    for text in class_.bases:
        if last_part(head(text)).lstrip("_").lower() != "namedtuple":
            continue
        if call := call_in(text):
            return _listed_fields(linker, class_, call)
        return [
            Field(
                Arg(
                    assignment.name,
                    "positional_or_keyword",
                    assignment.annotation,
                    assignment.value,
                ),
                assignment,
            )
            for assignment in _assignments(class_)
            if assignment.annotation
        ]
    return None


def _listed_fields(linker: Linker, class_: Class, call: ast.Call) -> list[Field] | None:
    """Of `namedtuple("P", "x y")` or `NamedTuple("P", [("x", int)])`."""
    options = keywords_of(call)
    listing = call.args[1] if len(call.args) > 1 else options.get("field_names")
    pairs: list[tuple[str | None, str | None]]
    match listing:
        case ast.Constant(str(text)):
            pairs = [(name, None) for name in text.replace(",", " ").split()]
        case ast.List(items) | ast.Tuple(items):
            pairs = [
                (string_in(item.elts[0]), ast.unparse(item.elts[1]))
                if isinstance(item, ast.Tuple) and len(item.elts) == 2
                else (string_in(item), None)
                for item in items
            ]
        case _:
            return None
    given = options.get("defaults", ast.Tuple([]))
    if not isinstance(given, ast.List | ast.Tuple) or not all(name for name, _ in pairs):
        return None
    defaults = [*[None] * len(pairs), *map(ast.unparse, given.elts)][len(given.elts) :]
    return [
        Field(Arg(name or "", "positional_or_keyword", annotation, default), class_)
        for (name, annotation), default in zip(pairs, defaults, strict=True)
    ]


def _style(linker: Linker, class_: Class) -> _Style | None:
    for text in class_.decorators:
        target = linker.resolve_at(class_, head(text))
        full_name = target.full_name if target else head(text)
        name = last_part(full_name)
        options = {key: ast.unparse(value) for key, value in keywords_of(call_in(text)).items()}
        if library_of(full_name) in ("attr", "attrs") and name in _ATTRS_CLASSIC | _ATTRS_MODERN:
            return _Style("attrs", {"auto_attribs": str(name in _ATTRS_MODERN)} | options)
        if name == "dataclass":
            return _Style("dataclass", options)
        if isinstance(target, Function) and (stated := _transform(target)) is not None:
            return _Style("dataclass", stated | options)
        if (preset := _preset(target)) is not None:
            return _Style("dataclass", preset | options)
    for base in linker.mro(class_)[1:]:
        if isinstance(base, Class) and (stated := _transform(base)) is not None:
            return _Style("dataclass", stated | class_.keywords)
        if base.full_name.startswith("pydantic") and last_part(base.full_name) in _MODEL_BASES:
            return None if isinstance(base, Class) else _Style("model", {"kw_only": "True"})
    return None


def _preset(decorator: Target | None) -> dict[str, str] | None:
    """The options of `frozen = dataclass(frozen=True)`, or of a partial of `dataclass`."""
    call = call_in(decorator.value) if isinstance(decorator, Assignment) else None
    if call is None:
        return None
    maker = call.args[0] if short_name(call.func) == "partial" and call.args else call.func
    if short_name(maker) != "dataclass":
        return None
    return {key: ast.unparse(value) for key, value in keywords_of(call).items()}


def _transform(maker: Function | Class) -> dict[str, str] | None:
    """The options that a `@dataclass_transform` states."""
    for variant in (*getattr(maker, "earlier", ()), maker):
        for text in variant.decorators:
            if head(text).endswith("dataclass_transform"):
                return {"kw_only": str("kw_only_default=True" in text)}
    return None


def _assignments(class_: Class) -> list[Assignment]:
    found = []
    for bindings in class_.bindings.values():
        own = [
            binding
            for binding in bindings
            if isinstance(binding, Assignment) and binding.standing < Standing.TYPING
        ]
        if own and not own[0].is_instance:
            found.append(
                next((binding for binding in reversed(own) if binding.annotation), own[-1])
            )
    return found


def _own_fields(linker: Linker, class_: Class, style: _Style) -> dict[str, Field]:
    assignments = _assignments(class_)
    if style.maker == "attrs":
        declared = [assignment for assignment in assignments if _specifier(assignment, style)]
        if style.options["auto_attribs"] != "True" or not all(
            assignment.annotation for assignment in declared
        ):
            return {assignment.name: _field(linker, assignment, style) for assignment in declared}
    fields = {}
    for assignment in assignments:
        if not assignment.annotation or _NOT_A_FIELD.match(assignment.annotation):
            continue
        if last_part(assignment.annotation) == "KW_ONLY":
            style = _Style(style.maker, style.options | {"kw_only": "True"})
        elif style.maker != "model" or not assignment.name.startswith(("_", "model_config")):
            fields[assignment.name] = _field(linker, assignment, style)
    return fields


def _specifier(assignment: Assignment, style: _Style) -> ast.Call | None:
    """The call in `x = field(...)`."""
    call = call_in(assignment.value)
    name = short_name(call.func).lower() if call else ""
    is_field = name in _ATTRS_FIELDS if style.maker == "attrs" else name.split("_")[-1] == "field"
    return call if is_field else None


def _field(linker: Linker, assignment: Assignment, style: _Style) -> Field:
    call = _specifier(assignment, style)
    options = {key: ast.unparse(value) for key, value in keywords_of(call).items()}
    default = _stated_default(call, options) if call else assignment.value
    place: Binding = assignment
    if default is None and style.maker == "attrs" and _has_default_method(assignment):
        default = "..."
    elif assignment.value is None and style.maker == "dataclass":
        # The decorator reads the class attribute, which may be inherited.
        for base in linker.mro(assignment.scope)[1:] if type(assignment.scope) is Class else ():
            found = base.bindings.get(assignment.name, [None])[-1] if type(base) is Class else None
            if isinstance(found, Assignment) and found.value:
                default, place = _field(linker, found, style).arg.default, found
                break
    name = assignment.name.lstrip("_") if style.maker == "attrs" else assignment.name
    alias = string_in(keywords_of(call).get("alias"))
    is_keyword = options.get("kw_only", style.options.get("kw_only")) == "True"
    annotation = assignment.annotation or options.get("type")
    if annotation and (init_only := _INIT_ONLY.fullmatch(annotation)):
        annotation = init_only[1]
    arg = Arg(
        alias if alias and alias.isidentifier() else name,
        "keyword_only" if is_keyword else "positional_or_keyword",
        annotation,
        default,
    )
    return Field(arg, place, options.get("init") != "False")


def _stated_default(call: ast.Call, options: dict[str, str]) -> str | None:
    if factory := options.get("default_factory") or options.get("factory"):
        return f"({factory})()" if factory.startswith("lambda") else f"{factory}()"
    default = options.get("default") or (ast.unparse(call.args[0]) if call.args else None)
    return None if default == "..." else default


def _has_default_method(assignment: Assignment) -> bool:
    return any(
        f"{assignment.name}.default" in binding.decorators
        for bindings in assignment.scope.bindings.values()
        for binding in bindings
        if isinstance(binding, Function)
    )
