"""Converts the symbol table of a mypy module record to a module record of sigmart's."""

from sigmart_pipelines.readers.mypy.signatures import (
    read_function_signatures,
    read_variable_signatures,
)
from sigmart_pipelines.readers.mypy.types import Node, RoundedIntegerError, Type, render_annotation
from sigmart_pipelines.readers.records import Class, CrossRef, ExportedBy, Module, Variable
from sigmart_pipelines.readers.syntax.naming import is_private, parent_of, public_twin

_FUNCTIONS = {"FuncDef", "Decorator", "OverloadedFuncDef"}
_IMPLICIT = {
    *("__annotations__", "__doc__", "__file__", "__name__"),
    *("__package__", "__path__", "__spec__", "__qualname__"),
}


def read_module(record: Node) -> Module:
    """Build a module's record from mypy's, given in the structure of its JSON format."""
    name, symbols = record["_fullname"], record["names"]
    path = record.get("path") or ""
    is_package = path.endswith(("__init__.py", "__init__.pyi")) or "__path__" in symbols
    # Build a relative path: the record's is absolute, and may contain a user's name.
    file = name.replace(".", "/") + ("/__init__" if is_package else "")
    file += ".pyi" if record.get("is_stub") else ".py"
    module = Module(name, is_package=is_package, file=file, is_open="__getattr__" in symbols)
    for key, symbol in symbols.items():
        if key.isidentifier() and symbol.get("cross_ref"):
            exported_by = _find_export_reason(module, record, symbol)
            module.cross_refs.append(CrossRef(key, symbol["cross_ref"], exported_by))
    _read_scope(module, symbols, name, owner=None)
    return module


def _find_export_reason(module: Module, record: Node, symbol: Node) -> ExportedBy | None:
    if symbol.get("module_hidden"):
        return None
    # With an __all__, module_public is false for every name that mypy did not find in it.
    is_exported = symbol.get("module_public", True)
    if is_exported and "__all__" in record["names"]:
        return "all"
    target = symbol["cross_ref"]
    if public_twin(target) != public_twin(module.module):
        return None
    if module.is_package:
        return "package"
    if is_exported and record.get("is_stub"):
        return "alias"
    # mypy names the final definition, which may have been imported from a public module.
    return "private_target" if is_private(parent_of(target)) else None


def _read_scope(module: Module, symbols: Node, scope: str, owner: str | None) -> None:
    for name, symbol in symbols.items():
        # A class inside a function, or a namedtuple() among the bases, is stored as Name@LINE.
        is_class = "@" in name and (symbol.get("node") or {}).get(".class") == "TypeInfo"
        if not (name.isidentifier() or is_class) or name in _IMPLICIT:  # such as x-redefinition
            continue
        node = symbol.get("node")
        if node is None:
            if owner and symbol.get("cross_ref"):
                alias = Variable(f"{scope}.{name}", name, owner, alias_of=symbol["cross_ref"])
                module.variables.append(alias)
        elif node[".class"] in _FUNCTIONS:
            module.signatures += read_function_signatures(node, scope, name, owner)
        elif node[".class"] == "TypeInfo":
            _read_class(module, node, f"{scope}.{name}", name, owner)
        elif node[".class"] == "Var":
            _read_variable(module, node, scope, name, owner)
        elif node[".class"] == "TypeAlias":
            target = _class_name(node["target"]) if node.get("no_args") else None
            alias = Variable(f"{scope}.{name}", name, owner, alias_of=target)
            module.variables.append(alias._replace(aliased_type=render_annotation(node["target"])))


def _read_class(module: Module, node: Node, full_name: str, name: str, owner: str | None) -> None:
    bases = [base for base in map(_class_name, node["bases"]) if base]
    mro = [full_name, *node["mro"][1:]]
    if "fallback_to_any" in node["flags"]:  # a base that mypy could not find
        mro.insert(max(len(mro) - 1, 1), "typing.Any")
    module.classes.append(Class(full_name, name, owner, bases, mro, None, node.get("deprecated")))
    _read_scope(module, node["names"], full_name, full_name)


def _read_variable(module: Module, node: Node, scope: str, name: str, owner: str | None) -> None:
    if "is_suppressed_import" in node["flags"]:
        return
    type_ = node.get("type")
    if isinstance(type_, dict) and type_[".class"] in ("CallableType", "Overloaded"):
        module.signatures += read_variable_signatures(node, scope, name, owner)
        return
    value, written = node.get("final_value"), render_annotation(type_)
    if isinstance(value, float) and written == "int":
        raise RoundedIntegerError(value)
    constant = None if value is None or isinstance(value, dict) else repr(value)  # or a sentinel
    module.variables.append(Variable(f"{scope}.{name}", name, owner, written, constant))


def _class_name(type_: Type) -> str | None:
    if isinstance(type_, str):
        return type_
    if type_[".class"] == "TupleType":
        return _class_name(type_["partial_fallback"])
    return type_["type_ref"] if type_[".class"] == "Instance" else None
