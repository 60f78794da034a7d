"""Reads the settings of a pydantic model that decide which keywords its constructor accepts."""

import ast
import re
from collections.abc import Callable
from typing import NamedTuple

from sigmart_pipelines.readers.source.expressions import (
    keyword_arguments,
    parse_cached,
    string_value,
    word_of,
)
from sigmart_pipelines.readers.source.model import Assignment, ClassBinding, Target
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.values import dotted_name

_BY_NAME = ("populate_by_name", "validate_by_name", "allow_population_by_field_name")


def _to_pascal(name: str) -> str:
    return re.sub(r"(?<=[^_])_(?=[^_])", "", name.title())


_GENERATORS: dict[str, Callable[[str], str]] = {
    "pydantic.alias_generators.to_pascal": _to_pascal,
    "pydantic.alias_generators.to_camel": lambda name: name[0] + _to_pascal(name)[1:],
}


class ModelSettings(NamedTuple):
    """The configuration of a model, including what it inherits."""

    extra: str | None  # ignore, allow or forbid; None if it is unknown
    by_name: bool  # a field that has an alias can also be passed by its own name
    make_alias: Callable[[str], str] | None  # None if the library's own function does that


def read_model_settings(linker: Linker, model: ClassBinding) -> ModelSettings:
    """Read `model_config`, `class Config` and the class keywords of a model and its bases."""
    stated: dict[str, tuple[ClassBinding, ast.expr | None]] = {}
    bases = linker.mro(model)
    for base in reversed(bases):
        if isinstance(base, ClassBinding):
            stated |= {key: (base, value) for key, value in _read_own(linker, base).items()}
    is_strict = any(base.full_name.endswith(".BaseSettings") for base in bases)
    extra: str | None = "forbid" if is_strict else "ignore"
    if "extra" in stated:
        node = stated["extra"][1]
        extra = word if node and (word := word_of(node)) in ("ignore", "allow", "forbid") else None
    by_name = any(
        getattr(stated[key][1], "value", None) is True for key in _BY_NAME if key in stated
    )
    site, generator = stated.get("alias_generator", (model, ast.Constant(None)))
    if isinstance(generator, ast.Constant):
        return ModelSettings(extra, by_name, str)
    target = linker.resolve_at(site, dotted_name(generator) or "") if generator else None
    return ModelSettings(extra, by_name, _GENERATORS.get(target.full_name if target else ""))


def _read_own(linker: Linker, model: ClassBinding) -> dict[str, ast.expr | None]:
    found: dict[str, ast.expr | None] = {}
    for name in ("Config", "model_config"):
        if chosen := linker.resolve_binding(model, name):
            found |= _read_table(linker, chosen[1])
    return found | {key: parse_cached(text) for key, text in model.keywords.items()}


def _read_table(linker: Linker, table: Target) -> dict[str, ast.expr | None]:
    if isinstance(table, ClassBinding):
        return {
            name: parse_cached(setting.value or "") if isinstance(setting, Assignment) else None
            for base in reversed(linker.mro(table))
            if isinstance(base, ClassBinding)
            for name, (*_, setting) in base.bindings.items()
        }
    match parse_cached(table.value or "") if isinstance(table, Assignment) else None:
        case ast.Call() as call:
            return {**keyword_arguments(call)}
        case ast.Dict(keys, values):
            return {string_value(key) or "": value for key, value in zip(keys, values, strict=True)}
    return {"extra": None}
