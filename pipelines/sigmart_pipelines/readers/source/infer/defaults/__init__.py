"""Infers three values for each default: the written, the documented and the effective one.

The effective default is the value that applies when the argument is omitted. It differs from the
written one when that is a sentinel, such as None, which the function replaces.
"""

import re
from functools import lru_cache

from sigmart_pipelines.readers.records import Default, Origin
from sigmart_pipelines.readers.source.expressions import parse_cached
from sigmart_pipelines.readers.source.infer.defaults.bodies import (
    find_replacement,
    is_forwarded,
    is_stored_or_skipped,
    trace_sentinel,
)
from sigmart_pipelines.readers.source.infer.defaults.constants import (
    EffectiveValue,
    evaluate_variable,
    resolve_default,
)
from sigmart_pipelines.readers.source.infer.defaults.documented import (
    has_change_note,
    read_documented_default,
    read_template_default,
)
from sigmart_pipelines.readers.source.model import Arg, Binding, ClassBinding, FunctionBinding
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.values import (
    default_from_node,
    default_from_text,
    is_sentinel_string,
)

__all__ = ["evaluate_variable", "infer_default"]

# These strings count as sentinels only if the body replaces them with a constant.
_POSSIBLE_SENTINEL = re.compile(
    r"'\W*(\w+[-_])?(legacy|deprecat\w+|default|un(set|defined)|not.?set)\W*'", re.I
)
_WARNING = re.compile(r"warn\(.*?\)\n", re.DOTALL)


def infer_default(
    linker: Linker, arg: Arg, site: Binding, definition: FunctionBinding | ClassBinding
) -> Default:
    """Build the record of a parameter's default.

    `site` is the statement in which the default is written. `definition` is the function or class
    whose docstring and body are searched for the effective value.
    """
    written = _parse_written_default(arg.default or "...")
    value, resolved, is_sentinel = resolve_default(linker, written, site)
    documented = read_documented_default(linker, definition, arg.name)
    if is_sentinel or (value and (value.text == "None" or is_sentinel_string(value.text))):
        sentinel = (resolved if is_sentinel else value and value.text) or ""
        means_itself = sentinel == "None" or (
            documented.default == sentinel and documented.is_choice
        )
        outcome = trace_sentinel(linker, definition, arg.name, sentinel)
        value = (
            (outcome if isinstance(outcome, EffectiveValue) else None)
            or documented.replacement_for(sentinel)
            or read_template_default(linker, definition, arg.name).replacement_for(sentinel)
            or (value if means_itself else None)
        )
        if value and value.text == "None" and (value.origin == "signature" or sentinel != "None"):
            is_computed = outcome is not None and not isinstance(outcome, EffectiveValue)
            value = _classify_none(linker, definition, arg.name, value, is_computed)
    elif value and _POSSIBLE_SENTINEL.fullmatch(value.text):
        value = find_replacement(linker, definition, arg.name, value.text) or value
    elif value is None and written.value_type == "name" and resolved:
        value = find_replacement(linker, definition, arg.name, resolved)
    found = value or EffectiveValue("", None, None, None)
    return Default(
        written.text,
        written.value,
        written.value_type,
        written.number,
        documented.default,
        found.text or None,
        found.origin,
        found.file,
        found.line,
        resolved,
    )


def _classify_none(
    linker: Linker,
    definition: FunctionBinding | ClassBinding,
    param: str,
    none: EffectiveValue,
    is_computed: bool,
) -> EffectiveValue:
    """Record how the body treats a None that has no known replacement.

    The diff needs this, because such a None may behave exactly like some constant.
    """
    origin: Origin
    if is_computed:
        origin = "computed"
    elif none.origin == "body" or (
        isinstance(definition, FunctionBinding) and is_forwarded(definition, param)
    ):
        origin = "passed_on"
    elif isinstance(definition, ClassBinding) or is_stored_or_skipped(definition, param):
        origin = "kept"
    else:
        return none
    is_announced = _warns_of_default(definition, param) or has_change_note(
        linker, definition, param
    )
    return none if is_announced else none._replace(origin=origin)


def _warns_of_default(definition: FunctionBinding | ClassBinding, param: str) -> bool:
    text = definition.body.text if isinstance(definition, FunctionBinding) else ""
    warnings = _WARNING.findall(text) if "warn(" in text else ()
    return any("default" in warning and re.search(rf"\b{param}\b", warning) for warning in warnings)


@lru_cache(maxsize=8192)
def _parse_written_default(text: str) -> Default:
    node = parse_cached(text)
    return default_from_node(node, text) if node else default_from_text(text)
