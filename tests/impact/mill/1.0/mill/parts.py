from abc import ABC, abstractmethod


class Batch:
    def __init__(self, grain, keep_order):
        self.grain = grain
        self.keep_order = keep_order

    def __iter__(self):
        return iter(self.grain)

    def count(self):
        return len(self.grain)

    def pour(self):
        return self.grain if self.keep_order else sorted(self.grain)


class Bin:
    pass


def open_sack(path):
    return Sack()


class Sack:
    def tie(self): ...
    def shake(self): ...


class Options:
    strict = False
    title = None


class Recipe:
    Options = Options

    @classmethod
    def parse(cls, text): ...


class Stone(ABC):
    def dress(self):
        raise NotImplementedError


class Wheel:
    brake = None

    def __init__(self):
        self.config = {"SPEED": 1, "NOISY": False}

    def prepare(self): ...
    def on_turn(self, angle): ...
    def run(self):
        self.prepare()
        self.on_turn(1)
        return self.brake, self.config


class Heap:
    def weight(self, dry_only=True):
        return self._select(dry_only)

    def _select(self, dry_only):
        return 1 if dry_only else 2


class Grain(Heap):
    def _select(self, dry_only):
        if dry_only and self.is_wet:
            raise TypeError("it is wet")
        return 1


class Hopper:
    def __init__(self, is_covered=True):
        self.is_covered = is_covered


class Jam:
    def __init__(self, cause=None):
        self.cause = cause


def oil():
    return 1
