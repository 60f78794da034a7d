"""mypy's cache: one record for each module that a check reached."""

from sigmart_pipelines.readers.interface import Bundle, Context, LazyModules, Reader, checked
from sigmart_pipelines.readers.mypy import binary
from sigmart_pipelines.readers.mypy.installed import Installed
from sigmart_pipelines.readers.mypy.layout import claim
from sigmart_pipelines.readers.mypy.newest import by_library, is_untagged, newest
from sigmart_pipelines.readers.mypy.store import REWRITE, Record, stored_records
from sigmart_pipelines.readers.mypy.symbols import read_module
from sigmart_pipelines.readers.mypy.types import RoundedIntegerError
from sigmart_pipelines.readers.records import Diagnostic, Extract, Module, Severity
from sigmart_pipelines.sources.files.entry import Entry
from sigmart_pipelines.sources.files.text import load_json
from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.core.libraries import STDLIB

_AS_JSON = (
    "Delete the cache and run mypy again; if mypy is newer than sigmart, "
    "add --no-fixed-format-cache, which writes JSON."
)
_UNTAGGED = (
    "mypy 1.18 wrote it in a trial binary format that sigmart does not read",
    "Run mypy again without --fixed-format-cache, or use mypy 1.19 or later.",
)
_BINARY_COST = 8  # a byte of a binary record is as much work as so many of JSON
_WRONG_SHAPE = (AttributeError, LookupError, RecursionError, TypeError, ValueError)


def read(bundle: Bundle, context: Context) -> list[Extract]:
    stored, failures = stored_records(bundle, context.limits)
    records = [record for record in stored if not is_untagged(record)]
    if {record.module for record in stored} - {record.module for record in records}:
        failures.append(InputError(bundle.origin, *_UNTAGGED))
    if failures and not records:
        raise failures[0]
    named = {entry.path for entry in bundle.entries if entry.is_named}
    notes = [_failure(error, error.subject in named, "skipped_file") for error in failures]
    installed = Installed(bundle.origin)
    extracts = []
    for library, candidates in by_library(records).items():
        chosen, left_out = newest(candidates)
        extract = Extract(library, _modules(chosen), False, diagnostics=list(notes))
        if left_out:
            extract.diagnostics.append(_left_out(bundle.origin, left_out))
        metas = [record.meta for record in chosen if record.meta]
        if library != STDLIB and (release := installed.release_of(metas)):
            extract.distribution, extract.version = release
        extracts.append(extract)
    return extracts


def _left_out(origin: str, modules: list[str]) -> Diagnostic:
    message = (
        f"{len(modules)} modules, such as {modules[0]}, were left out because only an earlier "
        "mypy wrote them. Run mypy on them again if they still exist."
    )
    return Diagnostic(origin, "warning", "stale_modules", message)


def _failure(error: InputError, is_named: bool, code: str) -> Diagnostic:
    severity: Severity = "error" if is_named else "warning"
    return Diagnostic(error.subject, severity, code, error.explanation)


def _modules(records: list[Record]) -> LazyModules[Record]:
    work = [record.entry.size * (_BINARY_COST if record.is_binary else 1) for record in records]
    return LazyModules(read_record, records, work)


def read_record(record: Record) -> Module:
    entry = record.entry
    try:
        module = _from_binary(entry) if record.is_binary else _from_json(entry)
        if module.module == record.module:
            return checked(module)
        cause = f"it describes {module.module}, not {record.module}"
        failure = InputError(entry.path, cause, REWRITE)
    except InputError as error:
        failure = error
    except binary.DecodeError as error:
        failure = InputError(entry.path, f"the binary record cannot be read: {error}", _AS_JSON)
    except _WRONG_SHAPE as error:
        failure = InputError(entry.path, f"not a mypy record of a known shape ({error!r})", REWRITE)
    problem = _failure(failure, entry.is_named, "unreadable_module")
    return Module(record.module, is_read=False, diagnostics=[problem])


def _from_binary(entry: Entry) -> Module:
    return read_module(binary.decode_module(entry.read()))


def _from_json(entry: Entry) -> Module:
    data = entry.read()
    try:
        return read_module(load_json(data, entry.path, REWRITE))
    except RoundedIntegerError:
        return read_module(load_json(data, entry.path, REWRITE, exact_integers=True))


READER = Reader("mypy", claim, read, order=-1)
