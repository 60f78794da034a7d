"""A decorated function has the signature by which it can really be called."""

import pytest

from tests.pipelines.readers.source.packages import module_of

DECORATORS = """
import asyncio, functools
from asgiref.sync import async_to_sync

def repeated(action):
    def again(tries, *args, pause=0.5, **kwargs):
        return [action(*args, **kwargs) for _ in range(tries)]
    return again

def each(unit):
    def decorate(measure):
        def many(rooms, rounded=True):
            return [measure(a, b) for a, b in rooms]
        return functools.wraps(measure)(many)
    return decorate

class Fixed:
    def __call__(self, measure):
        return lambda: measure(2, 3)

def logged(action):
    @functools.wraps(action)
    def log(first, *args, **kwargs):
        return action(first, *args, **kwargs)
    return log

def optional(action):
    def nothing(): ...
    if action.__doc__:
        return action
    return nothing

def blocking(job):
    @functools.wraps(job)
    def wait(*args, **kwargs):
        return asyncio.get_event_loop().run_until_complete(job(*args, **kwargs))
    return wait

def threaded(job):
    async def start(*args, **kwargs):
        return await asyncio.to_thread(job, *args, **kwargs)
    return start

async def fetch(a, b=1): ...
"""
CASES = {
    "@repeated\ndef f(a, b=1): ...": ("tries a b=1 pause=0.5", None),
    "@each('m')\ndef f(a, b): ...": ("rooms rounded=True", None),
    "@Fixed()\ndef f(a, b): ...": ("", False),
    "@repeated\n@each('m')\ndef f(a, b): ...": ("tries rooms rounded=True pause=0.5", None),
    "@logged\nasync def f(a, b=1): ...": ("a b=1", True),
    "@optional\ndef f(a, b=1): ...": ("a b=1", None),
    "@blocking\nasync def f(a, b=1): ...": ("a b=1", False),
    "@threaded\ndef f(a, b=1): ...": ("a b=1", True),
    "@async_to_sync\nasync def f(a, b=1): ...": ("a b=1", False),
    "f = blocking(fetch)": ("a b=1", False),
    "f = async_to_sync(fetch)": ("a b=1", False),
    "f = repeated(fetch)": ("tries a b=1 pause=0.5", None),
}


@pytest.mark.parametrize("code", CASES)
def test_the_wrapper_decides_the_parameters_and_whether_to_await(tmp_path, code):
    [found] = [s for s in module_of(tmp_path, DECORATORS + code).signatures if s.name == "f"]
    params = [f"{p.name}={p.default.value}" if p.default else p.name for p in found.params]
    assert (" ".join(params), found.is_async) == CASES[code]
    assert None not in [param.has_default for param in found.params]


def test_a_click_command_is_not_called_as_its_function_is(tmp_path):
    module = module_of(tmp_path, "import click\n@click.command()\ndef main(url): ...")
    assert (module.signatures, [variable.name for variable in module.variables]) == ([], ["main"])


def test_the_body_does_not_explain_the_none_of_a_wrapper(tmp_path):
    code = "def timed(f):\n def run(limit=None): return f(limit or 9)\n return run\n"
    [_, found] = module_of(tmp_path, code + "@timed\ndef wait(limit=5): ...").signatures
    assert (found.params[0].default.value, found.params[0].default.effective) == ("None", None)
