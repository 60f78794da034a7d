"""Finds the private modules and functions that no public name leads to."""

from typing import NamedTuple

from sigmart_pipelines.readers.source.model import ClassBinding, External, Outline, Scope, Target
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.naming import is_dunder, is_private

_EXPORT_REASONS = ("all", "alias", "package", "star")


class Reachability(NamedTuple):
    """What the public names lead to. The default value takes everything for reachable."""

    unreachable_modules: frozenset[Outline] = frozenset()
    targets: frozenset[Target] | None = None

    def reaches(self, function: Target, module: Outline, name: str) -> bool:
        """Return whether users may call a function that has this name in the module."""
        is_public = not name.startswith("_") or is_dunder(name)
        return module not in self.unreachable_modules and (
            is_public or self.targets is None or function in self.targets
        )


def find_reachable(linker: Linker) -> Reachability:
    """Find the definitions that are exported or inherited publicly."""
    unreachable = {module for name, module in linker.modules.items() if is_private(name)}
    waiting: list[Target] = [
        module for module in linker.modules.values() if module not in unreachable
    ]
    seen = set(waiting)
    while waiting:
        target = waiting.pop()
        if isinstance(target, External):
            continue
        unreachable.discard(linker.modules[target.outline.full_name])
        if isinstance(target, Outline | ClassBinding):
            found = [
                member
                for member in dict.fromkeys(_list_public_targets(linker, target))
                if member not in seen
            ]
            seen.update(found)
            waiting += found
    return Reachability(frozenset(unreachable), frozenset(seen))


def _list_public_targets(linker: Linker, scope: Scope) -> list[Target]:
    found: list[Target] = [*linker.mro(scope)] if isinstance(scope, ClassBinding) else []
    starred = linker.exports.expand_stars(scope) if isinstance(scope, Outline) else {}
    for name in scope.bindings | starred:
        chosen = None if name.startswith("_") else linker.resolve_binding(scope, name)
        if chosen is None:
            continue
        target = chosen[1]
        is_module = isinstance(target, Outline) and isinstance(scope, Outline)
        # Importing a module for internal use does not make its names reachable.
        if (
            not is_module
            or linker.exports.find_export_reason(scope.outline, name, target) in _EXPORT_REASONS
        ):
            found.append(target)
    return found
