"""Finds the private modules that no public name leads to."""

from sigmart_pipelines.readers.source.model import ClassBinding, External, Outline, Scope, Target
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.naming import is_private

_EXPORT_REASONS = ("all", "alias", "package", "star")


def find_unreachable_modules(linker: Linker) -> set[Outline]:
    """Find the private modules whose definitions are neither exported nor inherited publicly."""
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
    return unreachable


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
