"""Real releases, with programs whose lines were labelled by running both."""

import runpy

import pytest

from tests.support import CORPUS, ROOT, needs_corpus


@pytest.mark.slow
@needs_corpus
def test_the_development_corpus(tmp_path):
    score = runpy.run_path(str(ROOT / "benchmarks" / "impact" / "score.py"))["score"]
    found, missed, alarms = score(CORPUS / "upgrades", tmp_path / "home")
    assert len(found) >= 0.9 * (len(found) + len(missed))
    assert len(alarms) <= 1
