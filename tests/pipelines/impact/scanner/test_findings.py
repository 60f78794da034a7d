import re
from pathlib import Path

import pytest

from sigmart import impact

PROJECT = Path(__file__).parents[1] / "example_project"
EXPECTED = re.compile(r"# (breaking|silent|info)(?: (\w+))?$")


@pytest.fixture(scope="module")
def findings(shop_home):
    return impact(PROJECT, upgrade=("shop", "1.0", "2.0"), all=True, home=shop_home).to_dicts()


@pytest.mark.parametrize("path", sorted(PROJECT.rglob("*.py")), ids=lambda path: path.stem)
def test_exactly_the_marked_lines_are_found(findings, path):
    lines = path.read_text().splitlines()
    marks = {number: EXPECTED.search(line) for number, line in enumerate(lines, 1)}
    expected = {(n, lines[n - 1].strip(), *mark.groups()) for n, mark in marks.items() if mark}
    found = [
        (each["line"], each["code"], each["severity"], each["param"])
        for each in findings
        if Path(each["file"]).name == path.name
    ]
    assert (set(found) - expected, expected - set(found)) == (set(), set())
    assert len(found) == len(expected)


def finding_at(findings, code):
    return next(each for each in findings if each["code"].startswith(code))


def test_a_changed_default_tells_how_to_keep_the_behaviour(findings):
    found = finding_at(findings, "shop.Model()")
    told = [found[column] for column in ("name", "old", "new", "keep")]
    assert told == ["shop.Model", "10", "100", "trees=10"]


def test_none_is_not_advised_where_the_new_release_does_not_take_it(findings):
    assert finding_at(findings, "models.count(1, limit")["keep"] is None
    assert finding_at(findings, "models.count(1, exact")["keep"] == "limit=None"


def test_an_accessor_is_named_as_it_is_used(findings):
    assert finding_at(findings, 'table["a"].text')["name"] == "shop.Column.text.replace"


def test_every_doubt_is_explained(findings):
    doubtful = [each for each in findings if each["severity"] == "info"]
    doubtful = [each for each in doubtful if each["change"] != "newly_deprecated"]
    assert all(each["doubt"] in each["message"] for each in doubtful)
    assert finding_at(findings, "Model(**anything)")["doubt"] == "a ** argument may pass it"
