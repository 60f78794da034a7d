"""Tracks dictionary keys, so that `f(**options)` can be checked like `f(a=1)`."""

import ast
from dataclasses import replace

from sigmart_impact.model.sites import VERSION_CHECK
from sigmart_impact.model.units import ProjectFunction
from sigmart_impact.model.values import (
    UNKNOWN,
    VERSION_DEPENDENT,
    Argument,
    Arguments,
    DictValue,
    SequenceValue,
    Value,
    constant_string,
    join,
)
from sigmart_impact.scanner.frame import Frame
from sigmart_impact.scanner.members import get_item, join_dict_values


def build_dict(frame: Frame, node: ast.AST, content: Arguments, rest: Value = UNKNOWN) -> DictValue:
    """Build the value of a dictionary that is created at `node`."""
    if VERSION_CHECK in frame.guards:  # other releases get a different dictionary
        return DictValue(node, {}, is_open=True)
    return DictValue(node, content.keywords, content.maybe, content.more_keywords, rest)


def unpack(frame: Frame, value: Value, into: Arguments) -> None:
    """Add the keywords that `**value` passes to `into`."""
    if not isinstance(value, DictValue) or frame.is_invalidated(value):
        into.more_keywords = True
        return
    into.keywords.update(value.entries)
    into.maybe |= value.maybe
    into.more_keywords |= value.is_open


def collect_entries(frame: Frame, arguments: Arguments) -> Arguments:
    """Compute the entries that `dict(...)` or `update(...)` adds."""
    content = Arguments(more_keywords=arguments.more_positional)
    for value, _ in arguments.positional:
        unpack(frame, value, content)
    return content.then(replace(arguments, positional=[], more_positional=False))


def set_item(frame: Frame, mapping: DictValue, key: Value, entry: Argument, at: ast.expr) -> None:
    """Apply `mapping[key] = value`."""
    if (text := constant_string(key)) is None:
        changed = replace(mapping, is_open=True, rest=join(mapping.rest, entry.value))
    else:
        changed = replace(mapping, entries=mapping.entries | {text: entry})
    _store_change(frame, mapping, changed, at)


def remove_item(frame: Frame, mapping: DictValue, key: Value, at: ast.expr) -> None:
    """Apply `del mapping[key]`. If the key is unknown, every entry becomes uncertain."""
    text = constant_string(key)
    entries = {name: entry for name, entry in mapping.entries.items() if text not in (name, None)}
    maybe = mapping.maybe - {text} if text else mapping.maybe.union(mapping.entries)
    _store_change(frame, mapping, replace(mapping, entries=entries, maybe=maybe), at)


def update(frame: Frame, mapping: DictValue, content: Arguments, at: ast.expr) -> None:
    """Apply `mapping.update(...)`."""
    entries, maybe = mapping.entries | content.keywords, mapping.maybe | content.maybe
    is_open = mapping.is_open or content.more_keywords
    _store_change(
        frame, mapping, DictValue(mapping.origin, entries, maybe, is_open, mapping.rest), at
    )


def call_method(
    frame: Frame, mapping: DictValue, method: ast.Attribute, arguments: Arguments
) -> Value:
    """Apply a dictionary method, and infer its result."""
    key, default = [*arguments.positional, Argument(UNKNOWN), Argument(UNKNOWN)][:2]
    match method.attr:
        case "copy":
            return build_dict(frame, method, collect_entries(frame, Arguments([Argument(mapping)])))
        case "values":
            return SequenceValue((join_dict_values(mapping),), is_exact=False)
        case "items":
            pairs = [
                SequenceValue((UNKNOWN, entry.value), is_exact=True)
                for entry in mapping.entries.values()
            ]
            pairs += [SequenceValue((UNKNOWN, mapping.rest), is_exact=True)] * mapping.is_open
            return SequenceValue(tuple(pairs), not mapping.is_open)
        case "get":
            return get_item(frame, mapping, key.value, method)
        case "update":
            update(frame, mapping, collect_entries(frame, arguments), method.value)
        case "setdefault" if constant_string(key.value) not in mapping.entries:
            set_item(frame, mapping, key.value, default, method.value)
        case "pop" | "popitem" | "clear":
            remove_item(frame, mapping, key.value, method.value)
    return UNKNOWN


def _store_change(frame: Frame, mapping: DictValue, changed: DictValue, at: ast.expr) -> None:
    """Store the changed dictionary, or invalidate it if the change cannot be tracked.

    Only for a local dictionary is it known which statements run before and after the change.
    """
    is_local = isinstance(at, ast.Name) and at.id in frame.names and at.id not in frame.nonlocals
    given = frame.unit.arguments if isinstance(frame.unit, ProjectFunction) else {}
    is_given = isinstance(at, ast.Name) and at.id in given and given[at.id].writes
    if not is_local or is_given or VERSION_CHECK in frame.guards:
        frame.program.invalidated[mapping.origin].write(frame.program, at, VERSION_DEPENDENT)
        return
    for name, value in list(frame.names.items()):
        if value is mapping:
            frame.store(name, changed, at)
