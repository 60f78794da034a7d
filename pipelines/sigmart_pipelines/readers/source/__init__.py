"""Python code: wheels, sdists, package folders, single modules and stubs. None of it is run."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial

from sigmart_pipelines.naming import library_of, modules_of_tests
from sigmart_pipelines.readers.source.describe import describe
from sigmart_pipelines.readers.source.layout import ModuleFiles, Package, claim
from sigmart_pipelines.readers.source.model import Import, Outline
from sigmart_pipelines.readers.source.parsing import read_outline
from sigmart_pipelines.reading import Bundle, Context, Reader
from sigmart_pipelines.records import Extract, Module

# In a library of more bytes than this, function bodies are not checked for syntax errors.
_CHECKED_BYTES = 2_000_000
_COST_AGAINST_JSON = 4


def read(bundle: Bundle, context: Context) -> list[Extract]:
    assert isinstance(bundle, Package)
    distribution, version = bundle.release
    return [
        Extract(library, _modules(files, bundle, context), True, version, distribution, True)
        for library, files in _libraries(bundle).items()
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


def _modules(files: list[ModuleFiles], bundle: Bundle, context: Context) -> Iterator[Module]:
    tests = modules_of_tests([each.module for each in files])
    wanted = [each for each in files if each.module not in tests]
    size = sum(each.size for each in wanted)
    parse = partial(read_outline, check_bodies=size < _CHECKED_BYTES)
    outlines = {e.full_name: e for e in context.map(parse, wanted, size * _COST_AGAINST_JSON)}
    # A module that the library imports from is not test code, whatever it is called.
    needed = tests & _imported_modules(outlines)
    for each in files:
        if each.module in needed and not each.is_package and ".tests." not in each.module:
            outlines[each.module] = parse(each)
    yield from describe(outlines, bundle.origin)


def _imported_modules(outlines: dict[str, Outline]) -> set[str]:
    return {
        each.module
        for outline in outlines.values()
        for bindings in (outline.stars, *outline.bindings.values())
        for each in bindings
        if isinstance(each, Import)
    }


READER = Reader("source", claim, read, order=-2)
