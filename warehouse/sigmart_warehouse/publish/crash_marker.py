"""A mark in the home from a writer's start to its clean end, so that a crash is noticed."""

from sigmart_warehouse.core.home import Home, write_failure
from sigmart_warehouse.lake.lake import now

# The time is in the name: an empty file can be made on a full disk, and survives any copying.
_PREFIX = "warehouse.unfinished-"


def unfinished_since(home: Home) -> int | None:
    """When the earliest writer began whose leftovers have not been swept."""
    times = [each.name.removeprefix(_PREFIX) for each in home.root.glob(f"{_PREFIX}*")]
    return min((int(each) for each in times if each.isdigit()), default=None)


def mark_unfinished(home: Home) -> int:
    since = unfinished_since(home) or now()
    try:
        (home.root / f"{_PREFIX}{since}").touch()
    except OSError as error:
        raise write_failure(home.root, error) from error
    return since


def mark_finished(home: Home) -> None:
    for each in home.root.glob(f"{_PREFIX}*"):
        each.unlink()
