"""`sigmart.usage`"""

import os
from collections.abc import Iterable

import polars as pl

from sigmart.api.conversions import warn_caller
from sigmart_impact.defs import UsageConfig, run_usage
from sigmart_impact.project.files import find_files
from sigmart_impact.upgrades.planner import prefer_source
from sigmart_pipelines.config.settings import configured_home
from sigmart_pipelines.load.summary import Progress, no_progress
from sigmart_pipelines.releases import obtain
from sigmart_warehouse.core.home import Home, StrPath
from sigmart_warehouse.lake.manifest import format_problems
from sigmart_warehouse.query.macro_calls import literal
from sigmart_warehouse.query.query import Query


def usage(
    *paths: StrPath,
    against: tuple[str, StrPath],
    keep_strings: bool = False,
    home: StrPath | None = None,
) -> pl.DataFrame:
    """Load the calls that the code under `paths` makes to a (library, version).

    An earlier scan of the same paths is replaced. Returns the project's row of `usage_scans`. A
    file that could not be read gives a warning. A string argument may be a secret, so without
    `keep_strings` it is stored only if it is the parameter's default or an accepted value.
    """
    totals, warnings = load_usage(configured_home(home), paths, *against, keep_strings=keep_strings)
    warn_caller(warnings)
    return totals


def load_usage(
    home: Home,
    paths: Iterable[StrPath],
    library: str,
    version: StrPath,
    progress: Progress = no_progress,
    keep_strings: bool = False,
) -> tuple[pl.DataFrame, list[str]]:
    """Do the work of `usage`. Return the scan's row of `usage_scans`, and the warnings."""
    given = [os.fspath(path) for path in paths]
    find_files(given)  # refuses a wrong path before anything is fetched
    warnings: list[str] = []
    release = prefer_source(
        lambda source: obtain(home, library, version, source, progress), warnings
    )
    config = UsageConfig(paths=given, against_id=release.snapshot_id, keep_strings=keep_strings)
    summary = run_usage(home, config, progress)
    scan_id = summary.admissions[0].snapshot.snapshot_id
    totals = Query(f"FROM usage_scans WHERE snapshot_id = {literal(scan_id)}").frame(home)
    return totals, warnings + format_problems(summary.problems)
