"""Cases of (old, new, expected), loaded as two releases of one package and compared once."""

from textwrap import dedent
from typing import NamedTuple

from sigmart import diff
from tests.support import write_files


class Case(NamedTuple):
    """`old` and `new` are the text of a module, or the files of a package by their stems.

    An expected row is "severity change name param old new", without what is NULL. A severity that
    ends in `?` is not proven.
    """

    old: str | dict[str, str]
    new: str | dict[str, str]
    expected: list[str]


def write_release(folder, cases, side):
    files = {"lib/__init__.py": ""}
    for name, case in cases.items():
        content = getattr(case, side)
        modules = {"__init__": content} if isinstance(content, str) else {"__init__": "", **content}
        for stem, text in modules.items():
            files[f"lib/{name}/{stem}" + ".py" * ("." not in stem)] = dedent(text)
    return write_files(folder / side, files) / "lib"


def diff_cases(folder, cases):
    """The rows of `sigmart diff --all` for each case."""
    old, new = (write_release(folder, cases, side) for side in ("old", "new"))
    found = {name: [] for name in cases}
    for row in diff("lib", old, new, all=True, home=folder / "home").to_dicts():
        found[row["name"].split(".")[1]].append(row)
    return found


def summarize(rows):
    lines = []
    for row in rows:
        severity = row["severity"] + "?" * (not row["is_proven"])
        name = row["name"].split(".", 2)[2]
        parts = [severity, row["change"], name, row["param"], row["old"], row["new"]]
        lines.append(" ".join(filter(None, parts)))
    return sorted(lines)
