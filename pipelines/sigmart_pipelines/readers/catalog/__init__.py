"""Reads signature catalogs: JSON lists of callables, usually scraped from documentation."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from operator import attrgetter

from sigmart_pipelines.readers.catalog.scopes import group_into_modules
from sigmart_pipelines.readers.catalog.shapes import Listing, looks_like_catalog, parse_listings
from sigmart_pipelines.readers.catalog.signatures import (
    SKIPPED_PARAM,
    find_doubled_roots,
    repair_record,
)
from sigmart_pipelines.readers.interface import Bundle, Context, Item, Reader
from sigmart_pipelines.readers.records import Diagnostic, Extract, Module, Signature
from sigmart_pipelines.readers.syntax.naming import library_of
from sigmart_pipelines.sources.files.entry import Entry
from sigmart_pipelines.sources.files.text import load_documents
from sigmart_warehouse.core.errors import InputError

_SORTED = (
    "the catalog lists parameters in alphabetical order, so their real positions are unknown. "
    "To keep them, save the catalog without sorting its keys."
)


def claim(entries: Sequence[Entry]) -> Iterator[Bundle]:
    """Yield a bundle for each JSON file that looks like a catalog."""
    for entry in entries:
        if looks_like_catalog(entry.json_head, entry.is_named):
            yield Bundle(entry.path, (entry,))


def read(bundle: Bundle, context: Context) -> list[Extract]:
    """Parse and repair a catalog, and return one extract for each library and version in it."""
    origin = bundle.origin
    remedy = "Export the catalog again, or restore it from a copy."
    # No variable holds the bytes or the JSON, so that each is freed after its use.
    listings = parse_listings(
        load_documents(bundle.entries[0].read(), origin, remedy, exact_integers=True)
    )
    # These have no extract to carry their warnings.
    empty = [listing for listing in listings.values() if not listing.records]
    extracts = [
        extract
        for version, listing in listings.items()
        for extract in _build_extracts(listing, version, origin)
    ]
    if not extracts:
        raise InputError(
            origin,
            "no record in this JSON file has both a dotted name and parameters",
            'A catalog record looks like {"full_name": "pkg.f", "params": {"x": "1"}}.',
        )
    for listing in empty:
        extracts[0].diagnostics = [*extracts[0].diagnostics, *_warn_of_skipped(listing, origin)]
    return extracts


def _build_extracts(listing: Listing, version: str | None, origin: str) -> list[Extract]:
    is_sorted = listing.is_sorted()
    signatures, repairs = _repair_records(listing, is_sorted, origin)
    if not signatures:
        return []
    libraries = defaultdict(list)
    for module in group_into_modules(signatures, repairs, listing):
        libraries[library_of(module.module)].append(module)
    for modules in libraries.values():
        modules.sort(key=attrgetter("module"))  # so that their frames need no sorting
    warnings = list(_warn_of_skipped(listing, origin))
    if is_sorted:
        warnings.append(Diagnostic(origin, "warning", "sorted_params", _SORTED))
    extracts = [
        Extract(library, _consume(modules), _knows_defaults(modules), diagnostics=warnings)
        for library, modules in libraries.items()
    ]
    for extract in extracts:
        if extract.library == library_of(listing.package or extract.library):
            extract.version, extract.distribution = version, listing.distribution
    return extracts


def _consume(items: list[Item]) -> Iterator[Item]:
    """Yield the items and empty the list, so that a large catalog is never in memory twice."""
    items.reverse()
    while items:
        yield items.pop()


def _repair_records(
    listing: Listing, is_sorted: bool, origin: str
) -> tuple[list[Signature], list[Diagnostic]]:
    known: dict[str, list[Signature]] = defaultdict(list)
    notes = []
    doubled = find_doubled_roots({record.full_name for record in listing.records})
    for record in _consume(listing.records):
        signature, repairs = repair_record(record, doubled, is_sorted)
        if signature is None:
            listing.unusable.append(record.full_name)
            continue
        name = signature.full_name
        # Compared as text, because nan does not equal itself.
        if name in known and repr(signature) in map(repr, known[name]):
            repairs = [("repeated_record", "a duplicate of this record was dropped")]
        else:
            known[name].append(signature)
        notes += [
            Diagnostic(origin, "warning" if code == SKIPPED_PARAM else "info", code, message, name)
            for code, message in repairs
        ]
    return [signature for signatures in known.values() for signature in signatures], notes


def _warn_of_skipped(listing: Listing, origin: str) -> Iterator[Diagnostic]:
    if skipped := listing.unusable:
        examples = ", ".join(skipped[:3]) + (", ..." if skipped[3:] else "")
        message = (
            f"skipped {len(skipped)} of the records for lack of a dotted name or "
            f"readable parameters: {examples}"
        )
        yield Diagnostic(origin, "warning", "bad_record", message)


def _knows_defaults(modules: list[Module]) -> bool:
    """Return False for a catalog that lists only parameter names."""
    params = [
        param for module in modules for signature in module.signatures for param in signature.params
    ]
    return any(param.default for param in params) or None not in {
        param.has_default for param in params
    }


READER = Reader("catalog", claim, read, order=1)
