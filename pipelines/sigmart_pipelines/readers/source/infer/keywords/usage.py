"""Finds what one function's body does with a dict of keywords, such as its `**kwargs`."""

import ast
from collections import defaultdict
from typing import NamedTuple

from sigmart_pipelines.readers.source.expressions import (
    only_raises,
    short_name,
    string_value,
)
from sigmart_pipelines.readers.source.infer.flow import Step, Use, enclosing, flow_of
from sigmart_pipelines.readers.source.model import FunctionBinding

_NONE = ast.Constant(None)
_WRITERS = ("update", "setdefault")
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda)


class Read(NamedTuple):
    """One place at which the body looks at a key."""

    action: str  # pop, get, setdefault, or `in` for a test
    default: ast.expr | None
    step: Step


class DictUsage:
    """The keys that a body reads and writes, and the calls that get the dict or a copy of it."""

    def __init__(self, function: FunctionBinding, name: str) -> None:
        self.flow = flow_of(function)
        self.reads: dict[str, list[Read]] = defaultdict(list)
        self.writes: dict[str, list[Step]] = defaultdict(list)
        self.refused: set[str] = set()  # as by `if "a" in kw: raise`
        self.calls: list[tuple[ast.Call, Step]] = []  # that unpack it with **
        self.is_changed = False  # it may gain keys that are not known
        self.escapes = False  # other code may read it
        self.rejects = False  # any key that is left raises an error
        self.names = [name]
        for holder in self.names:  # which grows with each copy
            for use in self.flow.uses_of(holder):
                if not self._is_shadowed(use, holder):
                    self._add_use(use, holder)

    def _is_shadowed(self, use: Use, name: str) -> bool:
        """Return whether the use is of an inner function's own `**kwargs`."""
        around: list[ast.AST] = [step.node for step in enclosing(use.step.outer)]
        node = self.flow.parent_of(use.node)
        while node:
            around.append(node)
            node = self.flow.parent_of(node)
        stars = (node.args.kwarg for node in around if isinstance(node, _FUNCTIONS))
        return any(star and star.arg == name for star in stars)

    def _add_use(self, use: Use, name: str) -> None:
        parent = self.flow.parent_of(use.node)
        outer = self.flow.parent_of(parent) if parent else None
        if self._add_key(parent, outer, use.step) or self._add_copy(use):
            return
        match parent, outer:
            case ast.keyword(None), ast.Call() as call:
                self.calls.append((call, use.step))
                self.is_changed |= sum(not keyword.arg for keyword in call.keywords) > 1
            case ast.Subscript(_, _, ast.Store()), _:
                self.is_changed = True
            case _ if _rejects_any(use, name):
                self.rejects |= not self.escapes
            case _ if not _only_reports(use.step):
                self.escapes = True
                is_update = isinstance(parent, ast.Attribute) and parent.attr in _WRITERS
                self.is_changed |= is_update or isinstance(use.node.ctx, ast.Store)

    def _add_key(self, parent: ast.AST | None, outer: ast.AST | None, step: Step) -> bool:
        """Record a use such as `kw.pop("a", 1)`, `kw["a"] = 1` or `"a" in kw`."""
        match parent, outer:
            case ast.Attribute(_, "update"), ast.Call(_, [], items) if all(k.arg for k in items):
                for item in items:
                    self.writes[item.arg or ""].append(step)
            case ast.Attribute(_, "pop" | "get" | "setdefault" as action), ast.Call(
                callee, [ast.Constant(str(key)), *rest]
            ) if callee is parent:
                default = rest[0] if rest else None if action == "pop" else _NONE
                self.reads[key].append(Read(action, default, step))
                if _is_refused(step, outer, default):
                    self.refused.add(key)
            case ast.Subscript(_, ast.Constant(str(key)), ast.Store()), statement:
                if isinstance(statement, ast.Assign) and _only_if_absent(step, key):
                    self.reads[key].append(Read("setdefault", statement.value, step.outer or step))
                else:
                    self.writes[key].append(step)
            case ast.Subscript(_, ast.Constant(str(key)), context), _:
                action = "pop" if isinstance(context, ast.Del) else "get"
                self.reads[key].append(Read(action, None, step))
            case ast.Compare(ast.Constant(str(key)), [ast.In()]), ast.If(_, body) if only_raises(
                body
            ) and not (step.guards or step.exits or key in self.reads):
                self.refused.add(key)
            case ast.Compare(ast.Constant(str(key)), [ast.In() | ast.NotIn()]), _:
                self.reads[key].append(Read("in", None, step))
            case _:
                return False
        return True

    def _add_copy(self, use: Use) -> bool:
        """Record a statement such as `options = {"a": 1, **kw}`, and follow the copy."""
        match use.step.node:
            case ast.Assign([ast.Name(target)], value) if items := _list_items(value):
                sources = [node for key, node in items if key is None]
            case _:
                return False
        if use.node not in sources:  # then it may be the assignment to a copy
            is_copy = any(isinstance(node, ast.Name) and node.id in self.names for node in sources)
            return is_copy and isinstance(use.node.ctx, ast.Store)
        self.is_changed |= len(sources) > 1
        self.names += [target] * (target not in self.names)
        is_later = False
        for key, node in items:
            is_later |= node is use.node
            if key and (is_later or isinstance(value, ast.Call)):
                self.writes[key].append(use.step)
            elif key:
                self.reads[key].append(Read("setdefault", node, use.step))
        return True

    def is_overwritten(self, key: str) -> bool:
        """Return whether the body always replaces what the caller passed, without reading it."""
        return key not in self.reads and any(not step.guards for step in self.writes.get(key, ()))


def _list_items(node: ast.expr) -> list[tuple[str | None, ast.expr]]:
    """List the parts of an expression that builds a dict. A copied dict has the key None."""
    match node:
        case ast.Dict(keys, values) if all(key is None or string_value(key) for key in keys):
            return list(zip(map(string_value, keys), values, strict=True))
        case ast.Call(ast.Attribute(source, "copy"), []):
            return [(None, source)]
        case ast.Call(callee, sources, items) if short_name(callee) in ("dict", "copy", "deepcopy"):
            return [*((None, source) for source in sources), *((k.arg, k.value) for k in items)]
    return []


def _only_if_absent(step: Step, key: str) -> bool:
    match step.guards[-1:]:
        case [(ast.Compare(ast.Constant(tested), [ast.NotIn()]), True)]:
            return tested == key
    return False


def _is_refused(step: Step, read: ast.AST, default: ast.expr | None) -> bool:
    """Detect `a = kw.pop("a", None)` before `if a is not None: raise`, or both in one statement."""
    match step.block[step.position : step.position + 2]:
        case [ast.Assign([holder], value), ast.If(test, [ast.Raise()])] if value is read:
            tested = ast.unparse(holder)
        case [ast.If(test, [ast.Raise()]), *_]:
            tested = ast.unparse(read)
        case _:
            return False
    is_optional = isinstance(default, ast.Constant) and not default.value
    is_passed = ast.unparse(test) in (tested, f"{tested} is not None")
    return is_optional and is_passed and not (step.guards or step.exits)


def _rejects_any(use: Use, name: str) -> bool:
    """Detect `if kwargs: raise ...` or `assert not kwargs`, where it always runs."""
    if use.step.guards or use.step.exits or use.step.is_nested:
        return False
    nonempty = (name, f"len({name})", f"len({name}) > 0", f"len({name}) != 0", f"{name} != {{}}")
    match use.step.node:
        case ast.If(test, body) if only_raises(body):
            return ast.unparse(test) in nonempty
        case ast.For(_, keys, [ast.Raise()]):
            return keys is use.node
        case ast.Assert(test):
            return ast.unparse(test) in (f"not {name}", f"len({name}) == 0")
    return False


def _only_reports(step: Step) -> bool:
    """Return whether the statement only builds the error for unexpected keywords."""
    return isinstance(step.block[-1], ast.Raise) and step.outer is not None
