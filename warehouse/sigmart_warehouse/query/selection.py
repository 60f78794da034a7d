"""Selects the loaded snapshot for a library and version that a user names."""

from collections.abc import Sequence
from typing import NamedTuple

from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.core.identity import ReleaseIdentity, display_name, identify
from sigmart_warehouse.core.libraries import matches_library, normalize_name
from sigmart_warehouse.core.versions import version_key
from sigmart_warehouse.query.query import Query

# Best first; any other comes last.
SOURCE_PREFERENCE = ("source", "griffe", "mypy", "catalog")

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
        name = display_name(self.library, self.distribution)
        if self.version:
            return f"{name} {self.version} ({self.source})"
        return f"{name} ({self.source}, {self.origin})"


def check_source(home: Home, source: str | None) -> None:
    """Raise an error unless the source is built in or has a loaded snapshot."""
    if source is None or set(source.split("+")) <= set(SOURCE_PREFERENCE):
        return
    known = dict.fromkeys(
        [*SOURCE_PREFERENCE, *(snapshot.source for snapshot in loaded_snapshots(home))]
    )
    if source not in known:
        raise SigmartError(source, "not a source", f"Choose one of: {', '.join(known)}.")


def loaded_snapshots(home: Home) -> list[LoadedSnapshot]:
    """List every loaded snapshot, newest first."""
    rows = _SNAPSHOTS.rows(home).values if home.database.is_file() else []
    return [LoadedSnapshot(*row) for row in rows]


def library_snapshots(home: Home, library: str) -> list[LoadedSnapshot]:
    """List a library's snapshots, newest first. It is named by import or distribution name."""
    loaded = loaded_snapshots(home)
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
    return _one_project(library, [snapshot for snapshot in loaded if snapshot.library in libraries])


def project_snapshots(home: Home, library: str, project: str) -> list[LoadedSnapshot]:
    """List the snapshots of one library in one project, newest first."""
    found = [snapshot for snapshot in loaded_snapshots(home) if snapshot.library == library]
    return _of_project(_identified(found), project)


def _identified(found: list[LoadedSnapshot]) -> dict[LoadedSnapshot, ReleaseIdentity]:
    return dict(zip(found, identify(found), strict=True))


def _of_project(found: dict[LoadedSnapshot, ReleaseIdentity], project: str) -> list[LoadedSnapshot]:
    return [snapshot for snapshot, release in found.items() if release.project == project]


def _one_project(asked: str, snapshots: list[LoadedSnapshot]) -> list[LoadedSnapshot]:
    """Keep one project, since those that share an import name have unrelated versions."""
    found, wanted = _identified(snapshots), normalize_name(asked)
    for snapshot, release in found.items():
        if wanted in (release.project, normalize_name(snapshot.distribution or "")):
            return _of_project(found, release.project)
    projects = sorted({release.project for release in found.values() if not release.is_stub})
    if len(projects) > 1:
        remedy = f"Name one of: {', '.join(projects)}."
        raise SigmartError(asked, "this import name is shared by several distributions", remedy)
    # A stub package is no release of the library, so it must be asked for by its own name.
    return _of_project(found, projects[0]) if projects else []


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
