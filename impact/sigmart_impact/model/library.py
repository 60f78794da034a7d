"""An in-memory index of the library snapshots that a project is scanned against."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from functools import cache, cached_property, partial
from operator import itemgetter
from typing import Any

import polars as pl

from sigmart_impact.model.binding import CallSignature, Parameter
from sigmart_impact.model.return_types import evaluate_tuple_type
from sigmart_impact.model.units import EMPTY_BASES
from sigmart_impact.model.values import UNKNOWN, Instance, SequenceValue, Value, join_all
from sigmart_pipelines.readers.syntax.naming import last_part, library_of, parent_of
from sigmart_pipelines.transform.frames import Frames
from sigmart_pipelines.transform.scopes import Alias, Definition, Scopes
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.lake.lake import Lake
from sigmart_warehouse.lake.manifest import Snapshot
from sigmart_warehouse.query.macro_calls import literal
from sigmart_warehouse.query.query import Query

_TABLES = (
    *("modules", "classes", "callables", "variables", "cross_refs", "names", "deprecations"),
    *("dead_names", "diagnostics"),
)
# `names` and `api` have a row for every inherited name, and in full would fill most of the memory.
_NAME_COLUMNS = (
    *("public_name", "preferred_name", "target", "via_class", "is_inherited", "is_primary"),
)
_SIGNATURE_COLUMNS = ("overload", "position", "param", "kind", "has_default", "former_name")
_API_COLUMNS = (
    *("public_name", "full_name", "module", "callable_kind", *_SIGNATURE_COLUMNS, "annotation"),
    *("value", "value_type", "effective", "effective_from", "description", "warns_if_positional"),
    *("choices", "choices_evidence", "choices_enforced", "declared_by"),
)
_NOTICE_COLUMNS = ("message", "replacement", "evidence")
_MAX_SIBLINGS = 4


class Library:
    """The API of one or more libraries, at one release each.

    The first part of a dotted name says which library it belongs to.
    """

    def __init__(
        self,
        snapshots: Iterable[Snapshot],
        frames: Frames,
        apis: list[pl.DataFrame],
        read_warnings: Callable[[], pl.DataFrame],
        later: Frames | None = None,
        read_later: "Callable[[], Library] | None" = None,
    ) -> None:
        """Index the frames. A `later` release supplies return types that this one lacks."""
        self.scopes = Scopes(frames)
        by_id = {snapshot.snapshot_id: snapshot for snapshot in snapshots}
        owners = frames["modules"].select("module", "snapshot_id").iter_rows()
        self._owners = {module: by_id[snapshot_id] for module, snapshot_id in owners}
        self._owners = {library_of(name): one for name, one in self._owners.items()} | self._owners
        self.is_upgraded = read_later is not None
        self._read_later, self._read_warnings = read_later, cache(read_warnings)
        self.roots = {library_of(module) for module in self.scopes.is_read}
        self._open_modules = set(frames["modules"].filter("is_open")["module"])
        roots = "|".join(map(re.escape, self.roots))
        self.version_flag = re.compile(rf"(?i)({roots})_?(version|v\d|[gl][et]_?v?\d|\d+$)")
        self.prefixes = tuple(f"{root}{separator}" for root in self.roots for separator in ".:")
        names, callables = frames["names"], frames["callables"]
        self.is_public = cache(lambda name: (names["public_name"] == name).any())
        self._preferred = _preferred_names(names)
        self.kinds = _to_dict(callables, "full_name", "kind")
        self.method_names = set(callables.drop_nulls("owner")["name"])
        self.member_names = self.method_names.union(frames["variables"].drop_nulls("owner")["name"])
        # The attributes that the library sets from outside their class.
        notes = frames["diagnostics"].filter(code="run_time_attribute")["name"]
        self.loose_attributes = {name[2:] for name in notes if name.startswith("*.")}
        self.accessors = self._unique_accessors()
        self.abstract = set(callables.filter("is_abstract")["full_name"])
        self._later_types = _declared_types(later) if later else {}
        self._types = self._later_types | _declared_types(frames)
        versions = frames["variables"].filter(name="__version__").drop_nulls("value")
        self._versions = _to_dict(versions, "full_name", "value")
        self._tuples = _tuple_annotations(callables)
        self.names = names
        notices = frames["deprecations"].select("public_name", "param", *_NOTICE_COLUMNS).to_dicts()
        self._deprecations = {(row["public_name"], row["param"]): row for row in notices}
        self._errors = _to_dict(frames["dead_names"], "full_name", "message")
        self._apis, self._callables = apis, callables
        self.signatures = cache(self._signatures)
        self._params = cache(self._read_params)
        self.member = cache(self._member)
        self.sibling_classes = cache(self._sibling_classes)

    @classmethod
    def read(cls, home: Home, ids: Collection[str], later_ids: Collection[str] = ()) -> "Library":
        """Build the index from the given snapshots, which must have been published."""
        lake = Lake.of(home)
        live = lake.manifest().snapshots
        snapshots = [snapshot for snapshot in live if snapshot.snapshot_id in ids]
        later_snapshots = [snapshot for snapshot in live if snapshot.snapshot_id in later_ids]
        if not {snapshot.snapshot_id for snapshot in live} >= {*ids, *later_ids}:
            cause = "a release was replaced in the lake, and the warehouse does not have it yet"
            raise SigmartError("impact", cause, "Run it again, or run `sigmart rebuild`.")
        frames = _read_frames(lake, snapshots, _TABLES)
        apis = [_read_api(home, snapshot) for snapshot in snapshots]
        query = Query(f"FROM warnings WHERE snapshot_id IN ({', '.join(map(literal, ids))})")
        read_warnings = partial(query.frame, home)
        if set(later_ids) in (set(), set(ids)):
            return cls(snapshots, frames, apis, read_warnings)
        later = _read_frames(lake, later_snapshots, ("callables", "variables"))
        return cls(snapshots, frames, apis, read_warnings, later, lambda: cls.read(home, later_ids))

    @cached_property
    def later(self) -> "Library":
        """The releases that are upgraded to, or this library itself if there is no upgrade."""
        return self._read_later() if self._read_later else self

    @cached_property
    def pipe_methods(self) -> set[str]:
        """The methods like `pipe`, of the form `(self, f: Callable[..., T], *args) -> T`."""
        result = pl.col("annotation").str.extract(r"^Callable\[\.\.\., (\w+)\]")
        first = pl.col("position").eq(0) & pl.col("annotation").str.starts_with("Callable")
        takers = pl.concat(
            api.filter(first).select("full_name", return_type=result) for api in self._apis
        )
        methods = self._callables.filter(kind="method")
        return set(methods.join(takers, on=["full_name", "return_type"], how="semi")["full_name"])

    @cached_property
    def param_names(self) -> set[str]:
        """The names of all parameters, and of the keywords that any **kwargs is known to take."""
        named = (api["param"].drop_nulls().unique() for api in self._apis)
        return set().union(*named)

    def module_of(self, name: str) -> str:
        """Find the module that holds a name. Empty if it is in none."""
        while name and name not in self._owners:
            name = parent_of(name)
        return name

    def snapshot_of(self, name: str) -> Snapshot:
        """Find the snapshot that a name of one of the libraries belongs to."""
        return self._owners[self.module_of(name)]

    def version(self, library: str) -> str | None:
        """Find the library's version. That of a checkout is taken from its `__version__`."""
        written = self._versions.get(self.scopes.resolve(f"{library}.__version__").full_name, "")
        snapshot = self._owners.get(library)
        return (snapshot and snapshot.version) or written.strip("'") or None

    def own_calls(self, full_name: str) -> list[str]:
        """List how the other methods of its class call a method, as `callables` has it."""
        found = self._callables.filter(full_name=full_name)["own_calls"].drop_nulls().to_list()
        return found[-1] if found else []

    def params(self, public_name: str, param: str | None = None) -> list[dict[str, Any]]:
        """Return the `api` rows of a callable's signatures, or of one parameter or keyword."""
        rows = self._params(public_name)
        if param is None:
            return [row for row in rows if not _is_keyword(row)]
        return [row for row in rows if row["param"] == param]

    def _read_params(self, public_name: str) -> list[dict[str, Any]]:
        # A large library has 100,000 names of callables, so they are searched where they are.
        for api in self._apis:
            start = api["public_name"].search_sorted(public_name, side="left")
            end = api["public_name"].search_sorted(public_name, side="right")
            if start < end:
                return api[start:end].to_dicts()
        return []

    def deprecation(self, public_name: str, param: str | None) -> dict[str, Any] | None:
        """Find the deprecation notice of a name, or of one of its parameters."""
        return self._deprecations.get((public_name, param))

    def warnings(self, public_name: str) -> list[dict[str, Any]]:
        """Return the `warnings` rows of a callable."""
        return self._read_warnings().filter(public_name=public_name).to_dicts()

    def error_of(self, name: str) -> str | None:
        """Find the message of the error that a name raises whenever it is used."""
        message = self._errors.get(name) or self._errors.get(self.scopes.resolve(name).full_name)
        # A part that is computed at run time is in braces, and is nearly always the name.
        return message and re.sub(r"\{[^{}]*\}", "...", message)

    def modules_reached_from(self, names: Iterable[str]) -> set[str]:
        """List the modules that hold these names, and all that those import in turn."""
        unread = [name for name, is_read in self.scopes.is_read.items() if not is_read]
        pending, reached = list(names), set()
        while pending:
            module = self.module_of(pending.pop())
            if module and module not in reached:
                reached.add(module)
                members = self.scopes.of_module.get(module, {}).values()
                pending += [member.target for member in members if isinstance(member, Alias)]
                pending.append(parent_of(module))
                if module in self._open_modules:  # it may import more, by a star or at run time
                    package = f"{parent_of(module) or module}."
                    pending += [name for name in unread if name.startswith(package)]
        return reached

    def may_have_more(self, class_name: str) -> bool:
        """Check whether a class may have members that the snapshot does not list."""
        is_open = any(
            base not in self.scopes.mro and not base.startswith(EMPTY_BASES)
            for base in self.scopes.mro[class_name]
        )
        return is_open or self.member(class_name, "__getattr__") is not None

    def _unique_accessors(self) -> dict[str, Instance]:
        """Find the accessor names that lead to the same class throughout the library."""
        found: dict[str, dict[str, Instance]] = defaultdict(dict)
        for full_name, cls in self.scopes.accessors.items():
            accessor = Instance((cls,), access_path=self.preferred(full_name))
            found[last_part(full_name)][cls] = accessor
        return {
            name: by_class.popitem()[1] for name, by_class in found.items() if len(by_class) == 1
        }

    def preferred(self, full_name: str) -> str:
        """Return the preferred public name of a definition, or else its full name."""
        return self._preferred.get(full_name, full_name)

    def api_name(self, name: str, full_name: str) -> str | None:
        """Find the `api` table's name for the callable that the code reached as `name`."""
        return next(filter(self._params, (name, self.preferred(full_name))), None)

    def _signatures(self, public_name: str) -> dict[int, CallSignature]:
        overloads: dict[int, list[Parameter]] = defaultdict(list)
        rows = map(itemgetter(*_SIGNATURE_COLUMNS), self.params(public_name))
        for overload, position, param, kind, has_default, former_name in rows:
            is_required = has_default is False and kind not in ("var_positional", "var_keyword")
            parameter = Parameter(param, kind, is_required, former_name)
            overloads[overload] += [] if position is None else [parameter]
        return {overload: CallSignature(parameters) for overload, parameters in overloads.items()}

    def _member(self, class_name: str, name: str) -> Definition | None:
        for base in self.scopes.mro.get(class_name, ()):
            if member := self.scopes.of_class.get(base, {}).get(name):
                return self.scopes.follow(member)
        return None

    def star_exports(self, module: str) -> list[str]:
        """List the names that `from module import *` binds."""
        return [
            name
            for name, member in self.scopes.of_module.get(module, {}).items()
            if not name.startswith("_") and (not isinstance(member, Alias) or member.exported_by)
        ]

    def result(self, full_name: str, receiver: "Value | None") -> Value:
        """Infer what a callable returns or an attribute holds from the library's types."""
        if not (declared := self._types.get(full_name)):
            annotation = self._tuples.get(full_name)
            return evaluate_tuple_type(self.scopes, *annotation) if annotation else UNKNOWN
        value = join_all(self._value_of(alternative, receiver) for alternative in declared)
        later = self._later_types.get(full_name, declared)
        if isinstance(value, Instance) and later != declared and "Self" not in later:
            return replace(value, later_classes=tuple(dict.fromkeys(later)))
        return value

    def _value_of(self, declared: str, receiver: "Value | None") -> Value:
        if declared == "Self":
            return receiver or UNKNOWN
        if declared.startswith("list["):
            return SequenceValue((self._value_of(declared[5:-1], receiver),), is_exact=False)
        return Instance((declared,)) if declared in self.scopes.mro else UNKNOWN

    def _sibling_classes(self, class_name: str) -> tuple[str, ...]:
        """List the public classes that share this class's nearest indexable base.

        If the library does not declare what indexing returns, it is taken to be one of these:
        indexing a table gives a column or a table. The class itself comes last.
        """
        base = self._indexable_base(class_name)
        subclasses = [
            cls for cls, mro in self.scopes.mro.items() if base in mro and cls in self._preferred
        ]
        siblings = [cls for cls in subclasses if self._indexable_base(cls) == base]
        if not 1 < len(siblings) <= _MAX_SIBLINGS:
            return ()
        return tuple(sorted(siblings, key=lambda cls: cls == class_name))

    def _indexable_base(self, class_name: str) -> str | None:
        bases = self.scopes.mro[class_name][1:]
        return next((base for base in bases if self.member(base, "__getitem__")), None)


def _read_frames(lake: Lake, snapshots: list[Snapshot], tables: Iterable[str]) -> Frames:
    def read(snapshot: Snapshot, name: str) -> pl.DataFrame:
        frame = lake.read_table(snapshot, name, _NAME_COLUMNS if name == "names" else ())
        is_owner_needed = name == "modules"
        return (
            frame.with_columns(snapshot_id=pl.lit(snapshot.snapshot_id))
            if is_owner_needed
            else frame
        )

    return {name: pl.concat([read(snapshot, name) for snapshot in snapshots]) for name in tables}


def _read_api(home: Home, snapshot: Snapshot) -> pl.DataFrame:
    query = Query(
        f"SELECT {', '.join(_API_COLUMNS)} FROM api "
        f"WHERE snapshot_id = {literal(snapshot.snapshot_id)}"
    )
    return query.frame(home).sort("public_name", "overload", "position")


def _is_keyword(row: dict[str, Any]) -> bool:
    return row["declared_by"] not in (None, "signature")


def _to_dict(frame: pl.DataFrame, key: str, value: str) -> dict[str, str]:
    return dict(zip(frame[key].to_list(), frame[value].to_list(), strict=True))


def _preferred_names(names: pl.DataFrame) -> dict[str, str]:
    """Map each definition to its best name, which is not an inherited one if it has another."""
    kinds = names.group_by("target", "is_inherited", "is_primary").agg(pl.last("preferred_name"))
    best_last = kinds.sort(~pl.col("is_inherited"), "is_primary")
    return _to_dict(best_last, "target", "preferred_name")


def _tuple_annotations(callables: pl.DataFrame) -> dict[str, tuple[str, str]]:
    """Map each callable that returns tuples, and has one signature, to (module, return type)."""
    found = callables.filter(
        pl.col("full_name").is_unique(), pl.col("return_type").str.contains("tuple[", literal=True)
    )
    rows = found.select("full_name", "module", "return_type").iter_rows()
    return {full_name: (module, text) for full_name, module, text in rows}


def _declared_types(frames: Frames) -> dict[str, list[str]]:
    """Collect the declared types of every callable and variable.

    The return types of all overloads are combined. The next attribute access narrows them.
    """
    types: dict[str, list[str]] = defaultdict(list)
    for table, column in (("callables", "returns"), ("variables", "instance_of")):
        for full_name, text in frames[table].select("full_name", column).drop_nulls().iter_rows():
            types[full_name] += text.split(" | ")
    return types
