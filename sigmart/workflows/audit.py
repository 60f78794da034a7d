"""Chooses the snapshot to audit."""

from sigmart.workflows.releases import obtain
from sigmart_pipelines.load.summary import Progress, no_progress
from sigmart_warehouse.core.home import Home, StrPath
from sigmart_warehouse.query.query import Query
from sigmart_warehouse.query.selection import LoadedSnapshot

COLUMNS = ("rule", "severity", "name", "param", "evidence", "file", "line", "names", "accepted")


def obtain_audited(
    home: Home,
    library: str,
    version: StrPath | None,
    source: str | None,
    progress: Progress = no_progress,
) -> LoadedSnapshot:
    """Find or fetch the snapshot to audit."""
    snapshot = obtain(home, library, version, source, progress)
    if version is not None or snapshot.version is not None:
        return snapshot
    # Without versions there is no newest snapshot, so take one that has default values.
    chosen = Query.named("chosen_snapshots", library=snapshot.library, source=source).rows(home)
    return obtain(home, snapshot.library, chosen.records()[0]["snapshot_id"])
