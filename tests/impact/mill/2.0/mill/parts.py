from abc import ABC, abstractmethod


class Bin:
    pass


def open_sack(path):
    return Sack()


class Sack:
    def shake(self): ...


class Recipe:
    pass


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
