"""Normalizes the ways in which catalogs write a callable's parameters."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple, get_args

from sigmart_pipelines.readers.records import ParamKind
from sigmart_pipelines.readers.syntax.signature_text import parse_signature
from sigmart_pipelines.readers.syntax.values import parse_expression

_KINDS: dict[str, ParamKind] = {
    **{kind: kind for kind in get_args(ParamKind)},
    "position_only": "positional_only",
    "position_or_name": "positional_or_keyword",
    "name_only": "keyword_only",
    "positional_vararg": "var_positional",
    "named_vararg": "var_keyword",
}
_STARS: dict[ParamKind | None, str] = {"var_positional": "*", "var_keyword": "**"}
_DEFAULT_KEYS = ("default_value", "default")
_DETAIL_KEYS = {*_DEFAULT_KEYS, "annotation", "kind", "optional", "required", "type"}
_PYTHON_SPELLING = re.compile(r"""None|True|False|'.*'|".*\"""")
_NUMBER = re.compile(r"-? ?\.?\d[\d.e+-]*")


class RawParam(NamedTuple):
    """One entry of a parameter list, which may turn out to be a `*` marker or scraping damage."""

    key: str
    text: str | None = None  # the default
    has_default: bool | None = False
    kind: ParamKind | None = None


class Notation(NamedTuple):
    """How one catalog writes defaults, which a single parameter does not show."""

    is_json: bool  # "slow" is a string, where it would otherwise be a name
    omits_required: bool  # a required parameter has no `default`, so null is the value None


def find_notation(parameter_lists: Iterable[Any]) -> Notation:
    """Take defaults for JSON values if more are written as `0.5` and `true` than as `"0.5"`."""
    balance, omits = 0, False
    for written in parameter_lists:
        if isinstance(written, str):
            continue
        for item in written.values() if isinstance(written, dict) else written:
            if is_details(item):
                omits |= not any(key in item for key in _DEFAULT_KEYS)
                value = _default_of(item)
            else:
                value = item if isinstance(written, dict) else None
            if isinstance(value, str):
                balance -= bool(_PYTHON_SPELLING.fullmatch(value) or _NUMBER.fullmatch(value))
            elif value is not None:
                balance += 1
    return Notation(balance > 0, balance > 0 and omits)


def choose_params(candidates: list[Any], notation: Notation) -> list[RawParam] | str | None:
    """Parse a record's lists of parameters, and return the one that gives the most defaults."""
    parsed = [_parse_params(written, notation) for written in candidates]
    usable = [params for params in parsed if params is not None]
    return max(usable, key=_count_defaults) if len(usable) > 1 else next(iter(usable), None)


def _count_defaults(params: list[RawParam] | str) -> tuple[int, int]:
    if not isinstance(params, str):
        return sum(param.text is not None for param in params), len(params)
    if signature := parse_signature(params):
        # Text wins a tie, because it also has the parameters' kinds and annotations.
        return sum(bool(param.default) for param in signature.params), len(signature.params) + 1
    return -1, 0


def _parse_params(written: Any, notation: Notation) -> list[RawParam] | str | None:
    if isinstance(written, str):
        return written
    if isinstance(written, dict):
        return [
            _parse_details(key, value, notation)
            if is_details(value)
            else RawParam(key, _as_text(value, notation), value is not None)
            for key, value in written.items()
        ]
    items = [item for value in written if (item := _parse_param(value, notation))]
    return _doubt_late_required(items, written) if len(items) == len(written) else None


def _doubt_late_required(items: list[RawParam], written: list[Any]) -> list[RawParam]:
    """The crawler that writes pairs also writes "None" for defaults such as -1 and (1, 2)."""
    first = next((place for place, item in enumerate(items) if item.has_default), len(items))
    return [
        item._replace(has_default=None) if place > first and pair == [item.key, "None"] else item
        for place, (item, pair) in enumerate(zip(items, written, strict=True))
    ]


def _parse_param(value: Any, notation: Notation) -> RawParam | None:
    match value:
        case str() if "=" in value:
            name, _, text = value.partition("=")
            return RawParam(name.partition(":")[0], text.strip(), True)
        case str(name):  # only a name, so it is unknown whether there is a default
            return RawParam(name, has_default=None)
        case [str(name), str(text)] if text.startswith("default="):
            # The crawler that writes this layout truncates values, such as 1e-4 to 1e.
            text = text.removeprefix("default=").replace("\u2018", "'").replace("\u2019", "'")
            return RawParam(name, text if parse_expression(text) else None, True)
        case [str(name), "None" | None]:
            return RawParam(name)
        case {"name": str(name)}:
            return _parse_details(name, value, notation)
    return None


def is_details(value: object) -> bool:
    """Return whether the value describes a parameter, as opposed to being its default."""
    return isinstance(value, dict) and ("name" in value or not _DETAIL_KEYS.isdisjoint(value))


def _default_of(details: dict[str, Any]) -> Any:
    return next((details[key] for key in _DEFAULT_KEYS if key in details), None)


def _parse_details(name: str, details: dict[str, Any], notation: Notation) -> RawParam:
    passing = str(details.get("assigned_by") or details.get("kind"))
    kind = _KINDS.get(re.sub("[ -]", "_", passing.lower()))
    if stars := _STARS.get(kind):
        return RawParam(stars + name.lstrip("*"))
    if details.get("required") is True or details.get("has_default") is False:
        return RawParam(name, kind=kind)
    value, is_stated = _default_of(details), any(key in details for key in _DEFAULT_KEYS)
    is_optional = details.get("required") is False or any(
        details.get(key) is True for key in ("optional", "is_optional", "has_default")
    )
    if value is not None:
        return RawParam(name, _as_text(value, notation), True, kind)
    if is_stated and (notation.omits_required or (notation.is_json and is_optional)):
        return RawParam(name, "None", True, kind)
    is_known = is_optional or is_stated or notation.omits_required
    return RawParam(name, None, is_optional if is_known else None, kind)


def _as_text(value: object, notation: Notation) -> str | None:
    """Return a default as source text. Among JSON values, "None" may mean either, so is unknown."""
    if not isinstance(value, str):
        return None if value is None else repr(value)
    if not notation.is_json:
        return value
    return None if _PYTHON_SPELLING.fullmatch(value) else repr(value)
