"""Diffs and audits of a checkout against the releases on an index.

Tests that load several releases in turn are in the slow tier.
"""

import pytest

from tests.pipelines.sources.index.indexes import wheel
from tests.support import write_files


@pytest.fixture
def publish(tmp_path, monkeypatch):
    """A function that adds a release of kit to a local index.

    The current folder is a checkout of kit.
    """
    write_files(tmp_path, {"kit/__init__.py": "def cut(depth=3): ..."})
    (folder := tmp_path / ".wheels").mkdir()
    monkeypatch.setenv("PIP_NO_INDEX", "1")  # slow tests would otherwise reach the real index
    monkeypatch.setenv("PIP_FIND_LINKS", folder.as_uri())

    def add(version, code):
        name, data = wheel("kit", version, code)
        (folder / name).write_bytes(data)

    return add


def test_audit_fetches_the_newest_release_if_none_is_loaded(cli, publish):
    publish("1.0", "def cut(): ...")
    publish("2.0", "def cut(marks=[]): ...")
    outcome = cli("audit", "kit", "--format", "json")
    assert [row["param"] for row in outcome.json()] == ["marks"]
    assert "kit 2.0 (source)" in outcome.err


@pytest.mark.slow
def test_latest_follows_the_index(cli, publish, home):
    for depth in "12":
        publish(f"{depth}.0", f"def cut(depth={depth}): ...")
        [row] = cli("diff", "kit", "latest", "kit", "--format", "json").json()
        assert (row["old"], row["new"]) == (depth, "3")
    assert (home / ".gitignore").read_text() == "*\n"


@pytest.mark.slow
def test_an_edited_sdist_does_not_take_the_place_of_its_release(cli, publish, tmp_path):
    publish("1.0", "def cut(depth=1): ...")
    files = {"PKG-INFO": "Name: kit\nVersion: 1.0\n", "kit/__init__.py": "def cut(depth=2): ..."}
    folder = write_files(tmp_path / "kit-1.0", files)
    [row] = cli("diff", "kit", "1.0", folder, "--format", "json").json()
    assert (row["old"], row["new"]) == ("1", "2")


@pytest.mark.slow
def test_a_wheel_may_have_the_version_of_the_latest_release(cli, publish, tmp_path):
    publish("1.0", "def cut(depth=1): ...")
    name, data = wheel("kit", "1.0", "def cut(depth=2): ...")
    (tmp_path / name).write_bytes(data)
    [row] = cli("diff", "kit", "latest", name, "--format", "json").json()
    assert (row["old"], row["new"]) == ("1", "2")


@pytest.mark.slow
def test_the_checks_name_a_broken_file_and_share_an_accepted_file(cli, publish, tmp_path):
    publish("1.0", "def cut(depth=1, marks=[]): ...")
    accepted = """accept = [
        {name = "kit.cut", change = "default_changed", reason = "Announced."},
        {name = "kit.cut", rule = "mutable_default", reason = "Never changed."},
    ]"""
    files = {"kit/__init__.py": "def cut(depth=2, marks=[]): ...", "kit/saw.py": "def saw(:"}
    write_files(tmp_path, {**files, "accepted.toml": accepted})
    for command in (["diff", "kit", "latest"], ["audit", "kit"]):
        check = ["--accepted", "accepted.toml", "--fail-on", "silent", "--allow-incomplete"]
        outcome = cli(*command, "kit", *check)
        assert outcome.status == 0
        assert "saw.py" in outcome.err
        assert "matches nothing" not in outcome.err


def test_a_check_fails_on_a_module_that_was_not_read(cli, tmp_path):
    files = {"kit/__init__.py": "", "kit/saw.py": "def saw(): ..."}
    write_files(tmp_path / "old", files)
    write_files(tmp_path / "new", {**files, "kit/saw.py": "def saw(blade)"})
    commands = ["diff", "kit", "old", "new"], ["diff", "kit", "new", "old"], ["audit", "kit", "new"]
    for command in commands:
        outcome = cli(*command, "--fail-on", "breaking")
        assert outcome.status == 1
        assert "not checked: kit.saw" in outcome.err
        assert "patch" not in outcome.err
    check = [*commands[0], "--fail-on", "breaking"]
    assert cli(*commands[0]).status == 0
    assert cli(*check, "--allow-incomplete").status == 0
    assert cli(*check, "--exclude", "kit.saw").status == 0


def test_equal_content_is_reported(cli, publish):
    assert "Both sides have the content of kit" in cli("diff", "kit", "kit", "./kit").err


def test_a_library_that_the_index_lacks(cli, publish):
    outcome = cli("audit", "saw")
    assert outcome.status == 2
    assert "could not be fetched" in outcome.err
    assert "no such file" not in outcome.err
