"""A package that re-exports a private one beside it, as pytest does with _pytest."""

import subprocess
import sys

import pytest

import sigmart
from tests.support import rows, write_files

FILES = {
    "mill/__init__.py": "from _mill.stones import Quern, grind\n",
    "_mill/__init__.py": "",
    "_mill/stones.py": "def grind(fine=True): ...\nclass Quern:\n    def turn(self, times): ...\n",
}


@pytest.mark.parametrize(
    ("command", "dump"),
    [("griffe dump mill _mill -s . -o api.json", "api.json"), ("mypy mill", ".mypy_cache")],
    ids=["griffe", "mypy"],
)
def test_the_private_package_is_part_of_the_public_one(tmp_path, home, command, dump):
    folder = write_files(tmp_path / "project", FILES)
    subprocess.run([sys.executable, "-m", *command.split()], cwd=folder, check=True)
    sigmart.run(folder / dump, library="mill", home=home)
    assert rows(home, "SELECT public_name, param FROM api WHERE param IS NOT NULL ORDER BY 1") == [
        ("mill.Quern.turn", "times"),
        ("mill.grind", "fine"),
    ]
