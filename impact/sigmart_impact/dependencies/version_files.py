"""Finds the files in which a project states its versions, and the releases that it uses."""

import os
import stat
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from packaging.requirements import Requirement
from packaging.specifiers import InvalidSpecifier, SpecifierSet

from sigmart_impact.dependencies import environments
from sigmart_impact.dependencies.manifests import MANIFESTS, read_manifest
from sigmart_pipelines.sources.lock_files.detection import read_pins
from sigmart_pipelines.sources.pins import NOT_FROM_INDEX, IndexOptions, Pin, PinFile
from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.core.identity import has_stub_name
from sigmart_warehouse.core.libraries import PYTHON
from sigmart_warehouse.lake.manifest import format_problems

_LOCKS = (
    *("uv.lock", "poetry.lock", "pdm.lock", "pylock.toml", "pylock.*.toml", "Pipfile.lock"),
    "*.py.lock",  # uv's lock of one script
)
# These pin Python packages too, in formats that are not read.
UNSUPPORTED_LOCKS = ("pixi.lock", "*conda-lock.y*ml", "conda-*.lock", "spack.lock", "*.pex.lock")
_REQUIREMENTS = (
    *("requirements.lock", "requirements.txt", "*requirements*.lock", "*requirements*.txt"),
    *("requirements/*.txt", "constraints*.txt", "*requirements*.in"),
)
_PYTHONS = [f"3.{minor}.{patch}" for minor in range(5, 30) for patch in range(26)]
VERSION_FILES = (*_LOCKS, *_REQUIREMENTS, *MANIFESTS)
VersionFiles = Mapping[Path, PinFile]


class Dependency(NamedTuple):
    """A distribution that the code in one folder depends on."""

    name: str
    path: Path  # the file that states it, or the environment that has it
    folder: Path
    pin: Pin | None = None
    allowed: Requirement | None = None  # without a pin; None too if it is not from an index
    index_options: IndexOptions = IndexOptions()


@dataclass
class Dependencies:
    """What a project's files and its environment say about the releases that it uses."""

    by_name: dict[str, list[Dependency]] = field(default_factory=dict)
    direct: set[str] = field(default_factory=set)  # those that not only a lock file lists
    installed_files: dict[str, list[str]] = field(default_factory=dict)
    own_names: set[str] = field(default_factory=set)  # as in PinFile
    own_folders: set[Path] = field(default_factory=set)
    withheld: set[str] = field(default_factory=set)  # the own names that a file pins
    pythons: dict[Path, list[str]] = field(default_factory=dict)  # for the folders that state it
    errors: list[str] = field(default_factory=list)

    def pythons_of(self, folder: Path) -> list[str]:
        """List the versions of Python that a folder's code may run on. Empty if unknown."""
        return next(filter(None, map(self.pythons.get, [folder, *folder.parents])), [])

    def add(self, dependency: Dependency) -> None:
        """Add a pin, or a range unless its folder or one above it already says more."""
        known = self.by_name.setdefault(dependency.name, [])
        if not dependency.pin and any(
            dependency.folder.is_relative_to(other.folder) and not _is_unbounded(other)
            for other in known
        ):
            return
        known[:] = [other for other in known if other.pin or other.folder != dependency.folder]
        known.append(dependency)


def _is_unbounded(dependency: Dependency) -> bool:
    return dependency.allowed is not None and not dependency.allowed.specifier


def project_folders(paths: Sequence[str], files: Iterable[Path]) -> list[Path]:
    """List the folders that may state the versions: the paths, those above, then those within."""
    named = [Path(path).expanduser().resolve() for path in paths]
    starts = [path if path.is_dir() else path.parent for path in named]
    within = {
        folder
        for parent in {file.parent for file in files}
        for folder in [parent, *parent.parents]
        if any(map(folder.is_relative_to, starts))
    }
    above = [folder for start in starts for folder in _enclosing_folders(start)]
    return list(dict.fromkeys([*above, *sorted(within, key=lambda path: (len(path.parts), path))]))


def _enclosing_folders(start: Path) -> list[Path]:
    """Go up to the repository's root, or else to the first folder that looks like a project."""
    folders = [start, *takewhile(_may_be_project, start.parents)]
    for is_root in (
        lambda folder: os.path.exists(folder / ".git"),
        lambda folder: find_version_files([folder]) or environments.find_own_environment([folder]),
    ):
        for count, folder in enumerate(folders, 1):
            if is_root(folder):
                return folders[:count]
    return [start]


def _may_be_project(folder: Path) -> bool:
    """Rule out the user's home and shared folders such as /tmp, whose files belong to anything."""
    return not (Path.home().is_relative_to(folder) or folder.stat().st_mode & stat.S_ISVTX)


def find_version_files(
    folders: Iterable[Path], patterns: Sequence[str] = VERSION_FILES
) -> list[Path]:
    """List the folders' lock files, requirements and manifests, the most authoritative first."""
    found = (
        path for folder in folders for pattern in patterns for path in sorted(folder.glob(pattern))
    )
    return list(filter(os.path.isfile, dict.fromkeys(found)))


def folder_of(version_file: Path) -> Path:
    """Find the folder whose code a version file applies to."""
    folder = version_file.parent
    return folder.parent if folder.name == "requirements" else folder


def read_version_file(path: Path) -> PinFile:
    """Read any file that `find_version_files` lists. Raises InputError if it is malformed."""
    return read_manifest(path) if path.name in MANIFESTS else read_pins(path) or PinFile()


def read_version_files(paths: Iterable[Path], errors: list[str]) -> dict[Path, PinFile]:
    """Read the files, and add what is wrong with any of them to `errors`."""
    files = {}
    for path in paths:
        try:
            files[path] = listed = read_version_file(path)
        except InputError as error:
            errors.append(str(error))
        else:
            errors += format_problems([skip for skip in listed.skipped if skip.severity == "error"])
    return files


def find_own_names(files: Iterable[PinFile]) -> set[str]:
    """List the names of the project itself, and of the members and folders that it installs."""
    files = list(files)
    folders = {folder for listed in files for folder in listed.own_folders}
    files += read_version_files(find_version_files(folders, list(MANIFESTS)), []).values()
    return {name for listed in files for name in listed.own_names}


def keep_from_index(files: VersionFiles, own_names: set[str]) -> dict[Path, PinFile]:
    """Remove every entry that would send a private name to an index.

    Only a lock file can pin one of the project's own names, since it says where that release is.
    """
    direct = {name for listed in files.values() for name in listed.sources}
    kept = {}
    for path, listed in files.items():
        private = own_names | direct if path.name in MANIFESTS else own_names
        pins = [pin for pin in listed.pins if _is_lock(path) or pin.name not in private]
        named = [*listed.unpinned, *(pin.name for pin in listed.pins if pin not in pins)]
        unpinned = {
            name: NOT_FROM_INDEX if name in direct else listed.unpinned[name]
            for name in named
            if name not in own_names
        }
        kept[path] = replace(listed, pins=pins, unpinned=unpinned)
    return kept


def _is_lock(path: Path) -> bool:
    return any(map(path.match, _LOCKS))


def find_dependencies(folders: Sequence[Path]) -> Dependencies:
    """Read the project's files. The environment decides where they give a range or nothing."""
    found = Dependencies()
    outer_first = sorted(folders, key=lambda folder: len(folder.parts))
    files = read_version_files(find_version_files(outer_first), found.errors)
    found.own_names = find_own_names(files.values())
    for path, listed in keep_from_index(files, found.own_names).items():
        found.own_folders |= listed.own_folders
        for pin in listed.pins:
            found.add(Dependency(pin.name, path, folder_of(path), pin, None, pin.index_options))
        for name, text in listed.unpinned.items():
            allowed = None if text == NOT_FROM_INDEX else Requirement(text)
            found.add(Dependency(name, path, folder_of(path), None, allowed, listed.index_options))
        if not _is_lock(path):
            found.direct.update(listed.unpinned, (pin.name for pin in listed.pins))
    pinned = {pin.name for listed in files.values() for pin in listed.pins}
    found.withheld = pinned - found.by_name.keys()
    for known in found.by_name.values():  # a range takes a release that another folder pins
        pins = [dependency.pin for dependency in known if dependency.pin]
        known[:] = [_narrow(dependency, pins) for dependency in known]
    _add_environment(found, folders)
    _add_pythons(found, files, folders)
    for name in [*filter(has_stub_name, found.by_name), PYTHON]:  # no import comes from these
        found.by_name.pop(name, None)
    return found


def _add_environment(found: Dependencies, folders: Sequence[Path]) -> None:
    own = environments.find_own_environment(folders)
    if not (environment := own or environments.find_active_environment()):
        return
    installed, files = environments.read_environment(environment)
    for name in installed.unpinned.keys() - found.own_names:
        found.by_name.setdefault(name, [Dependency(name, environment, folders[0])])
    for pin in installed.pins:
        if pin.name in found.own_names:
            continue
        unstated = [Dependency(pin.name, environment, folders[0], pin)]
        known = found.by_name.setdefault(pin.name, unstated)
        # An active environment may be sigmart's own, or another project's.
        known[:] = [_narrow(dependency, [pin], is_trusted=bool(own)) for dependency in known]
        if own or any(str(dependency.pin) == str(pin) for dependency in known):
            found.installed_files[pin.name] = files.get(pin.name, [])


def _add_pythons(found: Dependencies, files: VersionFiles, folders: Sequence[Path]) -> None:
    """Take each folder's Python from its environment, or else from what its files allow."""
    ranges = {
        folder_of(path): file.requires_python
        for path, file in files.items()
        if file.requires_python
    }
    for stated in found.by_name.get(PYTHON, []):  # as Poetry and conda have it
        ranges[stated.folder] = str(stated.pin or stated.allowed).removeprefix(PYTHON)
    for folder in folders:
        # A version without its patch number stands for the newest patch.
        found.pythons[folder] = [
            version if version.count(".") > 1 else f"{version}.99"
            for version in environments.find_pythons(folder)
        ]
        if not found.pythons[folder] and folder in ranges:
            found.pythons[folder] = allowed_pythons(ranges[folder])


def allowed_pythons(specifier: str) -> list[str]:
    """List the versions of Python in a range, oldest first. Empty if the range is malformed."""
    with suppress(InvalidSpecifier, TypeError):
        return list(SpecifierSet(specifier).filter(_PYTHONS))
    return []


def _narrow(dependency: Dependency, pins: list[Pin], *, is_trusted: bool = False) -> Dependency:
    """Replace a range with the first pin that it allows, or with any pin that is trusted."""
    for pin in pins:
        allowed = dependency.allowed
        if allowed and (is_trusted or allowed.specifier.contains(pin.version, True)):
            options = pin.index_options if pin.has_own_index else dependency.index_options
            pin = replace(pin, index_options=options)
            return dependency._replace(pin=pin, allowed=None, index_options=options)
    return dependency
