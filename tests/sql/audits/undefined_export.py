# ruff: noqa: F822
from os import getcwd

__all__ = [
    "getcwd",
    "gone",  # expect: undefined_export
    "late",
    "pay",
]


def pay(): ...


def _start():
    global late
    late = 1
