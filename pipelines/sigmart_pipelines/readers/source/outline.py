"""Walks the statements of one module, outside function bodies, and notes what they bind."""

import ast
import re

from sigmart_pipelines.readers.source import conditions
from sigmart_pipelines.readers.source.attributes import add_instance_attributes
from sigmart_pipelines.readers.source.edits import (
    bound_in,
    deleted_by_name,
    deleted_in,
    keep_definitions,
    note_changes_in_place,
)
from sigmart_pipelines.readers.source.headers import args_of, documented_header
from sigmart_pipelines.readers.source.model import (
    Assignment,
    Class,
    Function,
    Import,
    Outline,
    Scope,
    Standing,
    Text,
    bind,
    head,
    short_name,
    string_in,
)
from sigmart_pipelines.readers.source.skeleton import DATA, LONGEST_VALUE, Skeleton
from sigmart_pipelines.readers.syntax.values import dotted_name

_WRITE = r"\(\)(?:\[[^\n]*\] *=[^=]|\.update|\.setdefault)"
_WRITES_GLOBALS = re.compile(f"globals{_WRITE}")
_WRITES_LOCALS = re.compile(f"(?:locals|vars){_WRITE}")
_CHANGES_MODULE = re.compile(r"modules\[__name__\](?: *=[^=]|\.__class__ *=|\.__dict__)")
_RUNS_TEXT = re.compile(r"^[ \t]*exec\(", re.MULTILINE)
_PASSES_NAME = re.compile(r"(?<![lL]ogger)(?:\(\s*|,\s*|\w=)__name__\b")
_HANDLES = ("locals()", "vars()", "global_enum")
_GLOBAL = re.compile(r"global +(\w+(?: *, *\w+)*) *(?:[#;\n]|$)")
_WALRUS = re.compile(r"(\w+) *:=")
_ACCESSORS = (".setter", ".deleter", ".getter")


def fill(outline: Outline, skeleton: Skeleton, source: str) -> None:
    _Walk(outline, skeleton).block(skeleton.tree.body, outline, Standing.FIRM)
    outside_functions = "\n".join(skeleton.lines)
    outline.is_dynamic = _is_dynamic(source, outside_functions)
    outline.shares_namespace = _shares_namespace(source, outside_functions)
    outline.mentions_async = "async" in source
    if "__all__.append(" in source and any(
        "__all__." in body.text for body in skeleton.bodies.values()
    ):
        outline.all_edits.append(("+", "..."))
    for found in _GLOBAL.finditer(source):
        before = source[source.rfind("\n", 0, found.start()) + 1 : found.start()].rstrip()
        if not before or (before.endswith((":", ";")) and "#" not in before):  # else it is prose
            outline.rebound.update(found[1].replace(",", " ").split())
    outline.loose_names |= outline.rebound
    if ":=" in outside_functions:
        outline.loose_names.update(_WALRUS.findall(outside_functions))


def _is_dynamic(source: str, outside_functions: str) -> bool:
    if "modules[__name__]" in source and ("setattr(" in source or _CHANGES_MODULE.search(source)):
        return True
    if "exec(" in outside_functions and _RUNS_TEXT.search(outside_functions):
        return True
    may_write_locals = "locals()" in outside_functions or "vars()" in outside_functions
    return bool(
        _WRITES_GLOBALS.search(source)
        or (may_write_locals and _WRITES_LOCALS.search(outside_functions))
    )


def _shares_namespace(source: str, outside_functions: str) -> bool:
    if "globals()" in source or "modules[" in source:
        return True
    if "__name__" in outside_functions and _PASSES_NAME.search(outside_functions):
        return True
    return any(marker in outside_functions for marker in _HANDLES)


def is_overload(function: Function) -> bool:
    return any(
        decorator.rpartition(".")[2].lstrip("_") == "overload" for decorator in function.decorators
    )


class _Walk:
    def __init__(self, outline: Outline, skeleton: Skeleton) -> None:
        self.outline = outline
        self.skeleton = skeleton
        self.text_of = skeleton.text_of

    def block(self, statements: list[ast.stmt], scope: Scope, standing: Standing) -> None:
        for node in statements:
            match node:
                case ast.FunctionDef() | ast.AsyncFunctionDef():
                    self._function(node, scope, standing)
                case ast.Import() | ast.ImportFrom():
                    for import_ in imports_of(node, scope, standing):
                        self.outline.stars.append(import_) if import_.name == "*" else bind(import_)
                case ast.Assign(targets, value):
                    self._assign_all(targets, value, scope, standing)
                case ast.AnnAssign(ast.Name() as target, annotation, value):
                    self._assign(target, value, scope, standing, self.text_of(annotation))
                case ast.ClassDef():
                    self._class(node, scope, standing)
                case ast.If():
                    self._if(node, scope, standing)
                case ast.Try() | ast.TryStar():
                    self.block(node.body + node.orelse, scope, max(standing, Standing.CONDITIONAL))
                    for handler in node.handlers:
                        self.block(handler.body, scope, max(standing, Standing.FALLBACK))
                    self.block(node.finalbody, scope, standing)
                case ast.Match(_, cases):
                    for each_case in cases:
                        self._note_loose_names(each_case.pattern, scope)
                        self.block(each_case.body, scope, max(standing, Standing.FALLBACK))
                case ast.With(items):
                    for item in items:
                        self._note_loose_names(item, scope)
                    self.block(node.body, scope, standing)
                case _:
                    self._edit(node, scope, standing)

    def _if(self, node: ast.If, scope: Scope, standing: Standing) -> None:
        test, first, second = node.test, node.body, node.orelse
        while isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not):
            test, first, second = test.operand, second, first
        if conditions.is_type_checking(test):
            self.block(first, scope, standing if self.outline.is_stub else Standing.TYPING)
            self.block(second, scope, standing)
        elif (truth := conditions.certain(test)) is not None:
            self.block(first if truth else second, scope, standing)
            for statement in second if truth else first:
                scope.skipped_names.update(bound_in(statement))
        else:
            if conditions.likely(test) is False:
                first, second = second, first
            self.block(first, scope, max(standing, Standing.CONDITIONAL))
            self.block(second, scope, max(standing, Standing.FALLBACK))
            if scope.deleted:
                keep_definitions(scope, deleted_in(first) ^ deleted_in(second))

    def _edit(self, node: ast.stmt, scope: Scope, standing: Standing) -> None:
        """A statement that changes what is already bound."""
        note_changes_in_place(node, scope)
        self._note_run(node, scope, standing)
        if scope is self.outline and standing is Standing.FIRM:
            scope.deleted.update(deleted_by_name(node))
        match node:
            case ast.AugAssign(ast.Name("__all__"), op, value):
                sign = "-" if isinstance(op, ast.Sub) else "+"
                self.outline.all_edits.append((sign, self.text_of(value)))
            case ast.Expr(ast.Call(ast.Attribute(ast.Name("__all__"), method), [value])):
                text = self.text_of(value)
                names = text if method in ("extend", "update") else f"[{text}]"
                self.outline.all_edits.append(("-" if method == "remove" else "+", names))
            case ast.AugAssign(ast.Name(name)):
                bind(Assignment(name, node.lineno, scope, standing))
            case ast.Expr(ast.Call(ast.Name("setattr"), [holder, name, value])) if string_in(name):
                self._patch(ast.Attribute(holder, string_in(name) or ""), value, scope, standing)
            case ast.Delete(targets) if standing is not Standing.TYPING:
                scope.deleted.update(
                    target.id for target in targets if isinstance(target, ast.Name)
                )
            case ast.For() | ast.While() if "__all__" in self.text_of(node):
                self.outline.all_edits.append(("+", "..."))

    def _note_run(self, node: ast.stmt, scope: Scope, standing: Standing) -> None:
        """Keeps a statement that may bind names, to be traced once all modules are linked."""
        if isinstance(node, ast.For | ast.While):
            self._note_loose_names(node, scope)
            text = "\n ".join(self.skeleton.lines[node.lineno - 1 : node.end_lineno])
        elif isinstance(node, ast.Expr) and isinstance(node.value, ast.Call):
            text = self.text_of(node)
        else:
            return
        if len(text) < LONGEST_VALUE and standing is not Standing.TYPING:
            body = Text(f"\n {text}", node.lineno - 1)
            self.outline.runs.append(Function("", node.lineno, scope, standing, [], body=body))

    def _note_loose_names(self, statement: ast.AST, scope: Scope) -> None:
        for name in bound_in(statement):
            scope.loose_names.add(name)
            for binding in scope.bindings.get(name, ()):
                if isinstance(binding, Assignment):
                    binding.is_changed = True

    def _function(
        self, node: ast.FunctionDef | ast.AsyncFunctionDef, scope: Scope, standing: Standing
    ) -> None:
        function = Function(
            node.name,
            node.lineno,
            scope,
            standing,
            args_of(node.args, self.text_of),
            self.text_of(node.returns) if node.returns else None,
            tuple(map(self.text_of, node.decorator_list)),
            self.skeleton.body_of(node),
            is_async=isinstance(node, ast.AsyncFunctionDef),
        )
        known = scope.bindings.get(node.name)
        if known and isinstance(last := known[-1], Function):
            if any(
                head(decorator).startswith(f"{node.name}.") for decorator in function.decorators
            ):
                if not any(decorator.endswith(_ACCESSORS) for decorator in function.decorators):
                    return  # it registers a variant, as `@size.expression` does
                function.earlier, function.standing = (*last.earlier, last), last.standing
                known.pop()
            elif is_overload(last):
                function.earlier = (*last.earlier, last)
                known.pop()
        bind(function)

    def _class(self, node: ast.ClassDef, scope: Scope, standing: Standing) -> None:
        class_ = Class(
            node.name,
            node.lineno,
            scope,
            standing,
            [self.text_of(base) for base in node.bases],
            {keyword.arg: self.text_of(keyword.value) for keyword in node.keywords if keyword.arg},
            tuple(map(self.text_of, node.decorator_list)),
        )
        if isinstance(first := node.body[0], ast.Expr) and (doc := string_in(first.value)):
            class_.doc = Text(doc, first.lineno)
        self.block(node.body, class_, Standing.FIRM)
        add_instance_attributes(class_)
        bind(class_)

    def _assign_all(
        self, targets: list[ast.expr], value: ast.expr | None, scope: Scope, standing: Standing
    ) -> None:
        for target in targets:
            match target, value:
                case ast.Name(), _:
                    self._assign(target, value, scope, standing)
                case ast.Tuple(names), ast.Tuple(values) if len(names) == len(values):
                    for name, item in zip(names, values, strict=True):
                        self._assign_all([name], item, scope, standing)
                case ast.Tuple(names) | ast.List(names), _:
                    self._assign_all(names, None, scope, standing)
                    if value and "__getattr__" in map(dotted_name, names):  # a lazy loader
                        self._assign(ast.Name("__getattr__"), value, scope, standing)
                case ast.Attribute(), ast.expr():
                    self._patch(target, value, scope, standing)
                case ast.Starred(inner), _:
                    self._assign_all([inner], None, scope, standing)
                case ast.Subscript(holder), _:
                    note_changes_in_place(target, scope)
                    if isinstance(holder, ast.Call) and isinstance(scope, Class):  # locals()[...]
                        scope.loose_names.add(string_in(target.slice) or "*")

    def _patch(self, target: ast.expr, value: ast.expr, scope: Scope, standing: Standing) -> None:
        name = dotted_name(target)
        if name and scope is self.outline and not name.endswith(("__doc__", "__module__")):
            patch = Assignment(name, value.lineno, scope, standing, self.text_of(value))
            self.outline.patches.append(patch)

    def _assign(
        self,
        target: ast.Name,
        value: ast.expr | None,
        scope: Scope,
        standing: Standing,
        annotation: str | None = None,
    ) -> None:
        name, line = target.id, (value or target).lineno
        text = self.text_of(value) if value else None
        if name == "__all__":
            is_first = standing is Standing.FIRM
            self.outline.all_edits.append(("=" if is_first else "+", text or "..."))
        elif isinstance(value, ast.Lambda) and not annotation:
            args = args_of(value.args, self.text_of)
            bind(Function(name, line, scope, standing, args, is_assigned=True))
        elif not (isinstance(value, ast.Call) and self._assign_call(name, value, scope, standing)):
            text = text if text and text != DATA and len(text) < LONGEST_VALUE else None
            bind(Assignment(name, line, scope, standing, text, annotation))

    def _assign_call(self, name: str, call: ast.Call, scope: Scope, standing: Standing) -> bool:
        """Binds what the call makes, if that is a definition."""
        last = scope.bindings.get(name, [None])[-1]
        if isinstance(last, Function | Class) and _innermost_argument(call) == name:
            last.decorators = (self.text_of(call.func), *last.decorators)  # f = decorate(f)
            return True
        if short_name(call.func).lstrip("_").lower() == "namedtuple":
            class_ = Class(name, call.lineno, scope, standing, [self.text_of(call)])
            add_instance_attributes(class_)
            bind(class_)
            return True
        for argument in call.args[1:]:
            doc = leading_string(argument)
            if doc and (header := documented_header(doc.text, name)):
                args, returns = header
                function = Function(name, call.lineno, scope, standing, args, returns)
                function.is_assigned, function.stated_doc = True, doc
                if isinstance(scope, Class) and "self" not in [arg.name for arg in args[:1]]:
                    function.decorators = ("staticmethod",)
                bind(function)
                return True
        return False


def _innermost_argument(node: ast.expr) -> str | None:
    """`f` in `a(b(f, 1), 2)`."""
    while isinstance(node, ast.Call) and node.args:
        node = node.args[0]
    return dotted_name(node)


def leading_string(node: ast.expr) -> Text | None:
    """The literal with which a docstring starts that is put together by `+`, `%` or `format`."""
    match node:
        case ast.Constant(str(text)):
            return Text(text, node.lineno)
        case (
            ast.BinOp(first) | ast.Call(ast.Attribute(first, "format")) | ast.JoinedStr([first, *_])
        ):
            return leading_string(first)
    return None


def imports_of(node: ast.Import | ast.ImportFrom, scope: Scope, standing: Standing) -> list[Import]:
    found = []
    for alias in node.names:
        if isinstance(node, ast.ImportFrom):
            module, attribute = scope.outline.absolute(node.module, node.level), alias.name
        else:
            module, attribute = alias.name if alias.asname else alias.name.split(".")[0], None
        name, is_explicit = alias.asname or attribute or module, alias.asname == alias.name
        found.append(Import(name, node.lineno, scope, standing, module, attribute, is_explicit))
    return found
