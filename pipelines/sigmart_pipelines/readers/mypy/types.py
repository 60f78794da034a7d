"""Renders mypy's serialized types as modern Python annotations, with short class names."""

from typing import Any

from sigmart_pipelines.readers.syntax.naming import last_part

Node = dict[str, Any]
Type = Node | str  # a bare string is an instance of the class of that name

_UNANNOTATED = 1  # AnyType.type_of_any


class RoundedIntegerError(ValueError):
    """The fast JSON parser rounded an integer of more than 64 bits to a float."""


def has_flag(callable_: Node, flag: str) -> bool:
    """Return whether a CallableType has a flag, in either the JSON or the binary format."""
    return bool(callable_.get(flag)) or flag in callable_.get("flags", ())


def render_annotation(type_: Type | None) -> str | None:
    """Render a type. None if the source has no annotation there."""
    if type_ is None or (isinstance(type_, dict) and type_.get("type_of_any") == _UNANNOTATED):
        return None
    return render(type_)


def render(type_: Type) -> str:
    """Render a type as a Python annotation."""
    if isinstance(type_, str):
        return last_part(type_)
    match type_[".class"]:
        case "Instance" | "TypeAliasType":  # an alias can be recursive, so it is not expanded
            return _render_generic(type_)
        case "UnionType":
            return _render_union(type_["items"])
        case "NoneType" | "NoneTyp":
            return "None"
        case "TypeVarType" | "TypeVarTupleType":
            return last_part(type_["name"])
        case "CallableType":
            return f"Callable[{_render_parameters(type_)}, {render_return_type(type_)}]"
        case "TupleType":
            return _render_tuple(type_)
        case "LiteralType":
            return f"Literal[{_render_literal(type_)}]"
        case "TypeType":
            form = "TypeForm" if type_.get("is_type_form") else "type"
            return f"{form}[{render(type_['item'])}]"
        case "ParamSpecType":
            return _render_param_spec(type_)
        case "TypedDictType":
            name = render(type_["fallback"])
            return "TypedDict" if name == "_TypedDict" else name
        case "UnpackType":
            return f"*{render(type_['type'])}"
        case "Parameters":
            return _render_parameters(type_)
        case "UninhabitedType":
            return "Never"
        case "UnboundType":
            return _render_subscript(type_["name"], type_["args"])
        case "Overloaded":
            return "Callable[..., Any]"
    return "Any"


def render_return_type(callable_: Node) -> str:
    """Render a callable's return type, including TypeGuard and TypeIs."""
    for key, form in (("type_guard", "TypeGuard"), ("type_is", "TypeIs")):
        if callable_.get(key):
            return f"{form}[{render(callable_[key])}]"
    return render(callable_["ret_type"])


def _render_subscript(name: str, arguments: list[Type]) -> str:
    return f"{name}[{', '.join(map(render, arguments))}]" if arguments else name


def _render_generic(type_: Node) -> str:
    name, arguments = last_part(type_["type_ref"]), type_["args"]
    if type_["type_ref"] == "builtins.tuple" and arguments:
        return f"tuple[{render(arguments[0])}, ...]"
    return _render_subscript(name, arguments)


def _render_tuple(type_: Node) -> str:
    fallback = type_["partial_fallback"]
    name = fallback if isinstance(fallback, str) else fallback["type_ref"]
    if name != "builtins.tuple":  # a named tuple
        return render(fallback)
    return _render_subscript("tuple", type_["items"]) if type_["items"] else "tuple[()]"


def _render_union(items: list[Type]) -> str:
    flat = list(_flatten(items))
    literals = [
        member for member in flat if isinstance(member, dict) and member[".class"] == "LiteralType"
    ]
    joined = f"Literal[{', '.join(map(_render_literal, literals))}]"
    parts = dict.fromkeys(joined if member in literals else render(member) for member in flat)
    return " | ".join(sorted(parts, key=lambda part: part == "None"))


def _flatten(items: list[Type]) -> list[Type]:
    flat = []
    for item in items:
        is_union = isinstance(item, dict) and item[".class"] == "UnionType"
        flat += _flatten(item["items"]) if is_union and isinstance(item, dict) else [item]
    return flat


def _render_literal(type_: Node) -> str:
    value, fallback = type_["value"], render(type_["fallback"])
    if isinstance(value, float) and fallback == "int":
        raise RoundedIntegerError(value)
    if isinstance(value, dict):  # a sentinel
        return str(value["name"])
    if fallback == "bytes":  # stored as the inside of its repr
        return f'b"{value}"' if "'" in value and '"' not in value else f"b'{value}'"
    is_enum_member = isinstance(value, str) and fallback != "str"
    return f"{fallback}.{value}" if is_enum_member else repr(value)


def _render_param_spec(type_: Node) -> str:
    name = last_part(type_["name"]) + ("", ".args", ".kwargs")[int(type_["flavor"])]
    prefix = (type_.get("prefix") or {}).get("arg_types")
    if prefix and not type_["flavor"]:
        return f"Concatenate[{', '.join(map(render, prefix))}, {name}]"
    return name


def _render_parameters(type_: Node) -> str:
    """Render the first argument of `Callable[...]`."""
    parts = [render(arg_type) for arg_type in type_["arg_types"]]
    if parts[-1:] and parts[-1].endswith(".kwargs"):
        spec = parts[-1].removesuffix(".kwargs")
        return f"Concatenate[{', '.join([*parts[:-2], spec])}]" if parts[:-2] else spec
    kinds = zip(type_["arg_kinds"], parts, strict=False)
    if has_flag(type_, "is_ellipsis_args") or any(kind and part[0] != "*" for kind, part in kinds):
        return "..."
    return f"[{', '.join(parts)}]"
