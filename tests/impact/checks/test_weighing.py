"""Findings that depend on what the code of the two releases says."""

import pytest

import sigmart
from tests.support import write_wheel

OLD = """
def join(parts, copy=True, trim=True): ...

class Table:
    def __init__(self): ...
    def run(self):
        self.on_row(1)
    def on_row(self, row, count=0): ...
"""
NEW = '''
type Part = str

def join(parts, copy=False, trim=False):
    """Join the parts.

    Parameters
    ----------
    copy : bool
        This keyword is now ignored.

        .. deprecated:: 2.0
           It will be removed.
    trim : bool
        .. deprecated:: 2.0
           This keyword is ignored when there is one part.
    """

class Table:
    def __init__(self): ...
    def run(self):
        self.on_row(1, count=2)
    def on_row(self, row, count=0): ...
'''
STUB = """
from typing import type_check_only

{decorator}
class Common:
    def flip(self) -> int: ...

class Grid(Common):
    def __init__(self) -> None: ...
"""
CODE = """
import kit, kit.grids
kit.join([])
kit.grids.Grid().flip()

class Mine(kit.Table):
    def on_row(self, row): ...
"""


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    folder = tmp_path_factory.mktemp("kit")
    wheels = []
    for version, code, decorator in (("1.0", OLD, ""), ("2.0", NEW, "@type_check_only")):
        files = {"kit/__init__.py": code, "kit/grids.pyi": STUB.format(decorator=decorator)}
        files["kit/grids.py"] = "from _compiled import *"
        wheels.append(write_wheel(folder, "kit", version, files))
    (folder / "app.py").write_text(CODE)
    found = sigmart.impact(
        folder / "app.py", upgrade=("kit", *wheels), all=True, home=folder / "home"
    )
    return {(row["name"], row["param"]): row for row in found.to_dicts()}


def test_an_ignored_parameter_is_not_pinned(findings):
    rows = [findings["kit.join", param] for param in ("copy", "trim")]
    assert [(row["severity"], row["keep"]) for row in rows] == [
        ("info", None),
        ("silent", "trim=True"),
    ]


def test_a_member_of_a_base_that_is_no_longer_read_is_not_likely_to_break(findings):
    row = findings["kit.grids.Grid.flip", None]
    assert (row["severity"], row["is_likely"]) == ("info", False)


def test_a_release_with_newer_syntax_is_read(findings):
    assert findings["kit.Table.on_row", "count"]["change"] == "override_mismatch"
