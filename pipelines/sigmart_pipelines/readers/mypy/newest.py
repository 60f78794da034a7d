"""Chooses among a cache's records. mypy never sweeps, so a folder keeps all its past states."""

import re
import sys
from collections import defaultdict

from sigmart_pipelines.readers.mypy.store import Record
from sigmart_pipelines.readers.syntax.naming import library_of
from sigmart_warehouse.core.libraries import STDLIB

# What only mypy's stubs have, or only some Pythons: a cache need not be for the one that reads it.
_NOT_IN_EVERY_PYTHON = """
    __main__ _colorize _compression _importlib_modulespec _interpchannels _interpqueues
    _interpreters _msi _remote_debugging _typeshed _zstd aifc annotationlib asynchat asyncore
    audioop binhex cgi cgitb chunk compression crypt distutils imghdr imp lib2to3 macpath mailcap
    msilib nis nntplib ossaudiodev pipes profiling smtpd sndhdr spwd sre_compile sre_constants
    sre_parse sunau telnetlib uu xdrlib xxlimited
"""
_STDLIB_ROOTS = sys.stdlib_module_names | set(_NOT_IN_EVERY_PYTHON.split())
_SHIPPED_WITH_STDLIB_STUBS = {"typing_extensions", "mypy_extensions"}
_PYTHON_FOLDER = re.compile(r".*/([23])\.(\d+)/")


def by_library(records: list[Record]) -> dict[str, list[Record]]:
    roots = defaultdict(list)
    for record in records:
        roots[library_of(record.module)].append(record)
    libraries: dict[str, list[Record]] = defaultdict(list)
    for root, members in sorted(roots.items()):
        libraries[STDLIB if _is_stdlib(root, members) else root] += members
    return libraries


def _is_stdlib(root: str, records: list[Record]) -> bool:
    """By where the source lay if that is told, since a project may be called `code` or `test`."""
    sources = [record.meta.source for record in records if record.meta]
    if not sources or root in _SHIPPED_WITH_STDLIB_STUBS:
        return root in _STDLIB_ROOTS
    return any(re.search(r"typeshed[^/]*/stdlib/", source) for source in sources)


def is_untagged(record: Record) -> bool:
    """Whether it is in the binary format of mypy 1.18, which no other release wrote."""
    if not record.is_binary or (record.meta and _release(record) >= (1, 19)):
        return False
    return record.entry.head[:1] == b"\0"


def newest(records: list[Record]) -> tuple[list[Record], list[str]]:
    """One record for each module of a library, and the modules that were left out.

    Those are the ones that only an earlier mypy wrote: they may be of another release of the
    library, or deleted since.
    """
    latest = max(map(_release, records))
    current = [record for record in records if _release(record) in (latest, ())]
    chosen = {record.module: record for record in sorted(current, key=_age)}
    left_out = {record.module for record in records} - chosen.keys()
    return [chosen[module] for module in sorted(chosen)], sorted(left_out)


def _release(record: Record) -> tuple[int, ...]:
    """Of mypy. Empty if it is not told."""
    match = record.meta and re.match(r"(\d{1,9})\.(\d{1,9})(?:\.(\d{1,9}))?", record.meta.mypy)
    return tuple(map(int, match.groups("0"))) if match else ()


def _age(record: Record) -> tuple[object, ...]:
    """Highest for the newest."""
    python = _PYTHON_FOLDER.match(record.entry.path)
    written = record.meta.written if record.meta else record.entry.modified // 10**9
    target = tuple(map(int, python.groups())) if python else ()
    return _release(record), written, target, record.entry.modified, record.entry.path
