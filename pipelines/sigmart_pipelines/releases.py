"""Resolves a version, a path, a git ref or a snapshot id to a snapshot, loading it if needed."""

import os
import re
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from sigmart_pipelines.config.input_specs import input_spec
from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.defs import runner
from sigmart_pipelines.load.summary import Progress, RunSummary, no_progress
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home, StrPath
from sigmart_warehouse.core.identity import project_name
from sigmart_warehouse.core.libraries import distribution_to_fetch, matches_library
from sigmart_warehouse.core.versions import NO_VERSION, version_key
from sigmart_warehouse.query.selection import (
    LoadedSnapshot,
    best_pair,
    check_source,
    is_version,
    library_snapshots,
    loaded_snapshots,
    project_snapshots,
    snapshots_of_release,
)

_LATEST = "latest"  # the newest release on the index
_BUILT_FILE = re.compile(r"-(\d[^-]*?)(?:-.*\.whl|\.tar\.gz|\.zip)$")
_GIT = "git:"  # git:REF, or git:REF:FOLDER
_TAGGED_VERSION = re.compile(r"(?:[\w./-]*?[-/_])??v?(\d+\.\d[\w.]*)")
_IMPORT_ROOTS = ("", "src", "lib", "python", "source")


class Release(NamedTuple):
    """A snapshot, with the argument by which the user named it."""

    snapshot: LoadedSnapshot
    reference: StrPath | None

    @property
    def git_reference(self) -> str | None:
        """The argument, if it is a git ref."""
        return str(self.reference) if _is_git(self.reference) else None

    @property
    def label(self) -> str:
        """Its name in messages."""
        if self.git_reference:
            return f"{self.snapshot.library} ({self.git_reference})"
        if self.reference and _is_path(self.reference):
            # Equal code shares one snapshot, whose origin may be another folder or a git ref.
            given = os.path.abspath(os.path.expanduser(self.reference))
            if not Path(self.snapshot.origin).is_relative_to(given):
                return self.snapshot._replace(origin=given).label
        return self.snapshot.label

    @property
    def version(self) -> str | None:
        """The version of the snapshot, or the one in the name of a git tag."""
        if not self.git_reference:
            return self.snapshot.version
        tagged = _TAGGED_VERSION.fullmatch(self.git_reference.split(":")[1])
        return tagged[1] if tagged and is_version(tagged[1]) else None

    def locate(self, file: str | None, line: int | None) -> str:
        """Write `file:line`. For a checkout, the path starts at the working folder if it can."""
        if file is None:
            return ""
        folders = [Path()] if self.git_reference else []
        if self.reference and not self.git_reference and _is_path(self.reference):
            given = Path(self.reference).expanduser()
            folders = [given, given.parent] if given.is_dir() else []
        roots = (folder / name for folder in folders for name in _IMPORT_ROOTS)
        root = next((root for root in roots if (root / file.partition("/")[0]).exists()), Path())
        return (root / file).as_posix() + f":{line}" * (line is not None)


def obtain(
    home: Home,
    library: str,
    reference: StrPath | None = None,
    source: str | None = None,
    progress: Progress = no_progress,
) -> LoadedSnapshot:
    """Find or fetch the best snapshot of one release.

    Without a reference, it is the newest loaded release, or else the newest on the package index.
    """
    if reference is not None:
        return _obtain_all(home, library, [reference], source, progress)[0][0]
    check_source(home, source)
    loaded = library_snapshots(home, library)
    if found := snapshots_of_release(loaded, None, source):
        return found[0]
    if not loaded and source in (None, "source"):
        return obtain(home, library, _LATEST, source, progress)
    remedy = _what_is_loaded(loaded) or "Load one with `sigmart run`."
    raise SigmartError(library, f"no {source or 'such'} snapshot is loaded", remedy)


def obtain_pair(
    home: Home,
    library: str,
    old: StrPath,
    new: StrPath,
    source: str | None = None,
    progress: Progress = no_progress,
) -> tuple[LoadedSnapshot, LoadedSnapshot]:
    """Find or fetch the snapshots of two releases, from the same source if possible."""
    _refuse_shared_version(old, new)
    olds, news = _obtain_all(home, library, [old, new], source, progress)
    return best_pair(olds, news)


def _obtain_all(
    home: Home, library: str, references: Sequence[StrPath], source: str | None, progress: Progress
) -> list[list[LoadedSnapshot]]:
    check_source(home, source)

    def resolve(reference: StrPath) -> list[str]:
        if _is_git(reference) or _is_path(reference):
            return _load_path(home, library, reference, _LATEST in references, progress)
        return [os.fspath(reference)]

    # A mistyped side fails before the other one is loaded.
    for text in (os.fspath(side) for side in references if _can_only_be_id(side)):
        if not snapshots_of_release(loaded_snapshots(home), text):
            raise _not_found(library, text, source, library_snapshots(home, library), None)
    # Paths go first, since they may show which distribution the other side is fetched from.
    wanted = list(map(resolve, references))
    # Equal code shares one snapshot. If the first side shared the second's earlier one, as
    # git:HEAD does with a checkout that was edited since, loading the second has replaced it.
    if len(references) > 1 and (_is_git(references[0]) or _is_path(references[0])):
        live = {snapshot.snapshot_id for snapshot in loaded_snapshots(home)}
        if live.isdisjoint(wanted[0]):
            wanted[0] = resolve(references[0])
    wanted = [
        _load_latest(home, library, progress) if candidates == [_LATEST] else candidates
        for candidates in wanted
    ]
    # A path or an id says which project is meant, even if several share the import name.
    by_id = {snapshot.snapshot_id: snapshot for snapshot in loaded_snapshots(home)}
    named = [
        by_id[reference]
        for candidates in wanted
        for reference in candidates
        if reference in by_id and matches_library(library, by_id[reference].library, None)
    ]
    stated = next((snapshot for snapshot in reversed(named) if snapshot.distribution), None)

    def candidates_now() -> list[LoadedSnapshot]:
        if stated is None:
            return list(dict.fromkeys([*library_snapshots(home, library), *named]))
        project = project_name(stated.library, stated.distribution)
        return list(dict.fromkeys([*project_snapshots(home, stated.library, project), *named]))

    loaded = candidates_now()
    missing = [candidates[0] for candidates in wanted if not _matching(loaded, candidates, source)]
    failure = None
    versions = list(dict.fromkeys(filter(is_version, missing)))
    if versions and source in (None, "source"):
        failure = _fetch(home, library, loaded, versions, progress)
        loaded = candidates_now()
    found = [_matching(loaded, candidates, source) for candidates in wanted]
    for reference, snapshots in zip(references, found, strict=True):
        if not snapshots:
            raise _not_found(library, reference, source, loaded, failure)
    return found


def _matching(
    loaded: Sequence[LoadedSnapshot], references: Sequence[str], source: str | None
) -> list[LoadedSnapshot]:
    return [
        snapshot
        for reference in references
        for snapshot in snapshots_of_release(loaded, reference, source)
    ]


def _is_path(reference: StrPath) -> bool:
    """A version wins over a folder of the same name, which is written `./1.0`."""
    if not isinstance(reference, str):
        return True
    return not _names_release(reference) and os.path.exists(os.path.expanduser(reference))


def _can_only_be_id(reference: StrPath) -> bool:
    return not (_is_git(reference) or _is_path(reference) or _names_release(str(reference)))


def _is_git(reference: StrPath | None) -> bool:
    return isinstance(reference, str) and reference.startswith(_GIT)


def _archive_git_ref(reference: str) -> Path:
    from sigmart_pipelines.sources.git import Repository, archive_code
    from sigmart_pipelines.sources.index.downloads import cache_folder

    ref, _, folder = reference.removeprefix(_GIT).partition(":")
    if not ref:
        remedy = (
            "Write it like git:v1.2 or git:HEAD. If `git describe` found no tag, as in a shallow "
            "clone, run `git fetch --unshallow --tags`."
        )
        raise SigmartError(f'"{reference}"', "names no ref", remedy)
    remedy = "Run sigmart inside the repository, with git installed."
    repository = Repository.containing(Path.cwd(), reference, remedy)
    return archive_code(repository, ref, folder, cache_folder() / "git")


def _names_release(text: str) -> bool:
    return text == _LATEST or is_version(text)


def _load(
    home: Home,
    inputs: Sequence[StrPath],
    library: str | None,
    progress: Progress,
    version: str | None = None,
) -> RunSummary:
    specs = [replace(input_spec(place), library=library, version=version) for place in inputs]
    return runner.run(home, specs, Settings.find(home), progress)


def _load_path(
    home: Home, library: str, path: StrPath, is_compared_with_latest: bool, progress: Progress
) -> list[str]:
    """Load a path or a git ref, and return the ids of its snapshots."""
    found = _archive_git_ref(str(path)) if _is_git(path) else path
    location = os.path.abspath(os.path.expanduser(found))
    # A checkout often states the last release's version, and would replace that release.
    is_checkout = _is_git(path) or os.path.isdir(location)
    version = NO_VERSION if is_compared_with_latest or is_checkout else None
    summary = _load(home, [location], library, progress, version)
    if summary.admissions:
        for problem in summary.rejected:
            if problem.code in ("unreadable_module", "skipped_file"):  # older rows fill the gap
                raise SigmartError(
                    path, "cannot be read whole", f"{problem.origin}: {problem.message}"
                )
        return [admission.snapshot.snapshot_id for admission in summary.admissions]
    for problem in summary.problems:
        if problem.code == "unreadable_module":
            cause = f"no module of {library} could be read"
            raise SigmartError(path, cause, f"{problem.origin}: {problem.message}")
    # The run's own advice for a missing library is about an option that only `sigmart run` has.
    causes = (problem.message for problem in summary.problems if "--library" not in problem.message)
    remedy = next(causes, "Give the name by which it is imported, and check the path.")
    if _is_git(path):
        remedy = "Give its import name, or name its folder as in git:HEAD:src/shop."
    raise SigmartError(path, f"contains no library named {library}", remedy)


def _fetch(
    home: Home,
    library: str,
    loaded: Sequence[LoadedSnapshot],
    versions: Sequence[str],
    progress: Progress,
) -> str | None:
    """Load these versions, and return the message of any failure."""
    distribution = _distribution(library, loaded)
    summary = _load(home, [f"{distribution}=={version}" for version in versions], None, progress)
    return " ".join(problem.message for problem in summary.rejected) or None


def _load_latest(home: Home, library: str, progress: Progress) -> list[str]:
    """Load the newest release on the package index, and return the ids of its snapshots."""
    distribution = _distribution(library, library_snapshots(home, library))
    # The empty extras keep it a requirement in a checkout, which has a folder of that name.
    summary = _load(home, [f"{distribution}[]"], None, progress)
    if summary.admissions:
        return [admission.snapshot.snapshot_id for admission in summary.admissions]
    failure = " ".join(problem.message for problem in summary.problems[:1]).rstrip(".")
    failure = failure.removeprefix("no such file or folder, and ")  # no path was meant
    cause = f"its newest release could not be fetched: {failure}"
    raise SigmartError(library, cause, "A wheel or a checkout can be given by its path.")


def _distribution(library: str, loaded: Sequence[LoadedSnapshot]) -> str:
    stated = next((snapshot.distribution for snapshot in loaded if snapshot.distribution), None)
    return stated or distribution_to_fetch(library)


def _refuse_shared_version(old: StrPath, new: StrPath) -> None:
    """One release has one source snapshot, so the second to be loaded would replace the first."""
    old_version, new_version = _stated_version(old), _stated_version(new)
    if old_version and old_version == new_version and old != new and any(map(_is_path, (old, new))):
        raise SigmartError(
            new if _is_path(new) else old,
            "has the same version as the other side",
            "Give the package folder instead, or build it with a new version.",
        )


def _stated_version(reference: StrPath) -> str | None:
    text = "" if _is_git(reference) else os.fspath(reference)
    if built := _BUILT_FILE.search(os.path.basename(text)):
        text = built[1]
    return version_key(text) if is_version(text) else None


def _not_found(
    library: str,
    reference: StrPath,
    source: str | None,
    loaded: Sequence[LoadedSnapshot],
    failure: str | None,
) -> SigmartError:
    text = os.fspath(reference)
    if is_version(text) and failure:
        cause = f"not loaded, and could not be fetched: {failure.rstrip('.')}"
    elif not _can_only_be_id(reference):
        cause = f"no {source or 'such'} snapshot is loaded"
    else:
        cause = "not a version, an existing path or a snapshot id"
    remedy = _what_is_loaded(loaded) or "A wheel or a checkout can be given by its path."
    if os.path.exists(".git") and not (_is_git(reference) or _is_path(reference)):
        remedy += f" For a branch or a tag, write git:{text}."
    return SigmartError(f"{library} {text}", cause, remedy)


def _what_is_loaded(loaded: Sequence[LoadedSnapshot]) -> str | None:
    names = [
        f"{snapshot.version or snapshot.snapshot_id} ({snapshot.source})"
        for snapshot in loaded[:12]
    ]
    return f"Loaded: {', '.join(names)}{', ...' * (len(loaded) > 12)}." if loaded else None
