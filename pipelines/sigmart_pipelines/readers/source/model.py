"""The outline of a module: the names that its statements bind, before any name is resolved.

Expressions are kept as source text, so that an outline is cheap to send between processes.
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
from sigmart_pipelines.readers.source.expressions import string_value, walk, word_of
from sigmart_pipelines.readers.syntax.new_syntax import rewrite_new_syntax
from sigmart_pipelines.readers.syntax.values import parse_expression

# What may stand between two tokens. A search that skips bodies must allow for it.
GAP = r"(?:[\s\\]|#[^\n]*+)*+"
STRING = (
    r'"""(?:[^"\\]++|\\.|"(?!""))*+"""'
    r"|'''(?:[^'\\]++|\\.|'(?!''))*+'''"
    r'|"(?:[^"\\\n]++|\\.)*+"'
    r"|'(?:[^'\\\n]++|\\.)*+'"
)
_DOCSTRING = re.compile(
    rf"{GAP}(?P<literal>[rRuU]?(?P<quoted>{STRING}))(?=[ \t]*(?:[#;\n]|$))", re.DOTALL
)
# The version for which tests of `sys.version_info` are decided, whichever Python runs sigmart.
TARGET_PYTHON = (3, 11)


class Certainty(IntEnum):
    """How certain it is that a statement runs. The binding with the lower value is preferred."""

    UNCONDITIONAL = 0
    CONDITIONAL = 1  # in the first branch of an `if` or a `try`
    FALLBACK = 2  # in an `else` or an `except`
    TYPE_CHECKING = 3  # under `if TYPE_CHECKING`
    STUB = 4  # in the stub beside a source file


class Arg(NamedTuple):
    """A parameter as written, with its annotation and default as source text."""

    name: str
    kind: ParamKind
    annotation: str | None = None
    default: str | None = None


class SourceText(NamedTuple):
    """A piece of a file, and the line on which it starts."""

    text: str = ""
    line: int = 0


NO_TEXT = SourceText()


@dataclass(eq=False, repr=False)
class Binding:
    """A statement that binds a name in a module or class."""

    name: str
    line: int
    scope: "Scope"
    certainty: Certainty
    is_fallback: bool = field(default=False, kw_only=True)  # somewhere in an `else` or `except`
    runs_on_linux: bool | None = field(default=None, kw_only=True)  # None if that is unknown

    @property
    def full_name(self) -> str:
        """The dotted name, starting with the module's."""
        return f"{self.scope.full_name}.{self.name}"

    @property
    def outline(self) -> "Outline":
        """The outline of the module that contains the statement."""
        return self.scope if isinstance(self.scope, Outline) else self.scope.outline


@dataclass(eq=False, repr=False)
class Import(Binding):
    """A name bound by `import module` or `from module import attribute`."""

    module: str
    attribute: str | None = None
    is_explicit: bool = False  # written `x as x`, or provided by the module's `__getattr__`


@dataclass(eq=False, repr=False)
class Assignment(Binding):
    """A name bound by an assignment or declared by an annotation."""

    value: str | None = None  # None if there is no value, or it is unknown
    annotation: str | None = None
    is_instance: bool = False  # set on `self` in a method
    is_mutated: bool = False  # a later statement changes the value in place


@dataclass(eq=False, repr=False)
class FunctionBinding(Binding):
    """A function or method. Its body is kept as text and parsed on demand."""

    args: list[Arg]
    returns: str | None = None
    decorators: tuple[str, ...] = ()
    body: SourceText = NO_TEXT  # the text after the colon of the `def` line
    is_assigned: bool = False  # a lambda, or a compiled function with a documented signature
    external_doc: SourceText | None = None  # a docstring that is not in the body
    earlier: tuple["FunctionBinding", ...] = ()  # its overloads, or the property's other accessors
    is_async: bool = False

    @cached_property
    def doc(self) -> SourceText:
        """The docstring, which is empty if there is none."""
        if self.external_doc:
            return self.external_doc
        text, line = self.body
        if not (found := _DOCSTRING.match(text)):
            return NO_TEXT
        quoted = found["quoted"]
        width = 3 if quoted[:3] == quoted[0] * 3 else 1
        content = quoted[width:-width]
        if "\\" in content:
            content = string_value(parse_expression(found["literal"])) or content
        return SourceText(content, line + text.count("\n", 0, found.start("literal")))

    @cached_property
    def params(self) -> dict[str, Arg]:
        """The parameters by name."""
        return {arg.name: arg for arg in self.args}

    @property
    def takes_kwargs(self) -> bool:
        """Whether it has a `**` parameter."""
        return bool(self.args) and self.args[-1].kind == "var_keyword"

    @cached_property
    def _code_start(self) -> int:
        found = _DOCSTRING.match(self.body.text)
        return found.end() if found else 0

    @property
    def code(self) -> str:
        """The body's text after the docstring.

        It includes comments and strings, so search it only to avoid parsing a body that cannot
        matter. Never decide a fact from it.
        """
        return self.body.text[self._code_start :]

    def walk(self) -> Iterator[ast.AST]:
        """Yield every node of the body, including those of inner functions."""
        return (node for statement in self.statements() for node in walk(statement))

    def mentions(self, word: str) -> bool:
        """Return whether the code has this word as a name, an attribute or a whole string."""
        return word in self.code and word in map(word_of, self.walk())

    def statements(self) -> list[ast.stmt]:
        """Parse the body. The result is cached, so do not modify it. Empty on a syntax error."""
        return parse_body(self.body.text)

    def line_of(self, node: ast.stmt | ast.expr) -> int:
        """Return the line in the file of a node from `statements`."""
        return self.body.line + node.lineno - 1


@dataclass(eq=False, repr=False)
class ClassBinding(Binding):
    """A class, which is also the scope of the bindings in its body."""

    bases: list[str]
    keywords: dict[str, str] = field(default_factory=dict)
    decorators: tuple[str, ...] = ()
    doc: SourceText = NO_TEXT
    bindings: dict[str, list[Binding]] = field(default_factory=dict)  # by name, in source order
    deleted: set[str] = field(default_factory=set)
    indirect_names: set[str] = field(default_factory=set)  # by `for` or `with`; * for any
    skipped_names: set[str] = field(default_factory=set)  # in a branch that does not run


@dataclass(eq=False, repr=False)
class Outline:
    """A module's bindings, and the facts about it that name resolution needs."""

    full_name: str
    file: str | None = None
    is_package: bool = False
    is_stub: bool = False
    is_read: bool = True
    is_dynamic: bool = False  # it writes to `globals()`, or replaces itself in `sys.modules`
    shares_namespace: bool = False  # other code can reach its namespace and add names
    is_listed_in_stub: bool = False  # its stub lists all of its names
    bindings: dict[str, list[Binding]] = field(default_factory=dict)
    deleted: set[str] = field(default_factory=set)
    stars: list[Import] = field(default_factory=list)
    all_edits: list[tuple[str, str]] = field(default_factory=list)  # "=", "+" or "-", and a value
    patches: list[Assignment] = field(default_factory=list)  # `a.b = c`, under the name `a.b`
    # Each `table["key"] = value` or `table["key"].extend(value)`, as the text of a dict.
    table_edits: dict[str, list[str]] = field(default_factory=dict)
    global_names: set[str] = field(default_factory=set)  # declared `global` in some function
    indirect_names: set[str] = field(default_factory=set)  # by `global`, `for`, `with`, `:=`
    skipped_names: set[str] = field(default_factory=set)  # in a branch that does not run
    # The functions and statements that treat the module as an object, as with `globals()`.
    namespace_users: list[FunctionBinding] = field(default_factory=list)
    namespace_aliases: set[str] = field(default_factory=set)  # as after `names = globals()`
    assigned_attributes: set[str] = field(default_factory=set)  # on objects other than `self`
    # Module-level loops and calls, each as a nameless function.
    executed_statements: list[FunctionBinding] = field(default_factory=list)
    # Each condition that a constant of another module may decide, with its truth on Linux so far.
    open_conditions: list[tuple["Scope", str, bool | None]] = field(default_factory=list)
    mentions_async: bool = False  # it defines a coroutine, or imports something named async
    is_compiled: bool = False
    imported_modules: set[str] = field(default_factory=set)  # full names that may be modules
    missing_targets: set[str] = field(default_factory=set)  # lazy names that lead nowhere
    diagnostics: list[Diagnostic] = field(default_factory=list)

    @property
    def outline(self) -> "Outline":
        """The outline itself, so that every scope and binding has this attribute."""
        return self

    def resolve_relative_import(self, module: str | None, level: int) -> str:
        """Return the absolute name of the module in `from ..module import name`."""
        if level == 0:
            return module or ""
        parts = self.full_name.split(".")
        kept = parts[: max(len(parts) - level + self.is_package, 1)]
        return ".".join([*kept, module] if module else kept)


class External(NamedTuple):
    """An object in another library, or in a module that was not read."""

    full_name: str


Scope = Outline | ClassBinding
Target = FunctionBinding | ClassBinding | Assignment | Outline | External


def bind(binding: Binding) -> None:
    """Add a binding to its scope."""
    binding.scope.bindings.setdefault(binding.name, []).append(binding)
    binding.scope.deleted.discard(binding.name)


def iter_classes(scope: Scope) -> Iterator[ClassBinding]:
    """Yield the classes in a scope, including nested ones."""
    for bindings in scope.bindings.values():
        for binding in bindings:
            if isinstance(binding, ClassBinding):
                yield binding
                yield from iter_classes(binding)


def constructed_class(definition: FunctionBinding | ClassBinding) -> ClassBinding | None:
    """Return the class of an `__init__` or `__new__`. None for any other definition."""
    is_constructor = definition.name in ("__init__", "__new__")
    return definition.scope if is_constructor and type(definition.scope) is ClassBinding else None


def name_in_calls(definition: FunctionBinding | ClassBinding) -> str:
    """Return the name that callers write, which for a constructor is that of its class."""
    return (constructed_class(definition) or definition).name


@lru_cache(maxsize=256)
def parse_body(text: str) -> list[ast.stmt]:
    """Parse the text after the colon of a `def`. Empty on a syntax error."""
    source = f"if 1:{text}\n"
    try:
        with warnings.catch_warnings(action="ignore"):
            try:
                holder = ast.parse(source).body[0]
            except SyntaxError:
                holder = ast.parse(rewrite_new_syntax(source) or source).body[0]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    return holder.body if isinstance(holder, ast.If) else []
