"""Signature catalogs: JSON lists of callables, usually scraped from documentation."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from sigmart_pipelines.inputs.entry import Entry
from sigmart_pipelines.inputs.text import load_json, split_title
from sigmart_pipelines.naming import library_of, parent_of
from sigmart_pipelines.readers.catalog.repairs import find_doubled_roots, repair
from sigmart_pipelines.reading import Bundle, Context, Reader
from sigmart_pipelines.records import Diagnostic, Extract, Module, Signature
from sigmart_warehouse.errors import InputError

_LOOKS_LIKE_CATALOG = re.compile(rb'\s*\[\s*\{.*"(full_name|params)"\s*:', re.DOTALL)


def claim(entries: Sequence[Entry]) -> Iterator[Bundle]:
    for entry in entries:
        if _LOOKS_LIKE_CATALOG.match(split_title(entry.head)[1]):
            yield Bundle(entry.path, (entry,))


def read(bundle: Bundle, context: Context) -> list[Extract]:
    origin = bundle.origin
    remedy = "Export the catalog again, or restore it from a copy."
    records = load_json(bundle.entries[0].read(), origin, remedy, exact_integers=True)
    modules: dict[str, Module] = {}
    known: dict[str, list[Signature]] = defaultdict(list)
    skipped = []
    doubled = find_doubled_roots({each["full_name"] for each in records if _is_record(each)})
    for number, record in enumerate(records, start=1):
        if not _is_record(record):
            message = f"record {number} lacks a dotted full_name or its params, and was skipped"
            skipped.append(Diagnostic(origin, "warning", "bad_record", message))
            continue
        signature, repairs = repair(
            record["full_name"], record.get("name"), record["params"], doubled
        )
        scope = parent_of(signature.full_name)
        module = modules.setdefault(scope, Module(scope, is_read=None))
        if signature in known[signature.full_name]:
            repairs = [("repeated_record", "an identical record was dropped")]
        else:
            known[signature.full_name].append(signature)
            module.signatures.append(signature)
        module.diagnostics += [
            Diagnostic(origin, "info", code, message, signature.full_name)
            for code, message in repairs
        ]
    if not modules:
        raise InputError(
            origin,
            "JSON, but none of its records describes a callable",
            'A catalog record looks like {"full_name": "pkg.f", "params": {"x": "1"}}.',
        )
    libraries = defaultdict(list)
    for name, module in modules.items():
        libraries[library_of(name)].append(module)
    return [
        Extract(library, members, knows_defaults=True, diagnostics=skipped)
        for library, members in libraries.items()
    ]


def _is_record(record: object) -> bool:
    return (
        isinstance(record, dict)
        and isinstance(record.get("params"), dict)
        and isinstance(name := record.get("full_name"), str)
        and "." in name
        and all(part.isidentifier() for part in name.split("."))
    )


READER = Reader("catalog", claim, read)
