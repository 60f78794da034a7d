"""What a home needs without being asked: the inputs of sigmart.toml, and unfinished work."""

import glob
import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from sigmart_pipelines.config.input_specs import is_requirement
from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.load.plan.ingest_cache import outdated_inputs
from sigmart_warehouse.core.home import LOCK_NAME, Home
from sigmart_warehouse.lake.manifest import InputSpec, Manifest
from sigmart_warehouse.lake.new_releases import new_releases
from sigmart_warehouse.publish.crash_marker import unfinished_since
from sigmart_warehouse.publish.stamp import is_published


def standing_inputs(settings: Settings, manifest: Manifest) -> list[InputSpec]:
    return with_outdated(expand_globs(settings.inputs), manifest, settings)


def with_outdated(
    specs: list[InputSpec], manifest: Manifest, settings: Settings
) -> list[InputSpec]:
    """And, first, whatever else was loaded by readers that have changed since."""
    outdated = [each.as_standing() for each in outdated_inputs(manifest, settings.limits)]
    return [each for each in outdated if each not in specs] + specs


def expand_globs(specs: Iterable[InputSpec]) -> list[InputSpec]:
    """A standing glob that matches nothing is waiting for files; any other is a wrong path."""
    expanded = []
    for spec in specs:
        matches = None if is_requirement(spec) else _matches(spec.location)
        if matches is None or not (matches or spec.is_standing):
            expanded.append(spec)
        else:
            expanded += [replace(spec, location=each) for each in matches]
    return list(dict.fromkeys(expanded))


def _matches(location: str) -> list[str] | None:
    """None if it is no glob. What exists is taken as it is written, brackets and all."""
    path = Path(location)
    base = next((each for each in [path, *path.parents] if os.path.lexists(each)), path)
    pattern = str(path.relative_to(base))
    if glob.escape(pattern) == pattern:
        return None
    found = glob.glob(pattern, root_dir=base, recursive=True, include_hidden=True)
    return [os.path.realpath(base / each) for each in sorted(found) if not _is_in_home(base, each)]


def _is_in_home(base: Path, match: str) -> bool:
    """`**/*.json` must not load a home's manifests, each of which would then start a run."""
    parts = Path(match).parts
    return any(
        part in ("lake", "dagster") and os.path.exists(base.joinpath(*parts[:at], LOCK_NAME))
        for at, part in enumerate(parts)
    )


def loose_end(home: Home, manifest: Manifest, settings: Settings) -> str | None:
    """Why a run is needed even if no input has changed."""
    if not is_published(home, manifest):
        return "the warehouse is behind the lake"
    if unfinished_since(home):
        return "a run was cut short"
    if settings.webhook and new_releases(manifest):
        return "news is waiting to be posted"
    return None
