"""Sorts an input's files into tasks, one for each bundle that a reader claims."""

import os
import posixpath
from collections.abc import Sequence
from dataclasses import dataclass, replace
from types import SimpleNamespace

from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.load.plan.ingest_cache import fingerprint
from sigmart_pipelines.readers.interface import Bundle
from sigmart_pipelines.readers.registry import READERS
from sigmart_pipelines.readers.source.discover.packages import Package
from sigmart_pipelines.readers.syntax.naming import library_of
from sigmart_pipelines.readers.versions import reader_versions
from sigmart_pipelines.sources.files.archives import expand, is_archive
from sigmart_pipelines.sources.files.entry import Entry
from sigmart_pipelines.sources.files.text import load_documents
from sigmart_pipelines.sources.files.walk import list_files
from sigmart_pipelines.sources.lakes import is_lake
from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.core.identity import select_named
from sigmart_warehouse.lake.manifest import InputSpec, Problem

_KNOWN_KINDS = (
    "sigmart reads wheels, source archives, package folders, releases (name==version), "
    "requirements and lock files, mypy caches, griffe dumps, signature catalogs, and the folder "
    "`lake` of another home. It does not read the dependencies in pyproject.toml or "
    "environment.yml."
)
_JSON_SUFFIXES = (".json", ".jsonl", ".ndjson", ".json.gz")
_ARCHIVE_SUFFIXES = (".zip", ".whl", ".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")


@dataclass(frozen=True)
class FileTask:
    """A bundle of files for one reader, with the user's --library, --version and --released."""

    source: str
    bundle: Bundle
    library: str | None
    version: str | None
    released: tuple[str, ...] = ()

    @property
    def fingerprint(self) -> str:
        """The reader's version, and a hash of the options and the files' names, sizes and times."""
        options = InputSpec(self.bundle.origin, self.library, self.version, released=self.released)
        return f"{reader_versions([self.source])} {fingerprint(options, self.bundle.entries)}"


def rejection(error: InputError, severity: str = "error") -> Problem:
    """Turn an input's error into a problem for the manifest."""
    code = "rejected_input" if severity == "error" else "skipped_file"
    return Problem(error.subject, severity, code, error.explanation)


def find_tasks(
    spec: InputSpec, files: Sequence[Entry], limits: Limits
) -> tuple[list[FileTask], list[Problem]]:
    """Offer the files to the readers, and return the tasks and the problems.

    An archive is opened only if no reader claims it, so the data files of a package stay closed.
    """
    problems: list[Problem] = []
    bundles: dict[tuple[str, str], Bundle] = {}
    depth = 0
    while files:
        depth += 1
        members = []
        for entry in _unclaimed(files, bundles):
            try:
                if is_archive(entry):
                    limits.check("archive_depth", depth, entry.path)
                    members += expand(entry, limits)
                elif problem := _explain(entry, spec):
                    problems.append(problem)
            except InputError as error:
                problems.append(
                    rejection(error, "error" if _is_intended(entry, spec) else "warning")
                )
        files = members
    tasks = [
        FileTask(source, _as_part(bundle, spec), spec.library, spec.version, spec.released)
        for (source, _), bundle in bundles.items()
    ]
    if not tasks and not any(problem.severity == "error" for problem in problems):
        lake = f"{spec.location}/lake"
        remedy = f"To copy this home's snapshots, name {lake}." if is_lake(lake) else _KNOWN_KINDS
        empty = InputError(spec.location, "contains nothing that can be loaded", remedy)
        problems.append(rejection(empty))
    return tasks, problems


def stated_distribution(spec: InputSpec, limits: Limits) -> str | None:
    """Name the distribution that the input's code of its library says it is, without reading it."""
    try:
        tasks, _ = find_tasks(spec, list_files(spec.location, limits), limits)
    except InputError:
        return None
    for package in (task.bundle for task in tasks if isinstance(task.bundle, Package)):
        distribution, library = package.package_metadata[0], library_of(package.modules[0].module)
        stated = SimpleNamespace(library=library, distribution=distribution, version=None)
        if distribution and select_named(spec.library or library, [stated]):
            return distribution
    return None


def _unclaimed(entries: Sequence[Entry], bundles: dict[tuple[str, str], Bundle]) -> Sequence[Entry]:
    """Add what the readers claim to `bundles`, by source and origin, and return the rest."""
    for reader in READERS.values():
        claimed: set[Entry] = set()
        for bundle in reader.claim(entries):
            claimed.update(bundle.entries)
            if earlier := bundles.get((reader.source, bundle.origin)):
                bundle = replace(bundle, entries=earlier.entries + bundle.entries)
            bundles[reader.source, bundle.origin] = bundle
        entries = [entry for entry in entries if entry not in claimed]
    return entries


def _as_part(bundle: Bundle, spec: InputSpec) -> Bundle:
    """Mark a folder deep in a cache, such as .mypy_cache/3.11/torch, as only a part of it."""
    inside = _with_slashes(spec.location).removeprefix(f"{bundle.origin}/")
    is_deep = inside != _with_slashes(spec.location) and "/" in inside
    return replace(bundle, is_part=True) if is_deep else bundle


def _with_slashes(path: str) -> str:
    return path.replace(os.sep, "/")


def _is_intended(entry: Entry, spec: InputSpec) -> bool:
    """Whether the user probably meant to load this file."""
    is_on_top = posixpath.dirname(entry.path) == _with_slashes(spec.location)
    suffixes = _JSON_SUFFIXES + _ARCHIVE_SUFFIXES
    return entry.is_named or (is_on_top and entry.path.lower().endswith(suffixes))


def _explain(entry: Entry, spec: InputSpec) -> Problem | None:
    """Say why no reader claimed a file, if the user probably meant to load it."""
    if entry.path.endswith("/"):
        locked = InputError(entry.path, "this folder cannot be listed", "Check its permissions.")
        return rejection(locked, "warning")
    if not _is_intended(entry, spec):
        return None
    name = entry.path.lower()
    if entry.read(64).startswith(b"version https://git-lfs"):
        raise InputError(entry.path, "a Git LFS pointer, not the file", "Run git lfs pull.")
    if entry.size and not entry.json_head:
        if name.endswith(_ARCHIVE_SUFFIXES):
            raise InputError(entry.path, "not an archive", "Download or pack it again.")
        if not name.endswith(_JSON_SUFFIXES):
            raise InputError(entry.path, "not a kind of file that sigmart reads", _KNOWN_KINDS)
    load_documents(entry.read(), entry.path, _KNOWN_KINDS)
    other_kind = InputError(entry.path, "JSON, but not of a kind that sigmart reads", _KNOWN_KINDS)
    return rejection(other_kind, "error" if entry.is_named else "warning")
