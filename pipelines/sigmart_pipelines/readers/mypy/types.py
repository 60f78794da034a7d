"""mypy's serialized types as modern Python. Classes go by their short names, as in source."""

from typing import Any

from sigmart_pipelines.readers.syntax.naming import last_part

Node = dict[str, Any]
Type = Node | str  # a bare string is an instance of the class of that name

_UNANNOTATED = 1  # AnyType.type_of_any


class RoundedIntegerError(ValueError):
    """The fast JSON parser made a float of an integer past 64 bits."""


def has_flag(callable_: Node, flag: str) -> bool:
    """JSON has a field for each flag of a CallableType; the binary format packs them."""
    return bool(callable_.get(flag)) or flag in callable_.get("flags", ())


def annotation(type_: Type | None) -> str | None:
    """None where the source has no annotation."""
    if type_ is None or (isinstance(type_, dict) and type_.get("type_of_any") == _UNANNOTATED):
        return None
    return render(type_)


def render(type_: Type) -> str:
    if isinstance(type_, str):
        return last_part(type_)
    match type_[".class"]:
        case "Instance" | "TypeAliasType":  # an alias can be recursive, so it is not expanded
            return _generic(type_)
        case "UnionType":
            return _union(type_["items"])
        case "NoneType" | "NoneTyp":
            return "None"
        case "TypeVarType" | "TypeVarTupleType":
            return last_part(type_["name"])
        case "CallableType":
            return f"Callable[{_parameters(type_)}, {return_type(type_)}]"
        case "TupleType":
            return _tuple(type_)
        case "LiteralType":
            return f"Literal[{_literal(type_)}]"
        case "TypeType":
            form = "TypeForm" if type_.get("is_type_form") else "type"
            return f"{form}[{render(type_['item'])}]"
        case "ParamSpecType":
            return _param_spec(type_)
        case "TypedDictType":
            name = render(type_["fallback"])
            return "TypedDict" if name == "_TypedDict" else name
        case "UnpackType":
            return f"*{render(type_['type'])}"
        case "Parameters":
            return _parameters(type_)
        case "UninhabitedType":
            return "Never"
        case "UnboundType":
            return _subscript(type_["name"], type_["args"])
        case "Overloaded":
            return "Callable[..., Any]"
    return "Any"


def return_type(callable_: Node) -> str:
    for key, form in (("type_guard", "TypeGuard"), ("type_is", "TypeIs")):
        if callable_.get(key):
            return f"{form}[{render(callable_[key])}]"
    return render(callable_["ret_type"])


def _subscript(name: str, arguments: list[Type]) -> str:
    return f"{name}[{', '.join(map(render, arguments))}]" if arguments else name


def _generic(type_: Node) -> str:
    name, arguments = last_part(type_["type_ref"]), type_["args"]
    if type_["type_ref"] == "builtins.tuple" and arguments:
        return f"tuple[{render(arguments[0])}, ...]"
    return _subscript(name, arguments)


def _tuple(type_: Node) -> str:
    fallback = type_["partial_fallback"]
    name = fallback if isinstance(fallback, str) else fallback["type_ref"]
    if name != "builtins.tuple":  # a named tuple
        return render(fallback)
    return _subscript("tuple", type_["items"]) if type_["items"] else "tuple[()]"


def _union(items: list[Type]) -> str:
    flat = list(_flatten(items))
    literals = [
        member for member in flat if isinstance(member, dict) and member[".class"] == "LiteralType"
    ]
    joined = f"Literal[{', '.join(map(_literal, literals))}]"
    parts = dict.fromkeys(joined if member in literals else render(member) for member in flat)
    return " | ".join(sorted(parts, key=lambda part: part == "None"))


def _flatten(items: list[Type]) -> list[Type]:
    flat = []
    for item in items:
        is_union = isinstance(item, dict) and item[".class"] == "UnionType"
        flat += _flatten(item["items"]) if is_union and isinstance(item, dict) else [item]
    return flat


def _literal(type_: Node) -> str:
    value, fallback = type_["value"], render(type_["fallback"])
    if isinstance(value, float) and fallback == "int":
        raise RoundedIntegerError(value)
    if isinstance(value, dict):  # a sentinel
        return str(value["name"])
    if fallback == "bytes":  # stored as the inside of its repr
        return f'b"{value}"' if "'" in value and '"' not in value else f"b'{value}'"
    is_enum_member = isinstance(value, str) and fallback != "str"
    return f"{fallback}.{value}" if is_enum_member else repr(value)


def _param_spec(type_: Node) -> str:
    name = last_part(type_["name"]) + ("", ".args", ".kwargs")[int(type_["flavor"])]
    prefix = (type_.get("prefix") or {}).get("arg_types")
    if prefix and not type_["flavor"]:
        return f"Concatenate[{', '.join(map(render, prefix))}, {name}]"
    return name


def _parameters(type_: Node) -> str:
    """The first argument of Callable."""
    parts = [render(arg_type) for arg_type in type_["arg_types"]]
    if parts[-1:] and parts[-1].endswith(".kwargs"):
        spec = parts[-1].removesuffix(".kwargs")
        return f"Concatenate[{', '.join([*parts[:-2], spec])}]" if parts[:-2] else spec
    kinds = zip(type_["arg_kinds"], parts, strict=False)
    if has_flag(type_, "is_ellipsis_args") or any(kind and part[0] != "*" for kind, part in kinds):
        return "..."
    return f"[{', '.join(parts)}]"
