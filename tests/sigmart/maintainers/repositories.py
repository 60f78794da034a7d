"""A git repository with two releases of a library in a src layout."""

import os
import subprocess

from tests.support import write_files

OLD = """import warnings
RATE = 1
def pay(amount, tip=0): ...
def void():
    warnings.warn("void is deprecated", DeprecationWarning)
def refund(amount): ...
def bill(amount, fax=None, cc=None):
    if fax is not None:
        warnings.warn("fax is deprecated", DeprecationWarning)
def add(a, b=1): ...
def cut(a, c=1): ...
def mix(a, d=1): ...
"""
NEW = """def add(a, *, b=1): ...
def cut(a, *, c=1): ...
def mix(a, *, d=1): ...
def pay(amount, tip=5): ...
def bill(amount): ...
class Till:
    def __init__(self, coins=[]): ...
"""


def git(folder, *arguments):
    settings = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
    env = {**os.environ, "GIT_CONFIG_GLOBAL": os.devnull}
    command = ["git", *settings, *map(str, arguments)]
    return subprocess.run(command, cwd=folder, env=env, check=True, capture_output=True).stdout


def commit(folder, files, tag):
    write_files(folder, files)
    git(folder, "add", "-A")
    git(folder, "commit", "-m", tag)
    git(folder, "tag", tag)


def create_shop(folder):
    folder.mkdir(exist_ok=True)
    git(folder, "init", "-b", "main")
    files = {"pyproject.toml": '[project]\nname = "shop"', "src/shop/__init__.py": OLD}
    commit(folder, {**files, "src/shop/fast.pyi": "def go(): ..."}, "v1.2.0")
    commit(folder, {"src/shop/__init__.py": NEW, "src/shop/fast.pyi": ""}, "v1.3.0")
    return folder
