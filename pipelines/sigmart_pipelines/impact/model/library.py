"""What the scanner asks of the libraries' snapshots, indexed in memory."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache

import polars as pl

from sigmart_pipelines.impact.model.binding import Parameter, Signature
from sigmart_pipelines.impact.model.tuple_types import promised
from sigmart_pipelines.impact.model.values import UNKNOWN, Instance, Items, Value, join_all
from sigmart_pipelines.readers.syntax.naming import last_part, library_of
from sigmart_pipelines.transform.frames import Frames
from sigmart_pipelines.transform.scopes import Definition, Link, Scopes
from sigmart_warehouse.lake.lake import Lake

_TABLES = ("modules", "classes", "callables", "variables", "cross_refs", "names", "api")
_API_COLUMNS = ("overload", "position", "param", "kind", "has_default", "former_name")
_MAX_FAMILY = 4


class Library:
    """One release each of one or more libraries. Their names differ in the first part."""

    def __init__(self, frames: Frames, later: Frames | None = None) -> None:
        """A `later` release fills in what calls return, since libraries add annotations."""
        self.scopes = Scopes(frames)
        self.roots = {library_of(module) for module in self.scopes.is_read}
        names, callables = frames["names"], frames["callables"]
        self.public = set(names["public_name"])
        best_last = names.sort(~pl.col("is_inherited"), "is_primary", maintain_order=True)
        self._preferred = _pairs(best_last, "target", "preferred_name")
        self.kinds = _pairs(callables, "full_name", "kind")
        self.member_names = set(callables.drop_nulls("owner")["name"])
        self.lost_members = _member_names(frames) - _member_names(later) if later else set()
        self.accessors = self._unique_accessors()
        self.appliers = _appliers(frames)
        self._types = (_declared_types(later) if later else {}) | _declared_types(frames)
        self._tuples = _tuple_annotations(callables)
        self._api = frames["api"].select(_API_COLUMNS)
        runs = frames["api"]["public_name"].rle().struct.unnest()
        spans = zip(runs["len"].cum_sum() - runs["len"], runs["len"], strict=True)
        self._api_rows = dict(zip(runs["value"], spans, strict=True))
        self.signatures = cache(self._signatures)
        self.member = cache(self._member)
        self.family = cache(self._family)

    @classmethod
    def read(cls, lake: Lake, ids: Collection[str], later_ids: Collection[str] = ()) -> "Library":
        later = _frames(lake, later_ids, ("callables", "variables")) if later_ids else None
        return cls(_frames(lake, ids, _TABLES), later)

    def _unique_accessors(self) -> dict[str, Instance]:
        """By attribute name, where the name gives the same class wherever the library has it."""
        found: dict[str, dict[str, Instance]] = defaultdict(dict)
        for full_name, cls in self.scopes.accessors.items():
            accessor = Instance((cls,), route=self.preferred(full_name))
            found[last_part(full_name)][cls] = accessor
        return {name: each.popitem()[1] for name, each in found.items() if len(each) == 1}

    def preferred(self, full_name: str) -> str:
        return self._preferred.get(full_name, full_name)

    def described_as(self, name: str, full_name: str) -> str | None:
        """The public name under which `api` has the callable that the code reached as `name`."""
        return next((e for e in (name, self.preferred(full_name)) if e in self._api_rows), None)

    def _signatures(self, public_name: str) -> dict[int, Signature]:
        overloads: dict[int, list[Parameter]] = defaultdict(list)
        rows = self._api.slice(*self._api_rows[public_name]).rows()
        for overload, position, param, kind, has_default, former_name in rows:
            is_required = has_default is False and kind not in ("var_positional", "var_keyword")
            parameter = Parameter(param, kind, is_required, former_name)
            overloads[overload] += [] if position is None else [parameter]
        return {overload: Signature(parameters) for overload, parameters in overloads.items()}

    def _member(self, class_name: str, name: str) -> Definition | None:
        for base in self.scopes.mro.get(class_name, ()):
            if member := self.scopes.of_class.get(base, {}).get(name):
                return self.scopes.follow(member)
        return None

    def starred(self, module: str) -> list[str]:
        """The names that `from module import *` binds."""
        return [
            name
            for name, member in self.scopes.of_module.get(module, {}).items()
            if not name.startswith("_") and (not isinstance(member, Link) or member.exported_by)
        ]

    def result(self, full_name: str, receiver: "Value | None") -> Value:
        """What a callable returns or an attribute holds, as far as the library says."""
        if not (declared := self._types.get(full_name)):
            annotation = self._tuples.get(full_name)
            return promised(self.scopes, *annotation) if annotation else UNKNOWN
        return join_all(self._value_of(each, receiver) for each in declared)

    def _value_of(self, declared: str, receiver: "Value | None") -> Value:
        if declared == "Self":
            return receiver or UNKNOWN
        if declared.startswith("list["):
            return Items((self._value_of(declared[5:-1], receiver),), False)
        return Instance((declared,)) if declared in self.scopes.mro else UNKNOWN

    def _family(self, class_name: str) -> tuple[str, ...]:
        """The public classes that share the class's nearest indexable base; the class last.

        Where a library does not say what indexing gives, such siblings are what it can give:
        a table gives a column or a table.
        """
        base = self._indexable_base(class_name)
        heirs = [e for e, line in self.scopes.mro.items() if base in line and e in self._preferred]
        siblings = [each for each in heirs if self._indexable_base(each) == base]
        if not 1 < len(siblings) <= _MAX_FAMILY:
            return ()
        return tuple(sorted(siblings, key=lambda each: each == class_name))

    def _indexable_base(self, class_name: str) -> str | None:
        bases = self.scopes.mro[class_name][1:]
        return next((each for each in bases if self.member(each, "__getitem__")), None)


def _frames(lake: Lake, ids: Collection[str], tables: Iterable[str]) -> Frames:
    snapshots = [each for each in lake.manifest().snapshots if each.snapshot_id in ids]
    return {name: pl.concat([lake.read_frame(e, name) for e in snapshots]) for name in tables}


def _pairs(frame: pl.DataFrame, key: str, value: str) -> dict[str, str]:
    return dict(zip(frame[key].to_list(), frame[value].to_list(), strict=True))


def _member_names(frames: Frames) -> set[str]:
    tables = (frames["callables"], frames["variables"])
    return {name for each in tables for name in each.drop_nulls("owner")["name"]}


def _appliers(frames: Frames) -> set[str]:
    """Methods of the form `(self, f: Callable[..., T], *args) -> T`."""
    result = pl.col("annotation").str.extract(r"^Callable\[\.\.\., (\w+)\]")
    takers = frames["api"].filter(position=0).select("full_name", return_type=result)
    methods = frames["callables"].filter(kind="method")
    return set(methods.join(takers, on=["full_name", "return_type"], how="semi")["full_name"])


def _tuple_annotations(callables: pl.DataFrame) -> dict[str, tuple[str, str]]:
    """The module and the return type, where there is one signature and it mentions a tuple."""
    found = callables.filter(
        pl.col("full_name").is_unique(), pl.col("return_type").str.contains("tuple[", literal=True)
    )
    rows = found.select("full_name", "module", "return_type").iter_rows()
    return {full_name: (module, text) for full_name, module, text in rows}


def _declared_types(frames: Frames) -> dict[str, list[str]]:
    """The alternatives of all overloads together: the attribute used next picks among them."""
    types: dict[str, list[str]] = defaultdict(list)
    for table, column in (("callables", "returns"), ("variables", "instance_of")):
        for full_name, text in frames[table].select("full_name", column).drop_nulls().iter_rows():
            types[full_name] += text.split(" | ")
    return types
