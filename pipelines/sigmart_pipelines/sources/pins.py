"""Requirements, and the exact releases that they come down to."""

from dataclasses import dataclass, field

from packaging.requirements import InvalidRequirement, Requirement
from packaging.version import InvalidVersion, Version

from sigmart_warehouse.core.errors import InputError
from sigmart_warehouse.core.libraries import normalize_name
from sigmart_warehouse.lake.manifest import Problem

PYPI = "https://pypi.org/simple"


@dataclass(frozen=True)
class Sources:
    """Where a requirements or lock file says that a release is to be found."""

    index: str | None = field(default=None, repr=False)  # in place of the user's indexes
    extra_indexes: tuple[str, ...] = field(default=(), repr=False)
    find_links: tuple[str, ...] = field(default=(), repr=False)
    no_index: bool = False


@dataclass(frozen=True)
class Pin:
    name: str  # normalised
    version: str
    hashes: frozenset[str] = frozenset()  # such as sha256:1f…; if any, the file must have one
    sources: Sources = Sources()

    def __str__(self) -> str:
        return f"{self.name}=={self.version}"

    @property
    def has_own_index(self) -> bool:
        return self.sources != Sources()


@dataclass
class PinFile:
    pins: list[Pin] = field(default_factory=list)
    skipped: list[Problem] = field(default_factory=list)

    def skip(self, place: str, reason: str, severity: str = "warning") -> None:
        self.skipped.append(Problem(place, severity, "not_pinned", reason))


def parse_requirement(text: str) -> Requirement:
    try:
        return Requirement(text)
    except InvalidRequirement:
        raise InputError(
            text,
            "neither a file or folder nor a requirement",
            "Write a release like pandas==2.2.3, or a range like 'pandas>=2.0'.",
        ) from None


def exact_pin(requirement: Requirement) -> Pin | None:
    """None if the requirement admits several releases."""
    for each in requirement.specifier:
        if each.operator in ("==", "==="):
            try:
                version = Version(each.version)
            except InvalidVersion:  # a wildcard
                continue
            if requirement.specifier.contains(each.version, prereleases=True):
                return Pin(normalize_name(requirement.name), str(version))
    return None
