"""Recognizes common decorators and base classes by name."""

from sigmart_pipelines.readers.syntax.conventions import follows
from sigmart_pipelines.readers.syntax.naming import last_part

_ABSTRACT = {"abstractmethod", "abstractproperty", "abstractclassmethod", "abstractstaticmethod"}
_KEEP_CALL = {
    *_ABSTRACT,
    *("classmethod", "staticmethod", "property", "setter", "getter", "deleter"),
    *("overload", "override", "final", "deprecated", "no_type_check"),
}


def marks_abstract(decorator: str) -> bool:
    """Return whether the decorator marks a method as abstract."""
    return last_part(decorator) in _ABSTRACT


def makes_property(decorator: str) -> bool:
    """Return whether the decorator turns a method into a property."""
    return follows("property", decorator)


def preserves_call_result(decorator: str) -> bool:
    """Return whether the decorator is known not to change the result, as by running a coroutine."""
    return last_part(decorator) in _KEEP_CALL


def is_abstract_base(full_name: str) -> bool:
    """Return whether this base or metaclass makes Python enforce abstract methods."""
    return full_name in ("abc.ABC", "abc.ABCMeta", "typing.Protocol") or full_name.startswith(
        "collections.abc."
    )
