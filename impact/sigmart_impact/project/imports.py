"""Lists the modules that a project imports from other packages."""

import ast
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from sigmart_pipelines.readers.syntax.naming import STDLIB_MODULES, last_part, library_of
from sigmart_pipelines.readers.syntax.values import dotted_name

_CATCHERS = {"ImportError", "ModuleNotFoundError", "Exception", "BaseException"}
_IMPORTERS = ("import_module", "importorskip", "__import__")
_DOTTED_NAME = re.compile(r"\w+(?:[.:]\w+)+")


class Import(NamedTuple):
    """One name that an import statement asks for."""

    name: str  # in full, as `a.b.c` for `from a.b import c`
    path: Path
    node: ast.Import | ast.ImportFrom
    is_optional: bool  # a handler absorbs the error, or only type checkers see the line

    @property
    def library(self) -> str:
        """The first part of the name."""
        return library_of(self.name)


def find_imports(body: list[ast.stmt], path: Path) -> list[Import]:
    """List a file's absolute imports from outside the standard library."""
    imports = _walk(body, path, is_optional=False)
    return [found for found in imports if found.library not in STDLIB_MODULES]


def find_named_modules(body: list[ast.stmt]) -> Iterator[str]:
    """Yield the strings that an importer gets, or that look like the target of `mock.patch`."""
    for node in ast.walk(ast.Module(body, [])):
        match node:
            case ast.Constant(str(text)) if _DOTTED_NAME.fullmatch(text):
                yield text.replace(":", ".")
            case ast.Call(function, [ast.Constant(str(text)), *_]):
                if last_part(dotted_name(function) or "") in _IMPORTERS:
                    yield text


def _walk(block: Iterable[ast.AST], path: Path, is_optional: bool) -> Iterator[Import]:
    for node in block:
        match node:
            case ast.Import(aliases):
                yield from (Import(alias.name, path, node, is_optional) for alias in aliases)
            case ast.ImportFrom(str(module), aliases, 0):
                names = (f"{module}.{alias.name}".removesuffix(".*") for alias in aliases)
                yield from (Import(name, path, node, is_optional) for name in names)
            case _:
                yield from _walk(getattr(node, "body", ()), path, is_optional or _guards(node))
                for other in ("handlers", "orelse", "finalbody", "cases"):
                    yield from _walk(getattr(node, other, ()), path, is_optional)


def _guards(node: ast.AST) -> bool:
    """Check whether a failed import in the statement's body is harmless."""
    if isinstance(node, ast.If):
        return last_part(dotted_name(node.test) or "") == "TYPE_CHECKING"
    return isinstance(node, ast.Try) and any(map(_absorbs, node.handlers))


def _absorbs(handler: ast.ExceptHandler) -> bool:
    if isinstance(handler.body[-1], ast.Raise):
        return False
    return handler.type is None or any(
        isinstance(node, ast.Name) and node.id in _CATCHERS for node in ast.walk(handler.type)
    )


def find_own_modules(folders: Iterable[Path]) -> set[str]:
    """List the names that an import may find in the project's own folders."""
    names = {"__main__"}
    for folder in folders:
        if (folder / "__init__.py").exists():
            names.add(folder.name)
            continue
        for pattern in ("*.py", "*/", "src/*.py", "src/*/"):
            names.update(path.name.removesuffix(".py") for path in folder.glob(pattern))
    return names
