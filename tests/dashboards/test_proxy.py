"""The dashboard behind nginx, with the configuration in the docs."""

import re
import shutil
import subprocess

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support import ROOT, free_port, is_listening, needs_browser, server, wait_for

NGINX = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
HOST = "apis.example.com"
pytestmark = [pytest.mark.slow, needs_browser, pytest.mark.skipif(not NGINX, reason="needs nginx")]


@pytest.fixture
def proxy_port(kit_home, tmp_path):
    guide = (ROOT / "docs/guides/sharing.md").read_text()
    [location] = re.findall(r"```nginx\n(.*?)```", guide, re.DOTALL)
    (tmp_path / "users").write_text("reader:{PLAIN}secret")
    port = free_port()
    options = ("--prefix", "/sigmart", "--allow-host", HOST)
    with server(kit_home, "dashboard", options=options) as address:
        location = location.replace("http://127.0.0.1:8050", address)
        location = location.replace("/etc/nginx/sigmart.htpasswd", str(tmp_path / "users"))
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        folders = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        (tmp_path / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events {}"
            f"http {{ access_log off; {folders} server {{ listen 127.0.0.1:{port}; {location} }} }}"
        )
        with subprocess.Popen([NGINX, "-p", tmp_path, "-c", "nginx.conf", "-e", "stderr"]) as nginx:
            try:
                wait_for(lambda: is_listening(port), 30)
                yield port
            finally:
                nginx.terminate()


def test_a_login_a_prefix_and_a_host_name(proxy_port):
    site = f"http://{HOST}:{proxy_port}/sigmart"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=shutil.which("chromium"),
            args=[f"--host-resolver-rules=MAP {HOST} 127.0.0.1", "--no-proxy-server"],
        )
        stranger = browser.new_page(http_credentials={"username": "reader", "password": "wrong"})
        assert stranger.goto(f"{site}/").status == 401

        page = browser.new_page(http_credentials={"username": "reader", "password": "secret"})
        requested = []
        page.on("request", lambda request: requested.append(request.url))
        page.goto(f"{site}/")
        expect(page.locator('[data-panel="changed"]')).to_contain_text("grit", timeout=60_000)
        page.locator(".card", has_text="Widest range").click()
        page.locator('[data-panel="rows"]').get_by_text("kit.file").click()
        expect(page.locator("h1")).to_have_text("kit.file", timeout=60_000)
        with page.expect_download() as download:
            page.locator('[data-panel="params"]').get_by_role("link", name="CSV").click()
        assert "grit" in download.value.path().read_text()
        page.get_by_label("Search all libraries").fill("rake")
        page.keyboard.press("Enter")
        expect(page).to_have_url(f"{site}/search?q=rake")
        page.go_back()
        expect(page.locator("h1")).to_have_text("kit.file")
        page.go_forward()
        page.reload()
        expect(page.locator("main")).to_contain_text("shed.rake", timeout=60_000)
        page.goto(f"{site}/library")
        page.locator("#control-library").select_option("shed")
        expect(page.locator("h1")).to_have_text("Conventions in shed")
        browser.close()
    assert [url for url in requested if not url.startswith((f"{site}/", "data:"))] == []
