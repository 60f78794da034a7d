import inspect

from hypothesis import given
from hypothesis import strategies as st

from sigmart_impact.model.binding import CallSignature, Parameter
from sigmart_impact.model.values import UNKNOWN, Argument, Arguments

FUNCTIONS = [
    lambda: None,
    lambda a, b=1: None,
    lambda a, /, b, *, c: None,
    lambda a=1, /, **more: None,
    lambda a, *rest, b=1, **more: None,
]


def signature_of(function):
    return CallSignature(
        [
            Parameter(
                param.name,
                param.kind.name.lower(),
                param.default is param.empty and not param.kind.name.startswith("VAR"),
            )
            for param in inspect.signature(function).parameters.values()
        ]
    )


@given(st.sampled_from(FUNCTIONS), st.integers(0, 3), st.sets(st.sampled_from("abcd")))
def test_a_call_binds_exactly_when_python_accepts_it(function, count, keywords):
    positional, named = [Argument(UNKNOWN)] * count, dict.fromkeys(keywords, Argument(UNKNOWN))
    try:
        function(*positional, **named)
    except TypeError:
        assert signature_of(function).bind(Arguments(positional, named)) is None
    else:
        passed = signature_of(function).bind(Arguments(positional, named))
        assert len(passed) == count + len(keywords)


def test_a_former_keyword_binds_to_its_parameter():
    signature = CallSignature([Parameter("new", "keyword_only", True, "old")])
    [passed] = signature.bind(Arguments([], {"old": Argument(UNKNOWN)}))
    assert (passed.param, passed.keyword) == ("new", "old")
