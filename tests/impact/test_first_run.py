"""Which releases `impact` chooses and fetches when it is told little."""

import pytest

from tests.pipelines.sources.index.indexes import (
    FakeIndex,
    forget_installer_settings,
    serving,
    wheel,
)
from tests.sigmart.maintainers.repositories import commit, git
from tests.support import write_files

YEARS = {"1.0": 2020, "1.1": 2021, "1.2": 2023, "2.0": 2024}
CODE = {"a.py": "import kit\nkit.cut()\n"}


@pytest.fixture(scope="module")
def home(tmp_path_factory):
    return tmp_path_factory.mktemp("first-run")


@pytest.fixture
def index(isolated, monkeypatch, tmp_path_factory):
    forget_installer_settings(monkeypatch, tmp_path_factory.mktemp("settings"))
    with serving(FakeIndex()) as server:
        monkeypatch.setenv("PIP_INDEX_URL", server.url)
        for version, year in YEARS.items():
            file = wheel("kit", version, "" if version == "2.0" else "def cut(): ...")
            server.add("kit", file, uploaded=f"{year}-01-01T00:00:00Z")
        server.add("app", wheel("app", "5.0"), uploaded="2022-06-01T00:00:00Z")
        yield server


@pytest.mark.parametrize("dated_by", ["commit", "upload"])
def test_a_range_is_resolved_as_of_the_projects_date(
    cli, index, home, tmp_path, monkeypatch, dated_by
):
    write_files(
        tmp_path, {**CODE, "pyproject.toml": '[tool.hatch.envs.test]\ndependencies=["kit"]'}
    )
    if dated_by == "upload":
        write_files(tmp_path, {"PKG-INFO": "Metadata-Version: 2.1\nName: app\nVersion: 5.0\n"})
    else:
        monkeypatch.setenv("GIT_COMMITTER_DATE", "2022-06-01T12:00:00Z")
        git(tmp_path, "init")
        commit(tmp_path, {}, "v1")
    assert cli("impact", ".", home=home).out.startswith(
        "kit 1.1 to 2.0 (1.1 is the newest that pyproject.toml allowed on 2022-06-01): 1 line needs"
    )


def test_a_bump_that_the_code_cannot_import_is_not_looked_up(cli, index, home, tmp_path):
    git(tmp_path, "init")
    conda = "dependencies: [kit=1.1.0, nodejs={}, make=4.{}.1, 'python>=3.11,<3.{}']"
    commit(tmp_path, {**CODE, "environment.yml": conda.format(18, 3, 13)}, "v1")
    write_files(tmp_path, {"environment.yml": conda.format(20, 4, 14)})
    outcome = cli("impact", "--base", "HEAD", "--fail-on", "breaking", home=home)
    assert (outcome.status, index.requests) == (0, [])
    assert "not used in this code: nodejs, make" in outcome.err


def test_a_wheel_is_listed_without_being_downloaded(cli, index, home, tmp_path):
    index.serves_ranges, index.on_download = True, lambda: index.requests.append("download")
    for version in ("1.0", "2.0"):
        index.add("huge", wheel("huge", version, padding=300_000))
    files = {"a.py": "import unexplained", "old.txt": "huge==1.0", "new.txt": "huge==2.0"}
    write_files(tmp_path, files)
    outcome = cli("impact", "a.py", "--lock", "old.txt", "new.txt", home=home)
    assert (outcome.status, "download" in index.requests) == (0, False)
    assert index.downloads == ["huge-1.0-py3-none-any.whl"]


def test_an_unreadable_file_may_import_a_bumped_library(cli, index, home, tmp_path):
    write_files(
        tmp_path, {"a.py": "import kit\ndef (", "old.txt": "kit==1.1", "new.txt": "kit==2.0"}
    )
    outcome = cli("impact", "--lock", "old.txt", "new.txt", "--fail-on", "breaking", home=home)
    assert (outcome.status, "a.py" in outcome.err) == (1, True)
