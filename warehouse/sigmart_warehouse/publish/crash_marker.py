"""A marker file that exists from a writer's start to its clean end, so a crash is noticed."""

from sigmart_warehouse.core.errors import writing
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.lake import now_ms

# The time is in the name: an empty file can be made on a full disk, and survives any copying.
_PREFIX = "warehouse.unfinished-"


def unfinished_since(home: Home) -> int | None:
    """Return the start time of the earliest writer that has not been cleaned up after."""
    times = [path.name.removeprefix(_PREFIX) for path in home.root.glob(f"{_PREFIX}*")]
    return min((int(time) for time in times if time.isdigit()), default=None)


def mark_unfinished(home: Home) -> int:
    """Create the marker, unless a crashed writer left one, and return its time."""
    since = unfinished_since(home) or now_ms()
    with writing(home.root):
        (home.root / f"{_PREFIX}{since}").touch()
    return since


def mark_finished(home: Home) -> None:
    """Delete the marker."""
    for path in home.root.glob(f"{_PREFIX}*"):
        path.unlink()
