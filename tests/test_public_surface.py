"""Programs written against one release must work with every later one."""

import pytest

from scripts.public_surface import PINNED, surface


@pytest.fixture(scope="module")
def current(sample_home):
    return surface(sample_home)


def test_nothing_that_was_released_is_gone(current):
    assert sorted(set(PINNED.read_text().splitlines()) - current) == []


def test_what_is_new_is_pinned(current):
    assert sorted(current - set(PINNED.read_text().splitlines())) == [], "run `make docs`"
