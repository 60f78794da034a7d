"""Builds the signature records of functions and generated constructors."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, partial

from sigmart_pipelines.readers.records import (
    CallableKind,
    Default,
    Deprecation,
    Module,
    Param,
    Role,
    Signature,
)
from sigmart_pipelines.readers.source.emit.keywords import KeywordBuilder
from sigmart_pipelines.readers.source.expressions import callee_text
from sigmart_pipelines.readers.source.infer.added_keywords import extend_args
from sigmart_pipelines.readers.source.infer.choices import ChoiceFinder
from sigmart_pipelines.readers.source.infer.constructors import Constructor
from sigmart_pipelines.readers.source.infer.dead_names import find_dead_function, find_only_error
from sigmart_pipelines.readers.source.infer.defaults import infer_default
from sigmart_pipelines.readers.source.infer.deprecations import find_deprecations, message_for
from sigmart_pipelines.readers.source.infer.deprecations.decorators import mark_old_calling_styles
from sigmart_pipelines.readers.source.infer.deprecations.reachable import WarningFinder
from sigmart_pipelines.readers.source.infer.descriptions import (
    describe,
    find_param_docs,
    find_stray_docs,
    find_summary,
)
from sigmart_pipelines.readers.source.infer.injected_arguments import find_injected_params
from sigmart_pipelines.readers.source.infer.keywords import KeywordFinder
from sigmart_pipelines.readers.source.infer.ranges import find_checked_ranges, find_declared_range
from sigmart_pipelines.readers.source.infer.traits import find_own_calls, is_abstract, is_async
from sigmart_pipelines.readers.source.infer.types import TypeInference
from sigmart_pipelines.readers.source.model import (
    Arg,
    Binding,
    ClassBinding,
    Docstring,
    FunctionBinding,
    Outline,
    Scope,
)
from sigmart_pipelines.readers.source.parse.outline import is_overload
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.annotations import modernize_annotation
from sigmart_pipelines.readers.syntax.conventions import makes_property
from sigmart_pipelines.readers.syntax.naming import (
    apply_private_names,
    is_dunder,
    is_private,
    last_part,
)

_IMPLICIT_CLASSMETHODS = {"__new__", "__init_subclass__", "__class_getitem__"}
_ACCESSOR_ROLES: dict[str, Role] = {"setter": "setter", "deleter": "deleter", "getter": "getter"}


class SignatureBuilder:
    """Builds the signature records of one library."""

    def __init__(self, linker: Linker) -> None:
        self.linker = linker
        self.choices = ChoiceFinder(linker)
        self.returns = TypeInference(linker)
        self.warnings = WarningFinder(linker)
        # Recursion makes results depend on the order of the questions, so no module shares them.
        self.keywords: dict[Outline, KeywordFinder] = defaultdict(partial(KeywordFinder, linker))
        # A definition is described again under its aliases, and wherever keywords reach it.
        self._infer_default = cache(partial(infer_default, linker))
        self._own_calls = cache(partial(find_own_calls, linker))
        self.keyword_builder = KeywordBuilder(self._build_keyword_params)

    def add_function(
        self,
        module: Module,
        function: FunctionBinding,
        scope: Scope,
        name: str,
        kind: CallableKind | None = None,
    ) -> None:
        """Add the records of the function and of each of its overloads or accessors.

        They are recorded as `name` in `scope`, which may differ from where they are defined.
        """
        owner = scope.full_name if isinstance(scope, ClassBinding) else None
        full_name = f"{scope.full_name}.{name}"
        is_own = function.full_name == full_name and not function.is_assigned
        kind = (kind or self.classify_method(function, name)) if owner else "function"
        variants = (*function.earlier, function)
        main = variants[0] if kind == "property" else function
        summary = find_summary(self.linker, main)
        error = find_only_error(self.linker, main)
        notices = {variant: find_deprecations(self.linker, variant) for variant in variants}
        for variant in variants:
            params = self._build_function_params(variant, function, kind)
            use = self.keywords[scope.outline].find(variant)
            module.signatures.append(
                Signature(
                    full_name,
                    name,
                    owner,
                    kind,
                    _classify_role(variant, kind, is_own),
                    self._mark_deprecated(params, variant, notices[variant]),
                    return_type=modernize_annotation(variant.returns) if variant.returns else None,
                    line=variant.line or None if variant.outline is scope.outline else None,
                    deprecated=message_for(notices[variant]),
                    returns=self.returns.infer_return_type(variant),
                    is_async=is_async(self.linker, variant),
                    is_abstract=is_abstract(self.linker, function),
                    summary=summary,
                    keywords=self.keyword_builder.build(use.keywords.values()),
                    other_keywords=use.others,
                    forwards_to=use.forwards_to,
                    wraps=use.wraps,
                    stray_docs=find_stray_docs(variant, params) if kind != "property" else None,
                    only_raises=True if error and variant is main else None,
                    own_calls=self._own_calls(function.scope).get(name) if owner else None,
                )
            )
        # One deprecated overload does not deprecate the callable.
        if not is_overload(main) or all(map(message_for, notices.values())):
            module.deprecations += [
                notice._replace(full_name=full_name) for notice in notices[main]
            ]
        if not is_private(name) or is_dunder(name):
            found = self.warnings.of_function(main, notices[main])
            module.warnings += [warning._replace(full_name=full_name) for warning in found]
        if error and (dead := find_dead_function(self.linker, main, error, full_name)):
            module.dead_names.append(dead)

    def _build_function_params(
        self, variant: FunctionBinding, function: FunctionBinding, kind: CallableKind
    ) -> list[Param]:
        args = [(arg, variant) for arg in extend_args(self.linker, variant)]
        params = self._build_params(
            args, function, variant, kind not in ("function", "staticmethod")
        )
        if variant.decorators:
            params = [_doubt_wrapper_default(param, variant) for param in params]
        if variant.decorators and (injected := find_injected_params(self.linker, variant)):
            params = [
                _mark_maybe_optional(param) if param.name in injected else param for param in params
            ]
        return apply_private_names(params, _mangling_class(variant))

    def _build_keyword_params(
        self, args: Sequence[tuple[Arg, Binding]], taker: FunctionBinding | ClassBinding
    ) -> list[Param]:
        params = self._build_params(args, taker, taker, False)
        if isinstance(taker, ClassBinding):
            params = list(map(_mark_factory_default, params))
        return self._mark_deprecated(params, taker, find_deprecations(self.linker, taker))

    def _build_params(
        self,
        args: Sequence[tuple[Arg, Binding]],
        documented: FunctionBinding | ClassBinding,
        checked: FunctionBinding | ClassBinding,
        has_receiver: bool,
    ) -> list[Param]:
        """Build the record of each parameter, given with the statement that declares it."""
        is_described = len(args) > has_receiver
        docs = find_param_docs(self.linker, documented) if is_described else {}
        enforced = self.choices.find_enforced(checked) if is_described else {}
        ranges = find_checked_ranges(self.linker, checked) if is_described else {}
        params: list[Param] = []
        for arg, site in args:
            entry, default = docs.get(arg.name), None
            if arg.default is not None:
                default = self._infer_default(arg, site, documented)
                default = _record_evidence(default, arg, documented.doc)
            choices = (
                self.choices.find(arg, site, default, entry, enforced) if is_described else None
            )
            params.append(
                Param(
                    arg.name or None,
                    arg.kind,
                    modernize_annotation(arg.annotation) if arg.annotation else None,
                    default is not None,
                    default,
                    is_receiver=has_receiver and not params and arg.kind.startswith("positional"),
                    choices=choices.values if choices else None,
                    choices_evidence=choices.evidence if choices else None,
                    choices_enforced=choices.is_enforced if choices else None,
                    numeric_range=ranges.get(arg.name) or find_declared_range(arg, site),
                    description=describe(entry) if entry else None,
                )
            )
        return params

    @staticmethod
    def _mark_deprecated(
        params: list[Param], definition: FunctionBinding | ClassBinding, notices: list[Deprecation]
    ) -> list[Param]:
        if not (notices or definition.decorators):
            return params
        messages = {notice.param: notice.message for notice in notices}
        return [
            param._replace(deprecated=messages[param.name]) if param.name in messages else param
            for param in mark_old_calling_styles(params, definition)
        ]

    def build_constructor(
        self, class_: ClassBinding, constructor: Constructor, notices: list[Deprecation]
    ) -> Signature:
        """Build the record of a constructor that is generated from the class's fields."""
        is_new = constructor.name == "__new__"
        receiver = Param("cls" if is_new else "self", "positional_or_keyword", None, False)
        args = [(field.arg, field.site) for field in constructor.fields]
        params = list(map(_mark_factory_default, self._build_params(args, class_, class_, False)))
        params = [
            param._replace(former_name=field.other_name)
            for param, field in zip(params, constructor.fields, strict=True)
        ]
        return Signature(
            f"{class_.full_name}.{constructor.name}",
            constructor.name,
            class_.full_name,
            "classmethod" if is_new else "method",
            "def",
            [receiver._replace(is_receiver=True), *self._mark_deprecated(params, class_, notices)],
            line=class_.line,
            is_async=False,
            is_abstract=False,
            other_keywords=constructor.other_keywords,
        )

    def classify_method(self, method: FunctionBinding, name: str) -> CallableKind:
        """Return whether the method is a plain, class or static method, or a property."""
        if name in _IMPLICIT_CLASSMETHODS:
            return "classmethod"
        first = (*method.earlier, method)[0]
        if not (method.decorators or first.decorators):
            return "method"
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


def _record_evidence(default: Default, arg: Arg, doc: Docstring) -> Default:
    """Name the file that gives the default of a compiled function, which its stub does not."""
    if doc.file and arg.default == "..." and default.documented and not default.effective:
        default = default._replace(effective=default.documented, effective_from="docstring")
    file = doc.file if default.effective_from == "docstring" else None
    if not default.effective or not (file := file or arg.stated_in):
        return default
    origin = default.effective_from if file.endswith(".pyx") else "docstring"
    return default._replace(effective_from=origin, effective_file=file, effective_line=None)


def _doubt_wrapper_default(param: Param, function: FunctionBinding) -> Param:
    """Make the effect of a wrapper's own None unknown, since the body does not show it."""
    written = function.params.get(param.name or "")
    if (
        param.default
        and param.default.value == "None"
        and not (written and written.default == "None")
    ):
        return param._replace(default=Default("None", "None", "none"))
    return param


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
