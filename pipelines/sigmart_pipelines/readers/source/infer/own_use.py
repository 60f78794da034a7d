"""Decides whether a module imports a name for its own code, and not to offer it."""

import re

from sigmart_pipelines.readers.records import ExportedBy
from sigmart_pipelines.readers.source.infer.flow import flow_of
from sigmart_pipelines.readers.source.model import (
    Binding,
    ClassBinding,
    FunctionBinding,
    Import,
    Outline,
    Scope,
    iter_classes,
)
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.conventions import follows
from sigmart_pipelines.readers.syntax.naming import last_part, parent_of


def is_own_use(
    linker: Linker, module: Outline, statement: Import, reason: ExportedBy | None
) -> bool:
    """Return whether the module's functions use the name, and nothing suggests a re-export."""
    if reason in (None, "all", "star") or statement.is_explicit:
        return False
    is_foreign = not linker.is_inside(statement.module)  # public only through a fallback
    is_helper = follows("helper_module", last_part(statement.module))
    is_unlisted = linker.exports.resolve_all(module).is_complete
    # Other imports from a private module are already known to be incidental.
    is_sibling = not module.is_package and parent_of(statement.module) == parent_of(
        module.full_name
    )
    if not (is_foreign or is_helper or is_sibling or (is_unlisted and module.is_package)):
        return False
    scopes: list[Scope] = [module, *iter_classes(module)]
    name = statement.name
    bindings = [known[-1] for scope in scopes for known in scope.bindings.values()]
    if any(_is_in_heading(binding, name) for binding in bindings):
        return True
    functions = (binding for binding in bindings if isinstance(binding, FunctionBinding))
    candidates = [function for function in functions if name in function.body.text]
    candidates.sort(key=lambda function: len(function.body.text))  # the cheapest to parse first
    word = re.compile(rf"\b{name}\b")
    return any(
        word.search(function.code) and flow_of(function).uses_of(name) for function in candidates
    )


def _is_in_heading(binding: Binding, name: str) -> bool:
    """Return whether a decorator or a base class of the definition starts with the name."""
    if not isinstance(binding, FunctionBinding | ClassBinding):
        return False
    texts = (*binding.decorators, *getattr(binding, "bases", ()))
    return any(re.match(rf"{name}\b", text) for text in texts if name in text)
