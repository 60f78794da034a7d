"""Selects the current records of a cache, from which mypy never deletes the outdated ones."""

import re
from collections import defaultdict

from sigmart_pipelines.readers.mypy.store import CacheRecord
from sigmart_pipelines.readers.syntax.naming import STDLIB_MODULES, library_of, public_twin
from sigmart_warehouse.core.libraries import STDLIB

# Further modules that exist only in mypy's stubs or in some Python versions. A cache may be for a
# different version than the one that runs sigmart.
_ONLY_IN_SOME_CACHES = """
    __main__ _colorize _compression _importlib_modulespec _interpchannels _interpqueues
    _interpreters _msi _remote_debugging _typeshed _zstd binhex macpath sre_compile sre_constants
    sre_parse xxlimited
"""
_STDLIB_ROOTS = STDLIB_MODULES | set(_ONLY_IN_SOME_CACHES.split())
_SHIPPED_WITH_STDLIB_STUBS = {"typing_extensions", "mypy_extensions"}
_PYTHON_FOLDER = re.compile(r".*/([23])\.(\d+)/")


def group_by_library(records: list[CacheRecord]) -> dict[str, list[CacheRecord]]:
    """Group records by top-level package.

    The standard library is one group, and a private package such as `_pytest` joins its namesake.
    """
    roots = defaultdict(list)
    for record in records:
        roots[library_of(record.module)].append(record)
    libraries: dict[str, list[CacheRecord]] = defaultdict(list)
    stdlib = {root for root, members in roots.items() if _is_stdlib(root, members)}
    for root, members in sorted(roots.items()):
        twin = public_twin(root)
        library = twin if twin in roots and twin not in stdlib else root
        libraries[STDLIB if root in stdlib else library] += members
    return libraries


def _is_stdlib(root: str, records: list[CacheRecord]) -> bool:
    """Decide by source path where it is known, since a project may be named `code` or `test`."""
    sources = [record.meta.source for record in records if record.meta]
    if not sources or root in _SHIPPED_WITH_STDLIB_STUBS:
        return root in _STDLIB_ROOTS
    return any(re.search(r"typeshed[^/]*/stdlib/", source) for source in sources)


def is_untagged(record: CacheRecord) -> bool:
    """Return whether the record is in the experimental binary format that only mypy 1.18 wrote."""
    if not record.is_binary or (record.meta and _mypy_version(record) >= (1, 19)):
        return False
    return record.entry.head[:1] == b"\0"


def select_newest(records: list[CacheRecord]) -> tuple[list[CacheRecord], list[str]]:
    """Return the newest record of each module, and the names of the stale modules.

    A module is stale if only an earlier version of mypy wrote it. It may belong to another release
    of the library, or have been deleted since.
    """
    latest = max(map(_mypy_version, records))
    current = [record for record in records if _mypy_version(record) in (latest, ())]
    chosen = {record.module: record for record in sorted(current, key=_recency)}
    stale = {record.module for record in records} - chosen.keys()
    return [chosen[module] for module in sorted(chosen)], sorted(stale)


def _mypy_version(record: CacheRecord) -> tuple[int, ...]:
    """Return the version of mypy that wrote the record. Empty if it is unknown."""
    match = record.meta and re.match(r"(\d{1,9})\.(\d{1,9})(?:\.(\d{1,9}))?", record.meta.mypy)
    return tuple(map(int, match.groups("0"))) if match else ()


def _recency(record: CacheRecord) -> tuple[object, ...]:
    """Return a sort key that is highest for the newest record."""
    python = _PYTHON_FOLDER.match(record.entry.path)
    written = record.meta.written if record.meta else record.entry.modified // 10**9
    target = tuple(map(int, python.groups())) if python else ()
    return _mypy_version(record), written, target, record.entry.modified, record.entry.path
