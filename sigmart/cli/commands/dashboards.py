"""sigmart dashboard, sigmart report, sigmart superset"""

import shlex
from pathlib import Path
from typing import Annotated

import typer

import sigmart
from sigmart.cli import options
from sigmart.cli.output.terminal import say


def dashboard(
    context: typer.Context,
    port: options.Port = 8050,
    prefix: Annotated[
        str | None,
        typer.Option(metavar="PATH", help="Serve the pages under this path, behind a proxy."),
    ] = None,
    allow_host: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="Also answer to this host name, which a proxy passes on. Repeatable.",
        ),
    ] = None,
) -> None:
    """Explore the warehouse in a browser.

    Example: sigmart dashboard --port 8051
    """
    from sigmart_dashboards.server import serve

    def announce(url: str) -> None:
        say(f"The dashboard is at {url} (Ctrl-C stops it)")

    serve(context.obj, port, announce, prefix or "", allow_host or ())


def report(
    context: typer.Context,
    output: options.Output = Path("sigmart-report.html"),
    library: options.OnlyLibrary = None,
    page: Annotated[
        list[str] | None,
        typer.Option(
            metavar="ADDRESS",
            help="Include only the dashboard page at this address, with its filters. Repeatable.",
        ),
    ] = None,
) -> None:
    """Write the main charts and findings as one offline HTML file.

    Example: sigmart report -o report.html
    """
    say("Drawing the report")
    say(f"Wrote {sigmart.report(output, library=library, page=page, home=context.obj.root)}")


def superset(
    context: typer.Context,
    output: options.Output = Path("sigmart-superset.zip"),
    database_path: Annotated[
        str | None,
        typer.Option(
            metavar="PATH", help="Path of warehouse.duckdb as Superset sees it, if that differs."
        ),
    ] = None,
) -> None:
    """Write a dashboard bundle for Apache Superset.

    Example: sigmart superset -o bundle.zip
    """
    path = sigmart.superset(output, database_path=database_path, home=context.obj.root)
    command = f"superset import-dashboards -p {shlex.quote(str(path))} -u USER"
    say(f"Wrote {path}. Import it with: {command}")


COMMANDS = [dashboard, report, superset]
