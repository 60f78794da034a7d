"""Adds what is known about compiled functions to their stubs, or to their unread modules."""

import ast
import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from sigmart_pipelines.readers.source.discover.packages import ModuleFiles
from sigmart_pipelines.readers.source.expressions import string_value
from sigmart_pipelines.readers.source.model import (
    Arg,
    Certainty,
    ClassBinding,
    Docstring,
    External,
    FunctionBinding,
    Import,
    Outline,
    Scope,
    bind,
    iter_classes,
    name_in_calls,
)
from sigmart_pipelines.readers.source.parse.compiled import (
    attach_docstring,
    build_documented_function,
    complete_stub,
    find_binary_docstrings,
    parse_cython,
)
from sigmart_pipelines.readers.source.parse.outline import find_leading_string
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.naming import last_part
from sigmart_pipelines.readers.syntax.values import dotted_name
from sigmart_pipelines.sources.files.entry import Entry, is_binary_or_data
from sigmart_warehouse.core.errors import InputError


def describe_compiled(linker: Linker, files: list[ModuleFiles]) -> None:
    """Read the attached docstrings, the Cython files and the extension modules that can help."""
    for module in linker.own:
        for callee, statement in module.executed_statements:
            if callee and "doc" in last_part(callee).lower():
                _read_attaching_call(linker, statement)
    compiled = [one for one in files if one.compiled and not one.source]
    exported = _find_exported_imports(linker, {one.module for one in compiled if not one.stub})
    for one in compiled:
        if one.module in linker.modules:
            with suppress(InputError):  # the module then stays as unknown as it was
                _read_compiled(linker.modules[one.module], one, exported[one.module])
    linker.clear_caches()


def _read_compiled(module: Outline, files: ModuleFiles, exported: set[str]) -> None:
    def path_of(entry: Entry) -> str:
        folders = module.full_name.split(".")[: None if module.is_package else -1]
        return "/".join([*folders, posixpath.basename(entry.path)])

    functions = list(_iter_functions(module))
    if files.cython:
        module.is_changed = True
        code, path = files.cython.read().decode(errors="replace"), path_of(files.cython)
        parsed = Outline(module.full_name) if files.stub else module
        module.file = module.file or path
        parse_cython(code, parsed, path)
        stated = {function.full_name: function for function in _iter_functions(parsed)}
        for stub in functions:
            if stub.full_name in stated:
                complete_stub(stub, [stated[stub.full_name]], path)
        return
    has_gaps = any(arg.default == "..." for function in functions for arg in function.args)
    binary = files.compiled
    if binary and (has_gaps or exported) and not is_binary_or_data(binary.path, binary.size):
        module.is_changed = True
        docs = find_binary_docstrings(binary.read(), path_of(binary))
        for name in sorted(exported):
            unqualified = [doc for qualifier, doc in docs[name] if not qualifier[:1].isupper()]
            if len(unqualified) == 1:
                _bind_documented(module, name, unqualified[0])
        _complete_from_binary(module, functions, docs)


def _iter_functions(module: Outline) -> Iterator[FunctionBinding]:
    scopes: list[Scope] = [module, *iter_classes(module)]
    for scope in scopes:
        yield from (last for *_, last in scope.bindings.values() if type(last) is FunctionBinding)


def _find_exported_imports(linker: Linker, modules: set[str]) -> dict[str, set[str]]:
    """Find the names that the library exports from these modules, which proves that they exist."""
    found = defaultdict(set)
    for importer in linker.own if modules else ():
        for name, (*_, last) in importer.bindings.items():
            if type(last) is Import and last.attribute and last.module in modules:
                is_listed = name in linker.exports.resolve_all(importer).known
                if name[0] != "_" and (importer.is_package or is_listed):
                    found[last.module].add(last.attribute)
    return found


def _complete_from_binary(
    module: Outline, stubs: list[FunctionBinding], docs: dict[str, list[tuple[str, Docstring]]]
) -> None:
    """Match docstrings to stubs by name and parameters, since a binary does not show the class."""
    classes = {class_.name for class_ in iter_classes(module)}
    namesakes, lookalikes = Counter(map(name_in_calls, stubs)), defaultdict(list)
    for stub in stubs:
        lookalikes[name_in_calls(stub), _parameter_names(stub)].append(stub)
    for (name, params), group in lookalikes.items():
        stated = [
            (qualifier if qualifier in classes else "", function)
            for qualifier, doc in docs.get(name, ())
            if (function := build_documented_function(name, doc, module))
        ]
        # If nothing else has the name, the stub may spell the parameters differently.
        is_only = len(stated) == namesakes[name] == 1
        unqualified = [
            function
            for qualifier, function in stated
            if not qualifier and (is_only or _parameter_names(function) == params)
        ]
        for stub in group:
            owner = last_part(stub.scope.full_name)
            found = [function for qualifier, function in stated if qualifier == owner]
            # With fewer docstrings than functions, it is unknown which function has none.
            if found := found or (unqualified if len(unqualified) >= len(group) else []):
                complete_stub(stub, found, found[0].doc.file)


def _parameter_names(function: FunctionBinding) -> frozenset[str]:
    variants = (*function.earlier, function)
    return frozenset(arg.name for variant in variants for arg in variant.args) - {"self", "cls"}


def _bind_documented(module: Outline, name: str, doc: Docstring) -> None:
    """Bind the function, or the class if its name is capitalized, that a docstring describes."""
    function = build_documented_function(name, doc, module)
    if function is None or "self" in function.params:
        return
    module.is_changed = True
    if not name[0].isupper():
        module.bindings[name] = [function]
        return
    class_ = ClassBinding(name, 0, module, Certainty.UNCONDITIONAL, ["..."], doc=doc)
    for variant in (*function.earlier, function):
        variant.name, variant.scope = "__init__", class_
        variant.args.insert(0, Arg("self", "positional_only"))
        variant.memo = None
    bind(function)
    bind(class_)


def _read_attaching_call(linker: Linker, statement: FunctionBinding) -> None:
    """Read `add_doc(function, text)`, or `add_doc("module", "name", text or ("method", text))`."""
    match statement.statements():
        case [ast.Expr(ast.Call(args=[*places, ast.Tuple([member, text])]))]:
            places.append(member)
        case [ast.Expr(ast.Call(args=[*places, text]))] if places:
            pass
        case _:
            return
    if (found := find_leading_string(text)) is None:
        return
    doc = Docstring(found.text, statement.line_of(text), statement.outline.file)
    if names := [name for name in map(string_value, places) if name]:
        target = linker.resolve_full_name(".".join(names)) if len(names) == len(places) else None
    else:
        target = linker.resolve_at(statement, dotted_name(places[0]) or "")
    if isinstance(target, External):
        holder, _, name = target.full_name.rpartition(".")
        if holder in linker.modules and name not in linker.modules[holder].bindings:
            _bind_documented(linker.modules[holder], name, replace(doc, line=0))
    elif isinstance(target, FunctionBinding | ClassBinding) and target.outline.is_stub:
        linker.modules[target.outline.full_name].is_changed = True
        attach_docstring(target, doc)
        stated = build_documented_function(target.name, doc, target.scope)
        members = target.bindings if isinstance(target, ClassBinding) else {}
        for stub in [target, *members.get("__new__", ()), *members.get("__init__", ())]:
            if stated and isinstance(stub, FunctionBinding):
                complete_stub(stub, [stated], doc.file)
