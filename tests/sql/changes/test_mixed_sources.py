"""What one source sees and another does not is no finding."""

import subprocess
import sys

import sigmart
from tests.support import write_files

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


def test_code_against_a_griffe_dump_shows_only_the_real_removals(tmp_path, home):
    write_files(tmp_path, {"old/kit/__init__.py": f"{KIT}LIMIT = 4\ndef cut(): ..."})
    sigmart.run(tmp_path / "old/kit", version="1", home=home)
    load_dump(tmp_path, KIT, "2", home)
    found = sigmart.diff("kit", "1", "2", home=home)
    assert sorted(found["name"]) == ["kit.LIMIT", "kit.cut"]
    assert sigmart.diff("kit", "2", "1", home=home).is_empty()


def test_a_dump_does_not_prove_that_callers_must_pass_a_new_parameter(tmp_path, home):
    write_files(tmp_path, {"old/kit/__init__.py": "def drill(): ..."})
    sigmart.run(tmp_path / "old/kit", version="1", home=home)
    load_dump(tmp_path, KIT, "2", home)
    assert sigmart.diff("kit", "1", "2", home=home).is_empty()


def test_dumps_record_async_and_abstract(tmp_path, home):
    load_dump(tmp_path / "1", PLAN.format("", "", None), "1", home)
    load_dump(tmp_path / "2", PLAN.format("@abc.abstractmethod", "async ", 1), "2", home)
    found = sigmart.diff("kit", "1", "2", all=True, home=home)
    assert sorted(found.select("change", "severity").rows()) == [
        ("async_changed", "breaking"),
        ("default_changed", "silent"),
        ("newly_abstract", "breaking"),
    ]
