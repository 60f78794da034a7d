"""Looks up everything that the warehouse knows about one callable."""

from dataclasses import dataclass
from itertools import groupby

import duckdb

from sigmart_warehouse.analysis.signature_text import format_signature
from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.formats import Record
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.core.suggestions import similarity
from sigmart_warehouse.core.versions import version_key
from sigmart_warehouse.query.connection import connect
from sigmart_warehouse.query.selection import SOURCE_PREFERENCE, LoadedSnapshot, check_source

# A public name, else the place of a definition, or the constructor of a class.
_MATCHES = """
SELECT
    snapshot_id, library, snapshots.version, snapshots.source, origin, distribution,
    public_name, preferred_name, kind, target
FROM names
JOIN snapshots USING (snapshot_id, library)
WHERE public_name = $name OR is_primary AND $name IN (target, full_name)
    OR kind = 'class' AND public_name || '.__init__' = $name
QUALIFY row_number() OVER (PARTITION BY snapshot_id ORDER BY public_name <> $name, public_name) = 1
ORDER BY
    kind IS NULL, version_key DESC NULLS LAST, knows_defaults DESC,
    list_position($sources, snapshots.source), loaded_at DESC
"""
_NAMES = """
SELECT public_name FROM names WHERE snapshot_id = $id AND preferred_name = $name
ORDER BY public_name <> preferred_name, length(public_name), public_name
"""
_PARAMS = """
SELECT
    overload, param, api.kind, annotation, has_default, value, effective, return_type,
    callable_kind, notice
FROM api
LEFT JOIN (
    SELECT callable_id, return_type, deprecated AS notice FROM callables WHERE snapshot_id = $id
) USING (callable_id)
WHERE api.snapshot_id = $id AND public_name = $name
ORDER BY overload, position
"""
_NEAR = """
WITH candidates AS (
    SELECT DISTINCT public_name FROM names
    WHERE kind IN ('callable', 'class') AND (public_name = preferred_name OR via_class IS NULL)
)
SELECT public_name FROM candidates
ORDER BY jaro_similarity(lower(split_part(public_name, '.', -1)), lower($last))
    + jaro_winkler_similarity(lower(public_name), lower($name)) DESC, public_name
LIMIT 300
"""


@dataclass(frozen=True)
class CallableDetails:
    """A callable as one snapshot has it, with its history over all loaded releases."""

    release: LoadedSnapshot
    name: str
    names: list[str]
    params: list[Record]  # rows of `api`
    spans: list[Record]  # rows of the three history analyses
    param_spans: list[Record]
    default_spans: list[Record]

    @property
    def signatures(self) -> list[str]:
        """The text of each overload."""
        overloads = groupby(self.params, key=lambda row: row["overload"])
        return [format_signature(self.name, list(params)) for _, params in overloads]


def describe(home: Home, name: str, version: str | None, source: str | None) -> CallableDetails:
    """Look up a callable in the given release, or else in the newest one that has it."""
    check_source(home, source)
    with connect(home) as connection:
        match = _best_match(connection, name.strip().removesuffix("()"), version, source)
        release = LoadedSnapshot(*(match[field] for field in LoadedSnapshot._fields))
        preferred, asked = match["preferred_name"], match["public_name"]
        names = _records(connection, _NAMES, id=release.snapshot_id, name=preferred)
        params = _records(connection, _PARAMS, id=release.snapshot_id, name=asked)
        histories = [
            _records(
                connection, f"FROM {subject}_history($name) WHERE public_name = $name", name=asked
            )
            for subject in ("callable", "param", "default")
        ]
    return CallableDetails(
        release, asked, [row["public_name"] for row in names], params, *histories
    )


def _best_match(
    connection: duckdb.DuckDBPyConnection, name: str, version: str | None, source: str | None
) -> Record:
    matches = _records(connection, _MATCHES, name=name, sources=list(SOURCE_PREFERENCE))
    if not matches:
        raise SigmartError(name, "no loaded library has this name", _suggestion(connection, name))
    if source is not None:
        sources = dict.fromkeys(match["source"] for match in matches)
        if not (matches := [match for match in matches if match["source"] == source]):
            cause = f"no loaded {source} snapshot has this name"
            raise SigmartError(name, cause, f"It is in: {', '.join(sources)}.")
    if version is not None:
        key = version_key(version)
        versions = dict.fromkeys(match["version"] or "no version" for match in matches)
        matches = [
            match for match in matches if match["version"] and version_key(match["version"]) == key
        ]
        if not matches:
            cause = f"no loaded snapshot of {version} has this name"
            raise SigmartError(name, cause, f"It is in: {', '.join(versions)}.")
    if matches[0]["kind"] == "module":
        remedy = f"`sigmart sql callable_history name={name}` lists what it holds."
        raise SigmartError(name, "a module, not a callable", remedy)
    return matches[0]


def _suggestion(connection: duckdb.DuckDBPyConnection, name: str) -> str:
    last = name.rpartition(".")[2]
    near = [row["public_name"] for row in _records(connection, _NEAR, name=name, last=last)]

    def score(candidate: str) -> float:
        whole = similarity(name, candidate) if "." in name else 1
        return whole + 2 * similarity(last, candidate.rpartition(".")[2])

    ranked = sorted(near, key=score, reverse=True)[:3]
    best = [candidate for candidate in ranked if score(candidate) > max(2, score(ranked[0]) - 0.2)]
    return f"Did you mean {' or '.join(best)}?" if best else "`sigmart status` lists the libraries."


def _records(connection: duckdb.DuckDBPyConnection, query: str, **values: object) -> list[Record]:
    result = connection.execute(query, values)
    columns = [column[0] for column in result.description or ()]
    return [dict(zip(columns, row, strict=True)) for row in result.fetchall()]
