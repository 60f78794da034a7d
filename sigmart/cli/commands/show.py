"""sigmart show"""

from typing import TYPE_CHECKING, Annotated

import typer

from sigmart.cli import options
from sigmart.cli.output.terminal import Format, print_rows, progress_bar, say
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
    param: Annotated[
        str | None, typer.Option("--param", metavar="PARAM", help="Show only this parameter.")
    ] = None,
    exact: Annotated[
        bool,
        typer.Option(
            "--exact",
            help="Find the exact releases in which it was added, changed or removed, by fetching "
            "releases from the package index.",
        ),
    ] = False,
    format: options.RowFormat = Format.table,
) -> None:
    """Show one callable: its signatures, names, defaults and history.

    Example: sigmart show sklearn.cluster.KMeans
    """
    from sigmart_warehouse.analysis.history import history_rows
    from sigmart_warehouse.analysis.show import describe

    found = describe(context.obj, name, version, source)
    if exact:
        from sigmart.workflows.exact_history import exact_history

        with progress_bar() as progress:
            events = exact_history(context.obj, found.release, found.name, param, progress)
        print_rows(events, format)
        return
    say(f"From {found.release.label}")
    if found.note:
        say(found.note)
    rows = history_rows(found, param)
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
        "Releases": ". Then ".join(_releases(span, is_always_dated=True) for span in found.spans),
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


def _releases(span: "Record", is_always_dated: bool = False) -> str:
    verbs = {"added": "added", "replaced": "changed", "removed": "removed"}
    events = [f"{verb} {span[column]}" for column, verb in verbs.items() if span.get(column)]
    first, last = (
        f"{span[end]} ({span[f'{end}_at']:%Y-%m-%d})"
        if span[f"{end}_at"] and (events or is_always_dated)
        else span[end]
        for end in ("first_seen", "last_seen")
    )
    return "; ".join(filter(None, [first if first == last else f"{first} to {last}", *events]))


COMMANDS = [show]
