"""Lists the modules that a project imports from other packages."""

import ast
from collections.abc import Iterable, Iterator
from pathlib import Path

from sigmart_impact.project.documents import Document
from sigmart_pipelines.readers.syntax.naming import STDLIB_MODULES, library_of


def find_imports(documents: Iterable[Document]) -> set[str]:
    """List the dotted names imported from outside the standard library."""
    names = {name for document in documents for name in _imported_names(document.body)}
    return {name for name in names if library_of(name) not in STDLIB_MODULES}


def _imported_names(body: list[ast.stmt]) -> Iterator[str]:
    pending: list[ast.AST] = list(body)
    while pending:
        match node := pending.pop():
            case ast.Import(aliases):
                yield from (alias.name for alias in aliases)
            case ast.ImportFrom(str(module), aliases, 0):
                yield from (f"{module}.{alias.name}".removesuffix(".*") for alias in aliases)
            case _:
                for block in ("body", "orelse", "finalbody", "handlers", "cases"):
                    pending += getattr(node, block, ())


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
