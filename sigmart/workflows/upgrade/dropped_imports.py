"""Finds the imports of modules that a new lock file no longer installs."""

import ast
import sys
from collections.abc import Iterator, Mapping

from sigmart_impact.model.sites import node_lines
from sigmart_impact.project.documents import Document, Project
from sigmart_pipelines.readers.syntax.naming import library_of
from sigmart_pipelines.sources.pins import Pin
from sigmart_warehouse.analysis.findings import ImpactFinding

_CATCHERS = {"ImportError", "ModuleNotFoundError", "Exception", "BaseException"}
_NO_SITE = -1  # these findings do not come from the scanner's call sites


def find_dropped_imports(
    project: Project, gone: Mapping[str, Pin], doubt: str | None
) -> Iterator[ImpactFinding]:
    """Yield a finding for each import of a module in `gone`, which maps it to its old pin."""
    own = {path.parent.name if path.stem == "__init__" else path.stem for path in project.files}
    for document in project.documents.values():
        for node, is_guarded in _imports(ast.Module(document.body, []), False):
            if {"*", "name_removed"}.intersection(document.ignores(*node_lines(node))):
                continue
            for module in _imported_modules(node, gone):
                reason = doubt
                if is_guarded:
                    reason = "a handler absorbs the error"
                elif library_of(module) in own:
                    reason = "the project has a module of this name"
                yield _finding(document, node, module, gone[module], reason)


def _imports(node: ast.AST, is_guarded: bool) -> Iterator[tuple[ast.Import | ast.ImportFrom, bool]]:
    if isinstance(node, ast.Import | ast.ImportFrom):
        yield node, is_guarded
    guarded = node.body if isinstance(node, ast.Try) and any(map(_absorbs, node.handlers)) else []
    for child in ast.iter_child_nodes(node):
        if not isinstance(child, ast.expr):
            yield from _imports(child, is_guarded or child in guarded)


def _absorbs(handler: ast.ExceptHandler) -> bool:
    if isinstance(handler.body[-1], ast.Raise):
        return False
    return handler.type is None or any(
        isinstance(node, ast.Name) and node.id in _CATCHERS for node in ast.walk(handler.type)
    )


def _imported_modules(node: ast.Import | ast.ImportFrom, gone: Mapping[str, Pin]) -> list[str]:
    names = [alias.name for alias in node.names]
    if isinstance(node, ast.ImportFrom):
        if node.level or not node.module:
            return []
        names = (
            [node.module] if node.module in gone else [f"{node.module}.{name}" for name in names]
        )
    # A backport may be dropped because the standard library now has the module.
    return [
        name for name in names if name in gone and library_of(name) not in sys.stdlib_module_names
    ]


def _finding(
    document: Document, node: ast.stmt, module: str, pin: Pin, doubt: str | None
) -> ImpactFinding:
    start, end = map(document.place, node_lines(node))
    message = f"{module} is gone: it came with {pin}, and nothing in the new lock provides it."
    return ImpactFinding(
        name=module,
        names=[module],
        param=None,
        severity="info" if doubt else "breaking",
        site_id=_NO_SITE,
        library=library_of(module),
        change="name_removed",
        old=None,
        new=None,
        file=document.file,
        line=start.line,
        end_line=end.line,
        cell=start.cell,
        cell_line=start.cell_line,
        keep=None,
        doubt=doubt,
        message=f"{message} Not certain: {doubt}." if doubt else message,
        code=document.lines[node.lineno - 1].strip(),
    )
