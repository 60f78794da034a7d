"""Finds what is deprecated, from decorators, warnings, docstrings and sentinel defaults."""

from sigmart_pipelines.readers.records import Deprecation
from sigmart_pipelines.readers.source.expressions import called_name
from sigmart_pipelines.readers.source.infer.deprecations.decorators import find_decorated
from sigmart_pipelines.readers.source.infer.deprecations.details import combine
from sigmart_pipelines.readers.source.infer.deprecations.docstrings import (
    find_documented,
)
from sigmart_pipelines.readers.source.infer.deprecations.warnings import (
    find_warned,
    read_warning,
)
from sigmart_pipelines.readers.source.infer.flow import flow_of
from sigmart_pipelines.readers.source.model import Certainty, ClassBinding, FunctionBinding, Outline
from sigmart_pipelines.readers.source.resolve.linker import Linker


def find_deprecations(
    linker: Linker, definition: FunctionBinding | ClassBinding
) -> list[Deprecation]:
    """List the deprecation of the definition itself, if any, and those of its parameters."""
    notices = list(find_decorated(linker, definition)) if definition.decorators else []
    if isinstance(definition, FunctionBinding) and definition.body.warns:
        notices += find_warned(linker, definition)
    notices += find_documented(linker, definition)
    return combine(notices) if notices else notices


def find_module_deprecation(linker: Linker, module: Outline) -> Deprecation | None:
    """Find the warning that importing the module always gives."""
    for _, statement in module.executed_statements:
        is_certain = statement.scope is module and statement.certainty is Certainty.UNCONDITIONAL
        if is_certain and statement.body.warns:
            for call, step in flow_of(statement).warnings:
                # A helper that is called at import time more often registers a deprecated name.
                if called_name(call) == "warn" and not step.guards:
                    return read_warning(linker, statement, call, step)
    return None


def message_for(notices: list[Deprecation], param: str | None = None) -> str | None:
    """Return the message for a parameter, or for the definition itself."""
    return next((notice.message for notice in notices if notice.param == param), None)
