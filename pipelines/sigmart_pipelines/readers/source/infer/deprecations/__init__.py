"""Finds what is deprecated, from decorators, warnings, docstrings and sentinel defaults."""

from sigmart_pipelines.readers.records import Deprecation
from sigmart_pipelines.readers.source.expressions import called_name
from sigmart_pipelines.readers.source.infer.deprecations.decorators import find_decorated
from sigmart_pipelines.readers.source.infer.deprecations.details import combine
from sigmart_pipelines.readers.source.infer.deprecations.docstrings import (
    find_documented,
    find_marked_by_default,
)
from sigmart_pipelines.readers.source.infer.deprecations.warnings import (
    find_warned,
    may_warn,
    read_warning,
)
from sigmart_pipelines.readers.source.infer.flow import flow_of
from sigmart_pipelines.readers.source.model import Certainty, ClassBinding, FunctionBinding, Outline
from sigmart_pipelines.readers.source.resolve.linker import Linker


def find_deprecations(
    linker: Linker, definition: FunctionBinding | ClassBinding, reads_body: bool = True
) -> list[Deprecation]:
    """List the deprecation of the definition itself, if any, and those of its parameters."""
    notices = list(find_decorated(linker, definition)) if definition.decorators else []
    if isinstance(definition, FunctionBinding) and reads_body:
        notices += find_warned(linker, definition)
    documented = list(find_documented(definition)) if _may_be_documented(definition) else []
    if isinstance(definition, FunctionBinding):
        # A class's docstring also describes attributes, which are no parameters.
        documented = [
            notice
            for notice in documented
            if definition.takes_kwargs or notice.param is None or notice.param in definition.params
        ]
        documented += find_marked_by_default(definition)
    return combine(notices + documented) if notices or documented else []


def _may_be_documented(definition: FunctionBinding | ClassBinding) -> bool:
    """Return False if the text alone shows that no docstring can mention a deprecation."""
    if isinstance(definition, ClassBinding) or definition.external_doc:
        return True
    text = definition.body.text
    return definition.name in ("__init__", "__new__") or "eprecated" in text or "DEPRECATED" in text


def find_module_deprecation(linker: Linker, module: Outline) -> Deprecation | None:
    """Find the warning that importing the module always gives."""
    for statement in module.executed_statements:
        is_certain = statement.scope is module and statement.certainty is Certainty.UNCONDITIONAL
        if is_certain and may_warn(statement):
            for call, step in flow_of(statement).warnings:
                # A helper that is called at import time more often registers a deprecated name.
                if called_name(call) == "warn" and not step.guards:
                    return read_warning(linker, statement, call, step)
    return None


def message_for(notices: list[Deprecation], param: str | None = None) -> str | None:
    """Return the message for a parameter, or for the definition itself."""
    return next((notice.message for notice in notices if notice.param == param), None)
