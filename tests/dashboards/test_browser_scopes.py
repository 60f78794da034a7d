"""The pages in a browser, with several libraries, releases and sources loaded."""

import csv
import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from tests.support import needs_browser, rows, server

pytestmark = [pytest.mark.slow, needs_browser]
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def site(mixed_home):
    with server(mixed_home, "dashboard") as address:
        yield address


@pytest.fixture
def page(browser, site):
    page = browser.new_page(base_url=site, viewport={"width": 1300, "height": 900})
    errors = []
    page.on("pageerror", errors.append)
    yield page
    page.close()
    assert not errors


def panel(page, name):
    return page.locator(f'[data-panel="{name}"]')


def column(page, name="rows", number=0):
    return panel(page, name).locator(f'.ag-cell[col-id="c{number}"]')


def enter(field, text):
    field.fill(text)
    field.press("Enter")


def download(page, name):
    with page.expect_download() as started:
        panel(page, name).get_by_role("link", name="CSV").click()
    lines = started.value.path().read_text().splitlines()
    return started.value.suggested_filename, list(csv.DictReader(lines))


def test_panels_and_downloads_stay_in_scope_after_a_click(page):
    page.goto("/parameter?library=tool&param=tol&source=catalog")
    panel(page, "areas").locator("a.bar").click()
    expect(page).to_have_url(re.compile("area=tool"))
    expect(panel(page, "defaults").locator(".label")).to_have_text(["0.1", "9"])
    expect(panel(page, "defaults").locator(".scope")).to_have_text("tool 1.1 (catalog)")
    assert [row["n"] for row in download(page, "defaults")[1]] == ["1", "1"]


def test_a_chart_can_be_sorted_searched_and_paged(page):
    page.goto("/library?library=tool")
    coverage = panel(page, "annotations")
    coverage.get_by_role("link", name="share").click()
    expect(coverage.locator(".amount").first).to_contain_text("· 0%")
    coverage.get_by_role("link", name="Next").click()
    expect(coverage).to_contain_text("Rows 13 to")
    enter(coverage.get_by_label("Find in this chart"), "part15")
    expect(coverage.locator(".label")).to_have_text(["tool.part15"])


def test_a_change_is_found_by_any_name_and_links_to_the_release_in_view(page, mixed_home):
    ids = dict(rows(mixed_home, "SELECT library || version || source, snapshot_id FROM snapshots"))
    pair = f"/compare?library=shed&old={ids['tool1.0source']}&new={ids['tool2.0source']}"
    for name in ("Frame.to_csv", "Series.to_csv"):
        page.goto(f"{pair}&rows.find={name}")
        expect(column(page, number=3)).to_have_text(["eol"])
        expect(column(page, number=1)).to_have_text([f"tool.{name}"])
    page.goto(pair)
    column(page, number=1).get_by_text("tool.Frame.append").click()
    expect(panel(page, "signatures").locator(".scope")).to_have_text("tool 1.0 (source)")
    expect(page.get_by_role("link", name="Audit")).to_have_attribute("href", "/audit?library=tool")


def test_a_callable_on_the_usage_page_opens_in_the_scanned_release(page):
    page.goto("/usage")
    column(page, "calls").get_by_text("tool.cut").first.click()
    expect(panel(page, "signatures").locator(".scope")).to_have_text("tool 1.0 (source)")


def test_the_console_pages_through_one_result_and_keeps_a_draft(page):
    page.goto("/sql?" + urlencode({"q": "FROM range(40) ORDER BY random()"}))
    expect(column(page, "result")).to_have_count(20)
    seen = column(page, "result").all_text_contents()
    page.locator("textarea").fill("SELECT 'unfinished")
    panel(page, "result").get_by_role("link", name="Next").click()
    expect(panel(page, "result")).to_contain_text("Rows 21 to 40")
    expect(column(page, "result").first).not_to_have_text(seen[0])
    expect(column(page, "result")).to_have_count(20)
    assert len({*seen, *column(page, "result").all_text_contents()}) == 40
    expect(page.locator("textarea")).to_have_value("SELECT 'unfinished")


def test_a_cut_download_and_a_query_plan_are_clear(page):
    page.goto("/sql?q=FROM+range(20000)")
    expect(panel(page, "result").locator("footer")).to_contain_text("first 10,000 rows only")
    assert download(page, "result")[0] == "sql-result-first-10000-rows.csv"
    page.goto("/sql?q=EXPLAIN+FROM+api")
    plan = page.locator("pre.plan").inner_text()
    assert "\n" in plan and "\\n" not in plan


def test_what_is_removed_says_so_and_only_real_changes_stand_out(page):
    page.goto("/callable?name=tool.Frame.append")
    expect(panel(page, "notices")).to_contain_text("It was removed in 2.0, says the notice")
    page.goto("/callable?name=tool.cut")
    expect(panel(page, "params")).to_contain_text("How far the blade may wander.")
    expect(panel(page, "params")).to_contain_text("'fast', 'slow'")
    expect(page.locator(".changed")).to_have_text(["→ 0.2", "→ absent"])
    panel(page, "timeline").get_by_role("link", name="wet").click()
    expect(panel(page, "rows").locator(".scope")).to_have_text("tool 1.1 (source)")
    page.goto("/callable?name=tool.files.read")
    expect(column(page, "params", 1)).to_have_text(["1", "1", "2", "2"])


def test_an_unknown_library_is_an_error_and_a_distribution_is_known(page):
    page.goto("/audit?library=tol")
    expect(page.locator("main")).to_contain_text("no such library is loaded. Did you mean tool?")
    page.goto("/quality?library=tool-kit")
    expect(panel(page, "codes")).to_contain_text("A module could not be parsed")


def test_each_input_can_be_told_apart_and_chosen(page):
    page.goto("/?library=shed")
    panel(page, "loaded").get_by_role("link", name="a/.mypy_cache").click()
    expect(column(page, "callables")).to_have_text(["shed.a.lift"])
    page.goto("/quality")
    page.locator("#control-input").select_option("shed.json")
    expect(panel(page, "codes").locator(".label")).to_have_text(["spaced minus"])


def test_defaults_sort_as_numbers(page):
    page.goto("/parameter?library=tool&param=tol&rows.sort=-default")
    expect(column(page, number=1).first).to_have_text("15.5")


def test_an_old_search_is_cleared(page):
    searched = "/parameter?library=tool&param=tol&rows.find=part01"
    page.goto(searched)
    box = page.get_by_label("Find in these rows")
    box.hover()
    box.click(
        position={"x": box.bounding_box()["width"] - 16, "y": box.bounding_box()["height"] / 2}
    )
    expect(column(page)).to_have_count(15)
    page.goto(searched)
    page.locator("#control-library").select_option("cloud-auth")
    expect(column(page)).to_have_count(2)


def test_a_filter_that_matches_nothing_leaves_the_panel(page):
    page.goto("/parameter?library=tool&param=tol&default=77")
    expect(panel(page, "rows")).to_contain_text("The filters leave nothing")


def test_the_search_box_finds_names_parameters_and_descriptions(page):
    page.goto("/audit?library=shed")
    for text, name, found in [
        ("frame.to_csv", "callables", ["tool.Frame.to_csv"]),
        ("epsil", "params", ["epsilon"]),
        ("blade wander", "descriptions", ["tool.cut"]),
    ]:
        enter(page.get_by_label("Search all libraries"), text)
        expect(column(page, name)).to_have_text(found)


def test_a_stopped_server_gives_a_message(page, mixed_home):
    with server(mixed_home, "dashboard") as address:
        page.goto(f"{address}/parameter?param=tol")
        expect(column(page).first).to_be_visible()
    panel(page, "defaults").locator("a.bar").first.click()
    expect(page.get_by_role("alert")).to_contain_text("does not answer")
    expect(page.locator("main")).to_be_hidden()


def test_a_phone_shows_the_newest_release_and_both_values(page):
    page.set_viewport_size({"width": 360, "height": 800})
    for url, selector in [
        ("/callable?name=tool.cut", ".changed"),
        ("/compare?library=tool", '[data-panel="rows"] [data-heading="Now"]:not(.blank) > *'),
        ("/parameter?library=tool&param=tol", ".matrix .release >> nth=-1"),
    ]:
        page.goto(url)
        expect(page.locator(selector).first).to_be_visible()
        box = page.locator(selector).first.bounding_box()
        for grid in page.locator(".ag-root-wrapper").all():
            whole, last = grid.bounding_box(), grid.locator(".ag-cell:visible").last.bounding_box()
            assert last["y"] + last["height"] <= whole["y"] + whole["height"]
        assert 0 <= box["x"] <= box["x"] + box["width"] <= 360
