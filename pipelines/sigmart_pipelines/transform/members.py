"""Computes the public names of class members, both defined and inherited.

A large library has hundreds of thousands of these names, so they are built with joins.
"""

from collections.abc import Callable
from typing import NamedTuple

import polars as pl

from sigmart_pipelines.readers.syntax.naming import is_dunder, last_part, parent_of
from sigmart_pipelines.transform.scopes import Definition, Scopes

# The columns of `names` that depend only on the definition, and not on the name.
Description = tuple[str | None, str, str | None, str | None, bool]
DESCRIPTION: dict[str, pl.DataType] = {
    **dict.fromkeys(("kind", "target", "module", "full_name"), pl.String()),
    "is_inherited": pl.Boolean(),
}
_CONSTRUCTORS = ("__init__", "__new__")  # shown under the class's own name
_TEXT, _NUMBER = pl.String(), pl.Int64()


class _Prefix(NamedTuple):
    """A public name under which the attributes of `via_class` are reached."""

    prefix: str
    preferred: str
    via_module: str
    via_class: str
    rank: int
    nesting: int
    is_borrowed: bool  # an inherited accessor, whose members count as inherited too
    is_instance: bool = False  # an object at module level, of which only the methods are listed


class Members:
    """Collects the public names of classes, and derives the names of their members."""

    def __init__(self, scopes: Scopes, describe: Callable[[Definition], Description]) -> None:
        self._scopes = scopes
        self._describe = describe
        self._prefixes: list[_Prefix] = []
        # The first prefix of each class path.
        self._preferred: dict[tuple[str, ...], str] = {}
        self._containers: dict[str, list[tuple[str, Definition]]] = {}

    def add(
        self,
        prefix: str,
        via_module: str,
        definition: Definition,
        rank: int,
        outer: tuple[str, ...] = (),
        is_inherited: bool = False,
    ) -> None:
        """Register a public name. Call this in rank order, best name first.

        `outer` lists the classes through which the name is reached.
        """
        mro, target = self._scopes.mro, definition.full_name
        if not outer and (class_name := self._scopes.instances.get(target, "")) in mro:
            best = self._preferred.setdefault((target,), prefix)
            self._prefixes.append(
                _Prefix(prefix, best, via_module, class_name, rank, 0, True, True)
            )
            return
        # If an attribute is only an alias of a class, the members are listed under the class.
        is_own = definition.kind == "class" and (not outer or parent_of(target) in mro[outer[-1]])
        container = target if is_own else self._scopes.accessors.get(target)
        if container is None or container in outer or container not in mro:
            return
        class_path, is_borrowed = (*outer, container), is_inherited and definition.kind != "class"
        best = self._preferred.setdefault(class_path, prefix)
        self._prefixes.append(
            _Prefix(prefix, best, via_module, container, rank, len(outer), is_borrowed)
        )
        for name, member, inherited in self._nested_containers(container):
            # Limit the recursion: classes that contain each other would give a path for every
            # order.
            if not outer or (member.kind == "class" and parent_of(member.full_name) == container):
                inherited |= is_borrowed
                self.add(f"{prefix}.{name}", via_module, member, rank, class_path, inherited)

    def _bases(self, class_name: str) -> list[str]:
        return [base for base in self._scopes.mro[class_name] if base != "builtins.object"]

    def _nested_containers(self, class_name: str) -> list[tuple[str, Definition, bool]]:
        """List the nested classes and accessors of a class, each with whether it is inherited."""
        bases, of_class = self._bases(class_name), self._scopes.of_class
        return [
            (name, member, depth > 0)
            for depth, base in enumerate(bases)
            for name, member in self._own_containers(base)
            if not any(name in of_class.get(nearer, ()) for nearer in bases[:depth])
        ]

    def _own_containers(self, class_name: str) -> list[tuple[str, Definition]]:
        if class_name not in self._containers:
            self._containers[class_name] = [
                (name, member)
                for name, member in self._own_members(class_name)
                if (member.kind == "class" or member.full_name in self._scopes.accessors)
                and name[0] != "_"
            ]
        return self._containers[class_name]

    def _own_members(self, class_name: str) -> list[tuple[str, Definition]]:
        follow = self._scopes.follow
        return [
            (name, follow(member))
            for name, member in self._scopes.of_class.get(class_name, {}).items()
            if name[0] != "_" or (is_dunder(name) and name not in _CONSTRUCTORS)
        ]

    def names(self) -> pl.DataFrame:
        """Build one row per member name, with three extra columns for ordering.

        `rank` is that of the module-level name that the member is under, `place` orders the names
        under it, and `distance` counts the steps to the base class that defines the member.
        """
        texts = dict.fromkeys(("prefix", "preferred", "via_module", "via_class"), _TEXT)
        schema = {**texts, "rank": _NUMBER, "nesting": _NUMBER, "is_borrowed": pl.Boolean()}
        schema["is_instance"] = pl.Boolean()
        prefixes = pl.DataFrame(self._prefixes, schema, orient="row")
        suffix = pl.col("suffix")
        is_method = (
            (pl.col("kind") == "callable")
            & ~pl.col("target").is_in(self._scopes.properties)
            & (~suffix.str.starts_with("._") | (suffix == ".__call__"))
        )
        members = prefixes.join(self._attributes(), on="via_class")
        return members.filter(~pl.col("is_instance") | is_method).select(
            "via_module",
            "via_class",
            "rank",
            "distance",
            *(name for name in DESCRIPTION if name != "is_inherited"),
            pl.col("is_inherited") | pl.col("is_borrowed"),
            public_name=pl.col("prefix") + pl.col("suffix"),
            preferred_name=pl.col("preferred") + pl.col("suffix"),
            place=1 + 2 * pl.col("nesting") + pl.col("is_alias"),
        )

    def _attributes(self) -> pl.DataFrame:
        """List the attributes of each public class, each from the nearest base that defines it."""
        classes = {prefix.via_class for prefix in self._prefixes}
        ancestry = [
            (name, depth, base) for name in classes for depth, base in enumerate(self._bases(name))
        ]
        own = [
            (base, f".{name}", name != last_part(member.full_name), *self._describe(member))
            for base in dict.fromkeys(base for *_, base in ancestry)
            for name, member in self._own_members(base)
        ]
        schema = {"base": _TEXT, "suffix": _TEXT, "is_alias": pl.Boolean(), **DESCRIPTION}
        is_special = pl.col("suffix").str.starts_with("._")
        return (
            pl.DataFrame(
                ancestry, {"via_class": _TEXT, "distance": _NUMBER, "base": _TEXT}, orient="row"
            )
            .join(pl.DataFrame(own, schema, orient="row"), on="base", maintain_order="left")
            .unique(["via_class", "suffix"], keep="first")
            .filter(~is_special | (pl.col("kind") == "callable"))
            .with_columns(pl.col("is_inherited") | (pl.col("base") != pl.col("via_class")))
        )
