"""sigmart show"""

from typing import TYPE_CHECKING, Annotated

import typer

from sigmart.cli import options
from sigmart.cli.output.terminal import Format, print_rows, say
from sigmart_warehouse.core.formats import Rows, printable

if TYPE_CHECKING:
    from sigmart_warehouse.analysis.show import CallableDetails
    from sigmart_warehouse.core.formats import Record


def show(
    context: typer.Context,
    name: Annotated[
        str, typer.Argument(metavar="NAME", help="Dotted name of a function, class or method.")
    ],
    version: Annotated[
        str | None,
        typer.Option(
            "--version",
            metavar="VERSION",
            help="A loaded version. Default: the newest one that has the name.",
        ),
    ] = None,
    source: options.Source = None,
    format: options.RowFormat = Format.table,
) -> None:
    """Show one callable: its signatures, names, defaults and history.

    Example: sigmart show sklearn.cluster.KMeans
    """
    from sigmart_warehouse.analysis.history import history_rows
    from sigmart_warehouse.analysis.show import describe

    found = describe(context.obj, name, version, source)
    say(f"From {found.release.label}")
    if found.note:
        say(found.note)
    rows = history_rows(found)
    if format is not Format.table:
        print_rows(rows, format)
        return
    print(*map(printable, _heading(found)), sep="\n")
    if params := [_table_row(row) for row in rows.records() if row["param"]]:
        print()
        print_rows(Rows(["param", "default", "effective", "releases"], params))


def _heading(found: "CallableDetails") -> list[str]:
    notice = next((row["notice"] for row in found.params if row["notice"]), None)
    facts = {
        "Names": ", ".join(found.names),
        "Releases": "; ".join(map(_releases, found.spans)),
        "Deprecated": notice,
    }
    signatures = found.signatures or [f"{found.name} has no known signature."]
    return [*signatures, "", *(f"{label}: {text}" for label, text in facts.items() if text)]


def _table_row(row: "Record") -> tuple[str, ...]:
    if row["value"] is None:
        return (
            row["param"],
            "" if row["has_default"] is False else "(unknown)",
            "",
            _releases(row),
        )
    return (row["param"], row["value"], row["effective"] or "(unknown)", _releases(row))


def _releases(span: "Record") -> str:
    first, last = span["first_seen"], span["last_seen"]
    parts = [
        first if first == last else f"{first} to {last}",
        span["added_in"] and f"new in {span['added_in']}",
        span["removed_in"] and f"gone in {span['removed_in']}",
    ]
    return ", ".join(filter(None, parts))


COMMANDS = [show]
