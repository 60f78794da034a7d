"""Names that a class or module may get from code that runs, and that no statement plainly binds.

They are not listed as members, since that would be a guess. Each is noted as a pattern instead, so
that nobody takes its absence for a removal.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import partial

from sigmart_pipelines.readers.records import Diagnostic
from sigmart_pipelines.readers.source.late.makers import has_fallback, made_members
from sigmart_pipelines.readers.source.late.tracing import Given, Write, writes_of
from sigmart_pipelines.readers.source.linker import Linker
from sigmart_pipelines.readers.source.model import Class, Function, Outline, Scope, classes_in, head
from sigmart_pipelines.readers.syntax.naming import is_dunder

_PATTERN = re.compile(r"[\w*]+")
_SETS_BY_NAME = re.compile(
    r"setattr(?:__)?\(\s*self, *[^\s'\"]|(?:self\.__dict__|vars\(self\))[.\[]"
)
_NOT_METHODS = re.compile(
    r"__(doc|module|name|qualname|all|slots|signature|annotations|dict|class|init|new|version)__"
)
_SKIPPED = "it is left out, as it is deleted or bound in a branch that does not run"
_MESSAGE = "it may be bound when the code runs, so its absence proves nothing"


class LateNames:
    def __init__(self, linker: Linker, origin: str, hidden: set[Outline]) -> None:
        self.origin = origin
        self.linker = linker
        self._patterns: dict[Scope, set[str]] = defaultdict(set)
        for module in linker.modules.values():
            with suppress(RecursionError):  # describing the module reports it
                for scope, patterns in self._writes_in(module, module in hidden):
                    self._patterns[scope] |= patterns

    def _writes_in(self, module: Outline, is_hidden: bool) -> Iterator[Write]:
        for statement in filter(self._may_write, module.runs):
            yield from writes_of(self.linker, statement, Given({}, {}))
        for class_ in () if is_hidden else classes_in(module):
            yield from made_members(self.linker, class_)

    def _may_write(self, statement: Function) -> bool:
        text = statement.body.text.lstrip()
        if text.startswith(("for ", "while ", "setattr(")) or "s()" in text:
            return True
        return isinstance(self.linker.resolve(statement.scope, head(text)), Function)

    def notes(self, scope: Scope, full_name: str) -> list[Diagnostic]:
        patterns = self._of(scope, set())
        note = partial(Diagnostic, self.origin, "info", message=_MESSAGE)
        notes = [
            note("run_time_name", name=f"{full_name}.{pattern}")
            for pattern in (["*"] if "*" in patterns else sorted(patterns))
            if self._is_news(scope, pattern)
        ]
        if isinstance(scope, Class) and (
            _sets_attributes_by_name(scope) or has_fallback(self.linker, scope)
        ):
            notes.append(note("run_time_attribute", name=f"{full_name}.*"))
        # A tool that reads every statement lists these, so its dump has more than this snapshot.
        notes += [
            note("skipped_name", message=_SKIPPED, name=f"{full_name}.{name}")
            for name in sorted(scope.skipped_names | scope.deleted)
            if name[0] not in "_*" and (name in scope.deleted or name not in scope.bindings)
        ]
        return notes

    def may_bind(self, module: Outline, name: str) -> bool:
        """Whether anything could give the module a name that no statement of it plainly binds."""
        # A stub only describes, and a package's tests are on disk though they were not read.
        if module.is_stub or (module.is_package and name in ("test", "tests")):
            return True
        if module.is_dynamic or module.shares_namespace or "__getattr__" in module.bindings:
            return True
        patches = (patch.name for other in self.linker.modules.values() for patch in other.patches)
        if any(patched.endswith(f".{name}") for patched in patches):
            return True
        patterns = self._of(module, set()) | module.skipped_names
        return any(fnmatchcase(name, pattern) for pattern in patterns)

    def _of(self, scope: Scope, seen: set[Scope]) -> set[str]:
        """With those that a module's star imports bring."""
        seen.add(scope)
        found = (self._patterns.get(scope, set()) | scope.loose_names) - scope.deleted
        for star in scope.stars if isinstance(scope, Outline) else ():
            source = self.linker.modules.get(star.module)
            if source and source not in seen and not self.linker.exports.listed(source).is_whole:
                found |= self._of(source, seen)
        return found

    def _is_news(self, scope: Scope, pattern: str) -> bool:
        if not _PATTERN.fullmatch(pattern) or self.linker.candidates(scope, pattern):
            return False
        if pattern.startswith("_") and "*" not in pattern:
            is_special = isinstance(scope, Class) and is_dunder(pattern)
            return is_special and not _NOT_METHODS.fullmatch(pattern)
        return True


def _sets_attributes_by_name(class_: Class) -> bool:
    constructor = class_.bindings.get("__init__", [None])[-1]
    text = constructor.body.text if isinstance(constructor, Function) else ""
    may_set = "setattr" in text or "__dict__" in text or "vars(" in text
    return may_set and _SETS_BY_NAME.search(text) is not None
