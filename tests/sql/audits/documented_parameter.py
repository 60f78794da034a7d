# ruff: noqa
# fmt: off
def load(path):  # expect: documented_parameter filename
    """Load a file.

    Args:
        filename (str): Where it is.
    """

def save(path, **options):  # near miss: it takes any keyword
    """Save a file.

    Args:
        mode (str): How to open it.
    """

class Store:
    """A store.

    Attributes:
        size (int): Not a parameter.
    """
    def __init__(self): ...

from typing import overload

@overload
def total(values):  # expect: documented_parameter scale
    """Add them up.

    Args:
        axis (int): A near miss, since the other overload takes it.
        scale (float): Neither takes it, and that is one finding.
    """
@overload
def total(values, axis):
    """Add them up.

    Args:
        scale (float): Neither takes it, and that is one finding.
    """
