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

TAB, ENTER, DOWN = "\ue004", "\ue007", "\ue015"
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
        # A script may be cut short by the page that it waits for.
        assert reply["type"] == "success" or method == "script.evaluate", reply
        return reply.get("result", {})

    def open(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")

    def press(self, *keys):
        actions = [{"type": kind, "value": key} for key in keys for kind in ("keyDown", "keyUp")]
        source = {"type": "key", "id": "keyboard", "actions": actions}
        self.send("input.performActions", context=self.context, actions=[source])

    def expect(self, selector, value, read="textContent"):
        script = (
            f"document.readyState == 'complete' && document.querySelector('{selector}')?.{read}"
        )
        wait_for(lambda: self.run(script) == value, 60)

    def run(self, script):
        target = {"context": self.context}
        reply = self.send("script.evaluate", expression=script, target=target, awaitPromise=True)
        return reply.get("result", {}).get("value")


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


def test_every_page_draws_and_works_with_the_keyboard_back_and_reload(kit_home, tab):
    with server(kit_home, "dashboard") as site:
        for url in ADDRESSES:
            tab.open(site + url)
            assert tab.run("document.querySelectorAll('.failure').length") == 0, url
            assert tab.run("document.documentElement.scrollWidth <= innerWidth"), url
        tab.open(f"{site}/parameter?param=tol")
        tab.run("document.querySelector('#defaults a.bar').focus()")
        tab.press(TAB, ENTER)
        tab.expect("#rows .pager span", "7 of 30 rows")
        tab.send("browsingContext.reload", context=tab.context, wait="complete")
        tab.expect("#rows .pager span", "7 of 30 rows")
        tab.run("document.querySelector('#control-library').focus()")
        tab.press(DOWN)
        tab.expect("h1", "tol in shed")
        tab.send("browsingContext.traverseHistory", context=tab.context, delta=-1)
        tab.expect("h1", "tol in kit")
        tab.expect("#control-library", "kit", read="value")
    assert tab.errors == []
