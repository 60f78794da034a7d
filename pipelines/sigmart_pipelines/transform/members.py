"""The public names under classes: their own and inherited attributes, under each of their names.

They are most of a library's names, hundreds of thousands in a large one, so they are made by joins.
"""

from collections.abc import Callable
from typing import NamedTuple

import polars as pl

from sigmart_pipelines.readers.syntax.naming import is_dunder, last_part, parent_of
from sigmart_pipelines.transform.scopes import Definition, Scopes

# What the `names` table says of a definition, whatever it is called.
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
    is_borrowed: bool  # it is an inherited accessor, so all under it is inherited too


class Members:
    def __init__(self, scopes: Scopes, describe: Callable[[Definition], Description]) -> None:
        self._scopes = scopes
        self._describe = describe
        self._prefixes: list[_Prefix] = []
        self._preferred: dict[tuple[str, ...], str] = {}  # the first prefix of each route
        self._holders: dict[str, list[tuple[str, Definition]]] = {}

    def add(
        self,
        prefix: str,
        via_module: str,
        definition: Definition,
        rank: int,
        outer: tuple[str, ...] = (),
        is_inherited: bool = False,
    ) -> None:
        """Note a public name, best first. `outer` are the classes that it is reached through."""
        mro, target = self._scopes.mro, definition.full_name
        # A class that an attribute merely points to has its members under its own name.
        is_own = definition.kind == "class" and (not outer or parent_of(target) in mro[outer[-1]])
        holder = target if is_own else self._scopes.accessors.get(target)
        if holder is None or holder in outer or holder not in mro:
            return
        route, is_borrowed = (*outer, holder), is_inherited and definition.kind != "class"
        best = self._preferred.setdefault(route, prefix)
        self._prefixes.append(
            _Prefix(prefix, best, via_module, holder, rank, len(outer), is_borrowed)
        )
        for name, member, inherited in self._inner_holders(holder):
            # Classes that inherit or hold each other have a route for every order of them.
            if not outer or (member.kind == "class" and parent_of(member.full_name) == holder):
                inherited |= is_borrowed
                self.add(f"{prefix}.{name}", via_module, member, rank, route, inherited)

    def _bases(self, class_name: str) -> list[str]:
        return [base for base in self._scopes.mro[class_name] if base != "builtins.object"]

    def _inner_holders(self, class_name: str) -> list[tuple[str, Definition, bool]]:
        """The attributes that have members themselves, each with whether it is inherited."""
        bases, of_class = self._bases(class_name), self._scopes.of_class
        return [
            (name, member, depth > 0)
            for depth, base in enumerate(bases)
            for name, member in self._own_holders(base)
            if not any(name in of_class.get(nearer, ()) for nearer in bases[:depth])
        ]

    def _own_holders(self, class_name: str) -> list[tuple[str, Definition]]:
        if class_name not in self._holders:
            self._holders[class_name] = [
                (name, member)
                for name, member in self._own(class_name)
                if (member.kind == "class" or member.full_name in self._scopes.accessors)
                and name[0] != "_"
            ]
        return self._holders[class_name]

    def _own(self, class_name: str) -> list[tuple[str, Definition]]:
        follow = self._scopes.follow
        return [
            (name, follow(member))
            for name, member in self._scopes.of_class.get(class_name, {}).items()
            if name[0] != "_" or (is_dunder(name) and name not in _CONSTRUCTORS)
        ]

    def names(self) -> pl.DataFrame:
        """With the `rank` of the export that each is under, its `place` among those, and the
        `distance` of its class from the one that defines it."""
        texts = dict.fromkeys(("prefix", "preferred", "via_module", "via_class"), _TEXT)
        schema = {**texts, "rank": _NUMBER, "nesting": _NUMBER, "is_borrowed": pl.Boolean()}
        prefixes = pl.DataFrame(self._prefixes, schema, orient="row")
        return prefixes.join(self._attributes(), on="via_class").select(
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
        """Of each class that has a public name, from the nearest base that defines each."""
        classes = {each.via_class for each in self._prefixes}
        lines = [(name, *each) for name in classes for each in enumerate(self._bases(name))]
        own = [
            (base, f".{name}", name != last_part(member.full_name), *self._describe(member))
            for base in dict.fromkeys(base for *_, base in lines)
            for name, member in self._own(base)
        ]
        schema = {"base": _TEXT, "suffix": _TEXT, "is_alias": pl.Boolean(), **DESCRIPTION}
        is_special = pl.col("suffix").str.starts_with("._")
        return (
            pl.DataFrame(
                lines, {"via_class": _TEXT, "distance": _NUMBER, "base": _TEXT}, orient="row"
            )
            .join(pl.DataFrame(own, schema, orient="row"), on="base", maintain_order="left")
            .unique(["via_class", "suffix"], keep="first")
            .filter(~is_special | (pl.col("kind") == "callable"))
            .with_columns(pl.col("is_inherited") | (pl.col("base") != pl.col("via_class")))
        )
