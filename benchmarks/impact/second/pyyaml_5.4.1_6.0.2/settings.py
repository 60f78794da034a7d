"""Reading settings."""

import yaml
from yaml import load_all


def check_load():
    return yaml.load("a: 1")  # ?


def check_load_with_loader():
    return yaml.load("a: 1", yaml.SafeLoader)  # ?


def check_many():
    return list(load_all("a: 1"))  # ?


def check_safe():
    return yaml.safe_load("a: 1")  # ?


def check_dump():
    return yaml.dump({"b": [1], "a": 2})  # ?
