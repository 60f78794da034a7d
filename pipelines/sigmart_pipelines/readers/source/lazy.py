"""Names that a module offers through `__getattr__` or a table of lazy imports."""

import ast
from collections.abc import Iterator

from sigmart_pipelines.readers.source.linker import Linker
from sigmart_pipelines.readers.source.model import (
    Assignment,
    Function,
    Import,
    Outline,
    Outside,
    Standing,
    bind,
    expression,
    short_name,
    string_in,
)
from sigmart_pipelines.readers.source.outline import imports_of
from sigmart_pipelines.readers.syntax.naming import parent_of
from sigmart_pipelines.readers.syntax.values import dotted_name


def add_lazy_names(linker: Linker, module: Outline) -> bool:
    """Binds the names that can be read. Returns whether the module may offer still others."""
    hook = module.bindings.get("__getattr__", [None])[-1]
    if hook is None and not module.is_dynamic:
        return False
    lazy = _LazyNames(linker, module)
    # A star that only a type checker sees says which names the module writes into itself.
    writes_unknown = module.is_dynamic and all(
        star.standing < Standing.TYPING for star in module.stars
    )
    if isinstance(hook, Function) and hook.args:
        lazy.add_tables(mentioned_in=hook.code)
        is_understood = lazy.add_branches(hook.statements(), hook.args[0].name)
        caches = "globals()[" in hook.code  # it only keeps what it has just looked up
        is_open = (writes_unknown and not caches) or not is_understood or module.is_stub
    else:
        lazy.add_tables(mentioned_in=None)
        is_open = writes_unknown or hook is not None
    return is_open and not module.is_declared


class _LazyNames:
    def __init__(self, linker: Linker, module: Outline) -> None:
        self.linker = linker
        self.module = module
        self.local: dict[str, Import] = {}  # what the hook itself imports
        self.entries: dict[str, ast.expr] = {}  # `entry = TABLE.get(name)`: the table, by `entry`

    def add_tables(self, mentioned_in: str | None) -> None:
        """A dict of strings counts as a table wherever it names something that exists."""
        for name, (*_, binding) in list(self.module.bindings.items()):
            value = binding.value if isinstance(binding, Assignment) else None
            if value and "{" in value and (mentioned_in is None or name in mentioned_in):
                for key, texts in _entries(expression(value)):
                    self._add_entry(key, texts)

    def _add_entry(self, key: str, texts: list[str]) -> None:
        source = self._module_called(key)  # {"module": ["name", ...]}
        if source and [text for text in texts if self._offer(text, source, text)]:
            return
        for text in texts:  # {"name": "module"}, ("module", "name") or "module:name"
            source = self._module_called(text)
            if source and any(self._offer(key, source, candidate) for candidate in [key, *texts]):
                return
            path, _, attribute = text.replace(":", ".").rpartition(".")
            if (source := self._module_called(path)) and self._offer(key, source, attribute):
                return

    def _module_called(self, text: str) -> Outline | None:
        name = text.lstrip(".")
        relative = self.module.absolute(name, max(len(text) - len(name), 1))
        found = self.linker.modules.get(relative) or self.linker.modules.get(text)
        return found if text and found is not self.module else None

    def _offer(self, name: str, source: Outline, attribute: str) -> bool:
        if not name.isidentifier() or not self.linker.candidates(source, attribute):
            return False
        self._bind(name, source.full_name, attribute)
        return True

    def _bind(self, name: str, module: str, attribute: str | None, is_offered: bool = True) -> None:
        standing = Standing.TYPING if is_offered else Standing.STUB
        bind(Import(name, 0, self.module, standing, module, attribute, is_offered))

    def add_branches(self, statements: list[ast.stmt], asked: str) -> bool:
        """Returns whether every name that the statements answer to is known."""
        is_understood = bool(statements)
        for node in statements:
            if isinstance(node, ast.Import | ast.ImportFrom):
                self._note_imports([node])
            elif isinstance(node, ast.Assign) and (table := _looked_up(node.value, asked)):
                self.entries[dotted_name(node.targets[0]) or ""] = table
            elif isinstance(node, ast.If) and (names := self._tested(node.test, asked)) is not None:
                self._add_guarded(names, node.body, asked)
                is_understood &= not node.orelse or self.add_branches(node.orelse, asked)
            elif isinstance(node, ast.If) and self._is_refusal(node, asked):
                self._add_guarded(self._tested(node.test, asked, True) or [], statements, asked)
                return is_understood
            else:
                for result in _returned([node], statements):
                    is_understood &= self._add_forwarded(result, asked)
        return is_understood

    def _is_refusal(self, node: ast.If, asked: str) -> bool:
        """`if name not in NAMES: raise AttributeError`."""
        is_tested = self._tested(node.test, asked, is_negated=True) is not None
        return is_tested and isinstance(node.body[-1], ast.Raise)

    def _tested(self, test: ast.expr, asked: str, is_negated: bool = False) -> list[str] | None:
        """The names for which the test holds; None if they are not all known."""
        match test:
            case ast.Compare(ast.Name(name), [op], [other]) if name == asked:
                if isinstance(op, ast.NotEq if is_negated else ast.Eq):
                    return [text] if (text := string_in(other)) else None
                if isinstance(op, ast.NotIn if is_negated else ast.In):
                    return self._keys(other)
            case ast.Compare(ast.Name(entry), [op], [ast.Constant(None)]) if entry in self.entries:
                if isinstance(op, ast.Is if is_negated else ast.IsNot):
                    return self._keys(self.entries[entry])
            case ast.Name(entry) if entry in self.entries and not is_negated:
                return self._keys(self.entries[entry])
            case ast.BoolOp(ast.Or(), tests) if not is_negated:
                parts = [self._tested(operand, asked) for operand in tests]
                return None if None in parts else [name for part in parts for name in part or ()]
        return None

    def _keys(self, table: ast.expr) -> list[str] | None:
        names = self.linker.exports.strings(self.module, table)
        return sorted(names.known) if names.is_whole and names.known else None

    def _add_guarded(self, names: list[str], statements: list[ast.stmt], asked: str) -> None:
        self._note_imports(statements)
        results = _returned(statements, statements)
        for name in names if results else ():
            if not name.isidentifier() or name in self.module.bindings:
                continue
            source = self._forwarded_to(results[-1], asked)
            path = dotted_name(results[-1]) if len(results) == 1 else None
            if name in self.local:
                self._bind(name, self.local[name].module, self.local[name].attribute)
            elif path and (full_name := self._full_name(path)):
                self._bind(name, parent_of(full_name), full_name.rpartition(".")[2])
            elif source and self._offer(name, source, name):
                continue
            elif f"{self.module.full_name}.{name}" not in self.linker.modules:
                bind(Assignment(name, 0, self.module, Standing.TYPING))

    def _add_forwarded(self, result: ast.expr, asked: str) -> bool:
        if ast.unparse(result) == f"globals()[{asked}]":  # only what the module has anyway
            return not self.module.is_dynamic
        source = self._forwarded_to(result, asked)
        if source is None or not source.is_read:
            return False
        for name in [*source.bindings, *self.linker.exports.starred(source)]:
            target = self.linker.member(source, name)
            if name not in self.module.bindings:
                is_offered = not isinstance(target, Outside | Outline)
                self._bind(name, source.full_name, name, is_offered)
        return "__getattr__" not in source.bindings and not source.is_dynamic

    def _forwarded_to(self, result: ast.expr, asked: str) -> Outline | None:
        """The module in `getattr(module, name)`."""
        match result:
            case ast.Call(ast.Name("getattr"), [holder, ast.Name(name), *_]) if name == asked:
                if isinstance(holder, ast.Call) and short_name(holder.func) == "import_module":
                    return self._module_called(string_in(next(iter(holder.args), None)) or "")
                return self.linker.modules.get(self._full_name(dotted_name(holder) or "") or "")
        return None

    def _note_imports(self, statements: list[ast.stmt]) -> None:
        for node in (node for statement in statements for node in ast.walk(statement)):
            if isinstance(node, ast.Import | ast.ImportFrom):
                self.local |= {
                    import_.name: import_
                    for import_ in imports_of(node, self.module, Standing.TYPING)
                }

    def _full_name(self, path: str) -> str | None:
        first, *rest = path.split(".")
        if found := self.local.get(first):
            return ".".join(filter(None, [found.module, found.attribute, *rest]))
        target = self.linker.resolve(self.module, path) if path else None
        return target.full_name if target else None


def _looked_up(node: ast.expr, asked: str) -> ast.expr | None:
    match node:
        case ast.Call(ast.Attribute(table, "get"), [ast.Name(name), *_]) if name == asked:
            return table
    return None


def _returned(statements: list[ast.stmt], context: list[ast.stmt]) -> list[ast.expr]:
    """What the statements return, with a variable that is set once replaced by its value."""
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


def _entries(node: ast.expr | None) -> Iterator[tuple[str, list[str]]]:
    """Each string key of the dicts in an expression, with the strings in its value."""
    for table in ast.walk(node) if node else ():
        if isinstance(table, ast.Dict):
            for key, value in zip(table.keys, table.values, strict=True):
                if name := string_in(key):
                    yield name, list(filter(None, map(string_in, ast.walk(value))))
