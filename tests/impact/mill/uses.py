"""Each comment gives the section and the kind of the one finding on its line."""

from typing import TypeVar
from unittest import mock

import mill
import mill.tools  # breaking name_removed
import pytest

wheel = mill.Wheel()
wheel.brake = True  # silent name_removed
mill.__author__  # breaking name_removed
mill.__doc__


@mill.on_start  # breaking param_removed
def first(): ...


@mill.on_start(early=True)
def second(): ...


class Overshot(mill.Wheel):
    def prepare(self): ...  # silent name_removed
    def on_turn(self, angle): ...  # breaking override_mismatch


class Undershot(mill.Wheel):
    def on_turn(self, angle, *more): ...


class Rough(mill.Stone): ...  # breaking newly_abstract


class Smooth(mill.Stone):
    def dress(self): ...


Rough(), Smooth()


mill.roast("burnt")  # breaking choice_removed
mill.roast("dark")
mill.pack(sealed=True)  # breaking keyword_removed
mill.pack(size=2)
mill.stamp("a", ink="blue")  # silent param_removed
mill.tag("a", pattern="x")  # likely param_removed

mock.patch("mill.crush")  # breaking name_removed
mock.patch("mill.crush", create=True)
HANDLERS = ["mill.crush"]  # likely name_removed
FILES = ["mill.log", "mill.grind"]

mill.collect().shake()  # breaking return_changed
mill.open_sack("a").tie()  # breaking name_removed

R = TypeVar("R", bound=mill.Recipe)


def load(kind: type[R]):
    return kind.parse("")  # breaking name_removed


@pytest.fixture
def sack():
    yield mill.Sack()


def test_tying(sack):
    sack.tie()  # breaking name_removed


def reassigned(sack: mill.Sack):
    sack = sack.anything
    sack.tie()  # likely name_removed


if mill.__version__ >= "0.5":
    mill.crush(1)  # breaking name_removed
if mill.__version__.startswith("1."):
    mill.crush(1)  # info name_removed

mill.dust()  # info deprecated
mill.sieve()  # silent default_changed
mill.total()  # info default_changed

from mill.parts import Jam, oil

oil()  # breaking name_removed
Jam("a stone")  # breaking param_kind_changed
Jam(cause="a stone")
