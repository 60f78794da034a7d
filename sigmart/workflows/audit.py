"""Inconsistencies within one release, as the rules in sql/audits find them."""

from sigmart.workflows.releases import obtain
from sigmart_pipelines.load.summary import Progress, no_progress
from sigmart_warehouse.core.home import Home, StrPath
from sigmart_warehouse.query.query import Query
from sigmart_warehouse.query.selection import Release

COLUMNS = ("rule", "severity", "name", "param", "evidence", "file", "line", "names", "accepted")


def obtain_audited(
    home: Home,
    library: str,
    version: StrPath | None,
    source: str | None,
    progress: Progress = no_progress,
) -> Release:
    snapshot = obtain(home, library, version, source, progress)
    if version is not None or snapshot.version is not None:
        return snapshot
    # Nothing tells which of the snapshots is the newest, so one that knows the defaults is taken.
    chosen = Query.named("chosen_snapshots", library=snapshot.library, source=source).rows(home)
    return obtain(home, snapshot.library, chosen.records()[0]["snapshot_id"])
