"""Chooses the snapshots to audit."""

from dataclasses import replace

from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.config.user_files import wanted_user_files
from sigmart_pipelines.load.summary import Progress, no_progress
from sigmart_pipelines.releases import obtain
from sigmart_warehouse.core.home import Home, StrPath
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.query.query import Query
from sigmart_warehouse.query.selection import LoadedSnapshot, is_version, loaded_snapshots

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
) -> list[LoadedSnapshot]:
    """Find or fetch the snapshots to audit: one, or the partial dumps that add up to a release."""
    snapshot = obtain(home, library, version, source, progress)
    if version is not None and not (isinstance(version, str) and is_version(version)):
        return [snapshot]
    chosen = Query.named(
        "chosen_snapshots", library=snapshot.library, version=snapshot.version, source=source
    )
    # A warehouse that an earlier sigmart published has no groups.
    groups = [row.get("own_ids") or [row["snapshot_id"]] for row in chosen.rows(home).records()]
    # Without versions there is no newest snapshot, so take the one that statistics count.
    fallback = [snapshot.snapshot_id] if snapshot.version else groups[0]
    ids = next((group for group in groups if snapshot.snapshot_id in group), fallback)
    by_id = {loaded.snapshot_id: loaded for loaded in loaded_snapshots(home)}
    return [by_id[snapshot_id] for snapshot_id in ids]
