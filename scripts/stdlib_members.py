"""Generate the SQL macros that describe the standard library's common base classes.

Usage: python -m scripts.stdlib_members

The facts come from typeshed, for every Python version that it covers, and from the running Python.
"""

import pkgutil
import tempfile
import textwrap
import typing
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import sigmart

FUNCTIONS = Path(__file__).parents[1] / "sql" / "functions" / "classes"
# The modules whose classes libraries often subclass. A class of any other may have any member.
MODULES = (
    *("abc", "argparse", "asyncio.protocols", "builtins", "collections", "collections.abc"),
    *("contextlib", "datetime", "enum", "html.parser", "io", "json", "logging", "queue"),
    *("string", "threading", "typing"),
)
_CLASSES = """
SELECT DISTINCT target, unnest([public_name, target]) AS name
FROM names
WHERE kind = 'class' AND via_class IS NULL
    AND target IN (SELECT target FROM names WHERE via_module IN {modules})
"""
_MEMBERS = """
SELECT DISTINCT via_class, split_part(public_name, '.', -1) AS member
FROM names WHERE via_class IS NOT NULL AND member[1] <> '_'
"""
_EXCEPTIONS = """
WITH built_in AS (
    SELECT DISTINCT public_name, target, mro
    FROM names
    JOIN classes ON classes.snapshot_id = names.snapshot_id AND classes.full_name = target
    WHERE via_module = 'builtins' AND list_contains(mro, 'builtins.BaseException')
)
SELECT DISTINCT own.public_name, split_part(base.public_name, '.', -1)
FROM built_in AS own
JOIN built_in AS base ON list_contains(own.mro, base.target) AND base.public_name <> own.public_name
"""
_GENERATED = "-- Generated from typeshed by scripts/stdlib_members.py. Do not edit.\n"


def main() -> None:
    """Load every Python version, and write the two files."""
    with tempfile.TemporaryDirectory() as home:
        sigmart.run("python>=3", home=home)
        classes = sigmart.sql(_CLASSES.format(modules=MODULES), home=home).rows()
        members = _group(sigmart.sql(_MEMBERS, home=home).rows())
        bases = _group(sigmart.sql(_EXCEPTIONS, home=home).rows())
    by_name = _group(
        (name, member) for target, name in classes for member in members[target] | {""}
    )
    for name, found in by_name.items():  # typeshed omits a few, such as OSError.characters_written
        with suppress(ImportError, AttributeError):
            found.update(member for member in dir(pkgutil.resolve_name(name)) if member[0] != "_")
    for alias, value in vars(typing).items():  # typeshed does not show that Dict stands for dict
        origin = typing.get_origin(value)
        if isinstance(origin, type) and alias in typing.__all__:
            by_name[f"typing.{alias}"] |= by_name[f"{origin.__module__}.{origin.__name__}"]
    _write(
        "stdlib_members",
        "The public members that a common class of the standard library has in any Python "
        "version. NULL for any other class.",
        {name: found - {""} for name, found in by_name.items() if found},
    )
    _write(
        "builtin_exception_bases",
        "The names under which an `except` clause catches a built-in exception. NULL for any "
        "other class.",
        bases,
    )


def _group(pairs: Iterable[tuple[str, ...]]) -> dict[str, set[str]]:
    groups: dict[str, set[str]] = defaultdict(set)
    for key, value in pairs:
        groups[key].add(value)
    return groups


def _write(macro: str, summary: str, words: dict[str, set[str]]) -> None:
    """Write a macro that lists words for a class. Classes with the same list share a branch."""
    branches = _group((" ".join(sorted(listed)), name) for name, listed in words.items())
    lines = [
        _wrap(summary, "-- "),
        f"{_GENERATED}CREATE OR REPLACE MACRO {macro}(class_name) AS",
        "regexp_extract_all(CASE",
    ]
    for text, names in sorted(branches.items(), key=lambda branch: min(branch[1])):
        lines += [
            "    WHEN class_name IN (",
            _wrap(", ".join(f"'{name}'" for name in sorted(names)), " " * 8),
            "    ) THEN",
            _wrap(f"'{text}'", " " * 8),
        ]
    (FUNCTIONS / f"{macro}.sql").write_text("\n".join([*lines, "END, '\\w+')\n"]))


def _wrap(text: str, indent: str) -> str:
    return textwrap.fill(text, 100, initial_indent=indent, subsequent_indent=indent)


if __name__ == "__main__":
    main()
