"""Every release on request, the releases that are not loaded, and the dates that they give."""

from datetime import date

import pytest
from packaging.version import Version

import sigmart
from sigmart_pipelines.config.settings import Settings
from sigmart_pipelines.exact_history import _next_to_read, _State
from tests.pipelines.sources.index.indexes import (
    FakeIndex,
    forget_installer_settings,
    serving,
    wheel,
)
from tests.support import rows, write_wheel

FIRST = "def cut(depth=1, speed=1): ..."
SECOND = """
def cut(depth={depth}, speed=2):
    \"\"\"Cut.

    Parameters
    ----------
    speed : int
        How fast.

        .. versionchanged:: 1.1
           The default is 2.
    \"\"\"
"""
SAW = {
    "1.0.0": ("2019-03-01", FIRST),
    "1.0.1": ("2019-04-01", FIRST),
    "1.1.0": ("2020-03-01", SECOND.format(depth=1)),
    "1.2.0rc1": ("2021-02-01", SECOND.format(depth=2)),
    "1.2.0": ("2021-03-01", SECOND.format(depth=2)),
    "1.2.1": ("2021-04-01", SECOND.format(depth=2)),
    "1.2.2": ("2024-12-01", SECOND.format(depth=2)),
}
DATED = "SELECT param, changed_in, changed_at::DATE, is_exact FROM {} ORDER BY param"


@pytest.fixture
def index(monkeypatch, tmp_path):
    with serving(FakeIndex()) as server:
        for version, (day, code) in SAW.items():
            file = wheel("saw", version, code)
            server.add("saw", file, yanked=version == "1.2.1", uploaded=f"{day}T12:00:00Z")
        forget_installer_settings(monkeypatch, tmp_path)
        monkeypatch.setenv("PIP_INDEX_URL", server.url)
        yield server


def test_changes_are_dated_by_their_evidence_or_their_series_until_all_is_loaded(index, home):
    sigmart.run("saw==1.0.1", "saw==1.2.2", home=home)
    listed = "SELECT version, is_loaded, is_yanked, is_current FROM releases ORDER BY version_key"
    assert rows(home, listed) == [
        ("1.0.0", False, False, False),
        ("1.0.1", True, False, False),
        ("1.1.0", False, False, False),
        ("1.2.0", False, False, False),
        ("1.2.1", False, True, False),
        ("1.2.2", True, False, True),
    ]
    dates = [("depth", "1.2.0", date(2021, 3, 1)), ("speed", "1.1.0", date(2020, 3, 1))]
    for table in ("changes", "bi_changes", "default_changes('saw')"):
        assert rows(home, DATED.format(table)) == [(*row, False) for row in dates]
    per_year = "SELECT year, releases, default_changes FROM changes_per_year()"
    assert rows(home, per_year) == [(2020, 0, 1), (2021, 1, 1)]
    replaced = (
        "SELECT replaced, replaced_at::DATE FROM default_history('saw.cut') WHERE value = '1'"
    )
    assert rows(home, replaced) == [
        ("after 1.0.1, by 1.2.2", date(2021, 3, 1)),
        ("in 1.1.0, says the docstring", date(2020, 3, 1)),
    ]

    sigmart.run("saw", releases="all", home=home)
    assert rows(home, "SELECT version FROM releases WHERE NOT is_loaded") == [("1.2.1",)]
    assert rows(home, DATED.format("changes")) == [(*row, True) for row in dates]


def test_a_release_that_only_a_note_names_has_no_date_but_is_counted(home, tmp_path):
    for version, code in {"1.0": FIRST, "1.3": SECOND.format(depth=1)}.items():
        file = write_wheel(tmp_path, "saw", version, {"saw/__init__.py": code})
        sigmart.run(file, released=f"202{version[-1]}-01-01", home=home)
    assert rows(home, DATED.format("changes")) == [("speed", "1.1", None, False)]
    assert rows(home, "SELECT year, default_changes FROM changes_per_year()") == [(2023, 1)]


def test_a_configured_range_of_all_releases_gains_each_new_one(index, home, tmp_path):
    (tmp_path / "sigmart.toml").write_text('inputs = ["saw>=1.2"]\nreleases = "all"')
    assert sigmart.run(home=home).snapshots["version"].sort().to_list() == ["1.2.0", "1.2.2"]
    assert not sigmart.run(home=home).changed
    for version in ("1.2.3", "1.2.4"):
        index.add("saw", wheel("saw", version), uploaded="2025-01-01T00:00:00Z")
    added = sigmart.run(home=home).snapshots.filter(outcome="added")
    assert added["version"].sort().to_list() == ["1.2.3", "1.2.4"]


def test_the_setting_applies_to_names_and_ranges_unless_an_input_says_otherwise(tmp_path):
    path = tmp_path / "sigmart.toml"
    path.write_text(
        'releases = "all"\n'
        'inputs = ["a", "b==2.*", "c==1.0", "./d", { requirement = "e>1", releases = "minor" }]'
    )
    flags = [spec.all_releases for spec in Settings.read(path).inputs]
    assert flags == [True, True, False, False, False]


def test_all_releases_of_a_pin_is_refused(cli):
    refused = cli("run", "saw==1.0", "--releases", "all")
    assert refused.status == 2 and "applies only to names and ranges" in refused.err


def test_a_dry_run_lists_files_and_sizes_and_writes_nothing(index, cli, home, tmp_path):
    local = write_wheel(tmp_path, "pen", "1.0", {"pen/__init__.py": FIRST})
    planned = sigmart.run("saw<1.1", local, releases="all", dry_run=True, home=home).planned
    assert planned.filter(action="fetch").select("input", "bytes").rows() == [
        (f"saw=={version}", len(wheel("saw", version, FIRST)[1])) for version in ("1.0.0", "1.0.1")
    ]
    assert planned.filter(action="read")["input"].to_list() == [str(local)]
    shown = cli("run", "saw>=1", "saw==9", "--dry-run")
    assert "saw-1.2.2-py3-none-any.whl" in shown.out and "To fetch and read: 3" in shown.err
    assert shown.status == 1 and "no such release" in shown.err
    assert not index.downloads and not home.exists()


@pytest.mark.parametrize(
    ("noted", "reads"), [((), ["1.5", "1.3", "1.4", "1.3.3"]), (["1.4"], ["1.4", "1.3.3"])]
)
def test_a_search_tries_the_likeliest_releases_first(noted, reads):
    on_index = [Version(f"1.{minor}.{patch}") for minor in range(9) for patch in range(4)]
    states = {
        on_index[0]: _State(False),
        on_index[-1]: _State(True, noted=noted),
    }
    untried, read = on_index[1:-1], []
    while version := _next_to_read(states, untried, on_index):
        untried.remove(version)
        read.append(version)
        states[version] = _State(version >= Version("1.4"))
    assert read == list(map(Version, reads))


def test_a_default_is_followed_through_a_sentinel_and_doubts_are_shown(home, tmp_path):
    code = "import other\ndef cut(sort={}, fill={}):\n    return other.run(sort, fill)"
    defaults = {"1.0": ("False", "0"), "1.1": ("other.no_default",) * 2, "2.0": ("True", "0")}
    for version, values in defaults.items():
        write_wheel(tmp_path, "pen", version, {"pen/__init__.py": code.format(*values)})
    sigmart.run(*tmp_path.glob("*.whl"), home=home)
    found = rows(home, "SELECT param, old, new, is_proven, evidence FROM default_changes('pen')")
    assert [row[:4] for row in found] == [
        ("fill", "0", "other.no_default", False),
        ("fill", "other.no_default", "0", False),
        ("sort", "False", "True", True),
    ]
    assert "not proven" in found[0][4] and found[2][4] == "written other.no_default from 1.1"


def test_a_shared_method_is_shown_under_the_large_class_and_found_under_any(home, tmp_path):
    code = """
class _Text:
    def swap(self, regex={}): ...
class Index(_Text): ...
class Series(_Text):
    def sum(self): ...
    def mean(self): ...
"""
    for version, default in {"1.0": True, "2.0": False}.items():
        write_wheel(tmp_path, "pen", version, {"pen/__init__.py": code.format(default)})
    sigmart.run(*tmp_path.glob("*.whl"), home=home)
    for query in (
        "SELECT name FROM bi_changes WHERE",
        "SELECT public_name FROM bi_params WHERE standing = 'current' AND",
        "SELECT public_name FROM bi_callables WHERE standing = 'current' AND",
    ):
        assert rows(home, f"{query} names LIKE '%[pen.Index.swap]%'") == [("pen.Series.swap",)]
