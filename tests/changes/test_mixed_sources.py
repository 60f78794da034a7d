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
"""


def test_code_against_a_griffe_dump_shows_only_the_real_removals(tmp_path, home):
    files = {"old/kit/__init__.py": f"{KIT}LIMIT = 4\ndef cut(): ...", "kit/__init__.py": KIT}
    write_files(tmp_path, files)
    command = [sys.executable, "-m", "griffe", "dump", "kit", "-s", ".", "-o", "dump.json"]
    subprocess.run(command, cwd=tmp_path, check=True)
    sigmart.run(tmp_path / "old/kit", version="1", home=home)
    sigmart.run(tmp_path / "dump.json", version="2", home=home)
    found = sigmart.diff("kit", "1", "2", home=home)
    assert sorted(found["name"]) == ["kit.LIMIT", "kit.cut"]
