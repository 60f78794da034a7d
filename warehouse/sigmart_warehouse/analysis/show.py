"""Looks up everything that the warehouse knows about one callable."""

import re
from dataclasses import dataclass, field
from itertools import groupby

import duckdb

from sigmart_warehouse.core.errors import SigmartError
from sigmart_warehouse.core.formats import Record, Rows
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.core.suggestions import did_you_mean, similarity
from sigmart_warehouse.core.versions import version_key
from sigmart_warehouse.query.connection import connect
from sigmart_warehouse.query.macro_calls import Argument, literal
from sigmart_warehouse.query.selection import LoadedSnapshot, check_source

# A public name, else the place of a definition, or the constructor of a class.
_MATCHES = """
SELECT
    snapshot_id, library, snapshots.version, snapshots.source, origin, distribution,
    public_name, preferred_name, kind, target, is_linked
FROM internal.reachable_names
JOIN internal.snapshot_identity AS snapshots USING (snapshot_id, library)
WHERE (public_name IN ($name, $owner) OR target = $name OR full_name = $name)  -- filters early
    AND (
        public_name = $name OR is_primary AND $name IN (target, full_name)
        OR kind = 'class' AND public_name = $owner
    )
QUALIFY row_number() OVER (PARTITION BY snapshot_id ORDER BY public_name <> $name, public_name) = 1
ORDER BY
    kind IS NULL, is_supplement, version_key DESC NULLS LAST, knows_defaults DESC,
    internal.source_rank(snapshots.source), loaded_at DESC
"""
_NAMES = """
SELECT public_name FROM internal.reachable_names WHERE snapshot_id = $id AND preferred_name = $name
ORDER BY public_name <> preferred_name, length(public_name), public_name
"""
_PARAMS = """
SELECT
    overload, param, api.kind, annotation, has_default, value, effective, return_type,
    callable_kind, notice, declared_by
FROM internal.known_signatures($name, $id, alone := $alone) AS api
LEFT JOIN (
    SELECT callable_id, return_type, deprecated AS notice FROM callables WHERE snapshot_id = $id
) USING (callable_id)
ORDER BY overload, position
"""
# One row for the callable itself, and one for each parameter or deprecated keyword.
_MEANINGS = """
WITH own AS (SELECT target, full_name FROM names WHERE snapshot_id = $id AND public_name = $name),
shown AS (FROM api WHERE snapshot_id = $id AND public_name = $name),
described AS (
    SELECT NULL AS param, coalesce(
        (SELECT min(summary) FROM classes WHERE snapshot_id = $id AND full_name = own.target),
        (SELECT min(summary) FROM callables WHERE snapshot_id = $id AND full_name = own.full_name)
    ) AS description, NULL AS choices, NULL AS choices_evidence, NULL AS effective_from,
    NULL AS effective_when, NULL AS setting, NULL AS declared_by, -1 AS position
    FROM own
    UNION ALL
    SELECT
        param, min(description),
        CASE WHEN count(choices) = count(*) THEN flatten(list(choices ORDER BY overload)) END,
        min(choices_evidence), min(effective_from), min(effective_when), min(setting),
        min(declared_by), min(position)
    FROM shown WHERE param IS NOT NULL GROUP BY param
),
notices AS (FROM deprecations WHERE snapshot_id = $id AND public_name = $name)
SELECT
    coalesce(described.param, notices.param) AS param, description, choices, choices_evidence,
    effective_from, effective_when, setting, declared_by, message AS deprecated, since, removal,
    replacement
FROM described
FULL JOIN notices ON coalesce(described.param, '') = coalesce(notices.param, '')
ORDER BY position, param
"""
_NEAR = """
WITH candidates AS (
    SELECT DISTINCT public_name FROM internal.reachable_names
    WHERE kind IN ('callable', 'class') AND (public_name = preferred_name OR via_class IS NULL)
)
SELECT public_name FROM candidates
ORDER BY jaro_similarity(lower(split_part(public_name, '.', -1)), lower($last))
    + jaro_winkler_similarity(lower(public_name), lower($name)) DESC, public_name
LIMIT 300
"""
# The nearest module above a name, or above what a public name refers to, that could not be read.
_UNREAD = """
SELECT module, code, message
FROM diagnostics
SEMI JOIN (FROM modules WHERE is_read = false) USING (snapshot_id, module)
WHERE starts_with($name, module || '.') OR module IN (
    SELECT internal.parent_name(target) FROM names
    WHERE kind IS NULL AND is_under($name, public_name)
)
ORDER BY length(module) DESC
LIMIT 1
"""
# As they are in the release that is shown.
_MEANING = ("description", "choices", "deprecated", "declared_by", "effective_when", "setting")
COLUMNS = [
    *("name", "names", "signatures", "version", "source", "param", "has_default", "value"),
    *("effective", "first_seen", "last_seen", "added_in", "removed_in"),
    *("added", "removed", "replaced", "first_seen_at", "last_seen_at"),
    *_MEANING,
]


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
    note: str | None = None  # how the name was found, or why its signature is unknown
    # The description, choices and deprecation of each parameter, and under None of the callable.
    meanings: dict[str | None, Record] = field(default_factory=dict)

    @property
    def signatures(self) -> list[str]:
        """The text of each overload."""
        written = (row for row in self.params if row["declared_by"] in (None, "signature"))
        overloads = groupby(written, key=lambda row: row["overload"])
        return [format_signature(self.name, list(params)) for _, params in overloads]


def describe(home: Home, name: str, version: str | None, source: str | None) -> CallableDetails:
    """Look up a callable in the given release, or else in the newest one that has it."""
    check_source(home, source)
    with connect(home) as connection:
        match = _best_match(connection, name.strip().removesuffix("()"), version, source)
        release = LoadedSnapshot(*(match[column] for column in LoadedSnapshot._fields))
        preferred, asked = match["preferred_name"], match["public_name"]
        names = _records(connection, _NAMES, id=release.snapshot_id, name=preferred)
        is_alone = source is not None
        params = _records(connection, _PARAMS, id=release.snapshot_id, name=asked, alone=is_alone)
        meanings = _records(connection, _MEANINGS, id=release.snapshot_id, name=asked)
        note = None if match["kind"] else _why_unread(connection, asked)
        if match["is_linked"]:
            note = f"Inferred: another dump exports this name, which leads to {match['target']}."
        histories = [
            _records(
                connection, f"FROM {subject}_history($name) WHERE public_name = $name", name=asked
            )
            for subject in ("callable", "param", "default")
        ]
    spans, param_spans, default_spans = histories
    all_names = [row["public_name"] for row in names]
    by_param = {
        row["param"]: {**row, "choices": row["choices"] and [*dict.fromkeys(row["choices"])]}
        for row in meanings
    }
    return CallableDetails(
        release, asked, all_names, params, spans, param_spans, default_spans, note, by_param
    )


def _best_match(
    connection: duckdb.DuckDBPyConnection, name: str, version: str | None, source: str | None
) -> Record:
    matches = _records(connection, _MATCHES, name=name, owner=name.removesuffix(".__init__"))
    if not matches and (reason := _why_unread(connection, name)):
        raise SigmartError(name, "it is unknown whether this name exists", reason)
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


def _why_unread(connection: duckdb.DuckDBPyConnection, name: str) -> str | None:
    for row in _records(connection, _UNREAD, name=name):
        if row["code"] == "compiled_module":
            return f"The module {row['module']} is compiled and has no stub."
        return f"The module {row['module']} could not be read: {row['message']}"
    return None


def _suggestion(connection: duckdb.DuckDBPyConnection, name: str) -> str:
    last = name.rpartition(".")[2]
    near = [row["public_name"] for row in _records(connection, _NEAR, name=name, last=last)]

    def score(candidate: str) -> float:
        whole = similarity(name, candidate) if "." in name else 1
        return whole + 2 * similarity(last, candidate.rpartition(".")[2])

    ranked = sorted(near, key=score, reverse=True)[:3]
    best = [candidate for candidate in ranked if score(candidate) > max(2, score(ranked[0]) - 0.2)]
    return f"Did you mean {' or '.join(best)}?" if best else "`sigmart status` lists the libraries."


def _records(connection: duckdb.DuckDBPyConnection, query: str, **values: Argument) -> list[Record]:
    # Not bound, since DuckDB imports pandas and NumPy to look at a bound value.
    cursor = connection.execute(re.sub(r"\$(\w+)", lambda name: literal(values[name[1]]), query))
    return Rows([column[0] for column in cursor.description], cursor.fetchall()).records()


def format_signature(name: str, rows: list[Record]) -> str:
    """Write a signature as it would appear in a stub file."""
    parts, previous = [], None
    for row in rows:
        kind = row["kind"]
        if previous == "positional_only" and kind != previous:
            parts.append("/")
        if kind == "keyword_only" and previous not in (kind, "var_positional"):
            parts.append("*")
        if row["param"] or kind:
            parts.append(_format_param(row))
        previous = kind
    parts += ["/"] * (previous == "positional_only")
    returns, kind = rows[0]["return_type"], rows[0]["callable_kind"]
    if kind == "property":
        return f"{name}: {returns}" if returns else name
    return f"{name}({', '.join(parts)})" + (f" -> {returns}" if returns and kind != "class" else "")


def _format_param(row: Record) -> str:
    text = {"var_positional": "*", "var_keyword": "**"}.get(row["kind"], "") + (row["param"] or "?")
    if row["annotation"]:
        text += f": {row['annotation']}"
    if row["has_default"]:
        text += (" = " if row["annotation"] else "=") + (row["value"] or "...")
    return text


def history_rows(found: CallableDetails, only_param: str | None = None) -> Rows:
    """Build one row for each period of the callable and each default of its parameters."""
    shared = {
        "name": found.name,
        "names": found.names,
        "signatures": found.signatures,
        "version": found.release.version,
        "source": found.release.source,
    }
    params = dict.fromkeys(row["param"] for row in found.params + found.param_spans)
    if only_param is not None:
        if only_param not in params:
            known = list(filter(None, params))
            remedy = did_you_mean(only_param, known) or f"It has: {', '.join(known) or 'none'}."
            raise SigmartError(
                found.name, f"has no parameter {only_param} in any loaded release", remedy
            )
        params = {only_param: None}
    records = (found.spans or [{}]) + [
        row for param in filter(None, params) for row in _param_rows(found, param)
    ]
    for number, row in enumerate(records):
        meaning = found.meanings.get(row.get("param"), {})
        records[number] = {**row, **{column: meaning.get(column) for column in _MEANING}}
    return Rows(COLUMNS, [tuple(map({**row, **shared}.get, COLUMNS)) for row in records])


def _param_rows(found: CallableDetails, param: str) -> list[Record]:
    spans, defaults, shown = (
        [row for row in rows if row["param"] == param]
        for rows in (found.param_spans, found.default_spans, found.params)
    )
    current = max(shown, key=lambda row: row["value"] is not None, default={})
    if not defaults:
        return [{**current, **life} for life in spans or [{}]]
    rows = [dict(row) for row in defaults]
    for span in spans:
        starts = [row for row in rows if row["first_seen"] == span["first_seen"]]
        ends = [row for row in rows if row["last_seen"] == span["last_seen"]]
        (starts or rows)[0].update(added_in=span["added_in"], added=span["added"])
        (ends or rows)[-1].update(removed_in=span["removed_in"], removed=span["removed"])
    return rows
