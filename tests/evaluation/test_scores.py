"""The published accuracy figures, as floors that a change must not fall below.

Every denominator is asserted exactly, so a test cannot pass because nothing was scored. When a
change improves a score, raise its floor here and update the figure in the docs.
"""

import pytest

from benchmarks.impact.score import score_corpus
from scripts.compare_signatures import measure_agreement
from scripts.diff_recall import score_labels
from tests.support import CORPUS, ROOT, needs_corpus

pytestmark = pytest.mark.slow

PROGRAMS = ROOT / "benchmarks" / "impact"


def test_diff_finds_the_announced_default_changes(home):
    results = score_labels(home)
    assert len(results) == 41
    assert sum(result.is_found for result in results) >= 37
    assert sum(result.is_silent for result in results) >= 35
    assert sum(result.has_correct_values for result in results) >= 35


@pytest.mark.parametrize(
    ("corpus", "labelled_lines", "min_found", "max_false_alarms"),
    [
        pytest.param(PROGRAMS / "first", 94, 88, 4, id="first"),
        pytest.param(PROGRAMS / "second", 55, 47, 1, id="second"),
        pytest.param(CORPUS / "upgrades", 28, 28, 0, id="development", marks=needs_corpus),
    ],
)
def test_impact_finds_the_labelled_lines(home, corpus, labelled_lines, min_found, max_false_alarms):
    score = score_corpus(corpus, home)
    assert len(score.found) + len(score.missed) == labelled_lines
    assert len(score.found) >= min_found, score.missed
    assert len(score.false_alarms) <= max_false_alarms, score.false_alarms


@pytest.mark.parametrize(
    ("library", "version", "callables", "names"),
    [
        ("attr", "26.1.0", 54, 61),
        ("click", "8.5.1", 254, 709),
        ("flask", "3.1.3", 239, 429),
        ("jinja2", "3.1.6", 512, 1685),
        ("requests", "2.34.2", 164, 257),
        ("rich", "15.0.0", 456, 569),
    ],
)
def test_every_signature_agrees_with_inspect(library, version, callables, names):
    agreement = measure_agreement(library)
    assert agreement.version == version, "requirements.lock changed: update this library's counts"
    assert (agreement.callables, len(agreement.name_verdicts)) == (callables, names)
    assert agreement.misses == []
    assert agreement.agreeing_names == names
