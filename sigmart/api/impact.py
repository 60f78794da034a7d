"""`sigmart.impact`"""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import cast

import polars as pl

from sigmart.api.conversions import OneOrMany, as_list, to_frame, warn_caller
from sigmart_impact.assessment import COLUMNS, Assessment, check_plan
from sigmart_impact.dependencies.copies import read_changes_since, read_lock_pair
from sigmart_impact.dependencies.version_files import project_folders
from sigmart_impact.project.documents import Project
from sigmart_impact.project.exclusions import Exclusions
from sigmart_impact.project.files import find_files
from sigmart_impact.upgrades.bumps import BumpPlanner
from sigmart_impact.upgrades.imported import ImportPlanner
from sigmart_impact.upgrades.planner import Planner
from sigmart_pipelines.config.settings import Settings, configured_home
from sigmart_pipelines.defs import runner
from sigmart_pipelines.load.summary import Progress, no_progress
from sigmart_pipelines.releases import load_pairs
from sigmart_warehouse.analysis.findings import to_rows
from sigmart_warehouse.analysis.policy import Acceptance, mark_accepted, read_accepted
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home, StrPath
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.publish.stamp import is_published

_Named = tuple[str, StrPath, StrPath]  # a library, with its old and new release


def impact(
    *paths: StrPath,
    upgrade: tuple[str, StrPath, StrPath] | list[tuple[str, StrPath, StrPath]] | None = None,
    lock: tuple[StrPath, StrPath] | None = None,
    base: str | None = None,
    all: bool = False,
    deprecated: bool = False,
    exclude: str | list[str] | None = None,
    accepted: StrPath | None = None,
    home: StrPath | None = None,
) -> pl.DataFrame:
    """List the lines under `paths` that break or behave differently after an upgrade.

    By default each imported library goes from the release in use to its latest. Or give `upgrade`
    as (library, old, new) or a list of those, `lock` as two lock or requirements files, or `base`
    as a git ref that has the old ones. `deprecated` adds the uses of what the target deprecates,
    and alone it checks the releases in use. `exclude` takes patterns of paths or dotted names.

    Each row is one cause, and those of one call share a `finding` number. Of the `info` rows, only
    the likely breaks are listed without `all`. The `accepted` column has the accepted file's
    reason. A file or library that could not be checked gives a warning. Your code is not stored.
    """
    assessment = assess(
        configured_home(home),
        paths,
        upgrade,
        lock,
        read_accepted(accepted),
        base=base,
        deprecated=deprecated,
        exclude=exclude,
    )
    warn_caller([*assessment.warnings, *(f"not checked: {part}" for part in assessment.unchecked)])
    findings = [finding for finding in assessment.findings if finding.is_shown(all, deprecated)]
    return to_frame(
        to_rows(findings, COLUMNS),
        int32=["line", "end_line", "cell", "cell_line", "finding"],
        booleans=["is_likely"],
    )


def assess(
    home: Home,
    paths: Iterable[StrPath],
    upgrade: _Named | Sequence[_Named] | None,
    lock: tuple[StrPath, StrPath] | None,
    accepted: Sequence[Acceptance],
    progress: Progress = no_progress,
    *,
    base: str | None = None,
    deprecated: bool = False,
    exclude: OneOrMany = None,
) -> Assessment:
    """Do the work of `impact`: plan the upgrades, load their releases, and check the code."""
    if sum(map(bool, (upgrade, lock, base is not None))) > 1:
        cause = "the upgrade is given in more than one way"
        raise SigmartError("impact", cause, "Give either --upgrade, --lock or --base.")
    named, exclusions = [os.fspath(path) for path in paths], Exclusions(as_list(exclude))
    project = Project(exclusions.filter_files(find_files(named), named))
    folders = [] if upgrade else project_folders(named, project.files)
    sides = read_lock_pair(*lock, Path(folders[0].anchor)) if lock else None
    if base is not None:
        sides = read_changes_since(base, folders, lambda path: exclusions.keeps(path, named))
    warnings = _publish_if_behind(home, progress)  # first, since it may replace snapshots
    context = (home, project, exclusions, progress)
    if upgrade:
        requests = cast("Sequence[_Named]", [upgrade] if isinstance(upgrade[0], str) else upgrade)
        if len(requests) > 1:
            load_pairs(home, requests, progress)
        planner = Planner(*context)
        for library, old, new in dict.fromkeys(map(tuple, requests)):
            planner.add_named(str(library), old, new)
    elif sides:
        planner = BumpPlanner(*context)
        planner.add_changes(sides, folders)
    else:
        planner = ImportPlanner(*context)
        planner.add_imported(folders, upgrades=not deprecated)
    planner.plan.warnings[:0] = warnings
    result = check_plan(home, planner.plan, project, exclusions, progress)
    result.findings = mark_accepted(result.findings, accepted)
    return result


def _publish_if_behind(home: Home, progress: Progress) -> list[str]:
    """Update a home that CI has cached, which may have older rules. Return any warning."""
    if home.database.is_file() and not is_published(home, Lake.of(home).manifest()):
        try:
            runner.run(home, [], Settings.find(home), progress)
        except SigmartError as error:
            return [f"{error.subject}: {error.cause}. Using the warehouse as it is."]
    return []
