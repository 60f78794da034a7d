"""A word that names no path is fetched, which may not be what was meant."""

import pytest

import sigmart
from sigmart.workflows.load import fetch_notices


def test_the_command_says_why_it_fetches_and_names_a_path_like_it(index, cli, tmp_path):
    index.release("dump", "1.0")
    assert "dump: there is no such file or folder, so it is fetched" in cli("run", "dump").err
    (tmp_path / "dumps").mkdir()
    assert "Did you mean ./dumps?" in cli("run", "dump").err


def test_python_warns_of_a_path_like_it(index, home, tmp_path):
    index.release("catalog", "1.0")
    (tmp_path / "catalog.json").touch()
    with pytest.warns(UserWarning, match=r"Did you mean \./catalog\.json"):
        sigmart.run("catalog", home=home)


def test_what_is_plainly_a_path_or_a_release_gets_no_notice(tmp_path):
    (tmp_path / "dumps").mkdir()
    assert fetch_notices(["dumps", "./dump", "dump==1.0", "dump.json", tmp_path / "dump"]) == []
