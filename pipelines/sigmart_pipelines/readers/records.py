"""The records that every reader produces.

A field with the same name as a column of the record's table is stored in that column. The table
declarations in `sigmart_warehouse.schema` describe each one. None means unknown or absent.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

ParamKind = Literal[
    "positional_only", "positional_or_keyword", "var_positional", "keyword_only", "var_keyword"
]
CallableKind = Literal["function", "method", "classmethod", "staticmethod", "property", "class"]
Role = Literal["def", "overload", "implementation", "getter", "setter", "deleter", "variable"]
ExportedBy = Literal["all", "package", "star", "alias", "private_module", "private_target"]
Origin = Literal[
    "signature",
    "constant",
    "body",
    "attribute",
    "warning",
    "docstring",
    "passed_on",
    "computed",
    "kept",
    "compiled",
    "sentinel",
]
ChoicesEvidence = Literal["validation", "constraints", "literal", "enum", "docstring"]
DeprecationEvidence = Literal["decorator", "warning", "module_getattr", "docstring", "sentinel"]
KeywordEvidence = Literal["read", "forwarded", "typed_dict", "docstring"]
OtherKeywords = Literal["rejected", "ignored"]
Severity = Literal["info", "warning", "error"]
OWN_CLASS = "{class}"  # in a message, the name of the class whose method was called


class Default(NamedTuple):
    """A parameter's default: as written, as documented, and as it takes effect."""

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
    effective_when: str | None = None
    setting: str | None = None


UNKNOWN_DEFAULT = Default()


class Param(NamedTuple):
    """One parameter of a signature."""

    name: str | None
    kind: ParamKind | None
    annotation: str | None
    has_default: bool | None
    default: Default | None = None  # set exactly when has_default is true
    is_receiver: bool = False
    deprecated: str | None = None
    former_name: str | None = None
    warns_if_positional: bool | None = None
    choices: Sequence[str] | None = None
    choices_evidence: ChoicesEvidence | None = None
    choices_enforced: bool | None = None
    numeric_range: str | None = None
    description: str | None = None


class Keyword(NamedTuple):
    """A keyword that a signature accepts through `**kwargs`."""

    evidence: KeywordEvidence
    taken_by: str
    param: Param


class Signature(NamedTuple):
    """One signature of a callable. An overloaded function has several."""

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
    summary: str | None = None
    keywords: Sequence[Keyword] = ()
    other_keywords: OtherKeywords | None = None
    forwards_to: str | None = None
    wraps: str | None = None
    stray_docs: Sequence[str] | None = None
    only_raises: bool | None = None
    own_calls: Sequence[str] | None = None


class Class(NamedTuple):
    """A class, with its bases and its method resolution order."""

    full_name: str
    name: str
    owner: str | None
    bases: list[str]
    mro: list[str]
    line: int | None = None
    deprecated: str | None = None
    summary: str | None = None


class Variable(NamedTuple):
    """An attribute of a module or class that is not a function or class definition."""

    full_name: str
    name: str
    owner: str | None
    annotation: str | None = None
    value: str | None = None
    alias_of: str | None = None
    instance_of: str | None = None
    is_accessor: bool = False
    aliased_type: str | None = None
    line: int | None = None


class CrossRef(NamedTuple):
    """A name that a module imports, and the reason that it is public, if it is."""

    name: str
    target: str
    exported_by: ExportedBy | None
    is_own_use: bool | None = None


class Deprecation(NamedTuple):
    """The deprecation of an object, or of one of its parameters."""

    message: str
    evidence: DeprecationEvidence
    since: str | None = None
    removal: str | None = None
    replacement: str | None = None
    param: str | None = None
    full_name: str = ""


class CallWarning(NamedTuple):
    """A warning that a call can give, or an error with which it refuses an argument."""

    param: str | None
    trigger: str
    values: tuple[str, ...] | None
    condition: str | None
    category: str | None
    message: str
    since: str | None
    removal: str | None
    replacement: str | None
    helper: str | None
    is_error: bool = False
    full_name: str = ""


class DeadName(NamedTuple):
    """A name that the code still mentions, but that fails whenever it is used."""

    full_name: str
    evidence: Literal["only_raises", "proxy", "refused", "missing_target"]
    message: str | None = None


class Diagnostic(NamedTuple):
    """A problem, repair or gap that a reader reports about an input."""

    origin: str
    severity: Severity  # an error also counts as a rejected input
    code: str
    message: str
    name: str | None = None


@dataclass
class Module:
    """A module, with everything that it defines and imports."""

    module: str
    is_read: bool | None = True
    is_package: bool | None = None
    file: str | None = None
    is_open: bool = False
    classes: list[Class] = field(default_factory=list)
    signatures: list[Signature] = field(default_factory=list)  # overloads in source order
    variables: list[Variable] = field(default_factory=list)
    cross_refs: list[CrossRef] = field(default_factory=list)
    deprecations: list[Deprecation] = field(default_factory=list)
    warnings: list[CallWarning] = field(default_factory=list)
    dead_names: list[DeadName] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)


@dataclass
class Extract:
    """Everything that one input says about one library."""

    library: str
    modules: Iterable[Module]  # preferably lazy, so that an unwanted library is never read
    knows_defaults: bool
    version: str | None = None
    distribution: str | None = None
    is_complete: bool = False
    diagnostics: list[Diagnostic] = field(default_factory=list)  # may grow while modules are read
    python_version: str | None = None
