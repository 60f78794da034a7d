"""Runs the phases for one library, and divides the work between processes."""

from collections.abc import Iterable, Iterator
from functools import partial

from sigmart_pipelines.readers.interface import Context, Shard
from sigmart_pipelines.readers.records import Module
from sigmart_pipelines.readers.source.discover.packages import ModuleFiles
from sigmart_pipelines.readers.source.emit.modules import emit_modules
from sigmart_pipelines.readers.source.parse.conditions import Conditions
from sigmart_pipelines.readers.source.parse.modules import ParsedModule, parse_module
from sigmart_pipelines.readers.syntax.naming import find_test_modules, library_of, parent_of

# Above this size a library is not parsed a second time, either to check the syntax of its function
# bodies or to resolve the names of another library in the same wheel.
_SMALL_LIBRARY_BYTES = 2_000_000
# Above this size a library is split into two shards, and function bodies that no public name
# reaches are not analyzed.
_LARGE_LIBRARY_BYTES = 20_000_000
_COST_RELATIVE_TO_JSON = 4


def build_shards(
    library: str,
    libraries: dict[str, list[ModuleFiles]],
    origin: str,
    context: Context,
    python: tuple[int, int],
) -> list[Shard]:
    """Parse a library, and split the rest of the work into shards that can run in parallel."""
    files = libraries[library]
    outlines = _parse_modules(files, context, python)
    # A library may re-export another one in the same wheel, as `attrs` does with `attr`.
    root = outlines.get(library)  # the standard library has no root module
    imported = set(map(library_of, root.imports if root else ())) - {library}
    sibling_files = [
        member for name in sorted(imported & libraries.keys()) for member in libraries[name]
    ]
    siblings = _parse_modules(
        sibling_files if _total_size(sibling_files) < _SMALL_LIBRARY_BYTES else [], context, python
    )
    is_large = (
        _total_size(module for module in files if module.module in outlines) > _LARGE_LIBRARY_BYTES
    )
    # The split depends on the library alone, so that any number of workers gives the same rows.
    count = 2 if is_large else 1
    if is_large:  # each shard links a copy of its own
        outlines = {name: parsed.packed() for name, parsed in outlines.items()}
        siblings = {name: parsed.packed() for name, parsed in siblings.items()}
    return [
        partial(_read_shard, {**outlines}, siblings, origin, is_large, [*outlines][start::count])
        for start in range(count)
    ]


def _parse_modules(
    files: list[ModuleFiles], context: Context, python: tuple[int, int]
) -> dict[str, ParsedModule]:
    """Parse the modules that are not test code."""
    tests = find_test_modules([module.module for module in files])
    wanted = [module for module in files if module.module not in tests]
    size = _total_size(wanted)
    check_bodies = size < _SMALL_LIBRARY_BYTES
    parse = partial(_parse_alone, check_bodies, python)
    parsed = context.map(parse, wanted, size * _COST_RELATIVE_TO_JSON)
    if size > _LARGE_LIBRARY_BYTES:  # it will be packed anyway, and then takes far less memory
        parsed = map(ParsedModule.packed, parsed)
    outlines = {outline.module: outline for outline in parsed}
    # A module that the library imports from is not test code, whatever it is called.
    needed = tests & {name for outline in outlines.values() for name in outline.imports}
    for module in files:
        if (
            module.module in needed
            and not module.is_package
            and parent_of(module.module) in outlines
        ):
            outlines[module.module] = parse(module)
    # A constant of another module may decide a condition, as after `from .compat import WINDOWS`.
    unpacked = {name: parsed.unpack() for name, parsed in outlines.items()}
    conditions = Conditions(python, unpacked.get)
    for module in files:
        if module.module in unpacked and conditions.decides_more(unpacked[module.module]):
            outlines[module.module] = parse_module(module, check_bodies, conditions)
    return outlines


def _parse_alone(check_bodies: bool, python: tuple[int, int], files: ModuleFiles) -> ParsedModule:
    return parse_module(files, check_bodies, Conditions(python, lambda _: None))


def _read_shard(
    own: dict[str, ParsedModule],
    siblings: dict[str, ParsedModule],
    origin: str,
    is_large: bool,
    names: list[str],
) -> Iterator[Module]:
    """Unpack the library's outlines and build the records of the modules in `names`."""
    outlines = {name: own.pop(name).unpack() for name in [*own]}  # pop frees the packed copies
    sibling_outlines = {name: parsed.unpack() for name, parsed in siblings.items()}
    return emit_modules(outlines, sibling_outlines, origin, names, is_large)


def _total_size(files: Iterable[ModuleFiles]) -> int:
    return sum(module.size for module in files)
