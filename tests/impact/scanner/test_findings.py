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
        (finding["line"], finding["code"], finding["severity"], finding["param"])
        for finding in findings
        if Path(finding["file"]).name == path.name
    ]
    assert (set(found) - expected, expected - set(found)) == (set(), set())
    assert len(found) == len(expected)


def finding_at(findings, code):
    return next(finding for finding in findings if finding["code"].startswith(code))


def test_a_changed_default_says_how_to_keep_the_behaviour(findings):
    found = finding_at(findings, "shop.Model()")
    reported = [found[column] for column in ("name", "old", "new", "keep")]
    assert reported == ["shop.Model", "10", "100", "trees=10"]


def test_none_is_not_advised_where_the_new_release_does_not_take_it(findings):
    assert finding_at(findings, "models.count(1, limit")["keep"] is None
    assert finding_at(findings, "models.count(1, exact")["keep"] == "limit=None"


def test_an_accessor_is_named_as_it_is_used(findings):
    assert finding_at(findings, 'table["a"].text')["name"] == "shop.Column.text.replace"


def test_every_doubt_is_explained(findings):
    doubtful = [finding for finding in findings if finding["severity"] == "info"]
    doubtful = [finding for finding in doubtful if finding["change"] != "newly_deprecated"]
    assert all(finding["doubt"] in finding["message"] for finding in doubtful)
    assert finding_at(findings, "Model(**anything)")["doubt"] == "a ** argument may pass it"
