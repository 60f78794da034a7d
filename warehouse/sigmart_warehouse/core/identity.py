"""The identity of a release: its library, its project, its version, and whether it is a stub.

A version belongs to a project, not to an import name: protobuf and google-auth both install into
`google`, and their versions are unrelated. Publishing stores what `identify` says in the warehouse,
whose `releases` table answers every query about names and order.
"""

import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple, Protocol, TypeVar

from sigmart_warehouse.core.libraries import known_distribution, normalize_name
from sigmart_warehouse.core.versions import version_key

_BUILD_SUFFIX = re.compile(r"-(binary|cpu|gpu|nightly|python|py)$")
_STUB_NAME = re.compile(r"^types-|-stubs$")


class Described(Protocol):
    """What both the manifest and the `snapshots` table state about a snapshot."""

    @property
    def library(self) -> str:
        """The import name."""

    @property
    def distribution(self) -> str | None:
        """The name on the package index, if it is known."""

    @property
    def version(self) -> str | None:
        """The version, if it is known."""


Named = TypeVar("Named", bound=Described)


class ReleaseIdentity(NamedTuple):
    """Which release a snapshot describes. Versions are comparable only within one project."""

    library: str
    project: str
    version_key: str | None
    is_stub: bool
    is_supplement: bool  # a stub package of a library that is there too
    known_as: frozenset[str]  # the normalized names that select this library and project


def project_name(library: str, distribution: str | None) -> str:
    """Name the project: the distribution, or the library for a build such as psycopg2-binary."""
    own, name = normalize_name(library), normalize_name(distribution or library)
    return own if _BUILD_SUFFIX.sub("", name) == own else name


def distinct_project(library: str, distribution: str | None) -> str | None:
    """Return the project if it is not named after the library."""
    project = project_name(library, distribution)
    return None if project == normalize_name(library) else project


def has_stub_name(distribution: str) -> bool:
    """Whether a normalized distribution name follows a convention for stub packages."""
    return bool(_STUB_NAME.search(distribution))


def is_stub_package(library: str, distribution: str | None) -> bool:
    """Whether the distribution only holds type stubs for the library, as types-requests does."""
    return has_stub_name(distinct_project(library, distribution) or "")


def display_name(library: str, distribution: str | None) -> str:
    """Name a library in a message, with its project if the import name does not imply it."""
    project = distinct_project(library, distribution)
    return library if project in (None, known_distribution(library)) else f"{library} of {project}"


def identify(snapshots: Sequence[Described]) -> list[ReleaseIdentity]:
    """Identify each snapshot. One without a distribution joins its library's only project.

    A library is known by its import name and by its distribution's. An import name selects only
    that library, so `torch` is not `torchgen`, although one wheel holds both.
    """
    pairs = {(snapshot.library, snapshot.distribution) for snapshot in snapshots}
    released = {library for library, dist in pairs if not is_stub_package(library, dist)}
    stated: dict[str, set[str]] = defaultdict(set)
    for library, distribution in pairs:
        if distribution and not is_stub_package(library, distribution):
            stated[library].add(project_name(library, distribution))

    import_names = {normalize_name(library) for library, _ in pairs}
    projects, names = {}, defaultdict[tuple[str, str], set[str]](set)
    for library, distribution in pairs:
        is_implied = not distribution and len(stated[library]) == 1
        project = min(stated[library]) if is_implied else project_name(library, distribution)
        projects[library, distribution] = project, is_stub_package(library, distribution)
        others = {project, normalize_name(distribution or known_distribution(library) or library)}
        names[library, project] |= {normalize_name(library), *(others - import_names)}

    def identity(snapshot: Described) -> ReleaseIdentity:
        library = snapshot.library
        project, is_stub = projects[library, snapshot.distribution]
        key = version_key(snapshot.version) if snapshot.version else None
        known_as = frozenset(names[library, project])
        return ReleaseIdentity(
            library, project, key, is_stub, is_stub and library in released, known_as
        )

    return list(map(identity, snapshots))


def select_named(asked: str, candidates: Sequence[Named]) -> list[Named]:
    """Keep what an import name or a distribution name selects, by the rule of `identify`."""
    name, identities = normalize_name(asked), identify(candidates)
    return [one for one, it in zip(candidates, identities, strict=True) if name in it.known_as]
