"""Chooses the snapshot to audit."""

from dataclasses import replace

from sigmart.workflows.releases import obtain
from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.config.user_files import wanted_user_files
from sigmart_pipelines.load.summary import Progress, no_progress
from sigmart_warehouse.core.home import Home, StrPath
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.query.query import Query
from sigmart_warehouse.query.selection import LoadedSnapshot

COLUMNS = ("rule", "severity", "name", "param", "evidence", "file", "line", "names", "accepted")


def install_user_sql(home: Home, progress: Progress = no_progress) -> None:
    """Publish the users' SQL if it has changed, so that a check in CI runs their latest rules."""
    settings = Settings.find(home)
    if settings.sql:
        manifest = Lake.of(home).manifest()
        if wanted_user_files(settings, manifest) != manifest.user_files:
            from sigmart_pipelines.defs import runner

            runner.run(home, [], replace(settings, inputs=()), progress)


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
