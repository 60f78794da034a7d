"""Converts mypy's function nodes to signature records."""

from collections.abc import Iterator

from sigmart_pipelines.readers.mypy.types import (
    Node,
    Type,
    has_flag,
    render,
    render_annotation,
    render_return_type,
)
from sigmart_pipelines.readers.records import (
    UNKNOWN_DEFAULT,
    CallableKind,
    Param,
    ParamKind,
    Role,
    Signature,
)
from sigmart_pipelines.readers.syntax.naming import is_dunder

# Indexed by mypy's argument kind: the parameter kind, and whether there is a default.
_KINDS: tuple[tuple[ParamKind, bool], ...] = (
    ("positional_or_keyword", False),
    ("positional_or_keyword", True),
    ("var_positional", False),
    ("keyword_only", False),
    ("var_keyword", False),
    ("keyword_only", True),
)
_IMPLICIT_CLASSMETHODS = {"__new__", "__init_subclass__", "__class_getitem__"}
_ASYNC_FLAGS = {"is_coroutine", "is_async_generator"}
_NAMED_MAGIC_METHODS = {"__init__", "__new__", "__call__", "__init_subclass__"}


def read_function_signatures(
    node: Node, scope: str, name: str, owner: str | None
) -> Iterator[Signature]:
    """Yield the signatures of a FuncDef, Decorator or OverloadedFuncDef node."""
    full_name = f"{scope}.{name}"
    for item, role in _list_definitions(node):
        function = item.get("func", item)  # what is written, not what a decorator makes of it
        flags = function["flags"] + item["var"]["flags"] if "var" in item else function["flags"]
        kind = _callable_kind(name, owner, flags)
        if role in ("setter", "deleter"):
            kind = "property"
        elif role == "def" and kind == "property":
            role = "getter"
        type_ = function.get("type")
        has_receiver = kind not in ("function", "staticmethod")
        params = _build_params(function, type_, name, has_receiver)
        returns = _render_returns(type_, "is_coroutine" in flags)
        deprecated = function.get("deprecated") or node.get("deprecated")
        # The cache does not name decorators, and a decorator may change what a call returns.
        is_async = None if "func" in item else not _ASYNC_FLAGS.isdisjoint(flags)
        yield Signature(
            full_name, name, owner, kind, role, params, returns, None, deprecated, None, is_async
        )


def read_variable_signatures(
    node: Node, scope: str, name: str, owner: str | None
) -> Iterator[Signature]:
    """Yield the signatures of a Var node whose type is CallableType or Overloaded."""
    for type_ in node["type"].get("items", [node["type"]]):
        has_receiver = bool(owner) and _is_unbound_method(node, type_)
        kind: CallableKind = "method" if has_receiver else "staticmethod" if owner else "function"
        params = _build_params(type_, type_, name, has_receiver)
        returns = _render_returns(type_, is_coroutine=False)
        yield Signature(f"{scope}.{name}", name, owner, kind, "variable", params, returns)


def _is_unbound_method(variable: Node, type_: Node) -> bool:
    if (
        type_.get("bound_args")
        or has_flag(type_, "is_bound")
        or has_flag(type_, "is_ellipsis_args")
    ):
        return False
    # An annotated attribute is set on the instance, whereas an assigned function becomes a method.
    flags = variable["flags"]
    is_assigned = "is_ready" not in flags or "is_inferred" in flags or "is_classvar" in flags
    return is_assigned and "is_initialized_in_class" in flags and "is_staticmethod" not in flags


def _list_definitions(node: Node) -> list[tuple[Node, Role]]:
    if node[".class"] != "OverloadedFuncDef":
        return [(node, "def")]
    items = node["items"]
    if "is_property" in node["flags"]:
        return [(item, _accessor_role(item, index)) for index, item in enumerate(items)]
    definitions: list[tuple[Node, Role]] = [(item, "overload") for item in items]
    if node.get("impl"):
        # Early releases keep the first of several decorated functions of one name this way.
        definitions.append((node["impl"], "implementation" if items else "def"))
    return definitions


def _accessor_role(item: Node, index: int) -> Role:
    if index == 0:
        return "getter"
    return "setter" if len(item.get("func", item)["arg_kinds"]) > 1 else "deleter"


def _callable_kind(name: str, owner: str | None, flags: list[str]) -> CallableKind:
    if owner is None:
        return "function"
    if "is_property" in flags:
        return "property"
    if name in _IMPLICIT_CLASSMETHODS or "is_class" in flags or "is_classmethod" in flags:
        return "classmethod"
    return "staticmethod" if "is_static" in flags or "is_staticmethod" in flags else "method"


def _build_params(function: Node, type_: Node | None, name: str, has_receiver: bool) -> list[Param]:
    kinds, names = function["arg_kinds"], function["arg_names"]
    types: list[Type | None] = [None] * len(kinds)
    typed_names = names
    if type_ and len(type_.get("arg_types", ())) == len(kinds):
        types = type_["arg_types"]
        # Up to 0.910 only the type drops positional-only names. It drops those of magic methods
        # and `__x` as well, which Python itself accepts as keywords.
        if not is_dunder(name) or name in _NAMED_MAGIC_METHODS:
            typed_names = type_["arg_names"]
    params = []
    for position, code in enumerate(map(int, kinds)):
        kind, has_default = _KINDS[code]
        param = names[position]
        if code < 2 and (param is None or (not typed_names[position] and param[:2] != "__")):
            kind = "positional_only"
        is_receiver = has_receiver and position == 0 and code < 2
        # mypy fills in the receiver's type, so it does not show that one was written.
        written = None if is_receiver else render_annotation(types[position])
        if code == 4 and type_ and has_flag(type_, "unpack_kwargs"):
            written = f"Unpack[{written}]"
        default = UNKNOWN_DEFAULT if has_default else None
        params.append(Param(param, kind, written, has_default, default, is_receiver))
    return params


def _render_returns(type_: Node | None, is_coroutine: bool) -> str | None:
    if not type_ or "ret_type" not in type_:
        return None
    returned = type_["ret_type"]
    if is_coroutine and render(returned).startswith("Coroutine["):
        return render_annotation(returned["args"][2])
    return render_annotation(returned) and render_return_type(type_)
