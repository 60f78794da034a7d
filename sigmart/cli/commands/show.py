"""sigmart show"""

import textwrap
from typing import TYPE_CHECKING, Annotated

import typer

from sigmart.cli import options
from sigmart.cli.output.terminal import Format, print_rows, progress_bar, say
from sigmart_warehouse.core.formats import Record, Rows, printable

if TYPE_CHECKING:
    from sigmart_warehouse.analysis.show import CallableDetails

_COLUMNS = ("default", "effective", "releases")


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
    """Show one callable: its signatures, defaults and history.

    Example: sigmart show sklearn.cluster.KMeans
    """
    from sigmart.api.show import look_up

    if exact:
        with progress_bar() as progress:
            _, events = look_up(context.obj, name, version, source, param, exact, progress)
        print_rows(events, format)
        return
    found, rows = look_up(context.obj, name, version, source, param, exact)
    say(f"From {found.release.label}")
    if found.note:
        say(found.note)
    if format is not Format.table:
        print_rows(rows, format)
        return
    print(*map(printable, _heading(found)), sep="\n")
    named = [row for row in rows.records() if row["param"]]
    keywords = [row for row in named if row["declared_by"] not in (None, "signature")]
    if params := [_table_row(row, found) for row in named if row not in keywords]:
        print()
        print_rows(Rows(["param", *_COLUMNS], params))
    if keywords:
        print()
        table = [(*_table_row(row, found), row["declared_by"]) for row in keywords]
        print_rows(Rows(["keyword", *_COLUMNS, "declared_by"], table))
    for key, meaning in found.meanings.items():
        if key and param in (None, key) and (lines := _explain(meaning)):
            print(f"\n{printable(key)}")
            for line in lines:
                print(
                    textwrap.fill(printable(line), 100, initial_indent="  ", subsequent_indent="  ")
                )


def _explain(meaning: Record) -> list[str]:
    lines = [meaning["description"]]
    if meaning["effective_when"]:
        lines.append(f"The effective default applies if {meaning['effective_when']}.")
    if meaning["setting"]:
        lines.append(f"The default comes from the setting {meaning['setting']}.")
    if meaning["choices"]:
        label = "Documented values" if meaning["choices_evidence"] == "docstring" else "Accepts"
        lines.append(f"{label}: {', '.join(meaning['choices'])}")
    if meaning["deprecated"]:
        lines.append(f"Deprecated: {_deprecation(meaning)}")
    return list(filter(None, lines))


def _deprecation(meaning: Record) -> str:
    """Return the message, followed by the details that it does not state."""
    message: str = meaning["deprecated"]
    labels = {"since": "since", "removal": "to be removed in", "replacement": "use"}
    details = [
        f"{label} {meaning[column]}"
        for column, label in labels.items()
        if meaning[column] and meaning[column] not in message
    ]
    return f"{message} ({', '.join(details)})" if details else message


def _heading(found: "CallableDetails") -> list[str]:
    notice = next((row["notice"] for row in found.params if row["notice"]), None)
    own = found.meanings.get(None, {})
    facts = {
        "Summary": own.get("description"),
        "Names": ", ".join(found.names),
        "Releases": ". Then ".join(_releases(span, is_always_dated=True) for span in found.spans),
        "Deprecated": _deprecation(own) if own.get("deprecated") else notice,
    }
    signatures = found.signatures or [f"{found.name} has no known signature."]
    return [*signatures, "", *(f"{label}: {text}" for label, text in facts.items() if text)]


def _table_row(row: Record, found: "CallableDetails") -> tuple[str, ...]:
    if row["value"] is None:
        return (
            row["param"],
            "" if row["has_default"] is False else "(unknown)",
            "",
            _releases(row),
        )
    is_current = any(
        (shown["param"], shown["effective"]) == (row["param"], row["effective"])
        for shown in found.params
    )
    origin = found.meanings.get(row["param"], {}).get("effective_from")
    mark = " (documented)" if is_current and origin == "docstring" else ""
    return (row["param"], row["value"], (row["effective"] or "(unknown)") + mark, _releases(row))


def _releases(span: Record, is_always_dated: bool = False) -> str:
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
