import json
import os
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

import duckdb
import pytest

import sigmart
from tests.operations.helpers import wheel
from tests.support import write_catalog


@pytest.fixture(autouse=True)
def no_webhook(monkeypatch):
    monkeypatch.delenv("SIGMART_WEBHOOK", raising=False)


@pytest.fixture(scope="session")
def template(tmp_path_factory):
    folder = tmp_path_factory.mktemp("template")
    kit = write_catalog(folder / "kit.json", {"kit.saw": {"teeth": "8"}})
    ink = write_catalog(folder / "ink.json", {"ink.blot": {"size": "2"}})
    sigmart.run(kit, ink, version="1.0", home=folder / "home")
    with duckdb.connect(folder / "home" / "warehouse.duckdb") as connection:
        connection.execute(
            "CREATE TABLE mine AS SELECT 42 AS answer; CREATE SCHEMA notes;"
            "CREATE VIEW notes.params AS SELECT param FROM main.api;"
            "CREATE MACRO twice(n) AS n * 2"
        )
    sigmart.run(kit, ink, version="1.0", home=folder / "home")
    return folder


@pytest.fixture
def loaded(template, home):
    """`home`, with kit 1.0 and ink 1.0, and a user's table, view and macro. It is a copy."""
    return shutil.copytree(template / "home", home)


@pytest.fixture
def pen(tmp_path):
    """An input that `loaded` lacks."""
    return write_catalog(tmp_path / "pen.json", {"pen.draw": {"width": "3"}})


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        path = urlsplit(self.path).path.strip("/").split("/")
        wheels = self.server.wheels
        if self.server.status != 200:
            self.answer(self.server.status)
        elif path[-1] in wheels:
            self.answer(200, wheels[path[-1]])
        elif names := [name for name in wheels if name.startswith(f"{path[-1]}-")]:
            self.answer(200, "".join(f'<a href="/{name}">{name}</a>' for name in names).encode())
        else:
            self.answer(404)

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        status = 413 if self.server.is_too_large(body) else self.server.status
        if status == 200:
            self.server.posts.append(json.loads(body))
        self.answer(status)

    def answer(self, status, body=b""):
        self.send_response(status)
        self.send_header("Content-Type", "text/html")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *arguments):
        pass


class Service(ThreadingHTTPServer):
    """A package index and a webhook on loopback. Set `status` to make it fail."""

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.address = f"http://127.0.0.1:{self.server_port}"
        self.status, self.wheels, self.posts = 200, {}, []
        self.is_too_large = lambda body: len(body) > 28_000

    def release(self, name, version, code):
        self.wheels[f"{name}-{version}-py3-none-any.whl"] = wheel(name, version, code)


@pytest.fixture
def service(monkeypatch, tmp_path):
    with Service() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        for name in list(os.environ):
            if name.startswith(("PIP_", "UV_")) or name.lower().endswith("_proxy"):
                monkeypatch.delenv(name)
        monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
        monkeypatch.setenv("UV_NO_CONFIG", "1")
        monkeypatch.setenv("PIP_INDEX_URL", f"{server.address}/simple")
        monkeypatch.setenv("UV_DEFAULT_INDEX", f"{server.address}/simple")
        monkeypatch.setenv("PIP_RETRIES", "0")
        monkeypatch.setenv("SIGMART_CACHE", str(tmp_path / "downloads"))
        yield server
        server.shutdown()
