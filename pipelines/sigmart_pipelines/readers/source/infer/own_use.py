"""Decides whether a module imports a name for its own code, and not to offer it."""

import re

from sigmart_pipelines.readers.records import ExportedBy
from sigmart_pipelines.readers.source.infer.flow import find_uses
from sigmart_pipelines.readers.source.model import (
    Import,
    Outline,
    iter_classes,
    memoized,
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
    if statement.name in _list_heading_names(module):
        return True
    functions = [function for function in module.functions if statement.name in function.body.text]
    functions.sort(key=lambda function: len(function.body.text))  # the cheapest to analyze first
    return any(function.name and find_uses(function, statement.name) for function in functions)


@memoized
def _list_heading_names(module: Outline) -> set[str]:
    """List the names with which the module's decorators and base classes start."""
    classes = list(iter_classes(module))
    texts = [text for class_ in classes for text in (*class_.decorators, *class_.bases)]
    texts += [text for function in module.functions for text in function.decorators]
    return {re.split(r"\W", text, maxsplit=1)[0] for text in texts}
