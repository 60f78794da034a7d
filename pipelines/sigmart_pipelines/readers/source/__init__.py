"""Python code: wheels, sdists, package folders, single modules and stubs. None of it is run."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain

from sigmart_pipelines.naming import library_of, modules_of_tests, parent_of
from sigmart_pipelines.readers.source.describe import describe
from sigmart_pipelines.readers.source.layout import ModuleFiles, Package, claim
from sigmart_pipelines.readers.source.model import Import, Outline
from sigmart_pipelines.readers.source.parsing import read_outline
from sigmart_pipelines.reading import Bundle, Context, Reader
from sigmart_pipelines.records import Extract, Module
from sigmart_warehouse.errors import InputError

# A larger library is not parsed twice: neither to check its bodies' syntax, nor for a neighbour.
_SMALL_LIBRARY_BYTES = 2_000_000
_COST_AGAINST_JSON = 4


def read(bundle: Bundle, context: Context) -> list[Extract]:
    assert isinstance(bundle, Package)
    if bundle.entries[0].is_named and bundle.modules[0].is_package:
        cause = "it is only the first module of a package"
        raise InputError(bundle.entries[0].path, cause, "Give the folder that holds it.")
    distribution, version = bundle.release
    return [
        Extract(library, _modules(library, bundle, context), True, version, distribution, True)
        for library in _libraries(bundle)
    ]


def _libraries(package: Package) -> dict[str, list[ModuleFiles]]:
    """A private top-level package, such as `_pytest`, is part of the public one beside it."""
    libraries = defaultdict(list)
    for files in package.modules:
        libraries[library_of(files.module)].append(files)
    public = [name for name in libraries if not name.startswith("_")]
    for name in [each for each in libraries if public and each not in public]:
        namesake = name.lstrip("_")
        main = namesake if namesake in public else max(public, key=lambda e: len(libraries[e]))
        libraries[main] += libraries.pop(name)
    return {
        library: members
        for library, members in libraries.items()
        if any(each.source or each.stub for each in members)
    }


def _modules(library: str, package: Package, context: Context) -> Iterator[Module]:
    libraries = _libraries(package)
    outlines = _outlines(libraries.pop(library), context)
    # `attrs` only passes on what `attr`, in the same wheel, defines.
    passed_on = set(map(library_of, _imported_modules([outlines[library]])))
    lent = [each for name in sorted(passed_on & libraries.keys()) for each in libraries[name]]
    is_small = sum(each.size for each in lent) < _SMALL_LIBRARY_BYTES
    yield from describe(outlines, _outlines(lent if is_small else [], context), package.origin)


def _outlines(files: list[ModuleFiles], context: Context) -> dict[str, Outline]:
    tests = modules_of_tests([each.module for each in files])
    wanted = [each for each in files if each.module not in tests]
    size = sum(each.size for each in wanted)
    parse = partial(read_outline, check_bodies=size < _SMALL_LIBRARY_BYTES)
    outlines = {e.full_name: e for e in context.map(parse, wanted, size * _COST_AGAINST_JSON)}
    # A module that the library imports from is not test code, whatever it is called.
    needed = tests & _imported_modules(outlines.values())
    for each in files:
        if each.module in needed and not each.is_package and parent_of(each.module) in outlines:
            outlines[each.module] = parse(each)
    return outlines


def _imported_modules(outlines: Iterable[Outline]) -> set[str]:
    return {
        each.module
        for outline in outlines
        for each in chain(outline.stars, *outline.bindings.values())
        if isinstance(each, Import)
    }


READER = Reader("source", claim, read, order=-2)
