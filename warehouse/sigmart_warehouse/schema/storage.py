"""How the DuckDB file stores the declared tables, so that each fact is there once.

Most of a release repeats the one before. So a large table is stored as its distinct rows, and a
narrow table of integers that says which snapshot has which. The declared table is a view that joins
the two. `params`, `defaults`, `keywords` and `api` are all views of `signature_params`, which has
each distinct signature once, whatever callables, names and releases share it.
"""

from dataclasses import dataclass, replace
from functools import cache

from sigmart_warehouse.schema import tables
from sigmart_warehouse.schema.declarations import Column, Table, column_definitions, quote_name
from sigmart_warehouse.schema.derived_tables import ALL_TABLES

_OF_SNAPSHOT = [column.name for column in tables.SNAPSHOT_COLUMNS]


@dataclass(frozen=True)
class SharedTable:
    """A table whose rows are shared between the snapshots of a library."""

    table: Table
    # The columns of the narrow table: those that often change alone, or that filter early.
    narrow: tuple[str, ...] = ()
    # Whether each row leads to a callable, so that the narrow table says which signature that has.
    has_signature: bool = False

    @property
    def distinct_table(self) -> str:
        """The name of the table that has each distinct row once."""
        return f"distinct_{self.table.name}"

    @property
    def narrow_table(self) -> str:
        """The name of the table that lists each snapshot's rows."""
        return f"snapshot_{self.table.name}"

    @property
    def shared_columns(self) -> list[Column]:
        """The columns by which rows are distinct."""
        elsewhere = {*_OF_SNAPSHOT, *self.narrow, "callable_id"} - {"library"}
        return [column for column in self.table.columns if column.name not in elsewhere]

    def definitions(self) -> dict[str, str]:
        """Write the columns of both tables."""
        narrow = [
            "snapshot_key INTEGER NOT NULL, row_key INTEGER NOT NULL",
            *(["signature_key INTEGER, first_callable INTEGER"] if self.has_signature else []),
            column_definitions(c for c in self.table.columns if c.name in self.narrow),
        ]
        shared = column_definitions(self.shared_columns)
        return {
            self.distinct_table: f"row_key INTEGER NOT NULL, {shared}",
            self.narrow_table: ", ".join(filter(None, narrow)),
        }

    def view(self) -> str:
        """Write the query that gives the declared table."""
        computed = {
            "library": "snapshot_keys.library",
            "callable_id": "snapshot_id || ':' || (first_callable + ordinal) AS callable_id",
        }
        columns = (computed.get(name, quote_name(name)) for name in self.table.column_names)
        return (
            f"SELECT {', '.join(columns)} FROM internal.{self.narrow_table} "
            f"JOIN internal.snapshot_keys USING (snapshot_key) "
            f"JOIN internal.{self.distinct_table} USING (row_key)"
        )


SHARED_TABLES = (
    SharedTable(tables.NAMES, ("is_primary",), has_signature=True),
    SharedTable(tables.CALLABLES, ("line",), has_signature=True),
    SharedTable(tables.CLASSES, ("line",)),
    SharedTable(tables.VARIABLES, ("line",)),
    SharedTable(tables.CROSS_REFS),
    SharedTable(tables.DEPRECATIONS),
    SharedTable(tables.WARNED_DEFINITIONS),
)
# Their queries are in sql/storage.
SIGNATURE_VIEWS = (tables.PARAMS, tables.DEFAULTS, tables.KEYWORDS, tables.API)
_VIEWS = (*SIGNATURE_VIEWS, *(shared.table for shared in SHARED_TABLES))
PLAIN_TABLES = tuple(table for table in ALL_TABLES if table not in _VIEWS)


@cache
def internal_tables() -> dict[str, str]:
    """Map the name of each table that stores rows in the schema `internal` to its columns."""
    of_callable = {*_OF_SNAPSHOT, "callable_id", "full_name", "module", "name", "effective_line"}
    facts = {
        column.name: replace(column, nullable=True)
        for column in (*tables.PARAMS.columns, *tables.DEFAULTS.columns)
        if column.name not in of_callable
    }
    own = {
        "snapshot_keys": f"snapshot_key INTEGER, {column_definitions(tables.SNAPSHOT_COLUMNS)}",
        # What core/identity.py and the manifest say of each snapshot.
        "snapshot_facts": """
            snapshot_id VARCHAR, project VARCHAR, is_stub BOOLEAN, is_supplement BOOLEAN,
            known_as VARCHAR[], callables BIGINT, params BIGINT, defaults BIGINT""",
        "listed_releases": """
            listed_as VARCHAR, version VARCHAR, version_key VARCHAR, released_at TIMESTAMP,
            is_yanked BOOLEAN""",
        # A signature is all that a callable takes, with all its overloads.
        "signature_digests": "signature_key INTEGER, library VARCHAR, digest UHUGEINT",
        # sql/loading/new_signature_params.sql explains the columns.
        "signature_params": f"""
            signature_key INTEGER, {column_definitions(facts.values())},
            overload INTEGER, caller_position INTEGER, is_counted BOOLEAN, callable_kind VARCHAR,
            other_keywords VARCHAR, declared_by VARCHAR, evidence VARCHAR, taken_by VARCHAR""",
        "effective_lines": """
            snapshot_key INTEGER, callable_number INTEGER, position INTEGER,
            effective_line INTEGER""",
    }
    return own | {
        name: columns for shared in SHARED_TABLES for name, columns in shared.definitions().items()
    }
