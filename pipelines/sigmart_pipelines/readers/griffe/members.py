"""Converts the members of a module in a griffe dump to records."""

from collections.abc import Mapping

from sigmart_pipelines.readers.griffe.expressions import (
    Expression,
    UnknownExpressionError,
    render_expression,
)
from sigmart_pipelines.readers.griffe.tree import Node, Tree, dotted_path
from sigmart_pipelines.readers.records import (
    UNKNOWN_DEFAULT,
    CallableKind,
    Class,
    CrossRef,
    Default,
    ExportedBy,
    Module,
    Param,
    ParamKind,
    Role,
    Signature,
    Variable,
)
from sigmart_pipelines.readers.syntax.annotations import find_aliased_type, modernize_annotation
from sigmart_pipelines.readers.syntax.conventions import (
    is_abstract_base,
    makes_property,
    marks_abstract,
    preserves_call_result,
)
from sigmart_pipelines.readers.syntax.naming import (
    apply_private_names,
    is_private,
    last_part,
    parent_of,
    public_twin,
)
from sigmart_pipelines.readers.syntax.values import default_from_text

_KINDS: dict[str, ParamKind] = {
    "positional-only": "positional_only",
    "positional or keyword": "positional_or_keyword",
    "variadic positional": "var_positional",
    "keyword-only": "keyword_only",
    "variadic keyword": "var_keyword",
}
_IMPLICIT_CLASSMETHODS = {"__new__", "__init_subclass__", "__class_getitem__"}
_CONSTRUCTOR_WRITERS = {"dataclass", "define", "frozen", "mutable", "attrs", "s"}
_SELF = Param("self", "positional_or_keyword", None, False, is_receiver=True)
_UNKNOWN_BASE = "typing.Any"


def resolve_bases(tree: Tree, class_name: str) -> list[str]:
    """Resolve the full names of a class's direct bases. An unknown base is `typing.Any`."""
    bases = []
    for base in tree.classes[class_name].get("bases") or ():
        name = dotted_path(base["left"] if isinstance(base, dict) and "slice" in base else base)
        found = name and tree.resolve(name, parent_of(class_name))
        # A call, a variable, or an import that the class itself replaces, could be anything.
        is_class = found and found[0] != class_name and (not found[1] or found[0] in tree.classes)
        bases.append(found[0] if found and is_class else _UNKNOWN_BASE)
    return bases or ["builtins.object"]


def resolve_mro_bases(tree: Tree, class_name: str) -> list[str]:
    """Resolve the bases from which the method resolution order is computed.

    If a decorator generates a constructor that the dump lacks, an unknown base is put first, so
    that the class does not appear to inherit its constructor.
    """
    decorators = _decorator_names(tree.classes[class_name])
    is_generated = any(last_part(decorator) in _CONSTRUCTOR_WRITERS for decorator in decorators)
    is_hidden = is_generated and "__init__" not in tree.members[class_name]
    return [_UNKNOWN_BASE] * is_hidden + resolve_bases(tree, class_name)


class ModuleReader:
    """Builds the record of one module of a dump."""

    def __init__(self, tree: Tree, name: str, mros: Mapping[str, list[str]]) -> None:
        self.tree = tree
        self.mros = mros
        path = tree.modules[name].get("filepath")
        is_package = not isinstance(path, str) or "__init__." in path[-13:]
        self.is_stub = isinstance(path, str) and path.endswith(".pyi")
        # Build a relative path: the dump's is absolute, and may contain a user's name.
        file = name.replace(".", "/") + ("/__init__" if is_package else "")
        is_python = isinstance(path, str) and path.endswith((".py", ".pyi"))
        self.module = Module(
            name,
            is_package=is_package,
            file=f"{file}.py{'i' * self.is_stub}" if is_python else None,
            # griffe leaves out a function that has only overloads, as those of a stub may.
            is_open=self.is_stub or name in tree.open or "__getattr__" in tree.members[name],
        )
        self.listed, _ = tree.read_all(name)

    def read(self) -> Module:
        """Return the module's record, with all its members."""
        self._read_scope(self.module.module, owner=None)
        # griffe omits some star-imported names even though `__all__` lists them.
        scope = self.module.module
        for name in sorted(self.listed - self.tree.members[scope].keys()):
            if name.isidentifier():
                self.module.variables.append(Variable(f"{scope}.{name}", name, None))
        return self.module

    def _read_scope(self, scope: str, owner: str | None) -> None:
        module = self.module
        for name, node in self.tree.members[scope].items():
            full_name, line = f"{scope}.{name}", _line(node)
            if not name.isidentifier() or node.get("inherited"):
                continue
            match node["kind"]:
                case "function":
                    module.signatures += self._build_signatures(node, scope, name, owner)
                case "class" if full_name in self.tree.classes:
                    bases, mro = resolve_bases(self.tree, full_name), self.mros[full_name]
                    notice = _find_deprecation(node)
                    module.classes.append(Class(full_name, name, owner, bases, mro, line, notice))
                    self._read_scope(full_name, full_name)
                case "attribute" if owner and "property" in (node.get("labels") or ()):
                    module.signatures.append(
                        _build_getter(node, owner, name, node.get("annotation"))
                    )
                case "attribute" | "type alias":
                    module.variables.append(self._build_variable(node, scope, name, owner))
                case "alias" if owner:
                    alias = Variable(full_name, name, owner, alias_of=node["target_path"])
                    module.variables.append(alias)
                case "alias":
                    link = CrossRef(name, node["target_path"], self._find_export_reason(name, node))
                    module.cross_refs.append(link)

    def _find_export_reason(self, name: str, alias: Node) -> ExportedBy | None:
        module, target = self.module.module, alias["target_path"]
        if name in self.listed:
            return "all"
        if public_twin(target) != public_twin(module) or alias.get("runtime") is False:
            return None
        if public_twin(self.tree.follow(target)[0]) != public_twin(module):
            return None
        if self.module.is_package:
            return "package"
        imports = self.tree.modules[module].get("imports")  # from griffe 2.0; omits star imports
        if (module, name) in self.tree.starred or (imports and name not in imports):
            return "star"
        return "private_module" if is_private(parent_of(target)) else None

    def _build_variable(self, node: Node, scope: str, name: str, owner: str | None) -> Variable:
        annotation = _annotation(node.get("annotation"))
        variable = Variable(f"{scope}.{name}", name, owner, annotation)
        labels = node.get("labels") or ()
        if node.get("value") is None or ("instance-attribute" in labels and len(labels) == 1):
            return variable  # a value that __init__ assigns is not a constant
        found = (target := dotted_path(node["value"])) and self.tree.resolve(target, scope)
        if found and found[1] and found[1]["kind"] in ("function", "class", "module"):
            return variable._replace(alias_of=found[0])
        stated = "TypeAlias" if node["kind"] == "type alias" else annotation
        aliased = find_aliased_type(_render_if_possible(node["value"]), stated)
        return variable._replace(value=_literal(node["value"]), aliased_type=aliased)

    def _build_signatures(
        self, node: Node, scope: str, name: str, owner: str | None
    ) -> list[Signature]:
        kind = _callable_kind(name, owner, node.get("labels") or [])
        is_getter = len(node["parameters"]) == 1 and any(
            map(makes_property, _decorator_names(node))
        )
        if owner and is_getter:  # griffe knows only the standard library's properties
            return [_build_getter(node, owner, name, node.get("returns"))]
        overloads = node.get("overloads") or []
        roles: list[tuple[Node, Role]] = [(overload, "overload") for overload in overloads]
        roles.append((node, "implementation" if overloads else "def"))
        return [
            Signature(
                f"{scope}.{name}",
                name,
                owner,
                kind,
                role,
                self._build_params(
                    definition, scope, has_receiver=kind in ("method", "classmethod")
                ),
                _annotation(definition.get("returns")),
                _line(definition),
                _find_deprecation(definition),
                is_async=_is_async(definition),
                is_abstract=self._is_abstract(node, owner),
            )
            for definition, role in roles
        ]

    def _is_abstract(self, function: Node, owner: str | None) -> bool | None:
        if not any(map(marks_abstract, _decorator_names(function))):
            return False
        # A dump does not record the metaclass, so only a base class can show that ABCMeta applies.
        return any(map(is_abstract_base, self.mros.get(owner or "", ()))) or None

    def _build_params(self, function: Node, scope: str, has_receiver: bool) -> list[Param]:
        params = []
        for position, parameter in enumerate(function["parameters"]):
            kind = _KINDS.get(parameter["kind"])
            is_starred = kind in ("var_positional", "var_keyword")  # griffe gives them () and {}
            written = None if is_starred else parameter.get("default")
            default = None if written is None else self._build_default(written, scope)
            is_receiver = (
                has_receiver and not position and not is_starred and kind != "keyword_only"
            )
            annotation = _annotation(parameter.get("annotation"))
            name = parameter["name"].lstrip("*")
            params.append(Param(name, kind, annotation, default is not None, default, is_receiver))
        is_mangled = scope in self.tree.classes and not self.is_stub
        return apply_private_names(params, scope if is_mangled else None)

    def _build_default(self, expression: Expression, scope: str) -> Default:
        if (text := _render_if_possible(expression)) is None:
            return UNKNOWN_DEFAULT
        default = default_from_text(text)
        found = default.value_type == "name" and self.tree.resolve(str(default.value), scope)
        if not found:
            return default
        target, node = found
        default = default._replace(resolved=target.removeprefix("builtins."))
        if node and node["kind"] in ("function", "class"):
            return default._replace(effective=target, effective_from="signature")
        is_constant = node and parent_of(target) in self.tree.modules
        if node and is_constant and (constant := _literal(node.get("value"))):
            return default._replace(effective=constant, effective_from="constant")
        return default


def _build_getter(node: Node, owner: str, name: str, returns: Expression | None) -> Signature:
    full_name, annotation = f"{owner}.{name}", _annotation(returns)
    return Signature(full_name, name, owner, "property", "getter", [_SELF], annotation, _line(node))


def _callable_kind(name: str, owner: str | None, labels: list[str]) -> CallableKind:
    if owner is None:
        return "function"
    if name in _IMPLICIT_CLASSMETHODS or "classmethod" in labels:
        return "classmethod"
    return "staticmethod" if "staticmethod" in labels else "method"


def _decorator_names(node: Node) -> list[str]:
    decorators = [decorator["value"] for decorator in node.get("decorators") or ()]
    called = [
        decorator.get("function", decorator) if isinstance(decorator, dict) else decorator
        for decorator in decorators
    ]
    return [dotted_path(callee) or "" for callee in called]


def _is_async(function: Node) -> bool | None:
    is_plain = all(map(preserves_call_result, _decorator_names(function)))
    return "async" in (function.get("labels") or ()) if is_plain else None


def _line(node: Node) -> int | None:
    """Return the line number. None for generated members, which griffe puts at line 0."""
    line = float(node.get("lineno") or 0)
    return int(line) if 0 < line < 2**31 else None


def _render_if_possible(expression: Expression | None) -> str | None:
    try:
        return None if expression is None else render_expression(expression)
    except UnknownExpressionError:
        return None


def _literal(expression: Expression | None) -> str | None:
    text = _render_if_possible(expression)
    return default_from_text(text).effective if text else None


def _annotation(expression: Expression | None) -> str | None:
    text = _render_if_possible(expression)
    return text and modernize_annotation(text)


def _find_deprecation(node: Node) -> str | None:
    """Return the message of a `@deprecated("...")` decorator."""
    for decorator in node.get("decorators") or ():
        match decorator["value"]:
            case {"cls": "ExprCall", "function": function, "arguments": [str(message), *_]}:
                if last_part(dotted_path(function) or "") == "deprecated":
                    return message.strip("'\"")
    return None
