"""Finds the files in which a project states its versions, and decides which one counts."""

import os
import stat
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from packaging.requirements import Requirement
from packaging.version import Version

from sigmart_impact.dependencies import environments
from sigmart_impact.dependencies.manifests import MANIFESTS, read_manifest
from sigmart_impact.project.files import display_path
from sigmart_pipelines.sources.lock_files.detection import read_pins
from sigmart_pipelines.sources.pins import NOT_FROM_INDEX, IndexOptions, Pin, PinFile
from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.core.identity import has_stub_name
from sigmart_warehouse.core.libraries import PYTHON
from sigmart_warehouse.lake.manifest import format_problems

_LOCKS = ("uv.lock", "poetry.lock", "pdm.lock", "pylock.toml", "pylock.*.toml", "Pipfile.lock")
_REQUIREMENTS = (
    *("requirements.lock", "requirements.txt", "*requirements*.lock", "*requirements*.txt"),
    *("requirements/*.txt", "constraints*.txt", "*requirements*.in"),
)


class Dependency(NamedTuple):
    """A distribution that the project depends on."""

    name: str
    file: str  # where that is stated
    pin: Pin | None
    allowed: Requirement | None  # without a pin; None too if it does not come from an index
    index_options: IndexOptions


@dataclass
class Dependencies:
    """What a project's files and its environment say about the releases that it uses."""

    by_name: dict[str, Dependency] = field(default_factory=dict)
    direct: set[str] = field(default_factory=set)  # those that not only a lock file lists
    installed_files: dict[str, list[str]] = field(default_factory=dict)
    conflicts: dict[str, str] = field(default_factory=dict)  # a warning for each name
    errors: list[str] = field(default_factory=list)

    def add(self, file: str, listed: PinFile) -> None:
        """Add a file's entries. The first pin counts, or else the first range with a bound."""
        for pin in sorted(listed.pins, key=lambda pin: Version(pin.version), reverse=True):
            known = self.by_name.get(pin.name)
            if not (known and known.pin):
                self.by_name[pin.name] = Dependency(pin.name, file, pin, None, pin.index_options)
            elif Version(known.pin.version) != Version(pin.version):
                self.conflicts[pin.name] = (
                    f"{known.file} has {known.pin}, which is taken as the release in use, but "
                    f"{file} has {pin}. Use --upgrade to check that one."
                )
        for name, text in listed.unpinned.items():
            known = self.by_name.get(name)
            if not known or (known.allowed and not known.allowed.specifier):
                allowed = None if text == NOT_FROM_INDEX else Requirement(text)
                self.by_name[name] = Dependency(name, file, None, allowed, listed.index_options)

    def admits(self, pin: Pin) -> bool:
        """Check whether a release is within the range that the project declares, if it has one."""
        known = self.by_name.get(pin.name)
        if known is None:
            return True
        return bool(known.allowed and known.allowed.specifier.contains(pin.version, True))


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


def find_version_files(folders: Iterable[Path]) -> list[Path]:
    """List the folders' lock files, requirements and manifests, the most authoritative first."""
    patterns = (*_LOCKS, *_REQUIREMENTS, *MANIFESTS)
    found = (
        path for folder in folders for pattern in patterns for path in sorted(folder.glob(pattern))
    )
    return list(filter(os.path.isfile, dict.fromkeys(found)))


def read_version_file(path: Path) -> PinFile:
    """Read any file that `find_version_files` lists. Raises InputError if it is malformed."""
    return read_manifest(path) if path.name in MANIFESTS else read_pins(path) or PinFile()


def find_dependencies(folders: Sequence[Path]) -> Dependencies:
    """Read the project's files. The environment decides where they give a range or nothing."""
    found = Dependencies()
    for path, listed in _read_all(find_version_files(folders), found.errors):
        found.add(display_path(path), listed)
        if not any(map(path.match, _LOCKS)):
            found.direct.update(listed.unpinned, (pin.name for pin in listed.pins))
    own = environments.find_own_environment(folders)
    if environment := own or environments.find_active_environment():
        installed, files = environments.read_environment(environment)
        # An active environment may be sigmart's own, or another project's.
        installed.pins = [pin for pin in installed.pins if own or found.admits(pin)]
        found.add(display_path(environment), installed)
        found.installed_files = {pin.name: files.get(pin.name, []) for pin in installed.pins}
    for name in [*filter(has_stub_name, found.by_name), PYTHON]:  # no import comes from these
        found.by_name.pop(name, None)
    return found


def _read_all(paths: Iterable[Path], errors: list[str]) -> Iterator[tuple[Path, PinFile]]:
    for path in paths:
        try:
            listed = read_version_file(path)
        except InputError as error:
            errors.append(str(error))
            continue
        errors += format_problems([skip for skip in listed.skipped if skip.severity == "error"])
        yield path, listed
