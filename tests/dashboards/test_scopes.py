"""The pages with several libraries, releases and sources loaded."""

import csv
from urllib.parse import urlencode

import pytest

from tests.dashboards.support import (
    bar_link,
    bars,
    choices,
    client,
    column,
    find,
    panel,
    row_count,
    text,
    visit,
)
from tests.support import rows

pytestmark = pytest.mark.slow


@pytest.fixture
def get(mixed_home):
    return lambda url: visit(mixed_home, url)


def link(node, label):
    return next(anchor["href"] for anchor in node.select("a[href]") if text(anchor) == label)


def scope(page, name):
    return text(find(panel(page, name), "scope")[0])


def download(home, page, name):
    response = client(home).get(link(panel(page, name), "CSV"))
    return response.headers["Content-Disposition"], list(csv.DictReader(response.text.splitlines()))


def test_panels_and_downloads_stay_in_scope_after_a_click(get, mixed_home):
    page = get(bar_link(get("/parameter?library=tool&param=tol&source=catalog"), "areas", "tool"))
    assert list(bars(page, "defaults")) == ["0.1", "9"]
    assert scope(page, "defaults") == "tool 1.1 (catalog) · area: tool"
    assert [row["n"] for row in download(mixed_home, page, "defaults")[1]] == ["1", "1"]


def test_a_chart_can_be_sorted_and_paged(get):
    page = get(link(panel(get("/library?library=tool"), "annotations"), "share"))
    assert next(iter(bars(page, "annotations").values())).endswith("· 0%")
    page = get(link(panel(page, "annotations"), "Next"))
    assert "showing 11 to" in text(panel(page, "annotations"))


def test_a_change_is_found_and_downloaded_by_any_name(get, mixed_home):
    ids = dict(rows(mixed_home, "SELECT library || version || source, snapshot_id FROM snapshots"))
    pair = f"/compare?library=shed&old={ids['tool1.0source']}&new={ids['tool2.0source']}"
    for name in ("tool.Frame.to_csv", "tool.Series.to_csv"):
        page = get(f"{pair}&rows.find={name[5:]}")
        assert column(page, "rows", "Name") == [name]
        assert [row["name"] for row in download(mixed_home, page, "rows")[1]] == [name]
    page = get(link(panel(get(pair), "rows"), "tool.Frame.append"))
    assert scope(page, "signatures") == "tool 1.0 (source)"
    assert link(page, "Audit") == "/audit?library=tool"


def test_a_callable_on_the_usage_page_opens_in_the_scanned_release(get):
    page = get(link(panel(get("/usage"), "calls"), "tool.cut"))
    assert scope(page, "signatures") == "tool 1.0 (source)"


def test_the_console_pages_through_one_result(get):
    first = get("/sql?" + urlencode({"q": "FROM range(40) ORDER BY random()"}))
    second = get(link(panel(first, "result"), "Next"))
    assert len({*column(first, "result", "range"), *column(second, "result", "range")}) == 40


def test_the_console_shows_any_type_and_any_column_name(get):
    query = 'SELECT INTERVAL 1 DAY AS items, {\'a\': [1]} AS "*", NULL AS "^a$", 1::HUGEINT << 100'
    cells = panel(get("/sql?" + urlencode({"q": query})), "result").select("td")
    assert list(map(text, cells)) == ["1 day, 0:00:00", "{'a': [1]}", "NULL", str(2**100)]


def test_a_cut_download_and_a_query_plan_are_clear(get, mixed_home):
    page = get("/sql?q=FROM+range(20000)")
    assert "first 10,000 rows only" in text(panel(page, "result").footer)
    assert "sql-result-first-10000-rows.csv" in download(mixed_home, page, "result")[0]
    plan = find(get("/sql?q=EXPLAIN+FROM+api"), "plan")[0].get_text()
    assert "\n" in plan and "\\n" not in plan


def test_what_is_removed_says_so_and_only_real_changes_stand_out(get):
    assert "It was removed in 2.0, says the notice" in text(get("/callable?name=tool.Frame.append"))
    page = get("/callable?name=tool.cut")
    assert "How far the blade may wander." in column(page, "params", "Description")
    assert "'fast', 'slow'" in column(page, "params", "Accepts")
    assert list(map(text, find(page, "changed"))) == ["→ 0.2", "→ absent"]
    assert scope(get(link(panel(page, "timeline"), "wet")), "rows") == "tool 1.1 (source)"
    assert column(get("/callable?name=tool.files.read"), "params", "Overload") == list("1122")


def test_an_unknown_library_is_an_error_and_a_distribution_is_known(get):
    assert "no such library is loaded. Did you mean tool?" in text(get("/audit?library=tol"))
    assert "A module could not be parsed" in text(get("/quality?library=tool-kit"))


def test_each_input_can_be_told_apart_and_chosen(get):
    page = get(choices(get("/library?library=shed"), "snapshot")["a/.mypy_cache"])
    assert column(page, "callables", "Callable") == ["shed.a.lift"]
    page = get(choices(get("/quality"), "input")["shed.json"])
    assert list(bars(page, "codes")) == ["spaced minus"]


def test_defaults_sort_as_numbers(get):
    page = get("/parameter?library=tool&param=tol&rows.sort=-default")
    assert column(page, "rows", "Default")[0] == "15.5"


def test_a_control_clears_an_old_search(get):
    page = get("/parameter?library=tool&param=tol&rows.find=part01")
    assert row_count(get(choices(page, "library")["cloud-auth"]), "rows") == 2


def test_a_filter_that_matches_nothing_leaves_the_panel(get):
    page = get("/parameter?library=tool&param=tol&default=77")
    assert "The filters leave nothing" in text(panel(page, "rows"))


@pytest.mark.parametrize(
    "url",
    [
        "/?library=tool&version=1.0",
        "/parameter?param=tol&library=tool&version=2.0",
        "/library?library=shed&source=mypy",
        "/callable?name=tool.cut&version=2.0",
        "/callable?name=tool.Frame.append&version=2.0",
        "/upcoming?library=tool",
        "/concepts",
        "/usage",
        "/quality?library=tool",
    ],
)
def test_every_choice_that_a_control_offers_works(get, url):
    page = get(url)
    for select in page.select("select"):
        for label, address in list(choices(page, select["name"]).items())[:5]:
            after = get(address)
            assert find(after, "panel") and not after.select("[role=alert]"), address
            assert label in choices(after, select["name"])
