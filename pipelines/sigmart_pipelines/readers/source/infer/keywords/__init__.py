"""Finds the keywords that a function accepts through `**kwargs`, and what becomes of others."""

import ast
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from sigmart_pipelines.readers.records import OtherKeywords
from sigmart_pipelines.readers.source.expressions import keyword_arguments, short_name, walk
from sigmart_pipelines.readers.source.infer.calls import (
    Callee,
    find_forwardings,
    find_instantiated,
    find_overrides,
    owner_of,
    resolve_callee,
)
from sigmart_pipelines.readers.source.infer.constructors import infer_constructor
from sigmart_pipelines.readers.source.infer.defaults.constants import ConstantFolder
from sigmart_pipelines.readers.source.infer.flow import Step, flow_of
from sigmart_pipelines.readers.source.infer.keywords.declared import (
    FoundKeyword,
    find_documented_keywords,
    find_typed_keywords,
)
from sigmart_pipelines.readers.source.infer.keywords.usage import DictUsage, Read
from sigmart_pipelines.readers.source.infer.traits import is_unwrapped
from sigmart_pipelines.readers.source.model import Arg, ClassBinding, FunctionBinding
from sigmart_pipelines.readers.source.parse.outline import is_overload
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.evaluation import UNKNOWN, parse_value
from sigmart_pipelines.readers.syntax.values import dotted_name

__all__ = ["FoundKeyword", "KeywordFinder"]

_MAX_CALLS = 8
_BY_KEYWORD = ("positional_or_keyword", "keyword_only")

Keywords = dict[str, FoundKeyword]


class KeywordUse(NamedTuple):
    """What a function does with its `**kwargs`."""

    keywords: Mapping[str, FoundKeyword] = {}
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
            self._found[function] = self._add_declared(function, self._analyze(function, depth))
        return self._found[function]

    def _add_declared(self, function: FunctionBinding, use: KeywordUse) -> KeywordUse:
        """Add the keywords of a TypedDict and of the docstring to those that the body shows."""
        keywords = dict(use.keywords)
        for typed in find_typed_keywords(self.linker, function):
            used = keywords.get(typed.arg.name)
            if used and used.arg.default and typed.arg.default:
                arg = used.arg._replace(annotation=typed.arg.annotation)
                typed = used._replace(arg=arg, evidence="typed_dict")
            keywords[typed.arg.name] = typed
        # If the code shows what becomes of every other keyword, the docstring is out of date.
        if use.others is None:
            for documented in find_documented_keywords(self.linker, function):
                keywords.setdefault(documented.arg.name, documented)
        names = (name for name in keywords if name.isidentifier() and name not in function.params)
        return use._replace(keywords={name: keywords[name] for name in names})

    def _analyze(self, function: FunctionBinding, depth: int) -> KeywordUse:
        flow, name = flow_of(function), function.args[-1].name
        if not flow.uses_of(name):
            is_ignored = (
                _has_code(function) and "locals" not in flow.uses and is_unwrapped(function)
            )
            return KeywordUse(others="ignored" if is_ignored else None)
        usage = DictUsage(function, name)
        found = self._follow_dict(function, usage, depth)
        others = found.others if usage.calls else "ignored"
        is_mixed = usage.escapes or (usage.refused and others == "ignored")
        if not is_unwrapped(function) or (is_mixed and not usage.rejects):
            others = None
        elif usage.rejects:
            others = "rejected"
        return found._replace(others=others, wraps=self._find_wrapped(function, usage.calls))

    def _follow_dict(self, function: FunctionBinding, usage: DictUsage, depth: int) -> KeywordUse:
        """Collect the keys that the body, its helpers and the callables that it calls take."""
        found = self._follow_calls(function, usage.calls, depth)
        keywords = {} if usage.rejects and is_unwrapped(function) else dict(found.keywords)
        if usage.escapes and depth < _MAX_CALLS:
            keywords = self._follow_helpers(function, usage, keywords, depth)
        if usage.is_changed:
            keywords = _doubt(keywords)
        for key, reads in usage.reads.items():
            keywords[key] = self._read_key(function, key, reads, keywords.get(key))
        for key in usage.writes.keys() & keywords.keys():
            if usage.is_overwritten(key):
                del keywords[key]
            elif keywords[key].evidence == "forwarded":
                keywords[key] = keywords[key]._replace(is_certain=False)
        accepted = {key: keywords[key] for key in keywords if key not in usage.refused}
        return found._replace(keywords=accepted)

    def _follow_helpers(
        self, function: FunctionBinding, usage: DictUsage, keywords: Keywords, depth: int
    ) -> Keywords:
        """Add the keys that are read by the functions which get the dict itself."""
        for name in usage.names:
            for _, callee, param, _ in find_forwardings(
                self.linker, function, name, owner_of(function)
            ):
                inner = DictUsage(callee.function, param)
                usage.is_changed |= inner.is_changed
                changed = {key: keywords[key] for key in inner.writes.keys() & keywords.keys()}
                keywords |= _doubt(changed)
                for key, reads in inner.reads.items():
                    read = self._read_key(callee.function, key, reads, keywords.get(key))
                    keywords[key] = read._replace(evidence="forwarded")
        return keywords

    def _read_key(
        self, function: FunctionBinding, key: str, reads: list[Read], later: FoundKeyword | None
    ) -> FoundKeyword:
        """Describe a key that the body reads. `later` is that key in a callable that gets it."""
        deciding = [read for read in reads if read.action in ("pop", "setdefault")]
        if later and not deciding:  # the body only looks at it
            defaults = {self._fold(function, read.default) for read in reads if read.default}
            agrees = defaults <= {"None", later.arg.default}
            return later._replace(is_certain=later.is_certain and agrees)
        stated = [read for read in deciding if read.default] or reads
        defaults = {self._fold(function, read.default) for read in stated if read.default}
        is_tested = any(read.action == "in" for read in reads)
        if deciding and deciding[0].action == "setdefault" and deciding[0].step.guards:
            defaults.add("...")
        # After `if "a" in kw`, the default of `kw.pop("a", None)` is never used.
        if is_tested and all(read.step.guards for read in stated if read.default):
            defaults.add("...")
        default = defaults.pop() if len(defaults) == 1 else "..." if defaults else None
        if later and deciding[0].action == "setdefault":
            arg = later.arg._replace(default=default)
            return FoundKeyword(arg, function, later.taker, "read", "body", True, later.supplied)
        arg = Arg(key, "keyword_only", None, default)
        return FoundKeyword(arg, function, function, "read", "body", default is not None)

    def _fold(self, function: FunctionBinding, node: ast.expr) -> str:
        """Return a default as a literal, else as it is written, or `...` if it uses variables."""
        if isinstance(node, ast.Constant):
            return repr(node.value)
        names = {child.id for child in walk(node) if isinstance(child, ast.Name)}
        if any(map(flow_of(function).writes_of, names)):
            return "..."
        text = ConstantFolder(self.linker, function, function.params).fold_to_text(node)
        if text and parse_value(text) is not UNKNOWN:
            return text
        return "..." if names & function.params.keys() else ast.unparse(node)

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

    def _follow_calls(
        self, function: FunctionBinding, calls: list[tuple[ast.Call, Step]], depth: int
    ) -> KeywordUse:
        """Combine the keywords of the library's callables that get the `**kwargs`."""
        uses = [self._follow_call(function, call, depth) for call, _ in calls]
        keywords = _merge(use.keywords for use in uses)
        outcomes: set[OtherKeywords | None] = set()
        for use, (_, step) in zip(uses, calls, strict=True):
            always_runs = not (step.guards or step.is_nested)
            outcomes.add(use.others if always_runs or len(calls) > 1 else None)
            if use.others == "rejected" and always_runs and not step.exits:
                keywords = {key: keywords[key] for key in keywords if key in use.keywords}
        if len(calls) > 1 or any(step.guards for _, step in calls):
            keywords |= _doubt({key: it for key, it in keywords.items() if not it.arg.default})
        targets = {use.forwards_to for use in uses}
        return KeywordUse(
            keywords,
            outcomes.pop() if len(outcomes) == 1 else None,
            targets.pop() if len(targets) == 1 else None,
        )

    def _follow_call(self, function: FunctionBinding, call: ast.Call, depth: int) -> KeywordUse:
        """Find the keywords that one call leaves to the function's own caller."""
        is_partial = short_name(call.func) == "partial" and bool(call.args)
        if is_partial:
            call = ast.Call(call.args[0], call.args[1:], call.keywords)
        owner = owner_of(function)
        if class_ := find_instantiated(self.linker, function, call.func, owner):
            for base in self.linker.mro(class_):
                if not isinstance(base, ClassBinding) or "__init__" in base.bindings:
                    break
                if constructor := infer_constructor(self.linker, base):
                    fields = [(field.arg, field.site) for field in constructor.fields]
                    named = [FoundKeyword(*field, base, "forwarded") for field in fields]
                    return KeywordUse(_leave_unsupplied(call, named, {}))
        callee = resolve_callee(self.linker, function, call.func, owner)
        if callee is None or is_overload(callee.function):
            return _UNKNOWN
        target = callee.function
        keywords = self._list_accepted(call, callee, depth)
        # A subclass may override a method, and a decorator may accept more keywords.
        is_virtual = (dotted_name(call.func) or "").partition(".")[0] in ("self", "cls")
        if is_virtual and keywords and callee.owner:
            for override in find_overrides(self.linker, callee.owner, target):
                other = self._list_accepted(call, callee._replace(function=override), depth)
                merged = _merge([keywords, other])
                keywords = {key: merged[key] for key in keywords if key in other}
        others = self.find(target, depth + 1).others if target.takes_kwargs else "rejected"
        is_known = is_unwrapped(target) and not is_virtual and not is_partial
        return KeywordUse(keywords, others if is_known else None, target.full_name)

    def _list_accepted(self, call: ast.Call, callee: Callee, depth: int) -> Keywords:
        target = callee.function
        named = [FoundKeyword(arg, target, target, "forwarded") for arg in target.args]
        rest = self.find(target, depth + 1).keywords
        return _leave_unsupplied(call, named[callee.bound :], rest)


def _leave_unsupplied(
    call: ast.Call, named: list[FoundKeyword], rest: Mapping[str, FoundKeyword]
) -> Keywords:
    """Keep those of a callable's parameters and keywords that the call does not pass itself."""
    filled = sum(not isinstance(node, ast.Starred) for node in call.args)
    by_position = [it.arg.name for it in named[:filled] if it.arg.kind.startswith("positional")]
    supplied = frozenset([*keyword_arguments(call), *by_position])
    has_star = filled < len(call.args)
    return {
        it.arg.name: it._replace(
            evidence="forwarded",
            supplied=it.supplied | supplied,
            is_certain=it.is_certain and (bool(it.arg.default) or not has_star),
        )
        for it in [*named, *rest.values()]
        if it.arg.kind in _BY_KEYWORD and it.arg.name not in supplied
    }


def _merge(groups: Iterable[Mapping[str, FoundKeyword]]) -> Keywords:
    """Combine the keywords of several callables. A default on which they differ is unknown."""
    merged: Keywords = {}
    for group in groups:
        for key, other in group.items():
            known = merged.setdefault(key, other)
            if known.arg.default != other.arg.default or not other.is_certain:
                merged[key] = known._replace(is_certain=False)
    return merged


def _doubt(keywords: Keywords) -> Keywords:
    return {key: keyword._replace(is_certain=False) for key, keyword in keywords.items()}


def _has_code(function: FunctionBinding) -> bool:
    """Return False for a stub, an abstract method or a placeholder for compiled code."""
    return any(
        not isinstance(node, ast.Pass | ast.Raise)
        and not (isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant))
        for node in function.statements()
    )
