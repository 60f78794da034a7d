"""Follows the keys of dictionaries, so that `f(**options)` is as plain as `f(a=1)`."""

import ast
from dataclasses import replace

from sigmart_pipelines.impact.model.sites import RELEASE_CHECK
from sigmart_pipelines.impact.model.units import Function
from sigmart_pipelines.impact.model.values import (
    NOTHING,
    RELEASE,
    UNKNOWN,
    Argument,
    Arguments,
    Items,
    Mapping,
    Value,
    join,
    text_of,
)
from sigmart_pipelines.impact.scanner.frame import Frame
from sigmart_pipelines.impact.scanner.members import indexed, values_of


def new_mapping(frame: Frame, node: ast.AST, content: Arguments, rest: Value = UNKNOWN) -> Mapping:
    changed = frame.program.dictionaries[node]
    if RELEASE_CHECK in frame.guards:  # under another release the code builds another one
        return Mapping(changed, {}, is_open=True)
    return Mapping(changed, content.keywords, content.maybe, content.more_keywords, rest)


def unpack(frame: Frame, value: Value, into: Arguments) -> None:
    """Add what `**value` passes."""
    if not isinstance(value, Mapping) or value.changed.read(frame.unit) is not NOTHING:
        into.more_keywords = True
        return
    into.keywords.update(value.entries)
    into.maybe |= value.maybe
    into.more_keywords |= value.is_open


def content_of(frame: Frame, arguments: Arguments) -> Arguments:
    """What `dict(...)` or `update(...)` puts in."""
    content = Arguments(more_keywords=arguments.more_positional)
    for value, _ in arguments.positional:
        unpack(frame, value, content)
    return content.then(replace(arguments, positional=[], more_positional=False))


def set_item(frame: Frame, mapping: Mapping, key: Value, entry: Argument, at: ast.expr) -> None:
    if (text := text_of(key)) is None:
        changed = replace(mapping, is_open=True, rest=join(mapping.rest, entry.value))
    else:
        changed = replace(mapping, entries=mapping.entries | {text: entry})
    _change(frame, mapping, changed, at)


def remove_item(frame: Frame, mapping: Mapping, key: Value, at: ast.expr) -> None:
    text = text_of(key)
    entries = {name: entry for name, entry in mapping.entries.items() if text not in (name, None)}
    maybe = mapping.maybe - {text} if text else mapping.maybe.union(mapping.entries)
    _change(frame, mapping, replace(mapping, entries=entries, maybe=maybe), at)


def update(frame: Frame, mapping: Mapping, content: Arguments, at: ast.expr) -> None:
    entries, maybe = mapping.entries | content.keywords, mapping.maybe | content.maybe
    is_open = mapping.is_open or content.more_keywords
    _change(frame, mapping, Mapping(mapping.changed, entries, maybe, is_open, mapping.rest), at)


def call_method(
    frame: Frame, mapping: Mapping, method: ast.Attribute, arguments: Arguments
) -> Value:
    key, default = [*arguments.positional, Argument(UNKNOWN), Argument(UNKNOWN)][:2]
    match method.attr:
        case "copy":
            return new_mapping(frame, method, content_of(frame, Arguments([Argument(mapping)])))
        case "values":
            return Items((values_of(mapping),), False)
        case "items":
            pairs = [Items((UNKNOWN, entry.value), True) for entry in mapping.entries.values()]
            pairs += [Items((UNKNOWN, mapping.rest), True)] * mapping.is_open
            return Items(tuple(pairs), not mapping.is_open)
        case "get":
            return indexed(frame, mapping, key.value, method)
        case "update":
            update(frame, mapping, content_of(frame, arguments), method.value)
        case "setdefault" if text_of(key.value) not in mapping.entries:
            set_item(frame, mapping, key.value, default, method.value)
        case "pop" | "popitem" | "clear":
            remove_item(frame, mapping, key.value, method.value)
    return UNKNOWN


def _change(frame: Frame, mapping: Mapping, changed: Mapping, at: ast.expr) -> None:
    """Only a change to one of this walk's own dictionaries can be placed in time."""
    is_own = isinstance(at, ast.Name) and at.id in frame.names and at.id not in frame.elsewhere
    given = frame.unit.given if isinstance(frame.unit, Function) else {}
    is_given = isinstance(at, ast.Name) and at.id in given and given[at.id].writes
    if not is_own or is_given or RELEASE_CHECK in frame.guards:
        mapping.changed.write(frame.program, at, RELEASE)
        return
    for name, value in list(frame.names.items()):
        if value is mapping:
            frame.store(name, changed, at)
