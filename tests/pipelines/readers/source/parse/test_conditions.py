"""Which branch of a test of the platform or the Python version is read."""

import pytest

from tests.pipelines.readers.source.packages import module_of, read, write_code

COMPAT = """
    import sys
    from sys import version_info
    WIN = sys.platform.startswith("win")
    OLD = version_info < (3, 8)
    if WIN:
        POSIX = False
    else:
        POSIX = True
"""


def defaults(module):
    return [signature.params[0].default.value for signature in module.signatures]


@pytest.mark.parametrize(
    ("setup", "test"),
    [
        ("import sys", "sys.platform.startswith('win')"),
        ("import sys as _s", "_s.platform[:3] == 'win'"),
        ("from sys import platform", "platform in ('win32', 'cygwin')"),
        ("import platform", "platform.system() == 'Windows'"),
        ("from platform import system", "system().lower() != 'linux'"),
        ("import os", "os.name == 'nt' and unknown()"),
        ("import os\nWIN = os.name == 'nt'", "WIN"),
        ("import os\nWIN = False\nif os.name == 'nt':\n  WIN = True", "WIN"),
        ("from ._compat import WIN", "WIN"),
        ("from ._compat import *", "WIN or OLD"),
        ("from . import _compat", "not _compat.POSIX"),
        ("import kit._compat", "kit._compat.OLD"),
        ("from sys import version_info", "version_info < (3, 8)"),
        ("from sys import version_info as v\nMINIMUM = (3, 12)", "v >= MINIMUM"),
        ("import sys", "sys.version_info.minor > 11 or sys.hexversion < 0x03080000"),
    ],
)
def test_the_branch_for_linux_and_the_target_version_is_read(tmp_path, setup, test):
    code = f"{setup}\nif {test}:\n  def f(a='other'): ...\nelse:\n  def f(a='here'): ..."
    write_code(tmp_path, {"kit/__init__.py": code, "kit/_compat.py": COMPAT})
    assert defaults(read(tmp_path / "kit")["kit"].modules["kit"]) == ["'here'"]


def test_a_definition_for_linux_replaces_a_general_one(tmp_path):
    code = "import os\ndef f(a='other'): ...\nif os.name == 'posix':\n  def f(a='here'): ..."
    assert defaults(module_of(tmp_path, code)) == ["'here'"]


def test_an_import_for_linux_is_not_described_by_another_platform(tmp_path):
    code = "import os\nif os.name == 'nt':\n  def f(a=1): ...\nelse:\n  from other import f"
    module = module_of(tmp_path, code)
    assert (defaults(module), module.cross_refs[-1].target) == ([], "other.f")


@pytest.mark.parametrize(
    "setup",
    [
        "import os\nFLAG = os.name == 'nt'",
        "FLAG = False",
        "FLAG = ()\ndef enable():\n  global FLAG\n  FLAG = True",
        "FLAG = []\nfill(FLAG)",
    ],
)
def test_a_definition_that_may_exist_is_kept(tmp_path, setup):
    module = module_of(tmp_path, f"{setup}\nif FLAG:\n  def f(a=1): ...")
    assert "f" in [signature.name for signature in module.signatures]


def test_options_of_a_dataclass_may_depend_on_the_version(tmp_path):
    code = """
        import dataclasses, sys
        if sys.version_info >= (3, 10):
            OPTIONS = {"kw_only": True}
        else:
            OPTIONS = {}
        @dataclasses.dataclass
        class Range:
            low: int = 0
            empty: bool = dataclasses.field(default=False, **OPTIONS)
    """
    params = module_of(tmp_path, code).signatures[0].params
    assert [param.kind for param in params[1:]] == ["positional_or_keyword", "keyword_only"]
