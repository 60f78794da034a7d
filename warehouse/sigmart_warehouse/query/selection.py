"""Which loaded snapshot stands for a release that a person names."""

from collections.abc import Sequence
from typing import NamedTuple

from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.core.libraries import is_named, normalize_name, portion
from sigmart_warehouse.core.versions import version_key
from sigmart_warehouse.query.query import Query

SOURCES = ("source", "griffe", "mypy", "catalog")  # the most telling first; any other comes last

_SNAPSHOTS = Query(
    "SELECT snapshot_id, library, version, source, origin, distribution FROM snapshots "
    "ORDER BY version_key DESC NULLS LAST, loaded_at DESC, snapshot_id"
)


class Release(NamedTuple):
    """A loaded snapshot."""

    snapshot_id: str
    library: str
    version: str | None
    source: str
    origin: str
    distribution: str | None

    @property
    def label(self) -> str:
        if self.version:
            return f"{self.library} {self.version} ({self.source})"
        return f"{self.library} ({self.source}, {self.origin})"


def check_source(home: Home, source: str | None) -> None:
    """A reader that `SOURCES` does not rank is known by its snapshots."""
    if source is None or source in SOURCES:
        return
    known = dict.fromkeys([*SOURCES, *(each.source for each in _all_releases(home))])
    if source not in known:
        raise SigmartError(source, "not a source", f"Choose one of: {', '.join(known)}.")


def _all_releases(home: Home) -> list[Release]:
    rows = _SNAPSHOTS.rows(home).values if home.database.is_file() else []
    return [Release(*row) for row in rows]


def loaded_releases(home: Home, library: str) -> list[Release]:
    """The snapshots of a library, by its import or distribution name, newest first."""
    loaded = _all_releases(home)
    named = [each for each in loaded if is_named(library, each.library, each.distribution)]
    libraries = {each.library for each in named}
    if len(libraries) > 1:
        # One distribution can hold several packages, as attrs holds attr and attrs.
        libraries = {each for each in libraries if is_named(library, each, each)} or {
            each for each in libraries if not each.startswith("_")
        }
    if len(libraries) > 1:
        raise SigmartError(
            library, "holds several libraries", f"Name one of: {', '.join(sorted(libraries))}."
        )
    return _one_distribution(library, [each for each in loaded if each.library in libraries])


def _one_distribution(asked: str, found: list[Release]) -> list[Release]:
    """Distributions that share an import name, or hold its stubs, are not each other's releases."""
    parts = [_part(each) for each in found]
    wanted = normalize_name(asked) if normalize_name(asked) in parts else None
    if wanted is None and None not in parts:
        if len(names := sorted({each for each in parts if each})) > 1:
            remedy = f"Name one of: {', '.join(names)}."
            raise SigmartError(asked, "is shared by several distributions", remedy)
        return found
    return [each for each, part in zip(found, parts, strict=True) if part == wanted]


def _part(release: Release) -> str | None:
    name = normalize_name(release.distribution or "")
    is_stubs = name.startswith("types-") or name.endswith("-stubs")
    return name if is_stubs else portion(release.library, release.distribution)


def snapshots_of(
    loaded: Sequence[Release], reference: str | None, source: str | None = None
) -> list[Release]:
    """Those that a version or a snapshot id names, the preferred source first.

    Without a reference, those of the newest release.
    """
    allowed = [each for each in loaded if source in (None, each.source)]
    if by_id := [each for each in allowed if each.snapshot_id == reference]:
        return by_id
    if reference is None:
        key = next((_key(each.version) for each in allowed), None)
    elif is_version(reference):
        key = version_key(reference)
    else:
        return []
    found = [each for each in allowed if _key(each.version) == key]
    return sorted(found, key=lambda each: (*SOURCES, each.source).index(each.source))


def best_pair(olds: Sequence[Release], news: Sequence[Release]) -> tuple[Release, Release]:
    """From one source if there is such a pair, since sources see different things."""
    alike = ((old, new) for old in olds for new in news if old.source == new.source)
    return next(alike, (olds[0], news[0]))


def is_version(text: str) -> bool:
    try:
        version_key(text)
    except SigmartError:
        return False
    return True


def _key(version: str | None) -> str | None:
    return version_key(version) if version else None
