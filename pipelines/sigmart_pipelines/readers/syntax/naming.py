"""What a dotted name tells by itself."""

import re
from collections.abc import Collection

_TEST_PART = re.compile(r"tests|conftest|test_\w+|\w+_test")


def library_of(name: str) -> str:
    return name.partition(".")[0]


def parent_of(name: str) -> str:
    return name.rpartition(".")[0]


def last_part(name: str) -> str:
    return name.rpartition(".")[2]


def is_dunder(name: str) -> bool:
    return name.startswith("__") and name.endswith("__") and len(name) > 4


def is_private(name: str) -> bool:
    return name.startswith("_") or "._" in name


def modules_of_tests(modules: Collection[str]) -> set[str]:
    """The modules that are test code. `django.test` and `numpy.testing` are API, not tests."""
    found = {name for name in modules if any(map(_TEST_PART.fullmatch, name.split(".")[1:]))}
    suites = {parent_of(name) for name in found if last_part(parent_of(name)) == "test"}
    prefixes = tuple(f"{suite}." for suite in suites)
    return found | {name for name in modules if f"{name}.".startswith(prefixes)}
