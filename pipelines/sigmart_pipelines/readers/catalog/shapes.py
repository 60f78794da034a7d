"""Normalizes the various JSON layouts of catalogs into one listing."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from math import factorial, prod
from typing import Any, NamedTuple, TypeGuard

from sigmart_pipelines.readers.records import CrossRef, ParamKind
from sigmart_pipelines.readers.syntax.naming import parent_of
from sigmart_pipelines.readers.syntax.values import parse_expression

_NAME_KEYS = ("full_name", "full_name:", "qname", "name")
_PARAMS_KEYS = ("params", "parameters", "args_list", "signature")
_KINDS: dict[str, ParamKind] = {
    "POSITION_ONLY": "positional_only",
    "POSITION_OR_NAME": "positional_or_keyword",
    "NAME_ONLY": "keyword_only",
}
_STARS = {"POSITIONAL_VARARG": "*", "NAMED_VARARG": "**"}

_DOTTED = rb'"(?:[^"\s./]+\.)+[^"\s./]+"'
_LIST_OF_RECORDS = rb'"(?:full_name:?|qname)"\s*:\s*' + _DOTTED
_RECORD_KEY = rb'"(?:short name|parameters|params|signature|args_list|Matcher)"'
_RECORDS_BY_NAME = _DOTTED + rb"\s*:\s*\{\s*" + _RECORD_KEY
_PACKAGE = rb'^\{[^\[]{0,300}"package"\s*:[^\[]{0,300}"(?:modules|classes|functions)"\s*:\s*\['
_STRONG_EVIDENCE = re.compile(b"|".join((_LIST_OF_RECORDS, _RECORDS_BY_NAME, _PACKAGE)))
_WEAK_EVIDENCE = re.compile(
    rb'"(?:params|parameters|args_list|signature)"\s*:|' + _DOTTED + rb'\s*:\s*"\('
)


class RawParam(NamedTuple):
    """One entry of a parameter list, which may turn out to be a `*` marker or scraping damage."""

    key: str
    text: str | None = None  # the default
    has_default: bool | None = False
    kind: ParamKind | None = None


class CatalogRecord(NamedTuple):
    """One callable as the catalog lists it, before any repair."""

    full_name: str
    name: object
    params: list[RawParam] | str  # or the signature as text


@dataclass
class Listing:
    """The contents of a catalog, independent of its JSON layout."""

    records: list[CatalogRecord] = field(default_factory=list)
    unusable: list[str] = field(default_factory=list)  # the names or numbers of skipped records
    classes: set[str] = field(default_factory=set)
    exports: list[tuple[str, CrossRef]] = field(default_factory=list)  # each with its package
    package: str | None = None
    distribution: str | None = None
    version: str | None = None

    def is_sorted(self) -> bool:
        """Return whether too many parameter lists are alphabetical for that to be chance."""
        lists = [
            [i.key for i in record.params]
            for record in self.records
            if isinstance(record.params, list)
        ]
        is_ordered = all(keys == sorted(keys) for keys in lists)
        return is_ordered and prod(factorial(min(len(keys), 9)) for keys in lists) > 10**6


def looks_like_catalog(json_head: bytes, is_named: bool) -> bool:
    """Check the start of a JSON file. Weaker evidence is enough if the user named the file."""
    return bool(
        _STRONG_EVIDENCE.search(json_head) or (is_named and _WEAK_EVIDENCE.search(json_head))
    )


def parse_listing(documents: list[Any]) -> Listing:
    """Collect the records and package details from a catalog's JSON documents."""
    listing = Listing()
    raw = (pair for document in documents for pair in _iter_raw_records(document, listing))
    for number, (key, record) in enumerate(raw, start=1):
        fields = record if isinstance(record, dict) else {"params": record}
        full_name = key or _first_value(fields, _NAME_KEYS)
        params = _parse_params(_first_value(fields, _PARAMS_KEYS))
        full_name = full_name.strip() if isinstance(full_name, str) else ""
        if _is_dotted(full_name) and params is not None:
            listing.records.append(
                CatalogRecord(full_name, _first_value(fields, ("short name", "name")), params)
            )
        else:
            listing.unusable.append(full_name[:80] or f"record {number}")
    return listing


def _first_value(fields: dict[str, Any], keys: tuple[str, ...]) -> Any:
    return next((fields[key] for key in keys if fields.get(key) is not None), None)


def _is_dotted(name: object) -> TypeGuard[str]:
    return isinstance(name, str) and "." in name and all(map(str.isidentifier, name.split(".")))


def _iter_raw_records(document: Any, listing: Listing) -> Iterator[tuple[str | None, Any]]:
    """Yield each record, with its key if the catalog is an object keyed by name."""
    if isinstance(document, list):
        yield from ((None, record) for record in document)
    elif not isinstance(document, dict):
        yield None, document
    elif any(map(_is_dotted, document)):
        yield from document.items()
    elif (
        lists := []
        if _first_value(document, _PARAMS_KEYS) is not None
        else _find_record_lists(document)
    ):
        _read_package_details(document, listing)
        yield from ((None, record) for records in lists for record in records)
    else:  # a line of JSON Lines
        yield None, document


def _find_record_lists(document: dict[str, Any]) -> list[list[Any]]:
    """Find the lists of records in an object that also holds metadata."""
    return [
        value
        for value in document.values()
        if any(_first_value(record, _PARAMS_KEYS) is not None for record in _objects(value))
    ]


def _objects(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _read_package_details(document: dict[str, Any], listing: Listing) -> None:
    for fact in ("package", "distribution", "version"):
        if "package" in document and isinstance(value := document.get(fact), str) and value:
            setattr(listing, fact, value)
    classes = document.get("classes")
    for class_ in classes if isinstance(classes, list) else ():
        if _is_dotted(name := class_.get("qname") if isinstance(class_, dict) else class_):
            listing.classes.add(name)
    for module in _objects(document.get("modules")):
        for import_ in _objects(module.get("from_imports")):
            target = f"{import_.get('module')}.{import_.get('declaration')}"
            package, name = module.get("name"), import_.get("alias") or import_.get("declaration")
            if _is_dotted(target) and parent_of(target).startswith(f"{package}."):
                listing.exports.append((str(package), CrossRef(str(name), target, "package")))


def _parse_params(value: Any) -> list[RawParam] | str | None:
    if isinstance(value, dict):
        return [RawParam(key, _as_text(text), text is not None) for key, text in value.items()]
    if isinstance(value, list):
        items = [item for item in map(_parse_param, value) if item]
        return _doubt_late_required(items, value) if len(items) == len(value) else None
    return value if isinstance(value, str) else None


def _doubt_late_required(items: list[RawParam], written: list[Any]) -> list[RawParam]:
    """The crawler that writes pairs also writes "None" for defaults such as -1 and (1, 2)."""
    first = next((place for place, item in enumerate(items) if item.has_default), len(items))
    return [
        item._replace(has_default=None) if place > first and pair == [item.key, "None"] else item
        for place, (item, pair) in enumerate(zip(items, written, strict=True))
    ]


def _parse_param(value: Any) -> RawParam | None:
    match value:
        case str(name):  # only a name, so it is unknown whether there is a default
            return RawParam(name, has_default=None)
        case [str(name), str(text)] if text.startswith("default="):
            # The crawler that writes this layout truncates values, such as 1e-4 to 1e.
            text = text.removeprefix("default=").replace("\u2018", "'").replace("\u2019", "'")
            return RawParam(name, text if parse_expression(text) else None, True)
        case [str(name), "None" | None]:
            return RawParam(name)
        case {"name": str(name)}:
            passing = str(value.get("assigned_by"))
            text = _first_value(value, ("default_value", "default"))
            has_default_field = "default_value" in value or "default" in value
            key = _STARS.get(passing, "") + name
            has_default = (text is not None) if has_default_field else None
            return RawParam(key, _as_text(text), has_default, _KINDS.get(passing))
    return None


def _as_text(value: object) -> str | None:
    """Return a default as source text. Some catalogs hold JSON values instead."""
    return value if value is None or isinstance(value, str) else repr(value)
