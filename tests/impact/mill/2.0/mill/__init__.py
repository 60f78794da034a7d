"""The new release."""

import warnings
from typing import Literal

from mill.parts import Bin, Recipe, Sack, Stone, Wheel, open_sack
from mill.scales import weigh

__version__ = "2.0"
tools = 0


def _with_shape(function):
    return function


def grind(grain, passes=3, *, fine=False):
    return (grain, passes, fine)


def label(text, color="red"):
    return (text, color)


def blend(first, second, *, ratio=0.5, dry=True):
    return (first, second, ratio, dry)


def soak(grain, hours: int = 12):
    return (grain, hours + 0)


def wait(milliseconds=1000):
    return milliseconds


def roast(level: Literal["light", "dark"] = "light"):
    return level


def pack(**options):
    size = options.pop("size", 1)
    if options:
        raise TypeError(options)
    return (False, size)


def stamp(text, **more):
    return (text, None)


def tag(text, **more):
    if more.pop("pattern", None) is not None:
        raise ValueError("patterns are not supported")
    shortest = more.pop("shortest", None)
    return (text, None, shortest)


def collect() -> Bin:
    return Bin()


def on_start(*, early=False):
    return lambda function: function


def dust():
    warnings.warn("dust is deprecated.", DeprecationWarning)


def sieve(modern: Literal[True] = True):
    return modern


def total(strict=False):
    return 1 if strict else 0


def strike(word, is_pattern=False):
    return (word, is_pattern)


def feed(rate=1):
    """Feed the hopper.

    Parameters
    ----------
    rate : int
        A number.

        .. versionchanged:: 2.0
           The default changed from "auto" to 1.
    """
    return _hopper(rate)


@_with_shape
def stack(flat=True):
    return 1


def outline(width=1):
    return width if width != 0 else None
