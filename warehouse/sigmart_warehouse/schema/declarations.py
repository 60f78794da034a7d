"""How a table is declared, and what derives from that: polars schema, DDL, documentation."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import polars as pl

ColumnType = Literal["VARCHAR", "VARCHAR[]", "INTEGER", "DOUBLE", "BOOLEAN", "TIMESTAMP"]


def quote_text(text: str) -> str:
    return "'" + text.replace("'", "''") + "'"


def quote_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


@dataclass(frozen=True)
class Column:
    name: str
    type: ColumnType
    comment: str
    nullable: bool = False


@dataclass(frozen=True)
class Reference:
    """Each row has a row in `table` with the same values in `columns`."""

    table: str
    columns: tuple[str, ...]


@dataclass(frozen=True)
class Table:
    name: str
    grain: str
    columns: tuple[Column, ...]
    key: tuple[str, ...] = ()
    references: tuple[Reference, ...] = ()

    @property
    def comment(self) -> str:
        return f"One row per {self.grain}."

    @property
    def column_names(self) -> list[str]:
        return [column.name for column in self.columns]

    def polars_schema(self) -> "dict[str, pl.DataType]":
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

    def ddl(self) -> str:
        """Keys are checked before publishing, not declared: an index would slow every load."""
        columns = ", ".join(
            f"{quote_name(column.name)} {column.type}{'' if column.nullable else ' NOT NULL'}"
            for column in self.columns
        )
        return ";\n".join(
            [
                f"CREATE TABLE {self.name} ({columns})",
                f"COMMENT ON TABLE {self.name} IS {quote_text(self.comment)}",
                *(
                    f"COMMENT ON COLUMN {self.name}.{quote_name(column.name)} "
                    f"IS {quote_text(column.comment)}"
                    for column in self.columns
                ),
            ]
        )

    def markdown(self, leave_out: tuple[Column, ...] = ()) -> str:
        key = f" Key: {', '.join(f'`{name}`' for name in self.key)}." if self.key else ""
        columns = tuple(column for column in self.columns if column not in leave_out)
        return f"## `{self.name}`\n\n{self.comment}{key}\n\n{markdown_columns(columns)}"


def markdown_columns(columns: tuple[Column, ...]) -> str:
    lines = ["| Column | Type | Meaning |", "|---|---|---|"]
    for column in columns:
        nullable = ", nullable" if column.nullable else ""
        comment = column.comment.replace("|", "\\|").replace("*", "\\*").replace("__", "\\_\\_")
        lines.append(f"| `{column.name}` | {column.type}{nullable} | {comment} |")
    return "\n".join(lines) + "\n"
