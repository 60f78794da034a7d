"""Checks a cron line. Dagster can too, but importing it would slow down every command."""

import calendar
import re

_SHORTHANDS = ("@hourly", "@daily", "@weekly", "@monthly", "@yearly")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
_FIELDS = {
    "minute": (range(60), ()),
    "hour": (range(24), ()),
    "day": (range(1, 32), ("l",)),  # the last of the month
    "month": (range(1, 13), _MONTHS),
    "weekday": (range(8), _WEEKDAYS),
}
_TERM = re.compile(r"(?:\*|(\w+)(?:-(\w+))?)(?:/0*[1-9]\d*|#[1-5])?", re.ASCII)


def cron_fault(cron: str) -> str | None:
    """What is wrong with the line, if anything."""
    if cron in _SHORTHANDS:
        return None
    parts = cron.lower().split()
    if len(parts) != len(_FIELDS):
        return f"needs 5 fields, and has {len(parts)}"
    for part, (name, (numbers, words)) in zip(parts, _FIELDS.items(), strict=True):
        for term in part.split(","):
            match = _TERM.fullmatch(term)
            if not match or not all(
                int(bound) in numbers if bound.isdigit() else bound in words
                for bound in filter(None, match.groups())
            ):
                return f"has a wrong {name} ({part})"
    day, month = parts[2:4]
    if day.isdigit() and month.isdigit() and int(day) > calendar.monthrange(2000, int(month))[1]:
        return "names a day that never comes"
    return None
