"""What common decorators and bases are known to do, by their names."""

import re

from sigmart_pipelines.readers.syntax.naming import last_part

_ABSTRACT = {"abstractmethod", "abstractproperty", "abstractclassmethod", "abstractstaticmethod"}
_PROPERTY = re.compile(
    r"(property|cache_?readonly|reify|lazy_?attr\w*|memoized_attribute)$", re.IGNORECASE
)
_KEEP_CALL = {
    *_ABSTRACT,
    *("classmethod", "staticmethod", "property", "setter", "getter", "deleter"),
    *("overload", "override", "final", "deprecated", "no_type_check"),
}


def marks_abstract(decorator: str) -> bool:
    return last_part(decorator) in _ABSTRACT


def makes_property(decorator: str) -> bool:
    return _PROPERTY.search(decorator) is not None


def keeps_call(decorator: str) -> bool:
    """Whether a call still gives what the `def` gives. Another decorator may run a coroutine."""
    return last_part(decorator) in _KEEP_CALL


def is_abstract_base(full_name: str) -> bool:
    """Whether this base or metaclass makes Python refuse a class with an abstract method."""
    return full_name in ("abc.ABC", "abc.ABCMeta", "typing.Protocol") or full_name.startswith(
        "collections.abc."
    )
