"""Collects the records of one cache from files and databases, paired with their meta records."""

import json
import posixpath
from collections.abc import Iterator
from typing import Any, NamedTuple

from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.readers.interface import Bundle
from sigmart_pipelines.readers.mypy import binary, layout, sqlite
from sigmart_pipelines.sources.files.entry import Entry, in_memory
from sigmart_pipelines.sources.files.text import load_documents, load_json
from sigmart_warehouse.core.errors import InputError

REWRITE_REMEDY = "Delete this file and run mypy again to rewrite it."


class Meta(NamedTuple):
    """The fields of a meta record, which describes the source file behind a data record."""

    module: str
    source: str  # the path of the file that mypy checked
    size: int
    hash: str
    written: int  # seconds; unlike a file's own time, it survives copying
    mypy: str  # the version of mypy that wrote it


class CacheRecord(NamedTuple):
    """The data record of one module, not yet parsed."""

    module: str
    entry: Entry
    meta: Meta | None = None
    is_binary: bool = False


def collect_records(bundle: Bundle, limits: Limits) -> tuple[list[CacheRecord], list[InputError]]:
    """Return the cache's records, and an error for each file that could not be opened."""
    by_path = {entry.path: entry for entry in bundle.entries}
    files, records = [], []
    failures: list[InputError] = []
    for entry in bundle.entries:
        try:
            if layout.parse_cache_path(entry.path):
                files.append(entry)
            elif layout.is_database(entry):
                rows = sqlite.read_rows(entry, by_path.get(f"{entry.path}-wal"), limits)
                records += _pair_with_meta(rows, failures)
            elif not layout.is_side_file(entry.path):
                records += _read_loose_records(entry)
        except InputError as error:
            failures.append(error)
    return records + _pair_with_meta(files, failures), failures


def _pair_with_meta(entries: list[Entry], failures: list[InputError]) -> list[CacheRecord]:
    """Find the data records among the entries, and pair each with its meta record."""
    files = {file: entry for entry in entries if (file := layout.parse_cache_path(entry.path))}
    records = []
    for (stem, role, encoding), entry in files.items():
        if role != "data":
            continue
        # Up to 1.19.0 a binary record's meta is JSON.
        beside = [layout.CacheFile(stem, "meta", suffix) for suffix in (encoding, "json")]
        meta = next(
            (
                _read_meta(files[candidate], candidate.encoding)
                for candidate in beside
                if candidate in files
            ),
            None,
        )
        module = meta.module if meta else layout.peek_module_name(entry)
        if module := module or layout.module_name_from_path(entry.path):
            records.append(CacheRecord(module, entry, meta, encoding == "ff"))
            continue
        try:
            records += _read_loose_records(entry)
        except InputError as error:
            failures.append(error)
    return records


def _read_meta(entry: Entry, encoding: str) -> Meta | None:
    """Read a meta record. None if it is damaged, since the data record is usable without it."""
    try:
        data = entry.read()
        fields = binary.decode_meta(data) if encoding == "ff" else load_json(data, entry.path, "")
        return Meta(
            str(fields["id"]),
            str(fields["path"]).replace("\\", "/"),
            int(fields["size"]),
            str(fields["hash"]),
            int(fields["data_mtime"]),
            str(fields["version_id"]),
        )
    except (InputError, KeyError, TypeError, ValueError, OverflowError):
        return None


def _read_loose_records(entry: Entry) -> Iterator[CacheRecord]:
    """Read a renamed file, which holds one record, or several as a JSON list or JSON Lines."""
    if name := binary.read_module_name(entry.head):
        yield CacheRecord(name, entry, is_binary=True)
        return
    if entry.head[:1] == b"\0" and not entry.json_head:
        yield CacheRecord(posixpath.basename(entry.path).partition(".")[0], entry, is_binary=True)
        return
    documents = load_documents(entry.read(), entry.path, REWRITE_REMEDY, exact_integers=True)
    modules = [item for document in documents for item in _as_list(document)]
    for module in modules:
        if not isinstance(module, dict) or not isinstance(module.get("_fullname"), str):
            raise InputError(
                entry.path,
                "the file does not contain a complete mypy module record",
                REWRITE_REMEDY,
            )
        own = in_memory(entry.path, json.dumps(module).encode(), entry) if modules[1:] else entry
        yield CacheRecord(module["_fullname"], own)


def _as_list(document: Any) -> list[Any]:
    return document if isinstance(document, list) else [document]
