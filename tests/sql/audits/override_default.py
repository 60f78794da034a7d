# ruff: noqa
# fmt: off
from elsewhere import UNKNOWN

class _Store:
    def __init__(self, size=1): ...
    def save(self, sync=True, retries=1, level=3, mode="a"): ...
    def load(self, key="all"): ...

class Disk(_Store):
    def __init__(self, size=2): ...  # near miss: a constructor
    def save(self, sync=False, retries=1.0, level=UNKNOWN, mode="a"): ...  # expect: override_default sync
    def load(self, key): ...  # expect: override_default key

class FastDisk(Disk):
    def save(self, sync=False, **more): ...  # near miss: it agrees with its nearest base

class Unrelated:
    def load(self, key): ...
