"""Data goes to standard output; progress and messages go to standard error."""

import shutil
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from enum import StrEnum
from typing import TextIO

from sigmart.cli.output.tables import to_table
from sigmart_warehouse.core import formats
from sigmart_warehouse.core.formats import Rows, printable


class Format(StrEnum):
    """The formats in which rows can be printed."""

    table = "table"
    csv = "csv"
    json = "json"
    markdown = "markdown"


_MOST_WARNINGS = 10
_WRITERS = {
    Format.csv: formats.to_csv,
    Format.json: formats.to_json,
    Format.markdown: formats.to_markdown,
}


def say(message: str) -> None:
    """Print a message to standard error."""
    sys.stderr.write(f"{printable(message)}\n")  # in one write, so that threads keep lines whole


def warn(messages: Sequence[str], where_all: str | None = None) -> None:
    """Print warnings. A long list is cut short, but only if `where_all` says where the rest is."""
    shown = messages[:_MOST_WARNINGS] if where_all else messages
    for message in shown:
        say(f"warning: {message}")
    if len(shown) < len(messages):
        say(f"warning: and {len(messages) - len(shown)} more; {where_all}.")


def pluralize(number: int, noun: str) -> str:
    """Write a number with its noun, as in "1 file" and "2 files"."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def print_rows(rows: Rows, format: Format = Format.table, file: TextIO | None = None) -> None:
    """Print rows in the chosen format."""
    file = file or sys.stdout
    if format is Format.table:
        # In a pipe or a file a row stays on one line, for grep and diff.
        text = to_table(rows, shutil.get_terminal_size().columns if file.isatty() else None)
    else:
        text = _WRITERS[format](rows)
    if format is Format.csv and file.isatty():  # a file keeps control characters as they are
        text = "\n".join(map(printable, text.split("\n")))
    print(text, end="", file=file)


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """Show progress: a bar on a terminal, and otherwise a line for each activity."""
    if not sys.stderr.isatty():
        yield _say_progress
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


def _say_progress(activity: str, done: int, total: int) -> None:
    """Name the item that is under way. There is none once all are done."""
    if not total:
        say(activity)
    elif done < total:
        say(f"{activity} ({done + 1}/{total})")
