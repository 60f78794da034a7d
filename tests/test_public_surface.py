"""A program that follows the user docs keeps working, unless the changelog says how to upgrade."""

import pytest

from scripts.public_surface import PINNED, surface


@pytest.fixture(scope="module")
def current(sample_home):
    return surface(sample_home)


def test_nothing_that_was_released_is_gone_by_accident(current):
    gone = sorted(set(PINNED.read_text().splitlines()) - current)
    assert gone == [], "if users gain by it, delete these lines and give the upgrade step"


def test_what_is_new_is_pinned(current):
    assert sorted(current - set(PINNED.read_text().splitlines())) == [], "run `make docs`"


@pytest.mark.parametrize(
    "line",
    [
        "command sigmart --home takes 1",
        "command diff requires argument 0, argument 1, argument 2",
        "command impact --upgrade takes 3",
        "command impact --format may be sarif",
        "command audit --rule repeats",
        "command serve --port defaults to 3000",
        "python __version__",
        "python diff argument 1 old",
        "python diff keyword all=False",
        "python usage requires against",
        "python SigmartError.remedy",
        "row show.effective",
        "row verify.remedy",
        "rule mutable_default",
        "change default_changed",
        "sql default_history argument 1 for_param := NULL",
        "sql default_history.replaced_in",
        "table api.position INTEGER",
        "setting schedule.cron",
        "setting inputs.path",
        "accept reason",
        "environment SIGMART_HOME",
        "route /callable?name=",
    ],
)
def test_every_kind_of_promise_is_seen(current, line):
    assert line in current
