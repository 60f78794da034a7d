"""Small upgrades, each with a program whose comments mark the lines that must be reported."""

import re
from pathlib import Path
from textwrap import dedent
from typing import NamedTuple

import pytest

import sigmart
from tests.support import rows, write_files, write_wheel


class Case(NamedTuple):
    """Two releases of a module, and a program that knows it as `lib`."""

    old: str
    new: str
    program: str


CASES = {
    "forwarded_default": Case(
        *(
            f"""
            def send(url, timeout={timeout}): ...
            def get(url, **kwargs):
                return send(url, **kwargs)
            """
            for timeout in (5, 9)
        ),
        """
        lib.get("a")  # silent
        lib.get("a", timeout=1)
        """,
    ),
    "defaults_without_effect": Case(
        """
        def join(parts, copy=True): ...
        def scale(factor=1): ...
        def check(x, force_finite=True): ...
        def apply(arg, skip=None): ...
        """,
        """
        import warnings
        def join(parts, copy=False):
            if copy:
                warnings.warn("The copy keyword is deprecated.", DeprecationWarning)
        def scale(factor=1.0): ...
        def check(x, force_writeable=False): ...
        def apply(func=None, skip=None, **more): ...
        """,
        """
        lib.join([])
        lib.scale()
        lib.check(1)
        lib.apply(len)
        """,
    ),
    "mocked_attributes": Case(
        *(
            f"""
            class Axes:
                def stem(self{more}): ...
            """
            for more in (", lines=True", "")
        ),
        """
        class Plot:
            def __init__(self):
                self.other = self._axes = lib.Axes()
            @property
            def axes(self):
                return self._axes
            @axes.setter
            def axes(self, axes): ...
            def draw(self):
                self.axes.stem(lines=True)  # breaking
                self.other.stem(lines=True)  # breaking
        def test_plot():
            plot = Plot()
            plot.axes, plot.other = lib.Axes(), "a mock"
        """,
    ),
    "conditional_default": Case(
        *(
            f"""
            def split(test=None, train=None):
                if test is None and train is None:
                    test = {share}
                return test, train
            """
            for share in (0.25, 0.5)
        ),
        """
        lib.split()  # silent
        lib.split(train=None)  # silent
        lib.split(train=0.5)
        """,
    ),
    "auto_with_the_old_effect": Case(
        """
        def store(data, codec="raw", level=0): ...
        def solve(method="direct"): ...
        """,
        """
        def store(data, codec="auto", level=0):
            if codec == "auto":
                codec = "raw" if level == 0 else "packed"
            return codec
        def solve(method="auto"):
            return _compiled.solve(method)
        """,
        """
        lib.store(b"")
        lib.store(b"", level=0)
        lib.store(b"", level=9)  # silent
        lib.solve()
        """,
    ),
    "defaults_with_the_same_effect": Case(
        """
        import gzip
        from typing import Literal
        def pack(data, level=9):
            return gzip.compress(data, level)
        def route(path, methods=["GET"]): ...
        def join(parts=[], strict=0): ...
        def total(values, axis=None):
            if axis is None:
                axis = values.main_axis
        def fill(copy=True): ...
        def fit(loss: Literal["ls", "huber"] = "ls", locale="en_US"): ...
        """,
        """
        import gzip, warnings
        from typing import Literal
        def pack(data, level=None):
            return gzip.compress(data, **({} if level is None else {"compresslevel": level}))
        def route(path, methods=None):
            def register(view):
                view.methods = methods or ["GET"]
            return register
        def join(parts=(), strict=False): ...
        def total(values, axis=0): ...
        def fit(loss: Literal["squared", "huber"] = "squared", locale="en-us"): ...
        def fill(copy=False):
            if copy:
                warnings.warn("copy is deprecated, and has no effect.", DeprecationWarning)
        """,
        """
        lib.pack(b""), lib.route("/"), lib.join(), lib.total([]), lib.fill(), lib.fit()
        """,
    ),
    "warning_of_one_method": Case(
        """
        import warnings
        UNSET = object()
        class Groups:
            def __init__(self, labels):
                self.labels = labels
            def apply(self):
                if self.labels is UNSET:
                    warnings.warn("To keep the old behavior, pass labels=False.", FutureWarning)
        def group(labels=UNSET):
            return Groups(labels)
        """,
        "def group(labels=True): ...",
        "lib.group().count()",
    ),
    "surviving_members": Case(
        """
        import json
        class Encoder(json.JSONEncoder):
            def encode(self, value):
                return super().encode(value)
        class Index:
            def tolist(self): ...
            to_list = tolist
        class Codes:
            def to_list(self): ...
            def remap(self): ...
        """,
        """
        import fast_json
        class Encoder(fast_json.JSONEncoder): ...
        class Index:
            def tolist(self): ...
            to_list = tolist
        class Codes: ...
        """,
        """
        lib.Encoder().encode(1)
        lib.Index().to_list()
        lib.Codes().to_list()  # breaking
        def use(anything):
            return anything.encode(1), anything.to_list(), anything.remap()
        """,
    ),
    "parameter_becomes_star": Case(
        "def tag(item, label): ...\ndef wrap(function=None): ...",
        "def tag(item, *names): ...\ndef wrap(*args): ...",
        """
        lib.tag(1, "a")
        lib.tag(1, label="a")  # breaking
        lib.wrap(print)  # silent
        """,
    ),
    "parameters_and_kwargs": Case(
        """
        def folded(size=1): ...
        def read(size=1, **more): ...
        def dropped(size=1, **more): ...
        def refused(size=None, **more): ...
        """,
        """
        def folded(**more):
            _compiled.run(**more)
        def read(**more):
            _compiled.run(more.pop("size", 1), **more)
        def dropped(*, quiet=False, **more):
            _compiled.run(**more)
        def refused(*, quiet=False, **more):
            size = more.pop("size", None)
            if size is not None:
                raise TypeError("size is gone")
            _compiled.run(**more)
        """,
        """
        lib.folded(size=2), lib.read(size=2)
        lib.dropped(size=2)  # likely
        lib.refused(size=2)  # likely
        """,
    ),
    "ended_warnings": Case(
        """
        from warnings import warn
        RETIRED = {"S": "second"}
        def _check(unit):
            if unit in RETIRED:
                warn("This unit is deprecated.", FutureWarning)
        def span(unit="day"):
            _check(unit)
        def parse(errors="raise"):
            if errors == "skip":
                warn("errors='skip' is deprecated.", FutureWarning)
        def fold(how):
            if how is max:
                warn("In a future version, max will be called as it is.", FutureWarning)
        def trim():
            warn(f"The {sys.kind} of trim will change to a copy.", FutureWarning)
        def cast(value):
            if value.is_wide:
                warn("Wide values will be kept in the future.", FutureWarning)
        def run(query):
            if isinstance(query, str):
                warn("A string as query is deprecated and will be removed.", FutureWarning)
        def spare():
            warn("spare is deprecated and will be removed.", FutureWarning)
        """,
        """
        def span(unit="day"): ...
        def parse(errors="raise"):
            if errors == "skip":
                raise ValueError("errors cannot be skipped")
        def fold(how): ...
        def trim(): ...
        def cast(value): ...
        def run(query): ...
        def spare(): ...
        """,
        """
        lib.span("S")  # likely
        lib.parse("skip")  # breaking
        lib.fold(max)  # silent
        lib.trim()  # silent
        lib.run("select 1")  # likely
        lib.span("day"), lib.parse(), lib.fold("max"), lib.cast(1), lib.run(object()), lib.spare()
        """,
    ),
    "warning_of_a_class": Case(
        """
        from warnings import warn
        class Query: ...
        class Source: ...
        def _coerce(item):
            if isinstance(item, (Query, dict)):
                warn("Only a Source will be accepted; others will raise an error.", FutureWarning)
        def join(source):
            _coerce(source)
        def paint(colour):
            try:
                return _parse(colour)
            except ValueError:
                if isinstance(colour, str):
                    warn("A string of several colours is deprecated.", FutureWarning)
        """,
        """
        class Query: ...
        class Source: ...
        def join(source): ...
        def paint(colour): ...
        """,
        """
        lib.join(lib.Query())  # likely
        lib.join({"a": 1})  # likely
        lib.join(lib.Source()), lib.join("a"), lib.paint("red")
        """,
    ),
    "removed_overload": Case(
        """
        from typing import overload
        @overload
        def render(request: Request, page: str): ...
        @overload
        def render(page: str, values: dict): ...
        def render(*args, **kwargs): ...
        """,
        "def render(request: Request, page: str, values: dict = None): ...",
        """
        lib.render("home", {})  # silent
        lib.render(object(), "home")
        """,
    ),
    "special_methods": Case(
        """
        class Shapes:
            def __iter__(self): ...
            def __len__(self): ...
        class Rows:
            def __iter__(self): ...
            def __getitem__(self, index): ...
        """,
        """
        class Shapes: ...
        class Rows:
            def __getitem__(self, index): ...
        """,
        """
        for shape in lib.Shapes(): ...  # breaking
        [shape for shape in lib.Shapes()]  # breaking
        len(lib.Shapes())  # breaking
        list(lib.Rows())
        """,
    ),
    "subclasses": Case(
        """
        class Job:
            def run(self):
                self._step(1)
                self.report(1)
            def on_end(self): ...
            def describe(self): ...
            def report(self, done, loud=False): ...
            def _step(self, item, retry=0): ...
            def _pad(self): ...
            def _trim(self): ...
        """,
        """
        class Job:
            def run(self):
                self._step(1, retry=2)
                if self.is_loud:
                    self.report(1, loud=True)
                self.report(1)
            def report(self, done, loud=False): ...
            def _step(self, item, retry=0): ...
            def _trim(self): ...
        """,
        """
        class Mine(lib.Job):
            def on_end(self): ...  # silent
            def describe(self): ...
            def report(self, done): ...
            def _step(self, item):  # breaking
                self._trim(), self.describe()
                self._pad()  # breaking
        """,
    ),
    "guards": Case(
        """
        def legacy(): ...
        def draw(): ...
        class Model:
            def __init__(self):
                self.base = 1
        """,
        """
        def modern(): ...
        def draw(canvas): ...
        class Model:
            def __init__(self):
                self.parent = 1
        """,
        """
        import inspect, pytest
        try:
            from kit.guards import modern
            IS_NEW = True
        except ImportError:
            IS_NEW = False
            lib.draw()
        def only_before():
            lib.legacy()
        def always():
            lib.legacy()  # breaking
        if not IS_NEW:
            only_before(), always()
        always()
        if "canvas" not in inspect.signature(lib.draw).parameters:
            lib.draw()
        from compat import KIT_GE_2, anything
        if not KIT_GE_2:
            lib.legacy()
        if hasattr(anything, "base"):
            lib.legacy()
        if "legacy" in dir(lib):
            lib.legacy()
        try:
            lib.legacy()
        except Exception:
            pass
        try:
            always()
            lib.draw()  # breaking
        except Exception:
            pass
        @pytest.mark.skipif(IS_NEW, reason="removed")
        def test_legacy():
            lib.legacy()
        class Mine(lib.Model):
            def origin(self):
                return self.parent if hasattr(self, "parent") else self.base
        """,
    ),
    "warning_of_a_default": Case(
        """
        from warnings import warn
        def convert(zone=None):
            if zone is None:
                warn("The default of zone will change to True.", FutureWarning)
                zone = _guess()
        """,
        """
        from warnings import warn
        def convert(zone=True):
            if not zone:
                warn("Dropping it is deprecated.", FutureWarning)
        """,
        "lib.convert()  # silent",
    ),
    "deprecated_keyword": Case(
        "def compare(x, y): ...",
        """
        import warnings
        def compare(actual=None, y=None, *, x=None):
            if x is not None:
                warnings.warn("x is deprecated.", DeprecationWarning)
        """,
        """
        lib.compare(1, 2)
        lib.compare(x=1, y=2)
        """,
    ),
    "setter": Case(
        *(
            f"""
            import warnings
            class Array:
                @property
                def shape(self): ...
                @shape.setter
                def shape(self, value):
                    {body}
            """
            for body in ("pass", "warnings.warn('Setting it is deprecated.', DeprecationWarning)")
        ),
        """
        lib.Array().shape
        lib.Array().shape = 1
        """,
    ),
    "own_attributes": Case(
        """
        LIMIT = DEBUG = 1
        class Model:
            def __init__(self):
                self.width = self.depth = self.name = self.mode = self.rate = self.size = 0
                self.count = self.seen = 0
            def run(self):
                return self.width, self.mode, self.seen
        class Other(Model): ...
        """,
        """
        def prepare(model):
            model.size = model.seen = 1
        class Model:
            def __init__(self): ...
            def run(self):
                prepare(self)
        class Other(Model): ...
        """,
        """
        class Mixin:
            def fit(self):
                self.width = 1
        class Mine(Mixin, lib.Model):
            def reset(self):
                self.width = self.seen = 0
                self.mode = "fast"  # silent
        class Unrelated:
            def __init__(self):
                self.name = "a"
        def tune(anything):
            setattr(anything, "rate", 2)
        def use(model: lib.Model):
            print(model.width, model.rate, model.size, lib.LIMIT)
            print(lib.Other().width)  # breaking
            print(model.name)  # breaking
            print(model.depth)  # breaking
            model.count += 1  # breaking
            before = lib.DEBUG  # breaking
            lib.DEBUG = 0
        lib.LIMIT = 1
        """,
    ),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("upgrades")
    for version, side in (("1", "old"), ("2", "new")):
        files = {f"kit/{name}.py": dedent(getattr(case, side)) for name, case in CASES.items()}
        write_wheel(folder / "wheels", "kit", version, files | {"kit/__init__.py": ""})
    sigmart.run(folder / "wheels", home=folder / "home")
    programs = {
        f"{name}.py": f"import kit.{name} as lib\n{dedent(case.program)}"
        for name, case in CASES.items()
    }
    write_files(folder / "project", programs)
    return folder


@pytest.fixture(scope="module")
def findings(folder):
    for wheel in (folder / "wheels").iterdir():
        wheel.unlink()  # only the warehouse may be read
    upgrade = ("kit", "1", "2")
    found = sigmart.impact(folder / "project", upgrade=upgrade, all=True, home=folder / "home")
    by_case = {name: [] for name in CASES}
    for row in found.to_dicts():
        by_case[Path(row["file"]).stem].append(row)
    return by_case


@pytest.mark.parametrize("name", CASES)
def test_exactly_the_marked_lines_are_reported(findings, name):
    marked = re.findall(r"(\S.*  # (\w+))$", CASES[name].program, re.M)
    sections = [
        (row["code"], "likely" if row["is_likely"] else row["severity"]) for row in findings[name]
    ]
    assert list(dict.fromkeys(one for one in sections if one[1] != "info")) == marked


def test_a_finding_quotes_the_warning(findings):
    [found] = [row for row in findings["ended_warnings"] if row["name"].endswith(".trim")]
    assert found["message"].endswith("warned: The ... of trim will change to a copy.")


def test_an_attribute_that_the_project_sets_has_no_row_at_all(findings):
    found = [row["code"] for row in findings["own_attributes"] if row["name"].endswith(".width")]
    assert found == ["print(lib.Other().width)  # breaking"]


def test_a_deprecated_setter_does_not_concern_a_read(findings):
    assert [row["code"] for row in findings["setter"]] == ["lib.Array().shape = 1"]


def test_a_deprecated_keyword_does_not_concern_its_old_position(findings):
    assert [row["code"] for row in findings["deprecated_keyword"]] == ["lib.compare(x=1, y=2)"]


@pytest.mark.slow
def test_sql_finds_the_same_in_a_stored_scan(cli, folder, findings):
    home, program = folder / "home", folder / "project" / "ended_warnings.py"
    assert cli("usage", program, "--against", "kit", "1", "--keep-strings", home=home).status == 0
    ids = rows(home, "SELECT snapshot_id FROM snapshots ORDER BY version")
    ids = rows(home, "SELECT snapshot_id FROM usage_scans") + ids
    arguments = ", ".join(f"'{one}'" for (one,) in ids)
    stored = rows(home, f"SELECT line, severity, change FROM call_impact({arguments})")
    changes = [row for row in findings["ended_warnings"] if row["change"] != "deprecated"]
    assert stored == [(row["line"], row["severity"], row["change"]) for row in changes]
