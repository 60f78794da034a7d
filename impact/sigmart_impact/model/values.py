"""Abstract values, and how they are joined where two code paths meet.

Values are never modified after they are created. A constant is represented by its syntax node.
"""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import Any, NamedTuple, TypeAlias

_MAX_CLASSES = 6


class Sentinel(Enum):
    """The abstract values that carry no detail."""

    NOTHING = auto()  # no value has been seen, or only None
    UNKNOWN = auto()  # it could be anything
    MIXED = auto()  # it is known to be different things on different paths
    OTHER = auto()  # it is known not to come from the library


NOTHING, UNKNOWN, MIXED, OTHER = Sentinel


@dataclass(slots=True)
class VersionDependent:
    """A value that depends on which release is installed, such as the result of a version check."""

    outcomes: tuple[Any, Any] | None = None  # under the old and the new release, if known


VERSION_DEPENDENT = VersionDependent()


@dataclass(slots=True)
class External:
    """A builtin, or a name from a package that is neither the project nor the library."""

    name: str


@dataclass(slots=True)
class Symbol:
    """A module, class or callable of the library."""

    name: str  # the dotted name by which the code reached it
    kind: str
    full_name: str
    receiver: "Value | None" = None
    is_recorded: bool = False  # an earlier site looked it up, and will report its removal
    is_certain: bool = True  # if false, it is something unknown on other code paths


@dataclass(slots=True)
class Instance:
    """An instance of one of these classes of the library."""

    classes: tuple[str, ...]
    is_certain: bool = True  # if false, it may also be something else, such as a list
    parent: "Instance | None" = None  # the instance that it is an attribute of
    access_path: str | None = None  # that attribute's name, if it is an accessor
    later_classes: tuple[str, ...] = ()  # what the new release declares instead, if that differs
    is_assumed: bool = False  # the name was declared as this, and then assigned something unknown


@dataclass(slots=True)
class BoundMethod:
    """A bound method of the library, with one option per possible class of the receiver."""

    options: tuple[Symbol, ...]
    is_certain: bool = True
    is_assumed: bool = False  # as in `Instance`


class ProjectValue:
    """One of the project's own modules, classes, functions or instances, which `units` defines."""

    __slots__ = ()


@dataclass(slots=True)
class SequenceValue:
    """A list, tuple, set or iterator."""

    values: "tuple[Value, ...]"
    is_exact: bool  # if false, the values are only samples of the content


@dataclass(slots=True)
class DictValue:
    """A dictionary, with the keys that are known."""

    origin: ast.AST  # where it is created; all its changes that cannot be tracked are noted there
    entries: "dict[str, Argument]"
    maybe: frozenset[str] = frozenset()  # keys that it has on some paths only
    is_open: bool = False  # it may have other keys
    rest: "Value" = UNKNOWN  # the value of those other keys


class Argument(NamedTuple):
    """An argument's abstract value, and the expression that it came from."""

    value: "Value"
    node: ast.expr | None = None


@dataclass(slots=True)
class Arguments:
    """The arguments of a call, as far as they are known."""

    positional: list[Argument] = field(default_factory=list)
    keywords: dict[str, Argument] = field(default_factory=dict)
    maybe: frozenset[str] = frozenset()
    more_positional: bool = False  # there is a * whose length is unknown
    more_keywords: bool = False  # there is a ** whose keys are unknown

    def then(self, later: "Arguments") -> "Arguments":
        """Combine a partial's arguments with those of a later call to it."""
        return Arguments(
            self.positional + ([] if self.more_positional else later.positional),
            self.keywords | later.keywords,
            self.maybe | later.maybe,
            self.more_positional or later.more_positional,
            self.more_keywords or later.more_keywords,
        )


@dataclass(slots=True)
class Partial:
    """The result of `functools.partial`."""

    callee: "Value"
    arguments: Arguments
    node: ast.Call


Value: TypeAlias = (
    Sentinel
    | ast.expr
    | External
    | Symbol
    | Instance
    | BoundMethod
    | Partial
    | SequenceValue
    | DictValue
    | VersionDependent
    | ProjectValue
)


def is_informative(value: Value) -> bool:
    """Check whether the value could change what is found in the code that uses it."""
    if isinstance(value, SequenceValue):
        return any(map(is_informative, value.values))
    return not isinstance(value, Sentinel | ast.expr)


def generalize(value: Value) -> Value:
    """Drop the details that may no longer hold after other code has changed the value."""
    if isinstance(value, ast.expr):
        return NOTHING if is_none(value) else OTHER
    if isinstance(value, SequenceValue) and not is_informative(value):
        return OTHER
    return value


def constant_string(value: Value) -> str | None:
    """Return the string if the value is a string constant, otherwise None."""
    return value.value if isinstance(value, ast.Constant) and isinstance(value.value, str) else None


def is_none(value: Value) -> bool:
    """Check whether the value is the constant None."""
    return isinstance(value, ast.Constant) and value.value is None


def join_all(values: Iterable[Value]) -> Value:
    """Join any number of values. The result for no values is NOTHING."""
    joined: Value = NOTHING
    for value in values:
        joined = join(joined, value)
    return joined


def join(one: Value, other: Value) -> Value:
    """Compute the value that is `one` on some code paths and `other` on the rest."""
    if one is other or other is NOTHING:
        return one
    if one is NOTHING or one == other:
        return other
    if isinstance(one, VersionDependent) or isinstance(other, VersionDependent):
        return VERSION_DEPENDENT
    if one is MIXED or other is MIXED:
        return MIXED
    if one is UNKNOWN or other is UNKNOWN:
        return _mark_uncertain(other if one is UNKNOWN else one)
    if is_none(one) or is_none(other):  # code cannot call methods on None
        value = other if is_none(one) else one
        return generalize(value) if isinstance(value, ast.expr) else value
    if type(one) is type(other) and (joined := _join_same_type(one, other)):
        return joined
    is_plain = [
        value is OTHER or isinstance(value, ast.expr | SequenceValue | DictValue)
        for value in (one, other)
    ]
    return OTHER if all(is_plain) else MIXED


def _mark_uncertain(value: Value) -> Value:
    """Join a value with UNKNOWN: keep it, but mark it as uncertain."""
    if isinstance(value, Instance | BoundMethod | Symbol):
        return replace(value, is_certain=False)
    if isinstance(value, DictValue):
        return replace(value, is_open=True)
    if isinstance(value, SequenceValue):
        return replace(value, is_exact=False)
    return value if is_informative(value) else UNKNOWN


def _join_same_type(one: Value, other: Value) -> "Value | None":
    match one, other:
        case Instance() as left, Instance() as right:
            classes = tuple(dict.fromkeys(left.classes + right.classes))
            return (
                Instance(
                    classes,
                    left.is_certain and right.is_certain,
                    is_assumed=left.is_assumed and right.is_assumed,
                )
                if classes[_MAX_CLASSES:] == ()
                else None
            )
        case Symbol() as left, Symbol() as right if left.full_name == right.full_name:
            return right if left.is_certain and not right.is_certain else left
        case SequenceValue() as left, SequenceValue() as right:
            if left.is_exact and right.is_exact and len(left.values) == len(right.values):
                return SequenceValue(tuple(map(join, left.values, right.values)), is_exact=True)
            return SequenceValue((join_all(left.values + right.values),), is_exact=False)
        case DictValue() as left, DictValue() as right:
            return _join_mappings(left, right)
    return None


def _join_mappings(left: DictValue, right: DictValue) -> DictValue:
    entries = {
        key: entry
        if entry == right.entries[key]
        else Argument(join(entry.value, right.entries[key].value))
        for key, entry in left.entries.items()
        if key in right.entries
    }
    maybe = left.maybe | right.maybe | (left.entries.keys() ^ right.entries.keys())
    return DictValue(
        left.origin, entries, maybe, left.is_open or right.is_open, join(left.rest, right.rest)
    )
