"""Builds a module's outline from its syntax tree."""

import ast
from collections.abc import Iterator

from sigmart_pipelines.readers.source.expressions import (
    bind_arguments,
    callee_text,
    is_namedtuple,
    join_literals,
    parse_cached,
    parse_call,
    short_name,
    string_value,
    walk,
    word_of,
)
from sigmart_pipelines.readers.source.model import (
    NO_DOCSTRING,
    Assignment,
    Binding,
    Body,
    Certainty,
    ClassBinding,
    Docstring,
    FunctionBinding,
    Import,
    Outline,
    Scope,
    bind,
)
from sigmart_pipelines.readers.source.parse.bodies import AttributeWrite, BodyReader
from sigmart_pipelines.readers.source.parse.compiled import build_documented_function
from sigmart_pipelines.readers.source.parse.conditions import Conditions, is_type_checking
from sigmart_pipelines.readers.source.parse.namespace import may_use_namespace, record_namespace_use
from sigmart_pipelines.readers.source.parse.parameters import parse_args, parse_docstring_signatures
from sigmart_pipelines.readers.source.parse.side_effects import (
    find_bound_names,
    find_deleted_names,
    find_dynamic_deletions,
    mark_mutations,
    restore_definitions,
)
from sigmart_pipelines.readers.source.parse.source_file import SourceFile
from sigmart_pipelines.readers.syntax.values import dotted_name

_ACCESSORS = (".setter", ".deleter", ".getter")
_MAX_VALUE_LENGTH = 100_000  # characters; longer ones are data, not API


def build_outline(outline: Outline, file: SourceFile, conditions: Conditions) -> None:
    """Add the bindings of a parsed module to its empty outline."""
    builder = _OutlineBuilder(outline, file, conditions)
    builder.visit_block(file.tree.body, outline, Certainty.UNCONDITIONAL)
    outline.indirect_names |= outline.global_names
    for function in outline.functions:
        if function.name and may_use_namespace(outline, function.body.text, is_function=True):
            record_namespace_use(function, file.tree)
        if not _is_likely_analyzed(function):
            function.body.tree = None


def _is_likely_analyzed(function: FunctionBinding) -> bool:
    body = function.body
    has_none = any(arg.default == "None" for arg in function.args)
    return has_none or function.takes_kwargs or body.warns or body.validates


def is_overload(function: FunctionBinding) -> bool:
    """Return whether the function is decorated with `@overload`."""
    return any(
        decorator.rpartition(".")[2].lstrip("_") == "overload" for decorator in function.decorators
    )


class _OutlineBuilder:
    """Visits statements and adds what they bind to an outline."""

    def __init__(self, outline: Outline, file: SourceFile, conditions: Conditions) -> None:
        self.outline = outline
        self.conditions = conditions
        self.runs_on_linux: bool | None = True
        self.in_fallback = False
        self.file = file
        self.text_of = file.text_of
        self.instance_writes: list[AttributeWrite] = []  # in the methods of the current class

    def visit_block(self, statements: list[ast.stmt], scope: Scope, certainty: Certainty) -> None:
        """Add the bindings of a list of statements to the scope."""
        for node in statements:
            match node:
                case ast.FunctionDef() | ast.AsyncFunctionDef():
                    self._visit_function(node, scope, certainty)
                case ast.Import() | ast.ImportFrom():
                    self._visit_import(node, scope, certainty)
                case ast.Assign(targets, value):
                    self._read_statement(node, scope, certainty)
                    self._assign_all(targets, value, scope, certainty)
                case ast.AnnAssign(ast.Name() as target, annotation, value):
                    self._read_statement(node, scope, certainty)
                    self._assign(target, value, scope, certainty, self.text_of(annotation))
                case ast.ClassDef():
                    self._visit_class(node, scope, certainty)
                case ast.If():
                    self._visit_if(node, scope, certainty)
                case ast.Expr(ast.Constant()) | ast.Pass():
                    pass
                case ast.Try() | ast.TryStar():
                    tried = max(certainty, Certainty.CONDITIONAL)
                    self._visit_branch(node.body + node.orelse, scope, tried, None)
                    for handler in node.handlers:
                        self._visit_fallback(handler.body, scope, certainty, None)
                    self.visit_block(node.finalbody, scope, certainty)
                case ast.Match(_, cases):
                    for each_case in cases:
                        self._record_indirect_names(each_case.pattern, scope)
                        matched = max(certainty, Certainty.FALLBACK)
                        self._visit_branch(each_case.body, scope, matched, None)
                case ast.With(items):
                    for item in items:
                        self._record_indirect_names(item, scope)
                        self._read_heading(item.context_expr, scope, certainty)
                    self.visit_block(node.body, scope, certainty)
                case _ if type(node).__name__ == "TypeAlias":  # a node of Python 3.12
                    self._assign(vars(node)["name"], vars(node)["value"], scope, certainty)
                case _:
                    self._visit_other(node, scope, certainty)

    def _bind(self, binding: Binding) -> None:
        binding.runs_on_linux = self.runs_on_linux
        bind(binding)

    def _visit_branch(
        self, statements: list[ast.stmt], scope: Scope, certainty: Certainty, on_linux: bool | None
    ) -> None:
        outer = self.runs_on_linux
        self.runs_on_linux = False if on_linux is False else outer and on_linux
        self.visit_block(statements, scope, certainty)
        self.runs_on_linux = outer

    def _visit_fallback(
        self, statements: list[ast.stmt], scope: Scope, certainty: Certainty, on_linux: bool | None
    ) -> None:
        outer, self.in_fallback = self.in_fallback, True
        self._visit_branch(statements, scope, max(certainty, Certainty.FALLBACK), on_linux)
        self.in_fallback = outer

    def _visit_import(
        self, node: ast.Import | ast.ImportFrom, scope: Scope, certainty: Certainty
    ) -> None:
        for alias, import_ in zip(node.names, build_imports(node, scope, certainty), strict=True):
            import_.is_fallback, import_.runs_on_linux = self.in_fallback, self.runs_on_linux
            if import_.name == "*":
                self.outline.stars.append(import_)
            else:
                bind(import_)
            full_name = f"{import_.module}.{alias.name}" if import_.attribute else alias.name
            self.outline.imported_modules.add(full_name)
            self.outline.mentions_async |= "async" in full_name.lower()

    def _visit_if(self, node: ast.If, scope: Scope, certainty: Certainty) -> None:
        test, first, second = node.test, node.body, node.orelse
        self._read_heading(test, scope, certainty)
        while isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            test, first, second = test.operand, second, first
        if is_type_checking(test):
            self.visit_block(
                first, scope, certainty if self.outline.is_stub else Certainty.TYPE_CHECKING
            )
            self.visit_block(second, scope, certainty)
            return
        truth, on_linux = self.conditions.decide(test, scope)
        if on_linux is False:
            first, second = second, first
        if truth is not None:
            self.visit_block(first, scope, certainty)
            for statement in second:
                scope.skipped_names.update(find_bound_names(statement))
            return
        self.outline.open_conditions.append((scope, self.text_of(test), on_linux))
        taken, skipped = (None, None) if on_linux is None else (True, False)
        self._visit_branch(first, scope, max(certainty, Certainty.CONDITIONAL), taken)
        self._visit_fallback(second, scope, certainty, skipped)
        if scope.deleted:
            restore_definitions(scope, find_deleted_names(first) ^ find_deleted_names(second))

    def _visit_other(self, node: ast.stmt, scope: Scope, certainty: Certainty) -> None:
        """Handle a statement that changes or deletes what is already bound."""
        mark_mutations(node, scope)
        self._read_statement(node, scope, certainty)
        if isinstance(node, ast.For | ast.While):
            self._record_indirect_names(node, scope)
        if scope is self.outline and certainty is Certainty.UNCONDITIONAL:
            scope.deleted.update(find_dynamic_deletions(node))
        match node:
            case ast.AugAssign(ast.Name("__all__"), op, value):
                sign = "-" if isinstance(op, ast.Sub) else "+"
                self.outline.all_edits.append((sign, self.text_of(value)))
            case ast.Expr(ast.Call(ast.Attribute(ast.Name("__all__"), method), [value])):
                text = self.text_of(value)
                names = text if method in ("extend", "update") else f"[{text}]"
                self.outline.all_edits.append(("-" if method == "remove" else "+", names))
            case ast.Expr(
                ast.Call(ast.Attribute(ast.Subscript() as entry, "append" | "extend"), [value])
            ):
                self._record_table_edit(entry, value, scope)
            case ast.AugAssign(ast.Name(name)):
                self._bind(Assignment(name, node.lineno, scope, certainty))
            case ast.Expr(ast.Call(ast.Name("setattr"), [holder, name, value])) if string_value(
                name
            ):
                self._record_patch(
                    ast.Attribute(holder, string_value(name) or ""), value, scope, certainty
                )
            case ast.Delete(targets) if certainty is not Certainty.TYPE_CHECKING:
                scope.deleted.update(
                    target.id for target in targets if isinstance(target, ast.Name)
                )
            case ast.For() | ast.While() if "__all__" in map(word_of, walk(node)):
                self.outline.all_edits.append(("+", "..."))

    def _read_statement(self, node: ast.stmt, scope: Scope, certainty: Certainty) -> None:
        """Save a statement that may bind names in other ways, to be traced after linking."""
        reader = BodyReader([node])
        self._record_writes(reader, scope, None)
        call = node.value if type(node) is ast.Expr and type(node.value) is ast.Call else None
        is_executed = call or isinstance(node, ast.For | ast.While)
        uses_namespace = may_use_namespace(self.outline, self.file.written(node))
        if certainty is Certainty.TYPE_CHECKING or not (is_executed or uses_namespace):
            return
        code = FunctionBinding("", node.lineno, scope, certainty, [])
        code.body = reader.build_body(self.file)
        self.outline.functions.append(code)
        if uses_namespace:
            record_namespace_use(code, self.file.tree)
        if is_executed:
            callee = callee_text(self.text_of(call.func)) if call else None
            self.outline.executed_statements.append((callee, code))

    def _read_heading(self, node: ast.expr, scope: Scope, certainty: Certainty) -> None:
        """Read a part of a compound statement, such as a decorator, if it uses the namespace."""
        if may_use_namespace(self.outline, text := self.file.written(node)):
            code = FunctionBinding("", node.lineno, scope, certainty, [])
            code.body = Body(f"({text})", node.lineno)
            self.outline.functions.append(code)
            record_namespace_use(code, self.file.tree)

    def _read_decorators(
        self,
        node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef,
        scope: Scope,
        certainty: Certainty,
    ) -> tuple[str, ...]:
        for decorator in node.decorator_list:
            self._read_heading(decorator, scope, certainty)
        return tuple(map(self.text_of, node.decorator_list))

    def _record_writes(
        self, reader: BodyReader, scope: Scope, function: FunctionBinding | None
    ) -> None:
        """Sort attribute writes into those on an instance of the class, and those on any object."""
        self.outline.global_names.update(reader.global_names)
        method = function if isinstance(scope, ClassBinding) else None
        for write in reader.writes:
            if method and not write.in_inner_class and _is_instance(write.holder, method):
                self.instance_writes.append(write)
            if write.holder != "self" or not (method or write.in_inner_class):
                self.outline.assigned_attributes.add(write.name)

    def _record_indirect_names(self, statement: ast.AST, scope: Scope) -> None:
        for name in find_bound_names(statement):
            scope.indirect_names.add(name)
            for binding in scope.bindings.get(name, ()):
                if isinstance(binding, Assignment):
                    binding.is_mutated = True

    def _visit_function(
        self, node: ast.FunctionDef | ast.AsyncFunctionDef, scope: Scope, certainty: Certainty
    ) -> None:
        function = FunctionBinding(
            node.name,
            node.lineno,
            scope,
            certainty,
            parse_args(node.args, self.text_of),
            self.text_of(node.returns) if node.returns else None,
            self._read_decorators(node, scope, certainty),
            doc=_find_docstring(node),
            is_async=isinstance(node, ast.AsyncFunctionDef),
        )
        for default in (*node.args.defaults, *node.args.kw_defaults):
            if isinstance(default, ast.Call | ast.NamedExpr):
                self._read_heading(default, scope, certainty)
        code = node.body if function.doc is NO_DOCSTRING else node.body[1:]
        reader = BodyReader(code, [arg.name for arg in function.args])
        function.body = reader.build_body(self.file)
        _adopt_documented_params(function)
        self.outline.functions.append(function)
        self._record_writes(reader, scope, function)
        self.outline.mentions_async |= function.is_async
        known = scope.bindings.get(node.name)
        if known and isinstance(last := known[-1], FunctionBinding):
            if any(
                callee_text(decorator).startswith(f"{node.name}.")
                for decorator in function.decorators
            ):
                if not any(decorator.endswith(_ACCESSORS) for decorator in function.decorators):
                    return  # it registers a variant, as `@size.expression` does
                function.earlier, function.certainty = (*last.earlier, last), last.certainty
                known.pop()
            elif is_overload(last):
                function.earlier = (*last.earlier, last)
                known.pop()
        self._bind(function)

    def _visit_class(self, node: ast.ClassDef, scope: Scope, certainty: Certainty) -> None:
        class_ = ClassBinding(
            node.name,
            node.lineno,
            scope,
            certainty,
            [self.text_of(base) for base in node.bases],
            {keyword.arg: self.text_of(keyword.value) for keyword in node.keywords if keyword.arg},
            self._read_decorators(node, scope, certainty),
            _find_docstring(node),
        )
        outer = self.runs_on_linux, self.instance_writes
        self.runs_on_linux, self.instance_writes = True, []
        self.visit_block(node.body, class_, Certainty.UNCONDITIONAL)
        _add_instance_attributes(class_, self.instance_writes)
        self.runs_on_linux, self.instance_writes = outer
        self._bind(class_)

    def _assign_all(
        self, targets: list[ast.expr], value: ast.expr | None, scope: Scope, certainty: Certainty
    ) -> None:
        for target in targets:
            match target, value:
                case ast.Name(), _:
                    self._assign(target, value, scope, certainty)
                case ast.Tuple(names), ast.Tuple(values) if len(names) == len(values):
                    for name, item in zip(names, values, strict=True):
                        self._assign_all([name], item, scope, certainty)
                case ast.Tuple(names) | ast.List(names), _:
                    self._assign_all(names, None, scope, certainty)
                    if value and "__getattr__" in map(dotted_name, names):  # a lazy loader
                        self._assign(ast.Name("__getattr__"), value, scope, certainty)
                case ast.Attribute(), ast.expr():
                    self._record_patch(target, value, scope, certainty)
                case ast.Starred(inner), _:
                    self._assign_all([inner], None, scope, certainty)
                case ast.Subscript(holder), _:
                    mark_mutations(target, scope)
                    self._record_table_edit(target, value, scope)
                    # `locals()[name] = value` in a class body binds a member.
                    if isinstance(holder, ast.Call) and isinstance(scope, ClassBinding):
                        scope.indirect_names.add(string_value(target.slice) or "*")

    def _record_table_edit(
        self, entry: ast.Subscript, value: ast.expr | None, scope: Scope
    ) -> None:
        name, key = dotted_name(entry.value), string_value(entry.slice)
        if name and key and scope is self.outline and isinstance(value, ast.List | ast.Constant):
            items = self.text_of(value)
            self.outline.table_edits.setdefault(name, []).append(f"{{{key!r}: {items}}}")

    def _record_patch(
        self, target: ast.expr, value: ast.expr, scope: Scope, certainty: Certainty
    ) -> None:
        name = dotted_name(target)
        if name and name.endswith(".__doc__"):
            for owner in scope.bindings.get(name.removesuffix(".__doc__"), [])[-1:]:
                if isinstance(owner, ClassBinding) and not owner.doc.text:
                    owner.doc = Docstring(join_literals(value), value.lineno)
        if name and scope is self.outline and not name.endswith(("__doc__", "__module__")):
            patch = Assignment(name, value.lineno, scope, certainty, self.text_of(value))
            self.outline.patches.append(patch)

    def _assign(
        self,
        target: ast.Name,
        value: ast.expr | None,
        scope: Scope,
        certainty: Certainty,
        annotation: str | None = None,
    ) -> None:
        name, line = target.id, (value or target).lineno
        text = self.text_of(value) if value else None
        if name == "__all__":
            is_first = certainty is Certainty.UNCONDITIONAL
            self.outline.all_edits.append(("=" if is_first else "+", text or "..."))
        elif _keeps_definition(name, value, scope):
            return
        elif isinstance(value, ast.Lambda) and not annotation:
            args = parse_args(value.args, self.text_of)
            self._bind(FunctionBinding(name, line, scope, certainty, args, is_assigned=True))
        elif not (isinstance(value, ast.Call) and self._assign_call(name, value, scope, certainty)):
            text = text if text and len(text) < _MAX_VALUE_LENGTH else None
            self._bind(Assignment(name, line, scope, certainty, text, annotation))

    def _assign_call(self, name: str, call: ast.Call, scope: Scope, certainty: Certainty) -> bool:
        """Bind the result of a call if it is a function or class. Return whether it is."""
        last = scope.bindings.get(name, [None])[-1]
        if isinstance(last, FunctionBinding | ClassBinding) and _innermost_argument(call) == name:
            last.decorators = (self.text_of(call.func), *last.decorators)  # f = decorate(f)
            return True
        if is_namedtuple(short_name(call.func)):
            class_ = ClassBinding(name, call.lineno, scope, certainty, [self.text_of(call)])
            _add_instance_attributes(class_, [])
            self._bind(class_)
            return True
        for argument in call.args[1:]:
            doc = find_leading_string(argument)
            if doc and (function := build_documented_function(name, doc, scope)):
                for variant in (*function.earlier, function):
                    variant.line, variant.certainty = call.lineno, certainty
                    if isinstance(scope, ClassBinding) and "self" not in variant.params:
                        variant.decorators += ("staticmethod",)
                self._bind(function)
                return True
        return False


def _find_docstring(node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef) -> Docstring:
    first = node.body[0]
    text = string_value(first.value) if type(first) is ast.Expr else None
    return Docstring(text, first.lineno) if text else NO_DOCSTRING


def _adopt_documented_params(function: FunctionBinding) -> None:
    """Replace a lone `*args`, as generated wrappers take, by the one signature in the docstring."""
    kinds = [arg.kind for arg in function.args if arg.name != "self"]
    if kinds == ["var_positional"] and function.doc.text:
        headers = parse_docstring_signatures(function.doc.text, function.name)
        stated = [arg for args, _ in headers for arg in args if arg.name != "self"]
        if len(headers) == 1 and stated and all(arg.kind.startswith("pos") for arg in stated):
            positional = [arg._replace(kind="positional_only") for arg in stated]
            function.args = [*function.args[:-1], *positional]


def _is_instance(variable: str | None, method: FunctionBinding) -> bool:
    if method.name == "__new__":  # there the instance is a local variable with any name
        return variable is not None
    receivers = method.args[:1] if method.name == "__init__" else []
    return variable == "self" or variable in [arg.name for arg in receivers]


def _add_instance_attributes(class_: ClassBinding, writes: list[AttributeWrite]) -> None:
    """Bind the public attributes that the class sets in methods or declares as slots or fields."""
    for name, line in [*((write.name, write.line) for write in writes), *_find_declared(class_)]:
        if name not in class_.bindings and name.isidentifier() and not name.startswith("_"):
            bind(Assignment(name, line, class_, Certainty.UNCONDITIONAL, is_instance=True))


def _find_declared(class_: ClassBinding) -> Iterator[tuple[str, int]]:
    """Yield the names in `__slots__`, and the fields of a `namedtuple(...)` base."""
    for slots in class_.bindings.get("__slots__", ()):
        if isinstance(slots, Assignment) and slots.value:
            yield from ((name, slots.line) for name in _parse_name_list(parse_cached(slots.value)))
    for text in class_.bases:
        if is_namedtuple(callee_text(text)):
            listing = bind_arguments(parse_call(text), ["typename", "field_names"]).get(
                "field_names"
            )
            yield from ((name, class_.line) for name in _parse_name_list(listing))


def _parse_name_list(listing: ast.expr | None) -> list[str]:
    """Read the names in `"x y"`, `["x", "y"]`, `[("x", int)]` or `{"x": "doc"}`."""
    match listing:
        case ast.Constant(str(text)):
            return text.replace(",", " ").split()
        case ast.List(items) | ast.Tuple(items) | ast.Set(items):
            firsts = (
                item.elts[0] if isinstance(item, ast.Tuple) and item.elts else item
                for item in items
            )
            return [name for name in map(string_value, firsts) if name]
        case ast.Dict(keys):
            return [name for name in map(string_value, keys) if name]
    return []


def _keeps_definition(name: str, value: ast.expr | None, scope: Scope) -> bool:
    """Detect `parse = _fast_parse or parse`, which swaps in an equivalent if there is one."""
    match value:
        case ast.BoolOp(ast.Or(), options):
            pass
        case ast.IfExp(_, first, second):
            options = [first, second]
        case _:
            return False
    last = scope.bindings.get(name, [None])[-1]
    return isinstance(last, FunctionBinding | ClassBinding) and name in map(dotted_name, options)


def _innermost_argument(node: ast.expr) -> str | None:
    """Return `f` for `a(b(f, 1), 2)`."""
    while isinstance(node, ast.Call) and node.args:
        node = node.args[0]
    return dotted_name(node)


def find_leading_string(node: ast.expr) -> Docstring | None:
    """Find the first literal of a docstring that is built with `+`, `%`, `format` or `replace`."""
    match node:
        case ast.Constant(str(text)):
            return Docstring(text, node.lineno)
        case (
            ast.BinOp(first)
            | ast.Call(ast.Attribute(first, "format" | "replace"))
            | ast.JoinedStr([first, *_])
        ):
            return find_leading_string(first)
    return None


def build_imports(
    node: ast.Import | ast.ImportFrom, scope: Scope, certainty: Certainty
) -> list[Import]:
    """Build a binding for each name in an import statement."""
    found = []
    for alias in node.names:
        if isinstance(node, ast.ImportFrom):
            module, attribute = (
                scope.outline.resolve_relative_import(node.module, node.level),
                alias.name,
            )
        else:
            module, attribute = alias.name if alias.asname else alias.name.split(".")[0], None
        name, is_explicit = alias.asname or attribute or module, alias.asname == alias.name
        found.append(Import(name, node.lineno, scope, certainty, module, attribute, is_explicit))
    return found
