"""What becomes of a sentinel, and how the results of several paths through the code combine."""

from collections.abc import Sequence
from typing import NamedTuple

from sigmart_pipelines.readers.source.infer.defaults.constants import EffectiveValue


class Computed(NamedTuple):
    """The sentinel is replaced by a value that is not a single constant."""

    setting: str | None = None  # the one that supplies the value
    branches: tuple[EffectiveValue, ...] = ()  # the constants that it may be, with their conditions


COMPUTED = Computed()
Outcome = EffectiveValue | Computed | None  # None means that the sentinel is never replaced


def combine(outcomes: Sequence[Outcome]) -> Outcome:
    """Return the constant on which all paths agree. None if none of them replaces the sentinel."""
    values = [outcome for outcome in outcomes if isinstance(outcome, EffectiveValue)]
    if len(values) == len(outcomes) and len({value.text for value in values}) == 1:
        return add_conditions(values[0], *(part for value in values for part in value.when))
    settings = (outcome.setting for outcome in outcomes if isinstance(outcome, Computed))
    return Computed(next(filter(None, settings), None)) if any(outcomes) else None


def add_conditions(value: EffectiveValue, *conditions: str) -> EffectiveValue:
    """Return the value, as one that applies only under these conditions too."""
    return value._replace(when=tuple(dict.fromkeys([*conditions, *value.when])))


def combine_branches(tests: tuple[str, str] | None, first: Outcome, second: Outcome) -> Outcome:
    """Combine the two branches of a test. `tests` has the condition of each, if it can be shown."""
    outcome = combine([first, second])
    if not isinstance(outcome, Computed) or tests is None:
        return outcome
    branches: list[EffectiveValue] = []
    for test, branch in zip(tests, (first, second), strict=True):
        values = branch.branches if isinstance(branch, Computed) else [branch] if branch else []
        branches += [add_conditions(value, test) for value in values]
    return outcome._replace(branches=tuple(branches))
