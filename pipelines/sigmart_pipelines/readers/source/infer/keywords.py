"""Finds the keywords that a function accepts through `**kwargs`, and what becomes of others."""

import ast
from collections.abc import Sequence
from typing import NamedTuple

from sigmart_pipelines.readers.records import Keyword, OtherKeywords
from sigmart_pipelines.readers.source.expressions import keyword_arguments, only_raises, word_of
from sigmart_pipelines.readers.source.infer.calls import owner_of, resolve_callee
from sigmart_pipelines.readers.source.infer.defaults.constants import ConstantFolder
from sigmart_pipelines.readers.source.infer.flow import Step, Use, flow_of
from sigmart_pipelines.readers.source.infer.traits import is_unwrapped
from sigmart_pipelines.readers.source.model import FunctionBinding
from sigmart_pipelines.readers.source.parse.outline import is_overload
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.values import default_from_text, dotted_name

_MAX_CALLS = 8
_READERS = ("pop", "get", "setdefault")


class KeywordUse(NamedTuple):
    """What a function does with its `**kwargs`."""

    keywords: Sequence[Keyword] = ()
    others: OtherKeywords | None = None
    forwards_to: str | None = None
    wraps: str | None = None


_UNKNOWN = KeywordUse()


class KeywordFinder:
    """Follows `**kwargs` through the functions of one library."""

    def __init__(self, linker: Linker) -> None:
        self.linker = linker
        self._found: dict[FunctionBinding, KeywordUse] = {}

    def find(self, function: FunctionBinding, depth: int = 0) -> KeywordUse:
        """Find what the function does with its `**kwargs`, if it has any."""
        if not function.takes_kwargs or depth > _MAX_CALLS:
            return _UNKNOWN
        if function not in self._found:
            self._found[function] = _UNKNOWN  # stops recursion
            self._found[function] = self._analyze(function, depth)
        return self._found[function]

    def _analyze(self, function: FunctionBinding, depth: int) -> KeywordUse:
        flow, name = flow_of(function), function.args[-1].name
        if not flow.uses_of(name):
            is_ignored = (
                _has_code(function) and "locals" not in flow.uses and is_unwrapped(function)
            )
            return KeywordUse(others="ignored" if is_ignored else None)
        read: dict[str, Keyword] = {}
        calls: list[tuple[ast.Call, Step]] = []
        rejects = escapes = False
        for use in flow.uses_of(name):
            parent = flow.parent_of(use.node)
            outer = flow.parent_of(parent) if parent else None
            if key := _find_read_key(parent, outer):
                value = self._fold(function, key[1])
                if key[0] not in read or read[key[0]].value is None:
                    read[key[0]] = Keyword(key[0], value, "read", function.full_name)
            elif isinstance(parent, ast.keyword) and not parent.arg and isinstance(outer, ast.Call):
                calls.append((outer, use.step))
            elif _rejects_any(use, name):
                rejects |= not escapes
            elif not _only_reports(use.step):
                escapes |= not _is_item_write(parent)
        found = self._follow(function, calls, depth)
        keywords = {keyword.name: keyword for keyword in found.keywords} | read
        others = found.others if calls else "ignored"
        if not is_unwrapped(function) or (escapes and not rejects):
            others = None
        elif rejects:
            others, keywords = "rejected", read
        listed = [keyword for key, keyword in keywords.items() if key not in function.params]
        return KeywordUse(listed, others, found.forwards_to, self._find_wrapped(function, calls))

    def _find_wrapped(
        self, function: FunctionBinding, calls: list[tuple[ast.Call, Step]]
    ) -> str | None:
        """Name the callable that always gets all of the function's arguments, and no others."""
        flow, owner = flow_of(function), owner_of(function)
        stars = [arg.name for arg in function.args if arg.kind.startswith("var")]
        if len(calls) != 1 or len(stars) != 2 or len(function.args) != 2 + bool(owner):
            return None
        call, step = calls[0]
        match call:
            case ast.Call(_, [ast.Starred(ast.Name(name))], [_]) if name == stars[0]:
                callee = resolve_callee(self.linker, function, call.func, owner)
            case _:
                return None
        is_plain = all(len(flow.uses_of(name)) == 1 for name in stars) and is_unwrapped(function)
        if not callee or not is_plain or step.guards or step.exits or step.is_nested:
            return None
        return self.find(callee.function).wraps or callee.function.full_name

    def _follow(
        self, function: FunctionBinding, calls: list[tuple[ast.Call, Step]], depth: int
    ) -> KeywordUse:
        """Collect the keywords of the library's functions that get the `**kwargs`."""
        keywords: dict[str, Keyword] = {}
        outcomes: set[OtherKeywords | None] = set()
        targets: set[str | None] = set()
        owner = owner_of(function)
        for call, step in calls:
            callee = resolve_callee(self.linker, function, call.func, owner)
            if callee is None or is_overload(callee.function):
                outcomes.add(None)
                targets.add(None)
                continue
            target = callee.function
            rest = self.find(target, depth + 1)
            filled = callee.bound + sum(not isinstance(node, ast.Starred) for node in call.args)
            supplied = keyword_arguments(call).keys() | {arg.name for arg in target.args[:filled]}
            named = [
                Keyword(
                    arg.name,
                    arg.default and default_from_text(arg.default).value,
                    "forwarded",
                    target.full_name,
                )
                for arg in target.args
                if arg.kind in ("positional_or_keyword", "keyword_only")
            ]
            for keyword in [*named, *rest.keywords]:
                if keyword.name not in supplied:
                    keywords.setdefault(keyword.name, keyword._replace(evidence="forwarded"))
            # A subclass may override a method, and a decorator may accept more keywords.
            is_known = is_unwrapped(target) and not (dotted_name(call.func) or "").startswith(
                ("self.", "cls.")
            )
            is_certain = is_known and (len(calls) > 1 or not (step.guards or step.is_nested))
            others = rest.others if target.takes_kwargs else "rejected"
            outcomes.add(others if is_certain else None)
            targets.add(target.full_name)
        return KeywordUse(
            list(keywords.values()),
            outcomes.pop() if len(outcomes) == 1 else None,
            targets.pop() if len(targets) == 1 else None,
        )

    def _fold(self, function: FunctionBinding, node: ast.expr | None) -> str | None:
        if node is None or isinstance(node, ast.Constant):
            return repr(node.value) if node else None
        is_local = any(
            flow_of(function).writes_of(word or "") for word in map(word_of, ast.walk(node))
        )
        return (
            None
            if is_local
            else ConstantFolder(self.linker, function, function.params).fold_to_text(node)
        )


def _find_read_key(
    parent: ast.AST | None, outer: ast.AST | None
) -> tuple[str, ast.expr | None] | None:
    """Return the key and its default in `kw.pop("a", 1)`, `kw["a"]` or `"a" in kw`."""
    match parent, outer:
        case ast.Attribute(_, method), ast.Call(callee, [ast.Constant(str(key)), *rest]):
            if callee is parent and method in _READERS and key.isidentifier():
                return key, rest[0] if rest else None if method == "pop" else ast.Constant(None)
        case ast.Subscript(_, ast.Constant(str(key)), ast.Load() | ast.Del()), _:
            return (key, None) if key.isidentifier() else None
        case ast.Compare(ast.Constant(str(key)), [ast.In() | ast.NotIn()]), _:
            return (key, None) if key.isidentifier() else None
    return None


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


def _is_item_write(parent: ast.AST | None) -> bool:
    return isinstance(parent, ast.Subscript) and isinstance(parent.ctx, ast.Store)


def _has_code(function: FunctionBinding) -> bool:
    """Return False for a stub, an abstract method or a placeholder for compiled code."""
    return any(
        not isinstance(node, ast.Pass | ast.Raise)
        and not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
        for node in function.statements()
    )
