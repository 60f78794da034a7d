from abc import ABC, abstractmethod


class Bin:
    pass


def open_sack(path):
    return Sack()


class Sack:
    def tie(self): ...
    def shake(self): ...


class Recipe:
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


class Hopper:
    def __init__(self, is_covered=True):
        self.is_covered = is_covered


class Jam:
    def __init__(self, cause=None):
        self.cause = cause


def oil():
    return 1
