"""Prints docs/tables.md from the table declarations. `make docs` saves it."""

from sigmart_warehouse.schema.declarations import markdown_columns
from sigmart_warehouse.schema.tables import SNAPSHOT_COLUMNS, TABLES

INTRODUCTION = """\
# Tables

<!-- Made by `make docs` from warehouse/sigmart_warehouse/schema/tables.py. -->

Start from `api`. NULL means unknown or not applicable; a default of `None` is the text `None`.
Every table has these columns, so the usual question needs no join:
"""


def data_dictionary() -> str:
    sections = [table.markdown(leave_out=SNAPSHOT_COLUMNS) for table in TABLES]
    return "\n".join([INTRODUCTION, markdown_columns(SNAPSHOT_COLUMNS), *sections])


if __name__ == "__main__":
    print(data_dictionary(), end="")
