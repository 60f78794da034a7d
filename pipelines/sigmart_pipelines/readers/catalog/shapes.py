"""Normalizes the various JSON layouts of catalogs into one listing."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from math import factorial, prod
from typing import Any, NamedTuple

from sigmart_pipelines.readers.catalog.nesting import Place, find_entries, is_dotted, objects_in
from sigmart_pipelines.readers.catalog.parameters import RawParam, choose_params, find_notation
from sigmart_pipelines.readers.records import CrossRef
from sigmart_pipelines.readers.syntax.naming import parent_of

_DOTTED = rb'"(?:[^"\s./]+\.)+[^"\s./]+"'
_LIST_OF_RECORDS = rb'"(?:full_name:?|qname)"\s*:\s*' + _DOTTED
_RECORD_KEY = rb'"(?:short name|parameters|params|signature|args_list|Matcher)"'
_RECORDS_BY_NAME = _DOTTED + rb"\s*:\s*\{\s*" + _RECORD_KEY
_PACKAGE = rb'^\{[^\[]{0,300}"package"\s*:[^\[]{0,300}"(?:modules|classes|functions)"\s*:\s*\['
_TEXT_SIGNATURE = rb'"signature"\s*:\s*"(?:\w+\.[\w.]+)?\('
_PARAMS_KEY = rb'"(?:params|parameters|args|args_list|arguments|attributes|signature)"\s*:'
_NAMED_PARAMS = rb'"name"\s*:\s*' + _DOTTED + rb"[^{]*" + _PARAMS_KEY + rb'\s*\[\s*\{\s*"name"'
_STRONG_EVIDENCE = re.compile(
    b"|".join((_LIST_OF_RECORDS, _RECORDS_BY_NAME, _PACKAGE, _TEXT_SIGNATURE, _NAMED_PARAMS))
)
_WEAK_EVIDENCE = re.compile(_PARAMS_KEY + rb'|"[\w.]+"\s*:\s*"(?:def )?\w*\(')


class CatalogRecord(NamedTuple):
    """One callable as the catalog lists it, before any repair."""

    full_name: str
    name: object
    params: list[RawParam] | str  # or the signature as text


@dataclass
class Listing:
    """What a catalog says about one version, independent of its JSON layout."""

    records: list[CatalogRecord] = field(default_factory=list)
    unusable: list[str] = field(default_factory=list)  # the names or numbers of skipped records
    classes: set[str] = field(default_factory=set)
    exports: list[tuple[str, CrossRef]] = field(default_factory=list)  # each with its package
    properties: set[str] = field(default_factory=set)
    package: str | None = None
    distribution: str | None = None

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


def parse_listings(documents: list[Any]) -> dict[str | None, Listing]:
    """Collect the records and package details from a catalog's JSON documents, by version."""
    # Several documents are the lines of JSON Lines, which are a list like any other.
    entries = find_entries(documents[0] if len(documents) == 1 else documents, Place())
    notation = find_notation(params for entry in entries for params in entry.params)
    listings: dict[str | None, Listing] = defaultdict(Listing)
    for entry in entries:
        listing, name = listings[entry.version], entry.full_name
        params = choose_params(entry.params, notation)
        if entry.kind == "class" and is_dotted(name):
            listing.classes.add(name)
        elif entry.kind == "property":
            listing.properties.add(name)
        if is_dotted(name) and params is not None:
            short_name = entry.fields.get("short name", entry.fields.get("name"))
            listing.records.append(CatalogRecord(name, short_name, params))
        elif entry.params or entry.kind != "class":
            listing.unusable.append(name[:80] or "one without a name")
    for document in objects_in(documents):
        if (version := document.get("version") or None) in list(listings):
            _read_package_details(document, listings[version])
    return listings


def _read_package_details(document: dict[str, Any], listing: Listing) -> None:
    for fact in ("package", "distribution"):
        if "package" in document and isinstance(value := document.get(fact), str) and value:
            setattr(listing, fact, value)
    for module in objects_in(document.get("modules")):
        for import_ in objects_in(module.get("from_imports")):
            target = f"{import_.get('module')}.{import_.get('declaration')}"
            package, name = module.get("name"), import_.get("alias") or import_.get("declaration")
            if is_dotted(target) and parent_of(target).startswith(f"{package}."):
                listing.exports.append((str(package), CrossRef(str(name), target, "package")))
