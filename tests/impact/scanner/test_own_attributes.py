"""A removed attribute that the project, or a helper of the new release, still sets."""

import sigmart
from tests.support import write_files, write_wheel

OLD = """
LIMIT = DEBUG = 1
class Model:
    def __init__(self):
        self.width = self.depth = self.name = self.mode = self.rate = self.size = self.count = 0
        self.seen = 0
    def run(self):
        return self.width, self.mode, self.seen
class Other(Model): ...
"""
NEW = """
def prepare(model):
    model.size = model.seen = 1
class Model:
    def __init__(self): ...
    def run(self):
        prepare(self)
class Other(Model): ...
"""
CODE = """\
import kit
class Mixin:
    def fit(self):
        self.width = 1
class Mine(Mixin, kit.Model):
    def reset(self):
        self.width = self.seen = 0
        self.mode = "fast"  # silent
class Unrelated:
    def __init__(self):
        self.name = "a"
def tune(anything):
    setattr(anything, "rate", 2)
def use(model: kit.Model):
    print(model.width, model.rate, model.size, kit.LIMIT)
    print(kit.Other().width)  # breaking
    print(model.name)  # breaking
    print(model.depth)  # breaking
    model.count += 1  # breaking
    before = kit.DEBUG  # breaking
    kit.DEBUG = 0
kit.LIMIT = 1
"""


def test_only_what_nothing_sets_is_a_break(tmp_path, home):
    for version, code in (("1", OLD), ("2", NEW)):
        write_wheel(tmp_path / "wheels", "kit", version, {"kit/__init__.py": code})
    sigmart.run("wheels", home=home)
    found = sigmart.impact(
        write_files(tmp_path, {"a.py": CODE}), upgrade=("kit", "1", "2"), home=home
    )
    marked = {tuple(line.strip().split("  # ")) for line in CODE.splitlines() if "#" in line}
    assert {
        (code.partition("  #")[0], severity) for code, severity in found["code", "severity"].rows()
    } == marked
