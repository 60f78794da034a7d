"""One pass through the pages in Firefox."""

import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.dashboards.support import ADDRESSES
from tests.support import server

FIREFOX = shutil.which("firefox-esr")
pytestmark = [pytest.mark.slow, pytest.mark.skipif(not FIREFOX, reason="needs firefox-esr on PATH")]


def test_every_page_draws_and_a_bar_filters(kit_home):
    with server(kit_home, "dashboard") as site, sync_playwright() as playwright:
        # This channel drives an unpatched Firefox, through WebDriver BiDi.
        browser = playwright.firefox.launch(channel="moz-firefox", executable_path=FIREFOX)
        # An extended-support release lacks the commands that emulate media features.
        features = ("color_scheme", "contrast", "forced_colors", "reduced_motion")
        page, errors = browser.new_page(**dict.fromkeys(features, "null")), []
        page.on("pageerror", errors.append)
        for url in ADDRESSES:
            page.goto(site + url)
            expect(page.locator(".ag-cell, .panel .notice").first).to_be_visible(timeout=60_000)
            expect(page.locator(".failure")).to_have_count(0)
            assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        page.goto(f"{site}/parameter?param=tol")
        page.locator('[data-panel="defaults"] .bar', has_text="1e-08").click()
        expect(page.locator('[data-panel="rows"] .pager')).to_have_text("7 rows", timeout=60_000)
        browser.close()
    assert not errors
