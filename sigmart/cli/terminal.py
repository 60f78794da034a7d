"""Data goes to standard output; progress and messages go to standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import StrEnum
from typing import Annotated, TextIO

import typer

from sigmart_warehouse import formats
from sigmart_warehouse.formats import Rows, as_text, printable


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"
    markdown = "markdown"


FormatOption = Annotated[Format, typer.Option("--format", help="How to print the rows.")]
Port = Annotated[int, typer.Option(min=1, max=65535, help="Port on 127.0.0.1.")]
_WRITERS = {
    Format.csv: formats.to_csv,
    Format.json: formats.to_json,
    Format.markdown: formats.to_markdown,
}


def say(message: str) -> None:
    print(printable(message), file=sys.stderr)


def print_rows(rows: Rows, format: Format = Format.table, file: TextIO | None = None) -> None:
    print(_WRITERS.get(format, _table)(rows), end="", file=file)


def _cell(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    return "NULL" if value is None else printable(as_text(value))


def _table(rows: Rows) -> str:
    """Aligned columns that are never cut short: half a name or value would mislead."""
    columns = []
    for index, name in enumerate(rows.columns):
        values = [row[index] for row in rows.values]
        cells = [printable(name), *map(_cell, values)]
        width = max(map(len, cells))
        align = str.rjust if any(type(each) in (int, float) for each in values) else str.ljust
        cells.insert(1, "-" * width)
        columns.append([align(cell, width) for cell in cells])
    return "".join("  ".join(line).rstrip() + "\n" for line in zip(*columns, strict=True))


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """A bar on a terminal; elsewhere a line for each activity."""
    if not sys.stderr.isatty():
        yield lambda activity, done, total: say(activity + (f" ({done + 1}/{total})" * bool(total)))
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.BarColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False),
        console=Console(stderr=True),
        transient=True,
    ) as bar:
        task = bar.add_task("", total=None)
        yield lambda activity, done, total: bar.update(
            task, description=printable(activity), completed=done, total=total or None
        )
