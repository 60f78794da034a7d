"""A package index on loopback, and the files to put on it."""

import base64
import hashlib
import io
import json
import os
import tarfile
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from packaging.utils import canonicalize_name


def wheel(name, version, code="def cut(depth=1): ...", tag="py3-none-any", padding=0):
    """The file's name and bytes."""
    package, buffer = name.replace("-", "_"), io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        if code is not None:
            archive.writestr(f"{package}/__init__.py", code)
        archive.writestr(f"{package}/data.bin", bytes(padding))
        info = f"{package}-{version}.dist-info"
        archive.writestr(f"{info}/METADATA", f"Name: {name}\nVersion: {version}\n")
        archive.writestr(f"{info}/WHEEL", f"Wheel-Version: 1.0\nTag: {tag}\n")
    return f"{package}-{version}-{tag}.whl", buffer.getvalue()


def sdist(name, version, files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as archive:
        for path, text in {"PKG-INFO": f"Name: {name}\nVersion: {version}\n", **files}.items():
            member = tarfile.TarInfo(f"{name}-{version}/{path}")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text.encode()))
    return f"{name}-{version}.tar.gz", buffer.getvalue()


def sha256(data):
    return hashlib.sha256(data).hexdigest()


def forget_installer_settings(monkeypatch, folder):
    for name in [variable for variable in os.environ if variable.startswith(("PIP_", "UV_"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("UV_NO_CONFIG", "1")
    monkeypatch.setenv("NETRC", str(folder / "netrc"))
    monkeypatch.setenv("SIGMART_CACHE", str(folder / "cache"))


class FakeIndex(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"http://{self.host}/simple"
        self.files = {}  # name: (project, bytes, hash, yanked)
        self.upload_times = {}  # by the file's name
        self.requests = []
        self.is_html = False
        self.serves_ranges = False
        self.login = None
        self.failures = 0  # so many requests get this answer:
        self.failure = (503, {})
        self.cut_downloads = 0  # so many break off
        self.on_download = lambda: None

    def add(self, project, file, yanked=False, uploaded=None):
        self.upload_times[file[0]] = uploaded
        self.files[file[0]] = (canonicalize_name(project), file[1], sha256(file[1]), yanked)

    def release(self, project, *versions):
        for version in versions:
            self.add(project, wheel(project, version))

    @property
    def downloads(self):
        return [path[7:] for verb, path in self.requests if verb == "GET" and "/files/" in path]

    def page(self, project):
        files = [(name, *file[1:]) for name, file in self.files.items() if file[0] == project]
        if not files:
            return None
        if self.is_html:
            return "".join(
                f'<a href="../../files/{name}#sha256={digest}" {"data-yanked" * yanked}>x</a>'
                for name, _, digest, yanked in files
            ).encode()
        listed = [
            {
                "filename": name,
                "url": f"/files/{name}",
                "hashes": {"sha256": digest},
                "size": len(data),
                "yanked": yanked and "broken",
                "upload-time": self.upload_times.get(name),
            }
            for name, data, digest, yanked in files
        ]
        return json.dumps({"meta": {"api-version": "1.1"}, "files": listed}).encode()


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        index = self.server
        index.requests.append((self.command, self.path))
        kind, name = self.path.strip("/").split("/")[-2:]
        body = index.page(name) if kind == "simple" else index.files.get(name, (None, None))[1]
        login = index.login and f"Basic {base64.b64encode(index.login.encode()).decode()}"
        if index.failures:
            index.failures -= 1
            self.send_response(index.failure[0])
            for header in index.failure[1].items():
                self.send_header(*header)
            return self.end_headers()
        if login and self.headers["Authorization"] != login:
            return self.send_error(401)
        if body is None:
            return self.send_error(404)
        start = index.serves_ranges and self.headers["Range"]
        if start:
            body = body[int(start.removeprefix("bytes=").removesuffix("-")) :]
        elif kind == "files":
            index.on_download()
        self.send_response(206 if start else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        if kind == "files" and index.cut_downloads:
            index.cut_downloads -= 1
            body = body[:10]
        return self.wfile.write(body if self.command == "GET" else b"")

    do_HEAD = do_GET

    def log_message(self, *arguments):
        pass


@contextmanager
def serving(server):
    threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
    try:
        yield server
    finally:
        server.shutdown()
        server.server_close()
