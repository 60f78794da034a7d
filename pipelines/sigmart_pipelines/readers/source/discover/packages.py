"""Finds the packages among an input's files, and maps each file to its module."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from sigmart_pipelines.readers.interface import Bundle
from sigmart_pipelines.readers.source.discover import metadata
from sigmart_pipelines.readers.source.discover.metadata import PackageMetadata
from sigmart_pipelines.readers.syntax.naming import library_of, parent_of
from sigmart_pipelines.sources.files.entry import Entry
from sigmart_warehouse.core.libraries import PYTHON, normalize_name

FileTree = dict[str, Entry]  # by path, relative to some folder

_CODE = (".py", ".pyi")
_OTHER_INPUTS = (".json", ".jsonl", ".ff", ".db", ".whl", ".zip", ".gz", ".tgz", ".tar")
_MODULE_FILE = re.compile(r"(\w+)(?:\.(pyi?)|(?:\.[\w-]+)?\.(?:so|pyd)|\.pyx)")
_WHEEL_DATA = re.compile(r"^[^/]+\.data/(?:purelib|platlib)/")
_PROJECT_FILES = {"PKG-INFO", "pyproject.toml", "setup.py", "setup.cfg"}
_SOURCE_FOLDERS = ("src", "lib", "python", "source")
_NOT_SHIPPED = re.compile(
    r"tests?|testing|test_\w+|\w+_tests?|conftest|docs?|examples?|samples?|demos?|benchmarks?"
    r"|scripts?|tools|build|dist|ci|setup|noxfile|tasks|versioneer|ez_setup|manage|__\w+__"
)


@dataclass
class ModuleFiles:
    """The source, stub and compiled files of one module."""

    module: str
    is_package: bool = False
    source: Entry | None = None
    stub: Entry | None = None
    compiled: Entry | None = None
    cython: Entry | None = None

    @property
    def size(self) -> int:
        """The size of the source and the stub, in bytes."""
        return sum(entry.size for entry in (self.source, self.stub) if entry)


@dataclass(frozen=True)
class Package(Bundle):
    """A wheel, an sdist, a checkout, a package folder or a single module."""

    package_metadata: PackageMetadata = field(default_factory=PackageMetadata)
    modules: tuple[ModuleFiles, ...] = ()


def claim(entries: Sequence[Entry]) -> list[Package]:
    """Find the Python packages among the files: first wheels, then projects, then folders."""
    unclaimed = {entry.path: entry for entry in entries}
    if not any(path.endswith((*_CODE, ".dist-info/METADATA")) for path in unclaimed):
        return []
    packages = []
    for find in (_find_distributions, _find_projects, _find_package_folders):
        for package in find(unclaimed):
            packages.append(package)
            for entry in package.entries:
                unclaimed.pop(entry.path, None)
    # A script that lies beside a package is not a library.
    return packages or list(_find_loose_modules(unclaimed))


def _find_distributions(files: FileTree) -> Iterator[Package]:
    """Find wheels, and distributions installed in a site-packages folder."""
    infos = defaultdict(list)
    for path in files:
        if path.endswith(".dist-info/METADATA"):
            infos[path.rsplit("/", 2)[0]].append(posixpath.dirname(path))
    for root, folders in sorted(infos.items()):
        is_package = f"{root}/__init__.py" in files and not root.endswith(".whl")
        if is_package or f"{folders[0]}/METADATA" not in files:
            continue  # vendored inside another package
        tree, is_wheel = _subtree(root, files), not os.path.isdir(root) and len(folders) == 1
        for folder in folders:
            package_metadata = metadata.parse_core_metadata(
                metadata.read_text(files[f"{folder}/METADATA"])
            )
            own = tree
            if not is_wheel:
                listed = metadata.parse_record_file(
                    metadata.read_text(files.get(f"{folder}/RECORD"))
                )
                if listed or len(folders) > 1:
                    own = {path: tree[path] for path in sorted(listed) if path in tree}
            code = _apply_pth_files({_WHEEL_DATA.sub("", path): own[path] for path in own})
            if modules := _map_modules(
                _select_top_names(code, _select_shipped(_top_names(code), package_metadata))
            ):
                origin = root if is_wheel else f"{root}/{library_of(modules[0].module)}"
                yield Package(
                    origin, tuple(own.values()), package_metadata=package_metadata, modules=modules
                )


def _apply_pth_files(tree: FileTree) -> FileTree:
    """Move the contents of the folders that a `.pth` file puts on sys.path to the import root."""
    folders = {
        posixpath.normpath(line.strip().replace("\\", "/")).lower()  # as on Windows
        for path, entry in tree.items()
        if path.endswith(".pth") and "/" not in path
        for line in metadata.read_text(entry).splitlines()
    }
    prefixes = sorted((f"{folder}/" for folder in folders), key=len, reverse=True)

    def move(path: str) -> str:
        prefix = next((prefix for prefix in prefixes if path.lower().startswith(prefix)), "")
        return path[len(prefix) :]

    return {move(path): entry for path, entry in tree.items()} if prefixes else tree


def _find_projects(files: FileTree) -> Iterator[Package]:
    """Find sdists and checkouts, which also hold tests, docs and build scripts."""
    marks = [path for path in files if posixpath.basename(path) in _PROJECT_FILES]
    for root in sorted({posixpath.dirname(path) for path in marks}):
        tree = _subtree(root, files)
        if root.endswith(".egg-info") or not tree or _is_in_package(root, files):
            continue
        package_metadata = metadata.parse_core_metadata(metadata.read_text(tree.get("PKG-INFO")))
        is_sdist = package_metadata.version is not None
        if not is_sdist:
            package_metadata = metadata.parse_pyproject(
                metadata.read_text(tree.get("pyproject.toml"))
            )
        code = _select_project_code(tree, package_metadata)
        if modules := _map_modules(code):
            # A checkout may also hold dumps, which are for other readers.
            own = tree.values() if is_sdist else [entry for p, entry in tree.items() if _is_code(p)]
            entries = tuple(dict.fromkeys([*code.values(), *own]))
            yield Package(root, entries, package_metadata=package_metadata, modules=modules)


def _select_project_code(tree: FileTree, package_metadata: PackageMetadata) -> FileTree:
    """Select the files that a build would install, keyed by their installed paths."""
    listing = next(
        (entry for p, entry in tree.items() if p.endswith(".egg-info/top_level.txt")), None
    )
    stated = set(metadata.read_text(listing).split())
    # The distribution ns.kit is in the folder ns/kit of a namespace package.
    nested = (package_metadata.distribution or "").replace("-", "/")
    found: FileTree = {}
    scripts: FileTree = {}
    for folder in (*_SOURCE_FOLDERS, ""):
        if f"{folder}/__init__.py" in tree:
            continue
        inside = _subtree(folder, tree) if folder else tree
        names = _select_shipped(_top_names(inside), package_metadata)
        certain = {
            name
            for name in names
            if name in stated
            or _matches_distribution(name, package_metadata)
            or (nested.startswith(f"{name}/") and _has_init(nested, inside))
            or (not stated and (folder == "src" or _has_init(name, inside)))
        }
        found = _select_top_names(inside, certain - {*_SOURCE_FOLDERS}) | found
        scripts |= _select_top_names(inside, {name for name in names if f"{name}.py" in inside})
    if found:
        return found
    for folder in _find_outermost_packages(tree):  # under a folder with an unusual name
        if not any(map(_NOT_SHIPPED.fullmatch, folder.split("/"))):
            found |= _tree_as_package(folder, tree)
    return found or scripts


def _find_package_folders(files: FileTree) -> Iterator[Package]:
    folders = _find_outermost_packages(files)
    shipped = [
        folder for folder in folders if not _NOT_SHIPPED.fullmatch(posixpath.basename(folder))
    ]
    for folder in shipped or folders:
        tree = _tree_as_package(folder, files)
        if modules := _map_modules(tree):
            yield _build_package(folder, tree, modules)


def _find_loose_modules(files: FileTree) -> Iterator[Package]:
    """Find a single module, or a folder of code that has no `__init__` and holds no dumps."""
    code = [path for path in files if path.endswith(_CODE)]
    if not code or any(path.lower().endswith(_OTHER_INPUTS) for path in files):
        return
    folder = posixpath.commonpath([posixpath.dirname(path) for path in code])
    name = posixpath.basename(folder)
    if not files[code[0]].is_named and name.isidentifier() and name not in _SOURCE_FOLDERS:
        trees = {folder: _tree_as_package(folder, files)}
    else:
        tree = _subtree(folder, files)
        trees = {
            f"{folder}/{top}": _select_top_names(tree, {top}) for top in sorted(_top_names(tree))
        }
    for origin, tree in trees.items():
        if modules := _map_modules(tree):
            only = [entry.path for entry in tree.values()]
            is_file = posixpath.dirname(only[0]) == posixpath.dirname(origin)
            yield _build_package(only[0] if is_file else origin, tree, modules)


def _build_package(origin: str, tree: FileTree, modules: tuple[ModuleFiles, ...]) -> Package:
    sample = min((path for path in tree if _is_code(path)), key=len)
    package_metadata = metadata.find_installed_metadata(posixpath.dirname(origin), sample)
    return Package(origin, tuple(tree.values()), package_metadata=package_metadata, modules=modules)


def _map_modules(tree: FileTree) -> tuple[ModuleFiles, ...]:
    """Map files to modules. The paths in `tree` are relative to the import root."""
    found: dict[str, ModuleFiles] = {}
    # A package hides a module of the same name, so `__init__` files come first.
    for path in sorted(filter(_is_code, tree), key=lambda path: ("/__init__." not in path, path)):
        *folders, file = path.split("/")
        folders[:1] = [folder.removesuffix("-stubs") for folder in folders[:1]]
        named = _MODULE_FILE.fullmatch(file)
        if not named or not all(part.isidentifier() for part in [*folders, named[1]]):
            continue
        is_package = named[1] == "__init__"
        module = ".".join(folders if is_package else [*folders, named[1]])
        files = found.setdefault(module, ModuleFiles(module, is_package))
        if files.is_package == is_package:
            setattr(files, {"py": "source", "pyi": "stub"}.get(named[2], "compiled"), tree[path])
            files.cython = tree[path] if file.endswith(".pyx") else files.cython
    for module in [name for name, files in found.items() if files.source or files.stub]:
        while (module := parent_of(module)) and module not in found:
            found[module] = ModuleFiles(module, is_package=True)
    # A shared library in a folder of its own is not a module.
    kept = [name for name in found if name and ("." not in name or parent_of(name) in found)]
    return tuple(found[name] for name in sorted(kept))


def _is_code(path: str) -> bool:
    return path.endswith((*_CODE, ".so", ".pyd", ".pyx"))


def _subtree(folder: str, files: FileTree) -> FileTree:
    prefix = f"{folder}/"
    return {path[len(prefix) :]: entry for path, entry in files.items() if path.startswith(prefix)}


def _tree_as_package(folder: str, files: FileTree) -> FileTree:
    """Put a folder's files under its package name, which is `kit` for `kit-1.0` or `kit (2)`."""
    found = re.search(r"[^\W\d]\w*", posixpath.basename(folder))
    name = found[0] if found else "package"
    # A hidden folder, such as .mypy_cache, is left to other readers.
    return {
        f"{name}/{path}": entry for path, entry in _subtree(folder, files).items() if path[0] != "."
    }


def _top_name(path: str) -> str:
    top, slash, _ = path.partition("/")
    return top.removesuffix("-stubs") if slash else top.partition(".")[0]


def _top_names(tree: FileTree) -> set[str]:
    return {name for path in tree if _is_code(path) and (name := _top_name(path)).isidentifier()}


def _select_top_names(tree: FileTree, names: set[str]) -> FileTree:
    return {path: entry for path, entry in tree.items() if _top_name(path) in names}


def _select_shipped(names: Iterable[str], package_metadata: PackageMetadata) -> set[str]:
    is_stdlib = package_metadata.distribution == PYTHON
    return {
        name
        for name in names
        if is_stdlib
        or _matches_distribution(name, package_metadata)
        or not _NOT_SHIPPED.fullmatch(name)
    }


def _matches_distribution(name: str, package_metadata: PackageMetadata) -> bool:
    return normalize_name(name) == package_metadata.distribution


def _has_init(folder: str, files: FileTree) -> bool:
    names = ("/__init__.py", "/__init__.pyi", "-stubs/__init__.pyi")
    return any(folder + name in files for name in names)


def _is_in_package(folder: str, files: FileTree) -> bool:
    return _has_init(folder, files) and f"{folder}/PKG-INFO" not in files


def _find_outermost_packages(files: FileTree) -> list[str]:
    inits = ("/__init__.py", "/__init__.pyi")
    outermost: list[str] = []
    for folder in sorted({f"{posixpath.dirname(path)}/" for path in files if path.endswith(inits)}):
        if not outermost or not folder.startswith(outermost[-1]):
            outermost.append(folder)
    return [folder.removesuffix("/") for folder in outermost]
