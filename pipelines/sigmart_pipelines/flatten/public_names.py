"""The `names` table: every name by which users can reach something, and the best of them."""

from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

from sigmart_pipelines.flatten.frames import Frames, frame_of
from sigmart_pipelines.flatten.scopes import Definition, Link, Scopes
from sigmart_pipelines.naming import is_dunder, is_private, last_part, library_of, modules_of_tests
from sigmart_warehouse.tables import NAMES

_CONSTRUCTORS = ("__init__", "__new__")  # shown under the class's own name
_WEAK_EXPORTS = ("private_module", "private_target")  # public, though perhaps not on purpose
_MAX_DEPTH = 12


class _Export(NamedTuple):
    """A name at module level."""

    public_name: str
    via_module: str
    definition: Definition
    exported_by: str | None

    def rank(self) -> tuple[bool, bool, int, int, str]:
        """Lowest for the name that the library's authors would use."""
        parts, home = self.public_name.split("."), self.definition.full_name.split(".")
        shared = sum(a == b for a, b in zip(parts, home, strict=False))
        is_weak = self.exported_by in _WEAK_EXPORTS
        return (is_weak, parts[-1] != home[-1], len(parts), -shared, self.public_name)


class _Name(NamedTuple):
    public_name: str
    kind: str | None
    target: str
    via_module: str
    via_class: str | None
    module: str | None
    full_name: str | None
    is_inherited: bool
    preferred_name: str


def public_names(frames: Frames, catch_alls: set[str]) -> pl.DataFrame:
    """`catch_alls` are the callables that take only `*args, **kwargs`."""
    walk = _Walk(Scopes(frames), catch_alls)
    names: dict[str, _Name] = {}
    for export in sorted(walk.exports(), key=_Export.rank):
        for name in walk.names_under(export):
            names.setdefault(name.public_name, name)
    # Names came best first, so a definition's primary name is its first that is not inherited.
    primary: dict[str, str] = {}
    for name in sorted(names.values(), key=lambda name: name.is_inherited):
        primary.setdefault(name.full_name or name.target, name.public_name)
    chosen = set(primary.values())
    rows = [(*name, name.public_name in chosen) for name in names.values()]
    return frame_of(NAMES, [*_Name._fields, "is_primary"], rows).sort("public_name")


def _is_meant_as_route(alias: str, module: str, exported_by: str, path: list[str]) -> bool:
    """Whether users reach a module's names through its alias. Most are just `import a.b as b`."""
    # Aliases of public modules are followed once, or they would multiply.
    if alias == module or len(path) >= _MAX_DEPTH or not all(map(is_private, path[1:])):
        return False
    if exported_by in _WEAK_EXPORTS:
        return False
    is_shortcut = alias.count(".") <= module.count(".") + is_private(module)
    return is_shortcut or exported_by not in ("star", "package")


class _Walk:
    def __init__(self, scopes: Scopes, catch_alls: set[str]) -> None:
        self.scopes = scopes
        self.catch_alls = catch_alls
        # A catalog lists what is documented, so nothing in it is test code.
        described = [name for name, is_read in scopes.is_read.items() if is_read is not None]
        self.tests = modules_of_tests(described)
        self.preferred: dict[tuple[str, ...], str] = {}

    def exports(self) -> list[_Export]:
        found: dict[str, _Export] = {}
        roots = [name for name in self.scopes.is_read if not is_private(name)]
        for module in roots:
            if module not in self.tests:
                found[module] = _Export(module, module, Definition("module", module, module), None)
        for module in list(found):
            found.update((each.public_name, each) for each in self._offered(module, [module]))
        # An import of something private counts only if a better name would have been seen.
        named = {each.definition for each in found.values() if each.exported_by != "private_target"}
        return [
            each
            for each in found.values()
            if each.exported_by != "private_target"
            or (
                each.definition not in named
                and self.scopes.is_read.get(library_of(each.via_module))
            )
        ]

    def _offered(self, prefix: str, path: list[str]) -> Iterator[_Export]:
        """The names of the last module of `path`, which users reach as `prefix`."""
        module = path[-1]
        for name, member in self.scopes.of_module.get(module, {}).items():
            exported_by = member.exported_by if isinstance(member, Link) else "definition"
            if exported_by is None or name.startswith("_"):
                continue
            definition = self.scopes.follow(member)
            public_name, target = f"{prefix}.{name}", definition.full_name
            if len(path) > 1 and not is_private(module) and exported_by != "private_target":
                exported_by = "private_module"  # the module has a name of its own
            if definition.kind != "module":
                yield _Export(public_name, module, definition, exported_by)
            elif target not in self.tests and not any(
                f"{each}.".startswith(f"{target}.") for each in path
            ):
                yield _Export(public_name, module, definition, exported_by)
                if _is_meant_as_route(public_name, target, exported_by, path):
                    yield from self._offered(public_name, [*path, target])

    def names_under(self, export: _Export) -> Iterator[_Name]:
        return self._names(export.public_name, export.definition, export.via_module, [], False)

    def _names(
        self,
        public_name: str,
        definition: Definition,
        via_module: str,
        classes: list[str],
        is_inherited: bool,
    ) -> Iterator[_Name]:
        kind, target, module = definition
        via_class = classes[-1] if classes else None
        identity = (*classes, last_part(public_name) if via_class else target)
        preferred = self.preferred.setdefault(identity, public_name)
        runs = target if kind == "callable" else None
        if kind == "class":
            runs, module, inherits = self._constructor(definition)
            is_inherited |= inherits
        yield _Name(
            public_name, kind, target, via_module, via_class, module, runs, is_inherited, preferred
        )
        # A class that an attribute merely points to has its members under its own name.
        is_nested = via_class is None or target.rpartition(".")[0] in self.scopes.mro[via_class]
        holder = target if kind == "class" and is_nested else self.scopes.accessors.get(target)
        if holder is None or holder in classes or holder not in self.scopes.mro:
            return
        inside, is_borrowed = [*classes, holder], is_inherited and kind != "class"
        for name, (member, inherited) in self.scopes.members(holder).items():
            is_special = is_dunder(name) and member.kind == "callable" and name not in _CONSTRUCTORS
            if is_special or not name.startswith("_"):
                yield from self._names(
                    f"{public_name}.{name}", member, via_module, inside, inherited or is_borrowed
                )

    def _constructor(self, class_: Definition) -> tuple[str | None, str | None, bool]:
        """Its full name and module, and whether it is inherited."""
        found = self.scopes.constructors(class_.full_name)
        if found == []:  # object's, which takes nothing
            return class_.full_name, class_.module, False
        if found is None or found[0][0].kind != "callable":
            return None, class_.module, False
        chosen, inherited = found[0]
        if chosen.full_name in self.catch_alls:
            # Both methods get the arguments, so the other one may say what they are.
            other = [e for e in found if last_part(e[0].full_name) != last_part(chosen.full_name)]
            if other and other[0][0].kind == "callable":
                chosen, inherited = (
                    found[0] if other[0][0].full_name in self.catch_alls else other[0]
                )
        return chosen.full_name, chosen.module, inherited
