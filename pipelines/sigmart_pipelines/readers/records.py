"""What every reader produces. A field named like a column of its table is stored there."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

ParamKind = Literal[
    "positional_only", "positional_or_keyword", "var_positional", "keyword_only", "var_keyword"
]
CallableKind = Literal["function", "method", "classmethod", "staticmethod", "property", "class"]
Role = Literal["def", "overload", "implementation", "getter", "setter", "deleter", "variable"]
ExportedBy = Literal["all", "package", "star", "alias", "private_module", "private_target"]
Origin = Literal["signature", "constant", "body", "docstring", "passed_on", "computed", "kept"]
Severity = Literal["info", "warning", "error"]


class Default(NamedTuple):
    text: str | None = None
    value: str | None = None
    value_type: str = "unknown"
    number: float | None = None
    documented: str | None = None
    effective: str | None = None
    effective_from: Origin | None = None
    effective_file: str | None = None
    effective_line: int | None = None
    resolved: str | None = None


UNKNOWN_DEFAULT = Default()


class Param(NamedTuple):
    name: str | None
    kind: ParamKind | None
    annotation: str | None
    has_default: bool | None
    default: Default | None = None  # set exactly when has_default is true
    is_receiver: bool = False
    deprecated: str | None = None
    former_name: str | None = None
    warns_if_positional: bool | None = None


class Signature(NamedTuple):
    full_name: str
    name: str
    owner: str | None
    kind: CallableKind | None
    role: Role
    params: Sequence[Param]
    return_type: str | None = None
    line: int | None = None
    deprecated: str | None = None
    returns: str | None = None
    is_async: bool | None = None
    is_abstract: bool | None = None


class Class(NamedTuple):
    full_name: str
    name: str
    owner: str | None
    bases: list[str]
    mro: list[str]
    line: int | None = None
    deprecated: str | None = None


class Variable(NamedTuple):
    full_name: str
    name: str
    owner: str | None
    annotation: str | None = None
    value: str | None = None
    alias_of: str | None = None
    instance_of: str | None = None
    is_accessor: bool = False


class CrossRef(NamedTuple):
    name: str
    target: str
    exported_by: ExportedBy | None


class Diagnostic(NamedTuple):
    origin: str
    severity: Severity  # an error also counts as a rejected input
    code: str
    message: str
    name: str | None = None


@dataclass
class Module:
    module: str
    is_read: bool | None = True
    is_package: bool | None = None
    file: str | None = None
    is_open: bool = False
    classes: list[Class] = field(default_factory=list)
    signatures: list[Signature] = field(default_factory=list)  # those of one name in source order
    variables: list[Variable] = field(default_factory=list)
    cross_refs: list[CrossRef] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)


@dataclass
class Extract:
    """One library as one input describes it."""

    library: str
    modules: Iterable[Module]  # best lazy: a library that the user did not ask for is never read
    knows_defaults: bool
    version: str | None = None
    distribution: str | None = None
    is_complete: bool = False
    diagnostics: list[Diagnostic] = field(default_factory=list)  # may grow while modules are read
