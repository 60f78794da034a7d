"""Installs the users' own analyses, audit rules and concepts. A file that fails is left out."""

import re
import threading
from collections.abc import Mapping
from graphlib import CycleError
from typing import Any

import duckdb

from sigmart_warehouse.core.errors import SigmartError, one_line
from sigmart_warehouse.lake.manifest import Problem
from sigmart_warehouse.publish.stamp import digest_of
from sigmart_warehouse.publish.state_table import (
    Connection,
    drop_recorded,
    insert_records,
    read_state,
    write_state,
)
from sigmart_warehouse.publish.user_objects import names_in_use
from sigmart_warehouse.schema.concepts import STARTER_MAP, parse_concepts
from sigmart_warehouse.schema.declarations import quote_text
from sigmart_warehouse.schema.sql_catalog import SqlFile, in_dependency_order, sql_files
from sigmart_warehouse.schema.user_sql import is_sql_path, parse_user_sql

RULE_SECONDS = 20  # for one rule on one snapshot
_REMEDY = "Correct it, and run `sigmart run` again."
_UNREADABLE = "is missing, or is not UTF-8 text. Check its path in sigmart.toml and its encoding."
_SNAPSHOT_IDS = "SELECT snapshot_id FROM snapshots ORDER BY loaded_at DESC"
_REQUIRED_RULE_COLUMNS = {"severity", "name", "evidence"}
_OPTIONAL_RULE_COLUMNS = {"param": "VARCHAR", "callable_id": "VARCHAR", "weight": "DOUBLE"}


def install_user_files(connection: Connection, texts: Mapping[str, str | None]) -> list[Problem]:
    """Replace what was installed before with these files, and return a warning for each failure."""
    files = {path: text for path, text in texts.items() if text is not None}
    errors = {path: _UNREADABLE for path in texts if path not in files}
    errors |= _install_concepts(
        connection, {path: text for path, text in files.items() if not is_sql_path(path)}
    )
    parsed = [parse_user_sql(path, text) for path, text in files.items() if is_sql_path(path)]
    if parsed or read_state(connection, "user_sql"):
        errors |= _install_sql(connection, parsed)
    records = [
        {"path": path, "text": text, "error": errors.get(path)} for path, text in texts.items()
    ]
    connection.execute("TRUNCATE user_files")
    insert_records(connection, "user_files", records)
    return [Problem(path, "warning", "invalid_user_file", text) for path, text in errors.items()]


def _install_concepts(connection: Connection, files: Mapping[str, str]) -> dict[str, str]:
    concepts, _ = parse_concepts(STARTER_MAP, STARTER_MAP.read_text(encoding="utf-8"))
    errors = {}
    for path, text in files.items():
        try:
            own, refused = parse_concepts(path, text)
        except SigmartError as error:
            errors[path] = error.explanation
            continue
        if refused:
            remedy = "Give each row one concept and one name. The other rows are in use."
            errors[path] = f"{'; '.join(refused)}. {remedy}"
        redefined = {(concept.name, concept.library) for concept in own}
        concepts = [row for row in concepts if (row.name, row.library) not in redefined] + own
    connection.execute("TRUNCATE concepts")
    insert_records(connection, "concepts", [row._asdict() for row in dict.fromkeys(concepts)])
    return errors


def _install_sql(connection: Connection, files: list[SqlFile]) -> dict[str, str]:
    drop_recorded(connection, "user_sql")
    by_name = {file.name: file for file in reversed(files)}
    try:
        ordered = in_dependency_order(by_name)
    except CycleError:
        ordered = list(by_name.values())  # those in the cycle then fail on each other
    ordered += [file for file in files if file not in ordered]
    taken = {name.lower() for name in names_in_use(connection)}
    rules = {file.fields.get("rule") for file in sql_files().values() if file.folder == "audits"}
    installed, errors, audits = {}, {}, sql_files()["all_audits"].code
    # Any file may be a part of a rule, so a change to one has every rule tried again.
    version = digest_of([file.text for file in files])
    loaded = [id_ for (id_,) in connection.execute(_SNAPSHOT_IDS).fetchall()]
    tried_before, tried = read_state(connection, "tried_rules"), {}
    for file in ordered:
        connection.execute("BEGIN")
        try:
            _check_form(connection, file, taken)
            connection.execute(file.ddl())
            if rule := file.fields.get("rule"):
                if rule in rules:
                    raise SigmartError(file.path, f"a rule named {rule} exists", "Rename the rule.")
                passed = tried_before.get(key := f"{rule} {version}", "").split()
                untried = [id_ for id_ in loaded if id_ not in passed]
                audits += f"\nUNION ALL BY NAME\n{_checked_rule_query(connection, file, untried)}"
                tried[key] = " ".join(loaded)
                rules.add(rule)
            elif file.object_type == "MACRO TABLE":
                # DuckDB looks at the body of a table macro only when it is called.
                arguments = ", ".join("NULL" for _ in file.required_arguments)
                connection.execute(f"DESCRIBE FROM {file.name}({arguments})")
        except (SigmartError, duckdb.Error) as error:
            connection.execute("ROLLBACK")
            errors[file.path] = (
                error.explanation if isinstance(error, SigmartError) else _explain(error)
            )
            continue
        connection.execute("COMMIT")
        installed[file.name] = file.object_type
        taken.add(file.name.lower())
    connection.execute(audits)
    write_state(connection, "user_sql", installed)
    write_state(connection, "tried_rules", tried)
    return errors


def _explain(error: duckdb.Error) -> str:
    """Keep DuckDB's suggestions, but not its line number, which counts the generated statement."""
    message = one_line(error).rstrip(".!")
    return f"{message}{'' if message.endswith('?') else '.'} {_REMEDY}"


def _check_form(connection: Connection, file: SqlFile, taken: set[str]) -> None:
    """Accept only one statement that creates the file's own object, and so changes nothing else."""
    if not re.fullmatch(r"[A-Za-z_]\w*", file.name, re.ASCII):
        remedy = "Rename the file, using only letters, digits and underscores."
        raise SigmartError(file.path, f"{file.name} cannot be the name of an analysis", remedy)
    if file.name.lower() in taken:
        raise SigmartError(file.path, f"the name {file.name} is already in use", "Rename the file.")
    kinds = [statement.type.name for statement in connection.extract_statements(file.text)]
    code = re.sub(r"\A(\s|--[^\n]*)*", "", file.text)
    is_macro = kinds == ["CREATE"] and code.startswith(f"CREATE OR REPLACE MACRO {file.name}(")
    if not (kinds == ["SELECT"] if file.arguments is None else is_macro):
        cause = f"must hold one SELECT, or one CREATE MACRO named {file.name}"
        raise SigmartError(file.path, cause, _REMEDY)


def _checked_rule_query(connection: Connection, file: SqlFile, untried: list[str]) -> str:
    """Write the rule's part of `all_audits`, and try it on the snapshots that it has not met.

    A rule that fails or never ends would take every audit with it, in any client.
    """

    def source(snapshot: str) -> str:
        is_view = file.arguments is None
        relation = file.name if is_view else f"{file.name}({snapshot})"
        if "counted_params" in file.references:  # that view has only the current releases
            counted = f"counted_params AS (FROM internal.counted_params_of({snapshot}))"
            rows = f"(\n{file.text}\n)" if is_view else relation
            relation = f"(WITH {counted} FROM {rows})"
        return f"{relation} WHERE snapshot_id = {snapshot}" if is_view else relation

    present = set(connection.sql(f"FROM {source('NULL')}").columns)
    if missing := sorted(_REQUIRED_RULE_COLUMNS - present):
        cause = f"an audit rule must also return the columns {', '.join(missing)}"
        raise SigmartError(file.path, cause, _REMEDY)
    types = dict.fromkeys(sorted(_REQUIRED_RULE_COLUMNS), "VARCHAR") | _OPTIONAL_RULE_COLUMNS
    columns = [f"{name}::{kind} AS {name}" for name, kind in types.items() if name in present]
    select = f"SELECT {quote_text(file.fields['rule'])} AS rule, {', '.join(columns)} FROM"
    for snapshot_id in untried:
        trial = f"{select} {source(quote_text(snapshot_id))}"
        # Hashing the rows computes every column, and keeps none in memory.
        query = f"SELECT severity, max(hash(finding)) FROM ({trial}) AS finding GROUP BY severity"
        severities = {severity for severity, _ in _fetch_in_time(connection, file, query)}
        if severities - {"breaking", "silent", "info"}:
            raise SigmartError(file.path, "severity must be breaking, silent or info", _REMEDY)
    return f"{select} {source('id')}"


def _fetch_in_time(connection: Connection, file: SqlFile, query: str) -> list[tuple[Any, ...]]:
    timer = threading.Timer(RULE_SECONDS, connection.interrupt)
    timer.start()
    try:
        return connection.execute(query).fetchall()
    except duckdb.InterruptException:
        cause = f"the rule {file.fields['rule']} was stopped after {RULE_SECONDS} s on one snapshot"
        raise SigmartError(file.path, cause, _REMEDY) from None
    finally:
        timer.cancel()
