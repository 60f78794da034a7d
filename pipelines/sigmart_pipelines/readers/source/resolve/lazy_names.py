"""Resolves the names that a module provides through `__getattr__` or a table of lazy imports."""

import ast
from collections.abc import Iterator

from sigmart_pipelines.readers.source.expressions import (
    find_strings,
    parse_cached,
    short_name,
    string_value,
)
from sigmart_pipelines.readers.source.model import (
    Assignment,
    Certainty,
    External,
    FunctionBinding,
    Import,
    Outline,
    bind,
)
from sigmart_pipelines.readers.source.parse.outline import build_imports
from sigmart_pipelines.readers.source.resolve.linker import Linker
from sigmart_pipelines.readers.syntax.naming import parent_of
from sigmart_pipelines.readers.syntax.values import dotted_name


def add_lazy_names(linker: Linker, module: Outline) -> bool:
    """Bind the module's lazy names. Return whether it may have others that are unknown."""
    hook = module.bindings.get("__getattr__", [None])[-1]
    if hook is None and not module.is_dynamic:
        if module.shares_namespace:
            _LazyNames(linker, module).add_passed_tables()
        return False
    module.is_changed = True
    lazy = _LazyNames(linker, module)
    # A star import under TYPE_CHECKING declares the names that the module adds dynamically.
    writes_unknown = module.is_dynamic and all(
        star.certainty < Certainty.TYPE_CHECKING for star in module.stars
    )
    if isinstance(hook, FunctionBinding) and hook.args:
        lazy.add_tables(mentioned_in=hook)
        is_understood = lazy.add_branches(hook.statements(), hook.args[0].name)
        caches = hook.mentions("globals")  # it only caches the names that it resolves
        is_open = (writes_unknown and not caches) or not is_understood or module.is_stub
    else:
        lazy.add_tables(mentioned_in=None)
        is_open = writes_unknown or hook is not None
    return is_open and not module.is_listed_in_stub


class _LazyNames:
    """Binds the lazy names of one module."""

    def __init__(self, linker: Linker, module: Outline) -> None:
        self.linker = linker
        self.module = module
        self.local: dict[str, Import] = {}  # the imports inside `__getattr__`
        # Maps `entry` to TABLE after `entry = TABLE.get(name)`.
        self.entries: dict[str, ast.expr] = {}

    def add_tables(self, mentioned_in: FunctionBinding | None) -> None:
        """Bind the entries of each dict of strings that name existing modules and members."""
        for name, (*_, binding) in list(self.module.bindings.items()):
            value = binding.value if isinstance(binding, Assignment) else None
            if value and "{" in value and (mentioned_in is None or mentioned_in.mentions(name)):
                entries = list(_iter_dict_entries(parse_cached(value)))
                added = [self._add_entry(key, texts) for key, texts in entries]
                for edit in self.module.table_edits.get(name, ()):
                    for key, texts in _iter_dict_entries(parse_cached(edit)):
                        self._add_entry(key, texts)
                # Only a table in which most entries resolve is known to list lazy imports.
                if 2 * sum(added) >= len(added):
                    for key, texts in entries:
                        self.module.missing_targets.update(self._find_missing(key, texts))

    def add_passed_tables(self) -> None:
        """Bind the entries of the dicts in a call such as `lazy_import(globals(), {...})`."""
        for callee, statement in self.module.executed_statements:
            if callee and "globals()" in statement.body.text:
                for table in (node for node in statement.search("{") if type(node) is ast.Dict):
                    for key, texts in _iter_dict_entries(table):
                        self.module.is_changed |= self._add_entry(key, texts)

    def _find_missing(self, key: str, texts: list[str]) -> list[str]:
        """List the names of an entry whose target does not exist."""
        if source := self._find_module(key):
            names = texts
        elif texts:
            path = texts[0].replace(":", ".")
            source = self._find_module(path) or self._find_module(parent_of(path))
            if source is None:
                is_own = path.startswith(".") or self.linker.is_inside(path)
                is_gone = is_own and path.strip(".") and not self._is_provided(key)
                return (
                    [key] if is_gone and key.isidentifier() and not self._names_self(path) else []
                )
            is_module = source.full_name.endswith(path.lstrip("."))
            names = [] if is_module and source.full_name.endswith(f".{key}") else [key]
        else:
            return []
        is_closed = (
            source.is_read and not source.is_dynamic and "__getattr__" not in source.bindings
        )
        if not is_closed or self.linker.exports.has_unknown_star(source):
            return []
        return [
            name
            for name in names
            if name.isidentifier()
            and not self._is_provided(name)
            and name not in source.indirect_names
            and not any(
                f"{source.full_name}.{text}" in self.linker.modules for text in [name, *texts]
            )
        ]

    def _names_self(self, path: str) -> bool:
        return self.module.full_name in (path, parent_of(path))

    def _is_provided(self, name: str) -> bool:
        """Return whether something other than a declaration for type checkers binds the name."""
        return f"{self.module.full_name}.{name}" in self.linker.modules or any(
            binding.certainty < Certainty.TYPE_CHECKING or binding.line == 0
            for binding in self.linker.list_bindings(self.module, name)
        )

    def _add_entry(self, key: str, texts: list[str]) -> bool:
        """Bind the names of one entry. Return whether there are any."""
        source = self._find_module(key)  # {"module": ["name", ...]}
        if source and [text for text in texts if self._bind_if_defined(text, source, text)]:
            return True
        for text in texts:  # {"name": "module"}, ("module", "name") or "module:name"
            source = self._find_module(text)
            if source and any(
                self._bind_if_defined(key, source, candidate) for candidate in [key, *texts]
            ):
                return True
            path, _, attribute = text.replace(":", ".").rpartition(".")
            if (source := self._find_module(path)) and self._bind_if_defined(
                key, source, attribute
            ):
                return True
        return False

    def _find_module(self, text: str) -> Outline | None:
        name = text.lstrip(".")
        relative = self.module.resolve_relative_import(name, max(len(text) - len(name), 1))
        found = self.linker.modules.get(relative) or self.linker.modules.get(text)
        return found if text and found is not self.module else None

    def _bind_if_defined(self, name: str, source: Outline, attribute: str) -> bool:
        if not name.isidentifier() or not self.linker.list_bindings(source, attribute):
            return False
        self._bind(name, source.full_name, attribute)
        return True

    def _bind(
        self, name: str, module: str, attribute: str | None, is_exported: bool = True
    ) -> None:
        certainty = Certainty.TYPE_CHECKING if is_exported else Certainty.STUB
        bind(Import(name, 0, self.module, certainty, module, attribute, is_exported))

    def add_branches(self, statements: list[ast.stmt], name_param: str) -> bool:
        """Bind the names that `__getattr__` handles. Return whether all of them are known."""
        is_understood = bool(statements)
        for node in statements:
            if isinstance(node, ast.Import | ast.ImportFrom):
                self._record_imports([node])
            elif isinstance(node, ast.Assign) and (
                table := _find_lookup_table(node.value, name_param)
            ):
                self.entries[dotted_name(node.targets[0]) or ""] = table
            elif (
                isinstance(node, ast.If)
                and (names := self._find_matching_names(node.test, name_param)) is not None
            ):
                self._add_guarded(names, node.body, name_param)
                is_understood &= not node.orelse or self.add_branches(node.orelse, name_param)
            elif isinstance(node, ast.If) and self._is_guard_clause(node, name_param):
                self._add_guarded(
                    self._find_matching_names(node.test, name_param, True) or [],
                    statements,
                    name_param,
                )
                return is_understood
            else:
                for result in _find_returned_values([node], statements):
                    is_understood &= self._add_forwarded(result, name_param)
        return is_understood

    def _is_guard_clause(self, node: ast.If, name_param: str) -> bool:
        """Detect `if name not in NAMES: raise AttributeError`."""
        is_tested = self._find_matching_names(node.test, name_param, is_negated=True) is not None
        return is_tested and isinstance(node.body[-1], ast.Raise)

    def _find_matching_names(
        self, test: ast.expr, name_param: str, is_negated: bool = False
    ) -> list[str] | None:
        """List the names for which the test is true. None if some of them are unknown."""
        match test:
            case ast.Compare(ast.Name(name), [op], [other]) if name == name_param:
                if isinstance(op, ast.NotEq if is_negated else ast.Eq):
                    return [text] if (text := string_value(other)) else None
                if isinstance(op, ast.NotIn if is_negated else ast.In):
                    return self._evaluate_keys(other)
            case ast.Compare(ast.Name(entry), [op], [ast.Constant(None)]) if entry in self.entries:
                if isinstance(op, ast.Is if is_negated else ast.IsNot):
                    return self._evaluate_keys(self.entries[entry])
            case ast.Name(entry) if entry in self.entries and not is_negated:
                return self._evaluate_keys(self.entries[entry])
            case ast.BoolOp(ast.Or(), tests) if not is_negated:
                parts = [self._find_matching_names(operand, name_param) for operand in tests]
                return None if None in parts else [name for part in parts for name in part or ()]
        return None

    def _evaluate_keys(self, table: ast.expr) -> list[str] | None:
        names = self.linker.exports.evaluate_strings(self.module, table)
        return sorted(names.known) if names.is_complete and names.known else None

    def _add_guarded(self, names: list[str], statements: list[ast.stmt], name_param: str) -> None:
        self._record_imports(statements)
        results = _find_returned_values(statements, statements)
        for name in names if results else ():
            if not name.isidentifier() or name in self.module.bindings:
                continue
            if name in self.module.missing_targets:
                continue
            source = self._find_forwarding_target(results[-1], name_param)
            path = dotted_name(results[-1]) if len(results) == 1 else None
            if name in self.local:
                self._bind(name, self.local[name].module, self.local[name].attribute)
            elif path and (full_name := self._full_name(path)):
                self._bind(name, parent_of(full_name), full_name.rpartition(".")[2])
            elif source and self._bind_if_defined(name, source, name):
                continue
            elif f"{self.module.full_name}.{name}" not in self.linker.modules:
                bind(Assignment(name, 0, self.module, Certainty.TYPE_CHECKING))

    def _add_forwarded(self, result: ast.expr, name_param: str) -> bool:
        if ast.unparse(result) == f"globals()[{name_param}]":  # adds no new name
            return not self.module.is_dynamic
        source = self._find_forwarding_target(result, name_param)
        if source is None or not source.is_read:
            return False
        for name in [*source.bindings, *self.linker.exports.expand_stars(source)]:
            target = self.linker.resolve_member(source, name)
            if name not in self.module.bindings:
                is_exported = not isinstance(target, External | Outline)
                self._bind(name, source.full_name, name, is_exported)
        return "__getattr__" not in source.bindings and not source.is_dynamic

    def _find_forwarding_target(self, result: ast.expr, name_param: str) -> Outline | None:
        """Find the module in `getattr(module, name)`."""
        match result:
            case ast.Call(ast.Name("getattr"), [holder, ast.Name(name), *_]) if name == name_param:
                if isinstance(holder, ast.Call) and short_name(holder.func) == "import_module":
                    return self._find_module(string_value(next(iter(holder.args), None)) or "")
                return self.linker.modules.get(self._full_name(dotted_name(holder) or "") or "")
        return None

    def _record_imports(self, statements: list[ast.stmt]) -> None:
        for node in (node for statement in statements for node in ast.walk(statement)):
            if isinstance(node, ast.Import | ast.ImportFrom):
                self.local |= {
                    import_.name: import_
                    for import_ in build_imports(node, self.module, Certainty.TYPE_CHECKING)
                }

    def _full_name(self, path: str) -> str | None:
        first, *rest = path.split(".")
        if found := self.local.get(first):
            return ".".join(filter(None, [found.module, found.attribute, *rest]))
        target = self.linker.resolve(self.module, path) if path else None
        return target.full_name if target else None


def _find_lookup_table(node: ast.expr, name_param: str) -> ast.expr | None:
    match node:
        case ast.Call(ast.Attribute(table, "get"), [ast.Name(name), *_]) if name == name_param:
            return table
    return None


def _find_returned_values(statements: list[ast.stmt], context: list[ast.stmt]) -> list[ast.expr]:
    """List the returned expressions, replacing a variable that is set once with its value."""
    nodes = [node for statement in statements for node in ast.walk(statement)]
    values: dict[str | None, list[ast.expr]] = {}
    for node in (node for statement in context for node in ast.walk(statement)):
        if isinstance(node, ast.Assign):
            values.setdefault(dotted_name(node.targets[0]), []).append(node.value)
    results = [node.value for node in nodes if isinstance(node, ast.Return) and node.value]
    return [
        values[result.id][0]
        if type(result) is ast.Name and len(values.get(result.id, ())) == 1
        else result
        for result in results
    ]


def _iter_dict_entries(node: ast.expr | None) -> Iterator[tuple[str, list[str]]]:
    """Yield each string key of the dicts in an expression, with the strings in its value."""
    for table in ast.walk(node) if node else ():
        if isinstance(table, ast.Dict):
            for key, value in zip(table.keys, table.values, strict=True):
                if name := string_value(key):
                    yield name, find_strings(value)
