"""The version of each reader, which decides what is read again after sigmart is upgraded.

Raise a reader's number when it gives different rows for the same input. Raise `TABLES` when a
change outside the readers does, as in `transform/` or `readers/syntax/`.
"""

from collections.abc import Iterable

TABLES = "tables"
VERSIONS = {TABLES: 3, "catalog": 2, "griffe": 2, "mypy": 2, "source": 7}


def reader_versions(sources: Iterable[str] | None = None) -> str:
    """Write the versions that the rows of these sources, or of all, depend on."""
    names = sorted(VERSIONS if sources is None else {TABLES, *sources} & VERSIONS.keys())
    return ",".join(f"{name}={VERSIONS[name]}" for name in names)


def are_current(fingerprint: str, sources: Iterable[str] | None) -> bool:
    """Whether a fingerprint starts with today's versions of these sources' readers, or of all."""
    return set(reader_versions(sources).split(",")) <= set(fingerprint.partition(" ")[0].split(","))
