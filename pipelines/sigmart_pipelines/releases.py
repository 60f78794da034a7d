"""Resolves a version, a path, a git ref or a snapshot id to a snapshot, loading it if needed."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from sigmart_pipelines.config.input_specs import input_spec
from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.defs import runner
from sigmart_pipelines.load.plan.expansion import canonical_spec
from sigmart_pipelines.load.summary import Progress, no_progress
from sigmart_pipelines.sources.git import Repository, archive_code
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home, StrPath, cache_folder
from sigmart_warehouse.core.identity import project_name, select_named
from sigmart_warehouse.core.libraries import distribution_to_fetch
from sigmart_warehouse.core.versions import NO_VERSION, version_key
from sigmart_warehouse.lake.manifest import IngestRecord, InputSpec
from sigmart_warehouse.query.query import Query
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


def load_pairs(
    home: Home, pairs: Iterable[tuple[str, StrPath, StrPath]], progress: Progress = no_progress
) -> None:
    """Load the code of several libraries' releases in one run. `obtain_pair` reports failures."""
    specs: list[InputSpec] = []
    for library, old, new in pairs:
        _refuse_shared_version(old, new)
        specs += _inputs_to_load(home, library, [old, new], "source").values()
    if specs:
        runner.load_on_demand(home, specs, Settings.find(home), progress)


def parts_of(
    home: Home, snapshot: LoadedSnapshot, reference: StrPath | None, source: str | None
) -> list[LoadedSnapshot]:
    """List the snapshot and the partial dumps that add up with it, unless it was named alone."""
    if reference is not None and not (isinstance(reference, str) and is_version(reference)):
        return [snapshot]
    chosen = Query.named(
        "chosen_snapshots", library=snapshot.library, version=snapshot.version, source=source
    )
    groups = [row["own_ids"] for row in chosen.rows(home).records()]
    # Without versions there is no newest snapshot, so take the one that statistics count.
    fallback = [snapshot.snapshot_id] if snapshot.version else groups[0]
    ids = next((group for group in groups if snapshot.snapshot_id in group), fallback)
    by_id = {loaded.snapshot_id: loaded for loaded in loaded_snapshots(home)}
    return [by_id[snapshot_id] for snapshot_id in ids]


def _obtain_all(
    home: Home, library: str, references: Sequence[StrPath], source: str | None, progress: Progress
) -> list[list[LoadedSnapshot]]:
    check_source(home, source)
    # A mistyped side fails before the other one is loaded.
    for text in (os.fspath(side) for side in references if _can_only_be_id(side)):
        if not snapshots_of_release(loaded_snapshots(home), text):
            raise _not_found(library, text, source, library_snapshots(home, library), None)
    inputs = _inputs_to_load(home, library, references, source)
    records = _load(home, inputs, progress)
    wanted = [_ids_of(library, reference, records.get(reference)) for reference in references]
    # Equal code shares one snapshot. If one side shared the other's earlier one, as git:HEAD does
    # with a checkout that was edited since, loading the other has replaced it.
    live = {snapshot.snapshot_id for snapshot in loaded_snapshots(home)}
    for place, reference in enumerate(references):
        if reference in inputs and _is_local(reference) and live.isdisjoint(wanted[place]):
            record = _load(home, {reference: inputs[reference]}, progress)[reference]
            wanted[place] = _ids_of(library, reference, record)
    # A path or an id says which project is meant, even if several share the import name.
    by_id = {snapshot.snapshot_id: snapshot for snapshot in loaded_snapshots(home)}
    named = [
        by_id[reference]
        for candidates in wanted
        for reference in candidates
        if reference in by_id and select_named(library, [by_id[reference]])
    ]
    stated = next((snapshot for snapshot in reversed(named) if snapshot.distribution), None)

    def candidates_now() -> list[LoadedSnapshot]:
        if stated is None:
            return list(dict.fromkeys([*library_snapshots(home, library), *named]))
        project = project_name(stated.library, stated.distribution)
        return list(dict.fromkeys([*project_snapshots(home, stated.library, project), *named]))

    loaded = candidates_now()
    missing = [candidates[0] for candidates in wanted if not _matching(loaded, candidates, source)]
    # Only now is it known which project an id or a dump is of, and so what that project lacks.
    versions = [text for text in missing if is_version(text) and text not in inputs]
    if versions and source in (None, "source"):
        distribution = _distribution(library, loaded)
        records |= _load(home, {text: _release(distribution, text) for text in versions}, progress)
        loaded = candidates_now()
    found = [_matching(loaded, candidates, source) for candidates in wanted]
    for reference, snapshots in zip(references, found, strict=True):
        if not snapshots:
            raise _not_found(library, reference, source, loaded, _failure(records.get(reference)))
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


def _is_local(reference: StrPath) -> bool:
    return _is_git(reference) or _is_path(reference)


def _can_only_be_id(reference: StrPath) -> bool:
    return not (_is_local(reference) or _names_release(str(reference)))


def _is_git(reference: StrPath | None) -> bool:
    return isinstance(reference, str) and reference.startswith(_GIT)


def _archive_git_ref(reference: str) -> Path:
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


def _inputs_to_load(
    home: Home, library: str, references: Sequence[StrPath], source: str | None
) -> dict[StrPath, InputSpec]:
    """Choose an input for each side that may have to be loaded, so that one run loads them all."""
    inputs: dict[StrPath, InputSpec] = {}
    for path in filter(_is_local, references):
        found = _archive_git_ref(str(path)) if _is_git(path) else path
        # A checkout often states the last release's version, and would replace that release.
        is_checkout = _is_git(path) or os.path.isdir(os.path.expanduser(found))
        version = NO_VERSION if _LATEST in references or is_checkout else None
        inputs[path] = input_spec(Path(found), library, version)
    loaded = select_named(library, loaded_snapshots(home))
    may_fetch = source in (None, "source") and not any(map(_can_only_be_id, references))
    missing = [
        text
        for text in references
        if isinstance(text, str)
        and (text == _LATEST or (may_fetch and is_version(text)))
        and not snapshots_of_release(loaded, text, source)
    ]
    if not missing:
        return inputs
    # Comparing releases that are loaded needs no reader.
    from sigmart_pipelines.load.plan.discovery import stated_distribution

    # A path may show which distribution the other side is fetched from.
    limits = Settings.find(home).limits
    stated = next(filter(None, (stated_distribution(one, limits) for one in inputs.values())), None)
    distribution = stated or _distribution(library, library_snapshots(home, library))
    return inputs | {text: _release(distribution, text) for text in missing}


def _release(distribution: str, version: str) -> InputSpec:
    # The empty extras keep it a requirement in a checkout, which has a folder of that name.
    return input_spec(f"{distribution}[]" if version == _LATEST else f"{distribution}=={version}")


def _load(
    home: Home, inputs: Mapping[StrPath, InputSpec], progress: Progress
) -> dict[StrPath, IngestRecord]:
    if not inputs:
        return {}
    summary = runner.load_on_demand(home, list(inputs.values()), Settings.find(home), progress)
    records = {canonical_spec(spec): record for spec, record in summary.records.items()}
    return {reference: records[canonical_spec(spec)] for reference, spec in inputs.items()}


def _ids_of(library: str, reference: StrPath, record: IngestRecord | None) -> list[str]:
    """List the ids of the snapshots that a path, a git ref or `latest` gave. Other text stays."""
    if not record or not (reference == _LATEST or _is_local(reference)):
        return [os.fspath(reference)]
    if reference == _LATEST and not record.snapshot_ids:
        failure = (_failure(record) or "").removeprefix("no such file or folder, and ")
        cause = f"its newest release could not be fetched: {failure.rstrip('.')}"
        raise SigmartError(library, cause, "A wheel or a checkout can be given by its path.")
    for problem in record.problems:
        # The snapshot of a damaged dump has earlier rows in place of the damaged ones.
        if problem.code == "unreadable_module":
            cause = "is damaged" if record.snapshot_ids else f"no module of {library} could be read"
            raise SigmartError(reference, cause, f"{problem.origin}: {problem.message}")
    if record.snapshot_ids:
        return record.snapshot_ids
    # The run's own advice for a missing library is about an option that only `sigmart run` has.
    causes = (problem.message for problem in record.problems if "--library" not in problem.message)
    remedy = next(causes, "Give the name by which it is imported, and check the path.")
    if _is_git(reference):
        remedy = "Give its import name, or name its folder as in git:HEAD:src/shop."
    raise SigmartError(reference, f"contains no library named {library}", remedy)


def _failure(record: IngestRecord | None) -> str | None:
    problems = record.problems if record else []
    return " ".join(problem.message for problem in problems if problem.severity == "error") or None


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
    if os.path.exists(".git") and not _is_local(reference):
        remedy += f" For a branch or a tag, write git:{text}."
    return SigmartError(f"{library} {text}", cause, remedy)


def _what_is_loaded(loaded: Sequence[LoadedSnapshot]) -> str | None:
    names = [
        f"{snapshot.version or snapshot.snapshot_id} ({snapshot.source})"
        for snapshot in loaded[:12]
    ]
    return f"Loaded: {', '.join(names)}{', ...' * (len(loaded) > 12)}." if loaded else None
