"""Signatures of compiled functions, from docstrings, Cython files and extension modules."""

import zipfile

import pytest

from tests.pipelines.readers.source.packages import read, write_code


def read_kit(folder, files, strings=None):
    write_code(
        folder, {f"kit/{name}": text for name, text in ({"__init__.py": ""} | files).items()}
    )
    if strings:
        binary = b"\x7fELF\0\xff)\n\0" + "\0".join(strings).encode() + b"\0"
        (folder / "kit" / "_core.abi3.so").write_bytes(binary)
    return signatures_in(folder / "kit")


def signatures_in(path):
    found = {}
    for module in read(path)["kit"].modules.values():
        for signature in module.signatures:
            found.setdefault(signature.full_name.removeprefix("kit."), []).append(signature.params)
    return found


def text_of(overloads):
    def format_param(param):
        return f"{param.name}={param.default.value or '?'}" if param.default else str(param.name)

    return " | ".join(", ".join(map(format_param, params)) for params in overloads)


@pytest.mark.parametrize(
    ("doc", "expected"),
    [
        ("f((a, b, ...), axis=0)", "None, axis=0"),
        ("f(unicode path: str, long long n=0, double[:, ::1] x=None)", "path, n=0, x=None"),
        ("f($module, /, a, b=2)\n--\n", "a, b=2"),
        ("f(*args, **kwargs)\nOverloaded.\n\n1. f(a: int = 1)\n\n2. f(b: str)", "a=1 | b"),
        ("f(a)\nf(a, b=2)\n\nFor example:\nf(c)", "a | a, b=2"),
    ],
)
def test_a_docstring_gives_the_signatures(tmp_path, doc, expected):
    found = read_kit(tmp_path, {"__init__.py": f"f = add_doc(core.f, {doc!r})"})
    assert text_of(found["f"]) == expected


def test_a_wrapper_of_any_arguments_takes_those_of_its_docstring(tmp_path):
    code = 'def f(*args):\n    """f(a[, b])"""\ndef g(x, *args):\n    """g(a, b)"""'
    found = read_kit(tmp_path, {"__init__.py": code})
    assert (text_of(found["f"]), text_of(found["g"])) == ("a, b=?", "x, args")


def test_attached_docstrings_complete_a_stub(tmp_path):
    found = read_kit(
        tmp_path,
        {
            "_core.pyi": """
                def fill(n, value=..., order="C"): ...
                class Grid:
                    def __init__(self, size=...): ...
                    def sum(self, axis=...): ...
            """,
            "_docs.py": """
                import kit._core
                add_newdoc("kit._core", "fill", "fill(n, value=0, order='F')")
                add_newdoc("kit._core", "Grid", ("sum", "g.sum(axis=-1)"))
                set_docstring(kit._core.Grid, "Grid(size=8)\\n\\n:param size: Cells.")
            """,
        },
    )
    assert text_of(found["_core.fill"]) == "n, value=0, order='C'"
    assert text_of(found["_core.Grid.sum"]) == "self, axis=-1"
    size = found["_core.Grid.__init__"][0][1]
    assert (size.description, size.default.effective) == ("Cells.", "8")
    assert (size.default.effective_from, size.default.effective_file) == (
        "docstring",
        "kit/_docs.py",
    )


def test_a_binary_completes_only_the_stubs_that_it_clearly_describes(tmp_path):
    stub = """
        class A:
            def draw(self, scale=...): ...
            def read(self, n=...): ...
            def seek(self, to=...): ...
        class B:
            def read(self, n=...): ...
            def seek(self, to=...): ...
    """
    strings = ["\n  draw(scale=1.5)\n\n  Draws.", "read(n=1)\n", "B.seek(self, to=2)"]
    found = read_kit(tmp_path, {"_core.pyi": stub}, strings)
    assert {name: text_of(params) for name, params in found.items()} == {
        "_core.A.draw": "self, scale=1.5",
        "_core.A.read": "self, n=?",
        "_core.A.seek": "self, to=?",
        "_core.B.read": "self, n=?",
        "_core.B.seek": "self, to=2",
    }


def test_a_binary_without_a_stub_describes_what_the_package_exports(tmp_path):
    strings = ["knead(dough, n=10)\n--\n\nKneads.", "Oven(heat=3)\n", "Tin(size={})", "other(a)\n"]
    found = read_kit(tmp_path, {"__init__.py": "from ._core import knead, Oven, Tin"}, strings)
    assert {name: text_of(params) for name, params in found.items()} == {
        "_core.knead": "dough, n=10",
        "_core.Oven.__init__": "self, heat=3",
    }
    with zipfile.ZipFile(tmp_path / "kit.zip", "w") as archive:
        for file in (tmp_path / "kit").iterdir():
            archive.write(file, f"kit/{file.name}")
    assert signatures_in(tmp_path / "kit.zip") == found


def test_a_cython_file_gives_functions_and_classes(tmp_path):
    code = '''
        cdef int hidden(int a):
            pass
        cpdef double norm(double[:] x not None,  # values, (any)
                          int p=2):
            """Measure.

            def quoted(a): pass

            :param p: The order.
            """
            def inner(b): pass
        cdef class Tree:
            def __cinit__(self, leaf=16):
                pass
            @staticmethod
            def build(sep="#"):
                pass
    '''
    found = read_kit(tmp_path, {"fast.pyx": code})
    assert {name: text_of(params) for name, params in found.items()} == {
        "fast.norm": "x, p=2",
        "fast.Tree.__init__": "self, leaf=16",
        "fast.Tree.build": "sep='#'",
    }
    assert found["fast.norm"][0][1].description == "The order."
    found = read_kit(tmp_path, {"fast.pyi": "def norm(x, p: int = ...): ..."})
    assert text_of(found["fast.norm"]) == "x, p=2"


def test_the_effect_of_none_in_a_stub_is_marked_as_compiled(tmp_path):
    [[param]] = read_kit(tmp_path, {"fast.pyi": "def zeros(dtype=None): ..."})["fast.zeros"]
    assert (param.default.effective, param.default.effective_from) == ("None", "compiled")
