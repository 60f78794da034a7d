"""Infers which of the library's classes a call returns, or an attribute holds.

A result lists full class names joined by ` | `. `?` marks an alternative that is not a class of the
library, and None is omitted.
"""

import ast
import re
from collections.abc import Iterable

from sigmart_pipelines.readers.source.expressions import (
    callee_text,
    parse_cached,
    parse_call,
    short_name,
)
from sigmart_pipelines.readers.source.model import (
    Assignment,
    ClassBinding,
    FunctionBinding,
    Outline,
)
from sigmart_pipelines.readers.source.parse.docstrings import parse_return_doc
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.annotations import split_union
from sigmart_pipelines.readers.syntax.naming import library_of
from sigmart_pipelines.readers.syntax.values import dotted_name

_SELF, _OTHER = "Self", "?"
_SEQUENCES = {"list", "List", "Sequence", "Iterator", "Iterable", "Generator"}
_WRAPPERS = {"Final", "ClassVar", "Annotated"}
_MARKUP = re.compile(r"(?::\w+)+:|[`~]")
_LINKED_RETURN = re.compile(r":returns?:\s+(?:(?:an?|the|new) )*(?::py)?:class:`~?([\w.]+)`", re.I)
_CAST = re.compile(r"""(?:\w+\.)?cast\(\s*([\w.'"]+),""")
_MAX_DEPTH = 4


class TypeInference:
    """Infers classes from annotations, `return` statements and docstrings."""

    def __init__(self, linker: Linker) -> None:
        self.linker = linker
        self._annotated: dict[tuple[Outline, str], str | None] = {}

    def infer_return_type(self, function: FunctionBinding) -> str | None:
        """Infer the classes that a call of the function returns. None if they are unknown."""
        is_method = isinstance(function.scope, ClassBinding) and bool(function.args)
        if function.returns:
            receiver = (function.args[0].annotation if is_method else None) or ""
            written = function.returns.strip("'\"")
            if written in re.findall(r"\w+", receiver) and not self._resolve_class(
                function, written
            ):
                return _SELF
            return self.infer_from_annotation(function.outline, function.returns)
        created = self._infer_from_body(function, is_method)
        if created and not created.endswith(_OTHER):
            return created
        return self._infer_from_docstring(function, is_method) or created

    def infer_variable_type(self, variable: Assignment) -> str | None:
        """Infer the classes of which the variable holds an instance. None if they are unknown."""
        if variable.annotation:
            return self.infer_from_annotation(variable.outline, variable.annotation)
        if cast := _CAST.match(variable.value or ""):
            return self.infer_from_annotation(variable.outline, cast[1])
        created = self._find_instantiated_class(variable)
        return (
            created.full_name
            if created and not self.linker.resolve_member(created, "__get__")
            else None
        )

    def _find_instantiated_class(self, variable: Assignment) -> ClassBinding | None:
        """Find `Cls` in `x = Cls(...)`."""
        value = variable.value or ""
        if not value.endswith(")") or not callee_text(value).replace(".", "").isidentifier():
            return None
        found = self.linker.resolve_at(variable, callee_text(value))
        call = parse_call(value) if isinstance(found, ClassBinding) else None
        return (
            found if isinstance(found, ClassBinding) and call and dotted_name(call.func) else None
        )

    def find_accessor_class(self, variable: Assignment) -> ClassBinding | None:
        """Find `Methods` in `name = Accessor(..., Methods)`, where `Accessor` is a descriptor."""
        created = (
            self._find_instantiated_class(variable)
            if isinstance(variable.scope, ClassBinding)
            else None
        )
        if created is None or self.linker.resolve_member(created, "__set__"):
            return None
        call = (
            parse_call(variable.value) if self.linker.resolve_member(created, "__get__") else None
        )
        names = filter(None, map(dotted_name, call.args if call else ()))
        arguments = [self.linker.resolve_at(variable, name) for name in names]
        return next((target for target in arguments if isinstance(target, ClassBinding)), None)

    def infer_from_annotation(self, module: Outline, text: str) -> str | None:
        """Infer the classes that an annotation names. None if none is the library's."""
        if (module, text) not in self._annotated:
            self._annotated[module, text] = _join_alternatives(
                self._resolve_union(module, parse_cached(text), 0)
            )
        return self._annotated[module, text]

    def _resolve_union(self, module: Outline, node: ast.expr | None, depth: int) -> Iterable[str]:
        for alternative in split_union(node) if node and depth < _MAX_DEPTH else [ast.Name(_OTHER)]:
            if not isinstance(alternative, ast.Constant):
                yield from self._resolve_type(module, alternative, depth + 1)

    def _resolve_type(self, module: Outline, node: ast.expr, depth: int) -> Iterable[str]:
        if isinstance(node, ast.Subscript):
            first = node.slice.elts[:1] if isinstance(node.slice, ast.Tuple) else [node.slice]
            inner = self._resolve_union(module, next(iter(first), None), depth)
            if short_name(node.value) in _WRAPPERS:
                return inner
            if short_name(node.value) in _SEQUENCES:
                items = set(inner)
                return [f"list[{items.pop()}]" if len(items - {_OTHER}) == len(items) == 1 else "?"]
            node = node.value
        if short_name(node).lstrip("_") == _SELF:
            return [_SELF]
        found = self.linker.resolve(module, name) if (name := dotted_name(node)) else None
        if isinstance(found, Assignment) and found.value:  # a type alias
            return self._resolve_union(found.outline, parse_cached(found.value), depth)
        return [found.full_name if isinstance(found, ClassBinding) else _OTHER]

    def _infer_from_body(self, function: FunctionBinding, is_method: bool) -> str | None:
        """Infer the class if every `return` gives `self`, or if one class is instantiated."""
        body, found = function.body, None
        if is_method and {name for name, _ in body.results} == {function.args[0].name}:
            is_class = "classmethod" in function.decorators
            found = _SELF if all(is_called == is_class for _, is_called in body.results) else None
        elif len(body.sources) == 1 or not is_method:
            names = (name for name in body.sources if name and name not in function.params)
            classes = [class_ for name in names if (class_ := self._resolve_class(function, name))]
            if len(classes) == 1:
                found = classes[0].full_name + f" | {_OTHER}" * (len(body.sources) > 1)
        nodes = function.search("yield") if found else []
        return None if any(isinstance(node, ast.Yield | ast.YieldFrom) for node in nodes) else found

    def _infer_from_docstring(self, function: FunctionBinding, is_method: bool) -> str | None:
        doc = function.doc.text
        stated = parse_return_doc(function.doc) if doc else None
        if stated is None and ":return" in doc and (linked := _LINKED_RETURN.search(doc)):
            stated = linked[1]
        if stated is None:
            return None
        if is_method and re.match(r"self\b|(the )?same type as (the )?caller", stated, re.I):
            return _SELF
        names = re.split(r",? or |, | \| ", _MARKUP.sub("", stated.rpartition(" : ")[2]))
        classes = [
            self._resolve_documented_class(function, name) for name in names if name != "None"
        ]
        return _join_alternatives(class_.full_name if class_ else _OTHER for class_ in classes)

    def _resolve_documented_class(
        self, function: FunctionBinding, name: str
    ) -> ClassBinding | None:
        name = name.strip(" .")
        if not name.replace(".", "").isidentifier():
            return None
        for full_name in (name, f"{library_of(function.full_name)}.{name}"):
            found = self._resolve_class(function, name) or self.linker.resolve_full_name(full_name)
            if isinstance(found, ClassBinding):
                return found
        return None

    def _resolve_class(self, function: FunctionBinding, name: str) -> ClassBinding | None:
        found = self.linker.resolve(function.outline, name)
        return found if isinstance(found, ClassBinding) else None


def _join_alternatives(members: Iterable[str]) -> str | None:
    unique = list(dict.fromkeys(members))
    return " | ".join(unique) if set(unique) - {_OTHER} else None
