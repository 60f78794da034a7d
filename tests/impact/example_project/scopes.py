"""Names that hide the library's, and names that are bound again."""

from shop import Model, Table
from shop.models import *

rows = []
save("a")  # breaking mode


def shadowed(Model):
    Model()
    return [save("a") for save in [print]], (lambda Table: Table().mean())


def local_class():
    class Model:
        pass

    return Model()


def assigned_later():
    for turn in range(2):
        if turn:
            Model()
        Model = dict


def rebound(flag):
    value = Table()
    value.append(1)  # breaking
    value = []
    value.append(1)
    value = Table() if flag else []
    value.append(1)


def closure():
    def inner():
        return table.mean()  # silent strict

    table = Table()
    return inner


def add():
    rows.append(1)


def start():
    global started
    started = Table()


def finish():
    return started.mean()  # silent strict


class Namespace:
    Model = dict
    Model()

    def method(self):
        return Model()  # silent trees


add()
rows = Table(rows)
match rows:
    case list() as Model2:
        rows.append(1)


def gathered(parts):
    total = None
    for part in parts:
        total = Table() if total is None else total.append(part)  # breaking


def reused(table: Table):
    table = table.unheard_of()
    table.append(1)
