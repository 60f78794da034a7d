"""The release dates that a user supplies for an input: `DATE`, or `VERSION=DATE`."""

from collections.abc import Iterable
from datetime import UTC, datetime

from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.versions import version_key


def utc_time(text: str) -> str:
    """Normalize an ISO 8601 date or time to whole seconds in UTC. Raises ValueError if invalid."""
    moment = datetime.fromisoformat(text)
    if moment.tzinfo:
        moment = moment.astimezone(UTC).replace(tzinfo=None)
    return moment.isoformat(timespec="seconds")


def parse_release_dates(entries: Iterable[object]) -> tuple[str, ...]:
    """Validate the entries, and return each as `VERSION=TIME`. The version may be empty."""
    dates = {}
    for entry in map(str, entries):
        version, _, date = (part.strip() for part in entry.rpartition("="))
        try:
            dates[version and version_key(version)] = f"{version}={utc_time(date)}"
        except (ValueError, OverflowError):
            remedy = "Write it like 2024-09-11, or like 1.5.2=2024-09-11 for one version."
            raise SigmartError(entry, "not a release date", remedy) from None
    return tuple(sorted(dates.values()))


def supplied_date(entries: Iterable[str], version: str | None) -> str | None:
    """Find the date for a version among parsed entries."""
    pairs = (entry.split("=") for entry in entries)
    dates = {dated and version_key(dated): date for dated, date in pairs}
    return dates.get(version_key(version) if version else "") or dates.get("")
