"""Reads mypy's cache, which holds one record for each module that mypy checked."""

from sigmart_pipelines.readers.interface import (
    Bundle,
    Context,
    LazyModules,
    Reader,
    validate_module,
)
from sigmart_pipelines.readers.mypy import binary
from sigmart_pipelines.readers.mypy.installed import DistributionFinder
from sigmart_pipelines.readers.mypy.layout import claim
from sigmart_pipelines.readers.mypy.newest import group_by_library, is_untagged, select_newest
from sigmart_pipelines.readers.mypy.store import REWRITE_REMEDY, CacheRecord, collect_records
from sigmart_pipelines.readers.mypy.symbols import read_module
from sigmart_pipelines.readers.mypy.types import RoundedIntegerError
from sigmart_pipelines.readers.records import Diagnostic, Extract, Module, Severity
from sigmart_pipelines.sources.files.entry import Entry
from sigmart_pipelines.sources.files.text import load_json
from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.core.libraries import STDLIB

_JSON_REMEDY = (
    "Delete the cache and run mypy again. If your mypy is newer than sigmart, "
    "add --no-fixed-format-cache so that it writes JSON."
)
_UNTAGGED = (
    "the cache is in mypy 1.18's experimental binary format, which sigmart cannot read",
    "Run mypy again without --fixed-format-cache, or use mypy 1.19 or later.",
)
_BINARY_COST = 8  # reading a binary byte costs as much as this many bytes of JSON
_STRUCTURE_ERRORS = (AttributeError, LookupError, RecursionError, TypeError, ValueError)


def read(bundle: Bundle, context: Context) -> list[Extract]:
    """Return one extract for each library in the cache, from its newest records."""
    stored, failures = collect_records(bundle, context.limits)
    records = [record for record in stored if not is_untagged(record)]
    if {record.module for record in stored} - {record.module for record in records}:
        failures.append(InputError(bundle.origin, *_UNTAGGED))
    if failures and not records:
        raise failures[0]
    named = {entry.path for entry in bundle.entries if entry.is_named}
    notes = [_to_diagnostic(error, error.subject in named, "skipped_file") for error in failures]
    installed = DistributionFinder(bundle.origin)
    extracts = []
    for library, candidates in group_by_library(records).items():
        chosen, stale = select_newest(candidates)
        extract = Extract(library, _lazy_modules(chosen), False, diagnostics=list(notes))
        if stale:
            extract.diagnostics.append(_stale_modules_warning(bundle.origin, stale))
        metas = [record.meta for record in chosen if record.meta]
        if library != STDLIB and (release := installed.find_distribution(metas)):
            extract.distribution, extract.version = release
        extracts.append(extract)
    return extracts


def _stale_modules_warning(origin: str, modules: list[str]) -> Diagnostic:
    message = (
        f"{len(modules)} modules, such as {modules[0]}, were skipped because only an earlier "
        "version of mypy wrote them. Run mypy on them again if they still exist."
    )
    return Diagnostic(origin, "warning", "stale_modules", message)


def _to_diagnostic(error: InputError, is_named: bool, code: str) -> Diagnostic:
    severity: Severity = "error" if is_named else "warning"
    return Diagnostic(error.subject, severity, code, error.explanation)


def _lazy_modules(records: list[CacheRecord]) -> LazyModules[CacheRecord]:
    work = [record.entry.size * (_BINARY_COST if record.is_binary else 1) for record in records]
    return LazyModules(read_record, records, work)


def read_record(record: CacheRecord) -> Module:
    """Read one module. A damaged record gives an unread module with a diagnostic."""
    entry = record.entry
    try:
        module = _read_binary(entry) if record.is_binary else _read_json(entry)
        if module.module == record.module:
            return validate_module(module)
        cause = f"the record describes the module {module.module}, but {record.module} was expected"
        failure = InputError(entry.path, cause, REWRITE_REMEDY)
    except InputError as error:
        failure = error
    except binary.DecodeError as error:
        failure = InputError(entry.path, f"the binary record cannot be read: {error}", _JSON_REMEDY)
    except _STRUCTURE_ERRORS as error:
        failure = InputError(
            entry.path, f"the mypy record has an unknown structure ({error!r})", REWRITE_REMEDY
        )
    problem = _to_diagnostic(failure, entry.is_named, "unreadable_module")
    return Module(record.module, is_read=False, diagnostics=[problem])


def _read_binary(entry: Entry) -> Module:
    return read_module(binary.decode_module(entry.read()))


def _read_json(entry: Entry) -> Module:
    data = entry.read()
    try:
        return read_module(load_json(data, entry.path, REWRITE_REMEDY))
    except RoundedIntegerError:
        return read_module(load_json(data, entry.path, REWRITE_REMEDY, exact_integers=True))


READER = Reader("mypy", claim, read, order=-1)
