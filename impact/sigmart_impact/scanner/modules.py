"""Resolves imports to the project's own modules."""

import os
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from sigmart_impact.model.units import ProjectModule
from sigmart_impact.project.documents import Document, read_document
from sigmart_pipelines.readers.syntax.naming import library_of

_INIT = "__init__.py"


class Modules:
    """The scanned files, and the other project files that they import."""

    def __init__(self, documents: Mapping[Path, Document], libraries: set[str]) -> None:
        self._libraries = libraries
        self.scanned = [ProjectModule(path, document) for path, document in documents.items()]
        self._loaded = {module.path: module for module in self.scanned}
        self._listing = cache(_listing)
        self._import_root = cache(self._find_import_root)
        self._search_path = cache(self._build_search_path)
        self._find = cache(self._search)
        self._under = cache(self._module_under)
        folders = dict.fromkeys(path.parent for path in documents)
        # Assume that a folder with packages, such as src/, is on every script's import path.
        packages = [folder for folder in folders if _INIT in self._listing(folder)]
        self._roots = list(dict.fromkeys(map(self._import_root, packages)))
        self._top = Path(os.path.commonpath(folders)) if folders else Path.cwd()

    def find(self, importer: ProjectModule, name: str, level: int) -> ProjectModule | None:
        """Resolve an import. `level` is the number of leading dots in a relative import."""
        return self._find(importer.path.parent, name, level)

    def _search(self, folder: Path, name: str, level: int) -> ProjectModule | None:
        if level:
            return self._under([folder, *folder.parents][:level][-1], name)
        root, first = self._import_root(folder), library_of(name)
        if first in self._libraries:
            # Only a module beside the importer hides an installed library; a folder does not.
            is_hidden = f"{first}.py" in self._listing(root)
            return self._under(root, name) if is_hidden else None
        found = (self._under(base, name) for base in self._search_path(root))
        return next(filter(None, found), None)

    def _build_search_path(self, root: Path) -> list[Path]:
        above = [parent for parent in root.parents if parent.is_relative_to(self._top)]
        return list(dict.fromkeys([root, *above, *self._roots, Path.cwd()]))

    def _module_under(self, folder: Path, name: str) -> ProjectModule | None:
        parts = name.split(".") if name else []
        for index, part in enumerate(parts, 1):
            names = self._listing(folder)
            is_file = index == len(parts) and f"{part}.py" in names
            if is_file and (part not in names or _INIT not in self._listing(folder / part)):
                return self._load(folder / f"{part}.py")
            if part not in names:
                return None
            folder /= part
        has_code = any(entry.endswith(".py") or "." not in entry for entry in self._listing(folder))
        return self._load(folder / _INIT) if has_code else None

    def _load(self, path: Path) -> ProjectModule:
        if path not in self._loaded:
            document = read_document(path, path.name) if path.is_file() else Document(path.name)
            self._loaded[path] = ProjectModule(path, document)
        return self._loaded[path]

    def _find_import_root(self, folder: Path) -> Path:
        folders = [folder, *folder.parents]
        return next((folder for folder in folders if _INIT not in self._listing(folder)), folder)


def _listing(folder: Path) -> frozenset[str]:
    try:
        return frozenset(os.listdir(folder))
    except (OSError, ValueError):
        return frozenset()
