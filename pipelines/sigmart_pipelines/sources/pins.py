"""Pinned releases, and the requirements that they come from."""

from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path

from packaging.requirements import InvalidRequirement, Requirement
from packaging.version import InvalidVersion, Version

from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.core.libraries import normalize_name
from sigmart_warehouse.lake.manifest import Problem

PYPI = "https://pypi.org/simple"
NOT_FROM_INDEX = "a folder, repository or URL"
PASS_LOCAL_COPY = "Pass its wheel or source folder instead."


@dataclass(frozen=True)
class IndexOptions:
    """The index options that a requirements file or lock file sets for a release."""

    index: str | None = field(default=None, repr=False)  # replaces the user's indexes
    extra_indexes: tuple[str, ...] = field(default=(), repr=False)
    find_links: tuple[str, ...] = field(default=(), repr=False)
    no_index: bool = False


@dataclass(frozen=True)
class Pin:
    """One exact release of a project, such as `pandas==2.2.3`."""

    name: str  # normalized as in PEP 503
    version: str
    # Such as sha256:1f…; the file must match one, if any are given.
    hashes: frozenset[str] = frozenset()
    index_options: IndexOptions = IndexOptions()
    marker: str = field(default="", compare=False)  # the environments that get this release

    def __str__(self) -> str:
        return f"{self.name}=={self.version}"

    @property
    def has_own_index(self) -> bool:
        """Whether the file that pins this release also says where to find it."""
        return self.index_options != IndexOptions()


@dataclass
class PinFile:
    """The pins in a requirements file or lock file, and the entries that were skipped."""

    pins: list[Pin] = field(default_factory=list)
    skipped: list[Problem] = field(default_factory=list)
    unpinned: dict[str, str] = field(default_factory=dict)  # a range, or NOT_FROM_INDEX, by name
    index_options: IndexOptions = field(default_factory=IndexOptions)  # for the unpinned ones
    sources: dict[str, str] = field(default_factory=dict)  # of those that are NOT_FROM_INDEX
    requires_python: str = ""
    # The project itself, and the workspace members and folders that it installs.
    own_names: set[str] = field(default_factory=set)
    own_folders: set[Path] = field(default_factory=set)

    def add_direct(self, name: str, source: object) -> None:
        """Record a dependency that does not come from an index."""
        self.unpinned[normalize_name(name)] = NOT_FROM_INDEX
        # Only a change of the source matters, and its URL may hold a password.
        self.sources[normalize_name(name)] = sha256(repr(source).encode()).hexdigest()

    def skip(self, place: str, reason: str, severity: str = "warning") -> None:
        """Record an entry that cannot be fetched."""
        self.skipped.append(Problem(place, severity, "not_pinned", reason))


def parse_requirement(text: str) -> Requirement:
    """Parse a PEP 508 requirement. Raises InputError if it is not valid."""
    try:
        return Requirement(text)
    except InvalidRequirement:
        raise InputError(
            text,
            "this is not an existing file or folder, and not a valid requirement",
            "Write a release like pandas==2.2.3, or a range like 'pandas>=2.0'.",
        ) from None


def exact_pin(requirement: Requirement) -> Pin | None:
    """Convert a requirement to a pin. Return None if it allows several releases."""
    for specifier in requirement.specifier:
        if specifier.operator in ("==", "==="):
            try:
                version = Version(specifier.version)
            except InvalidVersion:  # a wildcard
                continue
            if requirement.specifier.contains(specifier.version, prereleases=True):
                marker = str(requirement.marker or "")
                return Pin(normalize_name(requirement.name), str(version), marker=marker)
    return None
