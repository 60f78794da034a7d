"""`sigmart impact PATH`, which finds the releases by itself."""

import io
import os
import subprocess
from functools import partial

import pytest

from sigmart import impact
from tests.support import write_files

CODE = "import os, mill, helpers\nmill.grind(1)\nmill.crush(mill.dust())\n"


@pytest.fixture
def check(cli, mill_home, mill_wheels, tmp_path, monkeypatch):
    monkeypatch.setenv("PIP_FIND_LINKS", str(mill_wheels))
    files = {"app/a.py": CODE, "app/helpers.py": "", "requirements.txt": "flour-works==1.0"}
    write_files(tmp_path, files)
    return partial(cli, "impact", home=mill_home)


def test_it_starts_with_a_line_for_each_library(check, tmp_path):
    pins = "flour-works==1.0\nabsent==1\n"
    write_files(tmp_path, {"b.py": "import absent, stray", "requirements.txt": pins})
    status, out, err = check(".")
    assert [line.split(": ")[:2] for line in out.splitlines()[:3]] == [
        ["absent 1", "not checked"],
        ["flour-works 1.0 to 2.0", "2 lines need attention."],
        ["stray", "not checked"],
    ]
    assert (status, err.count("warning: not checked: ")) == (1, 2)


@pytest.mark.parametrize(
    ("requirement", "code", "line", "status"),
    [
        ("==2.0", CODE, "flour-works 2.0: nothing to compare (it is the latest release).", 0),
        (
            "==1.0",
            "import mill",
            "flour-works 1.0 to 2.0: no affected line found (1 use checked).",
            0,
        ),
        ("<2", CODE, "(1.0 is the newest that requirements.txt allows): 2 lines need", 0),
        ("", CODE, "not checked: requirements.txt does not say which release is in use", 2),
    ],
)
def test_the_verdict(check, tmp_path, requirement, code, line, status):
    write_files(tmp_path, {"app/a.py": code, "requirements.txt": f"flour-works{requirement}"})
    outcome = check("app")
    assert (outcome.status, line in outcome.out) == (status, True)


def test_nothing_is_fixed_if_the_release_in_use_is_a_guess(check, tmp_path):
    write_files(tmp_path, {"requirements.txt": "flour-works>=1"})
    assert "Not fixed: the release in use is unknown." in check(".", "--fix").out
    assert (tmp_path / "app/a.py").read_text() == CODE


def test_deprecated_checks_the_release_in_use(check):
    status, out, _ = check(".", "--deprecated", "--fail-on", "deprecated")
    assert out.startswith("flour-works 1.0: 1 line uses something deprecated.")
    assert (status, out.count(" is deprecated. "), "grind(1)" in out) == (1, 2, False)


def test_files_names_and_libraries_can_be_excluded(check, mill_home, tmp_path):
    write_files(tmp_path, {"app/vendor/old.py": CODE, "app/a_pb2.py": CODE})
    found = impact(".", exclude=["vendor", "*_pb2.py", "mill.cr*"], home=mill_home)
    assert found.select("file", "line").rows() == [("app/a.py", 2)]
    assert check(".", "--exclude", "mill").out == "mill: excluded.\n\n"


def test_base_compares_with_a_commit(check, tmp_path):
    commit = "-c user.name=a -c user.email=a@example.com commit -qm a"
    for command in ("init -q", "add .", commit):
        subprocess.run(["git", *command.split()], check=True)
    write_files(tmp_path, {"requirements.txt": "flour-works==2.0"})
    assert [row["line"] for row in check("app", "--base", "HEAD", "--format", "json").json()] == [
        2,
        3,
    ]


def test_lock_files_can_come_from_pipes(check, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"flour-works==1.0")))
    reading, writing = os.pipe()
    with open(writing, "w") as pipe:
        pipe.write("flour-works==2.0")
    with open(reading):
        assert len(check(".", "--lock", "-", f"/dev/fd/{reading}", "--format", "json").json()) == 2


@pytest.mark.slow
def test_python_itself_can_be_upgraded(tmp_path, home):
    code = """\
import functools, imp, locale, sys, unittest
from unittest import mock
class Case(unittest.TestCase):
    def test(self):
        self.assertEquals(1, 1)
if sys.version_info < (3, 12):
    import distutils
if sys.version_info[:2] >= (3, 8):
    import cgi
mock.patch("locale.resetlocale")
functools.wraps(print)
"""
    write_files(tmp_path, {"a.py": code})
    found = impact("a.py", upgrade=("python", "3.10", "3.13"), home=home)
    assert found.select("line", "severity").rows() == [(n, "breaking") for n in (1, 5, 9, 10)]
