"""Resolves a call in a function body to the library's function that it runs."""

import ast
from collections.abc import Iterator
from typing import NamedTuple

from sigmart_pipelines.readers.source.expressions import callee_text
from sigmart_pipelines.readers.source.infer.flow import Use, flow_of
from sigmart_pipelines.readers.source.infer.types import TypeInference
from sigmart_pipelines.readers.source.model import (
    Assignment,
    ClassBinding,
    External,
    FunctionBinding,
    Target,
    memoized,
)
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.conventions import makes_property
from sigmart_pipelines.readers.syntax.values import dotted_name

_MAX_STEPS = 8  # from an object to the expressions that it comes from, which may form a circle


class Callee(NamedTuple):
    """The function that a call runs."""

    function: FunctionBinding
    bound: int  # how many leading parameters the call does not pass, such as `self`
    owner: ClassBinding | None  # the class of `self` in it


class Forwarding(NamedTuple):
    """A variable that is passed, unchanged, as a parameter of another function."""

    call: ast.Call
    callee: Callee
    param: str
    use: Use


def owner_of(function: FunctionBinding) -> ClassBinding | None:
    """Return the class that defines a method. None for a plain function."""
    return function.scope if isinstance(function.scope, ClassBinding) else None


def resolve_callee(
    linker: Linker, caller: FunctionBinding, node: ast.expr, owner: ClassBinding | None
) -> Callee | None:
    """Resolve what is called. `owner` is the class of `self`, which may be a subclass."""
    return _Resolver(linker, caller, owner).resolve_callee(node)


def find_instantiated(
    linker: Linker, caller: FunctionBinding, node: ast.expr, owner: ClassBinding | None
) -> ClassBinding | None:
    """Resolve what is called, if it is a class."""
    return _Resolver(linker, caller, owner).resolve_class(node)


def find_overrides(
    linker: Linker, class_: ClassBinding, method: FunctionBinding
) -> Iterator[FunctionBinding]:
    """Yield the methods that the library's subclasses define in place of one of the class's."""
    for subclass in linker.find_subclasses(class_):
        override = subclass.bindings.get(method.name, [None])[-1]
        if isinstance(override, FunctionBinding):
            yield override


def is_set_by_methods(linker: Linker, class_: ClassBinding, name: str) -> bool:
    """Return whether a method other than a constructor assigns the attribute."""
    return any(name in method.body.assigned for method in iter_methods(linker, class_))


def iter_methods(linker: Linker, class_: ClassBinding) -> Iterator[FunctionBinding]:
    """Yield the methods that may run on an instance after it was created."""
    hidden = {"__init__", "__setstate__"}
    for base in linker.mro(class_):
        for name, (*_, method) in base.bindings.items() if isinstance(base, ClassBinding) else ():
            if isinstance(method, FunctionBinding) and name not in hidden:
                yield method
                if f".{name}(" not in method.body.text:  # else it may call the one it overrides
                    hidden.add(name)


class _Resolver:
    """Resolves expressions in one function's body."""

    def __init__(self, linker: Linker, caller: FunctionBinding, owner: ClassBinding | None) -> None:
        self.linker = linker
        self.caller = caller
        self.owner = owner
        self.flow = flow_of(caller)
        self.steps_left = _MAX_STEPS

    def resolve_callee(self, node: ast.expr) -> Callee | None:
        """Resolve a function, a class's constructor, or a method of an object of known class."""
        match node:
            case ast.Attribute(ast.Call(ast.Name("super")), name) if own := owner_of(self.caller):
                for base in self.linker.mro(own)[1:]:
                    if isinstance(base, ClassBinding) and name in base.bindings:
                        method = self._bind(base, name)
                        bound = method and method.bound and name != "__new__"
                        return method and Callee(method.function, bool(bound), self.owner)
                return None
            case ast.Attribute(ast.Name("self" | "cls"), name) if self.owner:
                method = None if name == "__class__" else self._bind(self.owner, name)
                if method:
                    return method
        target = self._resolve_own_class(node) or self._resolve_name(node)
        if isinstance(target, ClassBinding):
            return self._bind(target, "__init__")
        if isinstance(target, FunctionBinding):
            owner = self.owner if owner_of(target) else None
            return Callee(target, "classmethod" in target.decorators, owner)
        if not isinstance(node, ast.Attribute) or isinstance(target, External):
            return None
        if not (class_ := self._infer_class(node.value)):
            return None
        method = self._bind(class_, node.attr)
        # The object may belong to a subclass, unless the body has just created it.
        if method and not self._find_created(node.value):
            return None if any(find_overrides(self.linker, class_, method.function)) else method
        return method

    def resolve_class(self, node: ast.expr) -> ClassBinding | None:
        """Resolve an expression that names a class."""
        target = self._resolve_own_class(node) or self._resolve_name(node)
        return target if isinstance(target, ClassBinding) else None

    def _resolve_own_class(self, node: ast.expr) -> ClassBinding | None:
        match node:
            case ast.Attribute(ast.Name("self"), "__class__") | ast.Call(
                ast.Name("type"), [ast.Name("self")]
            ):
                return self.owner
            case ast.Name("cls") if "classmethod" in self.caller.decorators:
                return None if self.flow.writes_of("cls") else self.owner
        return None

    def _bind(self, class_: ClassBinding, name: str) -> Callee | None:
        method = self.linker.resolve_member(class_, name)
        if not isinstance(method, FunctionBinding) or _is_property(method):
            return None
        return Callee(method, "staticmethod" not in method.decorators, class_)

    def _resolve_name(self, node: ast.expr) -> Target | None:
        """Resolve a dotted name of the module, or one that the body imports."""
        path = dotted_name(node) or ""
        root, dot, rest = path.partition(".")
        if not path or root in self.flow.params or self.flow.writes_of(root):
            return None
        if (imported := _find_local_names(self.caller).get(root)) is not None:
            return self.linker.resolve_full_name(imported + dot + rest) if imported else None
        return self.linker.resolve(self.caller.outline, path)

    def _find_created(self, node: ast.expr) -> ClassBinding | None:
        """Find `Cls` if the expression is `Cls()`, or a variable that only ever holds that."""
        value = self._find_value(node.id) if isinstance(node, ast.Name) else node
        return self.resolve_class(value.func) if isinstance(value, ast.Call) else None

    def _find_value(self, name: str) -> ast.expr | None:
        """Return the only value of a local variable, also from `with Cls() as name`."""
        writes = [] if name in self.flow.params else self.flow.writes_of(name)
        item = self.flow.parent_of(writes[0].node) if len(writes) == 1 else None
        if not isinstance(item, ast.withitem):
            return self.flow.value_of(name)
        class_ = self._infer_class(item.context_expr)
        is_async = isinstance(writes[0].step.node, ast.AsyncWith)
        enter = class_ and self._bind(class_, "__aenter__" if is_async else "__enter__")
        is_same = enter and enter.function.body.results == (("self", False),)
        return item.context_expr if is_same else None

    def _infer_class(self, node: ast.expr) -> ClassBinding | None:
        """Infer the class of an object from how it was created, or from an annotation."""
        self.steps_left -= 1
        if self.steps_left < 0:
            return None
        types, name = TypeInference(self.linker), None
        target = self._resolve_name(node)
        match node:
            case ast.Name("self"):
                return self.owner
            case ast.Name(local) if arg := self.flow.params.get(local):
                if arg.annotation and not self.flow.writes_of(local):
                    name = types.infer_from_annotation(self.caller.outline, arg.annotation)
            case ast.Name(local) if value := self._find_value(local):
                return self._infer_class(value)
            case ast.Call(callee) if class_ := self.resolve_class(callee):
                return class_
            case ast.Call(callee) if found := self.resolve_callee(callee):
                name = None if found.function.is_async else types.infer_return_type(found.function)
                if name == "Self":
                    return found.owner
            case ast.Attribute(holder, member) if not target:
                class_ = self._infer_class(holder)
                target = class_ and self.linker.resolve_member(class_, member)
                if class_ and isinstance(target, Assignment) and not target.annotation:
                    return self._infer_stored(class_, target)
        if isinstance(target, Assignment):
            name = types.infer_variable_type(target)
        elif isinstance(target, FunctionBinding) and _is_property(target):
            name = types.infer_return_type((*target.earlier, target)[0])
        result = self.linker.resolve_full_name(name) if name else None
        return result if isinstance(result, ClassBinding) else None

    def _infer_stored(self, class_: ClassBinding, attribute: Assignment) -> ClassBinding | None:
        """Infer the class of an attribute that is assigned once, in the constructor."""
        constructor = attribute.scope.bindings.get("__init__", [None])[-1]
        if not isinstance(constructor, FunctionBinding) or not attribute.is_instance:
            return None
        inner = _Resolver(self.linker, constructor, class_)
        inner.steps_left = self.steps_left
        value = inner.flow.value_of(f"self.{attribute.name}")
        is_fixed = value and not is_set_by_methods(self.linker, class_, attribute.name)
        return inner._infer_class(value) if value and is_fixed else None


def _is_property(method: FunctionBinding) -> bool:
    first = (*method.earlier, method)[0]
    return any(makes_property(callee_text(text)) for text in first.decorators)


@memoized
def _find_local_names(function: FunctionBinding) -> dict[str, str]:
    """Map what the body imports to its full name. What it defines, or binds twice, maps to ''."""
    found: dict[str, str] = {}
    for step in flow_of(function).all_steps:
        match step.node:
            case ast.ImportFrom(module, aliases, level):
                source = function.outline.resolve_relative_import(module, level)
                bound = {it.asname or it.name: f"{source}.{it.name}" for it in aliases}
            case ast.Import(aliases):
                bound = {it.asname or it.name: it.name for it in aliases}
            case ast.FunctionDef(name) | ast.AsyncFunctionDef(name) | ast.ClassDef(name):
                bound = {name: ""}
            case _:
                continue
        found |= {name: it if found.get(name, it) == it else "" for name, it in bound.items()}
    return found


def find_forwardings(
    linker: Linker,
    caller: FunctionBinding,
    name: str,
    owner: ClassBinding | None,
    only: ast.Call | None = None,
) -> Iterator[Forwarding]:
    """Yield each place where the variable is an argument of one of the library's functions.

    If `only` is given, no other call is considered.
    """
    flow = flow_of(caller)
    for use in flow.uses_of(name):
        parent = flow.parent_of(use.node)
        call = flow.parent_of(parent) if isinstance(parent, ast.keyword) else parent
        if not isinstance(call, ast.Call) or call.func is use.node or only not in (None, call):
            continue
        hides_positions = ast.Starred in map(type, call.args)
        callee = None if hides_positions else resolve_callee(linker, caller, call.func, owner)
        if callee is None:
            continue
        if isinstance(parent, ast.keyword):
            arg = callee.function.params.get(parent.arg or "")
        else:
            position = call.args.index(use.node) + callee.bound
            arg = next(iter(callee.function.args[position : position + 1]), None)
        if arg and not arg.kind.startswith("var"):
            yield Forwarding(call, callee, arg.name, use)
