"""Finding and reading a project's files."""

import ast
import json
from pathlib import Path

import pytest

from sigmart_impact.project.documents import Project
from sigmart_impact.project.files import find_files
from sigmart_impact.project.notebooks import strip_magics
from sigmart_impact.scanner.scan import scan
from sigmart_impact.tables import call_frames
from sigmart_warehouse.core.errors import SigmartError
from tests.support import write_files

CODE = "import shop\n# café\nshop.Model()\n"


@pytest.fixture
def calls(old_shop):
    """Each call to the library as (file, line, cell, cell_line), and what was skipped."""

    def read(*paths):
        found = scan(Project(find_files(paths)), old_shop)
        sites = call_frames(found, old_shop, keep_strings=False)["call_sites"].filter(kind="call")
        places = sites.select("file", "line", "cell", "cell_line").rows()
        return places, [f"{part.place}: {part.message}" for part in found.skipped]

    return read


def notebook(*cells, **metadata):
    listed = [
        {"cell_type": "code", "outputs": [], "source": cell.splitlines(True)} for cell in cells
    ]
    return {"cells": listed, "metadata": metadata, "nbformat": 4}


def test_ignored_files_and_environments_are_left_out(tmp_path):
    kept = ["a.py", "sub/keep.gen.py", "sub/n.ipynb", "venv/not_an_environment.py"]
    dropped = ["build/b.py", "x.gen.py", "sub/local.py", "env/lib/c.py", ".tox/d.py", "e.txt"]
    rules = {".gitignore": "build/\n*.gen.py\n!\n", "sub/.gitignore": "!keep.gen.py\n/local.py\n"}
    marks = ["env/pyvenv.cfg", ".git/HEAD", "sub/.ipynb_checkpoints/n.ipynb"]
    write_files(tmp_path, dict.fromkeys(kept + dropped + marks, "") | rules)
    assert sorted(find_files(["."]).values()) == kept
    assert sorted(find_files(["sub", "sub/../sub"]).values()) == kept[1:3]
    assert list(find_files(["build", "x.gen.py"]).values()) == dropped[:2]


@pytest.mark.parametrize(("path", "cause"), [("missing", "no such file"), (".", "no Python file")])
def test_a_path_without_code_is_refused(path, cause):
    with pytest.raises(SigmartError, match=cause):
        find_files([path])


@pytest.mark.parametrize(
    "data",
    [
        CODE.encode("utf-8-sig"),
        CODE.replace("\n", "\r\n").encode(),
        CODE.replace("\n", "\r").encode(),
        "# coding: latin-1\nimport shop  # café \x0c\nshop.Model()".encode("latin-1"),
    ],
)
def test_a_file_reads_the_same_however_it_was_saved(calls, data):
    Path("a.py").write_bytes(data)
    assert calls("a.py") == ([("a.py", 3, None, None)], [])


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_file_that_python_cannot_decode_is_named_with_the_remedy(calls, encoding):
    Path("a.py").write_text(CODE, encoding)
    found, [skipped] = calls("a.py")
    assert (found, skipped.startswith("a.py"), skipped.endswith("as UTF-8")) == ([], True, True)


def test_newer_syntax_is_read(calls, tmp_path):
    code = "lazy import shop\ntype X = int\ntry: shop.Model()\nexcept A, B: f'{x['a']}'\n"
    write_files(tmp_path, {"a.py": code, "n.ipynb": json.dumps(notebook(f"%ls\n{code}"))})
    assert calls(".") == ([("a.py", 3, None, None), ("n.ipynb", 1, 1, 4)], [])


def test_a_file_that_does_not_parse_costs_only_itself(calls, tmp_path):
    broken = {
        "magic.py": "%matplotlib inline\n",
        "nested.py": "x = " + "+".join(["1"] * 100_000),
        "null.py": "a\0b",
        "python2.py": "import shop\nprint 'a'\n",
        "truncated.ipynb": '{"cells": [',
    }
    write_files(
        tmp_path,
        {
            "good.py": CODE,
            "r.ipynb": json.dumps(notebook("x <- (", kernelspec={"language": "R"})),
            **broken,
        },
    )
    found, skipped = calls(".")
    assert found == [("good.py", 3, None, None)]
    assert [message.partition(":")[0] for message in skipped] == list(broken)
    assert "line 2 is not valid Python" in skipped[3]


def test_code_is_never_run(calls):
    Path("a.py").write_text(f"import b\n{CODE}")
    Path("b.py").write_text("open('ran', 'w')\n")
    assert len(calls("a.py")[0]) == 1
    assert not Path("ran").exists()


def test_an_import_is_followed_into_a_file_that_is_not_scanned(calls, tmp_path):
    write_files(tmp_path, {"a.py": "from b import shop\nshop.Model()\n", "b.py": CODE})
    assert calls("a.py")[0] == [("a.py", 2, None, None)]


def test_a_module_beside_the_script_hides_the_library(calls, tmp_path):
    write_files(tmp_path, {"a.py": CODE, "shop.py": "def Model(): ...\n"})
    assert calls(".")[0] == []


CELLS = (
    "%load_ext autoreload\nimport shop\n!echo it's \\\n  long\nfiles = !ls\nshop.Model?",
    "%%bash\nshop.Model()",
    "%%time\nshop.Model()",
    "def broken(:\n    shop.Model()",
    "for x in range(2):\n    %timeit -n 3 shop.Model()\n    y = (x\n    % 2)",
    "  await shop.Model()",
    "pip install shop\nmodel = %time shop.Model()",
)
IN_CELLS = [(3, 2), (5, 2), (6, 1), (7, 2)]


def test_a_notebook_is_read_around_its_magics_and_broken_cells(calls):
    text = json.dumps(notebook(*CELLS), indent=1)
    Path("n.ipynb").write_text(text)
    found, skipped = calls("n.ipynb")
    assert [call[2:] for call in found] == IN_CELLS
    for _, line, cell, cell_line in found:
        assert CELLS[cell - 1].split("\n")[cell_line - 1] in text.split("\n")[line - 1]
    assert len(skipped) == 1
    assert skipped[0].startswith("n.ipynb, cell 4: not scanned: line 1 ")


def test_a_notebook_on_one_line_with_whole_sources(calls):
    document = notebook(*CELLS)
    for cell in document["cells"]:
        cell["source"] = "".join(cell["source"])
    Path("n.ipynb").write_text(json.dumps(document))
    assert calls("n.ipynb")[0] == [("n.ipynb", 1, *position) for position in IN_CELLS]


def test_every_call_is_counted_once(old_shop):
    code = "import shop\ndef f(x):\n    len(x)\n    x.y()\n    return shop.Model()\nf(z).train()\n"
    Path("a.py").write_text(code)
    assert scan(Project(find_files(["a.py"])), old_shop).calls == {
        "library": 2,
        "other": 2,
        "unresolved": 1,
    }


@pytest.mark.parametrize(
    ("magic", "statements"),
    [
        ("%%timeit -n 1 -q setup()", 2),
        ("%%timeit -n 10", 1),
        ("%%timeit -r3", 1),
        ("%%pyspark", 1),
    ],
)
def test_the_python_in_a_cell_magic_is_read(magic, statements):
    assert len(ast.parse("\n".join(strip_magics([magic, "work()"]))).body) == statements
