"""A warehouse with several libraries, releases and sources."""

import sigmart
from tests.support import write_catalog, write_files, write_mypy_module, write_wheel

_TOOL = """
import warnings
from typing import Literal
from ._base import _Table
__all__ = ["Frame", "Series", "cut", "pick"]
class Series(_Table): ...
class Frame(_Table):
    {append}
def cut(tol: float = {tol}, size={size}, mode: Literal["fast", "slow"] = "fast"{old}):
    \'\'\'Cut the wood.

    Parameters
    ----------
    tol : float
        How far the blade may wander.
    \'\'\'
def pick(items=[], tol: int = 10): ...
"""
_APPEND = """def append(self, tol=2):
        warnings.warn(
            "append is deprecated since 1.0 and will be removed in 2.0. Use concat instead.",
            DeprecationWarning,
        )"""
_OVERLOADED = """
from typing import overload
@overload
def read(path: str, tol: int = ...) -> str: ...
@overload
def read(path: bytes, tol: int = ...) -> bytes: ...
"""
_CONFIG = """
inputs = [
    { path = "../wheels", released = { "1.0" = 2021-03-01, "1.1" = 2022-03-01, "2" = 2024-03-01 } },
    { path = "../tool.json", version = "1.1" },
    "../dumps",
    "../a/.mypy_cache",
    "../b/.mypy_cache",
]
"""


def _tool(*, is_old, tol, size):
    code = _TOOL.format(
        append=_APPEND if is_old else "pass",
        tol=tol,
        size=size,
        old=", wet=False" if is_old else "",
    )
    modules = {
        f"tool/part{number:02}.py": f"def work(tol{': float' * (number < 13)} = {number}.5): ..."
        for number in range(16)
    }
    return modules | {
        "tool/__init__.py": code,
        "tool/_base.py": f"class _Table:\n def to_csv(self, sep=','{', eol=1' * is_old}): ...",
        "tool/files.pyi": _OVERLOADED,
        "tool/broken.py": "def (",
    }


def load_mixed(folder):
    home, wheels = folder / "home", folder / "wheels"
    write_wheel(wheels, "tool-kit", "1.0", _tool(is_old=True, tol=0.1, size=4))
    write_wheel(wheels, "tool-kit", "1.1", _tool(is_old=True, tol=0.1, size="2 * 2"))
    write_wheel(wheels, "tool-kit", "2.0", _tool(is_old=False, tol=0.2, size=4))
    for name in ("auth", "store"):
        code = f"def {name}(tol=1, eps=0.5): ...\n" + "def more(tol=3): ..." * (name == "auth")
        write_wheel(wheels, f"cloud-{name}", "1.0", {f"cloud/{name}/__init__.py": code})
    write_catalog(folder / "dumps/shed.json", {"shed.hoe": {"tol": "- 3", "epsilon": "1e-07"}})
    for project, functions in {"a": {"lift": ["tol"]}, "b": {"drop": ["tol", "load"]}}.items():
        write_mypy_module(folder / project / ".mypy_cache", f"shed.{project}", functions)
    write_catalog(folder / "tool.json", {"tool.cut": {"tol": "0.1"}, "tool.pick": {"tol": "9"}})
    write_files(home, {"sigmart.toml": _CONFIG})
    sigmart.run(home=home)
    code = "import tool\ntool.cut(1)\ntool.cut()\ntool.Frame().append()"
    sigmart.usage(
        write_files(folder / "app", {"main.py": code}), against=("tool", "1.0"), home=home
    )
    return home
