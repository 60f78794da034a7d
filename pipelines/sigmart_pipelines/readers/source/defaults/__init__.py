"""The three views of a default: as written, as documented, and what applies in the end."""

import re
from functools import lru_cache

from sigmart_pipelines.readers.records import Default, Origin
from sigmart_pipelines.readers.source.defaults.bodies import (
    is_kept,
    is_passed_on,
    outcome_of,
    replacement,
)
from sigmart_pipelines.readers.source.defaults.constants import Value, constant_of, meaning_of
from sigmart_pipelines.readers.source.defaults.documented import (
    documented_default,
    is_said_to_change,
    lent_default,
)
from sigmart_pipelines.readers.source.linker import Linker
from sigmart_pipelines.readers.source.model import Arg, Binding, Class, Function, expression
from sigmart_pipelines.readers.syntax.values import (
    default_from_node,
    default_from_text,
    is_stand_in,
)

__all__ = ["constant_of", "default_of"]

# Strings that are stand-ins if the body puts a constant in their place, and else mean themselves.
_MAYBE_STAND_IN = re.compile(
    r"'\W*(\w+[-_])?(legacy|deprecat\w+|default|un(set|defined)|not.?set)\W*'", re.I
)
_WARNING = re.compile(r"warn\(.*?\)\n", re.DOTALL)


def default_of(linker: Linker, arg: Arg, place: Binding, described: Function | Class) -> Default:
    """`place` is the statement that holds the default; `described` has the docstring and body."""
    written = _written(arg.default or "...")
    value, resolved, is_sentinel = meaning_of(linker, written, place)
    stated = documented_default(linker, described, arg.name)
    if is_sentinel or (value and (value.text == "None" or is_stand_in(value.text))):
        marker = (resolved if is_sentinel else value and value.text) or ""
        means_itself = marker == "None" or (stated.default == marker and stated.is_choice)
        outcome = outcome_of(linker, described, arg.name, marker)
        value = (
            (outcome if isinstance(outcome, Value) else None)
            or stated.in_place_of(marker)
            or lent_default(linker, described, arg.name).in_place_of(marker)
            or (value if means_itself else None)
        )
        if value and value.text == "None" and (value.origin == "signature" or marker != "None"):
            is_computed = outcome is not None and not isinstance(outcome, Value)
            value = _plain_none(linker, described, arg.name, value, is_computed)
    elif value and _MAYBE_STAND_IN.fullmatch(value.text):
        value = replacement(linker, described, arg.name, value.text) or value
    elif value is None and written.value_type == "name" and resolved:
        value = replacement(linker, described, arg.name, resolved)
    found = value or Value("", None, None, None)
    return Default(
        written.text,
        written.value,
        written.value_type,
        written.number,
        stated.default,
        found.text or None,
        found.origin,
        found.file,
        found.line,
        resolved,
    )


def _plain_none(
    linker: Linker, described: Function | Class, param: str, none: Value, is_computed: bool
) -> Value:
    """Marks a None whose meaning is not known: it may well act as some constant does."""
    origin: Origin
    if is_computed:
        origin = "computed"
    elif none.origin == "body" or (
        isinstance(described, Function) and is_passed_on(described, param)
    ):
        origin = "passed_on"
    elif isinstance(described, Class) or is_kept(described, param):
        origin = "kept"
    else:
        return none
    is_announced = _warns_of_default(described, param) or is_said_to_change(
        linker, described, param
    )
    return none if is_announced else none._replace(origin=origin)


def _warns_of_default(described: Function | Class, param: str) -> bool:
    text = described.body.text if isinstance(described, Function) else ""
    warnings = _WARNING.findall(text) if "warn(" in text else ()
    return any("default" in warning and re.search(rf"\b{param}\b", warning) for warning in warnings)


@lru_cache(maxsize=8192)
def _written(text: str) -> Default:
    node = expression(text)
    return default_from_node(node, text) if node else default_from_text(text)
