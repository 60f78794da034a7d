"""Selects the loaded snapshot for a library and version that a user names."""

from collections.abc import Sequence
from typing import NamedTuple

from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.core.libraries import matches_library, namespace_distribution, normalize_name
from sigmart_warehouse.core.versions import version_key
from sigmart_warehouse.query.query import Query

SOURCE_PREFERENCE = (
    "source",
    "griffe",
    "mypy",
    "catalog",
)  # best first; any other comes last

_SNAPSHOTS = Query(
    "SELECT snapshot_id, library, version, source, origin, distribution FROM snapshots "
    "ORDER BY version_key DESC NULLS LAST, loaded_at DESC, snapshot_id"
)


class LoadedSnapshot(NamedTuple):
    """A row of the `snapshots` table."""

    snapshot_id: str
    library: str
    version: str | None
    source: str
    origin: str
    distribution: str | None

    @property
    def label(self) -> str:
        """The snapshot's name in messages."""
        if self.version:
            return f"{self.library} {self.version} ({self.source})"
        return f"{self.library} ({self.source}, {self.origin})"


def check_source(home: Home, source: str | None) -> None:
    """Raise an error unless the source is built in or has a loaded snapshot."""
    if source is None or source in SOURCE_PREFERENCE:
        return
    known = dict.fromkeys(
        [*SOURCE_PREFERENCE, *(snapshot.source for snapshot in _all_releases(home))]
    )
    if source not in known:
        raise SigmartError(source, "not a source", f"Choose one of: {', '.join(known)}.")


def _all_releases(home: Home) -> list[LoadedSnapshot]:
    rows = _SNAPSHOTS.rows(home).values if home.database.is_file() else []
    return [LoadedSnapshot(*row) for row in rows]


def library_snapshots(home: Home, library: str) -> list[LoadedSnapshot]:
    """List a library's snapshots, newest first. It is named by import or distribution name."""
    loaded = _all_releases(home)
    named = [
        snapshot
        for snapshot in loaded
        if matches_library(library, snapshot.library, snapshot.distribution)
    ]
    libraries = {snapshot.library for snapshot in named}
    if len(libraries) > 1:
        # One distribution can hold several packages, as attrs holds attr and attrs.
        libraries = {name for name in libraries if matches_library(library, name, name)} or {
            library for library in libraries if not library.startswith("_")
        }
    if len(libraries) > 1:
        raise SigmartError(
            library,
            "this distribution contains several libraries",
            f"Name one of: {', '.join(sorted(libraries))}.",
        )
    return _one_distribution(
        library, [snapshot for snapshot in loaded if snapshot.library in libraries]
    )


def _one_distribution(asked: str, found: list[LoadedSnapshot]) -> list[LoadedSnapshot]:
    """Keep one distribution: those that share an import name have unrelated versions."""
    parts = [_part(snapshot) for snapshot in found]
    wanted = normalize_name(asked) if normalize_name(asked) in parts else None
    if wanted is None and None not in parts:
        if len(names := sorted({part for part in parts if part})) > 1:
            remedy = f"Name one of: {', '.join(names)}."
            raise SigmartError(asked, "this import name is shared by several distributions", remedy)
        return found
    return [snapshot for snapshot, part in zip(found, parts, strict=True) if part == wanted]


def _part(release: LoadedSnapshot) -> str | None:
    name = normalize_name(release.distribution or "")
    is_stubs = name.startswith("types-") or name.endswith("-stubs")
    return name if is_stubs else namespace_distribution(release.library, release.distribution)


def snapshots_of_release(
    loaded: Sequence[LoadedSnapshot], reference: str | None, source: str | None = None
) -> list[LoadedSnapshot]:
    """List the snapshots that a version or a snapshot id names, the preferred source first.

    Without a reference, list those of the newest release.
    """
    allowed = [snapshot for snapshot in loaded if source in (None, snapshot.source)]
    if by_id := [snapshot for snapshot in allowed if snapshot.snapshot_id == reference]:
        return by_id
    if reference is None:
        key = next((_key(snapshot.version) for snapshot in allowed), None)
    elif is_version(reference):
        key = version_key(reference)
    else:
        return []
    found = [snapshot for snapshot in allowed if _key(snapshot.version) == key]
    return sorted(
        found, key=lambda snapshot: (*SOURCE_PREFERENCE, snapshot.source).index(snapshot.source)
    )


def best_pair(
    olds: Sequence[LoadedSnapshot], news: Sequence[LoadedSnapshot]
) -> tuple[LoadedSnapshot, LoadedSnapshot]:
    """Choose two snapshots to compare, from the same source if possible."""
    alike = ((old, new) for old in olds for new in news if old.source == new.source)
    return next(alike, (olds[0], news[0]))


def is_version(text: str) -> bool:
    """Whether the text is a PEP 440 version."""
    try:
        version_key(text)
    except SigmartError:
        return False
    return True


def _key(version: str | None) -> str | None:
    return version_key(version) if version else None
