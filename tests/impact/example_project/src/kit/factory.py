from . import compat


def make():
    return compat.library.read("a")
