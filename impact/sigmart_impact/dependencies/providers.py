"""Matches imports to the distributions that provide them."""

import re
from collections.abc import Callable, Collection, Iterable

from sigmart_impact.dependencies.version_files import Dependencies
from sigmart_pipelines.readers.syntax.naming import library_of
from sigmart_warehouse.core.libraries import known_distribution, normalize_name

_MODULE_FILE = re.compile(r"((?:\w+/)*\w+)(?:\.pyi?|(?:\.[\w-]+)?\.(?:so|pyd))")
_MIN_SHARED = 3  # letters of a name


def find_providers(
    imports: set[str],
    own_modules: set[str],
    dependencies: Dependencies,
    list_modules: Callable[[str], Collection[str] | None],
) -> dict[str, set[str]]:
    """Map each imported distribution to the imports that it provides.

    `list_modules` may have to download a distribution, so those with a similar name come first, and
    the other direct dependencies are tried only while an import is unexplained.
    """
    providers: dict[str, set[str]] = {}

    def examine(name: str) -> None:
        if (modules := list_modules(name)) is None:
            provided = {used for used in imports if is_named_after(name, used)}
        else:
            provided = {used for used in imports if not set(_prefixes(used)).isdisjoint(modules)}
        if provided:
            providers[name] = provided

    def unexplained() -> set[str]:
        explained = {library_of(used) for provided in providers.values() for used in provided}
        return set(map(library_of, imports)) - explained - own_modules

    words = {word for used in imports for word in _words(used)}
    others = []
    for name in dependencies.by_name:
        if dependencies.installed_files.get(name) or name in words:
            examine(name)
        else:
            others.append(name)
    for name in sorted(others, key=lambda name: not _resembles(name, unexplained())):
        if _resembles(name, left := unexplained()) or (left and name in dependencies.direct):
            examine(name)
    return providers


def select_possible_providers(
    names: set[str], imports: set[str], own_modules: set[str]
) -> set[str]:
    """Narrow distributions to those named like an import, if that explains every import."""
    libraries = set(map(library_of, imports))
    if any(
        _words(used).isdisjoint(names) for used in imports if library_of(used) not in own_modules
    ):
        return names
    words = {word for used in imports for word in _words(used)}
    return {name for name in names if name in words or _resembles(name, libraries)}


def top_modules(paths: Iterable[str]) -> set[str]:
    """List the outermost modules and regular packages among the files of a wheel."""
    found = filter(None, map(_MODULE_FILE.fullmatch, paths))
    modules = {match[1].replace("/", ".").removesuffix(".__init__") for match in found}
    return {name for name in modules if modules.isdisjoint(_prefixes(name)[:-1])}


def _prefixes(name: str) -> list[str]:
    parts = name.split(".")
    return [".".join(parts[:count]) for count in range(1, len(parts) + 1)]


def _words(used: str) -> set[str]:
    """List the usual names for an import's distribution, such as google-auth and protobuf."""
    names = [*_prefixes(used), *used.split(".")[1:2], known_distribution(library_of(used)) or used]
    return set(map(normalize_name, names))


def is_named_after(name: str, used: str) -> bool:
    """Check whether a distribution has the usual name for one that provides this import."""
    return name in map(
        normalize_name, [*_prefixes(used), known_distribution(library_of(used)) or used]
    )


def _resembles(name: str, libraries: set[str]) -> bool:
    letters = name.replace("-", "")
    for library in libraries:
        short, long = sorted([letters, library.replace("_", "").lower()], key=len)
        if len(short) >= _MIN_SHARED and short in long:
            return True
    return False
