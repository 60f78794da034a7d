"""Finds the packages among an input's files, and the module that each file is."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

from sigmart_pipelines.readers.interface import Bundle
from sigmart_pipelines.readers.source import metadata
from sigmart_pipelines.readers.source.metadata import Release
from sigmart_pipelines.readers.syntax.naming import library_of, parent_of
from sigmart_pipelines.sources.files.entry import Entry
from sigmart_warehouse.core.libraries import normalize_name

Tree = dict[str, Entry]  # by path, relative to some folder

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
    module: str
    is_package: bool = False
    source: Entry | None = None
    stub: Entry | None = None
    compiled: Entry | None = None

    @property
    def size(self) -> int:
        return sum(entry.size for entry in (self.source, self.stub) if entry)


@dataclass(frozen=True)
class Package(Bundle):
    """A wheel, an sdist, a checkout, a package folder or a single module."""

    release: Release = field(default_factory=Release)
    modules: tuple[ModuleFiles, ...] = ()


def claim(entries: Sequence[Entry]) -> list[Package]:
    left = {entry.path: entry for entry in entries}
    if not any(path.endswith((*_CODE, ".dist-info/METADATA")) for path in left):
        return []
    packages = []
    for find in (_distributions, _projects, _package_folders):
        for package in find(left):
            packages.append(package)
            for entry in package.entries:
                left.pop(entry.path, None)
    # A script that lies beside a package is not a library.
    return packages or list(_loose_modules(left))


def _distributions(files: Tree) -> Iterator[Package]:
    """Wheels, and what they leave behind when installed."""
    infos = defaultdict(list)
    for path in files:
        if path.endswith(".dist-info/METADATA"):
            infos[path.rsplit("/", 2)[0]].append(posixpath.dirname(path))
    for root, folders in sorted(infos.items()):
        if f"{root}/__init__.py" in files or f"{folders[0]}/METADATA" not in files:
            continue  # vendored inside another package
        tree, is_wheel = _under(root, files), not os.path.isdir(root) and len(folders) == 1
        for folder in folders:
            release = metadata.stated_release(metadata.text_of(files[f"{folder}/METADATA"]))
            own = tree
            if not is_wheel:
                listed = metadata.recorded_files(metadata.text_of(files.get(f"{folder}/RECORD")))
                if listed or len(folders) > 1:
                    own = {path: tree[path] for path in sorted(listed) if path in tree}
            code = {_WHEEL_DATA.sub("", path): entry for path, entry in own.items()}
            if modules := _modules(_only(code, _shipped(_top_names(code), release))):
                origin = root if is_wheel else f"{root}/{library_of(modules[0].module)}"
                yield Package(origin, tuple(own.values()), release=release, modules=modules)


def _projects(files: Tree) -> Iterator[Package]:
    """Sdists and checkouts, whose packages lie among tests, docs and build scripts."""
    marks = [path for path in files if posixpath.basename(path) in _PROJECT_FILES]
    for root in sorted({posixpath.dirname(path) for path in marks}):
        tree = _under(root, files)
        if root.endswith(".egg-info") or not tree or _is_in_package(root, files):
            continue
        release = metadata.stated_release(metadata.text_of(tree.get("PKG-INFO")))
        is_sdist = release.version is not None
        if not is_sdist:
            release = metadata.checkout_release(metadata.text_of(tree.get("pyproject.toml")))
        code = _project_code(tree, release)
        if modules := _modules(code):
            # A checkout may also hold dumps, which are for other readers.
            own = tree.values() if is_sdist else [entry for p, entry in tree.items() if _is_code(p)]
            entries = tuple(dict.fromkeys([*code.values(), *own]))
            yield Package(root, entries, release=release, modules=modules)


def _project_code(tree: Tree, release: Release) -> Tree:
    """The files that a build would install, by their installed paths."""
    listing = next(
        (entry for p, entry in tree.items() if p.endswith(".egg-info/top_level.txt")), None
    )
    stated = set(metadata.text_of(listing).split())
    nested = (release.distribution or "").replace("-", "/")  # ns.kit lies in the namespace ns
    found: Tree = {}
    scripts: Tree = {}
    for folder in (*_SOURCE_FOLDERS, ""):
        if f"{folder}/__init__.py" in tree:
            continue
        inside = _under(folder, tree) if folder else tree
        names = _shipped(_top_names(inside), release)
        certain = {
            name
            for name in names
            if name in stated
            or _is_namesake(name, release)
            or (nested.startswith(f"{name}/") and _has_init(nested, inside))
            or (not stated and (folder == "src" or _has_init(name, inside)))
        }
        found = _only(inside, certain - {*_SOURCE_FOLDERS}) | found
        scripts |= _only(inside, {name for name in names if f"{name}.py" in inside})
    if found:
        return found
    for folder in _outermost_packages(tree):  # under a folder with an unusual name
        if not any(map(_NOT_SHIPPED.fullmatch, folder.split("/"))):
            found |= _with_name(folder, tree)
    return found or scripts


def _package_folders(files: Tree) -> Iterator[Package]:
    folders = _outermost_packages(files)
    shipped = [
        folder for folder in folders if not _NOT_SHIPPED.fullmatch(posixpath.basename(folder))
    ]
    for folder in shipped or folders:
        tree = _with_name(folder, files)
        if modules := _modules(tree):
            yield _with_installed_release(folder, tree, modules)


def _loose_modules(files: Tree) -> Iterator[Package]:
    """A file that the user named; or a folder of code without an `__init__`, and without dumps."""
    code = [path for path in files if path.endswith(_CODE)]
    if not code or any(path.lower().endswith(_OTHER_INPUTS) for path in files):
        return
    folder = posixpath.commonpath([posixpath.dirname(path) for path in code])
    name = posixpath.basename(folder)
    if not files[code[0]].is_named and name.isidentifier() and name not in _SOURCE_FOLDERS:
        trees = {folder: _with_name(folder, files)}
    else:
        tree = _under(folder, files)
        trees = {f"{folder}/{top}": _only(tree, {top}) for top in sorted(_top_names(tree))}
    for origin, tree in trees.items():
        if modules := _modules(tree):
            only = [entry.path for entry in tree.values()]
            is_file = posixpath.dirname(only[0]) == posixpath.dirname(origin)
            yield _with_installed_release(only[0] if is_file else origin, tree, modules)


def _with_installed_release(origin: str, tree: Tree, modules: tuple[ModuleFiles, ...]) -> Package:
    sample = min((path for path in tree if _is_code(path)), key=len)
    release = metadata.installed_release(posixpath.dirname(origin), sample)
    return Package(origin, tuple(tree.values()), release=release, modules=modules)


def _modules(tree: Tree) -> tuple[ModuleFiles, ...]:
    """`tree` is relative to the folder from which its packages are imported."""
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
    for module in [name for name, files in found.items() if files.source or files.stub]:
        while (module := parent_of(module)) and module not in found:
            found[module] = ModuleFiles(module, is_package=True)
    # A shared library in a folder of its own is not a module.
    kept = [name for name in found if name and ("." not in name or parent_of(name) in found)]
    return tuple(found[name] for name in sorted(kept))


def _is_code(path: str) -> bool:
    return path.endswith((*_CODE, ".so", ".pyd", ".pyx"))


def _under(folder: str, files: Tree) -> Tree:
    prefix = f"{folder}/"
    return {path[len(prefix) :]: entry for path, entry in files.items() if path.startswith(prefix)}


def _with_name(folder: str, files: Tree) -> Tree:
    """The folder's files, under its name. That of a copy, `kit-1.0` or `kit (2)`, is `kit`."""
    found = re.search(r"[^\W\d]\w*", posixpath.basename(folder))
    name = found[0] if found else "package"
    # A hidden folder, such as .mypy_cache, is left to other readers.
    return {
        f"{name}/{path}": entry for path, entry in _under(folder, files).items() if path[0] != "."
    }


def _top_name(path: str) -> str:
    top, slash, _ = path.partition("/")
    return top.removesuffix("-stubs") if slash else top.partition(".")[0]


def _top_names(tree: Tree) -> set[str]:
    return {name for path in tree if _is_code(path) and (name := _top_name(path)).isidentifier()}


def _only(tree: Tree, names: set[str]) -> Tree:
    return {path: entry for path, entry in tree.items() if _top_name(path) in names}


def _shipped(names: Iterable[str], release: Release) -> set[str]:
    return {
        name for name in names if _is_namesake(name, release) or not _NOT_SHIPPED.fullmatch(name)
    }


def _is_namesake(name: str, release: Release) -> bool:
    return normalize_name(name) == release.distribution


def _has_init(folder: str, files: Tree) -> bool:
    names = ("/__init__.py", "/__init__.pyi", "-stubs/__init__.pyi")
    return any(folder + name in files for name in names)


def _is_in_package(folder: str, files: Tree) -> bool:
    return _has_init(folder, files) and f"{folder}/PKG-INFO" not in files


def _outermost_packages(files: Tree) -> list[str]:
    inits = ("/__init__.py", "/__init__.pyi")
    outermost: list[str] = []
    for folder in sorted({f"{posixpath.dirname(path)}/" for path in files if path.endswith(inits)}):
        if not outermost or not folder.startswith(outermost[-1]):
            outermost.append(folder)
    return [folder.removesuffix("/") for folder in outermost]
