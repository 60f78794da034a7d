"""Builds the signature records of functions and generated constructors."""

from collections.abc import Iterator

from sigmart_pipelines.readers.records import CallableKind, Default, Param, Role, Signature
from sigmart_pipelines.readers.source.expressions import callee_text
from sigmart_pipelines.readers.source.infer.added_keywords import AddedKeywords
from sigmart_pipelines.readers.source.infer.constructors import Constructor
from sigmart_pipelines.readers.source.infer.defaults import infer_default
from sigmart_pipelines.readers.source.infer.deprecations import (
    apply_param_deprecations,
    find_deprecation,
)
from sigmart_pipelines.readers.source.infer.injected_arguments import InjectedArguments
from sigmart_pipelines.readers.source.infer.traits import is_abstract, is_async
from sigmart_pipelines.readers.source.infer.types import TypeInference
from sigmart_pipelines.readers.source.model import (
    Arg,
    Binding,
    ClassBinding,
    FunctionBinding,
    Outline,
    Scope,
)
from sigmart_pipelines.readers.source.parse.outline import is_overload
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.annotations import modernize_annotation
from sigmart_pipelines.readers.syntax.decorators import makes_property
from sigmart_pipelines.readers.syntax.hidden_params import apply_private_names
from sigmart_pipelines.readers.syntax.naming import last_part
from sigmart_pipelines.readers.syntax.values import default_from_text

_IMPLICIT_CLASSMETHODS = {"__new__", "__init_subclass__", "__class_getitem__"}
_UNREAD_NONE = Default("None", "None", "none")
_ACCESSOR_ROLES: dict[str, Role] = {"setter": "setter", "deleter": "deleter", "getter": "getter"}


class SignatureBuilder:
    """Builds the signature records of one library."""

    def __init__(self, linker: Linker, unreachable: set[Outline]) -> None:
        self.linker = linker
        self.unreachable = unreachable  # modules whose bodies and docstrings are skipped
        self.returns = TypeInference(linker)
        self.added = AddedKeywords(linker)
        self.injected = InjectedArguments(linker)

    def build_signatures(
        self, function: FunctionBinding, scope: Scope, name: str, kind: CallableKind | None = None
    ) -> Iterator[Signature]:
        """Yield a record for the function and for each of its overloads or accessors.

        They are recorded as `name` in `scope`, which may differ from where they are defined.
        """
        owner = scope.full_name if isinstance(scope, ClassBinding) else None
        full_name = f"{scope.full_name}.{name}"
        is_own = function.full_name == full_name and not function.is_assigned
        kind = (kind or self.classify_method(function, name)) if owner else "function"
        is_unreachable = scope.outline in self.unreachable
        for variant in (*function.earlier, function):
            has_receiver = kind not in ("function", "staticmethod")
            params = [
                self._build_param(
                    arg,
                    variant,
                    None if is_unreachable else function,
                    has_receiver and position == 0,
                )
                for position, arg in enumerate(self.added.extend_args(variant))
            ]
            if (
                variant.decorators
                and not is_unreachable
                and (injected := self.injected.find_injected_params(variant))
            ):
                params = [
                    _mark_maybe_optional(param) if param.name in injected else param
                    for param in params
                ]
            params = apply_private_names(params, _mangling_class(variant))
            yield Signature(
                full_name,
                name,
                owner,
                kind,
                _classify_role(variant, kind, is_own),
                apply_param_deprecations(params, variant),
                modernize_annotation(variant.returns) if variant.returns else None,
                variant.line if variant.outline is scope.outline else None,
                find_deprecation(variant),
                None
                if is_unreachable and not variant.returns
                else self.returns.infer_return_type(variant),
                is_async(self.linker, variant),
                is_abstract(self.linker, function),
            )

    def build_constructor(self, class_: ClassBinding, constructor: Constructor) -> Signature:
        """Build the record of a constructor that is generated from the class's fields."""
        is_new = constructor.name == "__new__"
        receiver = Param("cls" if is_new else "self", "positional_or_keyword", None, False)
        params = [
            _mark_factory_default(self._build_param(field.arg, field.site, class_, False))
            for field in constructor.fields
        ]
        return Signature(
            f"{class_.full_name}.{constructor.name}",
            constructor.name,
            class_.full_name,
            "classmethod" if is_new else "method",
            "def",
            [receiver._replace(is_receiver=True), *apply_param_deprecations(params, class_)],
            line=class_.line,
            is_async=False,
            is_abstract=False,
        )

    def classify_method(self, method: FunctionBinding, name: str) -> CallableKind:
        """Return whether the method is a plain, class or static method, or a property."""
        if name in _IMPLICIT_CLASSMETHODS:
            return "classmethod"
        first = (*method.earlier, method)[0]
        names = [last_part(callee_text(text)) for text in method.decorators + first.decorators]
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

    def _is_property(self, method: FunctionBinding, decorator: str) -> bool:
        if makes_property(callee_text(decorator)):
            return True
        target = self.linker.resolve_at(method, callee_text(decorator))
        if isinstance(target, ClassBinding):  # a descriptor that is not called
            bases = " ".join(base.full_name for base in self.linker.mro(target))
            is_descriptor = "property" in bases.lower() or self.linker.resolve_member(
                target, "__get__"
            )
            is_method = "method" in target.name.lower() or self.linker.resolve_member(
                target, "__call__"
            )
            return bool(is_descriptor) and not is_method
        return bool(target and makes_property(target.full_name))

    def _build_param(
        self,
        arg: Arg,
        site: Binding,
        documented: FunctionBinding | ClassBinding | None,
        is_first: bool,
    ) -> Param:
        return Param(
            arg.name,
            arg.kind,
            modernize_annotation(arg.annotation) if arg.annotation else None,
            arg.default is not None,
            None if arg.default is None else self._build_default(arg, site, documented),
            is_first and arg.kind.startswith("positional"),
        )

    def _build_default(
        self, arg: Arg, site: Binding, documented: FunctionBinding | ClassBinding | None
    ) -> Default:
        text = arg.default or ""
        if documented:
            return infer_default(self.linker, arg, site, documented)
        # The body is not analyzed, so the effective value of None is unknown.
        return _UNREAD_NONE if text == "None" else default_from_text(text)


def _mark_maybe_optional(param: Param) -> Param:
    """Make `has_default` unknown for a required parameter that a decorator may supply."""
    is_required = not (param.has_default or param.is_receiver or "var_" in (param.kind or ""))
    return param._replace(has_default=None) if is_required else param


def _mark_factory_default(param: Param) -> Param:
    """Mark a default from a field's factory as an expression, since calls do not share it."""
    default = param.default
    if default is None or not (default.text or "").endswith("()") or default.text == "()":
        return param
    return param._replace(default=default._replace(value=default.text, value_type="expression"))


def _mangling_class(function: FunctionBinding) -> str | None:
    is_mangled = isinstance(function.scope, ClassBinding) and not function.outline.is_stub
    return function.scope.full_name if is_mangled else None


def _classify_role(function: FunctionBinding, kind: CallableKind, is_own: bool) -> Role:
    if kind == "property":
        roles = (_ACCESSOR_ROLES.get(last_part(decorator)) for decorator in function.decorators)
        return next(filter(None, roles), "getter")
    if is_overload(function):
        return "overload"
    return "implementation" if function.earlier else "def" if is_own else "variable"
