"""mypy's cache: one record for each module that a check reached."""

import sys
from collections import defaultdict
from collections.abc import Iterator

from sigmart_pipelines.inputs.text import load_json
from sigmart_pipelines.naming import library_of
from sigmart_pipelines.readers.mypy.layout import Record, claim, newest_records
from sigmart_pipelines.readers.mypy.symbols import read_module
from sigmart_pipelines.reading import Bundle, Context, Reader
from sigmart_pipelines.records import Diagnostic, Extract, Module, Severity
from sigmart_warehouse.errors import InputError
from sigmart_warehouse.libraries import STDLIB

_REMEDY = "Delete this file and run mypy again to rewrite it."
# mypy's stubs of the standard library also cover these, and modules that Python has dropped.
_STDLIB_ROOTS = sys.stdlib_module_names | {
    *("_typeshed", "_importlib_modulespec", "__main__", "annotationlib", "asynchat", "asyncore"),
    *("cgi", "compression", "distutils", "imp", "lib2to3", "macpath", "sre_constants", "telnetlib"),
}


def read(bundle: Bundle, context: Context) -> list[Extract]:
    libraries = defaultdict(list)
    for record in newest_records(bundle):
        root = library_of(record.module)
        libraries[STDLIB if root in _STDLIB_ROOTS else root].append(record)
    return [
        Extract(library, _modules(records, context), knows_defaults=False)
        for library, records in libraries.items()
    ]


def _modules(records: list[Record], context: Context) -> Iterator[Module]:
    yield from context.map(_read_record, records, sum(each.entry.size for each in records))


def _read_record(record: Record) -> Module:
    entry = record.entry
    try:
        return read_module(load_json(entry.read(), entry.path, _REMEDY))
    except InputError as error:
        failure = error
    except (AttributeError, IndexError, KeyError, RecursionError, TypeError, ValueError) as error:
        failure = InputError(entry.path, f"not a mypy record of a known shape ({error!r})", _REMEDY)
    severity: Severity = "error" if entry.is_named else "warning"
    problem = Diagnostic(entry.path, severity, "unreadable_module", failure.explanation)
    return Module(record.module, is_read=False, diagnostics=[problem])


READER = Reader("mypy", claim, read, order=-1)
