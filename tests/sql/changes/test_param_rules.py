import pytest

from tests.sql.changes.cases import Case, summarize


def signatures(old, new, *expected):
    return Case(f"def f({old}): ...", f"def f({new}): ...", list(expected))


def overloads(*params):
    return "from typing import overload\n" + "".join(
        f"@overload\ndef f({e}): ...\n" for e in params
    )


RENAMING = "from helpers import deprecate_kwarg\n@deprecate_kwarg('size', 'count')\n"
MODEL = "from pydantic import BaseModel, Field\nclass Box(BaseModel{}):\n depth: int = {}\n"
CASES = {
    "model_field_now_ignored": Case(
        MODEL.format("", 1) + " width: int = 2",
        MODEL.format("", 1),
        ["silent param_removed Box width"],
    ),
    "model_field_keeps_its_name_beside_an_alias": Case(
        MODEL.format("", "Field(1)"),
        MODEL.format(", populate_by_name=True", "Field(1, alias='deep')"),
        ["info param_renamed Box depth depth deep"],
    ),
    "renamed_but_read_from_kwargs": Case(
        "def fill(*, colour=1, **more):\n _end(**more)\ndef _end(): ...",
        "def fill(*, color=1, **more):\n if 'colour' in more:\n  color = more['colour']\n"
        "  del more['colour']\n _end(**more)\ndef _end(): ...",
        ["info param_renamed fill colour colour color"],
    ),
    "only_args_takes_no_keyword": Case(
        "def both(*tests, error=None): ...",
        "def both(*tests): ...",
        ["breaking param_removed both error"],
    ),
    "model_field_now_refused": Case(
        MODEL.format(", extra='forbid'", 1) + " width: int = 2",
        MODEL.format(", extra='forbid'", 1),
        ["breaking param_removed Box width"],
    ),
    "model_field_now_extra": Case(
        MODEL.format(", extra='allow'", 1) + " width: int = 2",
        MODEL.format(", extra='allow'", 1),
        ["info? param_removed Box width"],
    ),
    "same": signatures("a, b=1e-5, c='x'", 'a, b=0.00001, c="x"'),
    "removed": signatures("a, b=1", "a", "breaking param_removed f b"),
    "removed_before_others": signatures("a, b=1, c=2", "a, c=2", "breaking param_removed f b"),
    "into_kwargs": signatures("*, a, b=1, **kw", "*, a, **kw", "info? param_removed f b"),
    "kwargs_take_no_position": signatures("a, b=1, **kw", "a, **kw", "breaking param_removed f b"),
    "kwargs_removed": signatures("a, **kw", "a", "breaking param_removed f kw"),
    "kwargs_renamed": signatures("a, *args, **kw", "a, *rest, **options"),
    "catch_all_spelt_out": signatures(
        "*args, **kw",
        "a",
        "info? param_removed f args",
        "info? param_removed f kw",
        "info? param_added f a",
    ),
    "optional_added": signatures("a", "a, b=1", "info param_added f b 1"),
    "required_added": signatures("a", "a, b", "breaking param_added f b"),
    "renamed": signatures("a, size=1", "a, count=1", "breaking param_renamed f size size count"),
    "renamed_with_new_default": signatures(
        "size=1",
        "sizes=2",
        "breaking param_renamed f size size sizes",
        "silent default_changed f size 1 2",
    ),
    "perhaps_another_parameter": signatures(
        "size=1",
        "count=2",
        "breaking param_renamed f size size count",
        "info? default_changed f size 1 2",
    ),
    "renamed_in_two_steps": signatures(
        "old",
        "new=None, *, old=None",
        "info param_renamed f old old new",
        "info param_added f new None",
        "info default_added f old None",
    ),
    "renamed_positional_only": signatures("a, /", "b, /", "info param_renamed f a a b"),
    "renamed_with_a_decorator": Case(
        "def f(size): ...",
        f"{RENAMING}def f(count): ...",
        ["info param_renamed f size size count", "info newly_deprecated f size Use count instead."],
    ),
    "former_name_dropped": Case(
        f"{RENAMING}def f(count): ...", "def f(count): ...", ["breaking param_removed f size"]
    ),
    "replaced": signatures(
        "cuda=False",
        "device='cpu'",
        "breaking param_removed f cuda",
        "info param_added f device 'cpu'",
    ),
    "place_taken_by_a_lookalike_of_another": signatures(
        "unit=0, transaction=0",
        "transaction_id=0, address=0",
        "breaking param_removed f unit",
        "breaking param_removed f transaction",
        "info param_added f transaction_id 0",
        "info param_added f address 0",
    ),
    "several_renamed_in_place": signatures(
        "unit=0, transaction=0",
        "device=0, transaction_id=0",
        "breaking param_renamed f unit unit device",
        "breaking param_renamed f transaction transaction transaction_id",
    ),
    "unrelated_keywords": signatures(
        "*, verbose=None",
        "*, path=None",
        "breaking param_removed f verbose",
        "info param_added f path None",
    ),
    "operator_argument_renamed": Case(
        "class A:\n def __add__(self, x): ...", "class A:\n def __add__(self, other): ...", []
    ),
    "swapped": signatures("a, b", "b, a", "silent param_moved f a 0 1"),
    "inserted": signatures(
        "a=1, b=2", "z=0, a=1, b=2", "silent param_moved f a 0 1", "info param_added f z 0"
    ),
    "keywords_reordered": signatures("*, a, b", "*, b, a"),
    "keyword_only": signatures(
        "a, b=1, c=2",
        "a, *, b=1, c=2",
        "breaking param_kind_changed f b positional_or_keyword keyword_only",
    ),
    "positional_only": signatures(
        "a", "a, /", "breaking param_kind_changed f a positional_or_keyword positional_only"
    ),
    "relaxed": signatures(
        "*, a", "a", "info param_kind_changed f a keyword_only positional_or_keyword"
    ),
    "now_required": signatures("a=1", "a", "breaking default_removed f a 1"),
    "now_optional": signatures("a", "a=1", "info default_added f a 1"),
    "annotation": signatures("a: int", "a: str", "info annotation_changed f a int str"),
    "annotation_respelled": Case(
        "from typing import Optional, Union\ndef f(a: Optional[Union[int, str]]): ...",
        "def f(a: None | str | int): ...",
        [],
    ),
    "became_overloads": Case("def f(a, b=1): ...", overloads("a, b=1", "b, *, a"), []),
    "overloads_reordered": Case(overloads("a", "a, b"), overloads("a, b", "a"), []),
    "overload_dropped": Case(
        overloads("a", "a, b", "a, *, c"), overloads("a", "a, b"), ["breaking param_removed f c"]
    ),
    "inherited_constructor": Case(
        "class A:\n def __init__(self, n=1): ...\nclass B(A): ...",
        "class A:\n def __init__(self, n=2): ...\nclass B(A): ...",
        ["silent default_changed A n 1 2"],
    ),
}


@pytest.mark.parametrize("case", CASES)
def test_case(found, case):
    assert summarize(found[case]) == sorted(CASES[case].expected)


def test_one_star_is_one_row_that_names_every_parameter(found):
    [row] = found["keyword_only"]
    assert (row["params"], row["affects"]) == (["b", "c"], "passing by position")
