"""The outline of a module: what its statements bind, before any name is followed.

Expressions stay source text, so that an outline is small and cheap to send between processes.
"""

import ast
import re
import warnings
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property, lru_cache
from typing import NamedTuple

from sigmart_pipelines.readers.records import Diagnostic, ParamKind
from sigmart_pipelines.readers.syntax.values import dotted_name, parse_expression

_DOCSTRING = re.compile(r"""(?:\s|#[^\n]*)*+[rRuU]?("{3}|'{3}|"|')""")


class Standing(IntEnum):
    """How sure it is that a statement runs. Of two bindings of a name, the lower is preferred."""

    FIRM = 0
    CONDITIONAL = 1  # in the first branch of an `if` or a `try`
    FALLBACK = 2  # in an `else` or an `except`
    TYPING = 3  # under `if TYPE_CHECKING`
    STUB = 4  # in the stub beside a source file


class Arg(NamedTuple):
    name: str
    kind: ParamKind
    annotation: str | None = None
    default: str | None = None


class Text(NamedTuple):
    """A piece of a file, and the line on which it starts."""

    text: str = ""
    line: int = 0


NO_TEXT = Text()


@dataclass(eq=False, repr=False)
class Binding:
    name: str
    line: int
    scope: "Scope"
    standing: Standing

    @property
    def full_name(self) -> str:
        return f"{self.scope.full_name}.{self.name}"

    @property
    def outline(self) -> "Outline":
        return self.scope if isinstance(self.scope, Outline) else self.scope.outline


@dataclass(eq=False, repr=False)
class Import(Binding):
    module: str
    attribute: str | None = None
    is_explicit: bool = False  # written `x as x`, or offered by the module's `__getattr__`


@dataclass(eq=False, repr=False)
class Assignment(Binding):
    value: str | None = None  # None if there is none, or it cannot be told
    annotation: str | None = None
    is_instance: bool = False  # set on `self` in a method
    is_changed: bool = False  # a later statement changes the value in place


@dataclass(eq=False, repr=False)
class Function(Binding):
    args: list[Arg]
    returns: str | None = None
    decorators: tuple[str, ...] = ()
    body: Text = NO_TEXT  # all that follows the header's colon
    is_assigned: bool = False  # a lambda, or a compiled function with a documented signature
    stated_doc: Text | None = None  # a docstring that is not in the body
    earlier: tuple["Function", ...] = ()  # its overloads, or the property's other accessors
    is_async: bool = False

    @cached_property
    def doc(self) -> Text:
        if self.stated_doc:
            return self.stated_doc
        text, line = self.body
        if not (opening := _DOCSTRING.match(text)):
            return NO_TEXT
        start = opening.end()
        return Text(text[start : text.find(opening[1], start)], line + text.count("\n", 0, start))

    @property
    def code(self) -> str:
        """The body's text without the docstring, for a quick look before it is parsed."""
        text = self.body.text
        opening = _DOCSTRING.match(text)
        return text[text.find(opening[1], opening.end()) + len(opening[1]) :] if opening else text

    def statements(self) -> list[ast.stmt]:
        """The parsed body, shared between callers. Empty if it does not parse."""
        return _parse_body(self.body.text)

    def line_of(self, node: ast.stmt | ast.expr) -> int:
        """The line in the file of a node from `statements`."""
        return self.body.line + node.lineno - 1


@dataclass(eq=False, repr=False)
class Class(Binding):
    bases: list[str]
    keywords: dict[str, str] = field(default_factory=dict)
    decorators: tuple[str, ...] = ()
    doc: Text = NO_TEXT
    bindings: dict[str, list[Binding]] = field(default_factory=dict)  # each in source order
    deleted: set[str] = field(default_factory=set)
    loose_names: set[str] = field(default_factory=set)  # bound by `for` or `with`; * for any
    skipped_names: set[str] = field(default_factory=set)  # in a branch that does not run


@dataclass(eq=False, repr=False)
class Outline:
    full_name: str
    file: str | None = None
    is_package: bool = False
    is_stub: bool = False
    is_read: bool = True
    is_dynamic: bool = False  # it writes to `globals()`, or replaces itself in `sys.modules`
    shares_namespace: bool = False  # other code gets at its names, and so may add some
    is_declared: bool = False  # a stub beside it lists its names, however they are made
    bindings: dict[str, list[Binding]] = field(default_factory=dict)
    deleted: set[str] = field(default_factory=set)
    stars: list[Import] = field(default_factory=list)
    all_edits: list[tuple[str, str]] = field(default_factory=list)  # "=", "+" or "-", and a value
    patches: list[Assignment] = field(default_factory=list)  # `a.b = c`, under the name `a.b`
    rebound: set[str] = field(default_factory=set)  # declared `global` in some function
    loose_names: set[str] = field(default_factory=set)  # bound by `global`, `for`, `with` or `:=`
    skipped_names: set[str] = field(default_factory=set)  # in a branch that does not run
    runs: list[Function] = field(default_factory=list)  # each loop and call, as a nameless body
    mentions_async: bool = False
    diagnostics: list[Diagnostic] = field(default_factory=list)

    @property
    def outline(self) -> "Outline":
        return self

    def absolute(self, module: str | None, level: int) -> str:
        """The module that `from ..module import` means here."""
        if level == 0:
            return module or ""
        parts = self.full_name.split(".")
        kept = parts[: max(len(parts) - level + self.is_package, 1)]
        return ".".join([*kept, module] if module else kept)


class Outside(NamedTuple):
    """Something in another library, or in a module that was not read."""

    full_name: str


Scope = Outline | Class
Target = Function | Class | Assignment | Outline | Outside


def bind(binding: Binding) -> None:
    binding.scope.bindings.setdefault(binding.name, []).append(binding)
    binding.scope.deleted.discard(binding.name)


def classes_in(scope: Scope) -> Iterator[Class]:
    for bindings in scope.bindings.values():
        for binding in bindings:
            if isinstance(binding, Class):
                yield binding
                yield from classes_in(binding)


@lru_cache(maxsize=4096)
def expression(text: str) -> ast.expr | None:
    """The parsed text, shared between callers. The brackets let it span lines."""
    return parse_expression(f"({text}\n)")


def call_in(text: str | None) -> ast.Call | None:
    node = expression(text) if text and text.endswith(")") else None
    return node if isinstance(node, ast.Call) else None


def head(text: str) -> str:
    """`a.b` of the decorator or call `a.b(c)`."""
    return text.partition("(")[0].strip()


def short_name(node: ast.expr) -> str:
    """`b` of `a.b`; empty for anything but a name."""
    return (dotted_name(node) or "").rpartition(".")[2]


def string_in(node: ast.AST | None) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def keywords_of(call: ast.Call | None) -> dict[str, ast.expr]:
    return {keyword.arg: keyword.value for keyword in call.keywords if keyword.arg} if call else {}


@lru_cache(maxsize=256)
def _parse_body(text: str) -> list[ast.stmt]:
    try:
        with warnings.catch_warnings(action="ignore"):
            holder = ast.parse(f"if 1:{text}\n").body[0]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    return holder.body if isinstance(holder, ast.If) else []
