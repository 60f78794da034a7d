"""Detects code that changes a module's namespace other than by plain statements."""

import ast
import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator

from sigmart_pipelines.readers.source.expressions import (
    called_name,
    keyword_arguments,
    string_value,
    walk,
    word_of,
)
from sigmart_pipelines.readers.source.model import (
    GAP,
    Certainty,
    FunctionBinding,
    Outline,
    Scope,
    SourceText,
    parse_body,
)
from sigmart_pipelines.readers.source.parse.parameters import parse_args
from sigmart_pipelines.readers.source.parse.skeleton import Skeleton
from sigmart_pipelines.readers.syntax.values import dotted_name

# Code without one of these words cannot matter, and is not visited.
_WORDS = ("global", "locals", "vars", "exec", "modules", "__name__", ":=")
_BODY_WORDS = ("global", "modules", "__all__")
_MAY_MATTER = re.compile(
    rf"globals{GAP}\(|\bmodules{GAP}\[|__all__{GAP}\.|global[ \t\\\n]+\w+[ \t]*[,;#\\\n]"
)
_WRITERS = ("update", "setdefault")


def record_namespace_access(outline: Outline, skeleton: Skeleton) -> bool:
    """Set the outline's facts about `global`, `globals()`, `sys.modules` and the like.

    Return whether a function adds to `__all__`.
    """
    extends_all = False
    lines = _find_lines("\n".join(skeleton.lines), _WORDS)
    nodes = list(_walk_lines(skeleton.tree.body, lines)) if lines else []
    for node in nodes:
        _record_at_module_level(outline, node)
    # Bodies are still in the tree if the skeleton could not cut them out.
    bodies = [*skeleton.bodies.values()] or list(map(skeleton.body_of, _functions(skeleton.tree)))
    for body, _ in bodies:
        has_word = "global" in body or "modules" in body or "__all__" in body
        if has_word and _MAY_MATTER.search(f"{body}\n"):
            inside = list(_walk_lines(parse_body(body), _find_lines(body, _BODY_WORDS), True))
            nodes += inside
            extends_all |= any(map(_appends_to_all, inside))
    for node in nodes:
        _record_anywhere(outline, node)
    if not outline.is_dynamic and any(map(_is_own_module, nodes)):
        trees = [skeleton.tree] + [
            statement for body, _ in bodies if "setattr" in body for statement in parse_body(body)
        ]
        outline.is_dynamic = any(word_of(node) == "setattr" for node in walk(*trees))
    outline.indirect_names |= outline.global_names
    _record_assigned_attributes(outline, skeleton)
    return extends_all


def _record_assigned_attributes(outline: Outline, skeleton: Skeleton) -> None:
    """Record the attributes that are set on objects of unknown class, so not on `self`."""
    waiting: list[tuple[ast.AST, bool]] = [(skeleton.tree, False)]
    skipped = set(_functions(skeleton.tree)) if skeleton.bodies else set()
    for node, is_method in waiting:
        for holder, name in find_attribute_writes(node):
            if not (is_method and word_of(holder) == "self" and isinstance(holder, ast.Name)):
                outline.assigned_attributes.add(name)
        children = list(ast.iter_child_nodes(node))
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and node in skipped:
            children += parse_body(skeleton.body_of(node).text)
        waiting += [(child, is_method or isinstance(node, ast.ClassDef)) for child in children]


def find_attribute_writes(node: ast.AST) -> Iterator[tuple[ast.expr, str]]:
    """Yield the object and the name of each attribute that the node sets by a literal name."""
    match node:
        case ast.Attribute(holder, name, ast.Store()):
            yield holder, name
        case ast.Call(_, [holder, ast.Constant(str(name)), _]) if "setattr" in called_name(node):
            yield holder, name
        case ast.Call(ast.Attribute(holder, "__setattr__"), [ast.Constant(str(name)), _]):
            yield ast.Name("self") if isinstance(holder, ast.Call) else holder, name  # super()
        case ast.Subscript(table, ast.Constant(str(name)), ast.Store()) | ast.Call(
            ast.Attribute(table, "setdefault"), [ast.Constant(str(name)), *_]
        ) if owner := _find_dict_owner(table):
            yield owner, name
        case ast.Call(ast.Attribute(table, "update"), items) if owner := _find_dict_owner(table):
            keys = [key for item in items if isinstance(item, ast.Dict) for key in item.keys]
            names = [*filter(None, map(string_value, keys)), *keyword_arguments(node)]
            yield from ((owner, name) for name in names)


def _find_dict_owner(node: ast.expr) -> ast.expr | None:
    match node:
        case ast.Attribute(owner, "__dict__") | ast.Call(ast.Name("vars"), [owner]):
            return owner
    return None


def find_namespace_user(node: ast.stmt, scope: Scope, skeleton: Skeleton) -> list[FunctionBinding]:
    """Return the statement as a function to trace, if it uses the module's namespace or name."""
    found, aliases = [], scope.outline.namespace_aliases
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef):
        body = skeleton.body_of(node)
        inside = (
            walk(*parse_body(body.text))
            if aliases or re.search("globals|module", body.text)
            else []
        )
        if any(
            is_own_namespace(inner, False) or getattr(inner, "id", "") in aliases
            for inner in inside
        ):
            args = parse_args(node.args)
            certainty = Certainty.UNCONDITIONAL
            found.append(FunctionBinding(node.name, node.lineno, scope, certainty, args, body=body))
    parts: list[ast.expr | ast.stmt] = [node]
    if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef):
        parts = [*node.decorator_list]
    elif isinstance(node, ast.If | ast.With | ast.Try | ast.TryStar | ast.Match):
        parts = [item.context_expr for item in getattr(node, "items", ())]
    for part in parts:
        if any(
            _shares_module(inner, isinstance(scope, Outline)) or getattr(inner, "id", "") in aliases
            for inner in walk(part)
        ):
            body = SourceText(f"\n {ast.unparse(part)}".replace("\n", "\n "), node.lineno - 1)
            found.append(
                FunctionBinding("", node.lineno, scope, Certainty.UNCONDITIONAL, [], body=body)
            )
    return found


def _shares_module(node: ast.AST, is_top_level: bool) -> bool:
    passed = [*node.args, *keyword_arguments(node).values()] if isinstance(node, ast.Call) else []
    return any(map(_is_own_name, passed)) or is_own_namespace(node, is_top_level)


def is_own_namespace(node: ast.AST, is_top_level: bool) -> bool:
    """Detect `globals()`, `sys.modules[__name__]`, and `locals()` or `vars()` at the top level."""
    match node:
        case ast.Call(ast.Name(name), []):
            return name == "globals" or (is_top_level and name in ("locals", "vars"))
    return (key := find_module_key(node)) is not None and _is_own_name(key)


def find_module_key(node: ast.AST) -> ast.expr | None:
    """Return `name` for `sys.modules[name]`, `sys.modules.get(name)` or `import_module(name)`."""
    match node:
        case ast.Subscript(table, key) | ast.Call(ast.Attribute(table, "get"), [key, *_]):
            return key if word_of(table) == "modules" else None
        case ast.Call(_, [key]) if called_name(node) == "import_module":
            return key
    return None


def _find_lines(text: str, words: tuple[str, ...]) -> list[int]:
    """List the numbers of the lines that have one of the words, in order."""
    numbers = set()
    for word in words:
        number = 1
        for before in text.split(word)[:-1]:
            number += before.count("\n")
            numbers.add(number)
    return sorted(numbers)


def _walk_lines(
    nodes: Iterable[ast.AST], lines: list[int], enters_functions: bool = False
) -> Iterator[ast.AST]:
    """Yield the nodes of the simple statements and the headers that touch these lines."""
    for node in nodes:
        if isinstance(node, ast.expr | ast.stmt):
            decorators = getattr(node, "decorator_list", None)
            if not _touches((decorators[0] if decorators else node).lineno, node.end_lineno, lines):
                continue
            if isinstance(node, ast.expr) or not (hasattr(node, "body") or hasattr(node, "cases")):
                yield from walk(node)
                continue
        children = ast.iter_child_nodes(node)
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and not enters_functions:
            children = (child for child in children if not isinstance(child, ast.stmt))
        yield from _walk_lines(children, lines, enters_functions)


def _touches(first: int, last: int | None, lines: list[int]) -> bool:
    index = bisect_left(lines, first)
    return index < len(lines) and lines[index] <= (last or first)


def _functions(tree: ast.AST) -> Iterator[ast.FunctionDef | ast.AsyncFunctionDef]:
    for child in ast.iter_child_nodes(tree):
        if isinstance(child, ast.FunctionDef | ast.AsyncFunctionDef):
            yield child
        elif not isinstance(child, ast.expr | ast.Assign | ast.Import | ast.ImportFrom):
            yield from _functions(child)


def _record_at_module_level(outline: Outline, node: ast.AST) -> None:
    match node:
        case ast.NamedExpr(ast.Name(name)):
            outline.indirect_names.add(name)
        case ast.Assign(targets, value) if is_own_namespace(value, True):
            outline.namespace_aliases.update(filter(None, map(dotted_name, targets)))
        case ast.AnnAssign(ast.Name(name), _, ast.expr() as value) if is_own_namespace(value, True):
            outline.namespace_aliases.add(name)
        case ast.Expr(ast.Call(ast.Name("exec"))):
            outline.is_dynamic = True
        case ast.Call(ast.Name("locals" | "vars"), []):
            outline.shares_namespace = True
        case ast.Call(_, arguments, keywords) if not called_name(node).lower().endswith("logger"):
            passed = [*arguments, *(keyword.value for keyword in keywords)]
            outline.shares_namespace |= any(map(_is_own_name, passed))
    outline.is_dynamic |= _written_namespace(node) in ("locals", "vars")
    outline.shares_namespace |= word_of(node) == "global_enum"


def _record_anywhere(outline: Outline, node: ast.AST) -> None:
    match node:
        case ast.Global(names):
            outline.global_names.update(names)
        case ast.Call(ast.Name("globals"), []):
            outline.shares_namespace = True
        case ast.Subscript(table, _, context) if word_of(table) == "modules":
            outline.shares_namespace = True
            outline.is_dynamic |= isinstance(context, ast.Store) and _is_own_module(node)
        case ast.Attribute(holder, "__class__", ast.Store()) | ast.Attribute(holder, "__dict__"):
            outline.is_dynamic |= _is_own_module(holder)
    outline.is_dynamic |= _written_namespace(node) == "globals"


def _written_namespace(node: ast.AST) -> str | None:
    """Return `globals` for `globals()[key] = value` or `globals().update`."""
    match node:
        case ast.Subscript(ast.Call(ast.Name(name), []), _, ast.Store()):
            return name
        case ast.Attribute(ast.Call(ast.Name(name), []), method) if method in _WRITERS:
            return name
    return None


def _appends_to_all(node: ast.AST) -> bool:
    match node:
        case ast.Attribute(holder, "append" | "extend"):
            return word_of(holder) == "__all__"
    return False


def _is_own_name(node: ast.AST) -> bool:
    return isinstance(node, ast.Name) and node.id == "__name__"


def _is_own_module(node: ast.AST) -> bool:
    """Detect `sys.modules[__name__]`."""
    return (
        isinstance(node, ast.Subscript)
        and word_of(node.value) == "modules"
        and _is_own_name(node.slice)
    )
