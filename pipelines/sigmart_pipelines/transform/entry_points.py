"""Tells a library's entry points from the modules that only implement them.

`keras.src` and `pandas.core` have no underscore, yet users are meant to import from the packages
that re-export their contents. The evidence is who re-exports what, never a module's name.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from sigmart_pipelines.readers.syntax.naming import last_part, parent_of
from sigmart_pipelines.transform.scopes import Alias, Definition, Scopes

_EXPLICIT = ("all", "alias")
_DELIBERATE = (*_EXPLICIT, "package", "star")
# A package that borrows a helper or two from a subpackage is no facade for it.
_MIN_REEXPORTS = 5
_DOTTED_NAME = re.compile(r"[^\W\d][\w.]*")


class _Contents(NamedTuple):
    """The public definitions that one module offers."""

    own: set[Definition]
    reexported: set[Definition]
    explicit: set[Definition]  # re-exported through `__all__` or as `x as x`


def find_entry_points(scopes: Scopes, modules: Collection[str]) -> set[str]:
    """Select the public modules that are neither implementation nor inside it."""
    finder = _Finder(scopes, modules)
    entry_points: set[str] = set()
    for module in sorted(modules):  # a package sorts before its modules
        parent = parent_of(module)
        if parent not in modules or (parent in entry_points and not finder.implements(module)):
            entry_points.add(module)
    return entry_points


def find_returned_classes(scopes: Scopes, exported: Iterable[Definition]) -> set[str]:
    """Find the classes whose instances users get from the exported definitions, in any steps.

    `pandas.DataFrame.groupby` returns a `DataFrameGroupBy`, so its methods are API too.
    """
    waiting = [definition.full_name for definition in exported]
    visited: set[str] = set()
    returned: set[str] = set()
    while waiting:
        name = waiting.pop()
        for holder in set(scopes.mro.get(name, [name])) - visited:
            visited.add(holder)
            for prefix, text in scopes.results.get(holder, ()):
                for word in _DOTTED_NAME.findall(text):
                    if (found := scopes.resolve(prefix + word)).kind == "class":
                        returned.add(found.full_name)
                        waiting.append(found.full_name)
    return returned


class _Finder:
    def __init__(self, scopes: Scopes, modules: Collection[str]) -> None:
        self._scopes = scopes
        self._contents = {module: self._read_contents(module) for module in modules}
        self._children: dict[str, list[str]] = defaultdict(list)
        for module in modules:
            self._children[parent_of(module)].append(module)

    def _read_contents(self, module: str) -> _Contents:
        contents = _Contents(set(), set(), set())
        for name, member in self._scopes.of_module.get(module, {}).items():
            if name.startswith("_"):
                continue
            if not isinstance(member, Alias):
                if member.kind != "variable":  # most are loggers and type variables
                    contents.own.add(member)
            elif member.exported_by in _DELIBERATE and (found := self._scopes.follow(member)).kind:
                contents.reexported.add(found)
                if member.exported_by in _EXPLICIT:
                    contents.explicit.add(found)
        return contents

    def implements(self, module: str) -> bool:
        """Whether the module exists to be re-exported by its package, or by its siblings."""
        parent = parent_of(module)
        member = self._scopes.of_module.get(parent, {}).get(last_part(module))
        if isinstance(member, Alias) and member.exported_by in _EXPLICIT:
            return False
        contents, above = self._contents[module], self._contents[parent].reexported
        if module not in self._children:
            return _half_of(contents.own | contents.reexported, above)
        # What a package defines itself, such as a base class, says nothing about its modules.
        if _half_of(contents.reexported, above):
            return True
        siblings = (self._contents[name] for name in self._children[parent] if name != module)
        around = above.union(*(sibling.explicit for sibling in siblings))
        return (
            _supplies(module, above)
            or _supplies(module, around)
            or _half_of(self._defined_under(module), around)
        )

    def _defined_under(self, module: str) -> set[Definition]:
        children = self._children.get(module, ())
        return self._contents[module].own.union(*map(self._defined_under, children))


def _half_of(offered: set[Definition], taken: set[Definition]) -> bool:
    return bool(offered) and 2 * len(offered & taken) >= len(offered)


def _supplies(package: str, reexports: set[Definition]) -> bool:
    """Whether the package defines at least half of these functions and classes."""
    names = [found.full_name for found in reexports if found.kind in ("class", "callable")]
    supplied = sum(name.startswith(f"{package}.") for name in names)
    return supplied >= _MIN_REEXPORTS and 2 * supplied >= len(names)
