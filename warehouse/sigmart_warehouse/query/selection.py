"""Selects the loaded snapshot for a library and version that a user names."""

from collections.abc import Sequence
from typing import NamedTuple

from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.core.identity import display_name
from sigmart_warehouse.core.libraries import normalize_name
from sigmart_warehouse.core.versions import version_key
from sigmart_warehouse.query.macro_calls import literal
from sigmart_warehouse.query.query import Query

_SOURCES = ("source", "griffe", "mypy", "catalog")
_SNAPSHOTS = """
    SELECT snapshot_id, library, version, source, origin, distribution, project, is_stub
    FROM internal.snapshot_identity
    JOIN (
        SELECT unnest(snapshot_ids) AS snapshot_id, generate_subscripts(snapshot_ids, 1) AS place
        FROM releases WHERE {condition}
    ) USING (snapshot_id)
    ORDER BY version_key DESC NULLS LAST, place, snapshot_id
"""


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
    if source is None or set(source.split("+")) <= set(_SOURCES):
        return
    known = dict.fromkeys([*_SOURCES, *(snapshot.source for snapshot in loaded_snapshots(home))])
    if source not in known:
        raise SigmartError(source, "not a source", f"Choose one of: {', '.join(known)}.")


class _Row(NamedTuple):
    snapshot: LoadedSnapshot
    project: str
    is_stub: bool


def _of_releases(home: Home, condition: str) -> list[_Row]:
    if not home.database.is_file():
        return []
    rows = Query(_SNAPSHOTS.format(condition=condition)).rows(home).values
    return [_Row(LoadedSnapshot(*row[:-2]), *row[-2:]) for row in rows]


def loaded_snapshots(home: Home) -> list[LoadedSnapshot]:
    """List every loaded snapshot: the newest release first, and its preferred source first."""
    return [row.snapshot for row in _of_releases(home, "true")]


def project_snapshots(home: Home, library: str, project: str) -> list[LoadedSnapshot]:
    """List the snapshots of one library in one project, in the same order."""
    condition = f"library = {literal(library)} AND project = {literal(project)}"
    return [row.snapshot for row in _of_releases(home, condition)]


def library_snapshots(home: Home, library: str) -> list[LoadedSnapshot]:
    """List the snapshots of the one line of releases that a library's name selects."""
    name = normalize_name(library)
    rows = _of_releases(home, f"list_contains(known_as, {literal(name)})")
    if len({row.snapshot.library for row in rows}) > 1:
        rows = [row for row in rows if not row.snapshot.library.startswith("_")]
    _require_one(
        library, {row.snapshot.library for row in rows}, "distribution contains", "libraries"
    )
    # Projects that share an import name have unrelated versions. A stub package is no release of
    # the library, so it must be asked for by its own name.
    projects = {
        row.project
        for row in rows
        if name in (row.project, normalize_name(row.snapshot.distribution or ""))
    } or {row.project for row in rows if not row.is_stub}
    _require_one(library, projects, "import name is shared by", "distributions")
    return [row.snapshot for row in rows if row.project in projects]


def _require_one(asked: str, choices: set[str], relation: str, noun: str) -> None:
    if len(choices) > 1:
        remedy = f"Name one of: {', '.join(sorted(choices))}."
        raise SigmartError(asked, f"this {relation} several {noun}", remedy)


def snapshots_of_release(
    loaded: Sequence[LoadedSnapshot], reference: str | None, source: str | None = None
) -> list[LoadedSnapshot]:
    """List the snapshots that a version or a snapshot id names, in the order of `loaded`.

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
    return [snapshot for snapshot in allowed if _key(snapshot.version) == key]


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
