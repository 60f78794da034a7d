"""Sorts an input's files into jobs: bundles that one reader knows."""

import posixpath
from collections.abc import Sequence
from dataclasses import dataclass

from sigmart_pipelines.fingerprints import fingerprint
from sigmart_pipelines.inputs.archives import expand
from sigmart_pipelines.inputs.entry import Entry
from sigmart_pipelines.inputs.limits import Limits
from sigmart_pipelines.inputs.text import load_json
from sigmart_pipelines.reading import Bundle
from sigmart_pipelines.registry import READERS
from sigmart_warehouse.errors import InputError
from sigmart_warehouse.manifest import InputSpec, Problem

_KNOWN_KINDS = "Give a signature catalog or a mypy cache."


@dataclass(frozen=True)
class Job:
    source: str
    bundle: Bundle
    library: str | None
    version: str | None

    @property
    def fingerprint(self) -> str:
        options = InputSpec(self.bundle.origin, self.library, self.version)
        return fingerprint(options, self.bundle.entries)


def rejection(error: InputError, severity: str = "error") -> Problem:
    code = "rejected_input" if severity == "error" else "skipped_file"
    return Problem(error.subject, severity, code, error.explanation)


def find_jobs(
    spec: InputSpec, files: Sequence[Entry], limits: Limits
) -> tuple[list[Job], list[Problem]]:
    problems = []
    entries = []
    for file in files:
        try:
            entries += expand(file, limits)
        except InputError as error:
            problems.append(rejection(error))
    jobs = []
    for reader in READERS.values():
        bundles = list(reader.claim(entries))
        jobs += [Job(reader.source, each, spec.library, spec.version) for each in bundles]
        claimed = {entry for each in bundles for entry in each.entries}
        entries = [entry for entry in entries if entry not in claimed]
    problems += filter(None, (_explain(entry, spec) for entry in entries))
    if not jobs and not any(each.severity == "error" for each in problems):
        problems.append(rejection(InputError(spec.location, "holds nothing to load", _KNOWN_KINDS)))
    return jobs, problems


def _explain(entry: Entry, spec: InputSpec) -> Problem | None:
    """Why no reader took a file that the user probably meant to load."""
    is_on_top = posixpath.dirname(entry.path) == spec.location
    if not entry.is_named and not (is_on_top and entry.path.lower().endswith(".json")):
        return None
    try:
        load_json(entry.read(), entry.path, _KNOWN_KINDS)
    except InputError as error:
        return rejection(error)
    other_kind = InputError(entry.path, "JSON, but not of a kind that sigmart reads", _KNOWN_KINDS)
    return rejection(other_kind, "error" if entry.is_named else "warning")
