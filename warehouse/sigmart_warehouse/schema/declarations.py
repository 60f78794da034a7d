"""How a table is declared, and what derives from that: its polars schema and its DDL."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import polars as pl

ColumnType = Literal["VARCHAR", "VARCHAR[]", "INTEGER", "DOUBLE", "BOOLEAN", "TIMESTAMP"]


def quote_text(text: str) -> str:
    """Quote text as a SQL string literal."""
    return "'" + text.replace("'", "''") + "'"


def quote_name(name: str) -> str:
    """Quote a SQL identifier."""
    return '"' + name.replace('"', '""') + '"'


def in_snapshots(snapshot_ids: Iterable[str]) -> str:
    """The SQL condition that a row belongs to one of these snapshots."""
    return f"snapshot_id IN ({', '.join(map(quote_text, snapshot_ids))})"


@dataclass(frozen=True)
class Column:
    """A column, with the comment that users see in DuckDB and in the docs."""

    name: str
    type: ColumnType
    comment: str
    nullable: bool = False


@dataclass(frozen=True)
class Reference:
    """A foreign key: each row has a row in `table` with the same values in `columns`."""

    table: str
    columns: tuple[str, ...]


@dataclass(frozen=True)
class Table:
    """A table's single declaration. `grain` says what one row stands for."""

    name: str
    grain: str
    columns: tuple[Column, ...]
    key: tuple[str, ...] = ()
    references: tuple[Reference, ...] = ()
    derived_from: tuple[str, ...] = ()  # the tables that it is computed from, if no reader fills it

    @property
    def comment(self) -> str:
        """The table's comment in DuckDB."""
        return f"One row per {self.grain}."

    @property
    def column_names(self) -> list[str]:
        """The names of the columns, in order."""
        return [column.name for column in self.columns]

    def polars_schema(self) -> "dict[str, pl.DataType]":
        """Return the columns' polars types."""
        import polars as pl

        types: dict[ColumnType, pl.DataType] = {
            "VARCHAR": pl.String(),
            "VARCHAR[]": pl.List(pl.String),
            "INTEGER": pl.Int32(),
            "DOUBLE": pl.Float64(),
            "BOOLEAN": pl.Boolean(),
            "TIMESTAMP": pl.Datetime("us"),
        }
        return {column.name: types[column.type] for column in self.columns}

    def ddl(self, query: str | None = None) -> str:
        """Write the statements that create the table, or a view of `query`, with its comments.

        Keys are checked before publishing and not declared, because an index would slow every load.
        """
        kind = "VIEW" if query else "TABLE"
        body = f"AS\n{query}\n" if query else f"({column_definitions(self.columns)})"
        return ";\n".join(
            [
                f"CREATE {kind} {self.name} {body}",
                f"COMMENT ON {kind} {self.name} IS {quote_text(self.comment)}",
                *(
                    f"COMMENT ON COLUMN {self.name}.{quote_name(column.name)} "
                    f"IS {quote_text(column.comment)}"
                    for column in self.columns
                ),
            ]
        )


def column_definitions(columns: Iterable[Column]) -> str:
    """Write the columns as CREATE TABLE lists them."""
    return ", ".join(
        f"{quote_name(column.name)} {column.type}{'' if column.nullable else ' NOT NULL'}"
        for column in columns
    )
