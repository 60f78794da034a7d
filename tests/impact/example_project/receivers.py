"""Following a value to the receiver of a method."""

from contextlib import contextmanager
from dataclasses import dataclass
from typing import Optional

import shop as s
from elsewhere import anything
from shop import Table

table = s.read("a")
table.mean()  # silent strict
table.tidy().tidy().melt()  # breaking
table.group("a").total()  # silent exact
Table.empty().mean()  # silent strict
table["a"].text.replace("a", "b")  # silent regex
table.a.text.replace("a", "b")  # silent regex
table[["a", "b"]].mean()  # silent strict
table.pick[1:].mean()  # silent strict
(table * 2).mean()  # silent strict
table["a"].mean()  # info strict
table["a"][0].append(1)
longer = table["a"].append(1)  # breaking
anything().melt()  # info
anything().append(1)
with Table() as entered:
    entered.mean()  # silent strict
(
    table.tidy()
    .group("a")  # the chain goes on
    .total()  # silent exact
)


def annotated(one: Table, two: "Optional[s.Table]", many: list[Table], named: dict[str, Table]):
    one.mean()  # silent strict
    two.mean()  # silent strict
    for index, each in enumerate(many):
        each.mean()  # silent strict
    named["a"].mean()  # silent strict
    return [each.mean() for each in named.values()]  # silent strict


def either(value: Table | list):
    if isinstance(value, list):
        value.append(1)
    else:
        value.mean()  # silent strict


def given_a_table(value):
    if not isinstance(value, Table):
        value.append(1)
        return
    value.append(1)  # breaking


def made():
    return Table(), []


@contextmanager
def opened():
    yield Table()


def main():
    first, second = made()
    given_a_table(first)
    second.append(1)
    with opened() as third:
        third.mean()  # silent strict


class Report:
    def summary(self):
        self.rows.append(1)
        return self.source.mean()  # silent strict

    def __init__(self, source):
        self.source, self.rows = source, []

    @property
    def tidied(self):
        return self.source.tidy()


Report(table).tidied.melt()  # breaking


@dataclass
class Holder:
    table: Table

    def melted(self):
        return self.table.melt()  # breaking


class Deep(s.Model):
    def __init__(self):
        super().__init__(depth=9)  # silent trees
        s.Model.__init__(self, 9)  # silent trees
        super(Deep, self).__init__(9, 10)
        self.train()  # silent rounds


class Plain(s.Model):
    def train(self):
        pass


class Hidden(anything, s.Model):
    pass


Deep()
Plain().train()  # silent trees
Plain(trees=1)
Hidden().train()
for cls in (Table, s.Model):
    cls()  # silent trees


def step(rows, label):
    rows.mean()  # silent strict
    return rows.group(label)


def not_given_the_table(label):
    return label.mean()


table.through(step, "a").total()  # silent exact
table.through(not_given_the_table, "a")
table.through(lambda rows: rows.tidy()).mean()  # silent strict
table.extended(b=lambda rows: rows.mean())  # silent strict
table.extended(key=lambda cell: cell.mean())
anything().text.replace("a", "b")  # info regex
anything().text.replace("a", "b", regex=True)
anything().other.replace("a", "b")
melter = anything().melt
for label, part in table.parts():
    label.mean()
    part.mean()  # silent strict
groups, others = table.halves()
groups.total()  # silent exact
others.append(1)
