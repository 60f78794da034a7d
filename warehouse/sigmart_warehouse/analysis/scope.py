"""Says which loaded data a statistic leaves out, and how to include it."""

import re
from collections.abc import Collection, Mapping
from itertools import groupby
from typing import NamedTuple

from sigmart_warehouse.core.formats import Record
from sigmart_warehouse.core.home import Home
from sigmart_warehouse.publish.stamp import pending_diffs
from sigmart_warehouse.query.macro_calls import Argument, call, is_true
from sigmart_warehouse.query.query import Query
from sigmart_warehouse.query.selection import LoadedSnapshot
from sigmart_warehouse.query.user_sql import user_sql
from sigmart_warehouse.schema.sql_catalog import reached_from, sql_files

_SELECTORS = ("library", "version", "source", "snapshot")
_MAX_LABELS = 4


class Scope(NamedTuple):
    """What to tell the user about an answer."""

    warnings: list[str]  # the answer may mislead
    notes: list[str]  # more could be counted


def describe_scope(
    home: Home, analysis: str, arguments: Mapping[str, Argument], answered: Collection[object]
) -> Scope:
    """Describe what a statistic did not count. `answered` holds the libraries in its rows."""
    file = sql_files().get(analysis)
    if file is None or not {"snapshot", "module"} <= file.plain_arguments.keys():
        return Scope([], [])
    selection = {key: arguments.get(key) for key in _SELECTORS}
    selection["needs"] = file.fields.get("needs", "values")
    filters = {key: arguments.get(key) for key in ("module", "param")}
    left_out = Query.named("left_out_snapshots", **selection, **filters).rows(home).records()
    missing = [row for row in left_out if row["library"] not in answered]
    # Whoever names a release or a source knows that the others are left out.
    is_chosen = any(selection[key] is not None for key in _SELECTORS[1:])
    further = [] if is_chosen else [row for row in left_out if row["library"] in answered]
    warnings = _describe_left_out(missing, filters)
    if is_true(arguments.get("api_only")):
        warnings += _describe_unknown_exports(home, selection)
    return Scope(warnings, _describe_left_out(further, filters))


def describe_incomplete_history(home: Home, query: str) -> list[str]:
    """Warn if an analysis or SQL text reads `changes` while some releases are not compared yet."""
    if not (pending := pending_diffs(home)):
        return []
    words = set(re.findall(r"\w+", query.lower()))
    own = user_sql(home).files
    words = words.union(*(file.references for file in own.values() if words & own.keys()))
    reached = [file for name in words & sql_files().keys() for file in reached_from(name)]
    if words.union(*(file.references for file in reached)).isdisjoint(["changes", "release_pairs"]):
        return []
    return [
        f"The history is incomplete: {pending} releases are not compared yet, as "
        "`releases.is_compared` shows. `sigmart run` finishes them."
    ]


def _describe_left_out(rows: list[Record], filters: Mapping[str, Argument]) -> list[str]:
    wanted = " and ".join(f"{key}={value}" for key, value in filters.items() if value is not None)
    subject = f"Not counted, although loaded with {wanted}" if wanted else "Loaded but not counted"
    messages = []
    for remedy, group in groupby(sorted(rows, key=_remedy), key=_remedy):
        labels = [_label(row) for row in group]
        more = f" and {len(labels) - _MAX_LABELS} more" if len(labels) > _MAX_LABELS else ""
        messages.append(f"{subject}: {', '.join(labels[:_MAX_LABELS])}{more}. {remedy}")
    return messages


def _remedy(row: Record) -> str:
    if row["is_counted_release"] or not row["version"]:
        return f"Ask with source={row['source']}, or with snapshot= and an id of `sigmart status`."
    return "Ask with version=all, or with one version."


def _label(row: Record) -> str:
    return LoadedSnapshot(*(row[field] for field in LoadedSnapshot._fields)).label


def _describe_unknown_exports(home: Home, selection: Mapping[str, Argument]) -> list[str]:
    unknown = Query(f"""
        SELECT DISTINCT library FROM names
        WHERE is_exported IS NULL
            AND snapshot_id IN (SELECT unnest(own_ids) FROM {call("chosen_snapshots", selection)})
        ORDER BY library
    """)
    return [
        f"{library}: an earlier sigmart read it, so api_only cannot tell its API and keeps every "
        "public name. Load it again with `sigmart run`."
        for (library,) in unknown.rows(home).values
    ]
