"""Pages that compare libraries, and the cases in which a page could mislead."""

import re
from datetime import datetime

import pytest

import sigmart
from sigmart_dashboards.charts import Calendar
from tests.dashboards.support import (
    bar_link,
    bars,
    choices,
    client,
    column,
    find,
    grid,
    heat_map,
    panel,
    row_count,
    text,
    visit,
)
from tests.support import write_catalog, write_wheel

_BASE = """
import warnings
class Base:
    def __init__(self, tol=None):
        self.tol = 0.001 if tol is None else tol
    def fill(self, method=None):
        '''Fill the gaps.

        Parameters
        ----------
        method : str
            How to fill.

            .. deprecated:: 1.0
        '''
"""
_API = "from .base import Base\n__all__ = ['Base']"
_TABLE = """
from .base import Base
__all__ = ["Frame", "Series", "SVC", "read_csv", "cast", "solve", "fit", "scale", {more}]
class Series(Base): ...
class Frame(Base):
    def __getattr__(self, name): ...
    {method}
class SVC:
    def __init__(self, C=1.0, cache=1{gone}): ...
def read_csv(eps=1e-08, name="a"): ...
def cast(eps=1e-08, name="b"): ...
def solve(eps=1e-03, name="c"): ...
def fit(tol=None):
    if tol is None:
        tol = 0.001
def scale(tol=None):
    if tol is None:
        tol = 0.001
"""


@pytest.fixture(scope="module")
def shop(tmp_path_factory):
    """Two releases of `table` and a catalog of it without a version, and a catalog of `grid`."""
    folder = tmp_path_factory.mktemp("shop")
    old = _TABLE.format(more="", method="def append(self): ...", gone=", shrinking=True")
    new = _TABLE.format(more='"melt"', method="", gone="") + "def melt(): ..."
    for version, code in {"1.0": old, "2.0": new}.items():
        files = {"table/__init__.py": code, "table/base.py": _BASE, "table/api.py": _API}
        write_wheel(folder, "table", version, files)
    write_catalog(folder / "table.json", {"table.cast": {"eps": "0.5"}})
    grid_api = {"grid.read_csv": {"epsilon": "1e-07", "tol": "0.1"}, "grid.c": {"c": "None"}}
    write_catalog(folder / "grid.json", grid_api)
    sigmart.run(*folder.iterdir(), home=folder / "home")
    return folder / "home"


@pytest.fixture
def get(shop):
    return lambda url: visit(shop, url)


def cells(page):
    return {key: text(cell) for key, cell in heat_map(page, "agreement").items()}


def test_the_heat_map_has_the_commonest_default_and_leads_to_its_rows(get):
    page = get("/libraries")
    assert cells(page)["eps", "table"] == "1e-08 2 of 3"
    assert (cells(page)["tol", "table"], cells(page)["tol", "grid"]) == (
        "None 3 of 3",
        "0.1 1 of 1",
    )
    rows = get(heat_map(page, "agreement")["eps", "table"]["href"])
    assert sorted(column(rows, "rows", "Default")) == ["0.001", "1e-08", "1e-08"]


def test_shared_names_lead_the_heat_map_and_every_library_has_its_turn(get):
    page = get("/libraries?library=table&library=grid")
    names = list(dict.fromkeys(name for name, _ in cells(page)))
    assert (names[0], set(names[1:3])) == ("tol", {"eps", "epsilon"})
    assert f"{len(cells(page))} rows: CSV" in text(panel(page, "agreement"))
    found = panel(get("/libraries?agreement.find=cache"), "agreement")
    assert [text(heading) for heading in found.select("thead th")] == ["table", "grid"]
    assert "1 of 8 names" in text(found)


def test_the_calendar_labels_a_bar_and_not_the_quiet_release_beside_it():
    releases = {"1.0": (2020, 1, 0), "2.0": (2022, 1, 3), "2.1": (2022, 3, 1), "2.2": (2022, 5, 0)}
    rows = [
        {"changed_in": version, "changed_at": datetime(year, month, 1), "breaking": n}
        for version, (year, month, n) in releases.items()
    ]
    columns = Calendar({"breaking": None}, "").columns(rows, range(2020, 2026))
    assert [one["changed_in"] for one in columns if one["has_room"]] == ["2.0", "1.0"]


def test_releases_with_the_same_defaults_share_a_column_of_the_timeline(mixed_home):
    page = visit(mixed_home, "/callable?name=tool.pick")
    assert [text(one) for one in find(panel(page, "timeline"), "release")] == ["1.0 to 2.0"]
    assert {one["style"] for one in find(page, "span")} == {"grid-column:span 1"}


@pytest.mark.parametrize("path", ["upcoming", "deprecations"])
def test_an_empty_page_asks_for_code_only_if_it_is_not_loaded(mixed_home, path):
    assert "sigmart run" not in text(visit(mixed_home, f"/{path}?library=cloud-auth"))
    assert "Load the code of shed" in text(visit(mixed_home, f"/{path}?library=shed"))


def test_a_figure_of_one_has_a_singular_caption(mixed_home):
    assert "1 public callable 2 named" in text(visit(mixed_home, "/?library=cloud-store"))


def test_the_switches_give_effective_defaults_and_concepts_on_one_axis(get):
    page = get("/libraries?by_effective=true&by_concept=true&name=epsilon")
    assert cells(page)["tolerance", "table"] == "0.001 3 of 3"
    assert bars(page, "values") == {"table": "1e-08 to 0.001", "grid": "1e-07"}
    places = [re.search(r"left:([\d.]+)%", dot["style"])[1] for dot in find(page, "dot")]
    assert places == ["0.00", "100.00", "20.00"]
    written = bars(get("/parameter?param=tol&library=table"), "defaults")
    effective = get("/parameter?param=tol&library=table&by_effective=true")
    assert (list(written), list(bars(effective, "defaults"))) == (["None"], ["0.001"])
    assert "table.Series" in text(panel(effective, "rows"))  # it shares a constructor


def test_the_overview_opens_on_charts_and_has_no_trivial_highlight(get):
    page = get("/")
    assert [one["data-panel"] for one in find(page, "panel")[1:3]] == ["values", "lately"]
    assert bars(page, "lately") == {"table": "2 · 1.0 to 2.0"}
    assert "tol=None means 0.001 in 3 callables" in text(panel(page, "findings"))
    assert "name" not in map(text, panel(page, "findings").select("code"))


def test_the_card_on_none_leads_to_its_rows(get):
    [card] = [card for card in find(get("/?library=table"), "card") if "default to" in text(card)]
    assert "31% of the parameters default to None For 4 of 13 parameters" in text(card)
    assert row_count(get(card["href"]), "rows") == 4


def test_the_shares_that_are_known(get):
    known = {row["Library"]: list(row.values())[4:] for row in grid(get("/quality"), "known")}
    assert known == {"table": ["7.7%", "12", "100%", "100%"], "grid": ["0%", "3", "100%", "100%"]}


@pytest.mark.parametrize("path", ["deprecations", "upcoming"])
def test_a_deprecation_is_counted_once_and_found_under_any_name(get, path):
    assert row_count(get(f"/{path}?library=table"), "rows") == 1
    for name in ("Series.fill", "Frame.fill"):
        page = get(f"/{path}?library=table&rows.find={name}")
        assert column(page, "rows", "Name") == [f"table.{name}"]


@pytest.mark.parametrize(
    ("query", "notice"),
    [
        ("name=table.Frame.append", "No later release has it"),
        (
            "name=table.Frame.append&version=2.0",
            "does not have it It was removed after 1.0, by 2.0",
        ),
        ("name=table.melt&version=1.0", "1.0 does not have it It was added after 1.0, by 2.0"),
    ],
)
def test_a_callable_says_which_releases_lack_it(get, query, notice):
    page = get(f"/callable?{query}")
    assert notice in text(panel(page, "notices"))
    assert len(choices(page, "version")) == 3


@pytest.mark.parametrize("url", ["/callable?name=table.cast", "/parameter?param=eps&library=table"])
def test_a_dump_without_a_version_can_be_chosen_under_a_release(get, url):
    page = get(choices(get(f"{url}&version=2.0"), "source")["catalog"])
    assert "0.5" in text(find(page, "panels")[0])


def test_whatever_a_bar_shows_can_be_found(get):
    found = bars(get("/?commonest.find=grid"), "commonest")
    assert list(found) == ["c grid", "epsilon grid", "tol grid"]
    page = get("/library?library=table&reexports.find=table.api")
    assert bars(page, "reexports") == {"table.base": "1"}


def test_every_filter_applies_shows_and_can_be_cleared(get):
    page = get(bar_link(get("/concepts?concept=epsilon"), "names", "epsilon grid"))
    assert list(bars(page, "defaults")) == ["1e-07 grid"]
    for chip in page.select(".controls .chip"):
        assert len(get(chip["href"]).select(".controls .chip")) == 1
    assert get("/?source=catalog").select_one("[name=source] [selected]").text == "catalog"
    assert "source: catalog" in text(get("/libraries?source=catalog").select_one(".controls"))
    assert bars(get("/parameters?module=x"), "commonest") == bars(get("/parameters"), "commonest")


def test_a_filtered_count_names_the_whole(get):
    page = get("/parameter?param=eps&library=table&default=1e-08")
    assert "2 of 3 callables" in text(panel(page, "areas"))
    assert "2 of 3 rows" in text(panel(page, "rows"))


@pytest.mark.parametrize(
    ("typed", "name", "first"),
    [
        ("tb.read_csv", "callables", "table.read_csv"),
        ("gd.read_csv", "callables", "grid.read_csv"),
        ("read csv", "callables", "grid.read_csv"),
        ("SVC(C=1)", "callables", "table.SVC"),
        ("series.fill", "callables", "table.Series.fill"),
        ("C", "params", "C"),
        ("shrinking", "params", "shrinking"),
        ("how fill", "descriptions", "table.Base.fill"),
    ],
)
def test_the_search_finds_what_users_type(get, typed, name, first):
    assert text(panel(get(f"/search?q={typed}"), name).td) == first


@pytest.mark.parametrize("url", ["/parameter?param=nope", "/trends?param=nope", "/usage"])
def test_titles_are_whole_without_a_library(get, url):
    titles = [title.get_text() for title in get(url).select("h1, h2")]
    assert not [title for title in titles if re.search(r" (in|of)( {2}| ?$)", title)]


@pytest.mark.parametrize(
    "url",
    [
        "/compare?old=01",
        "/callable?name=x",
        "/libraries?libraries=grid,x",
        "/concepts?by_effective=2",
    ],
)
def test_an_address_that_names_nothing_is_an_error(shop, url):
    response = client(shop).get(url, buffered=True)
    assert (response.status_code, 'role="alert"' in response.text) == (404, True)


def test_a_page_that_reads_unfinished_history_says_so(get, monkeypatch):
    monkeypatch.setattr("sigmart_warehouse.analysis.scope.pending_diffs", lambda home: 2)
    for url, reads_history in {"/": True, "/trends": True, "/concepts": False}.items():
        assert ("The history is incomplete" in text(get(url))) == reads_history
