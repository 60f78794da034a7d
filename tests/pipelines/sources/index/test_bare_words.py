"""A word that names no path is fetched, which may not be what was meant."""

import pytest

import sigmart


def test_a_word_that_is_spelt_like_a_path_is_never_sent_to_the_index(index, cli, home, tmp_path):
    index.release("dump", "1.0")
    (tmp_path / "dumps").mkdir()
    outcome = cli("run", "dump")
    assert outcome.status == 2
    assert "Write ./dumps to load that, or 'dump[]' or dump==VERSION" in outcome.err
    (tmp_path / "catalog.json").touch()
    with pytest.raises(sigmart.SigmartError, match=r"typo for \./catalog\.json"):
        sigmart.run("catalog", home=home)
    (tmp_path / "sigmart.toml").write_text('inputs = ["dump"]')
    assert '{ requirement = "dump" }' in cli("run").err
    assert index.requests == []
    (tmp_path / "sigmart.toml").unlink()
    assert cli("run", "dump[]").status == 0


def test_a_word_that_only_resembles_a_path_is_fetched(index, cli, tmp_path):
    index.release("requests", "1.0")
    (tmp_path / "requirements.txt").touch()
    outcome = cli("run", "requests")
    assert (outcome.status, "taken for a package" in outcome.err) == (0, True)
