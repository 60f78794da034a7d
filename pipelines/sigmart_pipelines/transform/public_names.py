"""Builds the `names` table: every public name of each definition, and the preferred one."""

from collections.abc import Iterator
from itertools import groupby
from operator import eq
from typing import NamedTuple

import polars as pl

from sigmart_pipelines.readers.syntax.naming import (
    find_test_modules,
    is_private,
    last_part,
    library_of,
)
from sigmart_pipelines.transform.entry_points import find_entry_points, find_returned_classes
from sigmart_pipelines.transform.frames import SIGNATURE_KEY, Frames, own_schema
from sigmart_pipelines.transform.members import DESCRIPTION, Description, Members
from sigmart_pipelines.transform.scopes import Alias, Definition, Scopes
from sigmart_warehouse.schema.tables import NAMES

_WEAK_EXPORTS = ("private_module", "private_target")  # public, though perhaps not on purpose
_MAX_DEPTH = 12
_EXPORT_SCHEMA = {
    **dict.fromkeys(("public_name", "via_module", "preferred_name"), pl.String()),
    **dict.fromkeys(("rank", "tier", "standing"), pl.Int64()),
    "is_exported": pl.Boolean(),
    **DESCRIPTION,
}


class _Export(NamedTuple):
    """A name at module level."""

    public_name: str
    via_module: str
    definition: Definition
    exported_by: str | None
    is_exported: bool  # reached through an entry point

    def tier(self) -> tuple[bool, bool, bool, int]:
        """Compute the first part of the rank. Names for which it is equal are equally good."""
        is_weak = self.exported_by in _WEAK_EXPORTS
        is_renamed = last_part(self.public_name) != last_part(self.definition.full_name)
        return (not self.is_exported, is_weak, is_renamed, self.public_name.count("."))

    def rank(self) -> tuple[bool, bool, bool, int, int, str]:
        """Compute the sort key. It is lowest for the name that the library's authors would use."""
        shared = sum(map(eq, self.public_name.split("."), self.definition.full_name.split(".")))
        return (*self.tier(), -shared, self.public_name)


def find_catch_alls(frames: Frames) -> set[str]:
    """Name the callables that take only *args or **kwargs, and have no overloads that say more."""
    is_star = pl.col("kind").is_in(["var_positional", "var_keyword"]).fill_null(False)
    with_star = frames["params"].filter(is_star)["full_name"]
    is_candidate = pl.col("full_name").is_in(with_star.implode())
    signatures = (
        frames["params"]
        .filter(is_candidate & ~pl.col("is_receiver"))
        .group_by(SIGNATURE_KEY)
        .agg(is_catch_all=is_star.all(), takes_both=pl.len() > 1)
        .filter("is_catch_all")
    )
    role = pl.col("role")
    found = (
        frames["callables"]
        .filter(is_candidate)
        .select(*SIGNATURE_KEY, role, has_overloads=(role == "overload").any().over("full_name"))
        .join(signatures, on=SIGNATURE_KEY)
        .filter(~role.is_in(["overload", "setter", "deleter"]))
        .filter(~pl.col("has_overloads") | ((role == "implementation") & ~pl.col("takes_both")))
    )
    return set(found["full_name"])


def public_names(scopes: Scopes, catch_alls: set[str], has_tests: bool = True) -> pl.DataFrame:
    """Build the rows of the `names` table.

    `catch_alls` names the callables that take only `*args, **kwargs`. `has_tests` is false if the
    reader has already excluded test code.
    """
    names = _ranked_names(_ExportFinder(scopes, catch_alls, has_tests))
    # A definition's primary name is exported if possible, and by name rather than only returned.
    # Then it is its best name that is not inherited, preferring module-level names to class
    # attributes. Among classes with equally good names, the one nearest to the defining class
    # wins, and then a much larger one: users write `Series.str`, not `Index.str`. The bit fields
    # pack that order into one integer.
    defined_as = pl.coalesce("full_name", "target")
    size = (pl.col("place") < 3).sum().over("rank")  # members, without theirs
    names = names.with_columns(size=size)
    is_small = pl.col("size") * 1.5 < pl.col("size").max().over(defined_as, "standing")
    order = (
        pl.col("standing") * 2**61
        + pl.col("is_inherited").cast(pl.Int64) * 2**60
        + pl.col("via_class").is_not_null().cast(pl.Int64) * 2**59
        + pl.col("tier").clip(0, 127) * 2**52
        + pl.col("distance").fill_null(0).clip(0, 63) * 2**46
        + (is_small & pl.col("via_class").is_not_null()).cast(pl.Int64) * 2**45
        + pl.col("rank") * 2**20
    )
    return (
        names.with_columns(order=order + pl.col("place").fill_null(0))
        .sort("public_name", "rank", "place")
        .filter(pl.col("public_name").ne_missing(pl.col("public_name").shift()))
        .with_columns(
            is_primary=pl.int_range(pl.len()).eq(pl.col("order").arg_min()).over(defined_as)
        )
        .select(*own_schema(NAMES))
    )


def _ranked_names(finder: "_ExportFinder") -> pl.DataFrame:
    """List all names, each with the `rank`, `tier` and `standing` of its name at module level."""
    exports = finder.exports()
    named = {export.public_name for export in exports if export.is_exported}
    exports = _with_returned_classes(finder.scopes, exports)
    members = Members(finder.scopes, finder.describe)
    preferred: dict[str, str] = {}
    values: list[object] = []  # row after row, since polars is slow to read tuples
    exports.sort(key=_Export.rank)  # no two have one rank
    tiers = groupby(enumerate(exports), lambda ranked: ranked[1].tier())
    for tier, (_, ranked) in enumerate(tiers):
        for rank, (public_name, via_module, definition, _, is_exported) in ranked:
            best = preferred.setdefault(definition.full_name, public_name)
            standing = 2 - is_exported - (public_name in named)
            values += (public_name, via_module, best, rank, tier, standing, is_exported)
            values += finder.describe(definition)
            members.add(public_name, via_module, definition, rank)
    del exports, named, preferred  # a large library's take hundreds of megabytes
    columns = {name: values[at :: len(_EXPORT_SCHEMA)] for at, name in enumerate(_EXPORT_SCHEMA)}
    at_module_level = pl.DataFrame(columns, _EXPORT_SCHEMA)
    under = members.names()
    shared = at_module_level.select("tier", "standing", "is_exported")[under["rank"]]
    return pl.concat([at_module_level, under.hstack(shared)], how="diagonal")


def _with_returned_classes(scopes: Scopes, exports: list[_Export]) -> list[_Export]:
    """Mark the best name of each class that is not exported, but that exported calls return."""
    exported = {export.definition for export in exports if export.is_exported}
    hidden = [
        export
        for export in exports
        if export.definition.kind == "class" and export.definition not in exported
    ]
    returned = find_returned_classes(scopes, exported) if hidden else set()
    best = {
        export.definition: export
        for export in sorted(hidden, key=_Export.rank, reverse=True)
        if export.definition.full_name in returned
    }
    return [
        export._replace(is_exported=True) if best.get(export.definition) is export else export
        for export in exports
    ]


def _is_public_alias(alias: str, module: str, exported_by: str, path: list[str]) -> bool:
    """Check whether a module alias is a public way to its names, unlike `import a.b as b`."""
    # Follow only one alias of a public module, or the number of names would explode.
    if alias == module or len(path) >= _MAX_DEPTH or not all(map(is_private, path[1:])):
        return False
    if exported_by in _WEAK_EXPORTS:
        return False
    is_shortcut = alias.count(".") <= module.count(".") + is_private(module)
    return is_shortcut or exported_by not in ("star", "package")


class _ExportFinder:
    """Finds the names that the public modules export."""

    def __init__(self, scopes: Scopes, catch_alls: set[str], has_tests: bool) -> None:
        self.scopes = scopes
        self.catch_alls = catch_alls
        # A catalog lists what is documented, so nothing in it is test code.
        read = [name for name, is_read in scopes.is_read.items() if is_read is not None]
        self.tests = find_test_modules(read) if has_tests else set()
        self.modules = [
            name for name in scopes.is_read if not is_private(name) and name not in self.tests
        ]
        self.entry_points = find_entry_points(scopes, set(self.modules))

    def exports(self) -> list[_Export]:
        found: dict[str, _Export] = {}
        for module in self.modules:
            definition = Definition("module", module, module)
            found[module] = _Export(module, module, definition, None, module in self.entry_points)
        for module in self.modules:
            found.update(
                (export.public_name, export) for export in self._module_exports(module, [module])
            )
        # An imported private name counts only if the library's root module was read and the
        # definition has no better name.
        named = {
            export.definition for export in found.values() if export.exported_by != "private_target"
        }
        return [
            export
            for export in found.values()
            if export.exported_by != "private_target"
            or (
                export.definition not in named
                and self.scopes.is_read.get(library_of(export.via_module))
            )
        ]

    def _module_exports(self, prefix: str, path: list[str]) -> Iterator[_Export]:
        """Yield the names of the last module in `path`, which users reach as `prefix`."""
        module, is_exported = path[-1], path[0] in self.entry_points
        for name, member in self.scopes.of_module.get(module, {}).items():
            exported_by = member.exported_by if isinstance(member, Alias) else "definition"
            if exported_by is None or name.startswith("_"):
                continue
            definition = self.scopes.follow(member)
            public_name, target = f"{prefix}.{name}", definition.full_name
            if len(path) > 1 and not is_private(module) and exported_by != "private_target":
                exported_by = "private_module"  # the module also has its own public name
            if definition.kind != "module":
                yield _Export(public_name, module, definition, exported_by, is_exported)
            elif target not in self.tests and not any(
                f"{parent}.".startswith(f"{target}.") for parent in path
            ):
                yield _Export(public_name, module, definition, exported_by, is_exported)
                if _is_public_alias(public_name, target, exported_by, path):
                    yield from self._module_exports(public_name, [*path, target])

    def describe(self, definition: Definition) -> Description:
        kind, target, module = definition
        if kind == "class":
            constructor, module, is_inherited = self._constructor(definition)
            return kind, target, module, constructor, is_inherited
        return kind, target, module, target if kind == "callable" else None, False

    def _constructor(self, class_: Definition) -> tuple[str | None, str | None, bool]:
        """Find a class's constructor: its full name, its module, and whether it is inherited."""
        found = self.scopes.constructors(class_.full_name)
        if found == []:  # it inherits object's, which takes no arguments
            return class_.full_name, class_.module, False
        if found is None or found[0][0].kind != "callable":
            return None, class_.module, False
        chosen, inherited = found[0]
        if chosen.full_name in self.catch_alls:
            # __new__ and __init__ get the same arguments, so the other one may name them.
            other = [
                entry
                for entry in found
                if last_part(entry[0].full_name) != last_part(chosen.full_name)
            ]
            if other and other[0][0].kind == "callable":
                chosen, inherited = (
                    found[0] if other[0][0].full_name in self.catch_alls else other[0]
                )
        return chosen.full_name, chosen.module, inherited
