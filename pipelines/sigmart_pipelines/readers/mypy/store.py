"""The records of one cache, from files and databases, each with what its meta record says."""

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

REWRITE = "Delete this file and run mypy again to rewrite it."


class Meta(NamedTuple):
    module: str
    source: str  # the path of the file that mypy checked
    size: int
    hash: str
    written: int  # seconds; unlike a file's own time, it survives copying
    mypy: str  # the release that wrote it


class Record(NamedTuple):
    module: str
    entry: Entry
    meta: Meta | None = None
    is_binary: bool = False


def stored_records(bundle: Bundle, limits: Limits) -> tuple[list[Record], list[InputError]]:
    """Also what could not be opened at all."""
    by_path = {entry.path: entry for entry in bundle.entries}
    files, records = [], []
    failures: list[InputError] = []
    for entry in bundle.entries:
        try:
            if layout.cache_file(entry.path):
                files.append(entry)
            elif layout.is_database(entry):
                rows = sqlite.rows_as_entries(entry, by_path.get(f"{entry.path}-wal"), limits)
                records += _paired(rows, failures)
            elif not layout.is_side_file(entry.path):
                records += _loose_records(entry)
        except InputError as error:
            failures.append(error)
    return records + _paired(files, failures), failures


def _paired(entries: list[Entry], failures: list[InputError]) -> list[Record]:
    """The data records among the files of one store."""
    files = {file: entry for entry in entries if (file := layout.cache_file(entry.path))}
    records = []
    for (stem, role, encoding), entry in files.items():
        if role != "data":
            continue
        # Up to 1.19.0 a binary record's meta is JSON.
        beside = [layout.CacheFile(stem, "meta", suffix) for suffix in (encoding, "json")]
        meta = next(
            (
                _meta(files[candidate], candidate.encoding)
                for candidate in beside
                if candidate in files
            ),
            None,
        )
        module = meta.module if meta else layout.stated_module(entry)
        if module := module or layout.module_by_place(entry.path):
            records.append(Record(module, entry, meta, encoding == "ff"))
            continue
        try:
            records += _loose_records(entry)
        except InputError as error:
            failures.append(error)
    return records


def _meta(entry: Entry, encoding: str) -> Meta | None:
    """None if it is damaged: the data record can do without."""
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


def _loose_records(entry: Entry) -> Iterator[Record]:
    """Of a file under a name of the user's: one record, or several as a list or as lines."""
    if name := binary.module_name(entry.head):
        yield Record(name, entry, is_binary=True)
        return
    if entry.head[:1] == b"\0" and not entry.json_head:
        yield Record(posixpath.basename(entry.path).partition(".")[0], entry, is_binary=True)
        return
    documents = load_documents(entry.read(), entry.path, REWRITE, exact_integers=True)
    modules = [item for document in documents for item in _as_list(document)]
    for module in modules:
        if not isinstance(module, dict) or not isinstance(module.get("_fullname"), str):
            raise InputError(entry.path, "not the whole record of a module", REWRITE)
        own = in_memory(entry.path, json.dumps(module).encode(), entry) if modules[1:] else entry
        yield Record(module["_fullname"], own)


def _as_list(document: Any) -> list[Any]:
    return document if isinstance(document, list) else [document]
