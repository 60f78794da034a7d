"""Infers the constructors that dataclasses, attrs, named tuples and pydantic generate."""

import ast
import re
from typing import NamedTuple

from sigmart_pipelines.readers.records import OtherKeywords
from sigmart_pipelines.readers.source.expressions import (
    bind_arguments,
    callee_text,
    is_namedtuple,
    keyword_arguments,
    parse_cached,
    parse_call,
    short_name,
    string_value,
)
from sigmart_pipelines.readers.source.infer.model_settings import ModelSettings, read_model_settings
from sigmart_pipelines.readers.source.model import (
    Arg,
    Assignment,
    Binding,
    Certainty,
    ClassBinding,
    FunctionBinding,
    Target,
)
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.naming import last_part, library_of
from sigmart_pipelines.readers.syntax.values import dotted_name

_ATTRS_CLASSIC = {"s", "attrs", "attributes"}
_ATTRS_MODERN = {"define", "frozen", "mutable", "dataclass"}
_ATTRS_FIELDS = {"ib", "attrib", "attr", "field"}
_MODEL_BASES = {"BaseModel", "BaseSettings"}
_NOT_A_FIELD = re.compile(r"""['"]?(\w+\.)*ClassVar\b""")
_NO_DEFAULT = re.compile(r"(attrs?\.)?NOTHING|dataclasses\.MISSING|PydanticUndefined")
_INIT_ONLY = re.compile(r"(?:\w+\.)?InitVar\[(.+)\]", re.DOTALL)


class Field(NamedTuple):
    """A field of a class, as a parameter of the generated constructor."""

    arg: Arg
    site: Binding  # where the names in its default and annotation are looked up
    is_init: bool = True
    is_aliased: bool = False
    other_name: str | None = None  # a second keyword that sets it


class Constructor(NamedTuple):
    """A generated `__init__` or `__new__`, with its fields in parameter order."""

    name: str
    fields: list[Field]
    other_keywords: OtherKeywords | None = None


class _Style(NamedTuple):
    maker: str  # dataclass, attrs or model
    options: dict[str, str]


def infer_constructor(linker: Linker, class_: ClassBinding) -> Constructor | None:
    """Infer the constructor that is generated from a class's fields. None if there is none."""
    if (fields := _find_tuple_fields(class_)) is not None:
        written = class_.bindings.get("__new__") or class_.bindings.get("__init__")
        return None if written else Constructor("__new__", fields)
    style = _detect_style(linker, class_)
    if style is None or style.options.get("init") == "False":
        return None
    if "__init__" in class_.bindings and style.options.get("auto_detect") != "False":
        return None
    collected: dict[str, Field] = {}
    for base in reversed(linker.mro(class_)):
        if isinstance(base, ClassBinding) and (base_style := _detect_style(linker, base)):
            if style.maker == "model" and "__init__" in base.bindings:
                return None
            for name, field in _find_own_fields(linker, base, base_style).items():
                if style.maker == "attrs":  # attrs moves a redefined field to the end
                    collected.pop(name, None)
                collected[name] = field
    fields = [field for field in collected.values() if field.is_init]
    if style.maker == "model":
        return _configure_model(class_, fields, read_model_settings(linker, class_))
    if style.options.get("kw_only") == style.options.get("force_kw_only") == "True":
        fields = [field._replace(arg=field.arg._replace(kind="keyword_only")) for field in fields]
    return Constructor(
        "__init__", sorted(fields, key=lambda field: field.arg.kind == "keyword_only")
    )


def _configure_model(
    model: ClassBinding, fields: list[Field], settings: ModelSettings
) -> Constructor | None:
    """Name the fields by their aliases. None if only aliases that are unknown can be passed."""
    if settings.make_alias is None and not settings.by_name:
        return None
    named = []
    for field in fields:
        name = field.arg.name if field.is_aliased else (settings.make_alias or str)(field.arg.name)
        other = field.site.name if settings.by_name and name != field.site.name else None
        named.append(field._replace(arg=field.arg._replace(name=name), other_name=other))
    if settings.extra == "allow":
        named.append(Field(Arg("extra_data", "var_keyword"), model))
    return Constructor("__init__", named, "ignored" if settings.extra == "ignore" else None)


def _find_tuple_fields(class_: ClassBinding) -> list[Field] | None:
    for text in class_.bases:
        if not is_namedtuple(callee_text(text)):
            continue
        if call := parse_call(text):
            return _parse_tuple_call(class_, call)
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
            for assignment in _find_class_assignments(class_)
            if assignment.annotation
        ]
    return None


def _parse_tuple_call(class_: ClassBinding, call: ast.Call) -> list[Field] | None:
    """Read the fields of `namedtuple("P", "x y")` or `NamedTuple("P", [("x", int)])`."""
    options = bind_arguments(call, ["typename", "field_names"])
    pairs: list[tuple[str | None, str | None]]
    match options.get("field_names"):
        case ast.Constant(str(text)):
            pairs = [(name, None) for name in text.replace(",", " ").split()]
        case ast.List(items) | ast.Tuple(items):
            pairs = [
                (string_value(item.elts[0]), ast.unparse(item.elts[1]))
                if isinstance(item, ast.Tuple) and len(item.elts) == 2
                else (string_value(item), None)
                for item in items
            ]
        case _:
            return None
    arguments = options.get("defaults", ast.Tuple([]))
    if not isinstance(arguments, ast.List | ast.Tuple) or not all(name for name, _ in pairs):
        return None
    defaults = [*[None] * len(pairs), *map(ast.unparse, arguments.elts)][len(arguments.elts) :]
    return [
        Field(Arg(name or "", "positional_or_keyword", annotation, default), class_)
        for (name, annotation), default in zip(pairs, defaults, strict=True)
    ]


def _detect_style(linker: Linker, class_: ClassBinding) -> _Style | None:
    for text in class_.decorators:
        target = linker.resolve_at(class_, callee_text(text))
        full_name = target.full_name if target else callee_text(text)
        name = last_part(full_name)
        options = _keyword_texts(_unpack_options(linker, class_, parse_call(text)))
        if library_of(full_name) in ("attr", "attrs") and name in _ATTRS_CLASSIC | _ATTRS_MODERN:
            is_modern = name in _ATTRS_MODERN
            is_classic = not is_modern or name == "dataclass"  # `attr.s` with `auto_attribs`
            implied = {
                "auto_attribs": str(is_modern),
                "auto_detect": str(not is_classic),  # otherwise it replaces a written `__init__`
                "force_kw_only": str(is_classic),  # `kw_only` reaches inherited fields
            }
            return _Style("attrs", implied | options)
        if name == "dataclass":
            return _Style("dataclass", options)
        if (
            isinstance(target, FunctionBinding)
            and (stated := _read_transform_options(target)) is not None
        ):
            return _Style("dataclass", stated | options)
        if (preset := _read_preset_options(target)) is not None:
            return _Style("dataclass", preset | options)
    for base in linker.mro(class_)[1:]:
        if isinstance(base, ClassBinding) and (stated := _read_transform_options(base)) is not None:
            return _Style("dataclass", stated | class_.keywords)
        if base.full_name.startswith("pydantic") and last_part(base.full_name) in _MODEL_BASES:
            return None if isinstance(base, ClassBinding) else _Style("model", {"kw_only": "True"})
    return None


def _read_preset_options(decorator: Target | None) -> dict[str, str] | None:
    """Read the options of `frozen = dataclass(frozen=True)`, or of a partial of `dataclass`."""
    call = parse_call(decorator.value) if isinstance(decorator, Assignment) else None
    if call is None:
        return None
    maker = call.args[0] if short_name(call.func) == "partial" and call.args else call.func
    if short_name(maker) != "dataclass":
        return None
    return _keyword_texts(call)


def _unpack_options(linker: Linker, site: Binding, call: ast.Call | None) -> ast.Call | None:
    """Spell out the keywords in `dataclass(**OPTIONS)`, if that is a constant table."""
    for keyword in call.keywords if call else ():
        name = None if keyword.arg else dotted_name(keyword.value)
        found = linker.resolve_at(site, name) if name else None
        is_fixed = isinstance(found, Assignment) and linker.has_fixed_value(found)
        table = parse_cached(getattr(found, "value", None) or "") if is_fixed else None
        if call and isinstance(table, ast.Dict):
            added = map(ast.keyword, map(string_value, table.keys), table.values)
            call = ast.Call(call.func, call.args, [*call.keywords, *added])
    return call


def _keyword_texts(call: ast.Call | None) -> dict[str, str]:
    return {key: ast.unparse(value) for key, value in keyword_arguments(call).items()}


def _read_transform_options(maker: FunctionBinding | ClassBinding) -> dict[str, str] | None:
    """Read the options that a `@dataclass_transform` declares."""
    for variant in (*getattr(maker, "earlier", ()), maker):
        for text in variant.decorators:
            if callee_text(text).endswith("dataclass_transform"):
                return {"kw_only": str("kw_only_default=True" in text)}
    return None


def _find_class_assignments(class_: ClassBinding) -> list[Assignment]:
    found = []
    for bindings in class_.bindings.values():
        own = [
            binding
            for binding in bindings
            if isinstance(binding, Assignment) and binding.certainty < Certainty.TYPE_CHECKING
        ]
        if own and not own[0].is_instance:
            found.append(
                next((binding for binding in reversed(own) if binding.annotation), own[-1])
            )
    return found


def _find_own_fields(linker: Linker, class_: ClassBinding, style: _Style) -> dict[str, Field]:
    assignments = _find_class_assignments(class_)
    if style.maker == "attrs":
        declared = [assignment for assignment in assignments if _find_field_call(assignment, style)]
        if style.options["auto_attribs"] != "True" or not all(
            assignment.annotation for assignment in declared
        ):
            return {
                assignment.name: _build_field(linker, assignment, style) for assignment in declared
            }
    fields = {}
    for assignment in assignments:
        if not assignment.annotation or _NOT_A_FIELD.match(assignment.annotation):
            continue
        if last_part(assignment.annotation) == "KW_ONLY":
            style = _Style(style.maker, style.options | {"kw_only": "True"})
        elif style.maker != "model" or not assignment.name.startswith(("_", "model_config")):
            fields[assignment.name] = _build_field(linker, assignment, style)
    return fields


def _find_field_call(assignment: Assignment, style: _Style) -> ast.Call | None:
    """Find the call in `x = field(...)`."""
    call = parse_call(assignment.value)
    name = short_name(call.func).lower() if call else ""
    is_field = name in _ATTRS_FIELDS if style.maker == "attrs" else name.split("_")[-1] == "field"
    return call if is_field else None


def _build_field(linker: Linker, assignment: Assignment, style: _Style) -> Field:
    call = _unpack_options(linker, assignment, _find_field_call(assignment, style))
    default = _read_field_default(call) if call else _spell_default(assignment.value)
    keywords = keyword_arguments(call)
    for annotated in _find_annotated_field_calls(assignment) if style.maker == "model" else ():
        default = default or _read_field_default(annotated)
        keywords = keyword_arguments(annotated) | keywords
    options = {key: ast.unparse(value) for key, value in keywords.items()}
    site: Binding = assignment
    if default is None and style.maker == "attrs" and _has_default_method(assignment):
        default = "..."
    elif assignment.value is None and style.maker == "dataclass":
        # The decorator reads the class attribute, which may be inherited.
        for base in (
            linker.mro(assignment.scope)[1:] if type(assignment.scope) is ClassBinding else ()
        ):
            found = (
                base.bindings.get(assignment.name, [None])[-1]
                if type(base) is ClassBinding
                else None
            )
            if isinstance(found, Assignment) and found.value:
                default, site = _build_field(linker, found, style).arg.default, found
                break
    name = assignment.name.lstrip("_") if style.maker == "attrs" else assignment.name
    alias = string_value(keywords.get("validation_alias", keywords.get("alias")))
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
    return Field(arg, site, options.get("init") != "False", alias is not None)


def _find_annotated_field_calls(assignment: Assignment) -> list[ast.Call]:
    """Find the calls in `x: Annotated[int, Field(...)]`, the last and decisive one first."""
    match parse_cached(assignment.annotation or ""):
        case ast.Subscript(form, ast.Tuple([_, *notes])) if short_name(form) == "Annotated":
            calls = (note for note in reversed(notes) if isinstance(note, ast.Call))
            return [call for call in calls if short_name(call.func) == "Field"]
    return []


def _read_field_default(call: ast.Call) -> str | None:
    options = _keyword_texts(call)
    if factory := options.get("default_factory") or options.get("factory"):
        return _call_factory(factory)
    default = options.get("default") or (ast.unparse(call.args[0]) if call.args else None)
    return None if default == "..." else _spell_default(default)


def _spell_default(text: str | None) -> str | None:
    """Return None for the marker of a required field, and `list()` for attrs' `Factory(list)`."""
    if text is None or _NO_DEFAULT.fullmatch(text):
        return None
    call = parse_call(text) if last_part(callee_text(text)) == "Factory" else None
    if call is None:
        return text
    return (
        _call_factory(ast.unparse(call.args[0]))
        if len(call.args) == 1 and not call.keywords
        else "..."
    )


def _call_factory(factory: str) -> str:
    return f"({factory})()" if factory.startswith("lambda") else f"{factory}()"


def _has_default_method(assignment: Assignment) -> bool:
    return any(
        f"{assignment.name}.default" in binding.decorators
        for bindings in assignment.scope.bindings.values()
        for binding in bindings
        if isinstance(binding, FunctionBinding)
    )
