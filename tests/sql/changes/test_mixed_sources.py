"""Something that only one type of input can show is not reported as a change."""

import subprocess
import sys

import pytest

import sigmart
from tests.support import write_files, write_wheel

KIT = """
LOW, HIGH = range(2)
class Saw:
    def start(self):
        self.speed = 1
    @property
    def size(self): ...
    @size.setter
    def size(self, value): ...
    @lazy.cached_property
    def teeth(self): ...
    def turn(self, __by): ...
def _wired(f):
    def inner(*args):
        return f(connect(), *args)
    return inner
@_wired
def drill(socket, depth): ...
SCRAP = 1
del SCRAP
if __name__ == "__main__":
    def demo(): ...
"""
PLAN = """
import abc
class Plan(abc.ABC):
    {}
    def draw(self): ...
{}def send(copies={}): ...
"""


def load_dump(folder, code, version, home):
    write_files(folder, {"kit/__init__.py": code})
    command = [sys.executable, "-m", "griffe", "dump", "kit", "-s", ".", "-o", "dump.json"]
    subprocess.run(command, cwd=folder, check=True)
    sigmart.run(folder / "dump.json", version=version, home=home)


@pytest.fixture(scope="module")
def mixed_home(tmp_path_factory):
    """Releases 0 and 1 of kit from source code, and release 2 from a griffe dump."""
    folder = tmp_path_factory.mktemp("mixed")
    for version, code in (("0", "def drill(): ..."), ("1", f"{KIT}LIMIT = 4\ndef cut(): ...")):
        write_files(folder / version, {"kit/__init__.py": code})
        sigmart.run(folder / version / "kit", version=version, home=folder / "home")
    load_dump(folder / "2", KIT, "2", folder / "home")
    return folder / "home"


def test_code_against_a_griffe_dump_shows_only_the_real_removals(mixed_home):
    found = sigmart.diff("kit", "1", "2", home=mixed_home)
    assert sorted(found["name"]) == ["kit.LIMIT", "kit.cut"]
    assert sigmart.diff("kit", "2", "1", home=mixed_home).is_empty()


def test_a_dump_does_not_prove_that_callers_must_pass_a_new_parameter(mixed_home):
    assert sigmart.diff("kit", "0", "2", home=mixed_home).is_empty()


@pytest.mark.slow
def test_dumps_record_async_and_abstract(tmp_path, home):
    load_dump(tmp_path / "1", PLAN.format("", "", None), "1", home)
    load_dump(tmp_path / "2", PLAN.format("@abc.abstractmethod", "async ", 1), "2", home)
    found = sigmart.diff("kit", "1", "2", all=True, home=home)
    assert sorted(found.select("change", "severity").rows()) == [
        ("async_changed", "breaking"),
        ("default_changed", "silent"),
        ("newly_abstract", "breaking"),
    ]


def test_a_module_that_another_platforms_wheel_lacks_is_not_proven_removed(tmp_path, home):
    kept = {"kit/__init__.py": "def saw(): ..."}
    files = {"1": {**kept, "kit/epoll.py": "def wait(): ..."}, "2": {"kit/__init__.py": ""}}
    files |= {"3": files["2"]}
    platforms = {"1": "manylinux2014_x86_64", "2": "win_amd64", "3": "manylinux2014_aarch64"}
    for version, platform in platforms.items():
        wheel = write_wheel(tmp_path, "kit", version, files[version])
        wheel.rename(tmp_path / f"kit-{version}-cp311-cp311-{platform}.whl")
    sigmart.run(*tmp_path.glob("*.whl"), home=home)

    def severities(new):
        changes = sigmart.diff("kit", "1", new, all=True, home=home)
        return dict(changes.select("name", "severity").rows())

    assert severities("2") == {"kit.saw": "breaking", "kit.epoll": "info"}
    assert severities("3") == {"kit.saw": "breaking", "kit.epoll": "breaking"}
