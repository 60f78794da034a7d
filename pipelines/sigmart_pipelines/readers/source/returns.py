"""Which of the library's classes a call returns, or an attribute holds.

Alternatives are joined by ` | `. `?` is one that is not a class of the library; None is left out.
"""

import ast
import re
from collections.abc import Iterable

from sigmart_pipelines.readers.source.docstrings import documented_return
from sigmart_pipelines.readers.source.linker import Linker
from sigmart_pipelines.readers.source.model import (
    Assignment,
    Class,
    Function,
    Outline,
    call_in,
    expression,
    head,
    short_name,
)
from sigmart_pipelines.readers.syntax.annotations import alternatives
from sigmart_pipelines.readers.syntax.naming import library_of
from sigmart_pipelines.readers.syntax.values import dotted_name

_SELF, _OTHER = "Self", "?"
_SEQUENCES = {"list", "List", "Sequence", "Iterator", "Iterable", "Generator"}
_WRAPPERS = {"Final", "ClassVar", "Annotated"}
_RETURN = re.compile(r"return +([\w.]*)(.?)")
_MARKUP = re.compile(r":\w+:|[`~]")
_LINKED_RETURN = re.compile(r":returns?:\s+(?:(?:an?|the|new) )*(?::py)?:class:`~?([\w.]+)`", re.I)
_CAST = re.compile(r"""(?:\w+\.)?cast\(\s*([\w.'"]+),""")
_MAX_DEPTH = 4


class Returns:
    def __init__(self, linker: Linker) -> None:
        self.linker = linker
        self._annotated: dict[tuple[Outline, str], str | None] = {}

    def of_call(self, function: Function) -> str | None:
        is_method = isinstance(function.scope, Class) and bool(function.args)
        if function.returns:
            receiver = (function.args[0].annotation if is_method else None) or ""
            written = function.returns.strip("'\"")
            if written in re.findall(r"\w+", receiver) and not self._class(function, written):
                return _SELF
            return self._of_annotation(function.outline, function.returns)
        return self._of_body(function, is_method) or self._of_docstring(function, is_method)

    def of_value(self, variable: Assignment) -> str | None:
        if variable.annotation:
            return self._of_annotation(variable.outline, variable.annotation)
        if cast := _CAST.match(variable.value or ""):
            return self._of_annotation(variable.outline, cast[1])
        made = self.class_made_by(variable)
        return made.full_name if made and not self.linker.member(made, "__get__") else None

    def class_made_by(self, variable: Assignment) -> Class | None:
        """`Cls` in `x = Cls(...)`."""
        value = variable.value or ""
        if not value.endswith(")") or not head(value).replace(".", "").isidentifier():
            return None
        found = self.linker.resolve_at(variable, head(value))
        call = call_in(value) if isinstance(found, Class) else None
        return found if isinstance(found, Class) and call and dotted_name(call.func) else None

    def accessor_class(self, variable: Assignment) -> Class | None:
        """`Methods` in `name = Accessor(..., Methods)`, where `Accessor` is a descriptor."""
        made = self.class_made_by(variable) if isinstance(variable.scope, Class) else None
        if made is None or self.linker.member(made, "__set__"):
            return None
        call = call_in(variable.value) if self.linker.member(made, "__get__") else None
        names = filter(None, map(dotted_name, call.args if call else ()))
        given = [self.linker.resolve_at(variable, name) for name in names]
        return next((target for target in given if isinstance(target, Class)), None)

    def _of_annotation(self, module: Outline, text: str) -> str | None:
        if (module, text) not in self._annotated:
            self._annotated[module, text] = _joined(self._members(module, expression(text), 0))
        return self._annotated[module, text]

    def _members(self, module: Outline, node: ast.expr | None, depth: int) -> Iterable[str]:
        for alternative in (
            alternatives(node) if node and depth < _MAX_DEPTH else [ast.Name(_OTHER)]
        ):
            if not isinstance(alternative, ast.Constant):
                yield from self._member(module, alternative, depth + 1)

    def _member(self, module: Outline, node: ast.expr, depth: int) -> Iterable[str]:
        if isinstance(node, ast.Subscript):
            first = node.slice.elts[:1] if isinstance(node.slice, ast.Tuple) else [node.slice]
            inner = self._members(module, next(iter(first), None), depth)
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
            return self._members(found.outline, expression(found.value), depth)
        return [found.full_name if isinstance(found, Class) else _OTHER]

    def _of_body(self, function: Function, is_method: bool) -> str | None:
        """If every `return` gives `self`, or makes an instance of the same class."""
        code = function.code
        results = set(_RETURN.findall(code))
        if len(results) != 1 or "def " in code or "yield" in code:
            return None
        name, after = results.pop()
        if is_method and name == function.args[0].name:
            is_classmethod = "classmethod" in function.decorators
            return _SELF if after == ("(" if is_classmethod else "") else None
        is_local = any(arg.name == name for arg in function.args)
        found = self._class(function, name) if after == "(" and name and not is_local else None
        return found.full_name if found and ")." not in code[code.find("return ") :] else None

    def _of_docstring(self, function: Function, is_method: bool) -> str | None:
        doc = function.doc.text
        stated = documented_return(doc)
        if stated is None and ":return" in doc and (linked := _LINKED_RETURN.search(doc)):
            stated = linked[1]
        if stated is None:
            return None
        if is_method and re.match(r"self\b|(the )?same type as (the )?caller", stated, re.I):
            return _SELF
        names = re.split(r",? or |, | \| ", _MARKUP.sub("", stated.rpartition(" : ")[2]))
        classes = [self._documented_class(function, name) for name in names if name != "None"]
        return _joined(class_.full_name if class_ else _OTHER for class_ in classes)

    def _documented_class(self, function: Function, name: str) -> Class | None:
        name = name.strip(" .")
        if not name.replace(".", "").isidentifier():
            return None
        for full_name in (name, f"{library_of(function.full_name)}.{name}"):
            found = self._class(function, name) or self.linker.absolute(full_name)
            if isinstance(found, Class):
                return found
        return None

    def _class(self, function: Function, name: str) -> Class | None:
        found = self.linker.resolve(function.outline, name)
        return found if isinstance(found, Class) else None


def _joined(members: Iterable[str]) -> str | None:
    unique = list(dict.fromkeys(members))
    return " | ".join(unique) if set(unique) - {_OTHER} else None
