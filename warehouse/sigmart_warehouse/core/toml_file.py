"""Reads a TOML file into a typed msgspec model, with errors that name the key and the remedy."""

import re
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, TypeVar, get_args

import msgspec

from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.suggestions import closest_match, did_you_mean
from sigmart_warehouse.core.text import decode_text

Model = TypeVar("Model", bound=msgspec.Struct)
NonBlankText = Annotated[str, msgspec.Meta(pattern=r"\A(?=\s*\S)[^\0]*\Z")]

_SYNTAX_REMEDY = "Put text in straight quotes, and a comma between the items of a list."
_SYNTAX_REMEDY_BY_SYMPTOM = {
    "```": "Take out the ``` lines that came with the pasted text.",
    "\xa0": "Replace the non-breaking spaces with plain ones.",
    "\\": "Put a path with backslashes in 'single' quotes.",
}
# A pattern for msgspec's message, then the cause and the remedy to show in its place.
_VALUE_ERRORS = (
    (r"missing required field `(\w+)`", "has no {}", "Add that key."),
    (r"matching regex", "is empty or holds a NUL", "Fill it in, or take it out."),
    (
        r"Invalid enum value (.*)",
        "cannot be {}",
        "`sigmart init` writes a file that shows the choices.",
    ),
    (r"`int` >= (\d+)", "must be at least {}", "Give a larger number."),
    (r"Expected `int", "must be a whole number", "Write it without quotes."),
    (r"Expected `[^`]*str", "must be text", "Put it in quotes."),
    (r"Expected `array", "must be a list of tables", "Start each entry with a [[...]] line."),
    (r"", "must be a table", "Write its name in [brackets] on a line above its keys."),
)


def read_toml(path: Path, model: type[Model]) -> Model:
    """Parse a TOML file and validate it against the model."""
    try:
        text = decode_text(path.read_bytes())
    except OSError as error:
        remedy = "Check the path and its permissions."
        raise SigmartError(path, f"cannot be read ({error.strerror})", remedy) from error
    except UnicodeDecodeError:
        raise SigmartError(path, "not UTF-8 text", "Save it as UTF-8.") from None
    try:
        document = tomllib.loads(re.sub(r"\r\n?", "\n", text))
    except (ValueError, RecursionError) as error:
        remedies = (fix for symptom, fix in _SYNTAX_REMEDY_BY_SYMPTOM.items() if symptom in text)
        remedy = next(remedies, _SYNTAX_REMEDY)
        raise SigmartError(path, f"not valid TOML: {error}", remedy) from None
    try:
        return msgspec.convert(document, model)
    except msgspec.ValidationError as error:
        raise SigmartError(path, *_explain(str(error), model)) from None


def keys_by_table(model: type[msgspec.Struct]) -> dict[str, tuple[str, ...]]:
    """List the keys of the model's top level, under "", and of each table in it."""
    tables = {"": model.__struct_fields__}
    for field in msgspec.structs.fields(model):
        for nested in _structs_in(field.type):
            tables[field.name] = nested.__struct_fields__
    return tables


def _structs_in(annotation: Any) -> Iterator[type[msgspec.Struct]]:
    if isinstance(annotation, type) and issubclass(annotation, msgspec.Struct):
        yield annotation
    for argument in get_args(annotation):
        yield from _structs_in(argument)


def _explain(message: str, model: type[msgspec.Struct]) -> tuple[str, str]:
    """Turn msgspec's message into a cause and a remedy. List items are counted from 1."""
    complaint, _, location = message.partition(" - at `$.")
    key = re.sub(r"(?<=\[)\d+", lambda index: str(int(index[0]) + 1), location.rstrip("`"))
    if unknown := re.search(r"unknown field `(.*)`", complaint, re.DOTALL):
        remedy = _suggest_key(unknown[1], key.partition("[")[0], keys_by_table(model))
        return f"{'.'.join(filter(None, [key, unknown[1]]))} is not a known key", remedy
    return next(
        (f"{key} {cause.format(*match.groups())}", remedy)
        for pattern, cause, remedy in _VALUE_ERRORS
        if (match := re.search(pattern, complaint))
    )


def _suggest_key(key: str, table: str, tables: dict[str, tuple[str, ...]]) -> str:
    """Say what to write in place of a key that the table does not have."""
    others = [(name, keys) for name, keys in tables.items() if name != table]
    elsewhere = {known: name for name, keys in reversed(others) for known in keys}  # the top wins
    if key not in elsewhere and (hint := did_you_mean(key, tables[table])):
        return hint
    if match := closest_match(key, elsewhere):
        place = f"under [{elsewhere[match]}]" if elsewhere[match] else "above the first [table]"
        return f"Put {match} {place}."
    return f"The keys here are {', '.join(tables[table])}."
