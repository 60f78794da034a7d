"""`sigmart dashboard` in Chromium.

Every test fails on a console error, on a request to another host, and on rendered input.
"""

import csv
import re
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from sigmart import report
from tests.dashboards.support import ADDRESSES, MARKUP
from tests.support import needs_browser, rows, server

pytestmark = [pytest.mark.slow, needs_browser]
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def site(kit_home):
    with server(kit_home, "dashboard") as address:
        yield address


@pytest.fixture
def page(browser, site):
    page = browser.new_page(base_url=site, viewport={"width": 1300, "height": 900})
    faults = []

    def refuse(route):
        faults.append(f"request to {route.request.url}")
        route.abort()

    page.route(re.compile(f"^(?!{re.escape(site)}/|file:)|/injected$"), refuse)
    page.on("console", lambda message: message.type == "error" and faults.append(message.text))
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("dialog", lambda dialog: (faults.append("a dialog opened"), dialog.dismiss()))
    yield page
    assert_inert(page)
    page.close()
    assert not faults


def assert_inert(page):
    assert not page.locator("#injected, main img, main script").count()


def panel(page, name):
    return page.locator(f'[data-panel="{name}"]')


def first_column(page, name="rows"):
    return panel(page, name).locator("td:first-child")


@pytest.mark.parametrize("url", ADDRESSES)
def test_every_page_fits_a_desktop_and_a_phone(page, url):
    page.goto(url)
    expect(page.locator(".panel").first).to_be_visible()
    expect(page.locator(".failure")).to_have_count(0)
    expect(page).to_have_title(re.compile(r".+ · sigmart"))
    for width in (1300, 360):
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        assert all(
            field.bounding_box()["width"] > 80 for field in page.locator("[type=search]").all()
        )


def test_from_a_finding_to_its_rows_and_back(page):
    page.goto("/")
    page.locator(".card", has_text="Widest range").click()
    expect(page.locator("h1")).to_have_text("tol in kit")
    bar = panel(page, "defaults").locator(".bar", has_text="1e-08")
    for _ in range(2):  # the same bar works again after Back
        bar.click()
        expect(first_column(page)).to_have_count(7)
        expect(page).to_have_url(re.compile("default=1e-08"))
        page.go_back()
        expect(first_column(page)).to_have_count(15)
    first_column(page).get_by_text("kit.file").click()
    expect(page.locator(".signature")).to_contain_text("grit=80")


def test_controls_sorting_and_paging_live_in_the_address(page):
    page.goto("/parameter?param=tol")
    page.locator("#control-library").select_option("shed")
    expect(first_column(page)).to_have_text(["shed.hoe", "shed.rake"])
    page.go_back()
    expect(page.locator("#control-library")).to_have_value("kit")

    page.get_by_label("Find in these rows").fill("saws")
    page.keyboard.press("Enter")
    expect(panel(page, "rows")).to_contain_text("20 of 30 rows")
    for arrow in "↑↓":
        panel(page, "rows").get_by_role("link", name="Callable").click()
        expect(panel(page, "rows")).to_contain_text(f"Callable {arrow}")
    page.get_by_role("link", name="Next").click()
    last = [f"kit.saws.saw0{n}" for n in (4, 3, 2, 1, 0)]
    expect(first_column(page)).to_have_text(last)
    page.reload()
    expect(first_column(page)).to_have_text(last)
    expect(page.get_by_label("Find in these rows")).to_have_value("saws")


def test_the_keyboard_reaches_a_bar_and_then_a_row(page):
    page.goto("/parameter?param=tol")
    page.get_by_role("button", name="Compare").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(panel(page, "rows")).to_be_focused()
    expect(first_column(page)).to_have_count(7)
    for key in ("Tab", "Tab", "Tab", "Tab", "Enter"):  # the chip, two headings and the first row
        page.keyboard.press(key)
    expect(page.locator("h1")).to_have_text("kit.drills.drill0")


def test_a_list_keeps_the_focus_and_the_top_of_the_page(page):
    page.goto("/parameter?param=tol")
    page.locator("#control-library").press("ArrowDown")
    expect(page.locator("h1")).to_have_text("tol in shed")
    expect(page.locator("#control-library")).to_be_focused()
    assert page.evaluate("scrollY") == 0


def test_libraries_are_ticked_and_a_cell_leads_to_its_rows(page):
    page.goto("/libraries")
    page.get_by_role("link", name="In effect").click()
    page.get_by_role("link", name="As written").click()
    page.locator("#control-libraries").click()
    for name in ("kit", "shed"):
        page.get_by_label(name, exact=True).check()
    page.get_by_role("button", name="Apply").click()
    expect(page.locator("#control-libraries")).to_have_text("kit, shed")
    page.get_by_title("tol is 0.5 in 2 of 2 callables of shed").click()
    expect(first_column(page)).to_have_text(["shed", "shed"])


def test_the_cross_of_a_search_box_clears_the_search(page):
    page.goto("/parameter?param=tol&rows.find=drill3")
    box = page.get_by_label("Find in these rows")
    box.hover()
    size = box.bounding_box()
    box.click(position={"x": size["width"] - 16, "y": size["height"] / 2})
    expect(first_column(page)).to_have_count(15)


def test_a_phone_shows_the_newest_release_and_both_values(page):
    page.set_viewport_size({"width": 360, "height": 800})
    for url, selector in [
        ("/callable?name=kit.file", ".changed"),
        ("/compare?library=kit", '[data-heading="Now"]:not(.blank) > *'),
        ("/parameter?library=kit&param=tol", ".heat thead th >> nth=-1"),
    ]:
        page.goto(url)
        box = page.locator(selector).first.bounding_box()
        assert 0 <= box["x"] <= box["x"] + box["width"] <= 360


def test_an_alternative_name_is_typed_in_and_kept_for_another_library(page):
    page.goto("/parameter?param=tol")
    page.get_by_label("Alternative name").fill("wood")
    page.keyboard.press("Enter")
    expect(panel(page, "rival_libraries")).to_contain_text("30 to 21")
    page.locator("#control-library").select_option("shed")
    expect(panel(page, "rival_modules")).to_contain_text("2 to 0")


def test_a_deep_link_downloads_its_rows(page):
    page.goto("/parameter?param=tol&library=kit&area=kit.saws")
    with page.expect_download() as download:
        panel(page, "rows").get_by_role("link", name="CSV").click()
    found = list(csv.DictReader(download.value.path().read_text().splitlines()))
    assert [row["default"] for row in found] == ["1e-05"] * 20


def test_a_panels_sql_opens_in_the_console_which_refuses_a_write(page, kit_home):
    before = rows(kit_home, "SELECT count(*) FROM api")
    page.goto("/parameter?param=tol")
    panel(page, "areas").locator("summary").click()
    panel(page, "areas").get_by_text("Open in the console").click()
    expect(first_column(page, "result")).to_have_text(["kit.saws", "kit.drills", "kit"])
    page.locator("textarea").fill("DELETE FROM api")
    page.keyboard.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("read-only")
    assert rows(kit_home, "SELECT count(*) FROM api") == before
    page.go_back()
    expect(page.locator("textarea")).to_have_value(re.compile("param_uses"))


@pytest.mark.parametrize(
    "url",
    [
        "/libraries?name=label",
        "/callable?name=kit.stamp",
        "/parameter?" + urlencode({"param": "label", "default": MARKUP}),
        "/parameter?" + urlencode({"param": MARKUP}),
        "/sql?" + urlencode({"q": f"SELECT value AS \"{MARKUP}\" FROM api WHERE param = 'label'"}),
    ],
    ids=["chart", "signature", "filter", "heading", "console"],
)
def test_markup_in_a_default_is_shown_as_text(page, url):
    page.goto(url)
    expect(page.locator("main")).to_contain_text(MARKUP)


def test_the_report_opens_from_a_file(page, kit_home, tmp_path):
    page.goto(report(tmp_path / "report.html", library="kit", home=kit_home).as_uri())
    is_cut = "box => box.scrollWidth > box.clientWidth"
    assert not any(box.evaluate(is_cut) for box in page.locator(".scroller").all())
    expect(page.locator("main")).to_contain_text(MARKUP)
    page.locator(".card", has_text="Widest range").click()
    expect(page.locator(":target > h2")).to_contain_text("tol in kit")
