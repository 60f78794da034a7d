"""Python code: wheels, sdists, package folders, single modules and stubs. None of it is run."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path

from sigmart_pipelines.readers.interface import Bundle, Context, Reader, Shard, ShardedModules
from sigmart_pipelines.readers.records import Diagnostic, Extract, Module
from sigmart_pipelines.readers.source.describe import describe
from sigmart_pipelines.readers.source.enclosing import enclosing_package
from sigmart_pipelines.readers.source.layout import ModuleFiles, Package, claim
from sigmart_pipelines.readers.source.parsing import Packed, packed_outline
from sigmart_pipelines.readers.syntax.naming import library_of, modules_of_tests, parent_of
from sigmart_warehouse.core.errors import InputError

# A larger library is not parsed twice: neither to check its bodies' syntax, nor for a neighbour.
_SMALL_LIBRARY_BYTES = 2_000_000
# In a larger one, two processes follow the names, and bodies that no user reaches are not read.
_LARGE_LIBRARY_BYTES = 20_000_000
_COST_AGAINST_JSON = 4


def read(bundle: Bundle, context: Context) -> list[Extract]:
    assert isinstance(bundle, Package)
    if bundle.entries[0].is_named and bundle.modules[0].is_package:
        cause = "it is only the first module of a package"
        raise InputError(bundle.entries[0].path, cause, "Give the folder that holds it.")
    distribution, version = bundle.release
    libraries = _libraries(bundle)
    extracts = []
    for library in libraries:
        modules = ShardedModules(partial(_shards, library, libraries, bundle.origin, context))
        extracts.append(Extract(library, modules, True, version, distribution, True))
    for extract in extracts:
        extract.diagnostics += _inner_package_warning(bundle.origin, extract.library)
    return extracts


def _inner_package_warning(origin: str, library: str) -> list[Diagnostic]:
    path = Path(origin)
    if path.stem != library or not (package := enclosing_package(path)):
        return []
    message = (
        f"it lies inside the package {package}, but is read as a library of its own, so "
        "its names are not the real ones. Give the folder of the top-level package."
    )
    return [Diagnostic(origin, "warning", "inner_package", message)]


def _libraries(package: Package) -> dict[str, list[ModuleFiles]]:
    """A private top-level package, such as `_pytest`, is part of the public one beside it."""
    libraries = defaultdict(list)
    for files in package.modules:
        libraries[library_of(files.module)].append(files)
    public = [name for name in libraries if not name.startswith("_")]
    for name in [library for library in libraries if public and library not in public]:
        namesake = name.lstrip("_")
        main = (
            namesake
            if namesake in public
            else max(public, key=lambda library: len(libraries[library]))
        )
        libraries[main] += libraries.pop(name)
    return {
        library: members
        for library, members in libraries.items()
        if any(member.source or member.stub for member in members)
    }


def _shards(
    library: str, libraries: dict[str, list[ModuleFiles]], origin: str, context: Context
) -> list[Shard]:
    files = libraries[library]
    outlines = _outlines(files, context)
    # `attrs` only passes on what `attr`, in the same wheel, defines.
    passed_on = set(map(library_of, outlines[library].imports)) - {library}
    lent = [member for name in sorted(passed_on & libraries.keys()) for member in libraries[name]]
    borrowed = _outlines(lent if _size(lent) < _SMALL_LIBRARY_BYTES else [], context)
    is_large = _size(module for module in files if module.module in outlines) > _LARGE_LIBRARY_BYTES
    # The split depends on the library alone, so that any number of workers gives the same rows.
    count = 2 if is_large else 1
    return [
        partial(_described, {**outlines}, borrowed, origin, is_large, [*outlines][start::count])
        for start in range(count)
    ]


def _outlines(files: list[ModuleFiles], context: Context) -> dict[str, Packed]:
    tests = modules_of_tests([module.module for module in files])
    wanted = [module for module in files if module.module not in tests]
    size = _size(wanted)
    parse = partial(packed_outline, check_bodies=size < _SMALL_LIBRARY_BYTES)
    outlines = {
        outline.module: outline for outline in context.map(parse, wanted, size * _COST_AGAINST_JSON)
    }
    # A module that the library imports from is not test code, whatever it is called.
    needed = tests & {name for outline in outlines.values() for name in outline.imports}
    for module in files:
        if (
            module.module in needed
            and not module.is_package
            and parent_of(module.module) in outlines
        ):
            outlines[module.module] = parse(module)
    return outlines


def _described(
    own: dict[str, Packed],
    borrowed: dict[str, Packed],
    origin: str,
    is_large: bool,
    names: list[str],
) -> Iterator[Module]:
    outlines = {name: own.pop(name).unpack() for name in [*own]}  # frees each as it goes
    lent = {name: packed.unpack() for name, packed in borrowed.items()}
    return describe(outlines, lent, origin, names, is_large)


def _size(files: Iterable[ModuleFiles]) -> int:
    return sum(module.size for module in files)


READER = Reader("source", claim, read, order=-2)
