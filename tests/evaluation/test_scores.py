"""The published accuracy figures, as floors that a change must not fall below.

Every denominator is asserted, so a test cannot pass because nothing was scored. When a
change improves a score, raise its floor here and update the figure in the docs.
"""

import pytest

from benchmarks.accuracy.checks import pairs_of, score_famous, score_pairs
from benchmarks.impact.score import score_corpus
from scripts.diff_recall import score_labels
from tests.support import CORPUS, ROOT, needs_corpus

pytestmark = pytest.mark.slow

PROGRAMS = ROOT / "benchmarks" / "impact"


def test_diff_finds_the_announced_default_changes(home):
    results = score_labels(home)
    assert len(results) == 41
    assert sum(result.is_found for result in results) >= 39
    assert sum(result.is_silent for result in results) >= 34
    assert sum(result.has_correct_values for result in results) >= 36
    assert sum(bool(result.upcoming) for result in results) >= 20


@pytest.mark.parametrize(
    ("corpus", "labelled_lines", "min_found", "max_false_alarms"),
    [
        pytest.param(PROGRAMS / "first", 94, 88, 2, id="first"),
        pytest.param(PROGRAMS / "second", 55, 47, 1, id="second"),
        pytest.param(CORPUS / "upgrades", 28, 27, 0, id="development", marks=needs_corpus),
    ],
)
def test_impact_finds_the_labelled_lines(home, corpus, labelled_lines, min_found, max_false_alarms):
    score = score_corpus(corpus, home)
    assert len(score.found) + len(score.missed) == labelled_lines
    assert len(score.found) >= min_found, score.missed
    assert len(score.false_alarms) <= max_false_alarms, score.false_alarms


@needs_corpus
def test_impact_shows_the_lines_of_public_bug_reports(home):
    score = score_corpus(CORPUS / "threads", home)
    visible = [label for label in score.found + score.missed if label["kind"] != "behaviour_only"]
    assert len(visible) == 34
    assert len(score.found) >= 20, score.missed
    assert len(score.found) + len(score.other_level) >= 28, score.missed
    assert len(score.false_alarms) <= 3, score.false_alarms


@pytest.mark.parametrize(
    ("labels", "count", "min_right"),
    [
        pytest.param(ROOT / "benchmarks" / "accuracy" / "parameters.csv", 50, 42, id="shipped"),
        pytest.param(CORPUS / "famous.csv", 40, 35, id="development", marks=needs_corpus),
    ],
)
def test_well_known_defaults_are_right_or_unknown(home, labels, count, min_right):
    score = score_famous(labels, home)
    assert len(score["right"]) == count
    assert list(score["right"].values()).count(None) >= min_right, score["right"]
    assert not any(score["not contradicted"].values()), score["not contradicted"]


def test_what_sigmart_says_agrees_with_python(home, tmp_path):
    scores = score_pairs(pairs_of("attrs", "click"), tmp_path, home).values()
    # How many things each measure checks at least, and how many of them may be wrong.
    floors = {
        "names": (2021, 0),
        "signatures": (572, 2),
        "defaults": (705, 0),
        "removals": (17, 0),
        "listed": (20, 1),
    }
    for measure, (checked, max_faults) in floors.items():
        results = [result for score in scores for result in score[measure].items()]
        faults = [(thing, fault) for thing, fault in results if fault]
        assert len(results) >= checked, measure
        assert len(faults) <= max_faults, faults
