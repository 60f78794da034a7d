"""The shapes in which people keep catalogs, each turned into one plain listing."""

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
_TELLING = re.compile(b"|".join((_LIST_OF_RECORDS, _RECORDS_BY_NAME, _PACKAGE)))
_HINT = re.compile(rb'"(?:params|parameters|args_list|signature)"\s*:|' + _DOTTED + rb'\s*:\s*"\(')


class Item(NamedTuple):
    """One entry of a list of parameters, which may turn out to be a marker or damage."""

    key: str
    text: str | None = None  # the default
    has_default: bool | None = False
    kind: ParamKind | None = None


class Record(NamedTuple):
    full_name: str
    name: object
    params: list[Item] | str  # or the signature as text


@dataclass
class Listing:
    records: list[Record] = field(default_factory=list)
    unusable: list[str] = field(default_factory=list)  # the name or number of each
    classes: set[str] = field(default_factory=set)
    exports: list[tuple[str, CrossRef]] = field(default_factory=list)  # each with its package
    package: str | None = None
    distribution: str | None = None
    version: str | None = None

    def is_sorted(self) -> bool:
        """Whether it was saved with sorted keys: so much order would be no accident."""
        lists = [
            [i.key for i in record.params]
            for record in self.records
            if isinstance(record.params, list)
        ]
        is_ordered = all(keys == sorted(keys) for keys in lists)
        return is_ordered and prod(factorial(min(len(keys), 9)) for keys in lists) > 10**6


def looks_like_catalog(json_head: bytes, is_named: bool) -> bool:
    """A file that the user named gets the benefit of the doubt."""
    return bool(_TELLING.search(json_head) or (is_named and _HINT.search(json_head)))


def listing_of(documents: list[Any]) -> Listing:
    listing = Listing()
    raw = (pair for document in documents for pair in _raw_records(document, listing))
    for number, (key, record) in enumerate(raw, start=1):
        fields = record if isinstance(record, dict) else {"params": record}
        full_name = key or _first(fields, _NAME_KEYS)
        params = _params(_first(fields, _PARAMS_KEYS))
        full_name = full_name.strip() if isinstance(full_name, str) else ""
        if _is_dotted(full_name) and params is not None:
            listing.records.append(
                Record(full_name, _first(fields, ("short name", "name")), params)
            )
        else:
            listing.unusable.append(full_name[:80] or f"record {number}")
    return listing


def _first(fields: dict[str, Any], keys: tuple[str, ...]) -> Any:
    return next((fields[key] for key in keys if fields.get(key) is not None), None)


def _is_dotted(name: object) -> TypeGuard[str]:
    return isinstance(name, str) and "." in name and all(map(str.isidentifier, name.split(".")))


def _raw_records(document: Any, listing: Listing) -> Iterator[tuple[str | None, Any]]:
    """Each with its key, where records are kept by name."""
    if isinstance(document, list):
        yield from ((None, record) for record in document)
    elif not isinstance(document, dict):
        yield None, document
    elif any(map(_is_dotted, document)):
        yield from document.items()
    elif lists := [] if _first(document, _PARAMS_KEYS) is not None else _record_lists(document):
        _note_package(document, listing)
        yield from ((None, record) for records in lists for record in records)
    else:  # a line of JSON Lines
        yield None, document


def _record_lists(document: dict[str, Any]) -> list[list[Any]]:
    """Of an object that holds the records under some key, beside facts about them."""
    return [
        value
        for value in document.values()
        if any(_first(record, _PARAMS_KEYS) is not None for record in _objects(value))
    ]


def _objects(value: Any) -> list[dict[str, Any]]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _note_package(document: dict[str, Any], listing: Listing) -> None:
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


def _params(value: Any) -> list[Item] | str | None:
    if isinstance(value, dict):
        return [Item(key, _as_text(text), text is not None) for key, text in value.items()]
    if isinstance(value, list):
        items = [item for item in map(_item, value) if item]
        return items if len(items) == len(value) else None
    return value if isinstance(value, str) else None


def _item(value: Any) -> Item | None:
    match value:
        case str(name):  # a default may exist, but is not told
            return Item(name, has_default=None)
        case [str(name), str(text)] if text.startswith("default="):
            # The crawler of this shape cuts values short, as 1e for 1e-4.
            text = text.removeprefix("default=").replace("\u2018", "'").replace("\u2019", "'")
            return Item(name, text if parse_expression(text) else None, True)
        case [str(name), "None" | None]:
            return Item(name)
        case {"name": str(name)}:
            passing = str(value.get("assigned_by"))
            text = _first(value, ("default_value", "default"))
            is_told = "default_value" in value or "default" in value
            key = _STARS.get(passing, "") + name
            has_default = (text is not None) if is_told else None
            return Item(key, _as_text(text), has_default, _KINDS.get(passing))
    return None


def _as_text(value: object) -> str | None:
    """Defaults should be source text, but some catalogs hold JSON values."""
    return value if value is None or isinstance(value, str) else repr(value)
