"""Splits, classifies and mangles dotted names."""

import re
import sys
from collections.abc import Collection

from sigmart_pipelines.readers.records import Param

# The modules that Python 3.12 to 3.15 added or removed, so that the set is the same on each.
_NOT_IN_EVERY_PYTHON = """
aifc annotationlib asynchat asyncore audioop cgi cgitb chunk compression crypt distutils imghdr imp
lib2to3 mailcap msilib nis nntplib ossaudiodev pipes profiling smtpd sndhdr spwd sunau telnetlib uu
xdrlib
"""
STDLIB_MODULES = sys.stdlib_module_names | set(_NOT_IN_EVERY_PYTHON.split())
_TEST_PART = re.compile(r"tests|conftest|test_\w+|\w+_test")


def library_of(name: str) -> str:
    """Return `a` for `a.b.c`."""
    return name.partition(".")[0]


def public_twin(name: str) -> str:
    """Return the library of a name, counting a private package such as `_pytest` as `pytest`."""
    return library_of(name).lstrip("_")


def parent_of(name: str) -> str:
    """Return `a.b` for `a.b.c`, and an empty string for a name without a dot."""
    return name.rpartition(".")[0]


def last_part(name: str) -> str:
    """Return `c` for `a.b.c`."""
    return name.rpartition(".")[2]


def is_dunder(name: str) -> bool:
    """Return whether the name has the form `__name__`."""
    return name.startswith("__") and name.endswith("__") and len(name) > 4


def is_private(name: str) -> bool:
    """Return whether any part of the dotted name starts with an underscore."""
    return name.startswith("_") or "._" in name


def find_test_modules(modules: Collection[str]) -> set[str]:
    """Find the modules that are test code. `django.test` and `numpy.testing` are API, not tests."""
    found = {name for name in modules if any(map(_TEST_PART.fullmatch, name.split(".")[1:]))}
    suites = {parent_of(name) for name in found if last_part(parent_of(name)) == "test"}
    prefixes = tuple(f"{suite}." for suite in suites)
    return found | {name for name in modules if f"{name}.".startswith(prefixes)}


def apply_private_names(params: list[Param], owner: str | None) -> list[Param]:
    """Make leading `__x` parameters positional-only, and mangle such names in the class `owner`."""
    for position, param in enumerate(params):
        name = param.name or ""
        if name.startswith("__") and not name.endswith("__"):
            if owner:
                name = f"_{last_part(owner).lstrip('_')}{name}"
            is_leading = all(
                previous.is_receiver or previous.kind == "positional_only"
                for previous in params[:position]
            )
            is_only = is_leading and param.kind == "positional_or_keyword"
            params[position] = param._replace(
                name=name, kind="positional_only" if is_only else param.kind
            )
    return params
