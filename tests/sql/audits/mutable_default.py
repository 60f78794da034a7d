# ruff: noqa
# fmt: off
def plot(labels=[]): ...  # expect: mutable_default labels
def tag(options={"a": 1}): ...  # expect: mutable_default options
def visit(seen=set()): ...  # expect: mutable_default seen
def pad(widths=(), kinds=frozenset()): ...  # near miss: these cannot change
def _hidden(labels=[]): ...  # near miss: not public

from dataclasses import dataclass, field

@dataclass
class Basket:
    items: list = field(default_factory=list)  # near miss: a new one each time

class Shelf:
    def fill(self, goods=[]): ...  # expect: mutable_default goods

class TallShelf(Shelf): ...  # near miss: the cause is reported once

draw = plot  # near miss: so is an alias
