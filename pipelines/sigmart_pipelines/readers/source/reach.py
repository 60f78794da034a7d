"""Finds the private modules from which nothing reaches a public one."""

from sigmart_pipelines.readers.source.linker import Linker
from sigmart_pipelines.readers.source.model import Class, Outline, Outside, Scope, Target
from sigmart_pipelines.readers.syntax.naming import is_private

_ROUTES = ("all", "alias", "package", "star")


def hidden_modules(linker: Linker) -> set[Outline]:
    """No public module binds one of their definitions, or a class that inherits from one."""
    hidden = {module for name, module in linker.modules.items() if is_private(name)}
    waiting: list[Target] = [module for module in linker.modules.values() if module not in hidden]
    seen = set(waiting)
    while waiting:
        target = waiting.pop()
        if isinstance(target, Outside):
            continue
        hidden.discard(linker.modules[target.outline.full_name])
        if isinstance(target, Outline | Class):
            found = [
                member for member in dict.fromkeys(_offered(linker, target)) if member not in seen
            ]
            seen.update(found)
            waiting += found
    return hidden


def _offered(linker: Linker, scope: Scope) -> list[Target]:
    found: list[Target] = [*linker.mro(scope)] if isinstance(scope, Class) else []
    starred = linker.exports.starred(scope) if isinstance(scope, Outline) else {}
    for name in scope.bindings | starred:
        chosen = None if name.startswith("_") else linker.chosen(scope, name)
        if chosen is None:
            continue
        target = chosen[1]
        is_module = isinstance(target, Outline) and isinstance(scope, Outline)
        # A module that is only imported for use is no route to its names.
        if not is_module or linker.exports.reason(scope.outline, name, target) in _ROUTES:
            found.append(target)
    return found
