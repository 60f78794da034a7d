"""What the scanner can know about a value, and what remains known where two paths meet.

Values are never changed once made. A constant is represented by its syntax node.
"""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple, TypeAlias

if TYPE_CHECKING:
    from sigmart_pipelines.impact.model.units import Class, Fact, Function, Module

_MAX_CLASSES = 6


class Vague(Enum):
    NOTHING = auto()  # no value has been seen, or only None
    UNKNOWN = auto()  # it could be anything
    MIXED = auto()  # it is known to be different things on different paths
    OTHER = auto()  # it is known not to come from the library
    RELEASE = auto()  # it depends on which release is installed


NOTHING, UNKNOWN, MIXED, OTHER, RELEASE = Vague


@dataclass(slots=True)
class Foreign:
    """A builtin, or a name from a package that is neither the project nor the library."""

    name: str


@dataclass(slots=True)
class Symbol:
    """A module, class or callable of the library."""

    name: str  # by the route that the code took to it
    kind: str
    full_name: str
    receiver: "Value | None" = None
    is_recorded: bool = False  # the site where it was looked up answers for the name's loss


@dataclass(slots=True)
class Instance:
    """An instance of one of these classes of the library."""

    classes: tuple[str, ...]
    is_sure: bool = True  # if not, it may also be something else, such as a list
    holder: "Instance | None" = None  # the instance that it is an attribute of
    route: str | None = None  # that attribute's name, if the library lists members under it


@dataclass(slots=True)
class Method:
    """A bound method of the library, for each class that its receiver may have."""

    options: tuple[Symbol, ...]
    is_sure: bool = True


@dataclass(slots=True)
class Object:
    """An instance of one of the project's classes."""

    cls: "Class"


@dataclass(slots=True)
class Bound:
    """One of the project's functions, with its first argument supplied."""

    function: "Function"


@dataclass(slots=True)
class Super:
    cls: "Class"


@dataclass(slots=True)
class Items:
    """A list, tuple, set or iterator."""

    values: "tuple[Value, ...]"
    is_exact: bool  # if not, the values are only samples of what it holds


@dataclass(slots=True)
class Mapping:
    """A dictionary, as far as its keys are known."""

    changed: "Fact"  # one for each literal; set when it is changed where that cannot be followed
    entries: "dict[str, Argument]"
    maybe: frozenset[str] = frozenset()  # keys that it has on some paths only
    is_open: bool = False  # it may have other keys
    rest: "Value" = UNKNOWN  # what those hold


class Argument(NamedTuple):
    value: "Value"
    node: ast.expr | None = None


@dataclass(slots=True)
class Arguments:
    positional: list[Argument] = field(default_factory=list)
    keywords: dict[str, Argument] = field(default_factory=dict)
    maybe: frozenset[str] = frozenset()
    more_positional: bool = False  # there is a * whose length is unknown
    more_keywords: bool = False  # there is a ** whose keys are unknown

    def then(self, later: "Arguments") -> "Arguments":
        """Those of a partial, followed by those of a call to it."""
        return Arguments(
            self.positional + ([] if self.more_positional else later.positional),
            self.keywords | later.keywords,
            self.maybe | later.maybe,
            self.more_positional or later.more_positional,
            self.more_keywords or later.more_keywords,
        )


@dataclass(slots=True)
class Partial:
    callee: "Value"
    arguments: Arguments
    node: ast.Call


Value: TypeAlias = (
    "Vague | ast.expr | Foreign | Symbol | Instance | Method | Partial | Items | Mapping"
    " | Module | Class | Function | Object | Bound | Super"
)


def is_informative(value: Value) -> bool:
    """Whether learning it could change what is found in the code that uses it."""
    if isinstance(value, Items):
        return any(map(is_informative, value.values))
    return value is RELEASE or not isinstance(value, Vague | ast.expr)


def generalised(value: Value) -> Value:
    """What still holds of a value once code elsewhere may have replaced or resized it."""
    if isinstance(value, ast.expr):
        return NOTHING if is_none(value) else OTHER
    if isinstance(value, Items) and not is_informative(value):
        return OTHER
    return value


def text_of(value: Value) -> str | None:
    """The string, if the value is a constant one."""
    return value.value if isinstance(value, ast.Constant) and isinstance(value.value, str) else None


def is_none(value: Value) -> bool:
    return isinstance(value, ast.Constant) and value.value is None


def join_all(values: Iterable[Value]) -> Value:
    joined: Value = NOTHING
    for value in values:
        joined = join(joined, value)
    return joined


def join(one: Value, other: Value) -> Value:
    """A value that is `one` on some paths and `other` on the rest."""
    if one is other or other is NOTHING:
        return one
    if one is NOTHING or one == other:
        return other
    if one is RELEASE or other is RELEASE:
        return RELEASE
    if one is MIXED or other is MIXED:
        return MIXED
    if one is UNKNOWN or other is UNKNOWN:
        return _doubted(other if one is UNKNOWN else one)
    if is_none(one) or is_none(other):  # nothing is called on None
        value = other if is_none(one) else one
        return generalised(value) if isinstance(value, ast.expr) else value
    if type(one) is type(other) and (alike := _join_alike(one, other)):
        return alike
    is_plain = [e is OTHER or isinstance(e, ast.expr | Items | Mapping) for e in (one, other)]
    return OTHER if all(is_plain) else MIXED


def _doubted(value: Value) -> Value:
    """It does reach the code on one path, but what comes on another is unknown."""
    if isinstance(value, Instance | Method):
        return replace(value, is_sure=False)
    if isinstance(value, Mapping):
        return replace(value, is_open=True)
    if isinstance(value, Items):
        return replace(value, is_exact=False)
    return value if is_informative(value) else UNKNOWN


def _join_alike(one: Value, other: Value) -> "Value | None":
    match one, other:
        case Instance() as a, Instance() as b:
            classes = tuple(dict.fromkeys(a.classes + b.classes))
            return (
                Instance(classes, a.is_sure and b.is_sure) if classes[_MAX_CLASSES:] == () else None
            )
        case Symbol() as a, Symbol() as b if a.full_name == b.full_name:
            return a
        case Items() as a, Items() as b:
            if a.is_exact and b.is_exact and len(a.values) == len(b.values):
                return Items(tuple(map(join, a.values, b.values)), True)
            return Items((join_all(a.values + b.values),), False)
        case Mapping() as a, Mapping() as b:
            return _join_mappings(a, b)
    return None


def _join_mappings(a: Mapping, b: Mapping) -> Mapping:
    entries = {
        key: entry if entry == b.entries[key] else Argument(join(entry.value, b.entries[key].value))
        for key, entry in a.entries.items()
        if key in b.entries
    }
    maybe = a.maybe | b.maybe | (a.entries.keys() ^ b.entries.keys())
    return Mapping(a.changed, entries, maybe, a.is_open or b.is_open, join(a.rest, b.rest))
