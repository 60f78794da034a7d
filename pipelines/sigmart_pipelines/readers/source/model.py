"""The outline of a module: the names that its statements bind, before any name is resolved.

Expressions are kept as source text, so that an outline is small and quick to pickle.
"""

import ast
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from enum import IntEnum
from functools import wraps
from itertools import chain
from typing import Any, NamedTuple, Protocol, TypeVar

from sigmart_pipelines.readers.records import Diagnostic, ParamKind
from sigmart_pipelines.readers.source.expressions import walk, word_of

# The version for which tests of `sys.version_info` are decided, whichever Python runs sigmart.
TARGET_PYTHON = (3, 11)


class _Memo(dict[Any, Any]):
    def __reduce__(self) -> tuple[type["_Memo"], tuple[()]]:
        """Pickle as empty, since another process can compute the results again."""
        return _Memo, ()


class _HasMemo(Protocol):
    memo: dict[Any, Any] | None


Owner = TypeVar("Owner", bound=_HasMemo)
Value = TypeVar("Value")


def memoized(compute: Callable[[Owner], Value]) -> Callable[[Owner], Value]:
    """Keep a function's result on its argument. It must depend on that object's module alone."""

    @wraps(compute)
    def look_up(owner: Owner) -> Value:
        if owner.memo is None:
            owner.memo = _Memo()
        if compute not in owner.memo:
            owner.memo[compute] = compute(owner)
        result: Value = owner.memo[compute]
        return result

    return look_up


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
    stated_in: str | None = None  # the docstring's or Cython file, if the default is from there


@dataclass(eq=False, repr=False, slots=True)
class Docstring:
    """A docstring, and the line on which it starts."""

    text: str
    line: int
    file: str | None = None  # None if it is written in the definition
    memo: dict[Any, Any] | None = None


@dataclass(eq=False, repr=False, slots=True)
class Body:
    """A function's code after its docstring, with the facts that most functions are asked for."""

    text: str = ""
    line: int = 0
    tree: list[ast.stmt] | None = None  # kept if it is likely to be needed, else parsed on demand
    tree_offset: int = 0  # added to the tree's line numbers
    results: tuple[tuple[str | None, bool], ...] = ()  # each returned name, and if it is called
    assigned: tuple[str, ...] = ()  # the attributes that it sets, on any object
    warns: bool = False  # it calls something named like a warning or a deprecation
    validates: bool = False  # it may reject all but a few values of a parameter
    only_raises: bool = False
    refusals: tuple[tuple[str, str], ...] = ()  # each test of an argument, and what it raises
    sources: tuple[str | None, ...] = ()  # what it calls to make each result; None if unknown
    own_calls: tuple[tuple[str, str], ...] = ()  # each method called on `self`, and the arguments

    def __reduce__(self) -> tuple[type["Body"], tuple[object, ...]]:
        """Pickle without the tree, which takes longer to copy than to parse again."""
        facts = (self.results, self.assigned, self.warns, self.validates, self.only_raises)
        calls = (self.refusals, self.sources, self.own_calls)
        return Body, (self.text, self.line, None, 0, *facts, *calls)

    def statements(self) -> list[ast.stmt]:
        """Return the syntax tree, which must not be modified."""
        if self.tree is None:
            is_indented = self.text.startswith((" ", "\t"))
            try:
                with warnings.catch_warnings(action="ignore"):
                    module = ast.parse("if 1:\n" * is_indented + self.text)
                self.tree = module.body[0].body if is_indented else module.body  # type: ignore[attr-defined]
            except (SyntaxError, RecursionError, MemoryError):
                self.tree = []
            self.tree_offset = self.line - 1 - is_indented
        return self.tree


NO_DOCSTRING = Docstring("", 0)
NO_BODY = Body(tree=[])


@dataclass(eq=False, repr=False, slots=True)
class Binding:
    """A statement that binds a name in a module or class."""

    name: str
    line: int
    scope: "Scope"
    certainty: Certainty
    is_fallback: bool = field(default=False, kw_only=True)  # somewhere in an `else` or `except`
    runs_on_linux: bool | None = field(default=None, kw_only=True)  # None if that is unknown
    memo: dict[Any, Any] | None = field(default=None, kw_only=True, init=False)

    @property
    def full_name(self) -> str:
        """The dotted name, starting with the module's."""
        return f"{self.scope.full_name}.{self.name}"

    @property
    def outline(self) -> "Outline":
        """The outline of the module that contains the statement."""
        scope = self.scope
        return scope if type(scope) is Outline else scope.outline


@dataclass(eq=False, repr=False, slots=True)
class Import(Binding):
    """A name bound by `import module` or `from module import attribute`."""

    module: str
    attribute: str | None = None
    is_explicit: bool = False  # written `x as x`, or provided by the module's `__getattr__`


@dataclass(eq=False, repr=False, slots=True)
class Assignment(Binding):
    """A name bound by an assignment or declared by an annotation."""

    value: str | None = None  # None if there is no value, or it is unknown
    annotation: str | None = None
    is_instance: bool = False  # set on `self` in a method
    is_mutated: bool = False  # a later statement changes the value in place


@dataclass(eq=False, repr=False, slots=True)
class FunctionBinding(Binding):
    """A function or method, or a statement outside the functions, which then has no name."""

    args: list[Arg]
    returns: str | None = None
    decorators: tuple[str, ...] = ()
    body: Body = NO_BODY
    doc: Docstring = NO_DOCSTRING
    is_assigned: bool = False  # a lambda, or a compiled function with a documented signature
    has_external_doc: bool = False  # the docstring is that of a compiled function
    earlier: tuple["FunctionBinding", ...] = ()  # its overloads, or the property's other accessors
    is_async: bool = False

    @property
    @memoized
    def params(self) -> dict[str, Arg]:
        """The parameters by name."""
        return {arg.name: arg for arg in self.args}

    @property
    def takes_kwargs(self) -> bool:
        """Whether it has a `**` parameter."""
        return bool(self.args) and self.args[-1].kind == "var_keyword"

    def statements(self) -> list[ast.stmt]:
        """Return the statements after the docstring, which must not be modified."""
        return self.body.statements()

    def search(self, *words: str) -> list[ast.AST]:
        """List every node of the body, unless its text has none of the words that are given."""
        may_matter = not words or any(map(self.body.text.__contains__, words))
        return walk(*self.statements()) if may_matter else []

    def mentions(self, word: str) -> bool:
        """Return whether the code has this word as a name, an attribute or a whole string."""
        return word in map(word_of, self.search(word))

    def line_of(self, node: ast.stmt | ast.expr) -> int:
        """Return the line in the file of a node from `statements`."""
        return node.lineno + self.body.tree_offset


@dataclass(eq=False, repr=False, slots=True)
class ClassBinding(Binding):
    """A class, which is also the scope of the bindings in its body."""

    bases: list[str]
    keywords: dict[str, str] = field(default_factory=dict)
    decorators: tuple[str, ...] = ()
    doc: Docstring = NO_DOCSTRING
    bindings: dict[str, list[Binding]] = field(default_factory=dict)  # by name, in source order
    deleted: set[str] = field(default_factory=set)
    indirect_names: set[str] = field(default_factory=set)  # by `for` or `with`; * for any
    skipped_names: set[str] = field(default_factory=set)  # in a branch that does not run


@dataclass(eq=False, repr=False, slots=True)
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
    # The loops and calls outside the functions. A call comes with the name of what it calls.
    executed_statements: list[tuple[str | None, FunctionBinding]] = field(default_factory=list)
    # Each condition that a constant of another module may decide, with its truth on Linux so far.
    open_conditions: list[tuple["Scope", str, bool | None]] = field(default_factory=list)
    mentions_async: bool = False  # it defines a coroutine, or imports something named async
    is_compiled: bool = False
    imported_modules: set[str] = field(default_factory=set)  # full names that may be modules
    missing_targets: set[str] = field(default_factory=set)  # lazy names that lead nowhere
    diagnostics: list[Diagnostic] = field(default_factory=list)
    functions: list[FunctionBinding] = field(default_factory=list)  # all that have a body
    is_changed: bool = False  # linking added bindings, which depend on other modules
    memo: dict[Any, Any] | None = None

    @property
    def outline(self) -> "Outline":
        """The outline itself, so that every scope and binding has this attribute."""
        return self

    def list_imports(self) -> set[str]:
        """List the modules that this one imports from."""
        bindings = chain(self.stars, *self.bindings.values())
        return {binding.module for binding in bindings if type(binding) is Import}

    def release_trees(self) -> None:
        """Free the syntax trees of the bodies, and what was derived from them."""
        for function in self.functions:
            function.body.tree = function.memo = function.doc.memo = None

    def discard(self) -> None:
        """Free it by breaking its reference cycles, which the collector is slow to find."""
        self.release_trees()
        self.functions.clear()
        for class_ in list(iter_classes(self)):
            class_.bindings.clear()
        self.bindings.clear()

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
