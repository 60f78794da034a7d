"""Functions and generated constructors as signature records."""

from collections.abc import Iterator

from sigmart_pipelines.readers.records import CallableKind, Default, Param, Role, Signature
from sigmart_pipelines.readers.source.added_keywords import AddedKeywords
from sigmart_pipelines.readers.source.defaults import default_of
from sigmart_pipelines.readers.source.deprecations import deprecation_of, with_notices
from sigmart_pipelines.readers.source.fields import Constructor
from sigmart_pipelines.readers.source.linker import Linker
from sigmart_pipelines.readers.source.model import (
    Arg,
    Binding,
    Class,
    Function,
    Outline,
    Scope,
    head,
)
from sigmart_pipelines.readers.source.outline import is_overload
from sigmart_pipelines.readers.source.returns import Returns
from sigmart_pipelines.readers.source.supplied import Supplied
from sigmart_pipelines.readers.source.traits import is_abstract, is_async
from sigmart_pipelines.readers.syntax.annotations import modern_annotation_text
from sigmart_pipelines.readers.syntax.decorators import makes_property
from sigmart_pipelines.readers.syntax.hidden_params import with_hidden_names
from sigmart_pipelines.readers.syntax.naming import last_part
from sigmart_pipelines.readers.syntax.values import default_from_text

_IMPLICIT_CLASSMETHODS = {"__new__", "__init_subclass__", "__class_getitem__"}
_UNREAD_NONE = Default("None", "None", "none")
_ACCESSOR_ROLES: dict[str, Role] = {"setter": "setter", "deleter": "deleter", "getter": "getter"}


class Signatures:
    def __init__(self, linker: Linker, hidden: set[Outline]) -> None:
        self.linker = linker
        self.hidden = hidden  # modules whose bodies and docstrings are not worth reading
        self.returns = Returns(linker)
        self.added = AddedKeywords(linker)
        self.supplied = Supplied(linker)

    def of_function(
        self, function: Function, scope: Scope, name: str, kind: CallableKind | None = None
    ) -> Iterator[Signature]:
        """With its overloads or accessors, as `name` in `scope`, which need not be its own."""
        owner = scope.full_name if isinstance(scope, Class) else None
        full_name = f"{scope.full_name}.{name}"
        is_own = function.full_name == full_name and not function.is_assigned
        kind = (kind or self.kind_of(function, name)) if owner else "function"
        is_hidden = scope.outline in self.hidden
        for variant in (*function.earlier, function):
            has_receiver = kind not in ("function", "staticmethod")
            params = [
                self._param(
                    arg, variant, None if is_hidden else function, has_receiver and position == 0
                )
                for position, arg in enumerate(self.added.args_of(variant))
            ]
            if (
                variant.decorators
                and not is_hidden
                and (supplied := self.supplied.names_in(variant))
            ):
                params = [
                    _perhaps_optional(param) if param.name in supplied else param
                    for param in params
                ]
            params = with_hidden_names(params, _mangling_class(variant))
            yield Signature(
                full_name,
                name,
                owner,
                kind,
                _role(variant, kind, is_own),
                with_notices(params, variant),
                modern_annotation_text(variant.returns) if variant.returns else None,
                variant.line if variant.outline is scope.outline else None,
                deprecation_of(variant),
                None if is_hidden and not variant.returns else self.returns.of_call(variant),
                is_async(self.linker, variant),
                is_abstract(self.linker, function),
            )

    def of_constructor(self, class_: Class, constructor: Constructor) -> Signature:
        is_new = constructor.name == "__new__"
        receiver = Param("cls" if is_new else "self", "positional_or_keyword", None, False)
        params = [
            _made_afresh(self._param(field.arg, field.place, class_, False))
            for field in constructor.fields
        ]
        return Signature(
            f"{class_.full_name}.{constructor.name}",
            constructor.name,
            class_.full_name,
            "classmethod" if is_new else "method",
            "def",
            [receiver._replace(is_receiver=True), *with_notices(params, class_)],
            line=class_.line,
            is_async=False,
            is_abstract=False,
        )

    def kind_of(self, method: Function, name: str) -> CallableKind:
        if name in _IMPLICIT_CLASSMETHODS:
            return "classmethod"
        first = (*method.earlier, method)[0]
        names = [last_part(head(text)) for text in method.decorators + first.decorators]
        takes_only_receiver = all(arg.default for arg in first.args[1:])
        if takes_only_receiver and any(
            self._is_property(first, decorator) for decorator in first.decorators
        ):
            return "property"
        if any(decorator in _ACCESSOR_ROLES for decorator in names):
            return "property"
        for kind in ("classmethod", "staticmethod"):
            if any(decorator.endswith(kind) for decorator in names):
                return kind
        return "method"

    def _is_property(self, method: Function, decorator: str) -> bool:
        if makes_property(head(decorator)):
            return True
        target = self.linker.resolve_at(method, head(decorator))
        if isinstance(target, Class):  # a descriptor that is not called
            bases = " ".join(base.full_name for base in self.linker.mro(target))
            is_descriptor = "property" in bases.lower() or self.linker.member(target, "__get__")
            is_method = "method" in target.name.lower() or self.linker.member(target, "__call__")
            return bool(is_descriptor) and not is_method
        return bool(target and makes_property(target.full_name))

    def _param(
        self, arg: Arg, place: Binding, documented: Function | Class | None, is_first: bool
    ) -> Param:
        return Param(
            arg.name,
            arg.kind,
            modern_annotation_text(arg.annotation) if arg.annotation else None,
            arg.default is not None,
            None if arg.default is None else self._default(arg, place, documented),
            is_first and arg.kind.startswith("positional"),
        )

    def _default(self, arg: Arg, place: Binding, documented: Function | Class | None) -> Default:
        text = arg.default or ""
        if documented:
            return default_of(self.linker, arg, place, documented)
        # The body is not read, so what it makes of None is unknown.
        return _UNREAD_NONE if text == "None" else default_from_text(text)


def _perhaps_optional(param: Param) -> Param:
    """The `def` requires it, but a decorator passes it: always, or if the caller does not."""
    is_required = not (param.has_default or param.is_receiver or "var_" in (param.kind or ""))
    return param._replace(has_default=None) if is_required else param


def _made_afresh(param: Param) -> Param:
    """A field's `list()` comes from a factory, so it is not one list that all calls share."""
    default = param.default
    if default is None or not (default.text or "").endswith("()") or default.text == "()":
        return param
    return param._replace(default=default._replace(value=default.text, value_type="expression"))


def _mangling_class(function: Function) -> str | None:
    is_mangled = isinstance(function.scope, Class) and not function.outline.is_stub
    return function.scope.full_name if is_mangled else None


def _role(function: Function, kind: CallableKind, is_own: bool) -> Role:
    if kind == "property":
        roles = (_ACCESSOR_ROLES.get(last_part(decorator)) for decorator in function.decorators)
        return next(filter(None, roles), "getter")
    if is_overload(function):
        return "overload"
    return "implementation" if function.earlier else "def" if is_own else "variable"
