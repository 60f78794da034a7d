"""Opening hours."""

from dataclasses import dataclass

import arrow

START = arrow.Arrow(2020, 1, 2, 3)


@dataclass
class Shift:
    begins: arrow.Arrow

    def day(self):
        return str(self.begins.floor("day"))  # ? day

    def stamp(self):
        return self.begins.timestamp + 0  # ? stamp


def check_day():
    return Shift(START).day()


def check_stamp():
    return Shift(START).stamp()


def check_format():
    return arrow.get("2020-01-02").format("YYYY")  # ?


def check_shift():
    return str(START.shift(days=1).to("UTC"))  # ?


def check_between():
    return START.is_between(START.shift(days=-1), START.shift(days=1))  # ?


def check_span():
    return str(START.span("day", 2))  # ?


def check_humanize():
    return START.humanize(START.shift(hours=2))  # ?


def check_is_text():
    from arrow.util import isstr  # ?

    return isstr("a")
