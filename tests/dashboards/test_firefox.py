"""One pass through the pages in Debian's Firefox.

Playwright drives only its own patched build, so this speaks the standard WebDriver BiDi protocol.
"""

import json
import shutil
import subprocess
from itertools import count

import pytest
from websockets.sync.client import connect

from tests.dashboards.support import ADDRESSES
from tests.support import free_port, is_listening, server, wait_for

FIREFOX = shutil.which("firefox-esr")
pytestmark = [pytest.mark.slow, pytest.mark.skipif(not FIREFOX, reason="needs firefox-esr on PATH")]


class Tab:
    def __init__(self, connection):
        self.connection, self.ids, self.errors = connection, count(), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.context = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        self.connection.send(json.dumps({"id": next(self.ids), "method": method, "params": params}))
        while (reply := json.loads(self.connection.recv(120)))["type"] == "event":
            if reply["params"]["level"] == "error":
                self.errors.append(reply["params"]["text"])
        assert reply["type"] == "success", reply
        return reply["result"]

    def open(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")
        wait_for(lambda: self.run("!!document.querySelector('.ag-cell, .panel .notice')"), 60)
        # Leaving a page while its slow panels load would cancel a request, which Dash logs.
        wait_for(lambda: self.run("!document.querySelector('.pending')"), 60)

    def run(self, script):
        target = {"context": self.context}
        reply = self.send("script.evaluate", expression=script, target=target, awaitPromise=True)
        return reply["result"].get("value")


@pytest.fixture
def tab(tmp_path):
    port = free_port()
    # Without DNS, Firefox cannot reach its vendor's services.
    (tmp_path / "user.js").write_text('user_pref("network.dns.disabled", true);')
    command = [FIREFOX, "--headless", "--profile", tmp_path, "--remote-debugging-port", str(port)]
    with subprocess.Popen(command, env={"HOME": str(tmp_path)}) as firefox:
        try:
            wait_for(lambda: is_listening(port), 120)
            with connect(f"ws://127.0.0.1:{port}/session", proxy=None) as connection:
                yield Tab(connection)
        finally:
            firefox.kill()  # it sometimes ignores SIGTERM, and its profile is thrown away


def test_every_page_draws_and_a_bar_filters(kit_home, tab):
    with server(kit_home, "dashboard") as site:
        for url in ADDRESSES:
            tab.open(site + url)
            assert tab.run("document.querySelectorAll('.failure').length") == 0, url
            assert tab.run("document.documentElement.scrollWidth <= innerWidth"), url
        tab.open(f"{site}/parameter?param=tol")
        tab.run("document.querySelectorAll('[data-panel=defaults] a.bar')[1].click()")
        pager = "document.querySelector('[data-panel=rows] .pager')?.textContent"
        wait_for(lambda: tab.run(pager) == "7 rows", 60)
    assert tab.errors == []
