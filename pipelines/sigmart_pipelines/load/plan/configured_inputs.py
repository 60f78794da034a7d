"""What a home loads without being asked: the inputs of sigmart.toml, and unfinished work."""

import glob
import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.config.user_files import wanted_user_files
from sigmart_pipelines.load.plan.ingest_cache import outdated_inputs
from sigmart_warehouse.core.home import LOCK_NAME, Home
from sigmart_warehouse.lake.manifest import InputSpec, Manifest
from sigmart_warehouse.lake.new_releases import new_releases
from sigmart_warehouse.publish.crash_marker import unfinished_since
from sigmart_warehouse.publish.stamp import is_published, pending_diffs


def configured_inputs(settings: Settings, manifest: Manifest) -> list[InputSpec]:
    """List the inputs of sigmart.toml, and those that an older reader loaded."""
    return with_outdated(expand_globs(settings.inputs), manifest, settings)


def with_outdated(
    specs: list[InputSpec], manifest: Manifest, settings: Settings
) -> list[InputSpec]:
    """Prepend the inputs that were loaded by a reader that has changed since."""
    outdated = [spec.as_configured() for spec in outdated_inputs(manifest, settings.limits)]
    return [spec for spec in outdated if spec not in specs] + specs


def expand_globs(specs: Iterable[InputSpec]) -> list[InputSpec]:
    """Replace each glob with its matches. Only one from sigmart.toml may match nothing."""
    expanded = []
    for spec in specs:
        matches = _matches(spec.location) if os.path.isabs(spec.location) else None
        if matches is None or not (matches or spec.from_config):
            expanded.append(spec)
        else:
            expanded += [replace(spec, location=match) for match in matches]
    return list(dict.fromkeys(expanded))


def _matches(location: str) -> list[str] | None:
    """List a glob's matches; None if it is no glob. A path that exists is taken literally."""
    path = Path(location)
    base = next((parent for parent in [path, *path.parents] if os.path.lexists(parent)), path)
    pattern = str(path.relative_to(base))
    if glob.escape(pattern) == pattern:
        return None
    found = glob.glob(pattern, root_dir=base, recursive=True, include_hidden=True)
    return [
        os.path.realpath(base / match) for match in sorted(found) if not _is_in_home(base, match)
    ]


def _is_in_home(base: Path, match: str) -> bool:
    """`**/*.json` must not load a home's manifests, each of which would then start a run."""
    parts = Path(match).parts
    return any(
        part in ("lake", "dagster") and os.path.exists(base.joinpath(*parts[:at], LOCK_NAME))
        for at, part in enumerate(parts)
    )


def pending_run_reason(home: Home, manifest: Manifest, settings: Settings) -> str | None:
    """Say why a run is needed even though no input has changed, if one is."""
    if not is_published(home, manifest):
        return "the warehouse is behind the lake"
    if unfinished_since(home):
        return "a run was interrupted"
    if pending_diffs(home):
        return "some releases are not compared yet"
    if wanted_user_files(settings, manifest) != manifest.user_files:
        return "your SQL or concepts have changed"
    if settings.webhook and new_releases(manifest):
        return "a release summary is waiting to be posted"
    return None
