"""Files as people save them, and files that do not parse."""

import pytest

from tests.pipelines.readers.source.packages import read, write_code
from tests.support import rows

CODE = 'def greet(name="é", times=2):\n    """Hi."""\n    return name\n\n\ndef part(x): ...\n'
AWKWARD = '''
def a(x={"k":
    1}, y=lambda z:
    z):
    text = """
def not_a_function():
"""
# a comment at the margin
    return [
1]
def b(): return 1
class C:
\tasync def d(self, e: "f:") -> dict[str, int]:  # g:
\t\treturn \\
1
\th = 1
'''


def module_of(tmp_path, data):
    (tmp_path / "kit").mkdir(exist_ok=True)
    (tmp_path / "kit" / "__init__.py").write_bytes(data)
    return read(tmp_path / "kit")["kit"].modules["kit"]


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbf" + CODE.encode(),
        CODE.replace("\n", "\r\n").encode(),
        CODE.replace("\n", "\r").encode(),
        CODE.replace("    ", "\t").encode(),
        CODE.rstrip().encode(),
        CODE.replace("2):", "2):  # ü").encode(),
    ],
)
def test_ways_to_save_a_file(tmp_path, data):
    assert module_of(tmp_path, data) == module_of(tmp_path, CODE.encode())


def test_a_declared_encoding(tmp_path):
    module = module_of(tmp_path, f"# coding: latin-1\n{CODE}".encode("latin-1"))
    assert module.signatures[0].params[0].default.value == "'é'"


@pytest.mark.parametrize(
    "data",
    [
        b"def f(:",
        b"\xff\xfe\x00",
        b"x = 1\0",
        b"x = " + b"(" * 5000,
        b"# coding: nothing\n",
        b"def f(): ...\nclass C(B):\n  print x\n  def g(): ...",
    ],
    ids=["syntax", "binary", "null", "nested", "encoding", "class"],
)
def test_a_file_that_cannot_be_read_is_reported(tmp_path, data):
    module = module_of(tmp_path, data)
    assert module.is_read is False
    assert [(note.severity, note.code) for note in module.diagnostics] == [
        ("warning", "unreadable_module")
    ]


def test_the_rest_of_the_package_is_published(cli, home, tmp_path):
    write_code(tmp_path, {"kit/__init__.py": "def saw(): ...", "kit/bad.py": "\ndef f(:"})
    outcome = cli("run", tmp_path / "kit", "--version", "1.0")
    assert outcome.status == 0
    assert "bad.py" in outcome.err and "line 2" in outcome.err
    assert rows(home, "SELECT public_name, version FROM api") == [("kit.saw", "1.0")]


def test_an_error_in_a_body_is_reported_and_the_signatures_kept(tmp_path):
    code = """
class C:
    def f(self,
          x=(1, 2)):  # prints
        print x

        return
    def g(self) -> int:
        return (1
def h(n=None):
    n = n or 3
"""
    module = module_of(tmp_path, code.encode())
    assert [note.code for note in module.diagnostics] == ["partly_parsed"]
    found = [(signature.name, signature.line) for signature in module.signatures]
    assert found == [("f", 3), ("g", 8), ("h", 10)]
    assert module.signatures[2].params[0].default.effective == "3"


def test_newer_syntax_in_a_stub_gives_no_warning(tmp_path):
    write_code(tmp_path, {"kit/__init__.pyi": "def first[T](items: list[T]) -> T: ..."})
    module = read(tmp_path / "kit")["kit"].modules["kit"]
    assert [signature.name for signature in module.signatures] == ["first"]
    assert all(note.severity == "info" for note in module.diagnostics)


def test_newer_syntax_is_still_read(tmp_path):
    code = """
type Pair[T] = tuple[T, T]
class Box[
    T: (int, str)
](list[T]):
    def put[U](self, item: U, at=0):
        return f"{item["name"]}"
"""
    module = module_of(tmp_path, code.encode())
    assert [(signature.full_name, signature.line) for signature in module.signatures] == [
        ("kit.Box.put", 6)
    ]
    assert module.diagnostics == []


def test_nothing_is_run(tmp_path):
    mark = tmp_path / "ran"
    code = f"open({str(mark)!r}, 'w')\ndef f(a=open({str(mark)!r}, 'w'), b=9**9**9): ..."
    params = module_of(tmp_path, code.encode()).signatures[0].params
    assert [param.default.effective for param in params] == [None, None]
    assert not mark.exists()


def test_awkward_layout_is_read(tmp_path):
    module = module_of(tmp_path, AWKWARD.encode())
    found = [(signature.name, signature.line) for signature in module.signatures]
    assert (found, module.diagnostics) == ([("a", 2), ("b", 11), ("d", 13)], [])


def test_a_huge_table_is_a_variable_of_unknown_value_and_moves_no_line(tmp_path):
    table = "".join(f"    {n}: ')',\n" for n in range(10_000))
    code = f'NOTE = """\nX = [\n"""\nSIZES: dict = {{\n{table}}}\ndef after(n=SIZES): ...\n'
    module = module_of(tmp_path, code.encode())
    assert [(variable.name, variable.value) for variable in module.variables] == [
        ("NOTE", "'\\nX = [\\n'"),
        ("SIZES", None),
    ]
    (after,) = module.signatures
    assert (after.line, after.params[0].default.effective) == (10_006, None)


def test_a_star_beside_a_stub_may_bring_an_imported_name(tmp_path):
    files = {
        "kit/__init__.py": "from .fast import count",
        "kit/fast.py": "from ._native import *",
        "kit/fast.pyi": "def add(a, b): ...",
    }
    module = read(write_code(tmp_path, files) / "kit")["kit"].modules["kit"]
    assert ([cross_ref.name for cross_ref in module.cross_refs], module.diagnostics) == (
        ["count"],
        [],
    )


@pytest.mark.parametrize(
    "value", ["[*p for p in a]", "{*p for p in a}", "f(*p for p in a)", "({**p\nfor p in a})"]
)
def test_unpacking_in_a_comprehension_is_read(tmp_path, value):
    code = f"ALL = {value}\ndef f(a=1):\n    return {value}\n"
    module = module_of(tmp_path, code.encode())
    assert [signature.line for signature in module.signatures] == [2 + value.count("\n")]
    assert module.diagnostics == []


def test_a_very_long_chain_of_elif_is_read(tmp_path):
    code = "def f(n):\n if n == 0: return 0\n" + " elif n == 1: return 1\n" * 1200
    assert [signature.name for signature in module_of(tmp_path, code.encode()).signatures] == ["f"]
