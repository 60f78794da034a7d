"""Changed defaults of keywords behind **kwargs, and of parameters that depend on others."""

import sigmart
from tests.support import write_files, write_wheel

LIBRARY = """
def send(url, timeout={timeout}): ...
def get(url, **kwargs):
    return send(url, **kwargs)
def split(test=None, train=None):
    if test is None and train is None:
        test = {share}
    return test, train
"""
PROJECT = """\
import web
web.get("a")
web.get("a", timeout=1)
web.split()
web.split(train=0.5)
"""


def test_only_the_calls_to_which_the_default_applied_are_affected(tmp_path, home):
    for version, timeout, share in (("1.0", 5, 0.25), ("2.0", 9, 0.5)):
        code = LIBRARY.format(timeout=timeout, share=share)
        sigmart.run(write_wheel(tmp_path, "web", version, {"web/__init__.py": code}), home=home)
    project = write_files(tmp_path / "project", {"main.py": PROJECT})
    found = sigmart.impact(project, upgrade=("web", "1.0", "2.0"), all=True, home=home)
    assert found.select("line", "severity", "param", "old", "keep").sort("line").rows() == [
        (2, "silent", "timeout", "5", "timeout=5"),
        (4, "silent", "test", "0.25", None),
        (5, "info", "test", "0.25", None),
    ]
