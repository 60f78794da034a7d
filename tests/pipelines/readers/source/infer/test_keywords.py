"""The keywords behind **kwargs, as the reader finds them."""

import pytest

from tests.pipelines.readers.source.packages import module_of

SEND = "def send(url, timeout=5, retries=None): ...\n"
SESSION = """
class Session:
    def __enter__(self): return self
    def send(self, url, timeout=5): ...
"""


def keywords_of(folder, code):
    """The keywords of `f`, each as its evidence and its effective default."""
    [signature] = [found for found in module_of(folder, code).signatures if found.name == "f"]
    return {
        param.name: f"{evidence} {getattr(param.default, 'effective', None) or '?'}"
        for evidence, _, param in signature.keywords
    }


@pytest.mark.parametrize(
    "code",
    [
        "def f(**kw):\n    with Session() as session:\n        session.send('u', **kw)",
        "def f(**kw):\n    session = Session()\n    session.send(url='u', **kw)",
        "def f(**kw): Session().send('u', **kw)",
        "def f(session: Session, **kw): session.send('u', **kw)",
        "SHARED = Session()\ndef f(**kw): SHARED.send('u', **kw)",
        "def current() -> Session: ...\ndef f(**kw): current().send('u', **kw)",
        "def _get(*args, **kw): Session().send(*args, **kw)\ndef f(url, **kw): _get(url, **kw)",
        "def f(**kw):\n    from kit import Session as S\n    S().send('u', **kw)",
        "def f(**kw):\n    options = dict(kw)\n    Session().send('u', **options)",
        "def f(**kw):\n    kw['url'] = 'u'\n    Session().send(**kw)",
        "def f(**kw): return partial(Session().send, 'u', **kw)",
        "def f(**kw):\n    print(kw.get('timeout'))\n    Session().send('u', **kw)",
        "class Sub(Session):\n    def f(self, **kw): super().send('u', **kw)",
        "class Api:\n    def __init__(self): self.it = Session()\n"
        "    def f(self, **kw): self.it.send('u', **kw)",
        "class Job:\n    def __init__(self, timeout=5): ...\n"
        "    @classmethod\n    def f(cls, **kw): return cls(**kw)",
        "from dataclasses import dataclass\n@dataclass\nclass Job:\n    url: str\n"
        "    timeout: int = 5\ndef f(**kw): return Job('u', **kw)",
        "def _take(options): return options.pop('timeout', 5)\ndef f(**kw): _take(kw)",
    ],
)
def test_keywords_are_followed_to_what_takes_them(tmp_path, code):
    assert keywords_of(tmp_path, SESSION + code) == {"timeout": "forwarded 5"}


@pytest.mark.parametrize(
    ("body", "timeout"),
    [
        ("kw.setdefault('timeout', 9)", "read 9"),
        ("if 'timeout' not in kw:\n        kw['timeout'] = 9", "read 9"),
        ("kw = {'timeout': 9, **kw}", "read 9"),
        ("wait = kw.pop('timeout', None)\n    if wait is None:\n        wait = 9", "read 9"),
        ("wait = kw.pop('timeout', None) or 9", "read 9"),
        ("wait = kw.pop('timeout', slow)", "read ?"),
        ("if slow:\n        kw.setdefault('timeout', 9)", "read ?"),
        ("if slow:\n        kw['timeout'] = 9", "forwarded ?"),
        ("kw.update(slow)", "forwarded ?"),
        ("kw = {**slow, **kw}", "forwarded ?"),
        ("kw = tidy(kw)", "forwarded ?"),
        ("if slow:\n        return other(**kw)", "forwarded ?"),
        ("kw['timeout'] = 9", None),
        ("if 'timeout' in kw:\n        raise TypeError", None),
        ("kw = dict(kw, timeout=9)", None),
    ],
)
def test_what_the_body_does_on_the_way_decides_the_default(tmp_path, body, timeout):
    code = f"{SEND}def other(timeout=7): ...\ndef f(slow, **kw):\n    {body}\n    send('u', **kw)"
    assert keywords_of(tmp_path, code).get("timeout") == timeout


@pytest.mark.parametrize(
    "code",
    [
        "def f(**kw):\n    def inner(**kw): Session().send('u', **kw)\n    return inner",
        "class Sub(Session):\n    def send(self, url): ...\n"
        "def f(session: Session, **kw): session.send('u', **kw)",
        "class Base(Session):\n    def f(self, **kw): self.send('u', **kw)\n"
        "class Sub(Base):\n    def send(self, url): ...",
        "def stop(): ...\ndef f(**kw):\n    Session().send('u', **kw)\n    stop(**kw)",
    ],
)
def test_a_keyword_that_may_be_refused_is_not_listed(tmp_path, code):
    assert keywords_of(tmp_path, SESSION + code) == {}


@pytest.mark.parametrize(
    "stay",
    [
        "class Extras(TypedDict, total=False):\n    nights: int\n"
        "class Stay(Extras):\n    guest: 'str'\n    meal: NotRequired[bool]",
        "Stay = TypedDict('Stay', {'guest': Required[str], 'nights': int, 'meal': bool},"
        " total=False)",
    ],
)
def test_the_keys_of_a_typed_dict_are_keywords(tmp_path, stay):
    module = module_of(tmp_path, f"{stay}\ndef f(**kw: Unpack[Stay]): kw.get('nights', 1)")
    assert {
        (found.evidence, *found.param[:4], found.param.default and found.param.default.value)
        for found in module.signatures[0].keywords
    } == {
        ("typed_dict", "guest", "keyword_only", "str", False, None),
        ("typed_dict", "nights", "keyword_only", "int", True, "1"),
        ("typed_dict", "meal", "keyword_only", "bool", True, None),
    }


@pytest.mark.parametrize(
    ("params", "doc", "body", "is_listed"),
    [
        ("**kw", ":param size=5: How many.\n:param \\\\**more: Others.", "run(**kw)", True),
        ("**kw", "Args:\n    size: How many. Defaults to 5.", "run(**kw)", True),
        ("*a, **kw", "Keyword Args:\n    size: How many. Defaults to 5.", "run(*a, **kw)", True),
        ("*a, **kw", "Args:\n    size: How many. Defaults to 5.", "run(*a, **kw)", True),
        ("*a, **kw", "Args:\n    size: How many.", "run(*a, **kw)", False),
        ("sizes, **kw", ":param size=5: How many.", "run(**kw)", False),
        ("**kw", "Attributes:\n    size: How many. Defaults to 5.", "run(**kw)", False),
        ("**kw", ":param size=5: How many.", "assert not kw", False),
    ],
)
def test_a_keyword_that_only_the_docstring_lists(tmp_path, params, doc, body, is_listed):
    found = keywords_of(tmp_path, f'def f({params}):\n    """Run.\n\n{doc}\n"""\n    {body}')
    assert found == ({"size": "docstring 5"} if is_listed else {})


def test_a_default_is_unknown_if_the_forwarder_passes_what_it_depends_on(tmp_path):
    code = (
        "def split(test=None, train=None):\n    if test is None and train is None:\n"
        "        test = 0.25\ndef f(**kw): split(train=0.5, **kw)"
    )
    assert keywords_of(tmp_path, code) == {"test": "forwarded ?"}
