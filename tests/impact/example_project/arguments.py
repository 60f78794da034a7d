"""Arguments that arrive by *, ** and functools.partial."""

import functools
from functools import partial

from elsewhere import anything
from shop import Model, read

SET = {"trees": 5}
UNSET = dict(depth=2)
CHANGED_ELSEWHERE = {"depth": 2}

Model(**SET)
Model(**UNSET)  # silent trees
Model(**{**UNSET, **SET})
Model(**UNSET | {"seed": 1})  # silent trees
Model(*(1, 2))
Model(*[1])  # silent trees
Model(*anything)  # info trees
Model(**anything)  # info trees
read("a", **{"squeeze": True}, **anything)  # breaking squeeze


def change():
    CHANGED_ELSEWHERE["trees"] = 3


def use():
    return Model(**CHANGED_ELSEWHERE)  # info trees


def built(flag, **more):
    options = {}
    Model(**options)  # silent trees
    options["trees"] = 1
    Model(**options)
    del options["trees"]
    Model(**options)  # silent trees
    if flag:
        options.update(trees=2)
    Model(**options)  # info trees
    return Model(**more)  # info trees


handed_on = functools.partial(Model, depth=2)  # silent trees
completed = partial(Model, depth=2)
completed(trees=3)
left_alone = partial(Model, 2)
left_alone(seed=1)  # silent trees
left_alone(3)
list(map(Model, [1, 2]))  # silent trees


def always(path, **options):
    return read(path, **options)  # breaking squeeze


def sometimes(path, **options):
    return read(path, **options)  # info squeeze


def taken_out(path, **options):
    options.pop("squeeze")
    return read(path, **options)


def named(path, squeeze, **options):
    return read(path, **options)


def guarded(path, **options):
    return read(path, **options)  # info squeeze


always("a", squeeze=True)
sometimes("a", squeeze=True)
sometimes("a")
taken_out("a", squeeze=True)
named("a", squeeze=True)
try:
    guarded("a", squeeze=True)
except TypeError:
    pass
