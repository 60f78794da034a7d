"""Dumps that griffe really wrote."""

import ast
import subprocess
import sys

import pytest

import sigmart
from sigmart_pipelines.readers.syntax.values import default_from_text
from tests.pipelines.readers.reading import read
from tests.support import rows, write_files

DEFAULTS = [
    *("-1", "1e-05", "'x'", "b'x'", "None", "()", "(1,)", "[1, (2, 3)]", "{'a': 1, **more}", "{1}"),
    *("(1 + 2) * 3", "-(2**8)", "(-2) ** 8", "a.b(c, *d, e=1, **f).g", "x[1:2, ::3]", "x[()]"),
    *("lambda v, w: v + w", "a if not b else c", "a < b <= c or d", "f'{a}-{{b}}'"),
    *("[n for n in ns if n]", "{k: v for k, v in pairs}", "float('inf')"),
]
PACKAGE = {
    "kit/__init__.py": "from ._saw import *\nfrom .odd import odd as strange\nimport os\n",
    "kit/_saw.py": """
from typing import Generic, Optional, TypeVar
from elsewhere import Motor, define
T = TypeVar("T")
TEETH = 24
__all__ = ["Saw", "PowerSaw", "Blade", "ship"]

class Tool(Generic[T]):
    def __init__(self, teeth: "Optional[int]" = TEETH): ...
    @property
    def weight(self) -> float: ...
    @staticmethod
    def blank(size, /): ...

class Saw(Tool[int]):
    def cut(self, *logs, **options): ...
    chop = cut

class PowerSaw(Motor): ...

@define(slots=True)
class Blade:
    width: int

def ship(*, port, rush=False): ...
""",
    "kit/odd.py": f"def odd({', '.join(f'p{n}={text}' for n, text in enumerate(DEFAULTS))}): ...",
}


def dump(folder, *options, python=sys.executable):
    command = [python, "-m", "griffe", "dump", "kit", "-s", ".", "-o", "dump.json", *options]
    subprocess.run(command, cwd=write_files(folder, PACKAGE), check=True)
    return folder / "dump.json"


def check(path, home):
    params = read(path).params("kit.odd.odd").values()
    assert [p.default.value for p in params] == [default_from_text(case).value for case in DEFAULTS]
    assert all(ast.parse(param.default.text) for param in params)
    sigmart.run(path, home=home)
    query = """SELECT public_name, param, kind, annotation, has_default, effective FROM api
        WHERE NOT contains(full_name, 'odd') ORDER BY public_name, position"""
    starred = [("logs", "var_positional"), ("options", "var_keyword")]
    assert rows(home, query) == [  # the constructors of PowerSaw and Blade are not known
        ("kit.Saw", "teeth", "positional_or_keyword", "int | None", True, "24"),
        ("kit.Saw.blank", "size", "positional_only", None, False, None),
        *((f"kit.Saw.{m}", *name, None, False, None) for m in ("chop", "cut") for name in starred),
        ("kit.Saw.weight", None, None, None, None, None),
        ("kit.ship", "port", "keyword_only", None, False, None),
        ("kit.ship", "rush", "keyword_only", None, True, "False"),
    ]
    assert rows(home, "SELECT count(*) > 0 FROM api WHERE public_name = 'kit.strange'") == [(True,)]


def test_the_installed_griffe(tmp_path, home):
    check(dump(tmp_path), home)


def test_a_full_dump_and_a_file_for_each_package_give_the_same_records(tmp_path):
    plain = read(dump(tmp_path)).modules
    dump(tmp_path, "--full", "-o", "{package}.json")
    assert read(tmp_path / "kit.json").modules == plain != {}


@pytest.mark.slow
@pytest.mark.parametrize("release", ["0.40.1", "1.5.7"])
def test_earlier_releases(tmp_path, home, release):
    uv = [sys.executable, "-m", "uv", "--quiet"]
    python = tmp_path / "venv" / "bin" / "python"
    subprocess.run([*uv, "venv", "--python", sys.executable, tmp_path / "venv"], check=True)
    subprocess.run([*uv, "pip", "install", "--python", python, f"griffe=={release}"], check=True)
    check(dump(tmp_path, python=python), home)
