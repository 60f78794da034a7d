"""Indexes a snapshot's definitions, so that dotted names can be resolved."""

from collections import defaultdict
from typing import Literal, NamedTuple

import polars as pl

from sigmart_pipelines.transform.frames import Frames

DefinitionKind = Literal["module", "class", "callable", "variable"]

# Base classes from outside a library that are known to add no constructor.
_PLAIN_BASES = ("builtins.object", "abc.ABC", "typing.Generic", "collections.abc.")
_PLAIN_TYPING_BASES = {
    *("Protocol", "Generic", "Iterable", "Iterator", "Sized", "Container", "Collection"),
    *("Sequence", "MutableSequence", "Mapping", "MutableMapping", "AbstractSet", "MutableSet"),
    *("Reversible", "Hashable", "Awaitable", "AsyncIterable", "AsyncIterator", "ContextManager"),
}


class Definition(NamedTuple):
    """The module, class, callable or variable that a name resolves to."""

    kind: DefinitionKind | None  # None: it is not in the snapshot
    full_name: str
    module: str | None


class Alias(NamedTuple):
    """An import, or an alias by assignment."""

    target: str
    exported_by: str | None


Member = Definition | Alias


class Scopes:
    """The members of every module and class in a snapshot."""

    def __init__(self, frames: Frames) -> None:
        modules = frames["modules"].select("module", "is_read")
        self.is_read: dict[str, bool | None] = dict(modules.iter_rows())
        self.mro: dict[str, list[str]] = dict(
            frames["classes"].select("full_name", "mro").iter_rows()
        )
        self.of_module: dict[str, dict[str, Member]] = defaultdict(dict)
        self.of_class: dict[str, dict[str, Member]] = defaultdict(dict)
        self._resolved: dict[str, Definition] = {}

        imports = frames["cross_refs"].select("module", "name", "target", "exported_by")
        for module, name, target, exported_by in imports.iter_rows():
            self.of_module[module][name] = Alias(target, exported_by)
        kinds: dict[str, DefinitionKind] = {
            "variables": "variable",
            "callables": "callable",
            "classes": "class",
        }
        for table, kind in kinds.items():
            rows = frames[table].select("module", "owner", "name", "full_name")
            for module, owner, name, full_name in rows.iter_rows():
                if "@" in name:  # mypy's name for a class that cannot be imported
                    continue
                scope = self.of_class[owner] if owner else self.of_module[module]
                scope[name] = Definition(kind, full_name, module)
        aliases = frames["variables"].select("module", "owner", "name", "alias_of")
        for module, owner, name, target in aliases.drop_nulls("alias_of").iter_rows():
            scope = self.of_class[owner] if owner else self.of_module[module]
            scope[name] = Alias(target, "alias")
        accessors = frames["variables"].filter("is_accessor").select("full_name", "instance_of")
        self.accessors: dict[str, str] = dict(accessors.iter_rows())
        instances = frames["variables"].filter(pl.col("owner").is_null()).drop_nulls("instance_of")
        self.instances: dict[str, str] = dict(instances["full_name", "instance_of"].iter_rows())
        self.properties = frames["callables"].filter(kind="property")["full_name"].to_list()
        self.results = _result_types(frames)

    def follow(self, member: Member) -> Definition:
        """Resolve a member to its definition, following aliases."""
        return member if isinstance(member, Definition) else self.resolve(member.target)

    def resolve(self, name: str) -> Definition:
        """Resolve a dotted name. The result's `kind` is None if it is not in the snapshot."""
        if name not in self._resolved:
            # Cache a fallback first, so that a cycle of aliases ends. A package's entry for its own
            # submodule is such a cycle.
            is_module = name in self.is_read
            fallback = (
                Definition("module", name, name) if is_module else Definition(None, name, None)
            )
            self._resolved[name] = fallback
            member = self._look_up(name)
            found = self.follow(member) if member else fallback
            self._resolved[name] = fallback if is_module and found.kind is None else found
        return self._resolved[name]

    def _look_up(self, name: str) -> Member | None:
        scope, _, attribute = name.rpartition(".")
        if attribute in self.of_module.get(scope, ()):
            return self.of_module[scope][attribute]
        parent = self.resolve(scope) if scope else None
        if parent and parent.kind == "module" and parent.full_name != scope:
            return Alias(f"{parent.full_name}.{attribute}", None)
        if parent and parent.kind == "class":
            for base in self.mro[parent.full_name]:
                if attribute in self.of_class.get(base, ()):
                    return self.of_class[base][attribute]
        return None

    def constructors(self, class_name: str) -> list[tuple[Definition, bool]] | None:
        """List the `__init__` and `__new__` methods, nearest first, as (method, is inherited).

        Return None if a base class outside the snapshot may supply the constructor.
        """
        found: list[tuple[Definition, bool]] = []
        for base in self.mro[class_name]:
            if _adds_no_constructor(base) and base != class_name:
                continue
            if base not in self.mro:
                return found or None
            for name in ("__init__", "__new__"):
                if member := self.of_class.get(base, {}).get(name):
                    found.append((self.follow(member), base != class_name))
        return found


def _result_types(frames: Frames) -> dict[str, list[tuple[str, str]]]:
    """List the types that each function, variable, or class with its public members gives.

    Each is the prefix that completes its names, and its text. A dump has only the annotation.
    """
    results = defaultdict(list)
    for table, inferred, written in (
        ("callables", pl.col("returns"), pl.col("return_type")),
        ("variables", pl.col("instance_of"), pl.col("annotation")),
    ):
        rows = (
            frames[table]
            .filter(pl.col("owner").is_null() | ~pl.col("name").str.contains("^_[^_]"))
            .select(
                holder=pl.coalesce("owner", "full_name"),
                prefix=pl.when(inferred.is_null()).then(pl.col("module") + ".").fill_null(""),
                text=pl.coalesce(inferred, written),
            )
            .filter(pl.col("text").str.contains("[A-Z.]") & (pl.col("text") != "None"))
        )
        for holder, prefix, text in rows.unique().iter_rows():
            results[holder].append((prefix, text))
    return results


def _adds_no_constructor(base: str) -> bool:
    module, _, name = base.rpartition(".")
    if module in ("typing", "typing_extensions"):
        return name in _PLAIN_TYPING_BASES
    return base.startswith(_PLAIN_BASES) and base != "abc.ABCMeta"
