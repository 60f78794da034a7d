"""Finds the changed defaults that cannot matter, because nothing after the call reads them.

That is known only if the library merely stores the argument in the object that the call returns,
and the project uses only methods of that object that never reach the stored attribute.
"""

import ast
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from sigmart_impact.model.library import Library
from sigmart_impact.model.sites import Site
from sigmart_impact.model.source_code import (
    Function,
    Parents,
    definitions_in,
    find_loads,
    receiving_param,
)
from sigmart_impact.project.documents import Document
from sigmart_pipelines.readers.syntax.naming import last_part, parent_of
from sigmart_pipelines.readers.syntax.values import dotted_name

_MAX_DEPTH = 4
_INSPECTORS = ("type", "isinstance", "super", "id")  # they read no attribute of their argument


class _Stored(NamedTuple):
    """The attribute that holds an argument, in an instance of `cls`."""

    cls: str
    owner: str  # the base class whose constructor sets it
    attribute: str


class Relevance:
    """Decides whether a project can observe a default of the new release."""

    def __init__(self, library: Library) -> None:
        self._upgraded = library
        self._parents = library.code.parents
        self._stored = cache(self._find_stored)
        self._reads = cache(self._may_read)

    @property
    def library(self) -> Library:
        """The new release, which is indexed only if it is needed."""
        return self._upgraded.later

    def is_unread(self, document: Document, site: Site, name: str, param: str) -> bool:
        """Check whether nothing that the code does with this call's result reads the parameter."""
        if site.kind != "call" or not (stored := self._stored(name, param)):
            return False
        line = site.node.lineno
        statement = next(node for node in document.body if line <= (node.end_lineno or line))
        return self._is_only_used_safely(site.node, stored, self._parents(statement), stored.cls)

    def _is_only_used_safely(
        self, node: ast.AST, stored: _Stored, parents: Parents, cls: str
    ) -> bool:
        match parent := parents.get(node):
            case ast.Attribute(_, name, ast.Load()) if self.library.member(cls, name):
                return not self._reads(stored, cls, name, False)
            case ast.Attribute(ctx=ast.Load()) | ast.Subscript(ctx=ast.Load()) if (
                parent.value is node
            ):
                # Selecting a part gives a related object, to which the attribute is copied.
                hook = "__getattr__" if isinstance(parent, ast.Attribute) else "__getitem__"
                if not self.library.member(cls, hook) or self._reads(stored, cls, hook, True):
                    return False
                mros = self.library.scopes.mro
                related = [
                    other
                    for other, mro in mros.items()
                    if stored.owner in mro and other != stored.owner
                ]
                return all(
                    self._is_only_used_safely(parent, stored, parents, other)
                    for other in related or [cls]
                )
            case ast.For(iter=source) | ast.comprehension(iter=source) if source is node:
                return not self._reads(stored, cls, "__iter__", False)
            case ast.Call(ast.Name("len")):
                return not self._reads(stored, cls, "__len__", False)
            case ast.Assign([ast.Name(name)]):
                uses = _find_local_uses(parent, name, parents)
                return bool(uses) and all(
                    not isinstance(parents[use], ast.Assign)
                    and self._is_only_used_safely(use, stored, parents, cls)
                    for use in uses
                )
        return False

    def _find_stored(self, name: str, param: str) -> _Stored | None:
        rows = self.library.params(name, param)
        if not rows:
            return None
        if rows[0]["callable_kind"] == "class":
            return self._find_in_constructor(self.library.scopes.resolve(name).full_name, param, 0)
        full_name = rows[0]["full_name"]
        function = self.library.code.definition(full_name)
        uses = find_loads(function, param) if isinstance(function, Function) else []
        if function is None or len(uses) != 1:
            return None
        parents = self._parents(function)
        call = (
            parents[parents[uses[0]]]
            if isinstance(parents[uses[0]], ast.keyword)
            else parents[uses[0]]
        )
        if not (isinstance(call, ast.Call) and isinstance(parents[call], ast.Return)):
            return None
        cls = self._resolve_class(full_name, function, dotted_name(call.func) or "")
        constructor = self._find_methods(cls, "__init__")[:1]
        received = constructor and receiving_param(call, uses[0], constructor[0][1])
        return self._find_in_constructor(cls, received, 0) if received else None

    def _resolve_class(self, full_name: str, function: ast.AST, name: str) -> str:
        module = self.library.code.module_of(parent_of(full_name))
        for node in ast.walk(function):  # it may be imported locally, to avoid a cycle
            match node:
                case ast.ImportFrom(str(source), aliases, 0):
                    if any((alias.asname or alias.name) == name for alias in aliases):
                        module = source
        return self.library.scopes.resolve(f"{module}.{name}").full_name

    def _find_in_constructor(self, cls: str, param: str, depth: int) -> _Stored | None:
        constructors = self._find_methods(cls, "__init__")[depth:]
        if not constructors or depth > _MAX_DEPTH:
            return None
        owner, constructor = constructors[0]
        if len(uses := find_loads(constructor, param)) != 1:
            return None
        parents = self._parents(constructor)
        holder = parents[uses[0]]
        match parents[holder] if isinstance(holder, ast.keyword) else holder:
            case ast.Assign([ast.Attribute(ast.Name("self"), name)]) | ast.AnnAssign(
                ast.Attribute(ast.Name("self"), name)
            ):
                stored = _Stored(cls, owner, name)
                return None if self._reads(stored, cls, "__init__", False) else stored
            case ast.Call(ast.Attribute(ast.Call(ast.Name("super")), "__init__")) as call:
                received = constructors[1:] and receiving_param(call, uses[0], constructors[1][1])
                return self._find_in_constructor(cls, received, depth + 1) if received else None
        return None

    def _find_methods(self, cls: str, name: str) -> list[tuple[str, Function]]:
        """List the definitions of a method or property in a class and its bases, nearest first."""
        scopes, found = self.library.scopes, []
        for owner in scopes.mro.get(cls, ()):
            if member := scopes.of_class.get(owner, {}).get(name):
                full_name = scopes.follow(member).full_name
                holder = self.library.code.definition(parent_of(full_name))
                found += [
                    (owner, node)
                    for node in (definitions_in(holder) if holder else ())
                    if isinstance(node, Function) and node.name == last_part(full_name)
                ]
        return found

    def _may_read(self, stored: _Stored, cls: str, name: str, allows_copy: bool) -> bool:
        """Check whether a method may read the attribute, itself or through other methods."""
        pending, seen = [name], {name}
        while pending:
            if (current := pending.pop()) == stored.attribute:
                return True
            member, methods = self.library.member(cls, current), self._find_methods(cls, current)
            if member and member.kind == "callable" and not methods:
                return True  # its code is not available
            for _, method in methods:
                for used in self._used_members(method, stored.attribute, allows_copy):
                    if used is None:
                        return True
                    if used not in seen:
                        seen.add(used)
                        pending.append(used)
        return False

    def _used_members(
        self, method: Function, attribute: str, allows_copy: bool
    ) -> Iterator[str | None]:
        """Yield the members of `self` that a method uses, and None if `self` is given away."""
        parents = self._parents(method)
        receivers = [arg.arg for arg in method.args.posonlyargs + method.args.args][:1]
        for node, parent in parents.items():
            is_super = isinstance(node, ast.Call) and dotted_name(node.func) == "super"
            if not (is_super or (isinstance(node, ast.Name) and node.id in receivers)):
                continue
            match parent:
                case ast.Attribute(_, name, context):
                    holder = parents[parent]
                    is_copy = isinstance(holder, ast.keyword) and holder.arg == name == attribute
                    if name == "__dict__":
                        yield None
                    elif isinstance(context, ast.Load) and not (is_copy and allows_copy):
                        yield name
                case ast.Subscript(owner) if owner is node:
                    yield "__getitem__"
                case ast.Call(ast.Name(callee)) if callee in _INSPECTORS:
                    pass
                case ast.Call(_, [first, ast.Constant(str(name)), *_]) if (
                    first is node and name.isidentifier()
                ):
                    yield name  # getattr, or a helper like it
                case ast.Call() if isinstance(parents[parent], ast.Raise):
                    pass
                case ast.Call(ast.Attribute(attr="__getattribute__")) if (
                    method.name == "__getattr__"
                ):
                    pass  # it looks up the name that the project's code wrote
                case _:
                    yield None


def _find_local_uses(assignment: ast.AST, name: str, parents: Parents) -> list[ast.Name]:
    """Find the reads of a function's local variable. Other modules may read a global one."""
    scope = parents.get(assignment)
    while scope and not isinstance(scope, Function | ast.ClassDef):
        scope = parents.get(scope)
    if not isinstance(scope, Function):
        return []
    is_shared = any(isinstance(node, ast.Global | ast.Nonlocal) for node in ast.walk(scope))
    return [] if is_shared else find_loads(scope, name)
