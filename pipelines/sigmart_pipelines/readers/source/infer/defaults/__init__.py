"""Infers three values for each default: the written, the documented and the effective one.

The effective default is the value that applies when the argument is omitted. It differs from the
written one when that is a sentinel, such as None, which the function replaces.
"""

from functools import lru_cache

from sigmart_pipelines.readers.records import Default, Origin
from sigmart_pipelines.readers.source.expressions import parse_cached
from sigmart_pipelines.readers.source.infer.defaults.announcements import find_warned_defaults
from sigmart_pipelines.readers.source.infer.defaults.assumption import FALSE_VALUES
from sigmart_pipelines.readers.source.infer.defaults.bodies import find_replacement, trace_sentinel
from sigmart_pipelines.readers.source.infer.defaults.constants import (
    ConstantFolder,
    EffectiveValue,
    evaluate_variable,
    resolve_default,
)
from sigmart_pipelines.readers.source.infer.defaults.documented import (
    DocumentedDefault,
    has_change_note,
    read_documented_default,
    read_template_default,
)
from sigmart_pipelines.readers.source.infer.defaults.left_to_others import find_value_elsewhere
from sigmart_pipelines.readers.source.infer.defaults.outcomes import Computed, Outcome
from sigmart_pipelines.readers.source.infer.defaults.settings import find_setting
from sigmart_pipelines.readers.source.infer.defaults.unreplaced import classify_none, is_opt_in
from sigmart_pipelines.readers.source.model import Arg, Binding, ClassBinding, FunctionBinding
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.conventions import follows
from sigmart_pipelines.readers.syntax.values import (
    default_from_node,
    default_from_text,
    is_sentinel_string,
)

__all__ = ["evaluate_variable", "infer_default"]

_COMPUTED = EffectiveValue("", "computed", None, None)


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
    setting = None
    if is_sentinel or (value and (value.text == "None" or is_sentinel_string(value.text))):
        sentinel = (resolved if is_sentinel else value and value.text) or ""
        means_itself = sentinel == "None" or (
            documented.default == sentinel and documented.is_choice
        )
        outcome = trace_sentinel(linker, definition, arg.name, sentinel)
        if outcome is None and sentinel == "None" and isinstance(definition, FunctionBinding):
            outcome = find_value_elsewhere(linker, definition, arg.name)
        if is_sentinel and documented.default is None:
            documented = documented._replace(
                default=read_template_default(linker, definition, arg.name).default
            )
        replaced = outcome if isinstance(outcome, EffectiveValue) else None
        if isinstance(outcome, Computed) and outcome.setting:
            setting, value = outcome.setting, _COMPUTED
        elif replaced:
            value = replaced
        else:
            stated = _find_documented_value(linker, definition, arg.name, documented, sentinel)
            value = _with_condition(stated, outcome) or (value if means_itself else None)
        if value is None and outcome is None and is_sentinel:
            value = EffectiveValue("", "sentinel", None, None)
        if value and value.text == "None":
            if isinstance(outcome, Computed):
                value = _COMPUTED
            elif value.origin == "signature" or sentinel != "None":
                value = _classify_none(linker, definition, arg.name, value)
    elif value and value.text in FALSE_VALUES and documented.default not in (None, value.text):
        # The docstring may give what the body puts in place of an empty value.
        replaced = find_replacement(linker, definition, arg.name, value.text)
        value = replaced if replaced and replaced.text == documented.default else value
    elif value and value.text[0] == "'" and follows("possible_sentinel_string", value.text.lower()):
        value = find_replacement(linker, definition, arg.name, value.text) or value
    elif value is None and written.value_type == "name" and resolved:
        value = find_replacement(linker, definition, arg.name, resolved)
    if value is None and written.value and (node := parse_cached(written.value)):
        setting = find_setting(ConstantFolder(linker, site), node)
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
        " and ".join(found.when) or None,
        setting,
    )


def _with_condition(stated: EffectiveValue | None, outcome: Outcome) -> EffectiveValue | None:
    """Give a documented value the condition under which the body chooses it among several."""
    branches = outcome.branches if isinstance(outcome, Computed) else ()
    same = [branch for branch in branches if stated and branch.text == stated.text]
    return same[0] if len(same) == 1 else stated


def _find_documented_value(
    linker: Linker,
    definition: FunctionBinding | ClassBinding,
    param: str,
    documented: DocumentedDefault,
    sentinel: str,
) -> EffectiveValue | None:
    """Find the value that a docstring gives for a sentinel, unless the body contradicts it."""
    found = documented.replacement_for(sentinel)
    found = found or read_template_default(linker, definition, param).replacement_for(sentinel)
    if found and isinstance(definition, FunctionBinding) and "." in sentinel:
        return None if is_opt_in(linker, definition, param, sentinel) else found
    return found


def _classify_none(
    linker: Linker, definition: FunctionBinding | ClassBinding, param: str, none: EffectiveValue
) -> EffectiveValue:
    """Record how the body treats a None that it does not replace.

    The diff needs this, because such a None may behave exactly like some constant.
    """
    origin: Origin | None
    if none.origin in ("body", "warning"):
        origin = "passed_on"
    else:
        origin = (
            "kept" if isinstance(definition, ClassBinding) else classify_none(definition, param)
        )
    if origin is None or has_change_note(linker, definition, param):
        return none
    is_warned = isinstance(definition, FunctionBinding) and param in find_warned_defaults(
        definition
    )
    return none if is_warned else none._replace(origin=origin)


@lru_cache(maxsize=8192)
def _parse_written_default(text: str) -> Default:
    node = parse_cached(text)
    return default_from_node(node, text) if node else default_from_text(text)
