"""Loads a project's calls to a library."""

import os
from collections.abc import Iterable

from sigmart.workflows.upgrade.plans import prefer_source
from sigmart_impact.defs import UsageConfig, run_usage
from sigmart_pipelines.load.summary import Progress, no_progress
from sigmart_pipelines.releases import obtain
from sigmart_warehouse.core.home import Home, StrPath
from sigmart_warehouse.lake.manifest import format_problems
from sigmart_warehouse.query.macro_calls import literal
from sigmart_warehouse.query.query import Query


def load_usage(
    home: Home,
    paths: Iterable[StrPath],
    library: str,
    version: StrPath,
    progress: Progress = no_progress,
    keep_strings: bool = False,
) -> tuple[Query, list[str]]:
    """Scan and store the calls. Returns the query for the scan's totals, and the warnings."""
    from sigmart_impact.project.files import find_files

    given = [os.fspath(path) for path in paths]
    find_files(given)  # refuses a wrong path before anything is fetched
    warnings: list[str] = []
    release = prefer_source(lambda s: obtain(home, library, version, s, progress), warnings)
    config = UsageConfig(paths=given, against_id=release.snapshot_id, keep_strings=keep_strings)
    summary = run_usage(home, config, progress)
    scan_id = summary.admissions[0].snapshot.snapshot_id
    warnings += format_problems(summary.problems)
    return Query(f"FROM usage_scans WHERE snapshot_id = {literal(scan_id)}"), warnings
