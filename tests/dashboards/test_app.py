"""The server: downloads, hosts and ports."""

import csv
import io
import socket

import pytest

from sigmart_dashboards.app import create_app
from sigmart_dashboards.framework.views import PageView
from sigmart_warehouse.core.home import Home
from tests.dashboards.support import FORMULA, MARKUP


@pytest.fixture(scope="module")
def client(kit_home):
    return create_app(Home(kit_home)).test_client()


def test_a_download_has_all_rows_with_the_filters_and_order_of_the_page(client):
    state = "param=tol&default=1e-05&rows.sort=-public_name&rows.page=2"
    url = f"/download/rows.json?from=/parameter&{state}"
    names = [row["public_name"] for row in client.get(url).json]
    assert names == [f"kit.saws.saw{n:02}" for n in reversed(range(20))]


def test_text_stays_text_in_a_download(client):
    response = client.get("/download/params.csv?from=/callable&name=kit.stamp")
    assert response.headers["Content-Disposition"] == 'attachment; filename="callable-params.csv"'
    defaults = [row["default"] for row in csv.DictReader(io.StringIO(response.text))]
    assert defaults == [MARKUP, f"'{FORMULA}"]


@pytest.mark.parametrize(
    ("url", "status"),
    [
        ("/download/nothing.csv?from=/audit", 404),
        ("/download/rows.csv?from=/nowhere", 404),
        ("/download/rival_rows.csv?from=/parameter&param=tol", 404),
        ("/download/result.csv?from=/sql&q=DROP+TABLE+api", 400),
    ],
)
def test_a_download_that_cannot_be_made_is_refused(client, url, status):
    assert client.get(url).status_code == status


def test_only_this_machines_names_are_answered(client):
    assert client.get("/", buffered=True).status_code == 200
    assert client.get("/", headers={"Host": "other.invalid"}).status_code == 400


def test_a_busy_port_is_a_plain_error(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        result = cli("dashboard", "--port", port)
    assert result.status == 2
    assert result.err.startswith(f"error: port {port}: cannot be used")
    assert result.err.endswith("Choose another with --port.\n")


def test_a_page_that_fails_midway_says_so(client, monkeypatch):
    monkeypatch.setattr(PageView, "load", lambda *_: 1 / 0)
    sent = []
    with pytest.raises(ZeroDivisionError), client.get("/") as response:
        sent.extend(response.iter_encoded())
    assert b"The rest of this page failed" in sent[-1]
