"""Comments and layout change no row, apart from line numbers and a default's text as written."""

import ast
import dataclasses
import io
import random
import tokenize
import zipfile
from textwrap import dedent

import pytest

from sigmart_pipelines.config.limits import Limits
from sigmart_pipelines.sources.index.client import Index
from sigmart_pipelines.sources.pins import Pin
from tests.pipelines.readers.source.packages import read
from tests.support import write_files

# Each would decide some fact if it were read as code.
COMMENTS = [
    *("self.legacy = {0}", "{0} is optional", "if {0} is None: {0} = 7", "return {0}({0})"),
    *("raise TypeError('{0} was removed')", "warn('{0} is deprecated', DeprecationWarning)"),
    *("globals()[{0}] = 1", "__all__.append('{0}')", "setattr(self, {0}, 1)", "global {0}"),
    *("kwargs.pop('{0}')", "def {0}(:", "it's \"{0}", "await {0}; yield", "sys.modules[__name__]"),
]
PLACES = {"line", "effective_line", "text", "origin"}
LIBRARY = '''
    import warnings
    from dataclasses import dataclass, field
    from typing import Literal, Optional

    __all__ = ["Store", "Point", "fit", "run", "old", "gone"]
    UNSET = object()
    MODES = ("r", "w")
    RENAMED = {"Shop": "Store"}

    def __getattr__(name):
        if name in RENAMED:
            warnings.warn(f"{name} is deprecated, use {RENAMED[name]}", DeprecationWarning)
            return globals()[RENAMED[name]]
        raise AttributeError(name)

    def run(n=None, size=(1, 2), loss: Optional[Literal["l1", "l2"]] = None):
        return fit(n or 3, steps=size)

    def fit(data, steps=None, mode="r", method=UNSET, **kwargs):
        """Fit a model.

        Args:
            steps (int): How many. Defaults to 5.
        """
        if steps is None:
            steps = max(5, 1)
        if mode not in MODES:
            raise ValueError("unknown mode")
        if method is not UNSET:
            warnings.warn("method is deprecated " "since 1.2", FutureWarning)
        verbose = kwargs.pop("verbose", False)
        if kwargs:
            raise TypeError(kwargs)
        return Store(data, verbose)

    def old(*args, **kwargs):
        warnings.warn("old() is deprecated, use fit() instead", DeprecationWarning)
        return fit(*args, **kwargs)

    def gone(x):
        raise RuntimeError("gone was removed")

    class Store(dict):
        def __init__(self, path, depth=None):
            self.path, self.depth = path, depth
            print("self.text = 2")

        @property
        def levels(self):
            return 4 if self.depth is None else self.depth

        async def open(self, timeout=None):
            return self.connect(timeout)

    @dataclass(frozen=True)
    class Point:
        x: int = 0
        tags: list = field(default_factory=list)
'''


def scramble(source, rng):
    """Add misleading comments, and break lines inside brackets."""
    lines = source.split("\n")
    tokens = list(tokenize.generate_tokens(io.StringIO(source).readline))
    edits, depth, in_fstring, word = [], 0, 0, "n"
    for token in tokens:
        kind = tokenize.tok_name[token.type]
        in_fstring += kind.endswith("STRING_START") - kind.endswith("STRING_END")
        word = token.string if kind == "NAME" and rng.random() < 0.3 else word
        comment = f"  # {rng.choice(COMMENTS).format(word)}"
        if kind == "OP" and not in_fstring:
            depth += (token.string in "([{") - (token.string in ")]}")
            if depth and token.string in ("(", "[", "{", ",") and rng.random() < 0.3:
                edits.append((*token.end, f"{comment}\n{' ' * (token.start[1] + 1)}"))
        elif kind == "NEWLINE" and token.string:
            own_line = f"\n{' ' * rng.choice((0, 2, 6))}{comment.strip()}"
            edits.append((*token.start, rng.choice(("", comment, own_line, "\n"))))
    for row, column, text in reversed(edits):
        lines[row - 1] = lines[row - 1][:column] + text + lines[row - 1][column:]
    return "\n".join(lines)


def normalize(source):
    """Remove all comments, and lay the code out in one standard way."""
    return ast.unparse(ast.parse(source)) + "\n"


def without_places(value):
    if dataclasses.is_dataclass(value):
        return without_places(vars(value))
    if hasattr(value, "_asdict"):
        return without_places(value._asdict())
    if isinstance(value, dict):
        return {key: without_places(item) for key, item in value.items() if key not in PLACES}
    return list(map(without_places, value)) if isinstance(value, list | tuple) else value


def rows_of(folder, files, library):
    modules = read(write_files(folder, files) / library)[library].modules
    return [
        (name, table, row)
        for name, module in without_places(modules).items()
        for table, rows in module.items()
        for row in (rows if isinstance(rows, list) else [rows])
    ]


@pytest.mark.parametrize("seed", range(25))
def test_comments_and_layout_change_no_row(tmp_path, seed):
    source = dedent(LIBRARY)
    edited = scramble(normalize(source) if seed % 2 else source, random.Random(seed))
    assert ast.dump(ast.parse(edited)) == ast.dump(ast.parse(source))
    expected = rows_of(tmp_path / "before", {"kit/__init__.py": source}, "kit")
    assert {"deprecations", "dead_names", "signatures"} <= {table for _, table, _ in expected}
    assert rows_of(tmp_path / "after", {"kit/__init__.py": edited}, "kit") == expected


@pytest.mark.slow
@pytest.mark.parametrize(
    ("library", "version"), [("seaborn", "0.13.2"), ("pydantic", "2.9.2"), ("aiohttp", "3.10.10")]
)
def test_real_wheels(tmp_path, library, version):
    index = Index()
    with zipfile.ZipFile(index.obtain(index.locate(Pin(library, version)), Limits())) as wheel:
        files = {
            name: wheel.read(name).decode().replace("\r\n", "\n")
            for name in wheel.namelist()
            if name.endswith((".py", ".pyi"))
        }
    expected = rows_of(tmp_path / "original", files, library)
    assert len(expected) > 1000
    rng = random.Random(0)
    for label, edit in (("plain", normalize), ("noisy", lambda text: scramble(text, rng))):
        edited = {name: edit(text) for name, text in files.items()}
        found = rows_of(tmp_path / label, edited, library)
        assert [pair for pair in zip(expected, found, strict=False) if pair[0] != pair[1]][:3] == []
        assert len(found) == len(expected)
