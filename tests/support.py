"""Helpers that tests import."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time
import urllib.request
import zipfile
from contextlib import contextmanager
from pathlib import Path

import pytest

import sigmart

ROOT = Path(__file__).parents[1]
CORPUS = ROOT.parent / "shared" / "corpus"
SIGMART = [sys.executable, "-m", "sigmart"]

needs_corpus = pytest.mark.skipif(not CORPUS.is_dir(), reason="needs the corpus in ../shared")
needs_browser = pytest.mark.skipif(not shutil.which("chromium"), reason="needs chromium on PATH")


def rows(home, query):
    return sigmart.sql(query, home=home).rows()


def write_catalog(path, callables):
    """`callables` maps each full name to its params."""
    records = [
        {"full_name": name, "name": name.rpartition(".")[2], "params": params}
        for name, params in callables.items()
    ]
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(records))
    return path


def write_mypy_module(cache, module, functions):
    """A minimal JSON record. `functions` maps each name to its required parameters."""
    names = {
        name: {
            ".class": "SymbolTableNode",
            "node": {
                ".class": "FuncDef",
                "flags": [],
                "arg_names": params,
                "arg_kinds": [0] * len(params),
                "type": None,
            },
        }
        for name, params in functions.items()
    }
    path = cache / "3.11" / f"{module.replace('.', '/')}.data.json"
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps({".class": "MypyFile", "_fullname": module, "names": names}))
    return path


def write_files(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder


def write_wheel(folder, name, version, files):
    stem = f"{name.replace('-', '_')}-{version}"
    path = folder / f"{stem}-py3-none-any.whl"
    folder.mkdir(parents=True, exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr(f"{stem}.dist-info/METADATA", f"Name: {name}\nVersion: {version}\n")
        for member, text in files.items():
            archive.writestr(member, text)
    return path


def wait_for(condition, seconds=180):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {condition}"
        time.sleep(0.3)
    return result


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def server(home, command, cwd=None, options=()):
    """Runs `sigmart dashboard` or `sigmart serve`, and gives its address."""
    port = free_port()
    address = f"http://127.0.0.1:{port}"
    arguments = [*SIGMART, "--home", str(home), command, "--port", str(port), *options]
    process = subprocess.Popen(arguments, cwd=cwd, start_new_session=True)

    def answers():
        assert process.poll() is None, f"sigmart {command} ended"
        try:
            return urllib.request.urlopen(address, timeout=10).status == 200
        except OSError:
            return False

    try:
        wait_for(answers)
        yield address
    finally:
        process.terminate()
        try:
            process.wait(120)
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            raise


@contextmanager
def browser_page():
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser.new_page(viewport={"width": 1400, "height": 900})
        browser.close()
