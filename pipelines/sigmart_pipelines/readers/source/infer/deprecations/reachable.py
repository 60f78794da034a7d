"""Finds every deprecation or future warning that a call can give, also through helpers."""

import ast
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from sigmart_pipelines.readers.records import OWN_CLASS, CallWarning, Deprecation
from sigmart_pipelines.readers.source.expressions import (
    bind_arguments,
    called_name,
    callee_text,
    parse_cached,
    parse_call,
    walk,
)
from sigmart_pipelines.readers.source.infer.calls import Callee, owner_of, resolve_callee
from sigmart_pipelines.readers.source.infer.deprecations.details import NO_MESSAGE, read_call
from sigmart_pipelines.readers.source.infer.deprecations.triggers import (
    Case,
    Test,
    all_of,
    canonical,
    default_of,
    find_argument,
    find_cases,
)
from sigmart_pipelines.readers.source.infer.deprecations.warnings import find_category, read_warning
from sigmart_pipelines.readers.source.infer.flow import Guard, Step, enclosing, flow_of
from sigmart_pipelines.readers.source.infer.messages import MessageReader
from sigmart_pipelines.readers.source.model import (
    Binding,
    ClassBinding,
    FunctionBinding,
    constructed_class,
)
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.conventions import follows
from sigmart_pipelines.readers.syntax.naming import is_dunder, is_private, last_part
from sigmart_pipelines.readers.syntax.values import dotted_name

_DEPTH = 2  # how many helpers deep a warning is followed
_LOGS = re.compile(r"(?i)log(?:ger|ging)?\.warn")
_WARNS = re.compile(r"(?i)(?<!log\.)(?<!logger\.)(?<!logging\.)warn|deprecat")
_ANNOUNCES = re.compile(r"(?i)deprecation|\bdefault\b.* will (change|be changed)|future version")
_CATEGORY = re.compile(r"\b\w*(?:Deprecation|Future|RemovedIn)\w*Warning\b")
_HOLDER = re.compile(r"\.\)[^()]*\(repus|[\w.]*")  # what precedes a called name, read backwards
_TESTED_TYPE = re.compile(r"^((?:not )?isinstance\()(\w+)(?=,)")
_WORDS = str.maketrans("().,=[{:", " " * 8)


class _Found(NamedTuple):
    """A warning, and one way to get it."""

    notice: Deprecation
    category: str | None
    case: Case
    helper: FunctionBinding | None = None  # the function that gives it, if that is another


class WarningFinder:
    """Finds the warnings of one library's callables.

    Few functions lead to a warning. They are picked by their text, so that no other body is parsed.
    """

    def __init__(self, linker: Linker) -> None:
        self.linker = linker
        self._by_call: dict[tuple[object, ...], list[_Found]] = {}
        self._by_class: dict[ClassBinding, list[_Found]] = {}

    def of_function(
        self, function: FunctionBinding, notices: list[Deprecation]
    ) -> Iterator[CallWarning]:
        """Yield the function's warnings and refusals. `notices` are its deprecations."""
        found = [*self._of_decorators(function, notices), *self._find(function, _DEPTH, {})]
        yield from _merge(_record(one, function.params) for one in found)
        for test, raised in function.body.refusals:
            call = parse_call(raised)
            message = call and MessageReader(self.linker, function).read_longest(call)
            notice = Deprecation(message or "", "warning")
            for case in find_cases(function, [Guard(parse_cached(test))], None):
                record = _record(_Found(notice, last_part(callee_text(raised)), case), ())
                if record.param and not record.condition:
                    yield record._replace(is_error=True)

    def of_class(self, class_: ClassBinding, notices: list[Deprecation]) -> Iterator[CallWarning]:
        """Yield the class's own warnings, and those that a method gives about an argument of it."""
        found = list(self._of_decorators(class_, notices))
        bases = (base for base in self.linker.mro(class_) if isinstance(base, ClassBinding))
        of_methods = [one for base in bases for one in self._of_methods(base)]
        constructor = self.linker.resolve_member(class_, "__init__") if of_methods else None
        for one in of_methods if isinstance(constructor, FunctionBinding) else ():
            assert isinstance(constructor, FunctionBinding)
            case = tuple(_as_constructor_test(test, constructor) for test in one.case)
            if _find_trigger(one := one._replace(case=case)):
                found.append(one)
        yield from _merge(_record(one, ()) for one in found)

    def _of_methods(self, class_: ClassBinding) -> list[_Found]:
        if class_ not in self._by_class:
            methods = (method for *_, method in class_.bindings.values())
            self._by_class[class_] = [
                one._replace(helper=one.helper or method)
                for method in methods
                if isinstance(method, FunctionBinding) and not constructed_class(method)
                if method in self._reach[1][0] or _may_announce(method)
                for one in self._find(method, 1, {})
            ]
        return self._by_class[class_]

    @cached_property
    def _reach(self) -> list[tuple[set[FunctionBinding], set[str]]]:
        """For each depth, the functions that lead to a warning, and the names that call them."""
        functions = [function for outline in self.linker.own for function in outline.functions]
        found = {
            function
            for function in functions
            if _may_announce(function)
            and any(_concerns_caller(function, one) for one in self._find(function, 0, {}))
        }
        reach = [(found, self._names_of(found))]
        while len(reach) < _DEPTH:
            found = found | {one for one in functions if self._calls_of(one, *reach[-1])}
            reach.append((found, self._names_of(found)))
        return reach

    def _names_of(self, functions: set[FunctionBinding]) -> set[str]:
        classes = list(filter(None, map(constructed_class, functions)))
        classes += [sub for class_ in classes for sub in self.linker.find_subclasses(class_)]
        return {definition.name for definition in (*functions, *classes)} - {"__init__"}

    def _calls_of(
        self, caller: FunctionBinding, functions: set[FunctionBinding], names: set[str]
    ) -> set[str]:
        """Find in a body's text the names by which it may call one of the functions."""
        text = caller.body.text
        words = names.intersection(text.translate(_WORDS).split()) if names else set()
        if caller.name == "__init__":
            words.add(caller.name)
        return {
            word
            for word in words
            if any(self._may_call(caller, path, functions) for path in _paths_to(word, text))
        }

    def _may_call(
        self, caller: FunctionBinding, path: str, functions: set[FunctionBinding]
    ) -> bool:
        holder, _, name = path.rpartition(".")
        if (owner := owner_of(caller)) and (
            holder in ("self", "cls") or holder.startswith("super(")
        ):
            bases = self.linker.mro(owner)[holder.startswith("super(") :]
            methods = (base.bindings.get(name) for base in bases if isinstance(base, ClassBinding))
            return next(filter(None, methods), [None])[-1] in functions
        target = self.linker.resolve(caller.outline, path)
        if isinstance(target, ClassBinding):
            target = self.linker.resolve_member(target, "__init__")
        is_imported = target is None and "." not in path and _may_import(path, caller.body.text)
        return is_imported or (isinstance(target, FunctionBinding) and target in functions)

    def _find(
        self, function: FunctionBinding, depth: int, known: dict[str, str]
    ) -> Iterator[_Found]:
        """`known` has the text of the constant arguments, which a message may contain."""
        read = set()
        for call, step in flow_of(function).warnings if _may_announce(function) else ():
            if warning := self._read(function, call, step, known):
                read.add(call)
                yield from (_Found(*warning, case) for case in _cases_of(function, step))
        names = self._calls_of(function, *self._reach[depth - 1]) if depth else None
        for call, step in _find_calls(function, names) if names else ():
            callee = resolve_callee(self.linker, function, call.func, owner_of(function))
            if callee and callee.function is not function and call not in read:
                yield from self._follow(function, step, call, callee, depth)

    def _read(
        self, function: FunctionBinding, call: ast.Call, step: Step, known: dict[str, str]
    ) -> tuple[Deprecation, str | None] | None:
        if _LOGS.search(dotted_name(call.func) or ""):
            return None
        category, classes = find_category(self.linker, function, call)
        is_direct = called_name(call) in ("warn", "warning")
        notice = read_warning(self.linker, function, call, step, known if is_direct else None)
        if not notice and is_direct:
            notice = read_call(MessageReader(self.linker, function, step, known), call, "warning")
            if "FutureWarning" not in classes and not _ANNOUNCES.search(notice.message):
                return None
        if not (category or is_direct):
            category = self._category_in(function, ast.unparse(call.func))
        return notice and (notice, category)

    def _follow(
        self, caller: FunctionBinding, step: Step, call: ast.Call, callee: Callee, depth: int
    ) -> Iterator[_Found]:
        helper = callee.function
        arguments = bind_arguments(call, (arg.name for arg in helper.args[callee.bound :]))
        known = {
            name: str(node.value)
            for name, node in arguments.items()
            if isinstance(node, ast.Constant) and node.value is not None
        }
        key = helper, depth, *known.items()
        if key not in self._by_call:
            self._by_call[key] = list(self._find(helper, depth - 1, known))
        for found in self._by_call[key]:
            tests = [_as_caller_test(caller, step, call, arguments, test) for test in found.case]
            case = tuple(test for test in tests if isinstance(test, Test))
            found = found._replace(case=case, helper=found.helper or helper)
            if False in tests or not _concerns_caller(helper, found):
                continue
            if callee.owner and callee.owner is not owner_of(caller):
                message = found.notice.message.replace(OWN_CLASS, callee.owner.name)
                found = found._replace(notice=found.notice._replace(message=message))
            for whole in all_of([_cases_of(caller, step), [case]]):
                yield found._replace(case=whole)

    def _of_decorators(
        self, definition: FunctionBinding | ClassBinding, notices: list[Deprecation]
    ) -> Iterator[_Found]:
        for notice in notices:
            if notice.evidence == "decorator":
                tests = (Test("", notice.param, False, ("...",), "..."),) if notice.param else ()
                texts = (
                    one for one in definition.decorators if follows("deprecates", callee_text(one))
                )
                yield _Found(notice, self._category_in(definition, next(texts, "")), tests)

    def _category_in(self, site: Binding, code: str) -> str | None:
        """Name the class of warning that a call or decorator states, or that its function does."""
        target = self.linker.resolve(site.outline, callee_text(code)) if code else None
        if target and target.full_name in ("warnings.deprecated", "typing_extensions.deprecated"):
            code += " DeprecationWarning"
        elif isinstance(target, FunctionBinding):
            code += " ".join(arg.default or "" for arg in target.args) + target.body.text
        found = _CATEGORY.search(code)
        return found and found[0]


def _may_announce(function: FunctionBinding) -> bool:
    """Return whether it may give a warning. A line in a log is none."""
    return function.body.warns and bool(_WARNS.search(function.body.text))


def _concerns_caller(function: FunctionBinding, found: _Found) -> bool:
    """What a public function warns of concerns a caller only if that always gets it, or asks."""
    is_helper = is_private(function.name) and not is_dunder(function.name)
    return is_helper or not found.case or bool(_find_trigger(found))


def _paths_to(name: str, text: str) -> Iterator[str]:
    """Yield the dotted names in a text that are called and end with this name."""
    *befores, _ = text.split(f"{name}(")
    for before in befores:
        if (holder := _HOLDER.match(before[:-80:-1])) and holder[0][:1] in ("", "."):
            yield holder[0][::-1] + name


def _may_import(name: str, text: str) -> bool:
    return "import " in text and text.count(name) > text.count(f"{name}(")


def _find_calls(function: FunctionBinding, names: set[str]) -> Iterator[tuple[ast.Call, Step]]:
    """Yield the calls of these names in simple statements, and in the tests of `if`."""
    steps = flow_of(function).steps
    lines = enumerate(
        function.body.text.split("\n"), function.body.line - function.body.tree_offset
    )
    numbers = [number for number, line in lines if any(name in line for name in names)]
    for step in steps:
        node = step.node.test if isinstance(step.node, ast.If) else step.node
        is_simple = not hasattr(node, "body") and not isinstance(node, ast.Match)
        if is_simple and any(node.lineno <= line <= (node.end_lineno or 0) for line in numbers):
            for child in () if _is_silenced(step) else walk(node):
                if isinstance(child, ast.Call) and called_name(child) in names:
                    yield child, step


def _is_silenced(step: Step) -> bool:
    blocks = (outer.node for outer in enclosing(step) if isinstance(outer.node, ast.With))
    return any("warnings" in ast.unparse(item) for block in blocks for item in block.items)


def _cases_of(function: FunctionBinding, step: Step) -> list[Case]:
    """Of the earlier returns, only the last is read: it is the one that guards the statement."""
    unread = [Guard(None)] if step.exits[: None if step.guards else -1] else []
    return find_cases(function, [*(step.guards or step.exits[-1:]), *unread], step)


def _as_caller_test(
    caller: FunctionBinding, step: Step, call: ast.Call, arguments: dict[str, ast.expr], test: Test
) -> Test | bool:
    """Restate a helper's test for its caller, or decide it if the argument is a constant."""
    if test.name is None:
        tested = _TESTED_TYPE.match(test.text)
        node = arguments.get(tested[2]) if tested else None
        name = node and find_argument(caller, step, node)[0]
        return Test(_TESTED_TYPE.sub(rf"\g<1>{name}", test.text)) if name else test
    if test.name.startswith("self."):
        return test if ast.unparse(call.func).startswith(("self.", "super(")) else Test(test.text)
    if (node := arguments.get(test.name)) is None:
        if any(keyword.arg is None for keyword in call.keywords):
            return (
                test if caller.takes_kwargs and test.name not in caller.params else Test(test.text)
            )
        is_unpacked = any(isinstance(argument, ast.Starred) for argument in call.args)
        return Test(test.text) if is_unpacked else test.holds_for(test.default)
    if isinstance(node, ast.Constant):
        return test.holds_for(canonical(node))
    name, default = find_argument(caller, step, node)
    return test._replace(name=name, default=default)


def _as_constructor_test(test: Test, constructor: FunctionBinding) -> Test:
    """An attribute stands for the constructor's parameter of that name."""
    is_attribute = (test.name or "").startswith("self.")
    arg = constructor.params.get(last_part(test.name or "")) if is_attribute else None
    return test._replace(name=arg.name, default=default_of(arg)) if arg else Test(test.text)


def _find_trigger(found: _Found) -> Test | None:
    """Find the test of an argument that the warning is about, and not just on the way to it."""
    tests = [test for test in found.case if test.trigger and "." not in (test.name or "")]
    message = found.notice.message
    # A message names its subject before the replacement.
    places = {test: at.start() for test in tests if (at := _mentions(message, test.name))}
    if places:
        return min(places, key=places.__getitem__)
    if tests and tests[-1] is found.case[-1]:
        return tests[-1]
    omitted = (test for test in tests[::-1] if test.trigger == "omitted")
    return next(omitted, None) if "default" in message else None


def _mentions(text: str, name: str | None) -> re.Match[str] | None:
    return re.search(rf"(?<![\w.{{]){name}\b", text)


def _record(found: _Found, params: Iterable[str]) -> CallWarning:
    """Without a trigger, it is about a parameter that both the message and the last test name."""
    notice, case, main = found.notice, found.case, _find_trigger(found)
    tested = (name for name in params if case and _mentions(case[-1].text, name))
    subject = next((name for name in tested if _mentions(notice.message, name)), None)
    others = [test for test in case if test is not main]
    texts = " and ".join(dict.fromkeys(test.text or "unknown" for test in others))
    return CallWarning(
        param=main.name if main else None if found.helper else subject,
        trigger=(main and main.trigger) or "call",
        values=main and main.passed_values,
        condition=texts or None,
        category=found.category,
        message=notice.message or NO_MESSAGE,
        since=notice.since,
        removal=notice.removal,
        replacement=notice.replacement,
        helper=found.helper.full_name if found.helper else None,
    )


def _merge(records: Iterable[CallWarning]) -> Iterator[CallWarning]:
    """Join the records that differ only in their conditions."""
    conditions: dict[CallWarning, dict[str | None, None]] = {}
    for record in records:
        conditions.setdefault(record._replace(condition=None), {})[record.condition] = None
    for record, texts in conditions.items():
        yield record._replace(condition=None if None in texts else " or ".join(map(str, texts)))
