"""Checks a cron line. Dagster can too, but importing it would slow down every command."""

import calendar
import re

_SHORTHANDS = ("@hourly", "@daily", "@weekly", "@monthly", "@yearly")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("sun", "mon", "tue", "wed", "thu", "fri", "sat")
_FIELDS = {
    "minute": (range(60), ()),
    "hour": (range(24), ()),
    "day": (range(1, 32), ()),
    "month": (range(1, 13), _MONTHS),
    "weekday": (range(8), _WEEKDAYS),
}
_TERM = re.compile(r"(?:\*|(\w{1,9})(?:-(\w{1,9}))?)(?:/0*([1-9]\d{0,8}))?", re.ASCII)
_NTH_WEEKDAYS = re.compile(r"\w+#[1-5](,\w+#[1-5])*")


def cron_fault(cron: str) -> str | None:
    """What is wrong with the line, if anything."""
    if cron in _SHORTHANDS:
        return None
    parts = cron.lower().split()
    if len(parts) != len(_FIELDS):
        return f"needs 5 fields, and has {len(parts)}"
    fields = dict(zip(_FIELDS, parts, strict=True))
    if fields["day"] == "*" and _NTH_WEEKDAYS.fullmatch(fields["weekday"]):
        fields["weekday"] = re.sub(r"#\d", "", fields["weekday"])
    # L is the last of the month, so it comes in every month.
    fields["day"] = re.sub(r"(?<![^,])(\d+-)?l(?![^,])", lambda m: f"{m[1] or ''}28", fields["day"])
    values = {}
    for written, (name, part) in zip(parts, fields.items(), strict=True):
        try:
            values[name] = [e for term in part.split(",") for e in _values(term, *_FIELDS[name])]
        except ValueError:
            return f"has a wrong {name} ({written})"
    if min(values["day"]) > max(calendar.monthrange(2000, each)[1] for each in values["month"]):
        return "names a day that never comes"
    return None


def _values(term: str, numbers: range, words: tuple[str, ...]) -> range:
    """Raises ValueError if the term is wrong. A range that wraps around counts as all."""
    if not (match := _TERM.fullmatch(term)):
        raise ValueError(term)

    def place(bound: str) -> int:
        return numbers.index(int(bound)) if bound.isdigit() else words.index(bound)

    start, end = (place(each) if each else None for each in match.groups()[:2])
    if end is None and start is not None and not match[3]:
        end = start
    return numbers[start : None if end is None else end + 1 : int(match[3] or 1)] or numbers
