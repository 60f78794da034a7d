"""Loading inputs."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from sigmart_pipelines.config.input_specs import input_spec, is_bare_word, path_like
from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.defs import runner
from sigmart_pipelines.load.summary import Progress, Summary, no_progress
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.formats import Rows
from sigmart_warehouse.core.home import Home, StrPath
from sigmart_warehouse.core.versions import version_key
from sigmart_warehouse.lake.manifest import format_problems

SAMPLE = Path(__file__).parents[1] / "sample" / "sigmart.toml"
_TEXT_COLUMNS = ("outcome", "library", "version", "source", "origin", "snapshot_id")
COUNT_COLUMNS = ("callables", "params", "defaults")


def fetch_notices(inputs: Sequence[StrPath]) -> list[tuple[str, bool]]:
    """One for each word that could have been a path, and whether there is a path like it."""
    notices = []
    for word in map(str, filter(is_bare_word, inputs)):
        notice = f"{word}: there is no such file or folder, so it is fetched as a package."
        near = path_like(word)
        notices.append((f"{notice} Did you mean {near}?" if near else notice, bool(near)))
    return notices


def load(
    home: Home,
    inputs: Sequence[StrPath],
    *,
    library: str | None = None,
    version: str | None = None,
    sample: bool = False,
    workers: int | None = None,
    scheduler: str | None = None,
    progress: Progress = no_progress,
) -> Summary:
    settings = Settings.find(home)
    specs = [input_spec(each) for each in inputs]
    if sample:
        specs += [replace(each, is_standing=False) for each in Settings.read(SAMPLE).inputs]
    if not (specs := specs or list(settings.inputs)):
        raise SigmartError(
            "run",
            "no input was given, and no sigmart.toml lists any",
            "Name a file, a folder or a release, or try `sigmart run --sample`.",
        )
    specs = [replace(e, library=library or e.library, version=e.version or version) for e in specs]
    for each in filter(None, (spec.version for spec in specs)):
        version_key(each)  # refuses one that is not PEP 440 before any work is done
    settings = replace(
        settings, workers=workers or settings.workers, scheduler=scheduler or settings.scheduler
    )
    return runner.run(home, specs, settings, progress)


def warnings_of(summary: Summary) -> list[str]:
    return format_problems(each for each in summary.problems if each.severity == "warning")


def outcome_rows(summary: Summary) -> Rows:
    # One snapshot can answer for several inputs; what changed it is the outcome to show.
    ordered = sorted(summary.admissions, key=lambda each: each.outcome != "unchanged")
    admissions = {each.snapshot.snapshot_id: each for each in ordered}.values()
    values = [
        (
            each.outcome,
            *(getattr(each.snapshot, name) for name in _TEXT_COLUMNS[1:]),
            *map(each.snapshot.rows, COUNT_COLUMNS),
        )
        for each in admissions
    ]
    return Rows([*_TEXT_COLUMNS, *COUNT_COLUMNS], values)
