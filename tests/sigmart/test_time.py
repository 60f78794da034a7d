"""Release dates, the stored changes, and the analyses over time."""

import shutil
from datetime import date, datetime
from itertools import pairwise

import pytest

import sigmart
from sigmart_warehouse.publish import changes
from sigmart_warehouse.publish.stamp import code_digests
from sigmart_warehouse.schema.derived_tables import DIFF_COLUMNS
from tests.pipelines.sources.index.indexes import (
    FakeIndex,
    forget_installer_settings,
    serving,
    wheel,
)
from tests.support import rows, write_catalog, write_wheel

DEPRECATED = """
from typing_extensions import deprecated as _deprecated
@_deprecated("Use cut instead.")
def saw(): ...
"""
KIT = {
    "1.0.0": ("2020-01-01", "def cut(depth=1): ...\ndef saw(): ...\ndef file(): ..."),
    "1.1.0": ("2020-07-01", "def cut(depth=1): ...\ndef file(): ..." + DEPRECATED),
    "1.2.0": ("2021-01-01", "def cut(depth=2): ...\ndef file(): ..." + DEPRECATED),
    "1.2.1": ("2021-02-01", "def cut(depth=2): ..." + DEPRECATED),
    "1.3.0": ("2021-06-01", "def cut(depth=2, *, angle: int = 0): ..." + DEPRECATED),
    "1.4.0": ("2021-09-01", "def cut(depth=2, *, angle: int = 0): ..." + DEPRECATED),
    "2.0.0": ("2022-01-01", "def cut(depth=3, *, angle: int = 0): ..."),
}
LOADED = ["1.0.0", "1.1.0", "1.2.0", "1.2.1", "2.0.0"]


@pytest.fixture(scope="module")
def index():
    with serving(FakeIndex()) as server:
        for version, (day, code) in KIT.items():
            server.add("kit", wheel("kit", version, code), uploaded=f"{day}T12:00:00.5Z")
        late = wheel("kit", "1.0.0", KIT["1.0.0"][1], tag="cp313-none-win32")
        server.add("kit", late, uploaded="2024-01-01T00:00:00Z")
        server.release("rod", "1.0", "1.1")
        yield server


def use(index, monkeypatch, folder):
    forget_installer_settings(monkeypatch, folder)
    monkeypatch.setenv("PIP_INDEX_URL", index.url)


@pytest.fixture(scope="module")
def kit(index, tmp_path_factory):
    """Five of kit's seven releases, and two of rod, whose files have no upload times."""
    folder = tmp_path_factory.mktemp("kit")
    with pytest.MonkeyPatch.context() as patch:
        use(index, patch, folder)
        sigmart.run(*(f"kit=={version}" for version in LOADED), "rod>=1", home=folder / "home")
    return folder / "home"


def assert_equal_to_fresh_diffs(home, pairs):
    stored = "SELECT old_version, new_version, old_id, new_id FROM release_pairs"
    found = rows(home, f"{stored} WHERE library = 'kit' ORDER BY version_key")
    assert [pair[:2] for pair in found] == pairs
    columns = ", ".join(f'"{column.name}"' for column in DIFF_COLUMNS)
    fresh = [
        row
        for *_, old, new in found
        for row in rows(home, f"FROM snapshot_changes('{old}', '{new}')")
    ]
    query = f"SELECT {columns} FROM changes WHERE library = 'kit' ORDER BY new_version, position"
    assert rows(home, query) == fresh != []


def test_a_release_is_dated_by_its_first_upload_or_not_at_all(kit):
    dates = dict(rows(kit, "SELECT library || version, released_at FROM snapshots"))
    assert dates["kit1.0.0"] == datetime(2020, 1, 1, 12)
    assert dates["rod1.0"] is None


def test_a_user_supplies_the_date_of_a_dump_and_can_correct_it(tmp_path, cli, home):
    dump = write_catalog(tmp_path / "kit.json", {"kit.cut": {"depth": "1"}})
    for supplied, stored in [(None, None), ("2020-05-01", date(2020, 5, 1))]:
        sigmart.run(dump, version="1", released=supplied, home=home)
        assert rows(home, "SELECT released_at::DATE FROM snapshots") == [(stored,)]
    refused = cli("run", dump, "--released", "May 2020")
    assert refused.status == 2 and "not a release date" in refused.err


@pytest.mark.slow
def test_changes_equal_fresh_diffs_as_releases_come_and_go(kit, home, tmp_path, monkeypatch):
    shutil.copytree(kit, home)
    assert_equal_to_fresh_diffs(home, list(pairwise(LOADED)))
    computed = []

    def counting(connection, pairs):
        computed.append(len(pairs))
        changes.store_changes(connection, pairs)

    monkeypatch.setattr("sigmart_warehouse.publish.transaction.store_changes", counting)
    between = write_wheel(tmp_path, "kit", "1.3.0", {"kit/__init__.py": KIT["1.3.0"][1]})
    sigmart.run(between, home=home)
    assert sum(computed) == 2
    sigmart.remove("kit", "1.2.0", home=home)
    assert sum(computed) == 3
    pairs = [("1.0.0", "1.1.0"), ("1.1.0", "1.2.1"), ("1.2.1", "1.3.0"), ("1.3.0", "2.0.0")]
    assert_equal_to_fresh_diffs(home, pairs)

    monkeypatch.setitem(code_digests(), "sql", "an unrelated change")
    sigmart.run(between, home=home)
    assert sum(computed) == 3
    monkeypatch.setattr(changes, "_rules_digest", lambda: "new rules")
    sigmart.remove("rod", "1.0", home=home)
    assert sum(computed) == 3 + len(pairs)
    assert_equal_to_fresh_diffs(home, pairs)


def test_history_says_how_exactly_a_release_is_known(kit):
    assert rows(kit, "SELECT old, new, changed, by_date FROM default_changes('kit.cut')") == [
        ("1", "2", "in 1.2.0", date(2021, 1, 1)),
        ("2", "3", "after 1.2.1, by 2.0.0", date(2022, 1, 1)),
    ]
    assert rows(kit, "SELECT added FROM param_history('kit.cut', for_param := 'angle')") == [
        ("after 1.2.1, by 2.0.0",)
    ]


def test_an_exact_search_is_kept_and_loads_no_release(kit, home, index, cli, monkeypatch, tmp_path):
    shutil.copytree(kit, home)
    offline = cli("show", "kit.cut", "--param", "angle", "--exact")
    assert offline.status == 2 and "without the package index" in offline.err
    use(index, monkeypatch, tmp_path)
    found = sigmart.show("kit.cut", param="angle", exact=True, home=home)
    assert found.select("event", "version", "is_exact").rows() == [("added", "1.3.0", True)]
    assert rows(home, "SELECT count(*) FROM snapshots WHERE library = 'kit'") == [(len(LOADED),)]

    asked = len(index.requests)
    assert sigmart.show("kit.cut", param="angle", exact=True, home=home).equals(found)
    assert len(index.requests) == asked
    sigmart.rebuild(home=home)
    dated = "SELECT param, changed_in, changed_at::DATE, is_exact FROM changes"
    assert rows(home, f"{dated} WHERE name = 'kit.cut' AND new_version = '2.0.0' ORDER BY 1") == [
        ("angle", "1.3.0", date(2021, 6, 1), True),
        ("depth", "2.0.0", date(2022, 1, 1), False),
    ]
    added = "SELECT added, added_at::DATE FROM param_history('kit.cut', for_param := 'angle')"
    assert rows(home, added) == [("in 1.3.0", date(2021, 6, 1))]


def test_rates_per_year_leave_out_undated_releases(kit):
    per_year = "SELECT library, year, releases, breaking, default_changes FROM changes_per_year()"
    assert rows(kit, per_year) == [
        ("kit", 2020, 1, 0, 0),
        ("kit", 2021, 2, 1, 1),
        ("kit", 2022, 1, 1, 1),
        ("rod", None, 1, 0, 0),
    ]
    rates = "SELECT library, round(default_changes_per_year, 1), undated FROM library_stability()"
    assert rows(kit, rates) == [("kit", 1.0, 0), ("rod", None, 1)]


def test_breaks_by_step(kit):
    query = "SELECT step, releases, with_breaks FROM breaks_by_step(for_library := 'kit')"
    assert rows(kit, query) == [("major", 1, 1), ("minor", 2, 0), ("patch", 1, 1)]


def test_how_long_a_deprecation_lasted(kit):
    query = "SELECT name, was_deprecated, first_notice, days FROM deprecation_lifetimes()"
    assert rows(kit, query) == [("kit.file", False, None, None), ("kit.saw", True, "1.1.0", 549)]


def test_lifetimes_and_dates_agree_with_the_other_tables(tmp_path, home):
    renamed = "@deprecate_kwarg('old', 'size')\ndef cut(size=1): ..."
    first = {"pen/__init__.py": renamed, "pen/fast.pyi": "def go(): ..."}
    second = {"pen/__init__.py": "def cut(size=2): ...", "pen/fast.pyi": ""}
    write_wheel(tmp_path, "pen", "1.0", first)
    write_wheel(tmp_path, "pen", "1.1", second)
    write_catalog(tmp_path / "pen.json", {"pen.cut": {"size": "2"}})
    (tmp_path / "sigmart.toml").write_text(
        '[[inputs]]\npath = "pen-1.0-py3-none-any.whl"\n'
        '[[inputs]]\npath = "pen-1.1-py3-none-any.whl"\n'
        '[[inputs]]\npath = "pen.json"\nversion = "1.1"\nreleased = "2021-03-01"\n'
    )
    sigmart.run(home=home)
    removals = "SELECT name, was_deprecated FROM {} ORDER BY name"
    expected = [("pen.cut", True), ("pen.fast.go", None)]  # a stub cannot show a warning
    assert rows(home, removals.format("changes WHERE severity = 'breaking'")) == expected
    assert rows(home, removals.format("deprecation_lifetimes()")) == expected
    # Only the catalog has the date, but the wheel is counted.
    day = [(datetime(2021, 3, 1),)]
    assert (
        rows(
            home,
            "SELECT DISTINCT released_at FROM internal.param_trend('size') WHERE version = '1.1'",
        )
        == day
    )
    assert rows(home, "SELECT released_at FROM bi_params WHERE version = '1.1'") == day


def test_growth_of_the_api(kit):
    query = "SELECT callables, growth, share_annotated, share_keyword_only FROM api_growth"
    assert rows(kit, f"{query}(for_library := 'kit')")[-2:] == [(2, -1, 0, 0), (1, -1, 0.5, 0.5)]
