"""The old release of a library whose functions return what they were given."""

import warnings
from typing import Literal

from mill import legacy
from mill.parts import Bin, Recipe, Sack, Stone, Wheel, open_sack
from mill.tools import sift, weigh

__version__ = "1.0"
__author__ = "The miller"


def grind(grain, passes=1, *, fine=False):
    return (grain, passes, fine)


def label(text, colour="red"):
    return (text, colour)


def blend(first, second, ratio=0.5, dry=True):
    return (first, second, ratio, dry)


def soak(grain, hours=None):
    return (grain, len(grain) if hours is None else hours)


def wait(seconds=1):
    return seconds * 1000


def roast(level: Literal["light", "dark", "burnt"] = "light"):
    return level


def pack(**options):
    sealed, size = options.pop("sealed", False), options.pop("size", 1)
    if options:
        raise TypeError(options)
    return (sealed, size)


def stamp(text, ink=None, **more):
    return (text, ink)


def tag(text, pattern=None, shortest=None, **more):
    return (text, pattern, shortest)


def collect() -> Sack:
    return Sack()


def on_start(function=None, *, early=False):
    return function


def crush(grain):
    warnings.warn("crush is deprecated, use grind instead.", DeprecationWarning)
    return grind(grain)


def dust():
    warnings.warn("dust is deprecated.", DeprecationWarning)


def sieve(modern=False):
    return modern


def total(strict=None):
    return 1 if strict else 0


def strike(word, is_pattern=None):
    if is_pattern is None:
        warnings.warn("The default of is_pattern will change from True to False.", FutureWarning)
        if isinstance(word, str) and len(word) == 1:
            is_pattern = False
        else:
            is_pattern = True
    return (word, is_pattern)


def feed(rate="auto"):
    """Feed the hopper.

    Parameters
    ----------
    rate : int or str
        A number, or "auto".
    """
    return _hopper(rate)


def stack(flat=None):
    return "legacy" if flat is None else flat


def outline(width=0):
    return max(width, 1)
