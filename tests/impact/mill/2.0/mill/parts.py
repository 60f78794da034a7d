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
    def shake(self): ...


class Options:
    title = None


class Recipe:
    Options = Options


class Stone(ABC):
    @abstractmethod
    def dress(self): ...


class Wheel:
    def __init__(self):
        self.config = {"SPEED": 1}

    def on_turn(self, angle, speed): ...
    def run(self):
        self.on_turn(1, 2)
        return self.config


class Heap:
    def weight(self, dry_only=False):
        return self._select(dry_only)

    def _select(self, dry_only):
        return 1 if dry_only else 2


class Grain(Heap):
    def _select(self, dry_only):
        if dry_only and self.is_wet:
            raise TypeError("it is wet")
        return 1


class Hopper:
    def __init__(self, rings_bell=True):
        self.rings_bell = rings_bell


class Fault:
    def __init__(self, *, cause=None):
        self.cause = cause


class Jam(Fault):
    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)


def oil():
    raise RuntimeError("oil was removed")
